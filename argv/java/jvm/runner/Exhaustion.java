package argv.runner;

import argv.runner.inputs.Domain;
import argv.runner.inputs.InputSite;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputValue;
import argv.shared.Property;
import argv.shared.RunStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs every path through the tree of nondet calls, depth first. */
final class Exhaustion implements InputSource {
  private static final class Choice {
    InputSite site;
    Domain domain;
    long index;
    InputValue value;
  }

  private final List<Choice> path = new ArrayList<>();

  /** A lower bound on the remaining runs: one for each untried value of each choice on the path. */
  private double pendingRunCount;

  private boolean diverged;

  @Override
  public InputValue nextValue(int index, InputSite site) {
    if (index < path.size()) {
      Choice earlierChoice = path.get(index);
      diverged |= earlierChoice.site != site;
      return earlierChoice.site == site ? earlierChoice.value : InputValue.createZero(site.type);
    }
    Choice choice = new Choice();
    choice.site = site;
    choice.domain = site.getDomain();
    pendingRunCount += choice.domain.size() - 1;
    boolean isEnumerable = choice.domain.size() < 0x1p40;
    choice.value =
        isEnumerable
            ? choice.domain.getValue(0)
            : choice.domain.findNearest(InputValue.createZero(site.type));
    path.add(choice);
    return choice.value;
  }

  /**
   * Stops early once all `stopProperties` have an objection. If it is empty, failures are ignored.
   */
  void run(
      Executor executor, Batch batch, long maxRuns, long maxFuel, Set<Property> stopProperties) {
    while (batch.stopReason.isEmpty() && !batch.complete) {
      RunResult run = executor.run(this);
      batch.addRun(run);
      if (run.status == RunStatus.LIMIT
          || run.status == RunStatus.OUTSIDE
          || run.disallowedMember != null) {
        batch.stopReason =
            run.status == RunStatus.LIMIT ? "a run met a limit" : "a run left the allow-list";
      } else if (diverged || run.inputs.size() != path.size()) {
        batch.objectToAllProperties(
            batch.stopReason = "the same inputs led to different nondet calls");
      } else if (batch.runCount + pendingRunCount > maxRuns) {
        batch.stopReason = "too many inputs to exhaust";
      } else if (!advancePath()) {
        batch.complete = true;
      } else if (executor.fuelSpent > maxFuel || executor.haltReason != null) {
        batch.stopReason = "too much work to exhaust";
      } else if (!stopProperties.isEmpty()
          && !batch.objections.isEmpty()
          && batch.objections.keySet().containsAll(stopProperties)) {
        batch.stopReason = "a run failed";
      }
    }
  }

  private boolean advancePath() {
    for (int depth = path.size() - 1; depth >= 0; path.remove(depth--)) {
      Choice choice = path.get(depth);
      if (++choice.index < choice.domain.size()) {
        choice.value = choice.domain.getValue(choice.index);
        pendingRunCount--;
        return true;
      }
    }
    return false;
  }
}
