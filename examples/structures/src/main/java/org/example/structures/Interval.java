/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

/** The integers from `start` up to, but not including, `end`. */
public final class Interval {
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
