"""Cached copies of the files whose paths are not UTF-8, which BenchExec can neither record nor mount.

A copy lies at its original's percent-encoded absolute path, so relative paths between copies still hold.
"""

import hashlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, unquote

from argv.core.cache import ensure_cached_directory, get_cache_directory
from argv.core.files import escape_surrogates, find_files

_CACHE_CATEGORY = "staged"


def get_staging_directory() -> Path:
    return get_cache_directory() / _CACHE_CATEGORY


def is_utf8(text: str) -> bool:
    return escape_surrogates(text) == text


def stage_paths(paths: Sequence[str]) -> list[str]:
    """Return the absolute `paths` if all are UTF-8, or else the paths of copies of them all."""
    if all(map(is_utf8, paths)):
        return list(paths)
    relative_paths = [_encode_path(path).lstrip("/") for path in paths]

    def copy_files(directory: Path) -> None:
        for path, relative_path in zip(paths, relative_paths, strict=True):
            (directory / relative_path).parent.mkdir(parents=True, exist_ok=True)
            if Path(path).is_dir():
                shutil.copytree(
                    path, directory / relative_path, ignore_dangling_symlinks=True, dirs_exist_ok=True
                )
            else:
                shutil.copy(path, directory / relative_path)

    digest = hashlib.sha256(ascii([(path, stat_files(Path(path))) for path in paths]).encode()).hexdigest()
    directory = ensure_cached_directory(f"{_CACHE_CATEGORY}/{digest[:16]}", copy_files)
    return [str(directory / relative_path) for relative_path in relative_paths]


def stat_files(root: Path) -> dict[str, tuple[int, int]]:
    """Return the size and the modification time of each file under `root`."""
    files = (file for file in find_files(root, "") if file.exists())
    return {str(file): (file.stat().st_size, file.stat().st_mtime_ns) for file in files}


def find_original_path(path: str) -> str | None:
    """Return the path that `stage_paths` copied to `path`, or None if `path` is not such a copy."""
    prefix = f"{get_staging_directory()}/"
    if not path.startswith(prefix):
        return None
    return "/" + unquote(path.removeprefix(prefix).partition("/")[2], errors="surrogateescape")


def _encode_path(path: str) -> str:
    return "".join(c if c != "%" and is_utf8(c) else quote(os.fsencode(c)) for c in path)
