"""Compare results with evidence files: refuted answers, and variants against their originals."""

import os
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from argv.benchexec.results import VerifierRun
from argv.core.errors import InputError
from argv.tasks.evidence import find_evidence_path
from argv.tasks.reader import Task, read_task
from argv.tasks.records import EvidenceKind, Input, TaskMetadata


class Contradiction(Struct, frozen=True):
    """An answer that contradicts a verdict with evidence: a bug report for the verifier's authors."""

    tool: str
    task: str
    property: str
    answer: bool
    by: EvidenceKind
    inputs: tuple[Input, ...] | None
    evidence: str
    cause: str


class RewriteEffect(Struct, frozen=True):
    """How a tool's answers on the variants of one rewrite differ from those on their originals.

    `flipped` went from true to false or back, `lost` from an answer to none, `gained` the other way.
    `time_ratio` is the median of the variant's runtime over the original's, where both were answered.
    """

    tool: str
    rewrite: str
    pairs: int
    unchanged: int
    flipped: int
    lost: int
    gained: int
    time_ratio: float | None
    changed: tuple[str, ...]


class TaskEvidence(NamedTuple):
    metadata: TaskMetadata
    path: Path


def read_task_evidence(runs: Iterable[VerifierRun]) -> tuple[dict[str, TaskEvidence], list[str]]:
    """Return the evidence of the tasks on this machine, by location, and notes on unreadable evidence."""
    evidence_by_location, notes = {}, []
    for location in sorted({run.location for run in runs}):
        evidence = find_evidence_path(Task(location, location, (), {})) if os.path.isfile(location) else None  # noqa: PTH113 (never raises)
        try:
            if evidence:
                evidence_by_location[location] = TaskEvidence(
                    read_task(location).read_record().metadata, evidence
                )
        except InputError as error:
            notes.append(f"Evidence not used: {error}.")
    return evidence_by_location, notes


def find_contradictions(
    runs: Iterable[VerifierRun], evidence_by_location: Mapping[str, TaskEvidence]
) -> Iterator[Contradiction]:
    for run in runs:
        answer = run.get_answer()
        if answer is None or run.is_correct() or run.location not in evidence_by_location:
            continue
        metadata, path = evidence_by_location[run.location]
        evidence = next(
            (
                property_evidence
                for name, property_evidence in metadata.verdicts.items()
                if name == run.property
            ),
            None,
        )
        if evidence and evidence.verdict != answer:
            task, by, inputs = _format_path(Path(run.location)), evidence.by, evidence.inputs
            yield Contradiction(
                run.setup.tool, task, run.property, answer, by, inputs, _format_path(path), run.cause
            )


def _format_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def compute_rewrite_effects(
    runs: list[VerifierRun], evidence_by_location: Mapping[str, TaskEvidence]
) -> tuple[list[RewriteEffect], list[str]]:
    """Return the effect of each rewrite on each tool, and a note on variants whose originals were not run."""
    by_name = {(run.setup.tool, Path(run.task).stem, run.property): run for run in runs}
    pairs: dict[tuple[str, str], list[tuple[VerifierRun, VerifierRun]]] = defaultdict(list)
    unpaired_count = 0
    for run in runs:
        lineage = (
            evidence_by_location[run.location].metadata.lineage
            if run.location in evidence_by_location
            else None
        )
        if lineage is None or lineage.kind != "rewrite":
            continue
        if original := by_name.get((run.setup.tool, lineage.parent, run.property)):
            pairs[run.setup.tool, lineage.change].append((original, run))
        else:
            unpaired_count += 1
    notes = (
        [f"Runs of variants whose originals are not among the results: {unpaired_count:,}."]
        if unpaired_count
        else []
    )
    return [_compute_effect(*key, pairs[key]) for key in sorted(pairs)], notes


def _compute_effect(tool: str, rewrite: str, pairs: list[tuple[VerifierRun, VerifierRun]]) -> RewriteEffect:
    changed = [(old, new) for old, new in pairs if old.get_answer() != new.get_answer()]
    lost, gained = (sum(pair[side].get_answer() is None for pair in changed) for side in (1, 0))
    times = [
        (old.cpu_seconds, new.cpu_seconds)
        if old.cpu_seconds and new.cpu_seconds
        else (old.wall_seconds, new.wall_seconds)
        for old, new in pairs
        if None not in (old.get_answer(), new.get_answer())
    ]
    ratios = [after / before for before, after in times if before and after]
    return RewriteEffect(
        tool=tool,
        rewrite=rewrite,
        pairs=len(pairs),
        unchanged=len(pairs) - len(changed),
        flipped=len(changed) - lost - gained,
        lost=lost,
        gained=gained,
        time_ratio=statistics.median(ratios) if ratios else None,
        changed=tuple(sorted({Path(new.task).stem for _, new in changed})),
    )
