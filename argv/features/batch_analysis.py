"""The features of many tasks or files."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from msgspec import Struct, structs

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.core.progress import track_progress
from argv.features.files import FileFeatureFinder
from argv.features.finder import FeatureLocation, FeatureOccurrences, ProgramFeatureFinder
from argv.features.groups import GroupMember
from argv.java.program import Program
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.tasks.reader import read_task

_MAX_CACHED_TEXTS = 1000

logger = logging.getLogger(__name__)


class MemberBatch(Struct, frozen=True):
    """The members for one worker. Adjacent files share their project's classes, so they are analyzed
    together.
    """

    members: tuple[GroupMember, ...]
    reachable: bool
    show: tuple[str, ...]


class MemberFeatures(Struct, frozen=True, omit_defaults=True):
    """The features of one task or file. If `problem` is set, it could not be read and `counts` is None."""

    group: str
    path: str
    counts: dict[str, int] | None = None
    places: dict[str, list[FeatureLocation]] = {}
    lacks_main: bool = False
    problem: str | None = None


def analyze_batch(batch: MemberBatch) -> list[MemberFeatures]:
    analyzer, results = _BatchAnalyzer(batch), []
    with _raise_gc_threshold(), track_progress("Finding features", len(batch.members)) as advance:
        for member in batch.members:
            try:
                results.append(analyzer.analyze_member(member))
            except Exception as error:  # a failure in one file must not abort the batch
                logger.debug("%s failed", member.path, exc_info=True)
                problem = str(error) if isinstance(error, InputError) else f"internal error: {error!r}"
                results.append(
                    MemberFeatures(
                        member.group, member.path, problem=problem.removeprefix(f"{member.path}: ")
                    )
                )
            advance(1)
    return results


class _BatchAnalyzer:
    def __init__(self, batch: MemberBatch) -> None:
        self._batch = batch
        self._file_finder = FileFeatureFinder()
        self._program_finder = ProgramFeatureFinder()
        self._read_source = lru_cache(_MAX_CACHED_TEXTS)(lambda file: read_text(file, MAX_SOURCE_BYTES))

    def analyze_member(self, member: GroupMember) -> MemberFeatures:
        occurrences, paths = (
            self._analyze_task(member.path) if member.per == "task" else self._analyze_file(member.path)
        )
        locations = _collect_locations(occurrences, self._batch.show, paths)
        return MemberFeatures(
            member.group, member.path, occurrences.count_occurrences(), locations, not occurrences.has_main
        )

    def _analyze_file(self, path: str) -> tuple[FeatureOccurrences, dict[str, str]]:
        return self._file_finder.find_features(path, self._batch.reachable), {}

    def _analyze_task(self, path: str) -> tuple[FeatureOccurrences, dict[str, str]]:
        task = read_task(path)
        sources = task.find_sources()
        if not sources:
            raise InputError("its inputs hold no Java file")
        program = Program({key: self._read_source(file) for key, file in sources.items()})
        paths = (
            {key: task.format_source_path(file) for key, file in sources.items()} if self._batch.show else {}
        )
        return self._program_finder.find_features(program, self._batch.reachable), paths


def _collect_locations(
    occurrences: FeatureOccurrences, names: tuple[str, ...], paths: dict[str, str]
) -> dict[str, list[FeatureLocation]]:
    locations_by_feature = {
        name: [structs.replace(p, file=paths.get(p.file, p.file)) for p in occurrences.find_locations(name)]
        for name in names
    }
    return {name: locations for name, locations in locations_by_feature.items() if locations}


@contextmanager
def _raise_gc_threshold() -> Iterator[None]:
    """Run the garbage collector less often: reference counting frees nearly all that a
    traversal allocates.
    """
    previous_thresholds = gc.get_threshold()
    gc.set_threshold(300_000, 50, 2)
    try:
        yield
    finally:
        gc.set_threshold(*previous_thresholds)
