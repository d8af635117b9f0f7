"""Counts of the items that passed each stage, and the skip reasons of the others."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct

from argv.core.outcome import Failed, Outcome, Skipped
from argv.core.tables import format_csv_table

log = logging.getLogger(__name__)


class FunnelStage(Struct, frozen=True):
    """`reached` items passed this stage; `stopped` counts the others by reason, most frequent first."""

    name: str
    reached: int
    stopped: dict[str, int]


class Funnel:
    def __init__(self) -> None:
        self.stages: list[FunnelStage] = []
        self._skipped_rows: list[tuple[str, str, str, str]] = []

    def record_stage(self, name: str, reached: int, stopped: Iterable[tuple[str, Skipped]] = ()) -> None:
        """Record the stage `name`, such as "suitable files". `stopped` pairs each skipped item with its
        reason.
        """
        reasons: Counter[str] = Counter()
        for item, skip in stopped:
            if isinstance(skip, Failed):
                log.debug("%s: %s", item, skip.detail)
            reasons[skip.reason] += 1
            self._skipped_rows.append((item, name, skip.reason, skip.summarize_detail()))
        self.stages.append(FunnelStage(name, reached, dict(reasons.most_common())))

    def collect_successes[T](self, name: str, outcomes: Iterable[tuple[str, Outcome[T]]]) -> list[T]:
        """Record the stage `name` from each item's name and outcome, and return the successful results."""
        results: list[T] = []
        stopped: list[tuple[str, Skipped]] = []
        for item, outcome in outcomes:
            if isinstance(outcome, Skipped):
                stopped.append((item, outcome))
            else:
                results.append(outcome)
        self.record_stage(name, len(results), stopped)
        return results

    def render_csv_files(self) -> dict[str, str]:
        """Return the text of funnel.csv, with the counts, and of skipped.csv, with each skipped item."""
        return {
            "funnel.csv": format_csv_table(("stage", "outcome", "count"), self._iter_count_rows()),
            "skipped.csv": format_csv_table(("item", "stage", "reason", "detail"), self._skipped_rows),
        }

    def _iter_count_rows(self) -> Iterator[tuple[str, str, int]]:
        for stage in self.stages:
            yield stage.name, "reached", stage.reached
            yield from ((stage.name, reason, count) for reason, count in stage.stopped.items())
