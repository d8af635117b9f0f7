package argv.runner.search;

import argv.runner.Batch;
import argv.runner.Executor;
import argv.runner.RunResult;
import argv.runner.inputs.InputValue;
import argv.shared.Perturbation;
import argv.shared.Property;
import argv.shared.RunStatus;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Collects the runs of a search that fail in both assertion modes and under each perturbation of
 * Math.
 */
final class FailureCollector {
  private final Executor executor;
  private final Batch batch;
  private final Set<Property> remainingProperties;
  private final Perturbation perturbation;
  private final boolean assertionsEnabled;
  private long examinedCount;

  FailureCollector(Executor executor, Batch batch, Set<Property> properties) {
    this.executor = executor;
    this.batch = batch;
    remainingProperties = properties;
    perturbation = executor.perturbation;
    assertionsEnabled = executor.assertionsEnabled;
  }

  boolean areAllFound() {
    return remainingProperties.isEmpty();
  }

  boolean isSearchingFor(Property property) {
    return remainingProperties.contains(property);
  }

  void examineRun(RunResult run) {
    Property exceptions = Property.NO_RUNTIME_EXCEPTION;
    Property violated = run.status == RunStatus.ASSERTION ? Property.VALID_ASSERT : exceptions;
    if (run.status == violated.violation
        && isSearchingFor(violated)
        && failsUnderAllConditions(run, violated)) {
      RunResult shrunk =
          new Shrinker(executor, run, smaller -> failsUnderAllConditions(smaller, violated))
              .shrinkInputs();
      batch.counterexamples.put(
          violated, shrunk == run ? Arrays.asList(run) : Arrays.asList(shrunk, run));
      remainingProperties.remove(violated);
    }
    boolean mayDiffer =
        run.assertionFailed
            || (run.threw || executor.program.assertionsHaveEffects) && examinedCount++ % 4 == 0;
    if (mayDiffer
        && run.status != RunStatus.LIMIT
        && isSearchingFor(exceptions)
        && !batch.objections.containsKey(exceptions)) {
      executor.assertionsEnabled = !assertionsEnabled;
      batch.addRun(executor.run(Executor.createReplaySource(run.inputs)));
      executor.assertionsEnabled = assertionsEnabled;
    }
  }

  private boolean failsUnderAllConditions(RunResult run, Property property) {
    if (run.status != property.violation || !run.inputs.stream().allMatch(InputValue::isWritable))
      return false;
    for (Perturbation other : Perturbation.values()) {
      if (other != perturbation && (executor.permissive || !run.usedLooseMath)) continue;
      if (other != perturbation && !reproducesFailure(run, other, assertionsEnabled)) return false;
      if (property == Property.NO_RUNTIME_EXCEPTION
          && !reproducesFailure(run, other, !assertionsEnabled)) return false;
    }
    return true;
  }

  private boolean reproducesFailure(
      RunResult run, Perturbation otherPerturbation, boolean otherAssertions) {
    executor.perturbation = otherPerturbation;
    executor.assertionsEnabled = otherAssertions;
    RunResult repeatedRun = executor.run(Executor.createReplaySource(run.inputs));
    executor.perturbation = perturbation;
    executor.assertionsEnabled = assertionsEnabled;
    List<InputValue> usedInputs = repeatedRun.inputs;
    boolean usesSameInputs =
        usedInputs.size() <= run.inputs.size()
            && usedInputs.equals(run.inputs.subList(0, usedInputs.size()));
    return repeatedRun.status == run.status && usesSameInputs;
  }
}
