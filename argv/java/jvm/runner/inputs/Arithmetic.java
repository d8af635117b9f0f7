package argv.runner.inputs;

import static jdk.internal.org.objectweb.asm.Opcodes.*;

import jdk.internal.org.objectweb.asm.tree.*;

/** Evaluates the JVM's arithmetic instructions on concrete numbers. */
public final class Arithmetic {
  private Arithmetic() {}

  /** Whether a jump of the family `IFEQ` to `IFLE` is taken for a value of this sign. */
  public static boolean isJumpTaken(int opcode, int sign) {
    int takenMask = sign < 0 ? 0b100110 : sign == 0 ? 0b101001 : 0b011010;
    return (takenMask >> (opcode - IFEQ) & 1) != 0;
  }

  static int compare(Number a, Number b, int nanResult) {
    if (a instanceof Integer || a instanceof Long)
      return Long.compare(a.longValue(), b.longValue());
    double x = a.doubleValue();
    double y = b.doubleValue();
    return x < y ? -1 : x > y ? 1 : x == y ? 0 : nanResult;
  }

  /** Whether the conversion keeps the order of all values. */
  static boolean preservesOrder(int opcode) {
    return opcode >= I2L && opcode <= L2D && opcode != L2I || opcode == F2D || opcode == D2F;
  }

  static Number convert(int opcode, Number value) {
    if (opcode == I2L) return value.longValue();
    if (opcode == I2F || opcode == L2F || opcode == D2F) return value.floatValue();
    return value.doubleValue();
  }

  static Number negate(Number value) {
    if (value instanceof Integer) return -value.intValue();
    if (value instanceof Long) return -value.longValue();
    if (value instanceof Float) return -value.floatValue();
    return -value.doubleValue();
  }

  /** The result of one of `IADD` to `DREM`. An integer divisor is not zero. */
  static Number applyOperator(int opcode, Number a, Number b) {
    int operator = (opcode - IADD) / 4;
    if (a instanceof Integer) return (int) applyToIntegers(operator, a.longValue(), b.longValue());
    if (a instanceof Long) return applyToIntegers(operator, a.longValue(), b.longValue());
    // A double is wide enough that rounding twice gives the float result.
    if (a instanceof Float)
      return (float) applyToDoubles(operator, a.doubleValue(), b.doubleValue());
    return applyToDoubles(operator, a.doubleValue(), b.doubleValue());
  }

  private static long applyToIntegers(int operator, long a, long b) {
    if (operator < 2) return operator == 0 ? a + b : a - b;
    return operator == 2 ? a * b : operator == 3 ? a / b : a % b;
  }

  private static double applyToDoubles(int operator, double a, double b) {
    if (operator < 2) return operator == 0 ? a + b : a - b;
    return operator == 2 ? a * b : operator == 3 ? a / b : a % b;
  }

  /** The number that an instruction pushes, if it pushes a constant; a string for such an `LDC`. */
  public static Object getConstant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode >= ICONST_M1 && opcode <= ICONST_5) return opcode - ICONST_0;
    if (opcode == LCONST_0 || opcode == LCONST_1) return (long) (opcode - LCONST_0);
    if (opcode >= FCONST_0 && opcode <= FCONST_2) return (float) (opcode - FCONST_0);
    if (opcode == DCONST_0 || opcode == DCONST_1) return (double) (opcode - DCONST_0);
    if (opcode == BIPUSH || opcode == SIPUSH) return ((IntInsnNode) instruction).operand;
    Object loaded = opcode == LDC ? ((LdcInsnNode) instruction).cst : null;
    return loaded instanceof Number || loaded instanceof String ? loaded : null;
  }
}
