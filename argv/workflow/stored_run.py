"""The candidates that a run stores beside its tasks, from which `argv diversity` repeats the MHE study."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from argv.core.errors import InputError
from argv.core.files import format_json, parse_named_path, read_bytes
from argv.embeddings.items import EmbeddingItem
from argv.java.program import Program
from argv.tasks.records import TaskRecord
from argv.workflow.lock import RUN_LOCK, RunSettings, read_run_lock

log = logging.getLogger(__name__)

CONTROL_SOURCES_FILE_NAME = "control-sources.json"
CANDIDATE_SOURCES_FILE_NAME = "candidate-sources.json"
CONTROL_GROUP, CANDIDATE_GROUP, TASK_GROUP = "Random candidates", "Chosen candidates", "Tasks"


class StoredRun(NamedTuple):
    """`candidates` are those from which the tasks were made, each under the name of its task."""

    path: str
    settings: RunSettings
    control: list[EmbeddingItem]
    candidates: list[EmbeddingItem]


def build_candidate_file(
    chosen: Sequence[TaskRecord], candidates: Sequence[TaskRecord]
) -> dict[str, str | bytes]:
    """Return the file with the sources of each chosen task's candidate, keyed by the task's name."""
    programs = {candidate.name: candidate.program for candidate in candidates}
    sources = {}
    for task in chosen:
        names = (*(step.parent for step in task.metadata.list_derivations()), task.name)
        if program := next(filter(None, map(programs.get, names)), None):
            sources[task.name] = program.files
    return {CANDIDATE_SOURCES_FILE_NAME: format_json(sources)}


def find_stored_run(arguments: Sequence[str]) -> StoredRun | None:
    """Return the run among the `[NAME=]PATH` arguments, if exactly one run is given without a name."""
    paths = [
        path for name, path in map(parse_named_path, arguments) if not name and Path(path, RUN_LOCK).is_file()
    ]
    if len(paths) != 1:
        return None
    directory = Path(paths[0])
    files = directory / CONTROL_SOURCES_FILE_NAME, directory / CANDIDATE_SOURCES_FILE_NAME
    if missing_files := [file for file in files if not file.is_file()]:
        log.warning(
            "%s is missing, so there is no random control; repeat the run to get it", missing_files[0]
        )
        return None
    return StoredRun(paths[0], read_run_lock(directory / RUN_LOCK).settings, *map(_read_source_items, files))


def _read_source_items(path: Path) -> list[EmbeddingItem]:
    try:
        sources = msgspec.json.decode(read_bytes(path), type=dict[str, dict[str, str]])
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: not a file of `argv run`: {error}") from error
    if not sources:
        raise InputError(f"{path}: holds no candidate")
    return [EmbeddingItem(name, program=Program(files)) for name, files in sources.items()]
