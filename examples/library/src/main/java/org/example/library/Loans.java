/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.library;

import java.util.HashMap;
import java.util.Map;

/** How many items each borrower has on loan. */
public class Loans<B> {
  private static final int LIMIT = 2;

  private final Map<B, Integer> counts = new HashMap<>();

  /** Lends one item, unless the borrower has reached the limit. */
  public boolean add(B borrower) {
    int count = counts.getOrDefault(borrower, 0);
    if (count >= LIMIT) {
      return false;
    }
    counts.put(borrower, count + 1);
    return true;
  }

  /** Takes one item back, and returns how many the borrower still has. */
  public int remove(B borrower) {
    Integer left = counts.computeIfPresent(borrower, (key, count) -> count > 1 ? count - 1 : null);
    return left == null ? 0 : left;
  }
}
