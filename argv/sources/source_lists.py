"""Source entries, one per project: direct arguments, and those in text lists, CSV files and lock files."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.sources.lock import LOCK_NAME, ProjectPin, read_lock
from argv.sources.source_spec import REPOSITORY_PATTERN, SourceSpec, parse_git_spec, parse_source_spec

log = logging.getLogger(__name__)

MAX_LIST_BYTES = 512 << 20  # the whole RepoReaper data set has 1.8 million rows
MAX_TITLE_LINES = 10

_NAME_COLUMNS = ("repository", "repo", "full_name", "url")


class SourceEntry(Struct, frozen=True):
    source_spec: SourceSpec
    listed_in: Path | None = None
    pin: ProjectPin | None = None  # from a lock file
    line_count: int | None = None  # from a CSV file, as are the stars
    stars: int | None = None
    is_search_result: bool = False


def read_source_entries(source: str) -> Iterable[SourceEntry]:
    """Return the entries of `source`. Errors in a text list or lock file are raised immediately; a CSV file
    is parsed lazily.
    """
    source_spec = parse_source_spec(source)
    path = Path(source_spec.location)
    if source_spec.kind == "local" and path.is_dir() and (path / LOCK_NAME).is_file():
        path /= LOCK_NAME
    elif not _is_list_file(source_spec):
        return [SourceEntry(source_spec)]
    text = read_text(path, MAX_LIST_BYTES)
    if re.match(r"\s*[{\[]", text):
        return [SourceEntry(_convert_pin_to_spec(pin, path), path, pin) for pin in read_lock(path)]
    return _parse_csv_entries(text, path) or _parse_text_list(text, path)


def _is_list_file(source_spec: SourceSpec) -> bool:
    return (
        source_spec.kind == "local"
        and not source_spec.location.endswith(".java")
        and not Path(source_spec.location).is_dir()
    )


def _convert_pin_to_spec(pin: ProjectPin, lock: Path) -> SourceSpec:
    if pin.kind == "local":
        directories = [Path(), *lock.absolute().parents]
        base_directory = next(
            (directory for directory in directories if (directory / pin.location).exists()), Path()
        )
        return SourceSpec("local", str(base_directory / pin.location))
    if pin.kind == "github" and re.fullmatch(REPOSITORY_PATTERN, pin.location, re.ASCII):
        return SourceSpec("github", pin.location, pin.commit)
    if pin.kind == "git" and (source_spec := parse_git_spec(pin.location)):
        return SourceSpec("git", source_spec.location, pin.commit, source_spec.authenticated_url)
    raise InputError(f"{lock}: the location of {pin.name!r} does not suit its kind, {pin.kind}")


def _iter_lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _parse_text_list(text: str, path: Path) -> list[SourceEntry]:
    entries: list[SourceEntry] = []
    for line_number, line in enumerate(_iter_lines(text), 1):
        source = re.sub(r"(?:^|\s)#.*", "", line).strip().strip(",;").strip().strip('"')
        try:
            entries += [_parse_list_entry(source, path)] if source else []
        except InputError as error:
            if entries or line_number > MAX_TITLE_LINES or re.match(r"\S*/\S*$|\S+://", source):
                raise InputError(f"{path}, line {line_number}: {error}") from error
            log.info("%s, line %d: ignored as a title line", path, line_number)
    if not entries:
        raise InputError(f"{path}: names no project; a source is a directory, a .java file, a URL or a list")
    return entries


def _parse_list_entry(source: str, path: Path) -> SourceEntry:
    source_spec = parse_source_spec(source, path.parent)
    if _is_list_file(source_spec):
        raise InputError(f"{source}: neither a directory nor a .java file; a list cannot name another list")
    return SourceEntry(source_spec, path)


def _parse_csv_entries(text: str, path: Path) -> Iterator[SourceEntry] | None:
    """Return the entries of a CSV file, or None if none of its first lines is a header."""
    lines = (
        (line_number, line) for line_number, line in enumerate(_iter_lines(text), 1) if re.search(r"\w", line)
    )
    for line_number, line in islice(lines, MAX_TITLE_LINES + 1):
        delimiter = max(",;\t|", key=line.count)
        header = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
        if column := next((name for name in _NAME_COLUMNS if name in header), None):
            body = chain("\n" * line_number, islice(_iter_lines(text), line_number, None))
            return _parse_csv_rows(body, delimiter, header, column, path)
    return None


def _parse_csv_rows(
    lines: Iterable[str], delimiter: str, header: list[str], column: str, path: Path
) -> Iterator[SourceEntry]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            row = dict(zip(header, map(str.strip, cells), strict=False))
            if row.get(column, "").lower() not in ("", column) and row.get("language", "").lower().strip(
                "."
            ) in ("java", ""):
                source_spec = _parse_source_cell(row[column], path)
                yield SourceEntry(
                    source_spec,
                    path,
                    line_count=_parse_count_cell(row, "size"),
                    stars=_parse_count_cell(row, "stars"),
                )
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error


def _parse_source_cell(cell: str, path: Path) -> SourceSpec:
    is_repository = re.fullmatch(REPOSITORY_PATTERN, cell, re.ASCII)
    return SourceSpec("github", cell) if is_repository else _parse_list_entry(cell, path).source_spec


def _parse_count_cell(row: dict[str, str], column: str) -> int | None:
    """Parse the integer in `column`. A separator before three digits is a thousands separator."""
    cell = row.get(column, "")
    if cell.lower() in ("", "none", "null", "na", "n/a", "nan", "-"):
        return None
    match = re.fullmatch(r"(\d{1,3}(?:[\s,.'’]\d{3}){1,5}|\d{1,18})(?:[.,]0{1,2})?", cell)
    if not match:
        raise InputError(f"{column} must be a whole number, not {cell[:40]!r}")
    return int(re.sub(r"\D", "", match[1]))
