"""Runs comparisons, for two versions or along a repository's history, and accounts for their outcomes."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from argv.core.funnel import Funnel
from argv.core.outcome import Outcome, Skipped
from argv.execution.input_manifest import StageRecord, merge_stages
from argv.execution.runner import Runner
from argv.labeling.settings import LabelSettings
from argv.sources.errors import PermanentSourceError, TransientSourceError
from argv.sources.history import NO_HISTORY, Commit, is_shallow_repository, list_commits, open_repository
from argv.sources.project import Project
from argv.sources.resolution import ResolvedSources
from argv.sources.source_spec import SourceSpec
from argv.sources.versions import SourceVersion
from argv.tasks.records import Lineage, TaskRecord
from argv.variants.regression.behavior import Difference
from argv.variants.regression.comparison import ComparisonOutcome, ComparisonStatus
from argv.variants.regression.screening import CommitJob, ScreeningResult, check_commit, screen_commit
from argv.variants.regression.stage import ComparisonJob, compare_file

log = logging.getLogger(__name__)


class MethodReport(Struct, frozen=True):
    """The outcome for one method. `reason` says why it is undecided, or why one of its tasks is missing.

    The status `agrees` holds for the inputs that its task allows. `bounds` are the task's assumptions.
    """

    method: str
    path: str
    lineage: Lineage
    status: ComparisonStatus
    difference: Difference | None
    bounds: tuple[str, ...]
    tasks: tuple[str, ...]
    reason: str | None
    detail: str


class RegressionBatch(NamedTuple):
    """The tasks of one input. `reports` refer to them by name."""

    tasks: list[TaskRecord]
    reports: list[MethodReport]
    stages: list[StageRecord]
    is_failure: bool = False


class HistorySettings(Struct, frozen=True):
    max_commits: int
    max_download_mb: int
    fixes_only: bool = False
    static_only: bool = False


def relax_acceptance(settings: LabelSettings) -> LabelSettings:
    """Return `settings` under which every difference is a task, however often it occurs."""
    oracles = replace(
        settings.oracles, max_failure_rate=1.0, min_executed_fraction=0.0, allows_zero_input_failure=True
    )
    return replace(settings, oracles=oracles)


def create_jobs(
    old: SourceVersion,
    new: SourceVersion,
    screening: ScreeningResult,
    lineage: Lineage,
    settings: LabelSettings,
) -> list[ComparisonJob]:
    return [
        ComparisonJob(old, new, change, lineage, screening.test_arguments, settings)
        for change in screening.changes
    ]


def run_comparisons(
    jobs: Sequence[ComparisonJob], earlier_stages: Iterable[StageRecord], runner: Runner
) -> RegressionBatch:
    tasks: dict[str, TaskRecord] = {}  # a change that was applied twice can give the same task
    reports: list[MethodReport] = []
    items: list[tuple[str, Skipped | None]] = []
    results = runner.map(compare_file, jobs, result_type=list[ComparisonOutcome], title="Comparing")
    for job, result in zip(jobs, results, strict=True):
        signatures = job.change.signatures
        outcomes = (
            [ComparisonOutcome("undecided", skip=result)] * len(signatures)
            if isinstance(result, Skipped)
            else result
        )
        for signature, outcome in zip(signatures, outcomes, strict=True):
            tasks = {task.name: task for task in outcome.tasks} | tasks
            reports.append(_create_report(job, signature, outcome))
            item = f"{job.lineage.commit[:12]} {signature}" if job.lineage.commit else signature
            items.append((item, None if outcome.tasks else outcome.skip))
    stages = [*earlier_stages, StageRecord.from_outcomes("methods that gave a task", items)]
    ordered_names = dict.fromkeys(name for report in reports for name in report.tasks)
    return RegressionBatch([tasks[name] for name in ordered_names], reports, stages)


def rename_reported_tasks(
    batches: Iterable[RegressionBatch], written_tasks: Iterable[TaskRecord]
) -> list[MethodReport]:
    """Return the reports of `batches` with the names under which their tasks were written."""
    written_names, reports = (task.name for task in written_tasks), []
    for batch in batches:
        names = {task.name: next(written_names) for task in batch.tasks}
        reports += [
            replace(report, tasks=tuple(names[name] for name in report.tasks)) for report in batch.reports
        ]
    return reports


def compare_history(
    project: Project,
    source_spec: SourceSpec,
    history: HistorySettings,
    settings: LabelSettings,
    runner: Runner,
) -> RegressionBatch:
    """Compare each of the newest commits of `project` with its parent."""
    try:
        repository = open_repository(
            project, source_spec, history.max_commits + 1, history.max_download_mb << 20
        )
        commits = list_commits(repository, history.max_commits)
        if not any(commit.parent for commit in commits):
            detail = (
                "it is a shallow clone" if is_shallow_repository(repository) else "no commit has a parent"
            )
            raise PermanentSourceError(NO_HISTORY, detail)
    except (PermanentSourceError, TransientSourceError) as error:
        log.warning("%s: %s", project.name, error)
        stage = StageRecord.from_outcomes("repositories", [(project.name, error.outcome)])
        return RegressionBatch([], [], [stage], is_failure=True)
    if len(commits) == history.max_commits:
        log.info("%s: only the newest %d commits are read; see --max-commits", project.name, len(commits))
    elif is_shallow_repository(repository):
        log.warning(
            "%s is a shallow clone with %d commits; `git fetch --unshallow` gets the others",
            project.name,
            len(commits),
        )
    screenings = _screen_commits(repository, commits, history, runner)
    jobs = [
        job
        for commit, screening in screenings.items()
        if not isinstance(screening, Skipped)
        for job in _create_commit_jobs(repository, commit, screening, settings)
    ]
    items = [(f"{project.name} {commit.id[:12]}", screening) for commit, screening in screenings.items()]
    stages = [
        StageRecord("repositories", 1),
        StageRecord("commits", len(commits)),
        StageRecord.from_outcomes("commits that change a method", items),
    ]
    return run_comparisons(jobs, stages, runner)


def collect_history_tasks(
    gathered: ResolvedSources,
    history: HistorySettings,
    settings: LabelSettings,
    runner: Runner,
    funnel: Funnel,
) -> list[TaskRecord]:
    """Return the tasks from the history of all projects, and count their stages in `funnel`."""
    batches = [
        compare_history(project, entry.source_spec, history, settings, runner)
        for project, entry in zip(gathered.projects, gathered.entries, strict=True)
    ]
    merge_stages((stage for batch in batches for stage in batch.stages), funnel)
    return [task for batch in batches for task in batch.tasks]


def _screen_commits(
    repository: Project, commits: Sequence[Commit], history: HistorySettings, runner: Runner
) -> dict[Commit, Outcome[ScreeningResult]]:
    not_a_fix = Skipped("its subject does not read as a fix")
    skips = {
        commit: check_commit(commit) or (not_a_fix if history.fixes_only and not commit.is_fix else None)
        for commit in commits
    }
    jobs = [
        CommitJob(repository.root, commit, history.static_only)
        for commit, skip in skips.items()
        if skip is None
    ]
    results = iter(
        list(runner.map(screen_commit, jobs, result_type=ScreeningResult, title="Reading commits"))
    )
    return {commit: skip or next(results) for commit, skip in skips.items()}


def _create_commit_jobs(
    repository: Project, commit: Commit, screening: ScreeningResult, settings: LabelSettings
) -> list[ComparisonJob]:
    old, new = (
        SourceVersion(replace(repository, commit=commit_id), True) for commit_id in (commit.parent, commit.id)
    )
    lineage = Lineage(
        commit.parent or "", "fix" if commit.is_fix else "change", commit.subject, commit=commit.id
    )
    return create_jobs(old, new, screening, lineage, settings)


def _create_report(job: ComparisonJob, signature: str, outcome: ComparisonOutcome) -> MethodReport:
    return MethodReport(
        signature,
        job.change.new_path,
        job.lineage,
        outcome.status,
        outcome.difference,
        outcome.tasks[0].metadata.bounds if outcome.tasks else (),
        tuple(task.name for task in outcome.tasks),
        outcome.skip.reason if outcome.skip else None,
        outcome.skip.summarize_detail() if outcome.skip else "",
    )
