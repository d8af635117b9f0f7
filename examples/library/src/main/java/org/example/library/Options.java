/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.library;

import java.util.Map;

/** Reads untyped configuration values. */
public final class Options {
  private Options() {}

  /** The loan period in days. It is a number, or true for the long period. */
  public static int getLoanDays(Map<String, Object> options) {
    Object value = options.get("days");
    if (value instanceof Integer) {
      return Math.max(1, (Integer) value);
    }
    if (value instanceof Boolean && (Boolean) value) {
      return 28;
    }
    return 14;
  }
}
