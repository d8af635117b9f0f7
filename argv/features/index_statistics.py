"""The statistics of a corpus index, such as the bundled index of SV-COMP 2026. Reading them does not import
numpy.
"""

from pathlib import Path

from msgspec import Struct

import argv.corpus
from argv.core.errors import InputError
from argv.core.files import read_versioned_json
from argv.features.coverage import Coverage
from argv.tasks.records import Property

BUNDLED_INDEX = Path(argv.corpus.__file__).with_name("index")
STATISTICS_FILE_NAME = "figures.json"
FORMAT = 1


class IndexedTask(Struct, frozen=True, array_like=True):
    """`folder` is the first component of the task's path, relative to the corpus root."""

    name: str
    folder: str
    labels: dict[Property, bool]


class IndexStatistics(Struct, frozen=True):
    """`coverage` has one entry per directory; `reachable` is the same for the code that is reachable from
    `main`. `file_coverage` counts each distinct source file of the tasks, and is empty in an index of 0.3.0.
    """

    format: int
    title: str
    sha256: str  # of all tasks' names and sources
    coverage: tuple[Coverage, ...]
    reachable: tuple[Coverage, ...]
    tasks: tuple[IndexedTask, ...]
    file_coverage: tuple[Coverage, ...] = ()

    def get_coverage(self, per_file: bool, reachable: bool) -> tuple[Coverage, ...]:
        if not per_file:
            return self.reachable if reachable else self.coverage
        if reachable:
            raise InputError(f"the index of {self.title} has --reachable figures per task, not per file")
        if not self.file_coverage:
            raise InputError(
                f"the index of {self.title} has no figures per file; make it again with `argv index`"
            )
        return self.file_coverage


def is_index(path: str) -> bool:
    return Path(path, STATISTICS_FILE_NAME).is_file()


def read_index_statistics(index: Path = BUNDLED_INDEX) -> IndexStatistics:
    return read_versioned_json(index / STATISTICS_FILE_NAME, IndexStatistics, FORMAT)
