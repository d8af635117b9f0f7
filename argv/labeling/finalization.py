"""The one path from a program to a task: prune, format, compile, check the acceptance conditions, decide."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from argv.core.outcome import Outcome, Skipped
from argv.java.assertion_sites import find_original_assertions
from argv.java.compiler import compile_program
from argv.java.formatter import format_java
from argv.java.identifiers import find_all_names
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    apply_edits,
    get_line_number,
    get_named_children,
    get_single_line_text,
    iter_ancestors,
    parse,
)
from argv.java.validator import find_validator_problems
from argv.labeling.dead_statements import remove_dead_statements
from argv.labeling.pruning import (
    build_member_removal,
    find_object_overrides,
    prune_declarations,
    remove_unused_interfaces,
)
from argv.labeling.quality import MutationResult, TaskMeasurements
from argv.labeling.settings import LabelSettings
from argv.labeling.unreachable_code import remove_unreachable_blocks
from argv.oracles.candidate import get_deciding_property
from argv.oracles.rejection import RejectionReason, reject
from argv.oracles.scoring import ScoreTerms
from argv.oracles.settings import OracleSettings
from argv.tasks.records import (
    NO_RUNTIME_EXCEPTION,
    VALID_ASSERT,
    Assertion,
    Input,
    Property,
    TaskKind,
    TaskMetadata,
    TaskRecord,
)
from argv.verdicts.engine import Session, create_session, resolve_verdicts


class TaskGoal(NamedTuple):
    """The task that a program is meant to become: `verdict` is that of the kind's deciding property."""

    kind: TaskKind
    verdict: bool
    terms: ScoreTerms = ScoreTerms()
    hints: Sequence[Sequence[Input]] = ()  # likely counterexamples


def finalize_task(
    record: TaskRecord, goal: TaskGoal, settings: LabelSettings, parent: Program | None = None
) -> Outcome[TaskRecord]:
    """Return `record` as a task with verdicts, kind and quality, or the `RejectionReason` as a skip.

    `record.metadata.assertions` gives the provenance of the assertions; their lines are updated. A program
    derived from the finalized program `parent` is not pruned again, so they differ only in the change.
    """
    program = _prune_program(record.program, goal, settings) if parent is None else record.program
    if isinstance(formatted := format_changed_files(program, parent or Program({}), settings), Skipped):
        return formatted
    session, property_name = create_session(formatted, settings.engine), get_deciding_property(goal.kind)
    measurements = TaskMeasurements(formatted, session, settings.oracles, goal.hints)
    if rejection := _check_runs(measurements, goal, settings.oracles):
        if rejection.reason != RejectionReason.LOW_COVERAGE or parent is not None:
            return rejection
        return (
            _finalize_reachable_code(replace(record, program=formatted), measurements, goal, settings)
            or rejection
        )
    mutation = measurements.analyze_mutants(property_name) if goal.verdict else None
    if mutation and (rejection := _check_mutants(measurements, mutation)):
        return rejection
    engine = replace(settings.engine, properties=_select_properties(measurements, goal, settings))
    record = TaskRecord(record.name, formatted, update_metadata(record.metadata, formatted))
    task = resolve_task_verdicts(record, replace(settings, engine=engine), goal.hints, property_name)
    if isinstance(task, Skipped):
        return task
    verdicts = task.metadata.verdicts
    if verdicts[property_name].verdict != goal.verdict:
        return reject(RejectionReason.UNEXPECTED_VERDICT, verdicts[property_name].failure or "")
    exception = verdicts.get(NO_RUNTIME_EXCEPTION)
    if exception and measurements.is_harness_failure(exception.failure or ""):
        if property_name == NO_RUNTIME_EXCEPTION:
            return reject(RejectionReason.FAILS_IN_HARNESS, exception.failure or "")
        verdicts = {property_name: verdicts[property_name]}
    quality = measurements.build_quality(property_name, mutation.score if mutation else None, goal.terms)
    return replace(task, metadata=replace(task.metadata, verdicts=verdicts, kind=goal.kind, quality=quality))


