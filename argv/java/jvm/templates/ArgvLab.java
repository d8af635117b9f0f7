import org.sosy_lab.sv_benchmarks.Probe;
import org.sosy_lab.sv_benchmarks.Verifier;

/**
 * Compiled with a probed copy of a candidate; see instrumented_program.py. The settings are the
 * mutant, the level of probing, where each call's table starts, and the tables. A table is the
 * lowest step, the number of steps, the number of points, the step (for a string: the most parts),
 * and the points.
 */
final class ArgvLab {
  private static final int MAX_ROWS = 4;
  private static final int SITES = 32;
  private static final int COUNTERS = 4;
  private static final int MAX_ORDINARY = 1000;

  private static byte[] rows;
  private static boolean inProbe;
  private static boolean hasHavocValue;
  private static boolean hasUnusualInput;

  static boolean is(int mutant) {
    return Probe.setting(0) == mutant;
  }

  static boolean calls() {
    return Probe.setting(1) > 1;
  }

  /** Probes do not fire in calls that a probe makes. */
  static boolean enter() {
    return !inProbe && Probe.setting(1) > 0 && (inProbe = true);
  }

  static boolean enterRow(int site) {
    if (rows == null) {
      rows = new byte[SITES];
    }
    if (rows[site] == MAX_ROWS || !enter()) {
      return false;
    }
    rows[site]++;
    Probe.note(0, site);
    return true;
  }

  static void leave() {
    inProbe = false;
  }

  static void note(int term, double value) {
    Probe.note(1 + term, value);
  }

  static void note(int term, boolean value) {
    Probe.note(1 + term, value ? 1 : 0);
  }

  /** Counts all runs, those without havoc values, and those on ordinary inputs. */
  static void check(int candidate, boolean holds) {
    Probe.check(COUNTERS * candidate, holds);
    if (!hasHavocValue) {
      Probe.check(COUNTERS * candidate + 1, holds);
    }
    if (!hasUnusualInput) {
      Probe.check(COUNTERS * candidate + 2, holds);
    }
  }

  static void threw(int candidate) {
    Probe.check(COUNTERS * candidate + 3, false);
  }

  static boolean readBoolean(int call, boolean isHavoc) {
    return chooseLong(call, isHavoc) != 0;
  }

  static long readLong(int call, boolean isHavoc) {
    long value = chooseLong(call, isHavoc);
    classifyInput(value, isHavoc);
    return value;
  }

  static double readDouble(int call, boolean isHavoc) {
    double value = chooseDouble(call, isHavoc);
    classifyInput(value, isHavoc);
    return value;
  }

  private static void classifyInput(double value, boolean isHavoc) {
    hasUnusualInput |= !isHavoc && !(value > 0 && value <= MAX_ORDINARY);
  }

  private static long chooseLong(int call, boolean isHavoc) {
    int table = findTable(call, isHavoc);
    long span = Probe.setting(table + 1);
    int index = chooseIndex(call, table);
    return index < span
        ? Probe.setting(table) + index
        : Probe.setting(table + 4 + index - (int) span);
  }

  private static double chooseDouble(int call, boolean isHavoc) {
    int table = findTable(call, isHavoc);
    long span = Probe.setting(table + 1);
    int index = chooseIndex(call, table);
    if (index >= span) {
      return Double.longBitsToDouble(Probe.setting(table + 4 + index - (int) span));
    }
    double step = Double.longBitsToDouble(Probe.setting(table + 3));
    long steps = Probe.setting(table) + index;
    return step < 1 ? steps / Math.rint(1 / step) : steps * step;
  }

  static String readString(int call, boolean isHavoc) {
    int table = findTable(call, isHavoc);
    noteChoice(call, -1);
    String text = "";
    for (int n = chooseBelow((int) Probe.setting(table + 3) + 1); n > 0; n--) {
      text += getStringPart((int) Probe.setting(table + 4 + chooseIndex(call, table)));
    }
    hasUnusualInput |= !isHavoc && text.isEmpty();
    return text;
  }

  private static String getStringPart(int index) {
    switch (index) {
      // PARTS
      default:
        return "";
    }
  }

  private static int findTable(int call, boolean isHavoc) {
    hasHavocValue |= isHavoc;
    return (int) Probe.setting(2 + call);
  }

  private static int chooseIndex(int call, int table) {
    int index = chooseBelow((int) (Probe.setting(table + 1) + Probe.setting(table + 2)));
    noteChoice(call, index);
    return index;
  }

  private static void noteChoice(int call, int index) {
    if (Probe.setting(1) == 0) {
      Probe.note(-1 - call, index);
    }
  }

  private static int chooseBelow(int end) {
    int value = Verifier.nondetInt();
    Verifier.assume(value >= 0 && value < end);
    return value;
  }
}
