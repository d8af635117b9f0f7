"""The results that `argv score` computes from sets of runs."""

from collections.abc import Mapping

from msgspec import Struct

from argv.benchexec.evidence_analysis import (
    Contradiction,
    RewriteEffect,
    compute_rewrite_effects,
    find_contradictions,
    read_task_evidence,
)
from argv.benchexec.metrics import MetricsRow, compute_rows
from argv.benchexec.results import VerifierRun
from argv.benchexec.sets import deduplicate_runs, filter_scorable_runs


class Scores(Struct, frozen=True):
    rows: list[MetricsRow]
    rewrites: list[RewriteEffect]
    contradictions: list[Contradiction]
    notes: list[str]


def score_sets(sets: Mapping[str, list[VerifierRun]]) -> Scores:
    scorable_sets, notes = filter_scorable_runs(sets)
    runs = deduplicate_runs(run for runs in scorable_sets.values() for run in runs)
    evidence_by_location, unreadable = read_task_evidence(runs)
    rewrites, unpaired = compute_rewrite_effects(runs, evidence_by_location)
    return Scores(
        list(compute_rows(scorable_sets)),
        rewrites,
        list(find_contradictions(runs, evidence_by_location)),
        notes + unreadable + unpaired,
    )
