"""`argv export`: add tasks to a checkout of sv-benchmarks."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Never

from msgspec import Struct
from msgspec.structs import replace

from argv.commands.lint import check_tasks, get_job_count
from argv.core.errors import InputError
from argv.core.files import StrPath, find_files, write_atomically
from argv.core.outcome import DEFAULT_SEED
from argv.execution.runner import Runner
from argv.java.formatter import find_competition_jar
from argv.report.review_sheet import render_review_sheet
from argv.tasks.checkout import BenchmarkCheckout
from argv.tasks.evidence import read_evidence
from argv.tasks.lint.placement import PlacementChecker
from argv.tasks.names import DEFAULT_GROUP, allocate_task_name, check_group
from argv.tasks.reader import Task, find_tasks
from argv.tasks.records import TaskRecord
from argv.tasks.verifier_files import is_edited_verifier_file
from argv.workflow.evidence_replay import create_replay_settings, find_replay_failures
from argv.workflow.manual_edits import find_successor

log = logging.getLogger(__name__)

_RULES_FIXED_BY_EXPORT = ("name", "set", "readme")
_MAX_ERRORS_SHOWN = 5


class ExportedTask(Struct, frozen=True):
    """`added` is false if the group had this task already. `renamed` is true if its name was in use."""

    task: str
    definition: str
    added: bool
    renamed: bool


class ExportResult(Struct, frozen=True):
    tasks: list[ExportedTask]


def export(
    tasks: StrPath | Iterable[StrPath],
    into: StrPath,
    *,
    exclude: Iterable[str] = (),
    group: str = DEFAULT_GROUP,
    jobs: int | None = None,
    sandbox: bool = True,
    sheets: StrPath | None = None,
) -> ExportResult:
    """Add tasks to the checkout `into`. Nothing there is overwritten, and a second export adds nothing.

    Raises InputError before writing anything if a task fails `lint` or its evidence fails `replay`.
    `sheets` is a new file for all review sheets, with the names that the tasks have in the checkout.
    """
    if sheets is not None and Path(sheets).exists():
        raise InputError(f"--sheets {sheets}: the file exists, and export overwrites nothing")
    checkout = BenchmarkCheckout(into, check_group(group))
    checked = [
        (task, _validate_task(task, checkout)) for task in _drop_superseded_tasks(find_tasks(tasks, exclude))
    ]
    with Runner(get_job_count(jobs, len(checked))) as runner:
        _require_lint_success([task for task, _ in checked], checkout, runner)
        _require_valid_evidence(checked, sandbox, runner)
    for file in filter(is_edited_verifier_file, find_files(checkout.java_directory / "common", ".java")):
        log.warning("%s is not a known version; the verdicts assume the standard semantics", file)
    present = {}
    for task in checkout.read_group_tasks():
        present[_get_task_identity(task, record := task.read_record())] = task.name
        successor = find_successor(record, [new_record for _, new_record in checked])
        if successor and successor.program != record.program:
            log.warning(
                "%s is the text of %s before its edit; remove it from the checkout", task.path, successor.name
            )
    used_names, records, exported = checkout.collect_used_names(), {}, []
    for task, record in checked:
        identity = _get_task_identity(task, record)
        if added := identity not in present:
            present[identity] = allocate_task_name(task.name, used_names)
            checkout.add_task(replace(record, name=present[identity]), task.expected)
        name = present[identity]
        records[name] = replace(record, name=name)
        exported.append(
            ExportedTask(
                task.path, str(checkout.java_directory / group / f"{name}.yml"), added, name != task.name
            )
        )
    checkout.register_tasks(list(records.values()))
    if sheets is not None:
        write_atomically(
            Path(sheets), "\n".join(render_review_sheet(record, group) for record in records.values())
        )
    return ExportResult(exported)


def _drop_superseded_tasks(tasks: Sequence[Task]) -> list[Task]:
    """Leave out each task of which `tasks` also has an edited and relabeled version."""
    records, current_tasks = [task.read_record() for task in tasks], []
    for task, record in zip(tasks, records, strict=True):
        if successor := find_successor(record, records):
            log.info(
                "Left out %s, because %s is its relabeled version",
                task.path,
                tasks[records.index(successor)].path,
            )
        else:
            current_tasks.append(task)
    return current_tasks


def _get_task_identity(task: Task, record: TaskRecord) -> tuple[object, ...]:
    return record.program.compute_sha256(), *sorted(task.expected.items())


def _validate_task(task: Task, checkout: BenchmarkCheckout) -> TaskRecord:
    """Every task is checked before the first is written."""
    if not task.expected:
        raise InputError(f"{task.path} has no verdict; run `argv label` on it first")
    if missing := [name for name in task.expected if name not in checkout.property_files]:
        raise InputError(
            f"{checkout.java_directory / 'properties'} has no file for the property {missing[0]}"
        )
    if read_evidence(task) is None:
        raise InputError(f"{task.path} has no evidence for its verdicts; run `argv label` on it first")
    if task.find_unsupported_verdicts():
        raise InputError(f"{task.path} was edited after its evidence was made; run `argv label` on it again")
    record = task.read_record()
    verdicts = {name: record.metadata.verdicts[name] for name in task.expected}
    return replace(record, metadata=replace(record.metadata, verdicts=verdicts))


def _require_lint_success(tasks: Sequence[Task], checkout: BenchmarkCheckout, runner: Runner) -> None:
    findings = check_tasks(
        tasks, PlacementChecker(tasks), runner, find_competition_jar([checkout.java_directory])
    )
    if errors := [str(finding) for finding in findings if finding.rule not in _RULES_FIXED_BY_EXPORT]:
        _refuse_export("the tasks fail `argv lint`", errors)


def _require_valid_evidence(tasks: Sequence[tuple[Task, TaskRecord]], sandbox: bool, runner: Runner) -> None:
    settings = create_replay_settings(DEFAULT_SEED, sandbox)
    failures = find_replay_failures([record for _, record in tasks], settings, runner)
    if errors := [
        f"{task.path}: {name}: {reason}"
        for (task, _), reasons in zip(tasks, failures, strict=True)
        for name, reason in reasons.items()
    ]:
        _refuse_export("the evidence fails `argv replay`", errors)


def _refuse_export(cause: str, errors: Sequence[str]) -> Never:
    omitted_count = len(errors) - _MAX_ERRORS_SHOWN
    suffix = f"; and {omitted_count:,} more" if omitted_count > 0 else ""
    raise InputError(
        f"nothing was exported, because {cause}: {'; '.join(errors[:_MAX_ERRORS_SHOWN])}{suffix}"
    )
