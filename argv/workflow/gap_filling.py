"""Injected faults and equivalence tasks for the requirements that labeling alone left unmet."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import batched

from msgspec.structs import replace

from argv.core.funnel import Funnel
from argv.core.outcome import Outcome
from argv.execution.runner import Runner
from argv.labeling.settings import LabelSettings
from argv.selection.pool import TaskTraits
from argv.selection.requirements import Weight
from argv.tasks.records import VALID_ASSERT
from argv.variants.equivalence import EquivalenceJob, build_equivalence_task
from argv.variants.fault_injection import FaultInjectionJob, TaskPair, inject_fault
from argv.workflow.pool import TaskPool, record_outcomes

_FAULT_ROUND_SIZE = 4
_EQUIVALENCE_ROUND_SIZE = 16  # most candidates have no pure method, which is found quickly
_MAX_EQUIVALENCE_ATTEMPTS_PER_TASK = 4  # times k, unless the selection is incomplete
_MIN_PENALTY_REDUCTION = Weight.PROJECT / 2  # a gap is more than a preference
_EQUIVALENCE_TRAITS = TaskTraits(verdicts={VALID_ASSERT: True}, has_unbounded_input=True)


class GapFiller:
    def __init__(self, pool: TaskPool, settings: LabelSettings, runner: Runner) -> None:
        self._pool, self._settings, self._runner = pool, settings, runner
        self._fault_outcomes: dict[int, tuple[str, Outcome[TaskPair]]] = {}
        self._equivalence_outcomes: list[tuple[str, Outcome[TaskPair]]] = []

    def fill_gaps(self, candidate_rows: Sequence[int], funnel: Funnel) -> None:
        """Add task pairs to the pool. `candidate_rows` gives the order of the equivalence attempts."""
        pool = self._pool
        self._inject_faults(lambda traits: self._fills_gap(_predict_faulty_traits(traits)))
        self._build_equivalence_tasks(candidate_rows)
        self._inject_faults(lambda _: not pool.has_enough_tasks())
        for stage, outcomes in (
            ("injected faults", list(self._fault_outcomes.values())),
            ("equivalence pairs", self._equivalence_outcomes),
        ):
            if outcomes:
                record_outcomes(funnel, stage, outcomes)
        if self._fault_outcomes or self._equivalence_outcomes:
            funnel.record_stage("with twins", len(pool.tasks))

    def _fills_gap(self, traits: TaskTraits) -> bool:
        """Whether a task with `traits` would reduce a shortfall of the balance requirements."""
        if (selection := self._pool.selection) is None:
            return True
        matrix = selection.plan.requirements
        changes = matrix.compute_penalty_changes(selection.deficits, matrix.compute_contributions([traits]))
        is_balance = [requirement.depends_on_labeling for requirement in matrix.requirements]
        return bool((changes * is_balance).sum() < -_MIN_PENALTY_REDUCTION)

    def _inject_faults(self, is_needed: Callable[[TaskTraits], bool]) -> None:
        pool = self._pool
        while rows := self._find_fault_parents(is_needed)[:_FAULT_ROUND_SIZE]:
            jobs = [
                FaultInjectionJob(pool.tasks[row], self._settings, self._settings.oracles.max_failure_rate)
                for row in rows
            ]
            title, tasks = f"Injecting faults; {pool.describe_progress()}", pool.tasks.copy()
            outcomes = self._runner.map(inject_fault, jobs, result_type=TaskPair, title=title)
            for row, outcome in zip(rows, outcomes, strict=True):
                self._fault_outcomes[row] = tasks[row].name, outcome
                if isinstance(outcome, TaskPair):
                    tasks[row] = outcome.safe
                    tasks.append(outcome.unsafe)
            if len(tasks) > len(pool.tasks):
                pool.update_tasks(tasks)

    def _find_fault_parents(self, is_needed: Callable[[TaskTraits], bool]) -> list[int]:
        """Return the untried, unpaired safe tasks for which `is_needed` holds, by licence and then by ΔE."""
        if (selection := self._pool.selection) is None:
            return []
        traits, energies = selection.pool.traits, selection.pool.energies
        pair_sizes = Counter(task.pair_key for task in traits)
        rows = (
            row
            for row, task in enumerate(traits)
            if task.verdicts.get(VALID_ASSERT)
            and pair_sizes[task.pair_key] == 1
            and row not in self._fault_outcomes
        )
        needed_rows = (row for row in rows if is_needed(traits[row]))
        return sorted(needed_rows, key=lambda row: (not traits[row].has_acceptable_license, energies[row]))

    def _build_equivalence_tasks(self, candidate_rows: Sequence[int]) -> None:
        pool, population = self._pool, self._pool.population
        # On unbounded strings JBMC takes long and seldom succeeds.
        settings = replace(self._settings, engine=replace(self._settings.engine, jbmc=False))
        licensed_first = sorted(
            candidate_rows, key=lambda row: not population.traits[row].has_acceptable_license
        )
        used_methods: dict[str, None] = {}
        for rows in batched(licensed_first, _EQUIVALENCE_ROUND_SIZE, strict=False):
            has_budget = len(self._equivalence_outcomes) < _MAX_EQUIVALENCE_ATTEMPTS_PER_TASK * pool.k
            if pool.has_enough_methods() and not (has_budget and self._fills_gap(_EQUIVALENCE_TRAITS)):
                return
            jobs = [
                EquivalenceJob(
                    population.candidates[row],
                    settings,
                    self._settings.oracles.max_failure_rate,
                    excluded_methods=tuple(used_methods),
                )
                for row in rows
            ]
            title, tasks = f"Constructing equivalence tasks; {pool.describe_progress()}", pool.tasks.copy()
            outcomes = self._runner.map(build_equivalence_task, jobs, result_type=TaskPair, title=title)
            for job, outcome in zip(jobs, outcomes, strict=True):
                self._equivalence_outcomes.append((job.task.name, outcome))
                if isinstance(outcome, TaskPair) and (method := _get_method(outcome)) not in used_methods:
                    used_methods[method] = None
                    tasks += [outcome.safe, outcome.unsafe]
            if len(tasks) > len(pool.tasks):
                pool.update_tasks(tasks)


def _predict_faulty_traits(parent: TaskTraits) -> TaskTraits:
    return replace(parent, verdicts=parent.verdicts | {VALID_ASSERT: False}, has_injected_fault=True)


def _get_method(pair: TaskPair) -> str:
    """Return `Owner_method`, the name of the safe task without its digest."""
    return pair.safe.name.rpartition("_")[0]
