"""UMAP for up to about 20,000 points, in plain numpy.

umap-learn compiles its kernels at each start, which takes longer than the rest of a small run. This is the
same method with exact neighbors, and with the updates of one epoch applied together.
"""

import numpy as np

from argv.selection.vectors import Matrix, RowIndices

_A, _B = 0.992, 1.112  # the curve 1 / (1 + a d^2b) for a minimum distance of 0.3
_BLOCK_SIZE = 512
_EPOCHS = 250
_NEGATIVE_SAMPLES = 5
_MAX_STEP = 4


def run_small_umap(
    unit_vectors: Matrix, initial_coordinates: Matrix, neighbor_count: int, seed: int
) -> Matrix:
    """Return 2D coordinates for distinct `unit_vectors`, optimized from `initial_coordinates`."""
    heads, tails, weights = _build_fuzzy_graph(unit_vectors, neighbor_count)
    random = np.random.default_rng(seed)
    coordinates = (initial_coordinates * (10 / np.abs(initial_coordinates).max(initial=1e-9))).T.astype(
        np.float32, order="C"
    )
    for epoch in range(_EPOCHS):
        learning_rate = 0.5 * (1 - epoch / _EPOCHS)
        sampled_edges = random.random(len(weights)) < weights
        _apply_forces(
            coordinates, heads[sampled_edges], tails[sampled_edges], 2 * learning_rate, attract=True
        )
        repelled_heads = np.tile(heads[sampled_edges], _NEGATIVE_SAMPLES)
        _apply_forces(
            coordinates,
            repelled_heads,
            random.integers(len(unit_vectors), size=len(repelled_heads)),
            learning_rate,
            attract=False,
        )
    return np.asarray(coordinates.T, np.float64)


def _build_fuzzy_graph(unit_vectors: Matrix, neighbor_count: int) -> tuple[RowIndices, RowIndices, Matrix]:
    """Return edges in both directions, each with the probability that either endpoint has the other as a
    neighbor.
    """
    neighbor_blocks = [
        _find_neighbors(unit_vectors, start, neighbor_count - 1)
        for start in range(0, len(unit_vectors), _BLOCK_SIZE)
    ]
    neighbor_indices, distances = (np.concatenate(part) for part in zip(*neighbor_blocks, strict=True))
    distances -= distances.min(axis=1, keepdims=True)
    low, high = np.full((len(unit_vectors), 1), 1e-6), np.full((len(unit_vectors), 1), 4.0)
    for _ in range(24):
        width = np.sqrt(low * high)
        too_wide = np.exp(-distances / width).sum(axis=1, keepdims=True) > np.log2(neighbor_count)
        low, high = np.where(too_wide, low, width), np.where(too_wide, width, high)
    count, rows = len(unit_vectors), np.arange(len(unit_vectors))[:, None]
    edges, edge_of = np.unique(
        [rows * count + neighbor_indices, neighbor_indices * count + rows], return_inverse=True
    )
    absence_probabilities = np.ones(len(edges))
    np.multiply.at(absence_probabilities, edge_of.ravel(), np.tile(1 - np.exp(-distances / high).ravel(), 2))
    return edges // count, edges % count, 1 - absence_probabilities


def _find_neighbors(unit_vectors: Matrix, start: int, count: int) -> tuple[RowIndices, Matrix]:
    """Return the nearest other rows and their cosine distances, for the block of rows at `start`."""
    distances = 1 - unit_vectors[start : start + _BLOCK_SIZE] @ unit_vectors.T
    np.fill_diagonal(distances[:, start:], np.inf)
    neighbor_indices = np.argpartition(distances, count, axis=1)[:, :count].copy()
    return neighbor_indices, np.take_along_axis(distances, neighbor_indices, axis=1)


def _apply_forces(
    coordinates: Matrix, heads: RowIndices, tails: RowIndices, learning_rate: float, attract: bool
) -> None:
    offsets = coordinates.take(heads, axis=1) - coordinates.take(tails, axis=1)
    squares = offsets[0] ** 2 + offsets[1] ** 2 + 1e-3
    powers = _A * squares**_B
    force = 2 * _B * (-powers if attract else 1) / (squares * (1 + powers))
    for axis, steps in enumerate(np.clip(force * offsets, -_MAX_STEP, _MAX_STEP)):
        coordinates[axis] += learning_rate * np.bincount(heads, steps, coordinates.shape[1])
