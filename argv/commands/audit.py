"""`argv audit`: the labels of anyone's tasks, checked against evidence."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.core.outcome import DEFAULT_SEED, Failed, Outcome, Skipped
from argv.execution.runner import Runner
from argv.tasks import findings
from argv.tasks.evidence import read_evidence
from argv.tasks.reader import Task, find_definitions, read_task
from argv.tasks.records import PROPERTIES, Evidence, EvidenceKind, Input, Property
from argv.verdicts.engine import Decision, EngineSettings, resolve_verdicts
from argv.verdicts.reproducer import build_reproducer

log = logging.getLogger(__name__)

type AuditStatus = Literal["confirmed", "refuted", "open"]

_SETTINGS = EngineSettings(fuel=5_000_000, search_fuel=40_000_000, foreign=True)
_MAX_EFFORT = 10_000
_SECOND_SEARCH_FACTOR = 8  # the fuel of the second search, as a multiple of the first


class LabelAudit(Struct, frozen=True):
    """One label. `detail` is the failure, the evidence for `true`, or the reason why the label is open."""

    task: str
    property: Property
    expected: bool
    found: bool | None
    by: EvidenceKind | None
    inputs: tuple[Input, ...] | None
    status: AuditStatus
    detail: str
    known: bool = False  # refuted, and in the list of known findings
    sites: tuple[str, ...] | None = None
    reproducer: str | None = None


class AuditResult(Struct, frozen=True):
    """`unreadable` has a message for each definition that could not be read.

    `failed` has the tasks whose audit ended in an internal error or whose process was killed twice.
    """

    results: list[LabelAudit]
    unreadable: list[str]
    failed: list[str] = []

    @property
    def refuted(self) -> list[LabelAudit]:
        """The refuted labels that are not known findings."""
        return [result for result in self.results if result.status == "refuted" and not result.known]


class _AuditJob(Struct, frozen=True):
    task: Task
    settings: EngineSettings


def audit(
    tasks: StrPath | Iterable[StrPath],
    *,
    exclude: Iterable[str] = (),
    changed_since: str | None = None,
    known: StrPath | None = None,
    effort: float = 1,
    jbmc: bool = True,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
) -> AuditResult:
    """Confirm or refute each expected verdict, or leave it open. Changes no file.

    `effort` multiplies the length of the search. JBMC is used only if it is installed, and briefly unless
    `effort` is above 1.
    """
    if not 0 < effort <= _MAX_EFFORT:
        raise InputError(f"--effort must be above 0 and at most {_MAX_EFFORT:,}, not {effort}")
    known_findings = findings.KnownFindings(known, PROPERTIES)
    readable, unreadable = _read_tasks(find_definitions(tasks, exclude))
    selected_tasks = findings.filter_changed_tasks(readable, changed_since) if changed_since else readable
    fuel = max(int(effort * _SETTINGS.search_fuel), 1)
    settings = replace(
        _SETTINGS, seed=seed, search_fuel=fuel, jbmc=jbmc, brief_jbmc=effort <= 1, sandboxed=sandbox
    )
    audit_jobs = [
        _AuditJob(task, replace(settings, properties=tuple(task.expected)))
        for task in selected_tasks
        if task.expected
    ]
    with Runner(jobs, scheduler) as runner:
        outcomes = list(runner.map(_decide_task, audit_jobs, result_type=Decision, title="Auditing"))
    results = (
        _build_results(job.task, outcome, known_findings)
        for job, outcome in zip(audit_jobs, outcomes, strict=True)
    )
    failed = [
        job.task.path
        for job, outcome in zip(audit_jobs, outcomes, strict=True)
        if isinstance(outcome, Failed)
    ]
    return AuditResult([result for task_results in results for result in task_results], unreadable, failed)


def _read_tasks(paths: Iterable[str]) -> tuple[list[Task], list[str]]:
    tasks, errors = [], []
    for path in paths:
        try:
            tasks.append(read_task(path))
        except InputError as error:
            errors.append(str(error))
    if errors and not tasks:
        raise InputError(errors[0])
    for message in errors:
        log.warning("Not audited: %s", message)
    return tasks, errors


def _decide_task(job: _AuditJob) -> Decision:
    """Decide the labelled properties.

    Labels and stored evidence only direct the search; neither is trusted.
    """
    program, settings, stored = job.task.read_program(), job.settings, _read_stored_evidence(job.task)
    if any(evidence.by == "proof" for evidence in stored):
        settings = replace(settings, brief_jbmc=False)
    first = resolve_verdicts(program, settings, [evidence.inputs for evidence in stored if evidence.inputs])
    if not (missed := tuple(name for name in first.undecided if not job.task.expected[name])):
        return first
    fuel = _SECOND_SEARCH_FACTOR * settings.search_fuel
    extended_settings = replace(
        settings, properties=missed, seed=settings.seed + 1, search_fuel=fuel, jbmc=False
    )
    verdicts = resolve_verdicts(program, extended_settings).verdicts
    return Decision(
        first.verdicts | verdicts,
        {name: reason for name, reason in first.undecided.items() if name not in verdicts},
    )


def _read_stored_evidence(task: Task) -> list[Evidence]:
    with suppress(InputError):
        if stored := read_evidence(task):
            return list(stored.verdicts.values())
    return []


def _build_results(
    task: Task, outcome: Outcome[Decision], known_findings: findings.KnownFindings
) -> Iterator[LabelAudit]:
    for name, expected in task.expected.items():
        if isinstance(outcome, Skipped) or name not in outcome.verdicts:
            reason = (
                f"not run: {outcome.summarize_detail()}"
                if isinstance(outcome, Skipped)
                else outcome.undecided[name]
            )
            yield LabelAudit(task.path, name, expected, None, None, None, "open", reason)
            continue
        evidence = outcome.verdicts[name]
        status: AuditStatus = "confirmed" if evidence.verdict == expected else "refuted"
        sources = map(task.format_source_path, task.find_sources().values())
        yield LabelAudit(
            *(task.path, name, expected, evidence.verdict, evidence.by, evidence.inputs, status),
            detail=evidence.failure or (f"all {evidence.runs:,} paths pass" if evidence.runs else ""),
            known=status == "refuted" and known_findings.is_known(task.path, name),
            sites=evidence.sites,
            reproducer=None if evidence.inputs is None else build_reproducer(evidence.inputs, sources),
        )
