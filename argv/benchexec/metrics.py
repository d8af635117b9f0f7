"""Classification metrics of verifiers. The positive class is the verdict `true`."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from benchexec import result
from msgspec import Struct

from argv.benchexec.results import REASONS, VerifierRun
from argv.benchexec.sets import ALL, deduplicate_runs
from argv.core.intervals import Z_95, Interval, compute_wilson_interval
from argv.tasks.records import PROPERTIES


class MetricsRow(Struct, frozen=True):
    """Rates are None where nothing is in the denominator; `ui_` ones count undecided runs in it.

    `intervals` has the 95% confidence interval of each rate and runtime. `misses` splits the wrong and the
    undecided runs by cause. `wall_time` marks runs that were limited or timed by the wall clock.
    `argv_adapter` marks runs of JBMC through argv's adapter instead of the competition's wrapper.
    """

    set: str
    tool: str
    property: str
    tp: int
    fp: int
    tn: int
    fn: int
    undecided: int
    accuracy: float | None
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None
    ui_accuracy: float | None
    ui_recall: float | None
    ui_specificity: float | None
    ui_f1: float | None
    undecidable_rate: float | None
    runtime: float | None
    runtime_without_timeouts: float | None
    score: int
    runs: int
    undecided_by: dict[str, int]
    misses: dict[str, int]
    intervals: dict[str, Interval]
    wall_time: bool
    argv_adapter: bool
    score_normalized: bool  # SV-COMP weights its categories equally; `score` is a plain sum


class _Estimate(NamedTuple):
    value: float
    low: float
    high: float


def compute_rows(sets: Mapping[str, list[VerifierRun]]) -> Iterator[MetricsRow]:
    """Yield a row for each set, tool and property that has runs, and the cumulative rows."""
    combined = {ALL: deduplicate_runs(run for runs in sets.values() for run in runs)} if len(sets) > 1 else {}
    for name, runs in {**sets, **combined}.items():
        for tool in [*sorted({run.setup.tool for run in runs} - {ALL}), ALL]:
            tool_runs = [run for run in runs if tool in (ALL, run.setup.tool)]
            for property in [
                *sorted({run.property for run in tool_runs} - {ALL}, key=get_property_sort_key),
                ALL,
            ]:
                yield _compute_row(
                    name, tool, property, [run for run in tool_runs if property in (ALL, run.property)]
                )


def get_property_sort_key(name: str) -> tuple[int, str]:
    return {property_name: index for index, property_name in enumerate((*PROPERTIES, ALL))}.get(name, 1), name


def _compute_row(name: str, tool: str, property: str, runs: list[VerifierRun]) -> MetricsRow:
    confusion_matrix = Counter((run.get_answer(), run.expected) for run in runs)
    reasons = Counter(run.get_undecided_reason() for run in runs)
    wall_time = any(run.setup.wall_limited for run in runs) or not any(run.cpu_seconds for run in runs)
    estimates = _compute_estimates(runs, wall_time)
    return MetricsRow(
        set=name,
        tool=tool,
        property=property,
        tp=confusion_matrix[True, True],
        fp=confusion_matrix[True, False],
        tn=confusion_matrix[False, False],
        fn=confusion_matrix[False, True],
        undecided=len(runs) - reasons[None],
        **{metric: estimate.value if estimate else None for metric, estimate in estimates.items()},
        score=sum(map(_compute_score, runs)),
        runs=len(runs),
        undecided_by={reason: reasons[reason] for reason in REASONS},
        misses=dict(sorted(Counter(classify_miss(run) for run in runs if not run.is_correct()).items())),
        intervals={
            metric: (estimate.low, estimate.high) for metric, estimate in estimates.items() if estimate
        },
        wall_time=wall_time and any(run.setup.wall_limited or run.wall_seconds for run in runs),
        argv_adapter=any(run.setup.uses_argv_adapter for run in runs),
        score_normalized=False,
    )


def classify_miss(run: VerifierRun) -> str:
    reason = run.get_undecided_reason()
    return reason if reason in ("timeout", "out of memory") else run.cause or reason or "wrong answer"


def _compute_estimates(runs: list[VerifierRun], wall_time: bool) -> dict[str, _Estimate | None]:
    decided = [run for run in runs if run.get_answer() is not None]
    labeled_runs = runs if all(run.expected is not None for run in runs) else []
    precision = _estimate_proportion([run for run in decided if run.get_answer()])
    recall, ui_recall = (
        _estimate_proportion([run for run in subset if run.expected]) for subset in (decided, labeled_runs)
    )
    return {
        "accuracy": _estimate_proportion(decided),
        "precision": precision,
        "recall": recall,
        "specificity": _estimate_proportion([run for run in decided if not run.expected]),
        "f1": _compute_harmonic_mean(precision, recall),
        "ui_accuracy": _estimate_proportion(runs),
        "ui_recall": ui_recall,
        "ui_specificity": _estimate_proportion([run for run in labeled_runs if not run.expected]),
        "ui_f1": _compute_harmonic_mean(precision, ui_recall),
        "undecidable_rate": _estimate_proportion(runs, lambda run: run.get_answer() is None),
        "runtime": _estimate_mean_time(runs, wall_time),
        "runtime_without_timeouts": _estimate_mean_time(
            [r for r in runs if r.get_undecided_reason() != "timeout"], wall_time
        ),
    }


def _count_distinct_tasks(runs: Sequence[VerifierRun]) -> int:
    """Return the sample size for intervals: runs on the same task are not independent."""
    return len({run.task for run in runs})


def _estimate_proportion(
    runs: Sequence[VerifierRun], predicate: Callable[[VerifierRun], bool] = VerifierRun.is_correct
) -> _Estimate | None:
    """Estimate the proportion of `runs` that satisfy `predicate`."""
    if not runs:
        return None
    proportion = sum(map(predicate, runs)) / len(runs)
    return _Estimate(proportion, *compute_wilson_interval(proportion, _count_distinct_tasks(runs)))


def _compute_harmonic_mean(first: _Estimate | None, second: _Estimate | None) -> _Estimate | None:
    if first is None or second is None:
        return None
    return _Estimate(*(2 * a * b / (a + b) if a + b else 0.0 for a, b in zip(first, second, strict=True)))


def _estimate_mean_time(runs: Sequence[VerifierRun], wall_time: bool) -> _Estimate | None:
    times = [t for run in runs if (t := run.wall_seconds if wall_time else run.cpu_seconds) is not None]
    if not times:
        return None
    mean = statistics.fmean(times)
    variance = math.fsum((time - mean) ** 2 for time in times) / max(len(times) - 1, 1)
    radius = Z_95 * math.sqrt(variance / _count_distinct_tasks(runs))
    return _Estimate(mean, max(0.0, mean - radius), mean + radius)


def _compute_score(run: VerifierRun) -> int:
    """Return the SV-COMP score of `run`. An answer with an unconfirmed witness scores 0."""
    if run.get_answer() is None or run.category == result.CATEGORY_CORRECT_UNCONFIRMED:
        return 0
    category = result.CATEGORY_CORRECT if run.is_correct() else result.CATEGORY_WRONG
    return int(result.Property(None, True, run.property).compute_score(category, run.status))
