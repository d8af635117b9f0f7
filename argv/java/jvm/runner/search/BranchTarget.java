package argv.runner.search;

import argv.runner.hooks.BranchTrace;
import argv.runner.inputs.InputValue;
import java.util.Arrays;
import java.util.List;

/** A branch side to take once more than any run has, with the inputs of minimum branch distance. */
final class BranchTarget {
  private static final int MAX_PREFIX_LENGTH = 64;

  final int side;
  final int hitCount;
  final double distance;
  final List<InputValue> inputs;

  /** The sides that the run took at the branches that it reached before this one. */
  final int[] pathPrefix;

  /** Reads the most recent run, in which the side's branch has the index `branchPosition`. */
  BranchTarget(int side, int branchPosition, List<InputValue> inputs) {
    this.side = side;
    this.inputs = inputs;
    hitCount = BranchTrace.hitCounts[side];
    distance = BranchTrace.distances[side];
    pathPrefix =
        Arrays.copyOfRange(
            BranchTrace.reachedBranches,
            Math.max(0, branchPosition - MAX_PREFIX_LENGTH),
            branchPosition);
    for (int i = 0; i < pathPrefix.length; i++)
      pathPrefix[i] = 2 * pathPrefix[i] + (BranchTrace.hitCounts[2 * pathPrefix[i]] > 0 ? 0 : 1);
  }
}
