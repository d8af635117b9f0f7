"""`argv features`: feature coverage, and its gate."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

from argv.core.errors import InputError, require_at_least
from argv.core.files import PathGroups, StrPath, parse_named_path, to_group_arguments, to_path_list
from argv.core.outcome import Skipped
from argv.features import coverage, gate
from argv.features.baseline import collect_baseline_tasks
from argv.features.batch_analysis import MemberBatch, MemberFeatures, analyze_batch
from argv.features.codebook import NAMES, resolve_names
from argv.features.groups import DEFAULT_GROUP_NAME, Per, find_members
from argv.features.index_statistics import is_index, read_index_statistics
from argv.features.report import FeatureReport
lazy from argv.execution.runner import Runner

logger = logging.getLogger(__name__)

_ARG_V_DIRECTORY = "argv-tasks"
_CLUSTER_BATCH_SIZE = 500
_MIN_PARALLEL_MEMBERS = 1000  # below it, starting workers costs more than they save


def features(
    paths: PathGroups,
    *,
    per: str | None = None,
    reachable: bool = False,
    show: str | Iterable[str] = (),
    with_corpus: bool = False,
    corpus_per: str | None = None,
    blind_spots: bool = False,
    check: StrPath | Iterable[StrPath] = (),
    write_baseline: StrPath | None = None,
    exclude: Iterable[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> FeatureReport:
    """Count features in each `[NAME=]PATH`: per task where there are definitions, and otherwise per file.

    `paths` may be a dict from each group's name to its paths, and a path may be an index. `corpus_per` is the
    unit for indexes and the shipped corpus. `check` names check files and baselines, which hold for all
    groups together. If one fails, no baseline is written.
    """
    if jobs is not None:
        require_at_least("--jobs", jobs, 1)
    shown_features = NAMES if "all" in to_path_list(show) else resolve_names(show)
    checks = [gate.read_check_file(path) for path in to_path_list(check)]
    unit, reachable = _resolve_counting_mode(per, reachable, checks)
    if write_baseline is not None:
        gate.require_baseline_or_empty(write_baseline)
    index_unit = _parse_unit("--corpus-per", corpus_per) or (None if reachable else unit) or "task"
    named_paths = _parse_named_paths(to_group_arguments(paths))
    members = find_members(
        [pair for pair in named_paths if not is_index(pair[1])], unit, to_path_list(exclude)
    )
    results, unreadable = _analyze_members(
        MemberBatch(tuple(members), reachable, shown_features), jobs, scheduler
    )
    _report_unreadable(results, unreadable, strict=not checks, baseline=write_baseline is not None)
    index_paths = [(name, path) for name, path in dict.fromkeys(named_paths) if is_index(path)]
    units = _get_units_by_group(
        [
            *((member.group, member.per) for member in members),
            *((name, index_unit) for name, _ in index_paths),
        ]
    )
    groups = [
        _compute_group_coverage(name, results, index_paths, index_unit, reachable)
        for name in dict.fromkeys(name for name, _ in named_paths)
    ]
    suite = coverage.merge_coverages(DEFAULT_GROUP_NAME, groups)
    tasks = collect_baseline_tasks(members, results) if checks or write_baseline is not None else {}
    verdict = gate.evaluate_gate(suite, tasks, checks, len(unreadable)) if checks else None
    if write_baseline is not None and (verdict is None or verdict.passed):
        kinds = {member.per for member in members}
        gate.write_baseline(write_baseline, suite, tasks, kinds.pop() if len(kinds) == 1 else None, reachable)
        logger.info("Wrote the baseline %s", write_baseline)
    if with_corpus or (blind_spots and len(groups) == 1):
        groups += _load_shipped_groups(index_unit, reachable)
        units = {group.name: units.get(group.name, index_unit) for group in groups}
    spots = (
        tuple(coverage.find_blind_spots(groups[0], coverage.merge_coverages("corpus", groups[1:])))
        if blind_spots
        else None
    )
    return FeatureReport(NAMES, reachable, tuple(groups), units, results, unreadable, spots, verdict)


def _parse_named_paths(arguments: Sequence[str]) -> list[tuple[str, str]]:
    """Return (group name, path) pairs. Unnamed paths form one group, unless other paths have names."""
    if not arguments:
        raise InputError("name at least one directory, Java file or task")
    named = [parse_named_path(argument) for argument in arguments]
    any_name = any(name for name, _ in named)
    return [(name or (path if any_name else DEFAULT_GROUP_NAME), path) for name, path in named]


def _parse_unit(option: str, value: str | None) -> Per | None:
    units: dict[str | None, Per | None] = {None: None, "task": "task", "file": "file"}
    if value not in units:
        raise InputError(f"{option} must be task or file, not '{value}'")
    return units[value]


def _resolve_counting_mode(
    per: str | None, reachable: bool, checks: list[gate.CheckFile]
) -> tuple[Per | None, bool]:
    """Return the unit and the `reachable` flag. A check file supplies those that the user did not set."""
    unit = _parse_unit("--per", per)
    reach: bool | None = reachable or None
    for file in checks:
        unit, reach = unit or file.per, file.reachable if reach is None else reach
        if file.per not in (None, unit):
            raise InputError(f"{file.path}: its figures are per {file.per}, not per {unit}")
        if file.reachable not in (None, reach):
            raise InputError(
                f"{file.path}: its figures are counted {'with' if file.reachable else 'without'} --reachable"
            )
    return unit, bool(reach)


def _analyze_members(
    all_members: MemberBatch, jobs: int | None, scheduler: str | None
) -> tuple[tuple[MemberFeatures, ...], tuple[MemberFeatures, ...]]:
    if jobs is None and len(all_members.members) < _MIN_PARALLEL_MEMBERS:
        jobs = 1
    results = (
        analyze_batch(all_members)
        if jobs == 1 and not scheduler
        else _analyze_in_parallel(all_members, jobs, scheduler)
    )
    return tuple(r for r in results if r.problem is None), tuple(r for r in results if r.problem is not None)


def _analyze_in_parallel(
    all_members: MemberBatch, jobs: int | None, scheduler: str | None
) -> list[MemberFeatures]:
    runner = Runner(jobs, scheduler)
    size = _CLUSTER_BATCH_SIZE if scheduler else -(-len(all_members.members) // (2 * runner.jobs))
    starts = range(0, len(all_members.members), size)
    batches = [
        MemberBatch(all_members.members[start : start + size], all_members.reachable, all_members.show)
        for start in starts
    ]
    results: list[MemberFeatures] = []
    with runner:
        outcomes = runner.map(
            analyze_batch, batches, result_type=list[MemberFeatures], title="Finding features, in batches"
        )
        for batch, outcome in zip(batches, outcomes, strict=True):
            if isinstance(outcome, Skipped):
                outcome = [MemberFeatures(m.group, m.path, problem=outcome.reason) for m in batch.members]
            results += outcome
    return results


def _report_unreadable(
    results: Sequence[MemberFeatures], unreadable: Sequence[MemberFeatures], strict: bool, baseline: bool
) -> None:
    if strict and unreadable and (baseline or not results):
        first, more = unreadable[0], f" (and {len(unreadable) - 1:,} more)" if unreadable[1:] else ""
        raise InputError(
            f"{first.path}: {first.problem}{more}" + ("; no baseline was written" if baseline else "")
        )
    for entry in unreadable:
        logger.warning("Not counted: %s: %s", entry.path, entry.problem)
    if without_main := sum(result.lacks_main for result in results):
        logger.warning("%d of %d have no main, so nothing in them is reachable", without_main, len(results))


def _get_units_by_group(named_units: Iterable[tuple[str, str]]) -> dict[str, str]:
    units: dict[str, str] = {}
    for name, unit in named_units:
        units[name] = unit if units.get(name, unit) == unit else "input"
    return units


def _compute_group_coverage(
    name: str,
    results: Iterable[MemberFeatures],
    index_paths: Iterable[tuple[str, str]],
    index_unit: Per,
    reachable: bool,
) -> coverage.Coverage:
    parts = [coverage.compute_coverage(name, (r.counts or {} for r in results if r.group == name))]
    for group_name, path in index_paths:
        if group_name == name:
            parts += read_index_statistics(Path(path)).get_coverage(index_unit == "file", reachable)
    return coverage.merge_coverages(name, parts)


def _load_shipped_groups(unit: Per, reachable: bool) -> list[coverage.Coverage]:
    """The corpus as in the ARG-V MHE comparison: ARG-V's own tasks, and the rest."""
    figures = read_index_statistics()
    directories = figures.get_coverage(unit == "file", reachable)
    return [
        coverage.merge_coverages(
            f"{figures.title}: ARG-V", (entry for entry in directories if entry.name == _ARG_V_DIRECTORY)
        ),
        coverage.merge_coverages(
            f"{figures.title}: rest", (entry for entry in directories if entry.name != _ARG_V_DIRECTORY)
        ),
    ]
