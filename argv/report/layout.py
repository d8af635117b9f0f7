"""2D projection of vectors: UMAP, or principal components for few points."""

import warnings

import numpy as np
lazy from umap import UMAP

from argv.core.errors import InputError
from argv.core.progress import track_progress
from argv.report.small_umap import run_small_umap
from argv.selection.vectors import Matrix, normalize_rows

LAYOUTS = ("auto", "umap-learn", "pca")
NEIGHBOR_COUNT = 15
MIN_DISTANCE = 0.3

_MIN_UMAP_POINTS = 2 * NEIGHBOR_COUNT
_MAX_SMALL_UMAP_POINTS = 20_000  # above this, exact neighbor search is slower than umap-learn's startup


def check_layout(layout: str) -> None:
    if layout not in LAYOUTS:
        raise InputError(f"layout must be one of {', '.join(LAYOUTS)}, not {layout!r}")


def project_vectors(vectors: Matrix, seed: int, layout: str = "auto") -> tuple[Matrix, str]:
    """Return two coordinates per row, and the name of the method.

    Identical rows get identical coordinates.
    """
    distinct, inverse_indices = np.unique(vectors, axis=0, return_inverse=True)
    unit_vectors = normalize_rows("vectors", distinct)
    if layout == "pca" or len(unit_vectors) < _MIN_UMAP_POINTS:
        return _project_with_pca(unit_vectors)[inverse_indices], "PCA"
    with track_progress("Drawing the map"):
        if layout == "auto" and len(unit_vectors) <= _MAX_SMALL_UMAP_POINTS:
            return run_small_umap(unit_vectors, _project_with_pca(unit_vectors), NEIGHBOR_COUNT, seed)[
                inverse_indices
            ], "UMAP"
        return _project_with_umap_learn(unit_vectors, seed)[inverse_indices], "UMAP"


def _project_with_pca(unit_vectors: Matrix) -> Matrix:
    centered = unit_vectors - unit_vectors.mean(axis=0)
    axes = np.linalg.svd(centered, full_matrices=False)[2][:2]
    coordinates = np.zeros((len(unit_vectors), 2))
    coordinates[:, : len(axes)] = centered @ axes.T
    return coordinates


def _project_with_umap_learn(unit_vectors: Matrix, seed: int) -> Matrix:
    reducer = UMAP(
        NEIGHBOR_COUNT, metric="cosine", min_dist=MIN_DISTANCE, random_state=seed % 2**32, n_jobs=1
    )
    if "compatibility_layout" in reducer.get_params():
        reducer.set_params(compatibility_layout=True)
    with warnings.catch_warnings(action="ignore"):  # such as that the graph is not connected
        return np.asarray(reducer.fit_transform(unit_vectors), np.float64)
