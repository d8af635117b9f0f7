package argv.runner.hooks;

/** The branch distance for JDK methods that compare two objects. It runs no code of the program. */
public final class ObjectDistance {
  public static final int EQUALS = 0;
  public static final int STARTS_WITH = 1;
  public static final int ENDS_WITH = 2;
  public static final int CONTAINS = 3;

  private static final int MAX_COMPARED_LENGTH = 256;
  private static final double MAX_DISTANCE = 1e300;

  private ObjectDistance() {}

  /** The condition that the method `methodName` tests, or -1. */
  public static int getCondition(String methodName) {
    switch (methodName) {
      case "equals":
      case "equalsIgnoreCase":
      case "contentEquals":
      case "compareTo":
      case "compareToIgnoreCase":
        return EQUALS;
      case "startsWith":
        return STARTS_WITH;
      case "endsWith":
        return ENDS_WITH;
      case "contains":
      case "indexOf":
      case "lastIndexOf":
        return CONTAINS;
      default:
        return -1;
    }
  }

  /** Returns `object` as a Number if it is a boxed number or character, and otherwise null. */
  public static Number toNumber(Object object) {
    if (object instanceof Character) return (int) (Character) object;
    boolean isBoxed =
        object instanceof Number && object.getClass().getName().startsWith("java.lang.");
    return isBoxed ? (Number) object : null;
  }

  static double computeDistance(int condition, Object a, Object b) {
    if (a instanceof String && b instanceof String)
      return computeStringDistance(condition, (String) a, (String) b);
    Number x = toNumber(a);
    Number y = toNumber(b);
    if (x == null || y == null) return a == b ? 0 : MAX_DISTANCE;
    double difference = Math.abs(x.doubleValue() - y.doubleValue());
    return x.equals(y)
        ? 0
        : difference < MAX_DISTANCE ? difference + Double.MIN_NORMAL : MAX_DISTANCE;
  }

  private static double computeStringDistance(int condition, String text, String expected) {
    int lengthDifference = text.length() - expected.length();
    if (condition == EQUALS)
      return computeMismatch(text, 0, expected) + Math.max(lengthDifference, 0);
    if (condition == STARTS_WITH) return computeMismatch(text, 0, expected);
    if (condition == ENDS_WITH) return computeMismatch(text, lengthDifference, expected);
    double minimum = text.contains(expected) ? 0 : computeMismatch(text, 0, expected);
    for (int offset = 1;
        offset <= Math.min(lengthDifference, MAX_COMPARED_LENGTH) && minimum > 0;
        offset++) {
      minimum = Math.min(minimum, computeMismatch(text, offset, expected));
    }
    return minimum;
  }

  /** A missing character adds 1, and a different one adds a value in [0.5, 1). */
  private static double computeMismatch(String text, int start, String expected) {
    int length = Math.min(expected.length(), MAX_COMPARED_LENGTH);
    double sum = 0;
    for (int i = 0, offset = start; i < length; i++, offset++) {
      boolean isMissing = offset < 0 || offset >= text.length();
      double difference = isMissing ? 0 : Math.abs(text.charAt(offset) - expected.charAt(i));
      sum += isMissing ? 1 : difference / (difference + 1);
    }
    RunState.fuel -= length;
    return sum;
  }
}
