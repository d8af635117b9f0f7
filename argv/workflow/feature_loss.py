"""Which language features each stage of a run loses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from argv.core.files import read_text
from argv.core.tables import format_csv_table
from argv.execution.runner import Runner
from argv.features.codebook import NAMES
from argv.features.coverage import Coverage, compute_coverage
from argv.features.finder import features_of
from argv.java.program import Program
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.sources.project import Project
from argv.tasks.records import TaskRecord

SAMPLE_SIZE = 500  # the number of members of each stage that are analyzed
_MIN_FRACTION = 0.05  # a feature is lost if it had at least this fraction, and keeps under half of it


class FeatureLoss(Struct, frozen=True):
    """The fraction of members that have the feature, before and after this stage."""

    stage: str
    feature: str
    before: float
    after: float


class _ProjectFile(Struct, frozen=True):
    root: str
    path: str
    digest: str


def compute_coverage_by_stage(
    projects: Sequence[Project], stages: Mapping[str, Sequence[TaskRecord]], runner: Runner
) -> list[Coverage]:
    """Return the feature coverage of the projects' files, and then of each stage's tasks."""
    files = [
        _ProjectFile(project.root, *file) for project in projects for file in sorted(project.files.items())
    ]
    members = {"Java files": _sample_evenly(files)} | {
        name: _sample_evenly([d.program for d in s]) for name, s in stages.items()
    }
    all_members = [member for stage_members in members.values() for member in stage_members]
    outcomes = iter(
        list(runner.map(_count_features, all_members, result_type=dict[str, int], title="Counting features"))
    )
    counts = {name: [next(outcomes) for _ in stage_members] for name, stage_members in members.items()}
    return [
        compute_coverage(name, (c for c in stage_members if isinstance(c, dict)))
        for name, stage_members in counts.items()
    ]


def _sample_evenly[T](members: Sequence[T]) -> list[T]:
    count = min(len(members), SAMPLE_SIZE)
    return [members[index * len(members) // count] for index in range(count)]


def _count_features(member: _ProjectFile | Program) -> dict[str, int]:
    if isinstance(member, _ProjectFile):
        member = Program({member.path: read_text(Path(member.root, member.path), MAX_SOURCE_BYTES)})
    return features_of(member)


def find_feature_losses(stages: Sequence[Coverage]) -> Iterator[FeatureLoss]:
    for before, after in pairwise(stages):
        changes = (FeatureLoss(after.name, name, before.ratio(name), after.ratio(name)) for name in NAMES)
        lost = (loss for loss in changes if loss.before >= _MIN_FRACTION and loss.after < loss.before / 2)
        yield from sorted(lost, key=lambda loss: loss.after - loss.before)


def format_coverage_csv(stages: Sequence[Coverage]) -> str:
    rows = ((name, *(round(stage.ratio(name), 3) for stage in stages)) for name in NAMES)
    return format_csv_table(("feature", *(stage.name for stage in stages)), rows)
