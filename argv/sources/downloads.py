"""The cache of downloaded commits, and archive extraction."""

import errno
import gzip
import logging
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO

from argv.core.cache import ensure_cached_directory, get_cache_directory, is_cached
from argv.core.files import MAX_TEXT_BYTES, write_atomically
from argv.sources.directories import is_project_file
from argv.sources.errors import TOO_LARGE, PermanentSourceError, TransientSourceError

log = logging.getLogger(__name__)

MAX_ARCHIVE_MEMBERS = 500_000
_READ_CHUNK_BYTES = 1 << 20
_INVALID_NAME_ERRNOS = (errno.ENAMETOOLONG, errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.EILSEQ)


def download_cached(key: str, max_bytes: int, fetch: Callable[[Path, Path], object]) -> Path:
    """Return the directory with the files of one commit. On a cache miss, `fetch(scratch, tree)` populates
    `tree`.
    """
    name = f"projects/{key}"
    size_marker = get_cache_directory() / f"{name}.over-{max_bytes}"
    if size_marker.exists() and not is_cached(name):
        raise create_size_error(max_bytes)

    def populate_directory(directory: Path) -> None:
        (directory / "tree").mkdir()
        with tempfile.TemporaryDirectory(dir=directory) as scratch:
            fetch(Path(scratch), directory / "tree")

    try:
        return ensure_cached_directory(name, populate_directory) / "tree"
    except PermanentSourceError as error:
        if error.outcome.reason == TOO_LARGE:
            write_atomically(size_marker, "")
        raise


def create_size_error(max_bytes: int) -> PermanentSourceError:
    return PermanentSourceError(TOO_LARGE, f"over {max_bytes >> 20} MB; see --max-download-mb")


def should_extract(path: str, size: int) -> bool:
    return size <= MAX_TEXT_BYTES and is_project_file(path)


def write_extracted_file(tree: Path, path: str, content: bytes) -> None:
    """Write `content` to `path` in `tree`. `should_extract` must have accepted `path`."""
    try:
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_bytes(content)
    except OSError as error:
        if error.errno not in _INVALID_NAME_ERRNOS:
            raise
        log.warning("%r is skipped: %s", path[:200], error.strerror)


def extract_archive(archive: Path, tree: Path, max_bytes: int) -> None:
    """Extract the Java and license files of a tarball with one top-level directory, as GitHub's have."""
    shutil.rmtree(tree)  # remove the partial output of a corrupt archive
    tree.mkdir()
    try:
        with gzip.open(archive) as gzip_file:
            stream = _SizeLimitedStream(gzip_file, max_bytes)
            with tarfile.open(fileobj=stream, mode="r:") as tar:  # type: ignore[call-overload]
                _extract_members(tar, tree)
            while stream.read(_READ_CHUNK_BYTES):  # the checksum comes last
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, RecursionError) as error:
        raise TransientSourceError("the archive is damaged") from error


def _extract_members(tar: tarfile.TarFile, tree: Path) -> None:
    for count, member in enumerate(tar):
        if count == MAX_ARCHIVE_MEMBERS:
            raise PermanentSourceError(TOO_LARGE, f"over {MAX_ARCHIVE_MEMBERS:,} files")
        top, _, path = member.name.removeprefix("./").partition("/")
        escapes = top in ("", "..") or path.startswith("/") or ".." in path.split("/")
        if escapes or (
            is_project_file(path) and not member.isdir() and (not member.isreg() or member.issparse())
        ):
            log.warning("%r is refused: it is a link or leads out of the archive", member.name[:200])
        elif should_extract(path, member.size) and (content := tar.extractfile(member)):
            write_extracted_file(tree, path, content.read())


class _SizeLimitedStream:
    """A stream that raises an error when a read or seek goes past `max_bytes`."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, max_bytes: int) -> None:
        self._stream, self._max_bytes = stream, max_bytes

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MAX_TEXT_BYTES:
            raise tarfile.ReadError("a header is too large")
        data = self._stream.read(size)
        self._check_position(self.tell())
        return data

    def seek(self, position: int) -> int:
        self._check_position(position)
        return self._stream.seek(position)

    def tell(self) -> int:
        return self._stream.tell()

    def _check_position(self, position: int) -> None:
        if position > self._max_bytes:
            raise create_size_error(self._max_bytes)