def _finalize_reachable_code(
    record: TaskRecord, measurements: TaskMeasurements, goal: TaskGoal, settings: LabelSettings
) -> Outcome[TaskRecord] | None:
    """Finalize `record` without its unreachable blocks, at a lower score. Return None if it has none."""
    program, replacements = remove_unreachable_blocks(record.program, measurements, settings.engine)
    if not replacements or compile_program(program).errors:
        return None
    metadata = record.metadata
    if program_slice := metadata.slice:
        metadata = replace(
            metadata, slice=replace(program_slice, replaced=(*program_slice.replaced, *replacements))
        )
    terms = goal.terms._replace(priority=goal.terms.priority * measurements.executed_fraction)
    return finalize_task(TaskRecord(record.name, program, metadata), goal._replace(terms=terms), settings)


def format_changed_files(program: Program, parent: Program, settings: LabelSettings) -> Program | Skipped:
    """Format the changed files of `program`. Skip it if the change adds a violation of SV-COMP's rules."""
    changed_files = {
        path: format_java(text, settings.formatter)
        for path, text in program.files.items()
        if text != parent.files.get(path)
    }
    result = Program(program.files | changed_files)
    compiled = compile_program(result)
    if compiled.errors:
        return reject(RejectionReason.COMPILE_ERROR, str(compiled.errors[0]))
    if compiled.warnings and not (parent.files and compile_program(parent).warnings):
        return reject(RejectionReason.COMPILE_ERROR, str(compiled.warnings[0]))
    for path, text in changed_files.items():
        if (problems := find_validator_problems(text)) and not find_validator_problems(
            parent.files.get(path, "")
        ):
            return reject(RejectionReason.VALIDATOR_ERROR, problems[0][1])
    return result


def resolve_task_verdicts(
    task: TaskRecord,
    settings: LabelSettings,
    hints: Iterable[Sequence[Input]] = (),
    required_property: Property | None = None,
) -> TaskRecord | Skipped:
    """Return `task` with the verdicts that have evidence: at least one, including `required_property`."""
    decision = resolve_verdicts(task.program, settings.engine, hints=list(hints))
    if not decision.verdicts or required_property in decision.undecided:
        reason = decision.undecided[required_property or next(iter(decision.undecided))]
        return reject(RejectionReason.NO_EVIDENCE, reason)
    tools = task.metadata.tools | settings.get_tool_versions()
    return replace(task, metadata=replace(task.metadata, verdicts=decision.verdicts, tools=tools))


def update_metadata(
    metadata: TaskMetadata, program: Program, default_source: str = "the original code"
) -> TaskMetadata:
    """Return `metadata` for the changed `program`: with its assertions and members, and without verdicts."""
    root = parse(program.files.get(MAIN, ""))
    sources = {"".join(assertion.text.split()): assertion.source for assertion in metadata.assertions}
    assertions = []
    for node in find_original_assertions(root):
        text = get_single_line_text(get_named_children(node)[0])
        assertions.append(
            Assertion(get_line_number(node), text, sources.get("".join(text.split()), default_source))
        )
    if program_slice := metadata.slice:
        names = find_all_names(root)
        members = (
            member for member in program_slice.kept if member.partition("(")[0].rpartition(".")[2] in names
        )
        program_slice = replace(program_slice, kept=tuple(members))
    metadata = replace(metadata, statements=(), examples=())
    return replace(metadata, assertions=tuple(assertions), slice=program_slice, verdicts={}, quality=None)


def _prune_program(program: Program, goal: TaskGoal, settings: LabelSettings) -> Program:
    """Return the smallest version of `program` that javac accepts."""
    source = program.files[MAIN]
    reduced_source = remove_dead_statements(source)
    for text in dict.fromkeys(
        (prune_declarations(remove_unused_interfaces(reduced_source)), reduced_source, source)
    ):
        pruned_program = program.with_file(MAIN, text)
        if not (compiled := compile_program(pruned_program)).errors:
            return _remove_unexecuted_overrides(pruned_program, compiled.classes, goal, settings)
    return program


