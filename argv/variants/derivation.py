"""Names, lineage and metadata of a task that is derived from another."""

import re
from collections.abc import Iterable
from itertools import zip_longest

from msgspec.structs import replace
from tree_sitter import Node

from argv.core.outcome import Skipped
from argv.java.formatter import format_java
from argv.java.program import Program
from argv.java.syntax import get_line_number, parse
from argv.java.tokens import get_tokens
from argv.labeling.finalization import resolve_task_verdicts, update_metadata
from argv.labeling.settings import LabelSettings
from argv.tasks.records import Input, Lineage, TaskRecord

_DIGEST_LENGTH = 6


def build_neutral_name(stem: str, program: Program) -> str:
    """Return a name of the same form for safe and unsafe tasks, so that it does not reveal the verdict."""
    stem = re.sub(rf"_[0-9a-f]{{{_DIGEST_LENGTH}}}$", "", stem)
    return f"{stem}_{program.compute_sha256()[:_DIGEST_LENGTH]}"


def get_counterexamples(task: TaskRecord) -> list[tuple[Input, ...]]:
    return [evidence.inputs for evidence in task.metadata.verdicts.values() if evidence.inputs is not None]


def ensure_evidence(task: TaskRecord, settings: LabelSettings) -> TaskRecord | Skipped:
    return task if task.metadata.verdicts else resolve_task_verdicts(task, settings)


def derive_child_task(parent: TaskRecord, program: Program, lineage: Lineage) -> TaskRecord:
    """Return a task with the metadata of `parent` and no verdicts."""
    metadata = update_metadata(parent.metadata, program, "the parent task")
    metadata = replace(metadata, lineage=lineage, ancestry=parent.metadata.list_derivations())
    return TaskRecord(build_neutral_name(parent.name, program), program, metadata)


def find_first_changed_line(before: str, after: str, settings: LabelSettings) -> int:
    """Return the first line of the formatted text `after` that differs from `before`, ignoring layout."""
    old, new = (get_tokens(parse(text)) for text in (format_java(before, settings.formatter), after))
    differences: Iterable[Node | None] = (
        b for a, b in zip_longest(old, new) if not (a and b and a.text == b.text)
    )
    return get_line_number(next(iter(differences), None) or new[-1])
