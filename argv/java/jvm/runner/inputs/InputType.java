package argv.runner.inputs;

/**
 * The type of an input. Each primitive value has an order-preserving key: adjacent floats have
 * adjacent keys, -0.0 is -1, and the NaNs lie beyond the infinities.
 */
public enum InputType {
  BOOLEAN("boolean", 0, 1),
  BYTE("byte", Byte.MIN_VALUE, Byte.MAX_VALUE),
  CHAR("char", 0, Character.MAX_VALUE),
  SHORT("short", Short.MIN_VALUE, Short.MAX_VALUE),
  INT("int", Integer.MIN_VALUE, Integer.MAX_VALUE),
  LONG("long", Long.MIN_VALUE, Long.MAX_VALUE),
  FLOAT("float", Integer.MIN_VALUE, Integer.MAX_VALUE),
  DOUBLE("double", Long.MIN_VALUE, Long.MAX_VALUE),
  /** The keys of a string are its lengths. */
  STRING("String", 0, Integer.MAX_VALUE);

  public final String javaName;
  public final long min;
  public final long max;

  InputType(String javaName, long min, long max) {
    this.javaName = javaName;
    this.min = min;
    this.max = max;
  }

  /** The type named `javaName`, ignoring case, or null. */
  public static InputType findByName(String javaName) {
    for (InputType type : values()) if (type.javaName.equalsIgnoreCase(javaName)) return type;
    return null;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  public int getBitCount() {
    return 64 - Long.numberOfLeadingZeros(max - min);
  }

  /** Truncates `key` to the width of this type, as a cast does. */
  public long wrapKey(long key) {
    return min + ((key - min) & (max - min));
  }

  public long toKey(double number) {
    if (this == FLOAT) return toOrderedBits(Float.floatToIntBits((float) number));
    if (this == DOUBLE) return toOrderedBits(Double.doubleToLongBits(number));
    return Math.max(min, Math.min(max, Math.round(number)));
  }

  /** Converts the bits of a value to its key. The conversion is its own inverse. */
  public long convertKeyAndBits(long bits) {
    return this == FLOAT
        ? toOrderedBits((int) bits)
        : this == DOUBLE ? toOrderedBits(bits) : wrapKey(bits);
  }

  /** The value of `key` in its type on the JVM's operand stack. */
  public Number toStackValue(long key) {
    if (this == FLOAT) return toFloat(key);
    if (this == DOUBLE) return toDouble(key);
    if (this == LONG) return key;
    return (int) key;
  }

  public static float toFloat(long key) {
    return Float.intBitsToFloat(toOrderedBits((int) key));
  }

  public static double toDouble(long key) {
    return Double.longBitsToDouble(toOrderedBits(key));
  }

  private static int toOrderedBits(int bits) {
    return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
  }

  private static long toOrderedBits(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
