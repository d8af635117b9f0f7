"""The files that are written for a set of tasks, keyed by their paths within the output directory."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from argv.core.files import find_files, format_json
from argv.execution.output import STATE_DIRECTORY
from argv.report.review_sheet import render_review_sheet
from argv.tasks import DEFAULT_GROUP
from argv.tasks.evidence import EVIDENCE_DIRECTORY, format_evidence
from argv.tasks.layout import create_shared_files, is_shared_file, render_task_files
from argv.tasks.names import assign_unique_names, check_group
from argv.tasks.records import PROPERTIES, Evidence, Lineage, Origin, Property, TaskRecord
from argv.tasks.witness import create_witness_files

_SOURCES_DIRECTORY = f"{STATE_DIRECTORY}/sources"
_TASK_FILE_PATTERN = re.compile(
    r"java/[^/]+/([^/]+?)(?:\.yml|/.+)|review/([^/]+)\.md"
    rf"|(?:{EVIDENCE_DIRECTORY}|{re.escape(_SOURCES_DIRECTORY)})/([^/]+?)\.(?:json|(?:{'|'.join(PROPERTIES)})\..+)"
)


class WrittenTask(Struct, frozen=True):
    """A task as a command's result lists it. `task` is the definition's path below OUT."""

    task: str
    origin: Origin | None
    lineage: Lineage | None
    assertions: list[str]
    verdicts: dict[Property, Evidence]

    @classmethod
    def from_record(cls, record: TaskRecord, group: str) -> WrittenTask:
        metadata = record.metadata
        assertions = [assertion.text for assertion in metadata.assertions]
        return cls(
            _get_definition_path(record, group),
            metadata.origin,
            metadata.lineage,
            assertions,
            metadata.verdicts,
        )


def build_task_files(records: Iterable[TaskRecord], group: str = DEFAULT_GROUP) -> dict[str, str | bytes]:
    """Return `java/` in the layout of sv-benchmarks, and each task's evidence, witnesses and review sheet."""
    named = assign_unique_names(records)
    files = create_shared_tree((check_group(group), record) for record in named)
    for record in named:
        files |= create_task_files(record, group)
    return files


def create_shared_tree(tasks: Iterable[tuple[str, TaskRecord]]) -> dict[str, str | bytes]:
    """Return the files that belong to no single task. `tasks` pairs each task's group with its record."""
    tasks_by_group = defaultdict(list)
    for group, task in tasks:
        tasks_by_group[group].append(task)
    shared_files = create_shared_files(tasks_by_group) if tasks_by_group else {}
    return {f"java/{path}": text for path, text in shared_files.items()}


def create_task_files(record: TaskRecord, group: str) -> dict[str, str | bytes]:
    """Return one task's definition, sources, evidence, witnesses and review sheet."""
    expected = {name: evidence.verdict for name, evidence in record.metadata.verdicts.items()}
    files: dict[str, str | bytes] = {
        f"java/{path}": text for path, text in render_task_files(record, group, expected).items()
    }
    files[f"{EVIDENCE_DIRECTORY}/{record.name}.json"] = format_evidence(
        record, _get_definition_path(record, group)
    )
    if record.metadata.verdicts:
        files[f"review/{record.name}.md"] = render_review_sheet(record, group)
        files[get_stored_sources_path(record.name)] = format_json(record.program)
    return files | create_witness_files(record, group)


def get_stored_sources_path(task_name: str) -> str:
    """Return where the text of a finished task is kept, so that a later edit can be shown as a diff."""
    return f"{_SOURCES_DIRECTORY}/{task_name}.json"


def get_task_name(path: str) -> str | None:
    """Return the name of the task that the file `path` belongs to, or None for any other file."""
    match = _TASK_FILE_PATTERN.fullmatch(path)
    is_shared = path.startswith("java/") and is_shared_file(path.removeprefix("java/"))
    return match[match.lastindex or 0] if match and not is_shared else None


def list_task_files(directory: Path) -> list[str]:
    """Return the relative paths of all tasks' files in the output `directory`, whoever wrote them."""
    suffixes_by_directory = {
        "java": (".java", ".yml"),
        "review": (".md",),
        EVIDENCE_DIRECTORY: (".json", ".graphml", ".yml"),
        _SOURCES_DIRECTORY: (".json",),
    }
    paths = (
        file.relative_to(directory).as_posix()
        for name, suffixes in suffixes_by_directory.items()
        for file in find_files(directory / name, *suffixes)
        if not file.name.startswith(".")
    )
    return list(filter(get_task_name, paths))


def _get_definition_path(record: TaskRecord, group: str) -> str:
    return f"java/{group}/{record.name}.yml"
