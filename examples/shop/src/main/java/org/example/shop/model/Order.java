/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.model;

/** The life of an order, from the basket to the door. */
public class Order {
  public enum Event {
    PAY,
    SHIP,
    CANCEL
  }

  private boolean paid;
  private boolean shipped;
  private boolean cancelled;

  /** Returns whether the event was possible. */
  public boolean apply(Event event) {
    if (cancelled || shipped) {
      return false;
    }
    if (event == Event.PAY && !paid) {
      paid = true;
    } else if (event == Event.SHIP && paid) {
      shipped = true;
    } else if (event == Event.CANCEL) {
      cancelled = true;
    } else {
      return false;
    }
    assert paid || !shipped;
    return true;
  }

  public boolean isShipped() {
    return shipped;
  }
}
