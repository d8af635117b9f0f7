package argv.runner.search;

import argv.runner.Batch;
import argv.runner.Executor;
import argv.runner.RunResult;
import argv.runner.hooks.BranchTrace;
import argv.runner.inputs.InputSource;
import argv.runner.inputs.InputValue;
import argv.shared.Property;
import argv.shared.RunStatus;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Searches for failing runs by alternating coverage-guided mutation with local search for uncovered
 * branch sides.
 */
public final class Search {
  private static final long ROUND_FUEL = 40_000;

  final Executor executor;
  final InputGenerator generator;
  final InputMutator mutator;
  final SearchCoverage coverage;

  private final Batch batch;
  private final FailureCollector failures;
  private final long fuelBudget;
  private final long fullFuel;

  /** Most runs get only this much fuel, so that long ones do not use up the budget. */
  private long shortRunFuel = 4000;

  private long runCount;
  private long longRunFuelSpent;
  private boolean hasNoInputs;

  public Search(
      Executor executor, Batch batch, Set<Property> properties, long seed, long fuelBudget) {
    this.executor = executor;
    this.batch = batch;
    this.fuelBudget = fuelBudget;
    fullFuel = executor.fuelPerRun;
    generator = new InputGenerator(executor.program.constants);
    generator.random = new SplittableRandom(seed);
    mutator = new InputMutator(generator);
    failures = new FailureCollector(executor, batch, properties);
    coverage = new SearchCoverage(2 * executor.instrumented.branches.length);
  }

  public void run(List<List<InputValue>> hints) {
    hints.add(Collections.emptyList());
    for (List<InputValue> hint : hints)
      if (!isFinished())
        failures.examineRun(recordRun(executor.run(Executor.createReplaySource(hint)), true));
    while (!isFinished()) {
      long initialFuelSpent = executor.fuelSpent;
      runLocalSearch();
      runMutatedInputs(
          executor.fuelSpent + Math.max(ROUND_FUEL, (executor.fuelSpent - initialFuelSpent) / 2));
    }
  }

  boolean isFinished() {
    return failures.areAllFound()
        || hasNoInputs
        || executor.fuelSpent > fuelBudget
        || executor.haltReason != null;
  }

  private void runMutatedInputs(long fuelLimit) {
    while (executor.fuelSpent < fuelLimit && !isFinished()) {
      generator.chooseDistribution();
      boolean startsEmpty = generator.random.nextInt(3) == 0;
      evaluateInputs(
          startsEmpty
              ? Collections.emptyList()
              : mutator.mutateInputs(selectInputs(), selectInputs()),
          null);
    }
  }

  private List<InputValue> selectInputs() {
    return coverage.selectInputs(generator.random);
  }

  /** After failed local searches, the next gets more fuel and may start from mutated inputs. */
  private void runLocalSearch() {
    BranchTarget target =
        coverage.selectTarget(failures.isSearchingFor(Property.NO_RUNTIME_EXCEPTION));
    if (target == null) return;
    int failedSearchCount = coverage.getFailedSearchCount(target);
    int mutationCount = failedSearchCount == 0 ? 0 : generator.random.nextInt(4);
    generator.chooseDistribution();
    List<InputValue> initialInputs = mutationCount == 3 ? Collections.emptyList() : target.inputs;
    for (int i = 0; i < mutationCount; i++)
      initialInputs = mutator.mutateInputs(initialInputs, selectInputs());
    // Scale with the mean cost of a run, so that the search can always take some steps.
    long roundFuel = Math.max(ROUND_FUEL, 4 * executor.fuelSpent / runCount);
    long fuelLimit = executor.fuelSpent + roundFuel * Math.min(4 + 4 * failedSearchCount, 32);
    new LocalSearch(this, target, fuelLimit, failedSearchCount % 2 == 1).searchFrom(initialInputs);
    coverage.recordSearch(target);
  }

  /** Runs `inputs`, each mapped into its domain, followed by random values. */
  Fitness evaluateInputs(List<InputValue> inputs, BranchTarget target) {
    InputSource source =
        (index, site) -> {
          boolean isProvided = index < inputs.size() && inputs.get(index).type == site.type;
          return isProvided
              ? site.getDomain().findNearest(inputs.get(index))
              : generator.nextValue(index, site);
        };
    executor.fuelPerRun = Math.min(shortRunFuel, fullFuel);
    RunResult run = executor.run(source);
    boolean wasTruncated = run.status == RunStatus.LIMIT && executor.fuelPerRun < fullFuel;
    executor.fuelPerRun = fullFuel;
    if (wasTruncated && longRunFuelSpent <= executor.fuelSpent / 5) {
      List<InputValue> inputPrefix = run.inputs;
      run =
          executor.run(
              (index, site) ->
                  index < inputPrefix.size() && inputPrefix.get(index).type == site.type
                      ? inputPrefix.get(index)
                      : source.nextValue(index, site));
      longRunFuelSpent += run.fuelUsed;
      wasTruncated = false;
    }
    recordRun(run, !wasTruncated);
    Fitness fitness = target == null ? null : new Fitness(run.inputs, target);
    failures.examineRun(run);
    return fitness;
  }

  private RunResult recordRun(RunResult run, boolean addsToBatch) {
    runCount++;
    if (addsToBatch) batch.addRun(run);
    hasNoInputs = addsToBatch && run.inputs.isEmpty() && !executor.program.unconfined;
    executor.fuelSpent += BranchTrace.reachedCount;
    if (coverage.addRun(run.inputs, run.status != RunStatus.LIMIT)) {
      shortRunFuel = Math.max(shortRunFuel, 2 * run.fuelUsed);
    }
    return run;
  }
}