def _remove_unexecuted_overrides(
    program: Program, classes: dict[str, bytes], goal: TaskGoal, settings: LabelSettings
) -> Program:
    """Names do not show whether the JDK calls `equals`, `hashCode` or `toString`, so coverage decides."""
    source = program.files[MAIN]
    if not (groups := find_object_overrides(parse(source))):
        return program
    measurements = TaskMeasurements(program, Session(classes, settings.engine), settings.oracles, goal.hints)
    methods = [
        method for group in groups if not any(map(measurements.is_executed, group)) for method in group
    ]
    outermost_methods = (m for m in methods if not any(ancestor in methods for ancestor in iter_ancestors(m)))
    if not (edits := list(map(build_member_removal, outermost_methods))):
        return program
    pruned_program = program.with_file(MAIN, prune_declarations(apply_edits(source, edits)))
    return program if compile_program(pruned_program).errors else pruned_program


def _check_runs(measurements: TaskMeasurements, goal: TaskGoal, settings: OracleSettings) -> Skipped | None:
    property_name = get_deciding_property(goal.kind)
    failure_rate = measurements.compute_failure_rate(property_name)
    if goal.verdict and (failure_rate or measurements.fails_on_zero_input(property_name)):
        return reject(RejectionReason.UNEXPECTED_VERDICT, f"failure_rate={failure_rate:.3f}")
    if goal.verdict and property_name == VALID_ASSERT and not measurements.is_assertion_reached:
        return reject(RejectionReason.NOT_REACHED)
    if rejection := _check_rare_failure(measurements, property_name, settings):
        return rejection
    if measurements.executed_fraction < settings.min_executed_fraction:
        return reject(RejectionReason.LOW_COVERAGE, f"executed_fraction={measurements.executed_fraction:.2f}")
    return None


def _check_rare_failure(
    measurements: TaskMeasurements, property_name: Property, settings: OracleSettings
) -> Skipped | None:
    if measurements.fails_on_zero_input(property_name) and not settings.allows_zero_input_failure:
        return reject(RejectionReason.FAILS_ON_ZERO_INPUT)
    if (failure_rate := measurements.compute_failure_rate(property_name)) > settings.max_failure_rate:
        return reject(RejectionReason.FREQUENT_FAILURE, f"failure_rate={failure_rate:.2f}")
    return None


def _check_mutants(measurements: TaskMeasurements, mutation: MutationResult) -> Skipped | None:
    if not mutation.has_nontrivial_kill:
        return reject(RejectionReason.NO_MUTANT_KILLED)
    if not (mutation.has_partial_kill or measurements.has_input_dependent_path):
        return reject(RejectionReason.INPUT_INDEPENDENT)
    return None


def _select_properties(
    measurements: TaskMeasurements, goal: TaskGoal, settings: LabelSettings
) -> tuple[Property, ...]:
    """Add no-runtime-exception to valid-assert unless its failure is unacceptable or evidence is unlikely."""
    if goal.kind == "exception":
        return (NO_RUNTIME_EXCEPTION,)
    has_possible_evidence = (
        settings.engine.jbmc
        or not measurements.has_unbounded_input
        or measurements.compute_failure_rate(NO_RUNTIME_EXCEPTION) > 0
    )
    is_acceptable = not _check_rare_failure(measurements, NO_RUNTIME_EXCEPTION, settings.oracles)
    is_requested = NO_RUNTIME_EXCEPTION in settings.engine.properties
    return (
        (VALID_ASSERT, NO_RUNTIME_EXCEPTION)
        if is_requested and is_acceptable and has_possible_evidence
        else (VALID_ASSERT,)
    )
