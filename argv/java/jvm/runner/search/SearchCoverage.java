package argv.runner.search;

import argv.runner.hooks.BranchTrace;
import argv.runner.inputs.InputValue;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** The coverage of a search, the corpus of inputs that increased it, and the remaining targets. */
final class SearchCoverage {
  private static final int MAX_HIT_COUNT = 32;

  /** By side: a bit for each order of magnitude of the times that a run took it. */
  private final int[] hitBuckets;

  private final int[] maxHitCounts;
  private final int[] failedSearchCounts;
  private final BranchTarget[] targets;
  private final List<List<InputValue>> corpus = new ArrayList<>();

  SearchCoverage(int sideCount) {
    hitBuckets = new int[sideCount];
    maxHitCounts = new int[sideCount];
    failedSearchCounts = new int[sideCount];
    targets = new BranchTarget[sideCount];
  }

  /** Adds the most recent run, and returns whether it was the first to take some side. */
  boolean addRun(List<InputValue> inputs, boolean completed) {
    boolean coversNewSide = false;
    boolean isNovel = corpus.isEmpty();
    for (int branchPosition = 0; branchPosition < BranchTrace.reachedCount; branchPosition++) {
      for (int side = 2 * BranchTrace.reachedBranches[branchPosition], end = side + 2;
          side < end;
          side++) {
        int hitCount = Math.min(BranchTrace.hitCounts[side], MAX_HIT_COUNT);
        if (completed) {
          coversNewSide |= hitCount > 0 && maxHitCounts[side] == 0;
          isNovel |=
              hitCount > maxHitCounts[side]
                  || (Integer.highestOneBit(hitCount) & ~hitBuckets[side]) != 0;
          maxHitCounts[side] = Math.max(maxHitCounts[side], hitCount);
          hitBuckets[side] |= Integer.highestOneBit(hitCount);
        }
        if (hitCount != maxHitCounts[side] || hitCount == MAX_HIT_COUNT) continue;
        boolean hasOpenTarget = targets[side] != null && !isReached(targets[side]);
        if (BranchTrace.distances[side]
            < (hasOpenTarget ? targets[side].distance : BranchTrace.UNREACHED)) {
          targets[side] = new BranchTarget(side, branchPosition, inputs);
        }
      }
    }
    if (isNovel) corpus.add(inputs);
    return coversNewSide;
  }

  boolean isReached(BranchTarget target) {
    return maxHitCounts[target.side] > target.hitCount;
  }

  /** Selects from the corpus, preferring later entries, which tend to reach deeper code. */
  List<InputValue> selectInputs(SplittableRandom random) {
    return corpus.get(Math.max(random.nextInt(corpus.size()), random.nextInt(corpus.size())));
  }

  /**
   * The next target, or null. Assertions have the highest priority, and covered sides the lowest.
   */
  BranchTarget selectTarget(boolean withExceptions) {
    BranchTarget selected = null;
    long minCost = Long.MAX_VALUE;
    for (BranchTarget target : targets) {
      if (target == null || isReached(target)) continue;
      BranchTrace.Branch branch = BranchTrace.branches[target.side / 2];
      int weight = target.hitCount > 0 ? 12 : branch.inAssertion ? 1 : branch.implicit ? 6 : 3;
      long cost = (failedSearchCounts[target.side] + 1L) * weight;
      if (cost > minCost || branch.implicit && (!withExceptions || target.hitCount > 0)) continue;
      minCost = cost;
      selected = target;
    }
    return selected;
  }

  /** The number of failed local searches for the side of `target`. */
  int getFailedSearchCount(BranchTarget target) {
    return failedSearchCounts[target.side];
  }

  void recordSearch(BranchTarget target) {
    if (!isReached(target)) failedSearchCounts[target.side]++;
  }
}
