/*
 * SPDX-FileCopyrightText: Copyright 2027 The argv authors
 * SPDX-License-Identifier: Apache-2.0
 *
 * Derived by argv, with changes, from structures:
 *   src/main/java/org/example/structures/Interval.java
 *
 * Original notice of Interval.java:
 *
 * Copyright 2027 The argv authors
 *
 * SPDX License-Identifier: Apache-2.0
 */

import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  public static void main(String[] args) {
    int start = Verifier.nondetInt();
    Verifier.assume(
        (start >= -16 && start <= 16) || start == Integer.MIN_VALUE || start == Integer.MAX_VALUE);
    int end = Verifier.nondetInt();
    Verifier.assume(
        (end >= -12 && end <= 12) || end == Integer.MIN_VALUE || end == Integer.MAX_VALUE);
    Interval interval = new Interval(start, end);
    int point = Verifier.nondetInt();
    Verifier.assume(
        (point >= -12 && point <= 12) || point == Integer.MIN_VALUE || point == Integer.MAX_VALUE);
    int result = interval.distanceTo(point);
    assert result >= -1;
  }
}

/** The integers from `start` up to, but not including, `end`. */
final class Interval {
  private final int start;
  private final int end;

  public Interval(int start, int end) {
    this.start = Math.min(start, end);
    this.end = Math.max(start, end);
  }

  /** How many steps lead from the point into the interval; -1 if it is empty. */
  public int distanceTo(int point) {
    if (start == end) {
      return -1;
    }
    if (point < start) {
      return start - point;
    }
    if (point >= end) {
      return point - end + 1;
    }
    return 0;
  }
}
