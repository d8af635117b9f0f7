// SPDX-FileCopyrightText: 2027 The argv authors
//
// SPDX-License-Identifier: Apache-2.0

package org.sosy_lab.sv_benchmarks;

/** Builds an object from nondeterministic values, for {@link Verifier#nondetObject}. */
public interface ObjectFactory<T> {
  T createObject();
}
