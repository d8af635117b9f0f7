"""The pool of finished tasks from which `argv run` selects. Labeling is expensive, so it runs in rounds."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence

from argv.core.funnel import Funnel
from argv.core.outcome import Failed, Outcome, Skipped
from argv.embeddings.items import EmbeddingItem
from argv.execution.runner import Runner
from argv.labeling.model_jobs import add_model_sources
from argv.labeling.possible_bugs import PossibleBug
from argv.labeling.settings import LabelSettings
from argv.labeling.stage import LabelJob
from argv.llm.client import ModelClient
from argv.selection.greedy import GreedySelection, compute_total_cost
from argv.selection.requirements import MIN_UNBOUNDED_VERDICT_FRACTION
from argv.selection.vectors import Matrix
from argv.tasks.names import assign_unique_names
from argv.tasks.records import TaskRecord
from argv.workflow.candidate_ranking import CandidateRanker, find_preferences
from argv.workflow.labeling import run_label_jobs
from argv.workflow.lock import PoolMode
from argv.workflow.population import CandidatePopulation
from argv.workflow.selector import Selector

log = logging.getLogger(__name__)

MIN_ROUND_SIZE = 8
MIN_IMPROVEMENT_PER_CANDIDATE = 0.05  # in the selection's cost, over `_IMPROVEMENT_ROUND_COUNT` rounds
MAX_ROUND_COUNT = 12  # unless the selection is incomplete

_ROUNDS_PER_K = 3
_SHORTLIST_FACTOR = 2  # candidates embedded for each one labeled
_IMPROVEMENT_ROUND_COUNT = 2
_NOT_PROMISING = Skipped("not tried: unlikely to improve the selection")
_NOT_LICENSED = Skipped("not tried: its licence is not acceptable")


class TaskPool:
    """The finished tasks, and the best selection among them. A task keeps its row."""

    def __init__(self, population: CandidatePopulation, selector: Selector) -> None:
        self.population, self._selector = population, selector
        self.k = selector.settings.k
        self.tasks: list[TaskRecord] = []
        self.selection: GreedySelection | None = None

    def update_tasks(self, tasks: Iterable[TaskRecord]) -> None:
        self.tasks = assign_unique_names(tasks)
        if self.tasks:
            self.selection = self._selector.select_without_vetoes(self.tasks, self.population.reference)

    def embed_candidates(self, rows: Sequence[int]) -> tuple[Matrix, Matrix]:
        """Return the vectors and the ΔE of the candidates `rows`."""
        items = [EmbeddingItem.from_record(self.population.candidates[row]) for row in rows]
        group = self._selector.embed_items("promising candidates", items)
        return group.rows, self._selector.compute_energies(group)

    def has_enough_tasks(self) -> bool:
        """Whether `k` tasks are selected, and each veto can be replaced."""
        return (
            self.selection is not None
            and len(self.selection.order) == self.k
            and self.selection.get_available_mask().sum() >= self._selector.count_vetoes(self.tasks)
        )

    def has_enough_methods(self) -> bool:
        if self.selection is None or not self.has_enough_tasks():
            return False
        return len(set(self.selection.pool.method_ids)) >= self.k

    def find_unmet_quotas(self) -> set[str]:
        """Return the features of which the selection has fewer than `--quota` demands."""
        traits = [self.selection.pool.traits[row] for row in self.selection.order] if self.selection else []
        quotas = self._selector.settings.quotas
        return {name for name in quotas if sum(name in task.features for task in traits) < quotas[name]}

    def lacks_unbounded_safe_tasks(self) -> bool:
        traits = self.selection.pool.traits if self.selection else ()
        task_count = sum(bool(task.is_safe and task.has_unbounded_input) for task in traits)
        return task_count < round(MIN_UNBOUNDED_VERDICT_FRACTION * self.k)

    def describe_progress(self) -> str:
        return f"{len(self.tasks):,} tasks finished for a selection of {self.k:,}"


class LabelingLoop:
    """Labels candidates in rounds whose size does not depend on the number of jobs."""

    def __init__(
        self,
        pool: TaskPool,
        mode: PoolMode,
        settings: LabelSettings,
        runner: Runner,
        client: ModelClient | None = None,
    ) -> None:
        self._pool, self._mode, self._settings, self._runner = pool, mode, settings, runner
        self._client = client
        self._candidates, self._traits = pool.population.candidates, pool.population.traits
        self._ranker = CandidateRanker(pool.population, pool.k)
        self._outcomes: dict[int, Outcome[TaskRecord]] = {}
        self.possible_bugs: list[PossibleBug] = []
        self._task_rows: dict[int, int | None] = {}
        self._round_size = max(MIN_ROUND_SIZE, pool.k // _ROUNDS_PER_K)
        self._history: list[tuple[int, list[int]]] = []  # after each round: the tried count and the selection

    def label_candidates(self, funnel: Funnel) -> None:
        while rows := self._select_round():
            if self._mode == "promising":
                rows = self._refine_round(len(rows))
            self._label_round(rows)
        funnel.record_stage(
            "candidates tried",
            len(self._outcomes),
            (
                (
                    candidate.name,
                    _NOT_PROMISING if self._traits[row].has_acceptable_license else _NOT_LICENSED,
                )
                for row, candidate in enumerate(self._candidates)
                if row not in self._outcomes
            ),
        )
        record_outcomes(
            funnel, "finished tasks", [(self._candidates[row].name, o) for row, o in self._outcomes.items()]
        )

    def rank_candidates(self) -> list[int]:
        """Return the rows of all candidates, in the order of the pool mode."""
        if self._mode == "promising":
            return list(map(int, self._ranker.rank_candidates(self._task_rows, self._pool.selection)))
        count = len(self._candidates)
        return random.Random(f"pool {self._settings.engine.seed}").sample(range(count), count)

    def _select_round(self) -> list[int]:
        """Return the candidates to label next, or none if labeling no longer pays."""
        # Late rounds grow, so that the number of rounds is logarithmic in the number of candidates.
        return self._rank_untried()[: max(self._round_size, len(self._outcomes) // MAX_ROUND_COUNT)]

    def _refine_round(self, size: int) -> list[int]:
        """Embed a shortlist, which costs far less than labeling it, and return the best `size` candidates."""
        known_rows = set(self._ranker.embedded_rows)
        rows = [row for row in self._rank_untried() if row not in known_rows][: _SHORTLIST_FACTOR * size]
        if rows:
            self._ranker.record_vectors(rows, *self._pool.embed_candidates(rows))
        return self._rank_untried()[:size]

    def _rank_untried(self) -> list[int]:
        untried = [row for row in self.rank_candidates() if row not in self._outcomes]
        if self._mode == "all":
            return untried
        licensed = [row for row in untried if self._traits[row].has_acceptable_license]
        if licensed or self._has_enough_licensed_tasks():
            untried = licensed
        if self._pool.has_enough_tasks() and self._has_converged():
            features = self._pool.find_unmet_quotas()
            untried = [row for row in untried if features & self._traits[row].features]
        return list(self._spread_over_files(untried))

    def _has_enough_licensed_tasks(self) -> bool:
        selection = self._pool.selection
        return (
            selection is not None
            and self._pool.has_enough_tasks()
            and all(selection.pool.traits[row].has_acceptable_license for row in selection.order)
        )

    def _has_converged(self) -> bool:
        """Whether the last rounds improved a complete selection too little, or the budget is spent."""
        selection = self._pool.selection
        if selection is None or len(self._history) <= _IMPROVEMENT_ROUND_COUNT:
            return False
        if len(self._history) >= MAX_ROUND_COUNT:
            return True
        tried_count, earlier_rows = self._history[-1 - _IMPROVEMENT_ROUND_COUNT]
        earlier_cost, current_cost = (
            compute_total_cost(selection.pool, selection.plan, rows)
            for rows in (earlier_rows, selection.order)
        )
        min_improvement = MIN_IMPROVEMENT_PER_CANDIDATE * (len(self._outcomes) - tried_count)
        return len(earlier_rows) == self._pool.k and earlier_cost - current_cost < min_improvement

    def _spread_over_files(self, rows: Sequence[int]) -> Iterator[int]:
        """Yield the first of `rows` from each source file, then the rest: a file's tasks are similar."""
        seen_files, deferred_rows = set(), []
        for row in rows:
            origin = self._candidates[row].metadata.origin
            if origin in seen_files:
                deferred_rows.append(row)
            else:
                seen_files.add(origin)
                yield row
        yield from deferred_rows

    def _label_round(self, rows: Sequence[int]) -> None:
        pool, tasks = self._pool, self._pool.tasks.copy()
        preferences = find_preferences(pool.selection, pool.k) if pool.selection else ()
        prefers_proof = pool.lacks_unbounded_safe_tasks()
        jobs = [
            LabelJob(
                self._candidates[row], self._settings, preferences=preferences, prefers_proof=prefers_proof
            )
            for row in rows
        ]
        jobs = add_model_sources(jobs, self._client)
        title = f"Labelling, round {len(self._history) + 1}; {pool.describe_progress()}"
        for row, (outcome, bugs) in zip(rows, run_label_jobs(self._runner, jobs, title), strict=True):
            self.possible_bugs += bugs
            self._outcomes[row] = outcome
            self._task_rows[row] = len(tasks) if isinstance(outcome, TaskRecord) else None
            if isinstance(outcome, TaskRecord):
                tasks.append(outcome)
        pool.update_tasks(tasks)
        self._history.append((len(self._outcomes), pool.selection.order if pool.selection else []))


def record_outcomes[T](funnel: Funnel, stage: str, outcomes: Sequence[tuple[str, Outcome[T]]]) -> None:
    """Count `outcomes` in `funnel`, and log each failure."""
    funnel.collect_successes(stage, outcomes)
    for name, outcome in outcomes:
        if isinstance(outcome, Failed):
            log.warning("%s: %s: %s", name, outcome.reason, outcome.summarize_detail())
