/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

import java.util.ArrayList;
import java.util.List;

/** Operations on sequences that are in ascending order. */
public final class Sorted {
  private Sorted() {}

  /** The index of the key, or -1 minus the index at which it belongs. */
  public static int search(int[] values, int key) {
    int low = 0;
    int high = values.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (values[middle] < key) {
        low = middle + 1;
      } else if (values[middle] > key) {
        high = middle - 1;
      } else {
        return middle;
      }
    }
    return -low - 1;
  }

  /** The lengths of the stretches in which the values do not fall. */
  public static List<Integer> runs(List<Integer> values) {
    List<Integer> lengths = new ArrayList<>();
    int length = 0;
    for (int i = 0; i < values.size(); i++) {
      if (i > 0 && values.get(i) < values.get(i - 1)) {
        lengths.add(length);
        length = 0;
      }
      length++;
    }
    if (length > 0) {
      lengths.add(length);
    }
    return lengths;
  }
}
