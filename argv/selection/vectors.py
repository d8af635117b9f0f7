"""Validation and blockwise normalization of matrices with one vector per row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from argv.core.errors import InputError

type Matrix = NDArray[Any]
type RowIndices = NDArray[np.intp]

_BLOCK_ELEMENT_COUNT = 1 << 21


def to_matrix(name: str, vectors: ArrayLike) -> Matrix:
    """Return `vectors` as a matrix without copying. `normalize_rows` validates the values later."""
    try:
        rows = np.asarray(vectors)
    except ValueError as error:
        raise InputError(f"{name}: the vectors differ in length") from error
    if rows.size == 0:
        raise InputError(f"{name}: empty; at least one vector is needed")
    if rows.ndim != 2 or rows.dtype.kind not in "fiub":
        raise InputError(
            f"{name}: need one vector of numbers per row, not {rows.dtype} in shape {rows.shape}"
        )
    return rows


def validate_matrix(name: str, vectors: ArrayLike) -> Matrix:
    rows = to_matrix(name, vectors)
    for _ in iter_normalized_blocks(name, rows):
        pass
    return rows


def to_comparable_matrices(candidates: ArrayLike, corpus: ArrayLike) -> tuple[Matrix, Matrix]:
    candidate_rows, corpus_rows = to_matrix("candidates", candidates), to_matrix("corpus", corpus)
    if candidate_rows.shape[1] != corpus_rows.shape[1]:
        raise InputError(
            f"the candidates have {candidate_rows.shape[1]} dimensions, "
            f"but the corpus has {corpus_rows.shape[1]}"
        )
    return candidate_rows, corpus_rows


def normalize_rows(name: str, rows: Matrix, dtype: DTypeLike = np.float32, first_row: int = 0) -> Matrix:
    """Return a copy of `rows` with each row scaled to unit length."""
    with np.errstate(all="ignore"):
        converted_rows = np.ascontiguousarray(rows, dtype)
        norms = np.sqrt(np.vecdot(converted_rows, converted_rows))
        unit_vectors: Matrix = converted_rows * (1 / norms[:, None])
    for row in np.flatnonzero(~((norms > 1e-15) & (norms < 1e15))):
        unit_vectors[row] = _normalize_extreme_vector(
            f"{name}: row {first_row + row}", rows[row].astype(np.float64)
        )
    return unit_vectors


def _normalize_extreme_vector(location: str, vector: Matrix) -> Matrix:
    """Normalize a vector whose squares overflow or underflow."""
    if not np.isfinite(vector).all():
        raise InputError(f"{location} holds NaN or infinity")
    if not vector.any():
        raise InputError(f"{location} is a zero vector, which has no direction")
    scaled: Matrix = vector / np.abs(vector).max()
    return scaled / float(np.linalg.norm(scaled))


def iter_normalized_blocks(
    name: str, rows: Matrix, dtype: DTypeLike = np.float32
) -> Iterator[tuple[slice, Matrix]]:
    """Yield the normalized `rows` in blocks of a few megabytes."""
    size = max(1, min(2048, _BLOCK_ELEMENT_COUNT // rows.shape[1]))
    for start in range(0, len(rows), size):
        yield slice(start, start + size), normalize_rows(name, rows[start : start + size], dtype, start)
