import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.sosy_lab.sv_benchmarks.Verifier;

/**
 * Runs the harness of each candidate against the candidate's classes and against the original ones.
 *
 * <p>The arguments are the directory of the original classes and the number of runs. Each input line has a
 * candidate's class directory and its `name=originalName` pairs, separated by tabs. Each output line has
 * the number of compared runs and, after a tab, the first difference.
 */
public final class Differential {
  private static final int MAX_ATTEMPTS_PER_RUN = 20;
  private static final long TIMEOUT_MILLISECONDS = 120_000;

  public static void main(String[] arguments) throws Exception {
    PrintStream output = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] fields = line.split("\t");
      Map<String, String> originalNames = new HashMap<>();
      for (int index = 1; index < fields.length; index++) {
        originalNames.put(fields[index].split("=")[0], fields[index].split("=")[1]);
      }
      var candidate = new HarnessLoader(Path.of(fields[0]));
      var original = new HarnessLoader(candidate, Path.of(arguments[0]), originalNames);
      String[] result = {"0\t"};
      Thread worker = new Thread(() -> result[0] = compareRuns(candidate, original, Integer.parseInt(arguments[1])));
      worker.start();
      worker.join(TIMEOUT_MILLISECONDS);
      output.println(result[0]);
      if (worker.isAlive()) {
        break; // the caller starts another JVM for the remaining candidates
      }
    }
    Runtime.getRuntime().halt(0);
  }

  /** Static state persists between the runs, in the same way on both sides. */
  private static String compareRuns(HarnessLoader candidate, HarnessLoader original, int runCount) {
    int comparedCount = 0;
    for (int seed = 0; seed < runCount * MAX_ATTEMPTS_PER_RUN && comparedCount < runCount; seed++) {
      String expected = runHarness(original, candidate, seed, Trace.FUEL);
      if (expected == null) {
        candidate = candidate.copy(null); // the run stopped at an arbitrary point, so discard the state
        original = original.copy(candidate);
        seed += MAX_ATTEMPTS_PER_RUN;
        continue;
      }
      String actual = runHarness(candidate, candidate, seed, 10 * Trace.FUEL);
      if (!expected.equals(actual)) {
        return comparedCount + "\t" + describeDifference(seed, expected, String.valueOf(actual));
      }
      comparedCount += expected.equals("assume") ? 0 : 1;
    }
    return comparedCount + "\t";
  }

  /** Returns the outcome and the harness's values, or null if the run exceeded a resource limit. */
  private static String runHarness(HarnessLoader loader, HarnessLoader candidate, int seed, long fuel) {
    Verifier.setSeed(seed);
    Trace.reset(fuel);
    Throwable thrown = null;
    try {
      loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    } catch (InvocationTargetException exception) {
      thrown = exception.getCause();
    } catch (ReflectiveOperationException | LinkageError error) {
      thrown = error;
    }
    if (Trace.isExhausted() || thrown instanceof VirtualMachineError) {
      return null;
    }
    if (thrown instanceof Verifier.AssumptionFailure) {
      return "assume";
    }
    String outcome = thrown == null ? "returned" : loader.getCandidateName(thrown.getClass());
    return outcome + (thrown instanceof LinkageError ? " " + thrown.getMessage() : "") + Trace.formatValues(loader, candidate);
  }

  private static String describeDifference(int seed, String expected, String actual) {
    int start = Math.max(0, java.util.Arrays.mismatch(expected.toCharArray(), actual.toCharArray()) - 80);
    String description = "seed " + seed + ": original " + expected.substring(start, Math.min(expected.length(), start + 200))
        + " | candidate " + actual.substring(start, Math.min(actual.length(), start + 200));
    return description.replaceAll("[^ -~]", "?");
  }
}
