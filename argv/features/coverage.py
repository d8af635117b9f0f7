"""The frequency of each feature in a group of tasks or files, and the coverage gaps between two groups."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct

MIN_COMMON_FRACTION = 0.05  # a blind spot occurs in at least this fraction of real code ...
MIN_RARITY_FACTOR = 4  # ... and at least this many times more rarely in the corpus


class Coverage(Struct, frozen=True):
    """Per feature, `having` counts the members that contain it and `places` counts its occurrences in all
    members.
    """

    name: str
    size: int
    having: dict[str, int]
    places: dict[str, int]

    def ratio(self, feature: str) -> float:
        return self.having.get(feature, 0) / self.size if self.size else 0.0


class BlindSpot(Struct, frozen=True):
    feature: str
    real: float
    corpus: float


def compute_coverage(name: str, members: Iterable[Mapping[str, int]]) -> Coverage:
    """Aggregate `members`, which are results of `features_of`, into one `Coverage`."""
    size, member_counts, occurrence_counts = 0, Counter[str](), Counter[str]()
    for counts in members:
        size += 1
        member_counts.update([feature for feature, count in counts.items() if count])
        occurrence_counts.update(counts)
    return Coverage(name, size, dict(sorted(member_counts.items())), dict(sorted(occurrence_counts.items())))


def merge_coverages(name: str, groups: Iterable[Coverage]) -> Coverage:
    size, member_counts, occurrence_counts = 0, Counter[str](), Counter[str]()
    for group in groups:
        size += group.size
        member_counts.update(group.having)
        occurrence_counts.update(group.places)
    return Coverage(name, size, dict(member_counts), dict(occurrence_counts))


def find_blind_spots(real_coverage: Coverage, corpus: Coverage) -> list[BlindSpot]:
    """Return the features that are common in real code and rare in `corpus`, largest gap first."""
    ratios = (
        BlindSpot(feature, real_coverage.ratio(feature), corpus.ratio(feature))
        for feature in real_coverage.having
    )
    spots = (
        spot
        for spot in ratios
        if spot.real >= MIN_COMMON_FRACTION and spot.corpus * MIN_RARITY_FACTOR <= spot.real
    )
    return sorted(spots, key=lambda spot: (spot.corpus - spot.real, spot.feature))
