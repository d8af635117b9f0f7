"""The per-user cache, which holds only downloads, built tools and vectors.

An entry is a directory and a marker file with its checksums. A damaged entry counts as absent.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from platformdirs import user_cache_path
lazy from filelock import FileLock

from argv.core.checksums import FileChecksum, compute_checksums, find_damaged_file
from argv.core.files import write_atomically

log = logging.getLogger(__name__)

_MARKER_SUFFIX = ".complete"
_MAX_BYTES_ALWAYS_READ = 16 << 20


def get_cache_directory() -> Path:
    return Path(os.environ.get("ARGV_CACHE") or user_cache_path("argv")).absolute()


def is_cached(name: str) -> bool:
    """Whether the entry is complete and intact. A process validates each entry once."""
    directory = get_cache_directory() / name
    try:
        marker_mtime_ns = _get_marker(directory).stat().st_mtime_ns
    except FileNotFoundError, NotADirectoryError:
        return False
    return directory.is_dir() and _validate_entry(directory, marker_mtime_ns)


@cache
def _validate_entry(directory: Path, marker_mtime_ns: int) -> bool:
    if damaged_file := _find_damage(directory, read_all=False):
        log.warning("The cache entry %s is not used: %s is damaged or missing", directory, damaged_file)
        return False
    with suppress(OSError):  # the cache may be read-only
        if _get_marker(directory).stat().st_size == 0:  # version 0.3.0 recorded no checksums
            _write_marker(directory)
    return True


def _find_damage(directory: Path, *, read_all: bool) -> str | None:
    marker = _get_marker(directory)
    try:
        checksums = msgspec.convert(json.loads(marker.read_bytes() or b"{}"), dict[str, FileChecksum])
    except OSError, ValueError:
        return str(marker)
    is_small = sum(checksum.size for checksum in checksums.values()) <= _MAX_BYTES_ALWAYS_READ
    return find_damaged_file(directory, checksums, read_all=read_all or is_small)


def find_damaged_entries(*categories: str) -> dict[str, str]:
    """Read every file of the entries in these subdirectories. Return one damaged file per entry name."""
    names = (
        f"{category}/{marker.stem}"
        for category in categories
        for marker in sorted((get_cache_directory() / category).glob(f"*{_MARKER_SUFFIX}"))
    )
    return {
        name: file for name in names if (file := _find_damage(get_cache_directory() / name, read_all=True))
    }


def invalidate_entry(name: str) -> None:
    _get_marker(get_cache_directory() / name).unlink(missing_ok=True)


def ensure_cached_directory(name: str, populate: Callable[[Path], object]) -> Path:
    """Return the cache directory `name`, calling `populate` on it in place if it is missing or incomplete."""
    directory = get_cache_directory() / name
    if is_cached(name):
        return directory

    directory.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        if not is_cached(name):
            invalidate_entry(name)
            shutil.rmtree(directory, ignore_errors=True)
            directory.mkdir()
            populate(directory)
            _write_marker(directory)
    return directory


def _get_marker(directory: Path) -> Path:
    return Path(f"{directory}{_MARKER_SUFFIX}")


def _write_marker(directory: Path) -> None:
    write_atomically(_get_marker(directory), json.dumps(compute_checksums(directory)))
