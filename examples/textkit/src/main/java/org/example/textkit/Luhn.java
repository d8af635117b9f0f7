/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.textkit;

/** The check digit of card and account numbers. */
public final class Luhn {
  private Luhn() {}

  public static int checkDigit(long number) {
    int sum = 0;
    boolean doubled = true;
    for (long rest = Math.abs(number); rest != 0; rest /= 10) {
      int digit = (int) (rest % 10);
      if (doubled) {
        digit *= 2;
        if (digit > 9) {
          digit -= 9;
        }
      }
      sum += digit;
      doubled = !doubled;
    }
    return (10 - sum % 10) % 10;
  }
}
