// SPDX-FileCopyrightText: 2027 The argv authors
//
// SPDX-License-Identifier: Apache-2.0

package org.sosy_lab.sv_benchmarks;

import java.util.Random;

/**
 * The inputs of a task. To a verifier each nondet method may return any value of its type. The
 * bodies here only let a task compile and run.
 */
public final class Verifier {
  private static final Random RANDOM = new Random();

  /** Discards every execution in which the condition is false. */
  public static void assume(boolean condition) {
    if (!condition) {
      Runtime.getRuntime().halt(1);
    }
  }

  public static boolean nondetBoolean() {
    return RANDOM.nextBoolean();
  }

  public static byte nondetByte() {
    return (byte) RANDOM.nextInt();
  }

  public static char nondetChar() {
    return (char) RANDOM.nextInt();
  }

  public static short nondetShort() {
    return (short) RANDOM.nextInt();
  }

  public static int nondetInt() {
    return RANDOM.nextInt();
  }

  public static long nondetLong() {
    return RANDOM.nextLong();
  }

  public static float nondetFloat() {
    return Float.intBitsToFloat(RANDOM.nextInt());
  }

  public static double nondetDouble() {
    return Double.longBitsToDouble(RANDOM.nextLong());
  }

  /** Any string, but never null. */
  public static String nondetString() {
    StringBuilder text = new StringBuilder();
    while (RANDOM.nextInt(8) != 0) {
      text.append((char) RANDOM.nextInt());
    }
    return text.toString();
  }

  public static <T> T nondetObject(Class<T> type, ObjectFactory<T> factory) {
    return factory.createObject();
  }
}
