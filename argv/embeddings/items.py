"""The items that are embedded: tasks or single Java files."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.core.outcome import Outcome, Skipped
from argv.features.finder import features_of
from argv.features.groups import find_members
from argv.java.program import MAIN, Program
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.tasks.reader import read_task
from argv.tasks.records import Property, TaskMetadata, TaskRecord

log = logging.getLogger(__name__)


class EmbeddingItem(Struct, frozen=True):
    """`labels` are the expected verdicts of the task definition, with or without evidence. Items of an index
    have no `program`.
    """

    name: str
    path: str = ""
    labels: dict[Property, bool] = {}
    program: Program | None = None
    metadata: TaskMetadata = TaskMetadata()

    @classmethod
    def from_record(cls, record: TaskRecord) -> EmbeddingItem:
        labels = {name: evidence.verdict for name, evidence in record.metadata.verdicts.items()}
        return cls(record.name, "", labels, record.program, record.metadata)

    def to_record(self) -> TaskRecord:
        return TaskRecord(self.name, self.program or Program({}), self.metadata)

    def get_model_input(self, unit: str) -> Program:
        """Return the files to embed: all of them if `unit` is "task", and otherwise only `Main.java` if it
        exists.
        """
        files = self.to_record().program.files
        return Program.of(files[MAIN]) if unit != "task" and MAIN in files else Program(files)

    def count_features(self, reachable: bool = False) -> dict[str, int] | None:
        """Return the feature counts, or None if there is no program or it cannot be parsed."""
        try:
            return features_of(self.program, reachable) if self.program else None
        except InputError:
            return None


def read_task_item(definition: str) -> Outcome[EmbeddingItem]:
    try:
        task = read_task(definition)
        record = task.read_record()
    except InputError as error:
        return Skipped("unreadable", str(error))
    return EmbeddingItem(task.name, definition, task.expected, record.program, record.metadata)


def read_items(paths: Sequence[str], exclude: Sequence[str] = (), unit: str = "task") -> list[EmbeddingItem]:
    """Read the tasks in `paths`, or the Java files of a path without tasks. Unreadable items are logged and
    skipped.
    """
    members = find_members([(", ".join(paths), _find_java_root(path)) for path in paths], None, exclude)
    seen_files: set[Path] = set()
    outcomes: list[Outcome[EmbeddingItem]] = []
    for member in members:
        if member.per == "file":
            outcomes.append(_read_file_item(Path(member.path).stem, member.path))
        elif unit == "file":
            outcomes += _read_task_files(member.path, seen_files)
        else:
            outcomes.append(read_task_item(member.path))
    return filter_readable(outcomes)


def filter_readable(outcomes: Iterable[Outcome[EmbeddingItem]]) -> list[EmbeddingItem]:
    items, problems = [], []
    for outcome in outcomes:
        if isinstance(outcome, Skipped):
            problems.append(outcome.detail)
        else:
            items.append(outcome)
    if not items:
        raise InputError(problems[0] if problems else "no Java file to embed")
    for problem in problems:
        log.warning("Left out: %s", problem)
    return items


def _find_java_root(path: str) -> str:
    """Return the `java` subdirectory of an sv-benchmarks checkout, to avoid reading its C tasks; otherwise
    return `path`.
    """
    is_checkout = Path(path, "java", "properties").is_dir()
    return os.path.join(path, "java") if is_checkout else path  # noqa: PTH118 (keeps a leading ./)


def _read_task_files(definition: str, seen_files: set[Path]) -> Iterator[Outcome[EmbeddingItem]]:
    """Yield the files of the task `definition`. A file that several tasks share is yielded only for the
    first.
    """
    try:
        task = read_task(definition)
    except InputError as error:
        yield Skipped("unreadable", str(error))
        return
    for key, file in task.find_sources().items():
        if file not in seen_files:
            seen_files.add(file)
            yield _read_file_item(task.name if key == MAIN else f"{task.name}/{key}", definition, file)


def _read_file_item(name: str, path: str, file: Path | None = None) -> Outcome[EmbeddingItem]:
    location = file or Path(path)
    try:
        return EmbeddingItem(
            name, path, program=Program({location.name: read_text(location, MAX_SOURCE_BYTES)})
        )
    except InputError as error:
        return Skipped("unreadable", str(error))
