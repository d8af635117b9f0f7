/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.library;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Locations such as QA-76.9: a subject, a row and a position. */
public final class Shelfmark {
  private static final Pattern FORMAT = Pattern.compile("([A-Z]{2})-(\\d{1,3})\\.(\\d)");

  private Shelfmark() {}

  /** The floor on which the shelf stands. */
  public static int getFloor(String shelfmark) {
    Matcher matcher = FORMAT.matcher(shelfmark);
    if (!matcher.matches()) {
      throw new IllegalArgumentException("not a shelfmark: " + shelfmark);
    }
    int row = Integer.parseInt(matcher.group(2));
    return row < 50 ? 0 : row / 50;
  }
}
