/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.library;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Queries over the library's books. */
public class Catalog {
  private final List<Book> books = new ArrayList<>();

  public void add(Book book) {
    books.add(book);
  }

  /** The total number of pages of the books that have at least minPages. */
  public int countPages(int minPages) {
    return books.stream().mapToInt(Book::getPages).filter(pages -> pages >= minPages).sum();
  }

  /** The number of books of each genre that occurs. */
  public Map<Book.Genre, Integer> countByGenre() {
    Map<Book.Genre, Integer> counts = new HashMap<>();
    for (Book book : books) {
      counts.merge(book.getGenre(), 1, Integer::sum);
    }
    return counts;
  }

  /** The items before the first one that fails the test. */
  public static <T> List<T> takeWhile(List<T> items, Predicate<T> test) {
    List<T> prefix = new ArrayList<>();
    for (T item : items) {
      if (!test.test(item)) {
        break;
      }
      prefix.add(item);
    }
    return prefix;
  }
}
