"""The result of `argv features`, and its tables."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from argv.core.tables import escape_markdown, format_csv_table, format_markdown_table
from argv.features.baseline import LostTask
from argv.features.batch_analysis import MemberFeatures
from argv.features.codebook import NAMES, STANDARD_NAMES
from argv.features.coverage import BlindSpot, Coverage
from argv.features.gate import GateResult, RequirementResult, rank_failed_checks

_MAX_UNREADABLE_ROWS = 100
_MAX_LOST_TASK_ROWS = 100
_MAX_LOST_FEATURES_SHOWN = 5
_LOSS_LABELS = {"unlisted": "taken out of the set file", "removed": "removed", "changed": "changed"}
_RULE_LABELS = {"ratios": "least ratio", "counts": "least count", "baseline": "baseline"}


class FeatureReport(Struct, frozen=True):
    """`units` says for each group whether its members are tasks or files."""

    features: tuple[str, ...]
    reachable: bool
    groups: tuple[Coverage, ...]
    units: dict[str, str]
    results: tuple[MemberFeatures, ...]
    unreadable: tuple[MemberFeatures, ...]
    blind_spots: tuple[BlindSpot, ...] | None
    gate: GateResult | None


class FeatureTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def format_features_csv(report: FeatureReport, all_features: bool = False, counts: bool = False) -> str:
    """Format `report` as CSV. The default arguments give feature-finder's format."""
    names = NAMES if all_features else STANDARD_NAMES
    rows = []
    for result in report.results:
        feature_counts = [(result.counts or {}).get(name, 0) for name in names]
        rows.append(
            [
                result.path,
                *(feature_counts if counts else ("YES" if count else "NO" for count in feature_counts)),
            ]
        )
    return format_csv_table(("filename", *names), rows)


def build_coverage_table(report: FeatureReport) -> FeatureTable:
    title = "Features" + (" that main can reach" if report.reachable else "")
    sizes = [f"{group.size:,} {report.units[group.name]}{'s' * (group.size != 1)}" for group in report.groups]
    if len(report.groups) > 1:
        header = [f"{group.name} ({size})" for group, size in zip(report.groups, sizes, strict=True)]
        ratios = [
            [name, *(f"{group.ratio(name):.3f}" for group in report.groups)] for name in report.features
        ]
        return FeatureTable(title, ("Feature", *header), ratios)
    (group,) = report.groups
    rows = [
        (name, f"{group.having.get(name, 0):,}", f"{group.ratio(name):.3f}", f"{group.places.get(name, 0):,}")
        for name in report.features
    ]
    return FeatureTable(
        f"{title} in {sizes[0]}", ("Feature", f"{report.units[group.name].title()}s", "Ratio", "Places"), rows
    )


def build_blind_spot_table(report: FeatureReport) -> FeatureTable:
    rows = [(spot.feature, f"{spot.real:.3f}", f"{spot.corpus:.3f}") for spot in report.blind_spots or ()]
    real_unit, *corpus_units = (report.units[group.name] for group in report.groups)
    header = (
        "Feature",
        f"Real code (per {real_unit})",
        f"Corpus (per {' or '.join(sorted(set(corpus_units)))})",
    )
    return FeatureTable("Blind spots" if rows else "No blind spots", header, rows)


def build_gate_tables(report: FeatureReport) -> list[FeatureTable]:
    """Return the unmet requirements, largest fall first, and the lost tasks. Empty without a check file."""
    if (gate := report.gate) is None:
        return []
    failed_checks = rank_failed_checks(gate.checks)
    unlisted_count = sum(task.reason == "unlisted" for task in gate.lost_tasks)
    causes = [f"{len(failed_checks)} of {len(gate.checks)} requirements fell short"] if failed_checks else []
    causes += [f"{unlisted_count:,} taken out of the set file"] if unlisted_count else []
    causes += [f"{len(report.unreadable):,} could not be read"] if report.unreadable else []
    outcome = (
        f"failed: {'; '.join(causes)}"
        if causes
        else f"passed: {len(gate.checks)} of {len(gate.checks)} requirements met"
    )
    rows = [_format_failed_check(check) for check in failed_checks]
    checks_table = FeatureTable(f"Feature check {outcome}", ("Feature", "Rule", "Needs", "Found"), rows)
    return [checks_table, _build_lost_task_table(gate.lost_tasks)] if gate.lost_tasks else [checks_table]


def _format_failed_check(check: RequirementResult) -> tuple[str, ...]:
    values = (f"{n:.4g}" if check.section == "ratios" else f"{n:,}" for n in (check.least, check.found))
    return check.feature, _RULE_LABELS[check.section], *values


def _build_lost_task_table(tasks: Sequence[LostTask]) -> FeatureTable:
    rows = [
        (
            task.task,
            _LOSS_LABELS[task.reason],
            ", ".join(task.features[:_MAX_LOST_FEATURES_SHOWN])
            + (", ..." if task.features[_MAX_LOST_FEATURES_SHOWN:] else ""),
        )
        for task in tasks[:_MAX_LOST_TASK_ROWS]
    ]
    suffix = f"; the first {len(rows)}, and --json has all" if len(rows) < len(tasks) else ""
    return FeatureTable(f"Lost tasks ({len(tasks):,}{suffix})", ("Task", "Cause", "Lost features"), rows)


def format_location_lines(report: FeatureReport) -> list[str]:
    """Return distinct `file:line:column` lines in compiler format, for editor navigation. Tasks may share a
    file.
    """
    lines = (
        f"{location.file}:{location.line}:{location.column}: {name}: {location.code}"
        for result in report.results
        for name, locations in result.places.items()
        for location in locations
    )
    return list(dict.fromkeys(lines))


def format_features_markdown(report: FeatureReport) -> str:
    """Format `report` as a Markdown job summary, with the gate result first."""
    tables = build_gate_tables(report)
    if report.unreadable:
        rows = [(result.path, result.problem) for result in report.unreadable[:_MAX_UNREADABLE_ROWS]]
        tables.append(FeatureTable(f"Could not be read ({len(report.unreadable):,})", ("Path", "Why"), rows))
    tables += [] if report.blind_spots is None else [build_blind_spot_table(report)]
    tables += [build_coverage_table(report)]
    if locations := format_location_lines(report):
        tables.append(FeatureTable("Places", ("Place",), [(line,) for line in locations]))
    return "\n".join(
        f"### {escape_markdown(title)}\n" + (f"\n{format_markdown_table(header, rows)}" if rows else "")
        for title, header, rows in tables
    )
