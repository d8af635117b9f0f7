"""Adding tasks to a checkout of sv-benchmarks."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from argv.core.errors import InputError
from argv.core.files import StrPath, find_files, read_bytes, read_text, write_atomically
from argv.core.tables import escape_markdown
from argv.java.verifier import PACKAGE_PATH
from argv.tasks import layout
from argv.tasks.properties import parse_property
from argv.tasks.reader import Task, read_set_members, read_task
from argv.tasks.records import Property, TaskRecord


class BenchmarkCheckout:
    """`path` is the repository root or its `java` directory. Existing files are only appended to."""

    def __init__(self, path: StrPath, group: str) -> None:
        self.root, self.group = Path(path), group
        if not self.root.is_dir():
            raise InputError(f"{path}: no such directory")
        self.java_directory = self.root / "java" if (self.root / "java").is_dir() else self.root
        if self.java_directory == self.root and self.root.resolve().name == "java":
            self.root = self.root.resolve().parent
        for required_path in (layout.SET_FILE, f"common/{PACKAGE_PATH}/Verifier.java"):
            if not (self.java_directory / required_path).is_file():
                raise InputError(f"{path}: not a checkout of sv-benchmarks; it lacks java/{required_path}")

    @cached_property
    def property_files(self) -> dict[Property, str]:
        """The file name of each property in this checkout."""
        files = (
            (parse_property(read_text(file)), file.name)
            for file in find_files(self.java_directory / "properties", ".prp")
        )
        return {name: file for name, file in files if name}

    def collect_used_names(self) -> set[str]:
        """Return, in lower case, the name of every task in the repository and of every entry in the group
        directory.
        """
        names = {file.stem for file in find_files(self.root, ".yml")}
        names |= {entry.name for entry in (self.java_directory / self.group).glob("*")}
        return {name.lower() for name in names} | {"readme.md"}

    def read_group_tasks(self) -> list[Task]:
        return [read_task(path) for path in sorted((self.java_directory / self.group).glob("*.yml"))]

    def add_task(self, record: TaskRecord, expected: Mapping[Property, bool]) -> None:
        """Write the files of `record`.

        The definition is written last, so that no task is partially visible.
        """
        for path, text in layout.render_task_files(record, self.group, expected, self.property_files).items():
            write_atomically(self.java_directory / path, text)

    def register_tasks(self, records: list[TaskRecord]) -> None:
        """Add `records` to the set file and the group's README, and write any missing license texts."""
        readme = self.java_directory / self.group / "README.md"
        if not readme.exists():
            write_atomically(readme, layout.format_readme_header(self.group))
        text = read_text(readme)
        if unlisted := [record for record in records if f"| {escape_markdown(record.name)} |" not in text]:
            _append_lines(
                readme, ("" if text.endswith("\n\n") else "\n") + layout.format_origins_table(unlisted)
            )
        members = set(map(Path, read_set_members(self.java_directory / layout.SET_FILE)))
        if any(self.java_directory / self.group / f"{record.name}.yml" not in members for record in records):
            _append_lines(self.java_directory / layout.SET_FILE, layout.format_set_line(self.group))
        self._add_licenses(records)

    def _add_licenses(self, records: Iterable[TaskRecord]) -> None:
        license_root = (
            self.java_directory if (self.java_directory / layout.LICENSES_DIRECTORY).is_dir() else self.root
        )
        for path, text in layout.render_license_files(records).items():
            if not (license_root / path).exists():
                write_atomically(license_root / path, text)


def _append_lines(path: Path, lines: str) -> None:
    old = read_bytes(path)
    ending = "\r\n" if b"\r\n" in old else "\n"
    new = ("" if old.endswith(b"\n") or not old else "\n") + lines
    write_atomically(path, old + new.replace("\n", ending).encode())
