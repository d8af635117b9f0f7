"""Angular hyperspherical energy: the sum over pairs of angle^-s, or of log(1 / angle) when s is 0."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from argv.core.errors import InputError
from argv.selection.vectors import (
    Matrix,
    RowIndices,
    iter_normalized_blocks,
    normalize_rows,
    to_comparable_matrices,
    to_matrix,
)

MIN_ANGLE = 1e-3  # radians; nearer vectors count as this far apart, which keeps duplicates finite

_MAX_TERM = 1e290
_MAX_FLOAT32_EXPONENT = 4.0
_MAX_FLOAT32_COSINE = 0.99  # above it, float32 angles are too imprecise
_MIN_FLOAT32_DIMENSIONS = 16
_STRIP_ROW_COUNT = 64  # rows processed together, sized for the CPU cache


def delta_energy(candidates: ArrayLike, corpus: ArrayLike, s: float = 2.0) -> Matrix:
    """Return the energy that each candidate would add to `corpus`. A lower value means farther from the
    corpus.
    """
    candidate_rows, corpus_rows = to_comparable_matrices(candidates, corpus)
    require_exponent(s)
    use_float32 = s <= _MAX_FLOAT32_EXPONENT and candidate_rows.shape[1] >= _MIN_FLOAT32_DIMENSIONS
    energies = np.zeros(len(candidate_rows))
    for rows, columns, cosines in _iter_cosine_tiles(
        candidate_rows, corpus_rows, np.float32 if use_float32 else np.float64
    ):
        for start in range(0, len(cosines), _STRIP_ROW_COUNT):
            row_slice = slice(start, start + _STRIP_ROW_COUNT)
            strip, sums = cosines[row_slice], energies[rows][row_slice]
            if use_float32 and strip.max() > _MAX_FLOAT32_COSINE:
                sums += _extract_close_pair_energies(
                    strip, candidate_rows[rows][row_slice], corpus_rows[columns], s
                )
            sums += _sum_row_energies(strip, s)
    return energies


def total_energy(vectors: ArrayLike, s: float = 2.0) -> float:
    """Return the energy of `vectors`. Each pair counts twice, as the method defines it."""
    rows = to_matrix("vectors", vectors)
    require_exponent(s)
    total = 0.0
    for row_slice, column_slice, cosines in _iter_cosine_tiles(rows, rows, np.float64):
        pairs = compute_pair_energies(cosines, s)
        if row_slice == column_slice:
            np.fill_diagonal(pairs, 0)
        total += float(pairs.sum())
    return total


def find_nearest(candidates: ArrayLike, corpus: ArrayLike) -> tuple[RowIndices, Matrix]:
    """Return, for each candidate, the most similar corpus row and their cosine."""
    candidate_rows, corpus_rows = to_comparable_matrices(candidates, corpus)
    nearest_rows, best_cosines = np.zeros(len(candidate_rows), np.intp), np.full(len(candidate_rows), -np.inf)
    for rows, columns, cosines in _iter_cosine_tiles(candidate_rows, corpus_rows, np.float64):
        cosines = cosines.round(9)  # among duplicates in the corpus, always select the first
        closer = cosines.max(axis=1) > best_cosines[rows]
        nearest_rows[rows][closer] = columns.start + cosines.argmax(axis=1)[closer]
        best_cosines[rows][closer] = cosines.max(axis=1)[closer]
    return nearest_rows, best_cosines


def compute_pair_energies(cosines: Matrix, s: float) -> Matrix:
    """Return the energy of each pair, overwriting `cosines`."""
    angles = np.arccos(np.clip(cosines, -1, np.cos(MIN_ANGLE).item(), out=cosines), out=cosines)
    if s == 0:
        np.negative(np.log(angles, out=angles), out=angles)
    elif s == 1:
        np.reciprocal(angles, out=angles)
    else:
        with np.errstate(over="ignore"):
            np.minimum(
                np.power(angles, -s, out=angles),
                _MAX_TERM if s > _MAX_FLOAT32_EXPONENT else np.inf,
                out=angles,
            )
    return cosines


def require_exponent(s: float) -> None:
    if not 0 <= s < np.inf:
        raise InputError(f"s must be a finite number of at least 0, not {s}")


def _iter_cosine_tiles(
    candidate_rows: Matrix, corpus_rows: Matrix, dtype: type
) -> Iterator[tuple[slice, slice, Matrix]]:
    """Yield the cosine matrix tile by tile. All tiles share one buffer."""
    buffer: Matrix = np.empty(0, dtype)
    for columns, right in iter_normalized_blocks("corpus", corpus_rows, dtype):
        for rows, left in iter_normalized_blocks("candidates", candidate_rows, dtype):
            if len(buffer) < (size := len(left) * len(right)):
                buffer = np.empty(size, dtype)
            yield rows, columns, np.matmul(left, right.T, out=buffer[:size].reshape(len(left), len(right)))


def _sum_row_energies(cosines: Matrix, s: float) -> Matrix:
    if s == 2:  # the usual exponent: squaring and summing in one pass
        inverses = compute_pair_energies(cosines, 1)
        return np.asarray(np.vecdot(inverses, inverses))
    return np.asarray(compute_pair_energies(cosines, s).sum(axis=1))


def _extract_close_pair_energies(
    cosines: Matrix, candidate_rows: Matrix, corpus_rows: Matrix, s: float
) -> Matrix:
    """Return each row's energy correction for its close pairs, in float64, and set their entries in
    `cosines` to 0.
    """
    is_close = cosines > _MAX_FLOAT32_COSINE
    columns = is_close.any(axis=0)
    exact = (
        normalize_rows("candidates", candidate_rows, np.float64)
        @ normalize_rows("corpus", corpus_rows[columns], np.float64).T
    )
    cosines[is_close] = 0
    right_angle_energy = compute_pair_energies(np.zeros(1), s).item()
    return np.asarray(
        np.where(is_close[:, columns], compute_pair_energies(exact, s) - right_angle_energy, 0).sum(axis=1)
    )
