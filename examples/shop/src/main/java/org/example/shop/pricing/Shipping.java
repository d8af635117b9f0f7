/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.pricing;

import com.example.carrier.Tracking;

/** Postage, in cents. */
public final class Shipping {
  public enum Zone {
    LOCAL,
    NATIONAL,
    ABROAD
  }

  private Shipping() {}

  public static int postage(Zone zone, int grams) {
    if (grams <= 0) {
      throw new IllegalArgumentException("a parcel has a weight");
    }
    int base =
        switch (zone) {
          case LOCAL -> 290;
          case NATIONAL -> 490;
          case ABROAD -> 1290;
        };
    int extraKilos = (grams + 999) / 1000 - 1;
    if (zone != Zone.LOCAL && extraKilos > 0) {
      base += 150 * extraKilos;
    }
    if (Tracking.isPeakSeason()) {
      base += 100;
    }
    return base;
  }
}
