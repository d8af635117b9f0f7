package argv.runner;

import static java.util.stream.Collectors.toList;

import argv.runner.hooks.BranchTrace;
import argv.runner.hooks.ProbeLog;
import argv.runner.inputs.InputValue;
import argv.runner.instrument.InstrumentedProgram;
import argv.shared.Property;
import argv.shared.RunStatus;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The aggregated results of the runs of one request (see argv.verdicts.runs). */
public final class Batch {
  private static final int MAX_EXAMPLES = 8;
  private static final RunStatus[] STATUSES = RunStatus.values();

  private static final class CheckCounts {
    long reachedCount;
    long failedCount;
    List<InputValue> firstFailure;
  }

  public final Map<Property, String> objections = new EnumMap<>(Property.class);
  public final Map<Property, List<RunResult>> counterexamples = new EnumMap<>(Property.class);
  public String stopReason = "";
  long runCount;
  boolean keepsRuns;
  boolean recordsCoverage;
  boolean complete;
  double estimatedPathCount;

  /** Null unless the paths for a cross-check are selected. */
  CoveringPaths coveringPaths;

  private final Executor executor;
  private final long[] statusCounts = new long[STATUSES.length];
  private final Map<RunStatus, List<List<InputValue>>> exampleInputs =
      new EnumMap<>(RunStatus.class);
  private final Map<RunStatus, List<Object>> examples = new EnumMap<>(RunStatus.class);
  private final List<Object> runs = new ArrayList<>();
  private CheckCounts[] checkCounts;
  private long fuelUsed;
  private long assertionFailureCount;
  private boolean usedLooseMath;
  private boolean threw;

  Batch(Executor executor) {
    this.executor = executor;
  }

  /** Adds `run`, which must be the most recent run. */
  public void addRun(RunResult run) {
    runCount++;
    fuelUsed += run.fuelUsed;
    usedLooseMath |= run.usedLooseMath;
    threw |= run.threw;
    if (run.assertionFailed) assertionFailureCount++;
    if (statusCounts[run.status.ordinal()]++ < 8 * MAX_EXAMPLES) recordExample(run);
    if (keepsRuns) runs.add(describeRun(run));
    if (coveringPaths != null) {
      coveringPaths.addRun(run);
      if (coveringPaths.exceedsLimit())
        objectToAllProperties("too many paths need the cross-check");
    }
    for (int i = 0; i < ProbeLog.checkedCount; i++) countCheck(ProbeLog.CHECKED_IDS[i], run);
    if (run.status != RunStatus.OK || run.assertionFailed || run.disallowedMember != null)
      recordObjections(run);
  }

  private void recordExample(RunResult run) {
    List<List<InputValue>> earlierInputs =
        exampleInputs.computeIfAbsent(run.status, status -> new ArrayList<>());
    if (earlierInputs.size() == MAX_EXAMPLES || earlierInputs.contains(run.inputs)) return;
    earlierInputs.add(run.inputs);
    examples.computeIfAbsent(run.status, status -> new ArrayList<>()).add(describeRun(run));
  }

  private void countCheck(int id, RunResult run) {
    if (checkCounts == null) checkCounts = new CheckCounts[ProbeLog.ID_COUNT];
    if (checkCounts[id] == null) checkCounts[id] = new CheckCounts();
    checkCounts[id].reachedCount++;
    if (ProbeLog.CHECK_RESULTS[id] == ProbeLog.FAILED && checkCounts[id].failedCount++ == 0)
      checkCounts[id].firstFailure = run.inputs;
  }

  private void recordObjections(RunResult run) {
    if (objections.size() == 2) return;
    if (run.status == RunStatus.LIMIT)
      objectToAllProperties("a run met a limit (" + run.detail + ")");
    if (run.status == RunStatus.OUTSIDE)
      objectToAllProperties("it uses " + run.detail + ", which is off the allow-list");
    if (run.disallowedMember != null)
      objectToAllProperties("it uses " + run.disallowedMember + ", which is off the allow-list");
    if (run.assertionFailed) {
      boolean isUncaught = run.status == RunStatus.ASSERTION;
      objections.putIfAbsent(
          Property.VALID_ASSERT,
          isUncaught
              ? "an assertion can fail"
              : "an AssertionError is caught, or thrown by no assert");
    }
    if (run.status == RunStatus.EXCEPTION) {
      objections.putIfAbsent(
          Property.NO_RUNTIME_EXCEPTION,
          executor.assertionsEnabled
              ? "it can throw with assertions on"
              : "it can throw with assertions off");
    }
  }

  void objectToAllProperties(String reason) {
    for (Property property : Property.values()) objections.putIfAbsent(property, reason);
  }

  private Object describeRun(RunResult run) {
    InstrumentedProgram instrumented = executor.instrumented;
    Map<Object, Object> description = run.describe(instrumented.sourcePaths);
    description.put("notes", ProbeLog.copyNotes());
    if (!recordsCoverage) return description;
    Map<String, Set<Integer>> lines = new TreeMap<>();
    BranchTrace.COVERED_LINES.stream()
        .mapToObj(instrumented.lines::get)
        .forEach(
            line ->
                lines.computeIfAbsent(line.getKey(), file -> new TreeSet<>()).add(line.getValue()));
    List<Integer> edges = new ArrayList<>();
    for (int side = 0; side < BranchTrace.hitCounts.length; side++)
      if (BranchTrace.hitCounts[side] > 0) edges.add(side);
    description.putAll(Json.createObject("lines", lines, "edges", edges));
    return description;
  }

  String toJson() {
    Map<Object, Object> counts = Json.createObject();
    for (RunStatus status : STATUSES)
      if (statusCounts[status.ordinal()] > 0) counts.put(status, statusCounts[status.ordinal()]);
    Map<Object, Object> checks = Json.createObject();
    for (int id = 0; checkCounts != null && id < checkCounts.length; id++) {
      CheckCounts check = checkCounts[id];
      if (check == null) continue;
      checks.put(
          id,
          Json.createObject(
              "reached",
              check.reachedCount,
              "failed",
              check.failedCount,
              "first_failure",
              check.firstFailure));
    }
    Map<Object, Object> failures = Json.createObject();
    counterexamples.forEach(
        (property, failingRuns) ->
            failures.put(
                property,
                failingRuns.stream()
                    .map(run -> run.describe(executor.instrumented.sourcePaths))
                    .collect(toList())));
    Map<Object, Object> batch =
        Json.createObject(
            "count", runCount, "fuel", fuelUsed, "endings", counts, "examples", examples);
    batch.putAll(
        Json.createObject(
            "tallies", checks, "runs", runs, "found", failures, "doubts", objections));
    batch.putAll(
        Json.createObject(
            "assertion_failures", assertionFailureCount, "loose_math", usedLooseMath));
    batch.put(
        "assertions_matter",
        assertionFailureCount > 0 || threw || executor.program.assertionsHaveEffects);
    batch.putAll(
        Json.createObject(
            "space",
            Math.min(estimatedPathCount, 1e300),
            "complete",
            complete,
            "stopped",
            stopReason));
    if (coveringPaths != null && complete)
      batch.put("covering_paths", coveringPaths.describePaths());
    return Json.write(batch, new StringBuilder()).toString();
  }
}
