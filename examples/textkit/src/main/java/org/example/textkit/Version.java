/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.textkit;

/** A version number, which orders as semantic versioning says. */
public record Version(int major, int minor, boolean preview) implements Comparable<Version> {
  @Override
  public int compareTo(Version other) {
    if (major != other.major) {
      return major - other.major;
    }
    if (minor != other.minor) {
      return minor - other.minor;
    }
    if (preview == other.preview) {
      return 0;
    }
    return preview ? -1 : 1;
  }
}
