package argv.runner.hooks;

import argv.runner.inputs.Arithmetic;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The branches of the current run. Branch b has the sides 2b, where its condition holds, and 2b +
 * 1. For each side, this stores the minimum branch distance and the operands that gave it.
 */
public final class BranchTrace {
  public static final double UNREACHED = Double.POSITIVE_INFINITY;
  private static final double MAX_DISTANCE = 1e308;

  /** The type of a branch's operands. Floating-point operands are stored as the bits of doubles. */
  public enum OperandType {
    INTEGER,
    FLOATING_POINT,
    OBJECT
  }

  public static final class Branch {
    /** One of `IFEQ` to `IFLE`, or a condition of ObjectDistance. */
    public int condition;

    public OperandType operandType;
    public boolean inAssertion;

    /** Whether this is the JVM's own check in an instruction that can throw. */
    public boolean implicit;
  }

  public static Branch[] branches;
  public static int[] hitCounts;
  public static double[] distances;
  public static long[] leftOperands;
  public static long[] rightOperands;
  public static Object[] leftObjects;
  public static Object[] rightObjects;

  /** The branches reached are the first `reachedCount` of these, in order. */
  public static int[] reachedBranches;

  public static int reachedCount;
  public static final BitSet COVERED_LINES = new BitSet();

  private BranchTrace() {}

  public static void setBranches(Branch[] programBranches) {
    if (branches == programBranches) return;
    branches = programBranches;
    int sideCount = 2 * programBranches.length;
    hitCounts = new int[sideCount];
    distances = new double[sideCount];
    leftOperands = new long[sideCount];
    rightOperands = new long[sideCount];
    leftObjects = new Object[sideCount];
    rightObjects = new Object[sideCount];
    reachedBranches = new int[programBranches.length];
    reachedCount = 0;
    Arrays.fill(distances, UNREACHED);
  }

  public static void beginRun() {
    while (reachedCount > 0) {
      int side = 2 * reachedBranches[--reachedCount];
      hitCounts[side] = hitCounts[side + 1] = 0;
      distances[side] = distances[side + 1] = UNREACHED;
    }
    COVERED_LINES.clear();
  }

  public static void recordLine(int id) {
    COVERED_LINES.set(id);
  }

  /** Returns the side not taken if `distance` is its new minimum, and otherwise -1. */
  private static int recordBranch(int branch, boolean holds, double distance) {
    int takenSide = 2 * branch + (holds ? 0 : 1);
    int otherSide = takenSide ^ 1;
    RunState.fuel--;
    if (hitCounts[takenSide]++ == 0 && hitCounts[otherSide] == 0)
      reachedBranches[reachedCount++] = branch;
    if (distance >= distances[otherSide]) return -1;
    distances[otherSide] = distance;
    return otherSide;
  }

  private static void storeOperands(int side, long a, long b) {
    if (side < 0) return;
    leftOperands[side] = a;
    rightOperands[side] = b;
  }

  public static void compareInts(int a, int b, int branch) {
    compareLongs(a, b, branch);
  }

  public static int compareLongs(long a, long b, int branch) {
    int sign = Long.compare(a, b);
    long distance = sign < 0 ? b - a : a - b;
    boolean holds = Arithmetic.isJumpTaken(branches[branch].condition, sign);
    storeOperands(
        recordBranch(branch, holds, distance < 0 ? 0x1p64 + distance : distance + 1.0), a, b);
    return sign;
  }

  public static int compareFloats(float a, float b, int nanResult, int branch) {
    return compareDoubles(a, b, nanResult, branch);
  }

  public static int compareDoubles(double a, double b, int nanResult, int branch) {
    int sign = a < b ? -1 : a > b ? 1 : a == b ? 0 : nanResult;
    double distance = Math.abs(a - b);
    distance =
        distance < MAX_DISTANCE
            ? distance + Double.MIN_NORMAL
            : distance >= MAX_DISTANCE ? MAX_DISTANCE : Double.MAX_VALUE;
    int side =
        recordBranch(branch, Arithmetic.isJumpTaken(branches[branch].condition, sign), distance);
    storeOperands(side, Double.doubleToRawLongBits(a), Double.doubleToRawLongBits(b));
    return sign;
  }

  public static void compareReferences(Object a, Object b, int branch) {
    recordBranch(branch, a == b, 1);
  }

  public static void compareIndex(Object array, int index, int branch) {
    if (array != null) compareLongs(index, Array.getLength(array), branch);
  }

  public static void compareObjects(Object a, Object b, int branch) {
    double distance = ObjectDistance.computeDistance(branches[branch].condition, a, b);
    int side = recordBranch(branch, distance == 0, distance == 0 ? 1 : distance);
    if (side < 0) return;
    leftObjects[side] = a;
    rightObjects[side] = b;
  }
}
