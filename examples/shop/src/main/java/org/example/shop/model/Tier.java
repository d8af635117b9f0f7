/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.model;

/** How much a customer has bought, and the discount that it earns. */
public enum Tier {
  BASIC(0),
  SILVER(5),
  GOLD(12);

  private final int percent;

  Tier(int percent) {
    this.percent = percent;
  }

  public int percent() {
    return percent;
  }
}
