"""Labeling of a task whose assertions a person wrote. It is decided and measured, and never rejected."""

from collections.abc import Iterable

from msgspec.structs import replace

from argv.bounds.assumptions import build_bounding_edits, find_all_bounds
from argv.bounds.execution_profile import profile_candidate
from argv.core.outcome import Outcome, Skipped
from argv.java.assertion_sites import build_stub_removal, find_original_assertions, find_stubs
from argv.java.formatter import format_java
from argv.java.program import MAIN, Program
from argv.java.syntax import Edit, apply_edits, parse
from argv.labeling.finalization import resolve_task_verdicts, update_metadata
from argv.labeling.quality import measure_quality
from argv.labeling.settings import LabelSettings
from argv.oracles.candidate import get_deciding_property
from argv.tasks.records import VALID_ASSERT, TaskKind, TaskRecord


def label_handwritten_task(record: TaskRecord, settings: LabelSettings) -> Outcome[TaskRecord]:
    """Remove the stubs and decide. Inputs are bounded only if valid-assert has no verdict without bounds."""
    root = parse(record.program.files[MAIN])
    stub_removals = [edit for stub in find_stubs(root) for edit in build_stub_removal(stub)]
    bounds = find_all_bounds(root, record.metadata.bounds)
    task = _decide_edited_task(record, stub_removals, bounds, settings)
    if _has_assertion_verdict(task) or (isinstance(task, TaskRecord) and not find_original_assertions(root)):
        return task
    if isinstance(
        profile := profile_candidate(record.program, root, settings.engine, settings.paths), Skipped
    ):
        return task
    bounding_edits, new_bounds = build_bounding_edits(root, profile.bounds.domains)
    bounded_task = _decide_edited_task(
        record, [*bounding_edits, *stub_removals], [*bounds, *new_bounds], settings
    )
    return bounded_task if _has_assertion_verdict(bounded_task) else task


def _has_assertion_verdict(outcome: Outcome[TaskRecord]) -> bool:
    return isinstance(outcome, TaskRecord) and VALID_ASSERT in outcome.metadata.verdicts


def _decide_edited_task(
    record: TaskRecord, edits: Iterable[Edit], bounds: Iterable[str], settings: LabelSettings
) -> Outcome[TaskRecord]:
    files = record.program.with_file(MAIN, apply_edits(record.program.files[MAIN], edits)).files
    program = Program({path: format_java(text, settings.formatter) for path, text in files.items()})
    default_source = "written by hand" if record.metadata.edits else "given with the candidate"
    metadata = update_metadata(record.metadata, program, default_source)
    metadata = replace(metadata, bounds=tuple(dict.fromkeys(bounds)))
    if isinstance(
        task := resolve_task_verdicts(TaskRecord(record.name, program, metadata), settings), Skipped
    ):
        return task
    conditions = {assertion.text for assertion in metadata.assertions}
    kind: TaskKind = "reachability" if conditions == {"false"} else "assertion" if conditions else "exception"
    if metadata.kind in ("regression", "equivalence"):
        kind = metadata.kind
    property_name, quality = get_deciding_property(kind), None
    if evidence := task.metadata.verdicts.get(property_name):
        quality = measure_quality(program, property_name, evidence.verdict, settings.engine, settings.oracles)
    return replace(task, metadata=replace(task.metadata, kind=kind, quality=quality))
