"""`argv lint`: what sv-benchmarks would refuse."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.core.outcome import Outcome, Skipped
from argv.execution.runner import Runner
from argv.java.formatter import find_competition_jar
from argv.tasks import findings
from argv.tasks.lint.placement import PlacementChecker
from argv.tasks.lint.program import check_program
from argv.tasks.lint.rules import RULES, LintProblem, Rule
from argv.tasks.lint.sources import SourceCheck, check_source
from argv.tasks.reader import Task, find_definitions, read_task

# Below this, a second pair of JVMs costs more than it saves.
_MIN_PARALLEL_TASKS = 40


class LintFinding(Struct, frozen=True):
    task: str
    rule: Rule
    message: str
    file: str
    line: int | None

    def __str__(self) -> str:
        line_suffix = f":{self.line}" if self.line else ""
        return f"{self.file}{line_suffix}: {self.rule}: {self.message}"


class LintResult(Struct, frozen=True):
    """`known` holds the findings that the list of known ones covers; they are not in `findings`."""

    tasks: int
    findings: list[LintFinding]
    known: list[LintFinding]


def lint(
    tasks: StrPath | Iterable[StrPath],
    *,
    exclude: Iterable[str] = (),
    changed_since: str | None = None,
    known: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> LintResult:
    """Check tasks against the rules of SV-COMP's Java track. Runs none of their code."""
    known_findings = findings.KnownFindings(known, RULES)
    readable, all_findings = _read_tasks(find_definitions(tasks, exclude))
    selected_tasks = findings.filter_changed_tasks(readable, changed_since) if changed_since else readable
    count, placement = len(selected_tasks) + len(all_findings), PlacementChecker(readable)
    with Runner(get_job_count(jobs, len(selected_tasks)), scheduler) as runner:
        all_findings += check_tasks(selected_tasks, placement, runner)
    all_findings.sort(key=lambda finding: (finding.task, finding.file, finding.line or 0))
    new = [finding for finding in all_findings if not known_findings.is_known(finding.task, finding.rule)]
    return LintResult(
        count,
        new,
        [finding for finding in all_findings if known_findings.is_known(finding.task, finding.rule)],
    )


def get_job_count(jobs: int | None, task_count: int) -> int | None:
    return 1 if jobs is None and task_count < _MIN_PARALLEL_TASKS else jobs


def check_tasks(
    tasks: Sequence[Task], placement: PlacementChecker, runner: Runner, formatter_jar: str | None = None
) -> list[LintFinding]:
    """Apply every rule. `formatter_jar` overrides the formatter of the checkout that contains a task."""
    task_findings = []
    for task in tasks:
        try:
            task_findings += [_build_finding(task, problem, None) for problem in placement.check_task(task)]
        except InputError as error:
            task_findings.append(_build_finding(task, LintProblem("definition", str(error)), None))
    return [*task_findings, *_check_programs(tasks, runner), *_check_sources(tasks, runner, formatter_jar)]


def _read_tasks(paths: Iterable[str]) -> tuple[list[Task], list[LintFinding]]:
    tasks, broken = [], []
    for path in paths:
        try:
            tasks.append(read_task(path))
        except InputError as error:
            broken.append(LintFinding(path, "definition", str(error).removeprefix(f"{path}: "), path, None))
    return tasks, broken


def _check_programs(tasks: Sequence[Task], runner: Runner) -> Iterator[LintFinding]:
    outcomes = runner.map(check_program, tasks, result_type=list[LintProblem], title="Compiling")
    for task, outcome in zip(tasks, outcomes, strict=True):
        for problem in _get_problems(outcome):
            yield _build_finding(task, problem, task.find_sources().get(problem.file or ""))


def _check_sources(tasks: Sequence[Task], runner: Runner, formatter_jar: str | None) -> Iterator[LintFinding]:
    """A file that several tasks share is checked once, as part of the first."""
    owners = {file: task for task in reversed(tasks) for file in task.find_sources().values()}
    checks = [
        SourceCheck(str(file), formatter_jar or find_competition_jar(task.definition.parents))
        for file, task in owners.items()
    ]
    outcomes = runner.map(check_source, checks, result_type=list[LintProblem], title="Reading sources")
    for (file, task), outcome in zip(owners.items(), outcomes, strict=True):
        yield from (_build_finding(task, problem, file) for problem in _get_problems(outcome))


def _get_problems(outcome: Outcome[list[LintProblem]]) -> list[LintProblem]:
    """Return the problems in `outcome`. A check that could not run is itself a problem."""
    if isinstance(outcome, Skipped):
        return [LintProblem("compile", f"not checked, {outcome.reason}: {outcome.summarize_detail()}")]
    return outcome


def _build_finding(task: Task, problem: LintProblem, source: Path | None) -> LintFinding:
    file = task.format_source_path(source) if source else task.path
    return LintFinding(task.path, problem.rule, problem.message, file, problem.line if source else None)
