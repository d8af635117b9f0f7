/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.pricing;

import org.example.shop.model.Money;
import org.example.shop.model.Tier;

/** What a customer saves on an order. */
public final class Discounts {
  private static final int BULK_UNITS = 10;
  private static final int MOST_PERCENT = 15;

  private Discounts() {}

  public static int saving(Money total, Tier tier, int units) {
    if (total.getCents() <= 0) {
      return 0;
    }
    int percent = tier.percent();
    if (units >= BULK_UNITS) {
      percent += 5;
    }
    if (percent > MOST_PERCENT) {
      percent = MOST_PERCENT;
    }
    return total.percent(percent).getCents();
  }
}
