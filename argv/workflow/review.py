"""An output directory in which a contributor rejects, edits and relabels tasks. No edit is ever lost.

A task counts as edited while one of its files differs from what the selection wrote. Relabeling in place
leaves the selection's digests alone, so a relabeled task stays protected.
"""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from argv.core.files import StrPath
from argv.core.outcome import Skipped
from argv.embeddings.items import EmbeddingItem, read_task_item
from argv.execution.input_manifest import CombinedResult
from argv.execution.output import STATE_DIRECTORY, OutputDirectory
from argv.tasks.evidence import EVIDENCE_DIRECTORY
from argv.tasks.records import TaskRecord
from argv.workflow.output_tree import (
    create_shared_tree,
    create_task_files,
    get_task_name,
    list_task_files,
)
lazy from argv.report.page import REPORT_FILE_NAME, with_edited_tasks

log = logging.getLogger(__name__)

BACKUP_DIRECTORY = "edits"
RELABEL_COMMAND = "relabel"


def require_only_task_edits(output: OutputDirectory) -> None:
    """Refuse, before any long work, an edited file that belongs to no task and would be replaced."""
    output.require_unedited(name for name in output.get_published_files() if not get_task_name(name))


def publish_selection(
    result: CombinedResult,
    output: OutputDirectory,
    files: Mapping[str, str | bytes],
    *,
    chosen: Sequence[TaskRecord],
    group: str,
    rejected_names: Collection[str],
) -> list[tuple[str, TaskRecord]]:
    """Publish `files` and the tasks `chosen`, except where the directory has an edited task of that name.

    Return the group and the record of each task that the directory then holds.
    """
    retained_files = _retain_edited_tasks(output, rejected_names)
    retained_items = _read_task_items(output.path, retained_files)
    retained_tasks = {item.name: (task_group, item.to_record()) for task_group, item in retained_items}
    for name in sorted(retained_tasks.keys() - {task.name for task in chosen}):
        log.warning("%s is not chosen, but remains because it was edited; delete its .yml to remove it", name)
    tasks = list(({task.name: (group, task) for task in chosen} | retained_tasks).values())
    new_files = {**files, **create_shared_tree(tasks)}
    for task in chosen:
        if task.name not in retained_tasks:
            new_files |= create_task_files(task, group)
    if isinstance(page := new_files.get(REPORT_FILE_NAME), str):
        new_files[REPORT_FILE_NAME] = _show_edits(page, retained_items)
    result.publish(new_files, retained_files)
    if retained_tasks:
        log.info("Edited tasks that remain as they are: %s", ", ".join(retained_tasks))
    return tasks


def find_group_in_directory(definition: str, output_directory: StrPath) -> str | None:
    """Return the group of the task `definition` if argv wrote `output_directory` and the task is in it."""
    directory, group_directory = Path(output_directory).resolve(), Path(definition).parent.resolve()
    is_inside = group_directory.parent == directory / "java" and (directory / STATE_DIRECTORY).is_dir()
    return group_directory.name if is_inside else None


def replace_tasks(output: OutputDirectory, tasks: Iterable[tuple[str, TaskRecord]]) -> None:
    """Write each (group, record) over the task of that name, and update the READMEs and the report."""
    files_by_task = _group_files_by_task(output.path)
    for group, task in tasks:
        files = create_task_files(task, group)
        stale_files = [
            name
            for name in files_by_task[task.name]
            if name.startswith(f"{EVIDENCE_DIRECTORY}/") and name not in files
        ]
        if backup := output.overwrite_files(files, stale_files, f"{BACKUP_DIRECTORY}/{task.name}"):
            log.info("%s: the files that you wrote and that labeling changed are in %s", task.name, backup)
    items = _read_task_items(output.path, list_task_files(output.path))
    for name, text in create_shared_tree([(group, item.to_record()) for group, item in items]).items():
        if name.endswith("/README.md") and isinstance(text, str):
            output.update_file(name, text)
    if (report := output.path / REPORT_FILE_NAME).is_file():
        output.update_file(REPORT_FILE_NAME, _show_edits(report.read_bytes().decode(errors="replace"), items))


def _retain_edited_tasks(output: OutputDirectory, rejected_names: Collection[str]) -> list[str]:
    """Return the files of the edited tasks. Those that were rejected or deleted move to a backup instead."""
    retained_files, published_files = [], output.get_published_files()
    for name, files in _group_files_by_task(output.path).items():
        has_definition = any(map(_is_definition, files))
        if all(map(output.is_unedited, files)) or (not has_definition and published_files.isdisjoint(files)):
            continue
        if name in rejected_names or not has_definition:
            backup = output.move_to_backup(files, f"{BACKUP_DIRECTORY}/{name}")
            log.warning("%s was rejected or deleted, and its edited files are now in %s", name, backup)
        else:
            retained_files += files
    return retained_files


def _group_files_by_task(directory: Path) -> defaultdict[str, list[str]]:
    files_by_task = defaultdict(list)
    for file in list_task_files(directory):
        files_by_task[get_task_name(file) or ""].append(file)
    return files_by_task


def _is_definition(file: str) -> bool:
    return file.startswith("java/") and file.count("/") == 2


def _read_task_items(directory: Path, files: Iterable[str]) -> list[tuple[str, EmbeddingItem]]:
    """Return each task with its group. An edit may have made a task unreadable, which leaves its name."""
    items = []
    for file in filter(_is_definition, files):
        item = read_task_item(str(directory / file))
        items.append(
            (file.split("/")[1], EmbeddingItem(Path(file).stem) if isinstance(item, Skipped) else item)
        )
    return items


def _show_edits(page: str, items: Iterable[tuple[str, EmbeddingItem]]) -> str:
    """The verdicts of a definition are hidden while they have no evidence for the present text."""
    edited_items = [
        EmbeddingItem.from_record(item.to_record())
        for _, item in items
        if item.metadata.edits or (item.labels and not item.metadata.verdicts)
    ]
    return with_edited_tasks(page, edited_items)
