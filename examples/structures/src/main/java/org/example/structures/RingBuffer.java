/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

/** Keeps the last three readings of a sensor. */
public class RingBuffer {
  private final int[] slots = new int[3];
  private int next;
  private int size;

  public void add(int reading) {
    slots[next] = reading;
    next = (next + 1) % slots.length;
    if (size < slots.length) {
      size++;
    }
  }

  /** The difference between the highest and the lowest reading. */
  public int spread() {
    if (size == 0) {
      return 0;
    }
    int low = slots[0];
    int high = slots[0];
    for (int i = 1; i < size; i++) {
      if (slots[i] < low) {
        low = slots[i];
      } else if (slots[i] > high) {
        high = slots[i];
      }
    }
    return high - low;
  }

  public int size() {
    return size;
  }
}
