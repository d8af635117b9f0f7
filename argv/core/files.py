"""Reading text in any common encoding, and writing files atomically."""

import json
import os
import secrets
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
lazy import chardet
lazy import yaml

from argv.core.errors import InputError

type StrPath = str | os.PathLike[str]
type PathGroups = StrPath | Iterable[StrPath] | Mapping[str, StrPath | Iterable[StrPath]]

MAX_TEXT_BYTES = 8 << 20
MAX_STORED_BYTES = 256 << 20
MAX_YAML_DEPTH = 50
PARTIAL_SUFFIX = ".argv-partial"

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def to_path_list(paths: StrPath | Iterable[StrPath]) -> list[str]:
    """Return one path or several as a list of strings, without normalizing them."""
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def parse_name_list(option: str, values: str | Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """Return the names in `values`, which may be comma-separated or `all`, in the order of `known`."""
    names = [name.strip().lower() for entry in to_path_list(values) for name in entry.split(",")]
    if unknown := [name for name in names if name not in (*known, "all")]:
        raise InputError(f"{option} must be {', '.join(known)} or all, not '{unknown[0]}'")
    return tuple(name for name in known if name in names or "all" in names)


def to_group_arguments(groups: PathGroups) -> list[str]:
    """Return `groups` as `[NAME=]PATH` arguments. A mapping has one or several paths for each name."""
    if not isinstance(groups, Mapping):
        return to_path_list(groups)
    return [f"{name}={path}" for name, paths in groups.items() for path in to_path_list(paths) or [""]]


def parse_named_path(argument: str) -> tuple[str, str]:
    """Split `[NAME=]PATH` into a possibly empty name and a path. An existing path is never split."""
    name, equals, path = argument.partition("=")
    if not equals or Path(argument).exists():
        name, path = "", argument
    if not path:
        raise InputError(f"{argument!r} names no path")
    return name.strip(), path


def find_files(root: Path, *suffixes: str) -> list[Path]:
    """Return the sorted files under `root` with `suffixes`, skipping hidden and symlinked directories."""
    files = [root] if root.is_file() else []
    for directory, subdirectories, names in os.walk(root):
        subdirectories[:] = [name for name in subdirectories if not name.startswith(".")]
        files += [Path(directory, name) for name in names if not name.startswith("._")]  # macOS's metadata
    return sorted(file for file in files if file.name.lower().endswith(suffixes))


def decode_text(data: bytes) -> str:
    """Decode `data` in its detected encoding, removing any byte-order mark and normalizing line endings."""
    encoding = chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("not a text file")
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: StrPath, limit: int = MAX_TEXT_BYTES) -> bytes:
    file = Path(path)
    try:
        if file.exists() and not file.is_file():
            raise InputError(f"{path}: not a regular file")
        if (size := file.stat().st_size) > limit:
            raise InputError(f"{path}: too large ({size:,} bytes; the limit is {limit:,})")
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: StrPath, limit: int = MAX_TEXT_BYTES) -> str:
    data = read_bytes(path, limit)
    try:
        return decode_text(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_yaml(path: StrPath) -> Any:
    text = read_text(path)
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):  # the C loader would overflow its stack
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_YAML_DEPTH:
                raise InputError(f"{path}: nested deeper than {MAX_YAML_DEPTH} levels")
        return yaml.load(text, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error


def format_json(value: object) -> str:
    """A path that is not UTF-8 keeps its surrogate escapes, so `os.fsencode` restores its bytes."""
    try:
        return msgspec.json.format(msgspec.json.encode(value, enc_hook=os.fspath), indent=2).decode() + "\n"
    except UnicodeEncodeError:  # msgspec rejects lone surrogates; unlike json, it writes NaN as null
        text = json.dumps(msgspec.to_builtins(value, enc_hook=os.fspath))
        return json.dumps(json.loads(text, parse_constant=lambda constant: None), indent=2) + "\n"


def escape_surrogates(text: str) -> str:
    """Replace lone surrogates, which represent the bytes of a path that is not UTF-8, with `\\udcXX`."""
    return text.encode(errors="backslashreplace").decode()


def read_versioned_json[T](path: StrPath, record_type: type[T], newest_format: int) -> T:
    """Read a JSON file that argv wrote as `record_type`. Its `format` must not exceed `newest_format`."""
    try:
        document = msgspec.convert(json.loads(read_text(path, MAX_STORED_BYTES)), dict[str, Any])
        if isinstance(version := document.get("format"), int) and version > newest_format:
            raise InputError(f"{path}: format {version} is from a newer argv; upgrade to read it")
        return msgspec.convert(document, record_type)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged, or not a file that argv wrote: {error}") from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` atomically, so that a crash or a full disk leaves either the old or the new file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{secrets.token_hex(6)}{PARTIAL_SUFFIX}")
    try:
        temporary_path.write_bytes(
            escape_surrogates(content).encode() if isinstance(content, str) else content
        )
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
