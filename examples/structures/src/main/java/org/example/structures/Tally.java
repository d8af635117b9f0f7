/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

import java.util.Map;
import java.util.TreeMap;

/** Counts votes. */
public class Tally {
  private final Map<Character, Integer> votes = new TreeMap<>();

  public void vote(char option) {
    votes.merge(option, 1, (before, one) -> before + one);
  }

  /** The option with the most votes, or '?' if there is none or a tie. */
  public char winner() {
    char leader = '?';
    int most = 0;
    for (Map.Entry<Character, Integer> entry : votes.entrySet()) {
      if (entry.getValue() > most) {
        leader = entry.getKey();
        most = entry.getValue();
      } else if (entry.getValue() == most) {
        leader = '?';
      }
    }
    return most == 0 ? '?' : leader;
  }
}
