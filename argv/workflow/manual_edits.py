"""How a person changed a finished task, and which of several versions of a task is the newest."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff

import msgspec
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.core.files import read_bytes
from argv.java.program import Program
from argv.tasks.evidence import EvidenceFile, find_evidence_path, read_evidence
from argv.tasks.reader import Task
from argv.tasks.records import ManualEdit, TaskRecord
from argv.workflow.output_tree import get_stored_sources_path


def read_record_for_labeling(task: Task) -> TaskRecord:
    """Read `task`. If it was finished and then edited, add the edit and the earlier annotations."""
    record, stored = task.read_record(), read_evidence(task)
    digest = record.program.compute_sha256()
    if stored is None or not stored.verdicts or stored.sha256 == digest:
        return record
    original = _read_original_program(task, stored)
    diff = "".join(_iter_diff_lines(original, record.program)) if original else None
    metadata = replace(
        record.metadata,
        assertions=stored.assertions,
        bounds=stored.bounds,
        edits=(*stored.edits, ManualEdit(stored.sha256, digest, diff)),
    )
    return replace(record, metadata=metadata)


def find_successor(record: TaskRecord, others: Sequence[TaskRecord]) -> TaskRecord | None:
    """Return the task among `others` that was made by editing the text of `record` and labeling it again."""
    digest, edit_count = record.program.compute_sha256(), len(record.metadata.edits)
    return next(
        (
            other
            for other in others
            for edit in other.metadata.edits[edit_count:]
            if digest in (edit.original_sha256, edit.edited_sha256)
        ),
        None,
    )


def _read_original_program(task: Task, stored: EvidenceFile) -> Program | None:
    """Return the text that `stored` is about. Version 0.3.0 did not keep it."""
    if (evidence_path := find_evidence_path(task)) is None:
        return None
    try:
        data = read_bytes(evidence_path.parents[1] / get_stored_sources_path(task.name))
        program = msgspec.json.decode(data, type=Program)
    except InputError, msgspec.DecodeError:
        return None
    return program if program.compute_sha256() == stored.sha256 else None


def _iter_diff_lines(before: Program, after: Program) -> Iterator[str]:
    for path in sorted({*before.files, *after.files}):
        old_lines, new_lines = (program.files.get(path, "").split("\n") for program in (before, after))
        yield from (f"{line}\n" for line in unified_diff(old_lines, new_lines, path, path, n=1, lineterm=""))
