"""Named sets of runs, in which each task counts once per tool and property."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from benchexec.result import CATEGORY_ERROR
from msgspec.structs import replace

from argv.benchexec.results import VerifierRun, read_runs
from argv.core.errors import InputError
from argv.core.files import parse_named_path

ALL = "all"

_MAX_STATUSES_SHOWN = 5


def read_sets(arguments: Iterable[str]) -> dict[str, list[VerifierRun]]:
    """Return the runs of each `[NAME=]PATH`. Unnamed paths form one set, unless other paths have names."""
    named_paths = [parse_named_path(argument) for argument in arguments]
    if not named_paths:
        raise InputError("name at least one result file, or a directory of them")
    has_names = any(name for name, _ in named_paths)
    sets: dict[str, list[VerifierRun]] = defaultdict(list)
    for name, path in named_paths:
        sets[name or (path if has_names else ALL)] += read_runs(Path(path))
    if ALL in sets and len(sets) > 1:
        raise InputError(f"the name '{ALL}' stands for all sets together; give that set another")
    return dict(sets)


def filter_scorable_runs(
    sets: Mapping[str, list[VerifierRun]],
) -> tuple[dict[str, list[VerifierRun]], list[str]]:
    """Return `sets` without the runs that cannot or must not be scored, and notes on the excluded runs."""
    ambiguous = {tool for runs in sets.values() for tool in _find_ambiguous_tools(runs)}
    scorable_sets, notes = {}, []
    for name, runs in sets.items():
        newest = deduplicate_runs(
            [_qualify_tool_name(run) if run.setup.tool in ambiguous else run for run in runs]
        )
        finished_runs = [run for run in newest if run.status]
        unrecognized_runs = [run for run in finished_runs if not _is_interpretable(run)]
        scorable_sets[name] = [run for run in finished_runs if run.is_labeled and _is_interpretable(run)]
        executions = {(run.setup, run.task, run.property) for run in runs if run.status}
        counts = {
            "never ended": sum(not run.status for run in newest),
            "no expected verdict": sum(
                not run.is_labeled and _is_interpretable(run) for run in finished_runs
            ),
            f"unrecognized status {_list_statuses(unrecognized_runs)}": len(unrecognized_runs),
            "repeated later": len(executions) - len(finished_runs),
        }
        set_suffix = "" if name == ALL else f" of {name}"
        notes += [
            f"Runs left out{set_suffix} ({reason}): {count:,}." for reason, count in counts.items() if count
        ]
        if not scorable_sets[name]:
            reasons = ", ".join(f"{reason}: {count:,}" for reason, count in counts.items() if count)
            raise InputError(
                f"no run{set_suffix} has both a result and an expected verdict ({reasons or 'no runs'})"
            )
        notes += _describe_undecided_runs(scorable_sets[name], set_suffix)
    return scorable_sets, [*notes, *_describe_setup_differences(scorable_sets)]


def _is_interpretable(run: VerifierRun) -> bool:
    """A tool-info module may name its own errors, which BenchExec then categorizes as such."""
    return run.has_known_status() or run.category == CATEGORY_ERROR


def _list_statuses(runs: list[VerifierRun]) -> str:
    counts = Counter(run.status for run in runs)
    statuses = [repr(status) for status, _ in counts.most_common(_MAX_STATUSES_SHOWN)]
    return ", ".join(statuses) + (" and others" if len(counts) > len(statuses) else "")


def _describe_undecided_runs(runs: list[VerifierRun], set_suffix: str) -> Iterator[str]:
    if error_runs := [run for run in runs if not run.has_known_status()]:
        yield (
            f"Runs{set_suffix} counted as errors by their category alone "
            f"(unrecognized status {_list_statuses(error_runs)}): {len(error_runs):,}."
        )
    if count := sum(run.expected is None for run in runs):
        yield (
            f"Undecided runs{set_suffix} whose result file predates expected verdicts: {count:,}. "
            "Rows with such runs have no UI-Recall, UI-Specificity or UI-F1-Score."
        )


def deduplicate_runs(runs: Iterable[VerifierRun]) -> list[VerifierRun]:
    """Return the newest finished run of each tool, task and property."""
    sorted_runs = sorted(runs, key=lambda run: (bool(run.status), run.setup.started))
    newest = {(run.setup.tool, run.task, run.property): run for run in sorted_runs}
    return [newest[key] for key in sorted(newest)]


def _find_ambiguous_tools(runs: list[VerifierRun]) -> set[str]:
    """Return the tools that ran the same task in two versions or configurations."""
    distinct = {
        (run.setup.tool, run.task, run.property, run.setup.version, run.setup.options) for run in runs
    }
    return {key[0] for key, count in Counter(entry[:3] for entry in distinct).items() if count > 1}


def _qualify_tool_name(run: VerifierRun) -> VerifierRun:
    label = " ".join(filter(None, (run.setup.tool, run.setup.version, run.setup.options)))
    return replace(run, setup=replace(run.setup, tool=label))


def _describe_setup_differences(sets: Mapping[str, list[VerifierRun]]) -> Iterator[str]:
    setups = {run.setup for runs in sets.values() for run in runs}
    if len(limits := sorted({setup.limits or "none" for setup in setups})) > 1:
        yield f"The runs had different limits: {'; '.join(limits)}."
    if len({frozenset(run.setup.tool for run in runs) for runs in sets.values()}) > 1:
        yield "The sets were not run with the same tools: compare them by tool, not cumulatively."
