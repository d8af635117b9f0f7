"""Compares two versions of one method, and finalizes the tasks that the evidence supports."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from argv.bounds.assumptions import build_bounding_edits, find_all_bounds
from argv.bounds.execution_profile import profile_candidate
from argv.core.outcome import Outcome, Skipped
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.syntax import apply_edits, parse
from argv.jbmc.screen import find_soundness_violation
from argv.labeling.finalization import TaskGoal, finalize_task
from argv.labeling.pruning import prune_declarations
from argv.labeling.settings import LabelSettings
from argv.oracles.candidate import Authority, get_deciding_property
from argv.oracles.rejection import RejectionReason
from argv.oracles.scoring import ScoreTerms
from argv.sources.notices import build_combined_notice
from argv.tasks.records import (
    NO_RUNTIME_EXCEPTION,
    VALID_ASSERT,
    Input,
    Lineage,
    Slice,
    TaskMetadata,
    TaskRecord,
)
from argv.variants.derivation import build_neutral_name
from argv.variants.regression.behavior import BehaviorProbe, Difference
from argv.variants.regression.harness_text import HarnessOptions
from argv.variants.regression.havoc_guards import GUARD
from argv.variants.regression.hints import ArgumentList, build_hints
from argv.variants.regression.programs import VersionPair
from argv.variants.regression.slicing import VersionSlice
from argv.verdicts.engine import Batch, Conditions, Ending, Session, create_session

type ComparisonStatus = Literal["differs", "agrees", "undecided"]

_ASSERTION_SOURCE = "the two versions agree in their results, exception classes and observable state"
_UNSAFE_TERMS = ScoreTerms(priority=1.0, authority=Authority.AUTHOR)
_SAFE_TERMS = ScoreTerms(priority=0.6, authority=Authority.AUTHOR)
_SAMPLE_RUNS, _SAMPLE_FUEL, _SAMPLE_RUN_FUEL = 300, 2_000_000, 20_000
_NULL_SEARCH_DIVISOR = 10  # of the search's fuel: the paths of a null argument are short
_MAX_PROBED_RUNS = 30
_MAX_SMALL_MAGNITUDE = 100


class ComparisonOutcome(Struct, frozen=True):
    """`agrees` holds for the inputs of the task. `skip` says why a task is missing."""

    status: ComparisonStatus
    tasks: tuple[TaskRecord, ...] = ()
    difference: Difference | None = None
    skip: Skipped | None = None


class _Search(NamedTuple):
    options: HarnessOptions
    source: str
    session: Session
    batch: Batch


class MethodComparator:
    """`name` is the stem of the tasks' names. Raises SlicingError if the slices cannot be combined."""

    def __init__(
        self, name: str, old: VersionSlice, new: VersionSlice, lineage: Lineage, settings: LabelSettings
    ) -> None:
        self._name, self._old, self._new, self._lineage, self._settings = name, old, new, lineage, settings
        self._pair = VersionPair(old.source, new.source)

    def compare_versions(
        self, test_arguments: Sequence[ArgumentList], observes_result: bool
    ) -> ComparisonOutcome:
        """Search with the widest inputs first. Try an agreement only if no run showed a difference.

        Raises InputError if the merged versions do not compile.
        """
        searches = []
        for search in self._iter_searches(test_arguments):
            if search.batch.assertion_failures or search.batch.found:
                return self._build_unsafe_tasks(search)
            searches.append(search)
        if objection := self._find_objection(searches[0], observes_result):
            return _create_undecided(objection)
        return self._build_safe_task()

    def _iter_searches(self, test_arguments: Sequence[ArgumentList]) -> Iterator[_Search]:
        engine, harness = self._settings.engine, self._pair.harness
        for has_null_arguments in (False, True) if harness.nullable_arguments else (False,):
            options = HarnessOptions(has_long_inputs=True, has_null_arguments=has_null_arguments)
            source = self._pair.render_comparison(options)
            session = create_session(Program.of(source), engine)
            hints = []
            if test_arguments and not has_null_arguments:
                parameter_types = list(harness.argument_types.values())
                hints = build_hints(test_arguments, parameter_types, session.run_once().inputs)
            fuel = engine.search_fuel // (_NULL_SEARCH_DIVISOR if has_null_arguments else 1)
            yield _Search(
                options,
                source,
                session,
                session.search_failures([VALID_ASSERT], total_fuel=fuel, hints=hints),
            )

    def _build_unsafe_tasks(self, search: _Search) -> ComparisonOutcome:
        counterexamples = [run.inputs for run in search.batch.found.get(VALID_ASSERT, ())]
        probe = BehaviorProbe(self._pair, search.options, self._settings.engine)
        outcome = self._finalize_difference(search.source, counterexamples, probe)
        if outcome.status != "differs":
            return outcome
        sampled_inputs = _sample_inputs(search.session, "assertion")[:_MAX_PROBED_RUNS]
        avoided_exceptions = [
            old.run.inputs
            for old, new in probe.run_versions([*counterexamples, *sampled_inputs])
            if old.is_runtime_exception and not new.exception and new.run.ending == "ok"
        ]
        if not avoided_exceptions:
            return outcome
        exception_tasks = self._build_exception_tasks(search.options, avoided_exceptions[:1])
        return replace(
            outcome,
            tasks=(*outcome.tasks, *(task for task in exception_tasks if isinstance(task, TaskRecord))),
            skip=next((task for task in exception_tasks if isinstance(task, Skipped)), None),
        )

    def _finalize_difference(
        self, source: str, hints: Sequence[Sequence[Input]], probe: BehaviorProbe, bounds: Sequence[str] = ()
    ) -> ComparisonOutcome:
        unconfirmed = Skipped("a difference depends on class names or object identity")
        if hints and not any(map(probe.find_difference, hints)):
            return _create_undecided(unconfirmed)
        goal = TaskGoal("regression", False, _UNSAFE_TERMS, hints)
        if isinstance(task := self._finalize_source(source, [self._old, self._new], goal, bounds), Skipped):
            return _create_undecided(Skipped(f"a difference was seen, but {task.reason}", task.detail))
        difference = probe.find_difference(task.metadata.verdicts[VALID_ASSERT].inputs or ())
        return (
            ComparisonOutcome("differs", (task,), difference)
            if difference
            else _create_undecided(unconfirmed)
        )

    def _build_exception_tasks(
        self, options: HarnessOptions, hints: Sequence[Sequence[Input]]
    ) -> list[Outcome[TaskRecord]]:
        """Return the old version alone, which throws on `hints`, and the new one alone if it never throws."""
        pair = self._pair
        goal = TaskGoal("exception", False, _UNSAFE_TERMS, hints)
        old_task = self._finalize_source(pair.render_single_version(pair.old, options), [self._old], goal)
        source = _prune_source(pair.render_single_version(pair.new, options))
        session = create_session(Program.of(source), self._settings.engine)
        if session.search_failures([NO_RUNTIME_EXCEPTION], total_fuel=_SAMPLE_FUEL).found:
            return [old_task, Skipped("the new version throws on other inputs")]
        if GUARD in source:
            return [old_task, Skipped("the slice has replaced code")]
        source = _prune_source(pair.render_single_version(pair.new, options._replace(has_long_inputs=False)))
        return [old_task, self._finalize_safe_source(source, [self._new], "exception")[0]]

    def _find_objection(self, search: _Search, observes_result: bool) -> Skipped | None:
        """Return why a task must not state an agreement although the search found no difference."""
        if self._lineage.kind == "fix":
            return Skipped("no difference found, although the commit is a fix")
        if GUARD in _prune_source(search.source):
            return Skipped("no difference found, but the slice has replaced code")
        if set(self._old.record.replaced) != set(self._new.record.replaced):
            return Skipped("no difference found, but the change is in replaced code")
        if not observes_result:
            return Skipped("no difference found, but the result cannot be observed")
        unfinished_inputs = [
            inputs for inputs in _sample_inputs(search.session, "limit") if all(map(_is_small, inputs))
        ]
        if unfinished_inputs:
            probe = BehaviorProbe(self._pair, search.options, self._settings.engine)
            for old, new in probe.run_versions(unfinished_inputs[:_MAX_PROBED_RUNS]):
                if (old.run.ending == "limit") != (new.run.ending == "limit") and min(
                    old.run.fuel, new.run.fuel
                ) < _SAMPLE_RUN_FUEL:
                    return Skipped("only one version terminates within the limits", new.call)
        return None

    def _build_safe_task(self) -> ComparisonOutcome:
        options = HarnessOptions()
        source = _prune_source(self._pair.render_comparison(options))
        task, apply_bounds = self._finalize_safe_source(source, [self._old, self._new], "regression")
        if isinstance(task, TaskRecord):
            return ComparisonOutcome("agrees", (task,))
        if task.reason != RejectionReason.UNEXPECTED_VERDICT:
            return _create_undecided(Skipped(f"no difference found, but {task.reason}", task.detail))
        probe = BehaviorProbe(self._pair, options, self._settings.engine, apply_bounds)
        return self._finalize_difference(apply_bounds(source), (), probe)

    def _finalize_safe_source(
        self, source: str, versions: Sequence[VersionSlice], kind: Literal["regression", "exception"]
    ) -> tuple[Outcome[TaskRecord], Callable[[str], str]]:
        """Try a proof, then exhaustion. Also return the function that applied the last attempt's bounds."""
        goal, program, engine = TaskGoal(kind, True, _SAFE_TERMS), Program.of(source), self._settings.engine
        if engine.jbmc and find_soundness_violation(compile_program(program).classes) is None:
            task = self._finalize_source(source, versions, goal, uses_jbmc=True)
            if isinstance(task, TaskRecord) or task.reason == RejectionReason.UNEXPECTED_VERDICT:
                return task, str
        root = parse(source)
        if isinstance(profile := profile_candidate(program, root, engine, self._settings.paths), Skipped):
            return profile, str

        def apply_bounds(text: str) -> str:
            pruned_text = _prune_source(text)
            return apply_edits(
                pruned_text, build_bounding_edits(parse(pruned_text), profile.bounds.domains)[0]
            )

        edits, bounds = build_bounding_edits(root, profile.bounds.domains)
        return self._finalize_source(apply_edits(source, edits), versions, goal, bounds), apply_bounds

    def _finalize_source(
        self,
        source: str,
        versions: Sequence[VersionSlice],
        goal: TaskGoal,
        bounds: Sequence[str] = (),
        uses_jbmc: bool = False,
    ) -> Outcome[TaskRecord]:
        notice = build_combined_notice([(version.project, version.original_texts) for version in versions])
        if isinstance(notice, Skipped):
            return notice
        metadata = TaskMetadata(
            origin=notice.origin,
            slice=_merge_slices([version.record for version in reversed(versions)]),
            lineage=self._lineage,
            bounds=tuple(bound for bound in find_all_bounds(parse(source), bounds) if bound != "false"),
        )
        properties = (get_deciding_property(goal.kind),)
        engine = replace(self._settings.engine, properties=properties, jbmc=uses_jbmc, brief_jbmc=True)
        record = TaskRecord(self._name, Program.of(notice.header + source), metadata)
        if isinstance(task := finalize_task(record, goal, replace(self._settings, engine=engine)), Skipped):
            return task
        assertions = tuple(
            replace(assertion, source=_ASSERTION_SOURCE) for assertion in task.metadata.assertions
        )
        name = build_neutral_name(self._name, task.program)
        return TaskRecord(name, task.program, replace(task.metadata, assertions=assertions))


