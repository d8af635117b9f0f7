/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.textkit;

/** Lengths of time for people to read. */
public final class Durations {
  private Durations() {}

  /** Such as "2h 5m" or "40s". Seconds are left out from one hour on. */
  public static String describe(int seconds) {
    var text = new StringBuilder(seconds < 0 ? "-" : "");
    int rest = Math.abs(seconds);
    int hours = rest / 3600;
    int minutes = rest % 3600 / 60;
    if (hours > 0) {
      text.append(hours).append("h ");
    }
    if (minutes > 0) {
      text.append(minutes).append("m ");
    }
    if (hours == 0 && (rest % 60 > 0 || minutes == 0)) {
      text.append(rest % 60).append('s');
    }
    return text.toString().strip();
  }
}
