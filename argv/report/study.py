"""Groups with their statistics and 2D projection: the input of the tables, the plots and the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

import numpy as np

from argv.core.outcome import DEFAULT_SEED
from argv.embeddings.groups import EmbeddedGroup
from argv.features.coverage import Coverage
from argv.report.layout import project_vectors
from argv.selection.comparison import EmbeddingDrift, GroupComparison, PairedRows
from argv.selection.statistics import vendi_score
from argv.selection.vectors import Matrix, RowIndices

MAX_POINTS_PER_GROUP = 10_000  # on the map; a larger group is sampled

_CORPUS_COLOR = "#9aa5b1"
_CHOSEN_COLOR = "#d55e00"
# The colorblind-safe palette of Okabe and Ito.
_GROUP_COLORS = ("#0072b2", _CHOSEN_COLOR, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


@dataclass(frozen=True)
class Projection:
    """For each group name, the displayed rows and their coordinates."""

    method: str
    rows: dict[str, RowIndices]
    coordinates: dict[str, Matrix]


class FeatureColumn(NamedTuple):
    title: str
    color: str
    coverage: Coverage


@dataclass(frozen=True)
class DiversityStudy:
    """The first group is the corpus. `notes` has, by group, a remark for each item.

    `chosen` is the group that a selection chose, and `control` a random sample of all candidates.
    """

    groups: Sequence[EmbeddedGroup]
    s: float = 2.0
    seed: int = DEFAULT_SEED
    layout: str = "auto"
    pairs: Sequence[PairedRows] = ()
    notes: dict[str, list[str]] = field(default_factory=dict)
    chosen: EmbeddedGroup | None = None
    control: EmbeddedGroup | None = None
    corpus_file_coverage: Coverage | None = None  # in addition to the corpus's coverage per task

    @property
    def corpus(self) -> EmbeddedGroup:
        return self.groups[0]

    @cached_property
    def comparison(self) -> GroupComparison:
        return GroupComparison({group.name: group.rows for group in self.groups}, self.corpus.name, self.s)

    @cached_property
    def drifts(self) -> list[EmbeddingDrift]:
        return [self.comparison.compute_drift(pairs) for pairs in self.pairs]

    @cached_property
    def projection(self) -> Projection:
        rows = {
            group.name: _sample_rows(len(group.items), MAX_POINTS_PER_GROUP, self.seed)
            for group in self.groups
        }
        sampled_vectors = [group.rows[rows[group.name]] for group in self.groups]
        coordinates, method = project_vectors(np.concatenate(sampled_vectors), self.seed, self.layout)
        parts = np.split(coordinates, np.cumsum([len(part) for part in sampled_vectors])[:-1])
        return Projection(method, rows, dict(zip(rows, parts, strict=True)))

    def iter_group_colors(self) -> Iterator[tuple[EmbeddedGroup, str]]:
        yield self.corpus, _CORPUS_COLOR
        colors = cycle(color for color in _GROUP_COLORS if not (self.chosen and color == _CHOSEN_COLOR))
        for group in self.groups[1:]:
            yield group, _CHOSEN_COLOR if group is self.chosen else next(colors)

    @property
    def feature_columns(self) -> list[FeatureColumn]:
        columns = [
            FeatureColumn(group.name, color, group.coverage)
            for group, color in self.iter_group_colors()
            if group.coverage
        ]
        if self.corpus.coverage and self.corpus_file_coverage:
            columns[:1] = (
                FeatureColumn(f"{self.corpus.name}, per task", _CORPUS_COLOR, self.corpus.coverage),
                FeatureColumn(f"{self.corpus.name}, per file", _CORPUS_COLOR, self.corpus_file_coverage),
            )
        return columns

    def get_mean_energy(self, group: EmbeddedGroup) -> float:
        return float(self.comparison.energies[group.name].mean())

    def get_corpus_cosine(self, group_name: str) -> float | None:
        """Return the mean cosine between a group and the corpus, or None for the corpus itself."""
        names = self.corpus.name, group_name
        return next(
            (pair.cosine for pair in self.comparison.across if (pair.first, pair.second) == names), None
        )

    def compute_sample_vendi(self, group: EmbeddedGroup, size: int) -> float | None:
        """Return the Vendi score of `size` random items of `group`, or None if it has fewer."""
        count = len(group.items)
        return vendi_score(group.rows[_sample_rows(count, size, self.seed)]) if count >= size else None

    def get_corpus_distance(self, group: EmbeddedGroup, row: int) -> tuple[float, str, float] | None:
        """Return an item's ΔE, its nearest corpus task and their cosine, or None if `group` is the corpus."""
        if group is self.corpus:
            return None
        nearest_rows, cosines = self.comparison.nearest[group.name]
        energy = self.comparison.energies[group.name][row]
        return float(energy), self.corpus.items[nearest_rows[row]].name, float(cosines[row])

    @cached_property
    def energy_bins(self) -> Matrix:
        """Common edges for histograms of ΔE. Far outliers, such as copies of corpus tasks, lie outside."""
        energies = np.concatenate(list(self.comparison.energies.values()))
        low, high = np.quantile(energies, (0.25, 0.75), method="lower")
        inliers = energies[energies <= high + 5 * (high - low)] if high > low else energies
        margin = max(abs(inliers.max()), 1) * 1e-3
        count = int(np.clip(2 * np.sqrt(len(inliers)), 5, 40))
        return np.linspace(inliers.min() - margin, inliers.max() + margin, count + 1)

    def compute_energy_histogram(self, group: EmbeddedGroup) -> list[float]:
        """Return the fraction of `group` in each bin, or an empty list for the corpus."""
        energies = self.comparison.energies.get(group.name)
        counts = () if energies is None else np.histogram(energies, self.energy_bins)[0]
        return [round(float(count) / len(group.items), 4) for count in counts]


def _sample_rows(count: int, size: int, seed: int) -> RowIndices:
    return np.sort(np.random.default_rng(seed).permutation(count)[:size])
