/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.textkit;

import java.util.ArrayDeque;
import java.util.Deque;

/** Checks that brackets nest properly. */
public final class Brackets {
  private Brackets() {}

  /** The index of the first bracket that closes nothing, the length if one stays open, or -1. */
  public static int firstMismatch(char[] text) {
    Deque<Character> expected = new ArrayDeque<>();
    for (int i = 0; i < text.length; i++) {
      switch (text[i]) {
        case '(' -> expected.push(')');
        case '[' -> expected.push(']');
        case ')', ']' -> {
          if (expected.isEmpty() || expected.pop() != text[i]) {
            return i;
          }
        }
        default -> {}
      }
    }
    return expected.isEmpty() ? -1 : text.length;
  }
}
