"""Similarity statistics of vectors: within a group, across groups and in pairs."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike
lazy from scipy.special import stdtr  # scipy.stats takes a second to import

from argv.selection.vectors import (
    Matrix,
    iter_normalized_blocks,
    normalize_rows,
    to_comparable_matrices,
    to_matrix,
)


class WelchTestResult(Struct, frozen=True):
    """Welch's two-sided t-test."""

    t: float
    degrees_of_freedom: float
    p: float


def compute_mean_pairwise_cosine(vectors: ArrayLike) -> float | None:
    """Return the mean cosine over all pairs of different rows, or None for a single row."""
    rows = to_matrix("vectors", vectors)
    total, count = _sum_unit_vectors(rows), len(rows)
    return float((total @ total - count) / (count * (count - 1))) if count > 1 else None


def compute_mean_corpus_cosines(candidates: ArrayLike, corpus: ArrayLike) -> Matrix:
    """Return each candidate's mean cosine to `corpus`."""
    candidate_rows, corpus_rows = to_comparable_matrices(candidates, corpus)
    centroid = _sum_unit_vectors(corpus_rows) / len(corpus_rows)
    return np.concatenate(
        [
            unit_vectors @ centroid
            for _, unit_vectors in iter_normalized_blocks("candidates", candidate_rows, np.float64)
        ]
    )


def compute_paired_cosines(before: Matrix, after: Matrix) -> Matrix:
    products: Matrix = normalize_rows("before", before, np.float64) * normalize_rows(
        "after", after, np.float64
    )
    return np.asarray(products.sum(axis=1))


def vendi_score(vectors: ArrayLike) -> float:
    """Return the effective number of distinct rows: exp of the entropy of the cosine kernel's spectrum."""
    rows = to_matrix("vectors", vectors)
    if len(rows) <= rows.shape[1]:
        unit_vectors = normalize_rows("vectors", rows, np.float64)
        kernel = unit_vectors @ unit_vectors.T
    else:  # this smaller matrix has the same eigenvalues, zeros aside
        kernel = np.zeros((rows.shape[1], rows.shape[1]))
        for _, unit_vectors in iter_normalized_blocks("vectors", rows, np.float64):
            kernel += unit_vectors.T @ unit_vectors
    eigenvalues = np.linalg.eigvalsh(kernel / len(rows))
    eigenvalues = eigenvalues[eigenvalues > 1e-12]
    return float(np.exp(-(eigenvalues * np.log(eigenvalues)).sum()))


def run_welch_test(first: Matrix, second: Matrix) -> WelchTestResult | None:
    """Run Welch's t-test. Return None if a sample has fewer than 2 values or both samples have zero
    variance.
    """
    if min(len(first), len(second)) < 2 or not (np.ptp(first) or np.ptp(second)):
        return None
    scale = max(np.abs(first).max(), np.abs(second).max())
    first, second = first / scale, second / scale
    a, b = first.var(ddof=1) / len(first), second.var(ddof=1) / len(second)
    t = (first.mean() - second.mean()) / np.sqrt(a + b)
    degrees_of_freedom = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    return WelchTestResult(float(t), float(degrees_of_freedom), float(2 * stdtr(degrees_of_freedom, -abs(t))))


def _sum_unit_vectors(rows: Matrix) -> Matrix:
    return np.asarray(
        sum(
            unit_vectors.sum(axis=0)
            for _, unit_vectors in iter_normalized_blocks("vectors", rows, np.float64)
        )
    )
