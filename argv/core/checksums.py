"""The checksums of a directory's files, for detecting truncated, modified or missing ones."""

import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_BLOCK_BYTES = 1 << 20


class FileChecksum(NamedTuple):
    size: int
    mtime_seconds: int  # an archive or a container image may drop the fraction
    crc32: int


def compute_checksums(directory: Path) -> dict[str, FileChecksum]:
    """Return the checksum of each regular file by relative path. Git's metadata changes, so is excluded."""
    checksums = {}
    for parent, subdirectories, names in directory.walk():
        subdirectories[:] = [name for name in subdirectories if name != ".git"]
        for file in (parent / name for name in names):
            if file.is_file(follow_symlinks=False):
                status = file.stat()
                checksum = FileChecksum(status.st_size, int(status.st_mtime), _compute_crc32(file))
                checksums[str(file.relative_to(directory))] = checksum
    return checksums


def find_damaged_file(
    directory: Path, checksums: Mapping[str, FileChecksum], *, read_all: bool
) -> str | None:
    """Return the first path whose file differs from `checksums`.

    Unless `read_all` is set, a file whose size and modification time are unchanged is not read.
    """
    for path, expected in checksums.items():
        file = f"{directory}/{path}"
        try:
            status = os.stat(file)  # noqa: PTH116 (a Path costs more than the call)
            must_read = read_all or int(status.st_mtime) != expected.mtime_seconds
            if status.st_size != expected.size or (
                must_read and _compute_crc32(Path(file)) != expected.crc32
            ):
                return path
        except OSError:
            return path
    return None


def _compute_crc32(file: Path) -> int:
    crc32 = 0
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES):
            crc32 = zlib.crc32(block, crc32)
    return crc32
