package argv.runner;

import argv.runner.inputs.InputValue;
import argv.shared.RunStatus;
import argv.wire.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The JVM of argv.verdicts.cross_check. It repeats paths on uninstrumented classes. */
public final class CrossCheck {
  private static final int MAX_SUSPENDED_THREADS = 24;

  private CrossCheck() {}

  public static void main(String[] arguments) throws IOException {
    Wire.serve(fields -> runPaths(new Request(fields)));
  }

  /**
   * The reply is the results of the paths, and whether this JVM must be replaced. In that case the
   * results may cover only a prefix of the paths.
   */
  private static List<?> runPaths(Request request) {
    boolean assertionsEnabled = request.readFlag();
    boolean suspendAtStop = request.readFlag();
    List<List<InputValue>> paths = new ArrayList<>();
    for (long count = request.readNumber(); count > 0; count--)
      paths.add(request.readEncodedInputs());
    Map<String, byte[]> classes = request.readClasses();
    List<Object> results = new ArrayList<>();
    boolean mustRestart = false;
    for (int i = 0; i < paths.size() && !mustRestart; i++) {
      RunResult run =
          new UninstrumentedRun(classes, paths.get(i), assertionsEnabled).execute(suspendAtStop);
      results.add(run.summarize());
      mustRestart =
          run.status == RunStatus.LIMIT
              || UninstrumentedRun.suspendedThreadCount >= MAX_SUSPENDED_THREADS;
    }
    return Arrays.asList(Json.write(results, new StringBuilder()), mustRestart);
  }
}
