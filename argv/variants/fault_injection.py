"""Fault injection: derive unsafe variants from a safe task."""

import random
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.java.declarations import get_name
from argv.java.program import MAIN, Program
from argv.java.syntax import find_nodes, get_line_number, iter_ancestors
from argv.labeling.finalization import TaskGoal, finalize_task, format_changed_files
from argv.labeling.settings import LabelSettings
from argv.mutation.analysis import build_mutant_edits
from argv.mutation.input_suite import get_covered_lines, violates_property
from argv.mutation.instrumented_copies import apply_file_edits
from argv.mutation.instrumented_program import InstrumentedProgram
from argv.mutation.mutants import Mutation, generate_mutations
from argv.mutation.operators.table import MutationKind
from argv.mutation.sites import SiteIndex
from argv.oracles.candidate import get_deciding_property
from argv.oracles.scoring import ScoreTerms
from argv.tasks.records import PROPERTIES, VALID_ASSERT, Input, Lineage, Property, TaskRecord
from argv.variants.derivation import build_neutral_name, derive_child_task, find_first_changed_line
from argv.verdicts.engine import Conditions, EngineSettings, Session, create_session
from argv.verdicts.runs import VIOLATION

FAULT_KINDS: dict[str, MutationKind] = {
    "operator": MutationKind.WRONG_OPERATOR,
    "assignment": MutationKind.DUPLICATED_ASSIGNMENT,
    "arguments": MutationKind.SWAPPED_ARGUMENTS,
    "off-by-one": MutationKind.OFF_BY_ONE,
}

_ATTEMPTS_PER_VARIANT = 5  # of each kind
_MAX_COMPARED_FAULTS = 80
_SAMPLE_COUNT = 200
_FAULT_PRIORITY = 0.4  # below that of most failures of unmodified code
_STATEMENT_SUFFIXES = ("_statement", "_declaration")
_SEARCH_FUEL, _RUN_FUEL = 300_000, 50_000


class FaultInjectionJob(Struct, frozen=True):
    safe: TaskRecord
    settings: LabelSettings
    max_failure_fraction: float  # of the runs that reach an assertion


class TaskPair(Struct, frozen=True):
    """Two labeled tasks that differ in one injected fault. The lineage of `unsafe` names `safe`."""

    safe: TaskRecord
    unsafe: TaskRecord


def select_target_property(parent: TaskRecord) -> Property | None:
    """Return valid-assert if it holds for `parent`, or else no-runtime-exception if that holds."""
    verdicts = parent.metadata.verdicts
    return next((name for name in PROPERTIES if name in verdicts and verdicts[name].verdict), None)


def generate_unsafe_variants(
    parent: TaskRecord,
    count: int,
    settings: LabelSettings,
    bugs: Sequence[str] = tuple(FAULT_KINDS),
) -> list[TaskRecord]:
    """Return up to `count` unsafe variants, each with one fault and a counterexample."""
    if (property := select_target_property(parent)) is None:
        return []
    max_attempts = count * _ATTEMPTS_PER_VARIANT
    streams = deque(
        filter(None, (_build_unsafe_variant(parent, property, *bug, settings) for bug in kind[:max_attempts]))
        for kind in _group_mutations_by_kind(parent, bugs, None, settings.engine)
    )
    variants: list[TaskRecord] = []
    while streams and len(variants) < count:  # round-robin, so that the most common kind does not dominate
        stream = streams.popleft()
        if variant := next(stream, None):
            variants.append(variant)
            streams.append(stream)
    return variants


def find_rarest_failing_variant(
    parent: TaskRecord, method_name: str | None, max_failure_fraction: float, settings: LabelSettings
) -> TaskRecord | None:
    """Return the variant whose fault, in `method_name` if set, violates the property in the fewest runs."""
    property_name = get_deciding_property(parent.metadata.kind)
    max_failure_rate = max(max_failure_fraction, settings.oracles.max_failure_rate)
    settings = replace(settings, oracles=replace(settings.oracles, max_failure_rate=max_failure_rate))
    kinds = _group_mutations_by_kind(parent, tuple(FAULT_KINDS), method_name, settings.engine)
    interleaved = (entry for round_entries in zip_longest(*kinds) for entry in round_entries if entry)
    bugs = [bug for path, bug in interleaved if path == MAIN][:_MAX_COMPARED_FAULTS]
    bugs.sort(key=lambda bug: (bug.node.start_byte, -bug.node.end_byte))
    instrumented = InstrumentedProgram(
        parent.program, (), (), settings.engine, lambda dropped_keys: build_mutant_edits(bugs, dropped_keys)
    )
    switches = (Conditions(fuel=_RUN_FUEL, settings=(number,)) for number in range(1, len(bugs) + 1))
    fractions = [
        (_estimate_failure_fraction(instrumented.session, property_name, switch), bug, switch)
        for bug, switch in zip(bugs, switches, strict=True)
    ]
    for fraction, bug, switch in sorted(fractions, key=lambda entry: entry[0]):
        if fraction > max_failure_fraction:
            break
        is_observable = (
            fraction
            or instrumented.session.search_failures([property_name], switch, total_fuel=_SEARCH_FUEL).found
        )
        if is_observable and (variant := _build_unsafe_variant(parent, property_name, MAIN, bug, settings)):
            return variant
    return None


