/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.model;

/** An amount in cents. */
public final class Money {
  private final int cents;

  public Money(int cents) {
    this.cents = cents;
  }

  public int getCents() {
    return cents;
  }

  /** This many hundredths of the amount, rounded half to even. */
  public Money percent(int percent) {
    long scaled = (long) cents * percent;
    long whole = Math.floorDiv(scaled, 100L);
    long rest = Math.floorMod(scaled, 100L);
    if (rest > 50) {
      whole++;
    } else if (rest == 50 && whole % 2 != 0) {
      whole++;
    }
    if (whole != (int) whole) {
      throw new ArithmeticException("amount too large");
    }
    return new Money((int) whole);
  }
}
