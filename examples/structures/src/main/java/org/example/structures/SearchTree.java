/*
 * Copyright 2027 The argv authors
 *
 * SPDX-License-Identifier: Apache-2.0
 */
package org.example.structures;

/** An unbalanced binary search tree. */
public class SearchTree<K extends Comparable<K>> {
  private static final class Node<K> {
    final K key;
    Node<K> left;
    Node<K> right;

    Node(K key) {
      this.key = key;
    }
  }

  private Node<K> root;
  private int size;

  /** Returns whether the key is new. */
  public boolean insert(K key) {
    int before = size;
    root = insert(root, key);
    return size > before;
  }

  private Node<K> insert(Node<K> node, K key) {
    if (node == null) {
      size++;
      return new Node<>(key);
    }
    int order = key.compareTo(node.key);
    if (order < 0) {
      node.left = insert(node.left, key);
    } else if (order > 0) {
      node.right = insert(node.right, key);
    }
    return node;
  }

  public int size() {
    return size;
  }
}