def _create_undecided(skip: Skipped) -> ComparisonOutcome:
    return ComparisonOutcome("undecided", skip=skip)


def _sample_inputs(session: Session, ending: Ending) -> list[tuple[Input, ...]]:
    """Return the inputs of the random runs that have `ending`."""
    batch = session.sample_runs(
        _SAMPLE_RUNS,
        Conditions(fuel=_SAMPLE_RUN_FUEL),
        uniform=False,
        keep_runs=True,
        total_fuel=_SAMPLE_FUEL,
    )
    return [run.inputs for run in batch.runs if run.ending == ending]


def _is_small(value: Input) -> bool:
    return value.type in ("String", "boolean", "char") or abs(float(value.value)) <= _MAX_SMALL_MAGNITUDE


def _prune_source(source: str) -> str:
    """Remove the unreachable declarations, whose havoc values would count as inputs."""
    pruned_source = prune_declarations(source)
    return (
        source
        if pruned_source != source and compile_program(Program.of(pruned_source)).errors
        else pruned_source
    )


def _merge_slices(slices: Sequence[Slice]) -> Slice:
    return Slice(
        tuple(dict.fromkeys(file for part in slices for file in part.files)),
        tuple(dict.fromkeys(member for part in slices for member in part.kept)),
        tuple(dict.fromkeys(replacement for part in slices for replacement in part.replaced)),
    )
