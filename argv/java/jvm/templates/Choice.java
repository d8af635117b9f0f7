package argvprobe;

import org.sosy_lab.sv_benchmarks.Probe;

/**
 * What instrumented copies of a task call. Setting 0 picks a point or a site, or is 0 for none.
 *
 * <p>At the picked point, setting 1 has a bit for each visit that is changed (the last bit stands
 * for all later ones), and the value becomes {@code value * setting 2 + setting 3}. With none
 * picked, the first visits to every point are noted. At the picked site, setting 1 is the
 * variation.
 */
public final class Choice {
  private static final int OTHER = 0, BOOLEAN = 1, INTEGER = 2, REAL = 3, KINDS = 4;
  private static final int NOTED_VISITS = 24;

  private static int[] visits = new int[0];
  private static int changedVisits;

  public static boolean isNot(int site) {
    return Probe.setting(0) != site;
  }

  public static boolean is(int variation) {
    return Probe.setting(1) == variation;
  }

  public static void use(Object value) {}

  /** Notes the first visit to an assertion. */
  public static boolean reach(int assertion) {
    if (countVisit(assertion) == 1) {
      Probe.note(assertion, 0);
    }
    return true;
  }

  public static boolean of(int point, boolean value) {
    return shouldChange(point, BOOLEAN, value ? 1 : 0)
        ? (transformValue(value ? 1 : 0) & 1) == 1
        : value;
  }

  public static byte of(int point, byte value) {
    return (byte) of(point, (long) value);
  }

  public static char of(int point, char value) {
    return (char) of(point, (long) value);
  }

  public static short of(int point, short value) {
    return (short) of(point, (long) value);
  }

  public static int of(int point, int value) {
    return (int) of(point, (long) value);
  }

  public static long of(int point, long value) {
    return shouldChange(point, INTEGER, value) ? transformValue(value) : value;
  }

  public static float of(int point, float value) {
    return (float) of(point, (double) value);
  }

  public static double of(int point, double value) {
    if (!shouldChange(point, REAL, value)) {
      return value;
    }
    double scaled = Probe.setting(2) == 0 ? 0 : value * Probe.setting(2);
    return scaled + Double.longBitsToDouble(Probe.setting(3));
  }

  public static <T> T of(int point, T value) {
    shouldChange(point, OTHER, 0);
    return value;
  }

  /** Whether a statement runs: a boolean point whose value is true. */
  public static boolean runs(int point) {
    return of(point, true);
  }

  private static long transformValue(long value) {
    return value * Probe.setting(2) + Probe.setting(3);
  }

  private static boolean shouldChange(int point, int kind, double value) {
    long selectedPoint = Probe.setting(0);
    if (selectedPoint == 0 && countVisit(point) <= NOTED_VISITS) {
      Probe.note(point * KINDS + kind, value);
    }
    return selectedPoint == point && (Probe.setting(1) >>> Math.min(changedVisits++, 63) & 1) == 1;
  }

  private static int countVisit(int number) {
    if (number >= visits.length) {
      visits = java.util.Arrays.copyOf(visits, 2 * number + 16);
    }
    return ++visits[number];
  }
}
