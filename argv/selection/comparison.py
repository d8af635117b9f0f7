"""Compares named groups of vectors: the statistics of the MHE study's Tables 5.1 and 5.2."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from argv.selection.energy import delta_energy, find_nearest
from argv.selection.statistics import (
    WelchTestResult,
    compute_mean_corpus_cosines,
    compute_mean_pairwise_cosine,
    compute_paired_cosines,
    run_welch_test,
    vendi_score,
)
from argv.selection.vectors import Matrix


def compute_relative_change(before: float, after: float) -> float | None:
    return (after - before) / abs(before) if before else None


class SummaryStatistics(Struct, frozen=True):
    mean: float
    median: float
    least: float
    most: float

    @classmethod
    def from_values(cls, values: Matrix) -> SummaryStatistics:
        return cls(*(float(statistic(values)) for statistic in (np.mean, np.median, np.min, np.max)))


class GroupStatistics(Struct, frozen=True):
    """`cosine` is the mean over pairs within the group. The corpus has no ΔE to itself."""

    name: str
    size: int
    cosine: float | None
    vendi: float
    delta_energy: SummaryStatistics | None


class CrossGroupStatistics(Struct, frozen=True):
    """The mean cosine between two groups, and whether their mean ΔE differ."""

    first: str
    second: str
    cosine: float
    welch: WelchTestResult | None


class PairedChange(Struct, frozen=True):
    """Means over pairs. `relative` is the mean of each pair's own relative change."""

    before: float
    after: float
    difference: float
    relative: float | None

    @classmethod
    def from_pairs(cls, before: Matrix, after: Matrix) -> PairedChange:
        relative = float(((after - before) / np.abs(before)).mean()) if before.all() else None
        return cls(float(before.mean()), float(after.mean()), float((after - before).mean()), relative)


class EmbeddingDrift(Struct, frozen=True):
    """How items moved from one form to another; `rewrite` names the change if they are variants."""

    before: str
    after: str
    rewrite: str | None
    pairs: int
    delta_energy: PairedChange
    cosine_to_corpus: PairedChange
    self_similarity: SummaryStatistics


class PairedRows(NamedTuple):
    """Rows of the group `before`, each with its row in the group `after`."""

    before: str
    after: str
    rows: Sequence[tuple[int, int]]
    rewrite: str | None = None


class GroupComparison:
    """`corpus` names the group that ΔE is measured against."""

    def __init__(self, groups: Mapping[str, Matrix], corpus: str, s: float = 2.0) -> None:
        self.corpus, self.s, self._groups = corpus, s, groups
        others = {name: rows for name, rows in groups.items() if name != corpus}
        self.energies = {name: delta_energy(rows, groups[corpus], s) for name, rows in others.items()}
        self.nearest = {name: find_nearest(rows, groups[corpus]) for name, rows in others.items()}
        self.groups = [self._compute_group_statistics(name, rows) for name, rows in groups.items()]
        self.across = [self._compare_groups(first, second) for first, second in combinations(groups, 2)]

    def compute_drift(self, pairs: PairedRows) -> EmbeddingDrift:
        before_rows, after_rows = np.array(pairs.rows).T
        sides = self._groups[pairs.before][before_rows], self._groups[pairs.after][after_rows]
        corpus = self._groups[self.corpus]
        return EmbeddingDrift(
            pairs.before,
            pairs.after,
            pairs.rewrite,
            len(pairs.rows),
            PairedChange.from_pairs(*(delta_energy(side, corpus, self.s) for side in sides)),
            PairedChange.from_pairs(*(compute_mean_corpus_cosines(side, corpus) for side in sides)),
            SummaryStatistics.from_values(compute_paired_cosines(*sides)),
        )

    def _compute_group_statistics(self, name: str, rows: Matrix) -> GroupStatistics:
        energy = SummaryStatistics.from_values(self.energies[name]) if name in self.energies else None
        return GroupStatistics(name, len(rows), compute_mean_pairwise_cosine(rows), vendi_score(rows), energy)

    def _compare_groups(self, first: str, second: str) -> CrossGroupStatistics:
        cosine = float(compute_mean_corpus_cosines(self._groups[first], self._groups[second]).mean())
        is_testable = self.corpus not in (first, second)
        welch = run_welch_test(self.energies[first], self.energies[second]) if is_testable else None
        return CrossGroupStatistics(first, second, cosine, welch)
