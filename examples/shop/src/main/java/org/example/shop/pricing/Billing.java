/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.shop.pricing;

/** The calendar of monthly invoices. */
public final class Billing {
  private Billing() {}

  /** The day on which a subscription that began on `startDay` is charged in this month. */
  public static int chargeDay(int year, int month, int startDay) {
    int last = daysIn(year, month);
    return startDay > last ? last : startDay;
  }

  static int daysIn(int year, int month) {
    if (month == 2) {
      return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    }
    if (month == 4 || month == 6 || month == 9 || month == 11) {
      return 30;
    }
    return 31;
  }
}
