package org.sosy_lab.sv_benchmarks;

import java.util.SplittableRandom;

/** Seeded inputs. Most are small, so that they satisfy the bounds that a harness assumes. */
public final class Verifier {
  /** Ends a run whose inputs violate an assumption. */
  public static final class AssumptionFailure extends Error {}

  private static final String ALPHABET = "aAbeEhsTxz0019 .,-+/:=_%&<>\"\\\n\u00e9";
  private static SplittableRandom random;

  public static void setSeed(int seed) {
    random = new SplittableRandom(seed);
  }

  public static void assume(boolean condition) {
    if (!condition) {
      throw new AssumptionFailure();
    }
  }

  public static boolean nondetBoolean() {
    return random.nextBoolean();
  }

  public static byte nondetByte() {
    return (byte) (random.nextBoolean() ? nondetChar() : nondetInt());
  }

  public static char nondetChar() {
    return ALPHABET.charAt(random.nextInt(ALPHABET.length()));
  }

  public static short nondetShort() {
    return (short) nondetInt();
  }

  public static int nondetInt() {
    return switch (random.nextInt(16)) {
      case 0 -> random.nextInt(-100_000, 100_000);
      case 1, 2 -> random.nextInt(-4, 130);
      case 3, 4, 5, 6, 7, 8 -> random.nextInt(4);
      default -> random.nextInt(3);
    };
  }

  public static long nondetLong() {
    return random.nextInt(4) == 0 ? random.nextLong() >> random.nextInt(64) : nondetInt();
  }

  public static float nondetFloat() {
    return (float) nondetDouble();
  }

  public static double nondetDouble() {
    return switch (random.nextInt(16)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1, 2, 3, 4, 5 -> nondetInt();
      case 6, 7, 8, 9 -> random.nextDouble();
      default -> random.nextDouble(-10, 20);
    };
  }

  public static String nondetString() {
    StringBuilder text = new StringBuilder();
    while (random.nextInt(5) != 0) {
      text.append(nondetChar());
    }
    return text.toString();
  }
}
