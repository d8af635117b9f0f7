/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.library;

/** A title that the library owns. */
public class Book {
  public enum Genre {
    FICTION,
    SCIENCE,
    HISTORY
  }

  private final Genre genre;
  private final int pages;

  public Book(Genre genre, int pages) {
    this.genre = genre;
    this.pages = pages;
  }

  public Genre getGenre() {
    return genre;
  }

  public int getPages() {
    return pages;
  }
}
