package argv.runner;

import argv.runner.hooks.ProbeLog;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputValue;
import argv.runner.instrument.CompiledProgram;
import argv.runner.instrument.InstrumentedProgram.Purpose;
import argv.runner.search.InputGenerator;
import argv.runner.search.Search;
import argv.shared.Operation;
import argv.shared.Perturbation;
import argv.shared.RunStatus;
import argv.wire.Wire;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The warm JVM of argv.verdicts.session. */
public final class Server {
  private static final int MAX_CACHED_PROGRAMS = 8;
  private static final long STACK_BYTES = 64 << 20;
  private static final double RUN_TIMEOUT_SECONDS = 3;

  /** The minimum expected speed, from which the timeout of a request is derived. */
  private static final double FUEL_PER_SECOND = 10e6;

  private static final Map<String, CompiledProgram> PROGRAMS = new LinkedHashMap<>(16, 0.75f, true);

  private Server() {}

  public static void main(String[] arguments) throws IOException {
    Wire.serve(fields -> handleRequest(new Request(fields)));
  }

  /**
   * Replies with a batch and whether this JVM must restart, or with nothing if the program is not
   * loaded.
   */
  private static List<?> handleRequest(Request request) throws Throwable {
    Operation operation = request.readEnum(Operation.class);
    String key = request.readText();
    if (operation == Operation.LOAD) {
      boolean unconfined = request.readFlag();
      Set<String> disallowedMembers = new HashSet<>(Arrays.asList(request.readText().split("\n")));
      Set<String> environmentMembers = new HashSet<>(Arrays.asList(request.readText().split("\n")));
      PROGRAMS.put(
          key,
          new CompiledProgram(
              request.readClasses(), disallowedMembers, environmentMembers, unconfined));
      if (PROGRAMS.size() > MAX_CACHED_PROGRAMS)
        PROGRAMS.remove(PROGRAMS.keySet().iterator().next());
    }
    CompiledProgram program = PROGRAMS.get(key);
    if (program == null || operation == Operation.LOAD) return Collections.emptyList();
    boolean recordsCoverage = request.readFlag();
    Purpose purpose = recordsCoverage ? Purpose.COVERAGE : getPurpose(operation);
    Executor executor = new Executor(program, program.getInstrumented(purpose));
    executor.permissive = request.readFlag();
    executor.assertionsEnabled = request.readFlag();
    executor.perturbation = request.readEnum(Perturbation.class);
    executor.fuelPerRun = request.readNumber();
    ProbeLog.settings = request.readNumbers();
    long fuelBudget = request.readNumber();
    Batch batch = new Batch(executor);
    batch.recordsCoverage = recordsCoverage;
    if (purpose == Purpose.EDGES)
      batch.coveringPaths = new CoveringPaths(executor.instrumented.edgeCount);
    runWithWatchdog(
        () -> performOperation(operation, request, executor, batch, fuelBudget),
        executor,
        batch,
        fuelBudget);
    return Arrays.asList(batch.toJson(), RunState.restartRequired);
  }

  private static Purpose getPurpose(Operation operation) {
    if (operation == Operation.SEARCH) return Purpose.SEARCH;
    return operation == Operation.COVER ? Purpose.EDGES : Purpose.PLAIN;
  }

  private static void performOperation(
      Operation operation, Request request, Executor executor, Batch batch, long fuelBudget) {
    batch.keepsRuns = request.readFlag();
    if (operation == Operation.RUN) {
      while (request.hasMore() && (batch.runCount == 0 || executor.haltReason == null)) {
        ProbeLog.settings = request.readNumbers();
        batch.addRun(executor.run(Executor.createReplaySource(request.readInputs())));
      }
    } else if (operation == Operation.SAMPLE) {
      Sampler sampler =
          new Sampler(new InputGenerator(executor.program.constants), request.readFlag());
      sampler.run(executor, batch, request.readNumber(), request.readNumber(), fuelBudget);
    } else if (operation == Operation.EXHAUST || operation == Operation.COVER) {
      new Exhaustion()
          .run(executor, batch, request.readNumber(), fuelBudget, request.readProperties());
    } else {
      Search search =
          new Search(executor, batch, request.readProperties(), request.readNumber(), fuelBudget);
      List<List<InputValue>> hints = new ArrayList<>();
      while (request.hasMore()) hints.add(request.readInputs());
      search.run(hints);
    }
  }

  private static void runWithWatchdog(
      Runnable work, Executor executor, Batch batch, long fuelBudget) throws Throwable {
    Throwable[] crash = {null};
    int threadCount = Thread.activeCount();
    // Evidence by exhaustion must hold with the default stack size, which 0 selects.
    long stackBytes = batch.coveringPaths != null ? 0 : STACK_BYTES;
    Thread worker = new Thread(null, work, "main", stackBytes);
    worker.setUncaughtExceptionHandler((thread, thrown) -> crash[0] = thrown);
    worker.start();
    double timeoutSeconds = 2 * RUN_TIMEOUT_SECONDS + fuelBudget / FUEL_PER_SECOND;
    if (!Watchdog.awaitTermination(
        worker,
        () -> executor.startedRunCount,
        RUN_TIMEOUT_SECONDS,
        timeoutSeconds,
        () -> executor.haltReason = "time")) {
      RunState.stopRun(RunStatus.LIMIT, executor.haltReason = "time");
      batch.addRun(new RunResult(null));
    } else if (crash[0] != null) {
      if (!executor.program.unconfined && !(crash[0] instanceof VirtualMachineError))
        throw crash[0];
      executor.haltReason = crash[0].getClass().getName();
    }
    RunState.restartRequired |= executor.haltReason != null || Thread.activeCount() > threadCount;
    if (executor.haltReason != null) {
      batch.complete = false;
      batch.objectToAllProperties(
          batch.stopReason = "the runs met a limit (" + executor.haltReason + ")");
    }
  }
}
