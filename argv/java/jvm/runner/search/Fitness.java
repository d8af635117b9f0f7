package argv.runner.search;

import argv.runner.hooks.BranchTrace;
import argv.runner.hooks.ObjectDistance;
import argv.runner.inputs.InputValue;
import java.util.List;

/** The approach level and branch distance of the most recent run for one target. */
final class Fitness {
  final List<InputValue> inputs;

  /**
   * The missing hits of the side, plus the branches of the path prefix from the point of
   * divergence.
   */
  final int approachLevel;

  final double distance;

  /** The operands at the point of divergence: both Long, both Double, both String, or null. */
  Object left;

  Object right;

  Fitness(List<InputValue> inputs, BranchTarget target) {
    this.inputs = inputs;
    int missingHitCount = target.hitCount - BranchTrace.hitCounts[target.side];
    int side = target.side;
    int prefixIndex = target.pathPrefix.length;
    if (BranchTrace.hitCounts[side] + BranchTrace.hitCounts[side ^ 1] == 0) {
      do prefixIndex--;
      while (prefixIndex >= 0
          && (BranchTrace.hitCounts[target.pathPrefix[prefixIndex]] > 0
              || BranchTrace.hitCounts[target.pathPrefix[prefixIndex] ^ 1] == 0));
      if (prefixIndex >= 0) side = target.pathPrefix[prefixIndex];
    }
    approachLevel = missingHitCount + target.pathPrefix.length - prefixIndex;
    distance = BranchTrace.distances[side];
    if (distance != BranchTrace.UNREACHED) readOperands(side);
  }

  private void readOperands(int side) {
    BranchTrace.OperandType operandType = BranchTrace.branches[side / 2].operandType;
    if (operandType == BranchTrace.OperandType.INTEGER) {
      left = BranchTrace.leftOperands[side];
      right = BranchTrace.rightOperands[side];
    } else if (operandType == BranchTrace.OperandType.FLOATING_POINT) {
      left = Double.longBitsToDouble(BranchTrace.leftOperands[side]);
      right = Double.longBitsToDouble(BranchTrace.rightOperands[side]);
    } else {
      left = normalizeOperand(BranchTrace.leftObjects[side]);
      right = normalizeOperand(BranchTrace.rightObjects[side]);
      if (left == null || right == null || left.getClass() != right.getClass()) left = right = null;
    }
  }

  private static Object normalizeOperand(Object operand) {
    Number number = ObjectDistance.toNumber(operand);
    if (number instanceof Float || number instanceof Double) return number.doubleValue();
    if (number != null) return number.longValue();
    return operand instanceof String ? operand : null;
  }

  boolean isBetterThan(Fitness other) {
    return approachLevel != other.approachLevel
        ? approachLevel < other.approachLevel
        : distance < other.distance;
  }

  /** The number of bits in which numeric operands differ. */
  int countDifferingBits() {
    if (left instanceof Long) return Long.bitCount((Long) left ^ (Long) right);
    if (!(left instanceof Double)) return Long.SIZE;
    return Long.bitCount(
        Double.doubleToLongBits((Double) left) ^ Double.doubleToLongBits((Double) right));
  }

  /** The signed difference of numeric operands, or NaN. */
  double getOperandDifference() {
    if (left instanceof Double) return (Double) left - (Double) right;
    return left instanceof Long
        ? Long.compare((Long) left, (Long) right) * (distance - 1)
        : Double.NaN;
  }
}