def inject_fault(job: FaultInjectionJob) -> TaskPair | Skipped:
    """Pair a safe task with its rarest-failing variant. Both have the same name format and properties."""
    safe = replace(job.safe, name=build_neutral_name(job.safe.name, job.safe.program))
    engine = replace(job.settings.engine, properties=tuple(safe.metadata.verdicts))
    unsafe = find_rarest_failing_variant(
        safe, None, job.max_failure_fraction, replace(job.settings, engine=engine)
    )
    return TaskPair(safe, unsafe) if unsafe else Skipped("no injected fault fails rarely")


def _estimate_failure_fraction(session: Session, property_name: Property, conditions: Conditions) -> float:
    """Return the failing fraction of the runs that reach an assertion.

    It is the maximum over a sample of uniform inputs and a sample of likely inputs.
    """
    samples = (
        session.sample_runs(_SAMPLE_COUNT, conditions, uniform=u, total_fuel=_SEARCH_FUEL)
        for u in (True, False)
    )
    counts = (
        (batch.endings.get(VIOLATION[property_name], 0), batch.endings.get("ok", 0)) for batch in samples
    )
    return max(failed / max(failed + passed, 1) for failed, passed in counts)


def _group_mutations_by_kind(
    parent: TaskRecord, bugs: Sequence[str], method_name: str | None, settings: EngineSettings
) -> list[list[tuple[str, Mutation]]]:
    """Return, for each fault kind in random order, the covered mutations outside the harness."""
    layout, rng = SiteIndex(parent), random.Random(f"{settings.seed} {parent.program.compute_sha256()}")
    covered_lines = _find_covered_lines(parent.program, settings)
    candidates = [
        (path, mutation)
        for path, root in layout.roots.items()
        for scope in _find_scopes(root, method_name)
        for mutation in generate_mutations(scope)
        if _is_reached(mutation, covered_lines[path]) and layout.may_change(path, mutation.node)
    ]
    rng.shuffle(candidates)
    return [
        [entry for entry in candidates if entry[1].kind == FAULT_KINDS[b]]
        for b in rng.sample(bugs, len(bugs))
    ]


def _find_covered_lines(program: Program, settings: EngineSettings) -> dict[str, set[int]]:
    conditions = Conditions(fuel=_RUN_FUEL, coverage=True)
    sample = create_session(program, settings).sample_runs(
        _SAMPLE_COUNT, conditions, uniform=False, keep_runs=True, total_fuel=_SEARCH_FUEL
    )
    return {
        path: {line for run in sample.runs for line in get_covered_lines(run, path)} for path in program.files
    }


def _is_reached(mutation: Mutation, lines: Iterable[int]) -> bool:
    """A statement of several lines may have code on only its first."""
    statement = next(
        n for n in (mutation.node, *iter_ancestors(mutation.node)) if n.type.endswith(_STATEMENT_SUFFIXES)
    )
    return any(get_line_number(statement) <= line <= mutation.line for line in lines)


def _find_scopes(root: Node, method_name: str | None) -> list[Node]:
    return (
        [root]
        if method_name is None
        else [m for m in find_nodes(root, "method_declaration") if get_name(m) == method_name]
    )


def _build_unsafe_variant(
    parent: TaskRecord, property: Property, path: str, bug: Mutation, settings: LabelSettings
) -> TaskRecord | None:
    faulty = apply_file_edits(parent.program, [(path, bug.edit)])
    if (inputs := _find_failing_input(faulty, property, settings.engine)) is None:
        return None
    if isinstance(program := format_changed_files(faulty, parent.program, settings), Skipped):
        return None
    line = find_first_changed_line(parent.program.files[path], program.files[path], settings)
    child = derive_child_task(parent, program, Lineage(parent.name, "bug", bug.description, path, line))
    kind = parent.metadata.kind
    if kind is None or get_deciding_property(kind) != property:
        kind = "assertion" if property == VALID_ASSERT else "exception"
    goal = TaskGoal(kind, False, ScoreTerms(_FAULT_PRIORITY), [inputs])
    variant = finalize_task(child, goal, settings, parent=program)
    return None if isinstance(variant, Skipped) else variant


def _find_failing_input(
    program: Program, property: Property, settings: EngineSettings
) -> tuple[Input, ...] | None:
    """Return a failing input, or None. A fault that all-zero inputs trigger is trivial and is ignored."""
    try:
        session, conditions = create_session(program, settings), Conditions(fuel=_RUN_FUEL)
    except InputError:  # mutations come from syntax alone, and a few do not compile
        return None
    if violates_property(zero_run := session.run_once((), conditions), property) and zero_run.inputs:
        return None
    failures = session.search_failures([property], conditions, total_fuel=_SEARCH_FUEL).found
    return next((run.inputs for run in failures.get(property, ())), None)
