"""The candidates that a strategy chooses among."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from msgspec import Struct

from argv.selection.near_duplicates import MIN_DUPLICATE_OVERLAP, estimate_overlap
from argv.selection.vectors import Matrix, RowIndices, normalize_rows
from argv.tasks.records import VALID_ASSERT

MIN_DUPLICATE_COSINE = 0.99
# Without tokens to compare, vectors are also near duplicates above this cosine, if their cosine distance is
# at most `_MAX_RELATIVE_DISTANCE` of the median. Some models give all texts a high cosine.
MIN_BARE_DUPLICATE_COSINE = 0.93

_MAX_RELATIVE_DISTANCE = 0.5
_MEDIAN_SAMPLE_SIZE = 256
_CACHE_BYTES = 200 << 20


class TaskTraits(Struct, frozen=True, kw_only=True):
    """The attributes of a task that selection uses besides its vector."""

    project: str | None = None
    verdicts: dict[str, bool] = {}
    kind: str | None = None
    features: frozenset[str] = frozenset()  # of the code that executes
    quality: float = 1.0  # from 0 to 1
    has_unbounded_input: bool = False
    is_null_check: bool = False
    has_author_property: bool = False  # of a candidate: it has a statement of its authors
    has_injected_fault: bool = False
    has_acceptable_license: bool = True
    method_key: str | None = None  # shared by the tasks of one method
    pair_key: str | None = None  # shared by a safe task and its unsafe variants
    variant_key: str | None = None  # shared by rewrites of one task

    @property
    def is_safe(self) -> bool | None:
        """The verdict of valid-assert, else that of the other property, else None."""
        return self.verdicts.get(VALID_ASSERT, all(self.verdicts.values()) if self.verdicts else None)


class SelectionPool:
    """Rows with their ΔE. Pass `baseline_energy`, the mean ΔE of a random selection, if the rows are only a
    shortlist.
    """

    def __init__(
        self,
        vectors: Matrix,
        energies: Matrix,
        traits: Sequence[TaskTraits] = (),
        signatures: Matrix | None = None,
        baseline_energy: float | None = None,
    ) -> None:
        self.unit_vectors = normalize_rows("candidates", vectors)
        self.energies = energies
        self.baseline_energy = (
            compute_baseline_energy(energies) if baseline_energy is None else baseline_energy
        )
        self.traits = traits or [TaskTraits()] * len(vectors)
        self._signatures = signatures
        memoize = lru_cache(_CACHE_BYTES // (5 * len(vectors)))
        self.get_cosines = memoize(self._compute_cosines)
        self.get_duplicates = memoize(self._find_duplicates)

    def __len__(self) -> int:
        return len(self.unit_vectors)

    @cached_property
    def method_ids(self) -> RowIndices:
        return assign_ids([traits.method_key for traits in self.traits])

    @cached_property
    def _pair_ids(self) -> RowIndices:
        return assign_ids([traits.pair_key for traits in self.traits])

    @cached_property
    def _variant_ids(self) -> RowIndices:
        return assign_ids([traits.variant_key for traits in self.traits])

    @cached_property
    def _verdict_ids(self) -> RowIndices:
        return assign_ids([str(traits.is_safe) for traits in self.traits])

    @cached_property
    def _min_duplicate_cosine(self) -> float:
        if self._signatures is not None or len(self) < 2:
            return MIN_DUPLICATE_COSINE
        sample = self.unit_vectors[:: math.ceil(len(self) / _MEDIAN_SAMPLE_SIZE)]
        median_distance = 1 - np.median((sample @ sample.T)[np.triu_indices(len(sample), 1)])
        cosine = 1 - _MAX_RELATIVE_DISTANCE * median_distance
        return float(np.clip(cosine, MIN_BARE_DUPLICATE_COSINE, MIN_DUPLICATE_COSINE))

    def _compute_cosines(self, row: int) -> Matrix:
        return np.asarray(self.unit_vectors @ self.unit_vectors[row])

    def _find_duplicates(self, row: int) -> Matrix:
        """Return a mask of the near duplicates of `row`. Its variants with the opposite verdict are none."""
        is_duplicate: Matrix = (self.get_cosines(row) >= self._min_duplicate_cosine) | (
            self._variant_ids == self._variant_ids[row]
        )
        if self._signatures is not None:
            is_duplicate |= estimate_overlap(self._signatures, self._signatures[row]) >= MIN_DUPLICATE_OVERLAP
        is_twin = (self._pair_ids == self._pair_ids[row]) & (self._verdict_ids != self._verdict_ids[row])
        return np.asarray(is_duplicate & ~is_twin)


def compute_baseline_energy(energies: Matrix) -> float:
    return float(clip_outliers(energies).mean())


def clip_outliers(energies: Matrix) -> Matrix:
    """Limit the highest values: one duplicate of a corpus task would dominate a mean or a regression."""
    low, high = np.quantile(energies, (0.25, 0.75))
    return np.asarray(np.minimum(energies, high + 3 * (high - low)))


def assign_ids(keys: Sequence[str | None]) -> RowIndices:
    """Assign consecutive IDs from 0, equal for equal `keys`. Each None gets a distinct ID."""
    ids: dict[str | int, int] = {}
    return np.array(
        [ids.setdefault(row if key is None else key, len(ids)) for row, key in enumerate(keys)],
        np.intp,
    )
