"""Named groups of items with their vectors, from sources, an index or a file of vectors."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from argv.core.errors import InputError
from argv.embeddings.items import EmbeddingItem
from argv.embeddings.space import (
    EmbeddingSpace,
    NamedVectors,
    is_vector_file,
    read_vectors,
    require_same_space,
)
from argv.features.coverage import Coverage, compute_coverage, merge_coverages
from argv.features.index_statistics import STATISTICS_FILE_NAME, is_index, read_index_statistics
from argv.selection.vectors import Matrix

VECTORS_FILE_NAME = "vectors.npz"


@dataclass(frozen=True)
class EmbeddedGroup:
    """`coverage` is None if the items have neither source text nor index statistics.

    Only an index has `reachable_coverage`, which counts the code that is reachable from `main`.
    """

    name: str
    items: Sequence[EmbeddingItem]
    rows: Matrix
    space: EmbeddingSpace
    coverage: Coverage | None = None
    reachable_coverage: Coverage | None = None

    def to_named_vectors(self) -> NamedVectors:
        return NamedVectors(tuple(item.name for item in self.items), self.rows, self.space)


def has_stored_vectors(path: str) -> bool:
    """Return whether `path` is a vector file or an index, as opposed to sources."""
    return is_vector_file(path) or is_index(path)


def load_stored_group(path: str | Path) -> EmbeddedGroup:
    if is_vector_file(path):
        vectors = read_vectors(path)
        return EmbeddedGroup(
            str(path), [EmbeddingItem(name) for name in vectors.names], vectors.rows, vectors.space
        )
    statistics, vectors = read_index_statistics(Path(path)), read_vectors(Path(path, VECTORS_FILE_NAME))
    if tuple(task.name for task in statistics.tasks) != vectors.names:
        raise InputError(
            f"{path}: {STATISTICS_FILE_NAME} and {VECTORS_FILE_NAME} name different tasks; "
            "make the index again"
        )
    items = [EmbeddingItem(task.name, task.folder, task.labels) for task in statistics.tasks]
    return EmbeddedGroup(
        statistics.title,
        items,
        vectors.rows,
        vectors.space,
        merge_coverages(statistics.title, statistics.coverage),
        merge_coverages(statistics.title, statistics.reachable),
    )


def merge_groups(name: str, parts: Sequence[EmbeddedGroup]) -> EmbeddedGroup:
    for part in parts[1:]:
        require_comparable(part, parts[0])
    coverages = [part.coverage for part in parts if part.coverage]
    return EmbeddedGroup(
        name,
        [item for part in parts for item in part.items],
        np.concatenate([part.rows for part in parts]) if parts[1:] else parts[0].rows,
        parts[0].space,
        merge_coverages(name, coverages) if len(coverages) == len(parts) else None,
    )


def require_comparable(group: EmbeddedGroup, other: EmbeddedGroup) -> None:
    require_same_space(group.name, group.space, other.name, other.space)
    dimension_count, other_dimension_count = group.rows.shape[1], other.rows.shape[1]
    if dimension_count != other_dimension_count:
        raise InputError(
            f"{group.name} has vectors of {dimension_count} dimensions, "
            f"but {other.name} of {other_dimension_count}"
        )


def compute_item_coverage(name: str, items: Sequence[EmbeddingItem], reachable: bool = False) -> Coverage:
    feature_counts = (item.count_features(reachable) for item in items)
    return compute_coverage(name, (counts for counts in feature_counts if counts is not None))


def compute_items_digest(items: Sequence[EmbeddingItem]) -> str:
    lines = (f"{item.name} {item.to_record().program.compute_sha256()}\n" for item in items)
    return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()
