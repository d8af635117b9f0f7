/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

import java.util.Random;

/** How long to wait before the next attempt. */
public class Backoff {
  private static final int FIRST_MILLIS = 100;
  private static final int MOST_MILLIS = 30_000;

  private final Random random = new Random();

  public int delayMillis(int attempt) {
    if (attempt <= 0) {
      return 0;
    }
    int delay = FIRST_MILLIS << (attempt - 1);
    if (delay > MOST_MILLIS) {
      delay = MOST_MILLIS;
    }
    if (attempt > 1 && random.nextBoolean()) {
      delay -= delay / 4; // so that clients do not all come back at once
    }
    return delay;
  }
}
