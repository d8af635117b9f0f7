package argv.runner;

import argv.runner.hooks.EdgeCoverage;
import argv.runner.hooks.RunState;
import argv.runner.inputs.InputValue;
import argv.shared.RunStatus;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Selects the paths of an exhaustion that CrossCheck repeats: each that covers a new edge, throw or
 * outcome. A difference may also depend on data alone, so it adds the first paths, those whose
 * number is a power of two, the last, the deepest and the one that used the most fuel. A run that
 * sets RunState.needsCrossCheck is always selected.
 */
final class CoveringPaths {
  private static final int LEADING_PATH_COUNT = 8;
  private static final int MAX_REQUIRED_PATHS = 256;

  private final List<RunResult> selectedRuns = new ArrayList<>();
  private long pathCount;
  private long requiredCount;
  private RunResult lastRun;
  private RunResult deepestRun;
  private RunResult longestRun;

  CoveringPaths(int edgeCount) {
    EdgeCoverage.start(edgeCount);
  }

  /** Selects `run`, which must be the most recent run, if it adds coverage or is sampled. */
  void addRun(RunResult run) {
    if (run.status != RunStatus.OK) EdgeCoverage.recordOutcome(run.detail);
    boolean isSampled = ++pathCount <= LEADING_PATH_COUNT || Long.bitCount(pathCount) == 1;
    boolean isRequired =
        RunState.needsCrossCheck
            && RunState.handlerExecuted
            && ++requiredCount <= MAX_REQUIRED_PATHS;
    if (EdgeCoverage.pollIncrease() || isSampled || isRequired) selectedRuns.add(run);
    if (EdgeCoverage.pollNewMaxDepth()) deepestRun = run;
    if (longestRun == null || run.fuelUsed > longestRun.fuelUsed) longestRun = run;
    lastRun = run;
  }

  /** Whether more paths need the cross-check than were selected. */
  boolean exceedsLimit() {
    return requiredCount > MAX_REQUIRED_PATHS;
  }

  /** Each path as a CoveringPath of argv.verdicts.runs. */
  List<Object> describePaths() {
    List<RunResult> runs = new ArrayList<>(selectedRuns);
    for (RunResult run : Arrays.asList(lastRun, deepestRun, longestRun))
      if (run != null && !runs.contains(run)) runs.add(run);
    List<Object> paths = new ArrayList<>();
    for (RunResult run : runs) {
      List<String> encodedInputs = new ArrayList<>();
      for (InputValue input : run.inputs) encodedInputs.add(input.encode());
      paths.add(Json.createObject("encoded_inputs", encodedInputs, "result", run.summarize()));
    }
    return paths;
  }
}
