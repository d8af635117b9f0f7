"""The label stage over many jobs."""

from collections.abc import Iterable
from typing import NamedTuple

from argv.core.outcome import Outcome, Skipped
from argv.execution.runner import Runner
from argv.labeling.possible_bugs import PossibleBug
from argv.labeling.stage import LabelJob, LabelProduct, label_and_find_bugs
from argv.tasks.records import TaskRecord


class LabeledCandidate(NamedTuple):
    outcome: Outcome[TaskRecord]
    possible_bugs: list[PossibleBug]


def run_label_jobs(runner: Runner, jobs: Iterable[LabelJob], title: str) -> list[LabeledCandidate]:
    return [
        LabeledCandidate(product, [])
        if isinstance(product, Skipped)
        else LabeledCandidate(product.outcome, product.possible_bugs)
        for product in runner.map(label_and_find_bugs, jobs, result_type=LabelProduct, title=title)
    ]
