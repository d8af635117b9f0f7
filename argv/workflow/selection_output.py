"""The result of a selection, and the files that explain it."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec import Struct

from argv.benchexec.tables import ScoreTable
from argv.core.funnel import FunnelStage
from argv.core.outcome import Skipped
from argv.core.tables import format_csv_table
from argv.embeddings.groups import VECTORS_FILE_NAME, EmbeddedGroup
from argv.features.coverage import compute_coverage
from argv.report.page import REPORT_FILE_NAME, render_report_page, with_verifier_results
from argv.report.study import DiversityStudy
from argv.report.tables import format_energy, format_number
from argv.selection.decisions import explain_decisions
from argv.selection.energy import find_nearest
from argv.selection.greedy import GreedySelection, SelectionPlan
from argv.selection.requirements import Weight
from argv.selection.statistics import vendi_score
from argv.selection.strategies import STRATEGIES
from argv.tasks.records import PROPERTIES, TaskRecord

log = logging.getLogger(__name__)

CHOSEN, NOT_CHOSEN = "Chosen", "Not chosen"

_FEATURE_SCOPE = (
    "Every column counts per task, in code that main can reach. "
    "Where a task's runs were measured, only executed code counts."
)
_COLUMNS = (
    "task",
    "chosen",
    "order",
    "rank",
    "delta_energy",
    "nearest_corpus_task",
    "nearest_cosine",
    "project",
)


class RankedTask(Struct, frozen=True):
    """`rank` orders by ΔE, from 1 for the lowest. `order` is the position among the chosen tasks, or None."""

    task: str
    order: int | None
    rank: int
    delta_energy: float
    nearest_corpus_task: str
    nearest_cosine: float
    why: str


@dataclass(frozen=True)
class SelectionOutcome:
    tasks: EmbeddedGroup
    corpus: EmbeddedGroup
    picking: GreedySelection
    build_plan: Callable[[str], SelectionPlan]  # of a strategy, for the same pool
    strategy: str
    s: float
    seed: int
    rejection_lines: Sequence[str] = ()

    @property
    def chosen(self) -> list[TaskRecord]:
        return [self.tasks.items[row].to_record() for row in self.picking.order]

    @property
    def unchosen(self) -> list[tuple[str, Skipped]]:
        """The tasks that were not chosen, each with its reason for the funnel."""
        kinds = ("rejected", "near copy")
        return [
            (
                row.task,
                Skipped(next((kind for kind in kinds if row.why.startswith(kind)), "not chosen"), row.why),
            )
            for row in self.ranking
            if row.order is None
        ]

    @property
    def rejected_names(self) -> list[str]:
        return [item.name for item in compress(self.tasks.items, self.picking.rejected)]

    def log_replacements(self) -> None:
        names = [item.name for item in self.tasks.items]
        for row, replacement in self.picking.replacements.items():
            log.info("Rejected %s, and chose %s in its place", names[row], names[replacement])

    @cached_property
    def ranking(self) -> list[RankedTask]:
        """One for each task, in the order in which they were given."""
        names, energies = [item.name for item in self.tasks.items], self.picking.pool.energies
        ranks = np.argsort(np.argsort(energies, kind="stable")) + 1
        order = {row: position for position, row in enumerate(self.picking.order, 1)}
        others, cosines = find_nearest(self.tasks.rows, self.corpus.rows)
        return [
            RankedTask(
                names[row],
                order.get(row),
                int(ranks[row]),
                round(float(energies[row]), 4),
                self.corpus.items[others[row]].name,
                round(float(cosines[row]), 4),
                reason,
            )
            for row, reason in enumerate(explain_decisions(self.picking, self.strategy, names))
        ]

    def build_files(
        self, out: Path, funnel: Sequence[FunnelStage] = (), control: EmbeddedGroup | None = None
    ) -> dict[str, str | bytes]:
        """Return the CSV files, vectors.npz and report.html, with any verifier results that `out` holds."""
        page = with_verifier_results(self._render_page(funnel, control), out)
        return {
            "selection.csv": self._format_csv(),
            "requirements.csv": self._format_requirements_csv(),
            VECTORS_FILE_NAME: self.tasks.to_named_vectors().to_npz(),
            REPORT_FILE_NAME: page,
        }

    def warn_about_unmet_quotas(self) -> None:
        requirements = self.picking.plan.requirements.requirements
        for requirement, deficit in zip(requirements, self.picking.deficits, strict=True):
            if requirement.weight == Weight.QUOTA and deficit > 0:
                log.warning("--quota: the selection needs %s, and lacks %d", requirement.name, deficit)

    def _format_requirements_csv(self) -> str:
        requirements = self.picking.plan.requirements.requirements
        rows = (
            (requirement.name, round(float(requirement.weight), 3), round(max(0.0, float(deficit)), 2))
            for requirement, deficit in zip(requirements, self.picking.deficits, strict=True)
        )
        return format_csv_table(("requirement", "weight", "shortfall"), rows)

    def _format_csv(self) -> str:
        rows = (
            (
                *(row.task, "yes" if row.order else "no", row.order, row.rank, row.delta_energy),
                *(
                    row.nearest_corpus_task,
                    row.nearest_cosine,
                    item.metadata.origin and item.metadata.origin.project,
                ),
                *(str(item.labels.get(name, "")).lower() for name in PROPERTIES),
                row.why,
            )
            for row, item in sorted(
                zip(self.ranking, self.tasks.items, strict=True), key=lambda pair: pair[0].rank
            )
        )
        return format_csv_table((*_COLUMNS, *PROPERTIES, "why"), rows)

    def _render_page(self, funnel: Sequence[FunnelStage], control: EmbeddedGroup | None) -> str:
        rows_by_group = {
            NOT_CHOSEN: [*map(int, np.flatnonzero(~self.picking.selected))],
            CHOSEN: self.picking.order,
        }
        groups = [self._build_subgroup(name, rows) for name, rows in rows_by_group.items() if rows]
        notes = {name: [self.ranking[row].why for row in rows] for name, rows in rows_by_group.items()}
        count = len(self.picking.order)
        study = DiversityStudy(
            [self.corpus, *filter(None, [control]), *groups],
            self.s,
            self.seed,
            notes=notes,
            chosen=groups[-1] if count else None,
            control=control,
        )
        title = f"{count:,} task{'s' * (count != 1)} chosen from {len(self.ranking):,}"
        tables = [self._build_strategy_table()] if count and rows_by_group[NOT_CHOSEN] else []
        return render_report_page(
            study,
            title,
            funnel=funnel,
            tables=tables,
            feature_scope=_FEATURE_SCOPE,
            rejection_lines=self.rejection_lines,
        )

    def _build_subgroup(self, name: str, rows: Sequence[int]) -> EmbeddedGroup:
        coverage = compute_coverage(
            name, (dict.fromkeys(self.picking.pool.traits[row].features, 1) for row in rows)
        )
        items = [self.tasks.items[row] for row in rows]
        return EmbeddedGroup(name, items, self.tasks.rows[rows], self.tasks.space, coverage)

    def _build_strategy_table(self) -> ScoreTable:
        pool, count, rows = self.picking.pool, len(self.picking.order), []
        for name in STRATEGIES:
            is_used = name == self.strategy
            plan = None if is_used else self.build_plan(name)
            selected_rows = GreedySelection(pool, plan).optimize(count) if plan else self.picking.order
            figures = (
                format_energy(pool.energies[selected_rows].mean()),
                format_number(vendi_score(pool.unit_vectors[selected_rows]), 1),
            )
            rows.append([name + " (used)" * is_used, str(len(selected_rows)), *figures])
        return ScoreTable(
            "What each strategy chooses from this pool", ["Strategy", "Tasks", "Mean ΔE", "Vendi score"], rows
        )
