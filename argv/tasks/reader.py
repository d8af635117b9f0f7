"""Finds and reads task definitions, including those that argv did not write."""

import glob
import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath, find_files, read_text, read_yaml, to_path_list
from argv.java.program import Program
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.java.verifier import read_verifier_sources
from argv.tasks.evidence import read_evidence
from argv.tasks.properties import parse_property
from argv.tasks.records import Property, TaskMetadata, TaskRecord

_DEFINITION_SUFFIXES = (".yml", ".yaml")


class NoTaskDefinitionError(InputError):
    """The given paths contain no Java task definition."""


class PropertyEntry(Struct, frozen=True):
    property_file: str
    expected_verdict: bool | None = None


class TaskDefinition(Struct, frozen=True):
    """A task definition in BenchExec's format."""

    format_version: str | float
    input_files: str | tuple[str, ...]
    properties: tuple[PropertyEntry, ...] | None = None
    options: dict[str, Any] | None = None


class Task(Struct, frozen=True):
    """A task on disk. `path` keeps the prefix that the user specified; `location` is the absolute path."""

    path: str
    location: str
    inputs: tuple[str, ...]  # absolute
    expected: dict[Property, bool]

    @property
    def name(self) -> str:
        return self.definition.stem

    @property
    def definition(self) -> Path:
        return Path(self.location)

    def find_sources(self) -> dict[str, Path]:
        """Return the Java files except `Verifier`'s, by their paths relative to their input directories."""
        sources: dict[str, Path] = {}
        visited: set[Path] = set()
        for root in map(Path, self.inputs):
            for file in find_files(root, ".java"):
                if file.as_posix().endswith(tuple(read_verifier_sources())) or file in visited:
                    continue
                visited.add(file)
                key = file.relative_to(root).as_posix() if root.is_dir() else file.name
                while key in sources:
                    key = f"{root.name}/{key}"
                sources[key] = file
        return dict(sorted(sources.items()))

    def format_source_path(self, source: Path) -> str:
        """Return the path of `source` for a report, with the same prefix as `self.path`."""
        relative_path = os.path.relpath(source, self.definition.parent)
        return self.path.removesuffix(self.definition.name) + relative_path

    def read_program(self) -> Program:
        if not (sources := self.find_sources()):
            raise InputError(f"{self.path}: its inputs hold no Java file")
        return Program({key: read_text(file, MAX_SOURCE_BYTES) for key, file in sources.items()})

    def read_record(self) -> TaskRecord:
        """Read the program and its evidence file. For an edited task, only the origin, the slice and the
        derivations are retained.
        """
        program, evidence_file = self.read_program(), read_evidence(self)
        if evidence_file is None:
            return TaskRecord(self.name, program)
        if evidence_file.sha256 != program.compute_sha256():
            ancestry = evidence_file.list_derivations()
            metadata = TaskMetadata(origin=evidence_file.origin, slice=evidence_file.slice, ancestry=ancestry)
            return TaskRecord(self.name, program, metadata)
        return TaskRecord(self.name, program, evidence_file.to_metadata())

    def find_unsupported_verdicts(self) -> list[Property]:
        """Return the properties whose expected verdict has no evidence for the current sources."""
        recorded_verdicts = {
            name: evidence.verdict for name, evidence in self.read_record().metadata.verdicts.items()
        }
        return [name for name, verdict in self.expected.items() if recorded_verdicts.get(name) != verdict]


def find_tasks(paths: StrPath | Iterable[StrPath], exclude: Iterable[str] = ()) -> list[Task]:
    """Return the distinct tasks in `paths`: any mix of directories, `.yml` files and `.set` files."""
    return [read_task(path) for path in find_definitions(paths, exclude)]


def find_definitions(paths: StrPath | Iterable[StrPath], exclude: Iterable[str] = ()) -> list[str]:
    arguments, patterns = to_path_list(paths), to_path_list(exclude)
    definitions: dict[Path, str] = {}
    for argument in arguments:
        for path in _iter_definitions(argument):
            if not is_excluded(path, patterns):
                definitions.setdefault(Path(path).resolve(), path)
    if not definitions:
        exclusion_note = " that --exclude leaves" if patterns else ""
        raise NoTaskDefinitionError(
            f"no Java task definition (.yml){exclusion_note} in {', '.join(arguments) or 'an empty list'}"
        )
    return list(definitions.values())


def is_excluded(path: str, patterns: Iterable[str]) -> bool:
    """Return whether a glob in `patterns` matches consecutive components of `path`, with or without its
    suffix.
    """
    path_variants = (f"/{path}/", f"/{Path(path).with_suffix('')}/")
    return any(
        fnmatch(path_variant, f"*/{p.strip('/')}/*") for p in patterns for path_variant in path_variants
    )


def _iter_definitions(argument: str) -> Iterator[str]:
    path = Path(argument)
    if path.is_dir():
        for file in find_files(path, *_DEFINITION_SUFFIXES):
            if _is_java_definition(file):
                yield os.path.join(argument, file.relative_to(path))  # noqa: PTH118 (keeps a leading ./)
    elif not path.exists():
        raise InputError(f"{argument}: no such file or directory")
    elif path.suffix.lower() == ".set":
        yield from read_set_members(path)
    elif path.suffix.lower() in _DEFINITION_SUFFIXES:
        yield argument
    else:
        raise InputError(f"{argument}: not a directory, a task definition (.yml) or a set file (.set)")


def _is_java_definition(file: Path) -> bool:
    """Return False for unrelated YAML files, but True for a malformed definition, so that it is reported."""
    text = read_text(file)
    is_c = any(line.split() == ["language:", "C"] for line in text.splitlines())
    lines = (line.lstrip("{\"' ") for line in text.splitlines() if "entry_type" not in text)
    return not is_c and any(line.startswith(("input_files", "format_version")) for line in lines)


def read_set_members(set_file: Path) -> Iterator[str]:
    for line in map(str.strip, read_text(set_file).splitlines()):
        if line and not line.startswith("#"):
            yield from (str(match) for match in _expand_glob(set_file.parent, line) if match.is_file())


def _expand_glob(directory: Path, pattern: str) -> list[Path]:
    if (directory / pattern).exists():
        return [directory / pattern]
    return [directory / match for match in sorted(glob.glob(pattern, root_dir=directory))]  # noqa: PTH207


def read_definition(path: StrPath) -> TaskDefinition:
    try:
        return msgspec.convert(read_yaml(path), TaskDefinition)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: not a task definition: {error}") from error


def read_task(path: StrPath) -> Task:
    definition, location = read_definition(path), Path(path).parent.resolve() / Path(path).name
    inputs: list[str] = []
    for pattern in to_path_list(definition.input_files):
        if not (matches := _expand_glob(location.parent, pattern)):
            raise InputError(f"{path}: its input {pattern} does not exist")
        inputs += [str(match.resolve()) for match in matches]
    expected: dict[Property, bool] = {}
    for entry in definition.properties or ():
        if not (file := location.parent / entry.property_file).is_file():
            raise InputError(f"{path}: its property file {entry.property_file} does not exist")
        name, verdict = parse_property(read_text(file)), entry.expected_verdict
        if name and verdict is not None and expected.setdefault(name, verdict) != verdict:
            raise InputError(f"{path}: it expects both verdicts of {name}")
    return Task(os.fspath(path), str(location), tuple(inputs), expected)
