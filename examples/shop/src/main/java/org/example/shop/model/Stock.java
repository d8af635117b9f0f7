/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.model;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The units of one article that are on the shelf, and how many of them are promised. */
public class Stock {
  private static final Logger LOG = LoggerFactory.getLogger(Stock.class);

  private int onHand;
  private int reserved;

  public void receive(int units) {
    if (units > 0) {
      onHand += units;
    }
  }

  /** Promises as many of the units as there are, and returns that number. */
  public int reserve(int units) {
    if (units <= 0) {
      return 0;
    }
    int free = onHand - reserved;
    if (free == 0) {
      LOG.warn("Sold out");
      return 0;
    }
    int granted = units < free ? units : free;
    reserved += granted;
    return granted;
  }

  public int getReserved() {
    return reserved;
  }
}
