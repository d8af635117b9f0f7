"""Check files, which set minimum feature ratios and counts for a suite, and baselines, which are check files
too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, get_args

from msgspec import Struct, ValidationError, convert
lazy import yaml

from argv.core.errors import InputError
from argv.core.files import StrPath, read_text, read_yaml, write_atomically
from argv.features.baseline import BaselineTask, LostTask, find_lost_tasks
from argv.features.codebook import NAMES, resolve_name
from argv.features.coverage import Coverage
from argv.features.groups import Per

type Section = Literal["ratios", "counts", "baseline"]

_SECTIONS: tuple[Section, ...] = get_args(Section.__value__)
_SETTINGS = ("per", "reachable")
_TASK_SECTIONS = {"tasks in the set file": True, "other tasks": False}  # with `BaselineTask.is_listed`
_RATIO = re.compile(r"(\d*[.,]?\d+(?:e-\d{1,3})?)\s*(%?)")


class FeatureRequirement(Struct, frozen=True):
    """`least` is a fraction of the tasks if `section` is `ratios`, and otherwise a task count."""

    feature: str
    section: Section
    least: float


class CheckFile(Struct, frozen=True):
    """`per` and `reachable` specify how features must be counted, or are None if the file
    does not set them.
    """

    path: str
    requirements: tuple[FeatureRequirement, ...]
    per: Per | None
    reachable: bool | None
    tasks: dict[str, BaselineTask]  # of a baseline


class RequirementResult(FeatureRequirement, frozen=True):
    found: float
    met: bool


class GateResult(Struct, frozen=True):
    """`passed` is true if every requirement is met, every file is readable and no task left the set file."""

    passed: bool
    checks: tuple[RequirementResult, ...]
    lost_tasks: tuple[LostTask, ...]


def evaluate_gate(
    suite: Coverage, tasks: Mapping[str, BaselineTask], files: Sequence[CheckFile], unreadable_count: int
) -> GateResult:
    checks = []
    for expected in (requirement for file in files for requirement in file.requirements):
        actual = (
            suite.ratio(expected.feature)
            if expected.section == "ratios"
            else suite.having.get(expected.feature, 0)
        )
        checks.append(
            RequirementResult(
                expected.feature, expected.section, expected.least, actual, actual >= expected.least
            )
        )
    failed_checks = rank_failed_checks(checks)
    failed_features = dict.fromkeys(check.feature for check in failed_checks)
    baseline_tasks = {name: task for file in files for name, task in file.tasks.items()}
    lost_tasks = find_lost_tasks(baseline_tasks, tasks, failed_features)
    return GateResult(not (unreadable_count or failed_checks or lost_tasks), tuple(checks), tuple(lost_tasks))


def rank_failed_checks(checks: Iterable[RequirementResult]) -> list[RequirementResult]:
    """Return the unmet `checks`, largest relative shortfall first, then largest absolute shortfall."""
    failed_checks = (check for check in checks if not check.met)
    return sorted(failed_checks, key=lambda check: (check.found / check.least, check.found - check.least))


def read_check_file(path: StrPath) -> CheckFile:
    document = read_yaml(path)
    try:
        _reject_duplicate_keys(read_text(path))
        entries = _parse_entries(document)
        requirements = tuple(
            r for key, value in entries if key in _SECTIONS for r in _parse_section(key, value)
        )
        if not requirements:
            raise InputError("it requires nothing; list features under `ratios:` or `counts:`")
        return CheckFile(
            str(path), requirements, *_parse_settings(dict(entries)), _parse_tasks(dict(entries))
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _reject_duplicate_keys(text: str) -> None:
    """Raise InputError on a duplicate key: YAML keeps only the last one, which would silently drop a
    requirement.
    """
    root = yaml.compose(text, yaml.CSafeLoader)
    section_nodes = [value for _, value in root.value] if isinstance(root, yaml.MappingNode) else []
    for mapping in (node for node in (root, *section_nodes) if isinstance(node, yaml.MappingNode)):
        keys = Counter(key.value for key, _ in mapping.value if isinstance(key, yaml.ScalarNode))
        if duplicate_key := next((key for key, count in keys.items() if count > 1), None):
            raise InputError(f"'{duplicate_key[:80]}' is given twice")


def _parse_entries(document: object) -> list[tuple[Any, Any]]:
    if not isinstance(document, dict | None):
        raise InputError("not a check file, which is YAML with `ratios:`, `counts:` or `baseline:`")
    entries = [(str(key).strip().lower(), value) for key, value in (document or {}).items()]
    for key, _ in entries:
        if key not in (*_SECTIONS, *_SETTINGS, *_TASK_SECTIONS):
            raise InputError(
                f"unknown key '{key[:80]}'; features belong under `ratios:`, `counts:` or `baseline:`"
            )
    return entries


def _parse_settings(entries: dict[str, Any]) -> tuple[Per | None, bool | None]:
    per, reachable = entries.get("per"), entries.get("reachable")
    kind = next(
        (kind for kind in get_args(Per.__value__) if isinstance(per, str) and per.lower() == kind), None
    )
    if per is not None and kind is None:
        raise InputError("`per` must be task or file")
    if not isinstance(reachable, bool | None):
        raise InputError("`reachable` must be true or false")
    return kind, reachable


def _parse_tasks(entries: dict[str, Any]) -> dict[str, BaselineTask]:
    tasks: dict[str, BaselineTask] = {}
    for section, is_listed in _TASK_SECTIONS.items():
        try:
            features_by_task = convert(entries.get(section) or {}, dict[str, frozenset[str]])
        except ValidationError as error:
            raise InputError(f"`{section}:` must hold lines such as `group/Task.yml: [loops]`") from error
        tasks |= {name: BaselineTask(features, is_listed) for name, features in features_by_task.items()}
    return tasks


def _parse_section(section: Section, entries: object) -> list[FeatureRequirement]:
    if not isinstance(entries, dict | None):
        raise InputError(
            f"`{section}:` must hold lines such as `lambdas: {'5%' if section == 'ratios' else 5}`"
        )
    feature_values = ((resolve_name(str(name)), value) for name, value in (entries or {}).items())
    return [
        FeatureRequirement(feature, section, _parse_minimum(section, feature, value))
        for feature, value in feature_values
    ]


def _parse_minimum(section: Section, feature: str, value: object) -> float:
    text = str(value).strip()[:40] if isinstance(value, str | int | float) else ""
    if section != "ratios":
        if not text.isdecimal():
            raise InputError(
                f"the count of {feature} must be a whole number, not '{text}'; "
                "fractions belong under `ratios:`"
            )
        return int(text)
    match = _RATIO.fullmatch(text)
    ratio = float(Fraction(match[1].replace(",", ".")) / (100 if match[2] else 1)) if match else -1
    if not 0 <= ratio <= 1:
        raise InputError(
            f"the ratio of {feature} must be from 0 to 1, or a percentage such as 5%, not '{text}'"
        )
    return ratio


def require_baseline_or_empty(path: StrPath) -> None:
    """Raise InputError unless `path` is missing, empty or a baseline, so that no hand-written file is
    overwritten.
    """
    if not Path(path).exists() or (Path(path).is_file() and not Path(path).stat().st_size):
        return
    with suppress(InputError):
        if {key for key, _ in _parse_entries(read_yaml(path))} - {*_SETTINGS, *_TASK_SECTIONS} == {
            "baseline"
        }:
            return
    raise InputError(f"{path}: exists and is not a baseline; name another file")


def write_baseline(
    path: StrPath, suite: Coverage, tasks: Mapping[str, BaselineTask], per: Per | None, reachable: bool
) -> None:
    lines = [
        "# Written by `argv features --write-baseline`. `--check` fails if coverage is lost.",
        *([f"per: {per}"] if per else []),
        f"reachable: {str(reachable).lower()}",
        "baseline:",
        *(f"  {name}: {suite.having.get(name, 0)}" for name in NAMES),
    ]
    text = "\n".join(lines) + "\n"
    for section, is_listed in _TASK_SECTIONS.items():
        if rows := {
            name: sorted(task.features) for name, task in tasks.items() if task.is_listed == is_listed
        }:
            text += yaml.dump({section: rows}, Dumper=yaml.CSafeDumper, default_flow_style=None, width=-1)
    write_atomically(Path(path), text)
