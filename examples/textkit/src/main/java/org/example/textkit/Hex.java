/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.textkit;

/** Bytes as pairs of hexadecimal digits. */
public final class Hex {
  private static final char[] DIGITS = "0123456789abcdef".toCharArray();

  private Hex() {}

  public static String encode(byte[] data) {
    StringBuilder text = new StringBuilder();
    for (byte b : data) {
      text.append(DIGITS[(b >> 4) & 0xF]).append(DIGITS[b & 0xF]);
    }
    return text.toString();
  }

  /** Reads digits of either case. */
  public static byte[] decode(char[] text) {
    if (text.length % 2 != 0) {
      throw new IllegalArgumentException("odd number of digits");
    }
    byte[] data = new byte[text.length / 2];
    for (int i = 0; i < data.length; i++) {
      data[i] = (byte) (digit(text[2 * i]) << 4 | digit(text[2 * i + 1]));
    }
    return data;
  }

  static int digit(char c) {
    if (c >= '0' && c <= '9') {
      return c - '0';
    }
    char lower = (char) (c | 0x20);
    if (lower >= 'a' && lower <= 'f') {
      return lower - 'a' + 10;
    }
    throw new IllegalArgumentException(String.format("not a digit: %c", c));
  }
}
