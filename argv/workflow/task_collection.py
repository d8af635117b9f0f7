"""An output directory that collects the tasks of separate inputs over several invocations."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.core.files import read_text, read_versioned_json
from argv.execution.input_manifest import (
    FUNNEL_FILES,
    InputIdentity,
    InputManifest,
    InputRecord,
    StageRecord,
    create_funnel_files,
)
from argv.execution.output import OutputDirectory
from argv.java.program import Program
from argv.tasks import evidence
from argv.tasks.layout import is_shared_file
from argv.tasks.names import allocate_task_name
from argv.tasks.records import TaskMetadata, TaskRecord
from argv.workflow.output_tree import create_shared_tree, create_task_files

log = logging.getLogger(__name__)

type _TaskKey = tuple[str, str]  # group and name


class InputResult(Struct, frozen=True):
    """What one input produced. With `is_failure`, the input's earlier tasks are retained."""

    identity: InputIdentity
    tasks: Sequence[TaskRecord]
    stages: Sequence[StageRecord] = ()
    is_failure: bool = False
    extra_files: Mapping[str, str] = {}


class TaskCollection:
    """Replaces what `identities` produced before, and retains every other file, even an edited one.

    `output` must be incremental. Create this before any long work: it refuses an edited file that
    would be replaced.
    """

    def __init__(self, output: OutputDirectory, identities: Iterable[InputIdentity], group: str) -> None:
        self._output, self._group, self._manifest = output, group, InputManifest(output)
        self._published_files = output.get_published_files()
        self._manifest.import_unattributed_files(filter(_belongs_to_input, self._published_files))
        output.require_unedited(self._published_files - self._get_retained_files(identities))

    def publish(
        self, results: Sequence[InputResult], unattributed_stages: Sequence[StageRecord] = ()
    ) -> list[TaskRecord]:
        """Write `results` and return their tasks, each renamed if another input's task has its name."""
        retained_files = self._get_retained_files(
            result.identity for result in results if not result.is_failure
        )
        tasks = self._read_tasks(retained_files)
        namer = _TaskNamer(self._output, self._group, tasks, retained_files)
        records = [InputRecord(None, stages=tuple(unattributed_stages))]
        files: dict[str, str | bytes] = {}
        written_tasks: list[TaskRecord] = []
        for result in results:
            named_tasks = namer.assign_names(result.tasks)
            result_files = self._name_extra_files(result.extra_files, retained_files)
            for task in named_tasks:
                result_files |= create_task_files(task, self._group)
            earlier_files = self._get_earlier_files(result.identity) if result.is_failure else set()
            file_names = tuple(sorted({*result_files, *earlier_files}))
            records.append(InputRecord(result.identity, file_names, tuple(result.stages)))
            files |= result_files
            written_tasks += named_tasks
        new_tasks = {(self._group, task.name): task for task in written_tasks}
        files |= create_shared_tree((group, task) for (group, _), task in (tasks | new_tasks).items())
        records = self._manifest.merge_records(records)
        if any(record.stages for record in records):
            files |= create_funnel_files(records)
        with self._manifest.replace_records(records):
            self._output.publish_files(files, retained_files)
        if retained_count := len(tasks.keys() - new_tasks.keys()):
            log.info("Earlier tasks that remain in %s: %d", self._output.path, retained_count)
        return written_tasks

    def _get_retained_files(self, identities: Iterable[InputIdentity]) -> set[str]:
        records = self._manifest.get_other_records(identities)
        return {file for record in records for file in record.files} & self._published_files

    def _get_earlier_files(self, identity: InputIdentity) -> set[str]:
        records = self._manifest.get_records(identity)
        return {file for record in records for file in record.files} & self._published_files

    def _name_extra_files(self, files: Mapping[str, str], retained_files: set[str]) -> dict[str, str | bytes]:
        """Number each file whose name belongs to another input's file with different content."""
        named_files: dict[str, str | bytes] = {}
        for name, content in files.items():
            path, free_path, number = PurePosixPath(name), name, 1
            while (
                free_path in retained_files
                and (self._output.path / free_path).read_bytes() != content.encode()
            ):
                number += 1
                free_path = str(path.with_stem(f"{path.stem}_{number}"))
            named_files[free_path] = content
        return named_files

    def _read_tasks(self, files: set[str]) -> dict[_TaskKey, TaskRecord]:
        """Read the tasks among `files` for the shared files. An edit may have made parts unreadable."""
        sources: defaultdict[_TaskKey, dict[str, str]] = defaultdict(dict)
        keys: list[_TaskKey] = []
        for file in sorted(files):
            match file.split("/", 3):
                case ["java", group, definition_name]:
                    keys.append((group, definition_name.removesuffix(".yml")))
                case ["java", group, name, source_path]:
                    with suppress(InputError):
                        sources[group, name][source_path] = read_text(self._output.path / file)
        return {key: TaskRecord(key[1], Program(sources[key]), self._read_metadata(key[1])) for key in keys}

    def _read_metadata(self, name: str) -> TaskMetadata:
        try:
            path = self._output.path / evidence.EVIDENCE_DIRECTORY / f"{name}.json"
            return read_versioned_json(path, evidence.EvidenceFile, evidence.FORMAT).to_metadata()
        except InputError:
            return TaskMetadata()


class _TaskNamer:
    """Names that are unique in all groups, because evidence files are named after the task alone."""

    def __init__(
        self, output: OutputDirectory, group: str, tasks: Mapping[_TaskKey, TaskRecord], files: set[str]
    ) -> None:
        self._output, self._group = output, group
        self._retained_tasks = {
            name: task for (task_group, name), task in tasks.items() if task_group == group
        }
        names = (file.split("/")[2].removesuffix(".yml") for file in files if file.startswith("java/"))
        self._used_names = {"readme.md", *map(str.lower, names)}

    def assign_names(self, tasks: Sequence[TaskRecord]) -> list[TaskRecord]:
        """Rename the tasks of one input, and the references to their parents."""
        names = [
            self._claim_duplicate(task) or allocate_task_name(task.name, self._used_names) for task in tasks
        ]
        new_names = {task.name: name for task, name in reversed(list(zip(tasks, names, strict=True)))}
        return [_rename_task(task, name, new_names) for task, name in zip(tasks, names, strict=True)]

    def _claim_duplicate(self, task: TaskRecord) -> str | None:
        """Return the name of a retained task that `task` reproduces, so that it is not written twice."""
        retained_task = self._retained_tasks.get(task.name)
        if (
            retained_task is None
            or (retained_task.program, retained_task.metadata.origin) != (task.program, task.metadata.origin)
            or not retained_task.metadata.verdicts.keys() <= task.metadata.verdicts.keys()
        ):
            return None
        files = (file for file in create_task_files(task, self._group) if (self._output.path / file).exists())
        return self._retained_tasks.pop(task.name).name if all(map(self._output.is_unedited, files)) else None


def _rename_task(task: TaskRecord, name: str, new_names: Mapping[str, str]) -> TaskRecord:
    if (lineage := task.metadata.lineage) and lineage.parent != task.name:
        lineage = replace(lineage, parent=new_names.get(lineage.parent, lineage.parent))
    return replace(task, name=name, metadata=replace(task.metadata, lineage=lineage))


def _belongs_to_input(file: str) -> bool:
    is_shared = file.startswith("java/") and is_shared_file(file.removeprefix("java/"))
    return not is_shared and file not in FUNNEL_FILES
