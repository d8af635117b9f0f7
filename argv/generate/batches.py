"""The slicing stage. A worker keeps its project open in javac from one batch of files to the next."""

import hashlib
import os
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from posixpath import commonpath

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError, SetupError
from argv.core.outcome import Skipped
from argv.generate.candidates import Candidate, generate_candidates
from argv.generate.codebase import Codebase, ListedFile
from argv.generate.scan import read_source
from argv.generate.settings import GenerateSettings
from argv.generate.specifications.catalog import UnitTestIndex
from argv.generate.specifications.unit_tests import UnitTestFile
from argv.java.service import JavaError, JvmTerminated, cache_per_thread
from argv.sources.directories import compute_file_digest
from argv.sources.project import Project

BATCH_FILES = 12
MAX_LOADED_BYTES = 8 << 20  # of attributed source; above it the project is reopened to bound memory


class SliceBatch(Struct, frozen=True):
    """`project` lists no files, so that a change to an unrelated file does not invalidate this batch."""

    project: Project
    listing: tuple[ListedFile, ...]
    origins: tuple[tuple[str, str], ...]  # path and digest
    settings: GenerateSettings
    revision: str = ""  # of the files that an earlier result of this batch depended on
    tests: dict[str, tuple[UnitTestFile, ...]] = {}  # by the path of an origin


class FileSliceResult(Struct, frozen=True):
    """The candidates of one file, or the reason why it was skipped."""

    candidates: tuple[Candidate, ...]
    skipped: Skipped | None = None


class SliceBatchResult(Struct, frozen=True):
    file_results: tuple[FileSliceResult, ...]
    depends_on: dict[str, str]  # digests by path


def create_batches(
    project: Project,
    listing: Sequence[ListedFile],
    origins: Iterable[str],
    settings: GenerateSettings,
    tests: UnitTestIndex,
) -> Iterator[SliceBatch]:
    """Group `origins` into batches.

    If several modules declare one class, each origin sees the nearest one.
    """
    paths_by_class = defaultdict(list)
    for file in listing:
        for name in file.classes:
            paths_by_class[name].append(file.path)
    conflicting_paths = [paths for paths in paths_by_class.values() if len(paths) > 1]

    def get_visibility_key(origin: str) -> tuple[str, frozenset[str]]:
        nearest = (
            max(paths, key=lambda path: len(commonpath([path, origin]))) for paths in conflicting_paths
        )
        others = {
            path
            for paths, best in zip(conflicting_paths, nearest, strict=True)
            for path in paths
            if path != best
        }
        return origin.rpartition("/")[0], frozenset(others)

    classes_by_path = {file.path: file.classes for file in listing}
    project_without_files = replace(project, files={})
    for (_, hidden_paths), group in groupby(origins, get_visibility_key):
        visible_files, paths = tuple(file for file in listing if file.path not in hidden_paths), list(group)
        for start in range(0, len(paths), BATCH_FILES):
            batch_origins = tuple((path, project.files[path]) for path in paths[start : start + BATCH_FILES])
            batch_tests = {path: tests.find_tests(classes_by_path[path]) for path, _ in batch_origins}
            yield SliceBatch(project_without_files, visible_files, batch_origins, settings, tests=batch_tests)


def revise_stale_batch(
    batch: SliceBatch, result: SliceBatchResult, digests: Mapping[str, str]
) -> SliceBatch | None:
    """Return the batch to run instead of `batch` if its journaled `result` is stale, else None."""
    if all(digests.get(path) == digest for path, digest in result.depends_on.items()):
        return None
    current_digests = [(path, digests.get(path)) for path in result.depends_on]
    return replace(
        batch, revision=hashlib.sha256(repr((batch.revision, current_digests)).encode()).hexdigest()
    )


@dataclass
class _CodebaseCache:
    key: object = None
    codebase: Codebase | None = None


@cache_per_thread
def _get_codebase_cache() -> _CodebaseCache:
    return _CodebaseCache()


def _load_codebase(batch: SliceBatch, key: object) -> Codebase:
    current = _get_codebase_cache()
    if current.codebase is None or current.key != key or current.codebase.loaded_bytes > MAX_LOADED_BYTES:
        current.codebase = None
        current.key, current.codebase = key, Codebase(partial(read_source, batch.project.root), batch.listing)
    return current.codebase


def _get_file_stamp(root: str, path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(f"{root}/{path}")  # noqa: PTH116 (a Path costs more than the call)
        return status.st_mtime_ns, status.st_size
    return None


def slice_batch(batch: SliceBatch) -> SliceBatchResult:
    root = batch.project.root
    key = (root, batch.listing, [_get_file_stamp(root, file.path) for file in batch.listing])
    file_results, dependencies = [], set()
    for path, _ in batch.origins:
        codebase = _load_codebase(batch, key)
        codebase.dependencies = set()
        file_results.append(_slice_file(codebase, batch, path))
        dependencies |= codebase.dependencies
    return SliceBatchResult(
        tuple(file_results), {path: compute_file_digest(Path(root, path)) for path in sorted(dependencies)}
    )


def _slice_file(codebase: Codebase, batch: SliceBatch, path: str) -> FileSliceResult:
    try:
        outcome = generate_candidates(
            codebase, batch.project, path, batch.settings, batch.tests.get(path, ())
        )
    except RecursionError:
        outcome = Skipped("nested too deeply")
    except InputError as error:
        outcome = Skipped("unreadable", str(error))
    except JavaError as error:
        _get_codebase_cache().codebase = None
        outcome = Skipped("javac failed", " ".join(str(error).split()[:12]))
    except JvmTerminated, SetupError, KeyboardInterrupt:
        _get_codebase_cache().codebase = None
        raise
    except Exception:  # a failure in one file must not abort the batch
        outcome = Skipped("internal error", traceback.format_exc(limit=-3))
    return FileSliceResult((), outcome) if isinstance(outcome, Skipped) else FileSliceResult(tuple(outcome))
