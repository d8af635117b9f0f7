"""`argv label`: turn stubs into assertions, bound the inputs and decide the verdicts."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import DEFAULT_SEED, Outcome, Skipped
from argv.execution.input_manifest import InputIdentity, StageRecord
from argv.execution.output import OutputDirectory
from argv.execution.runner import Runner
from argv.labeling.model_jobs import add_model_sources
from argv.labeling.settings import DEFAULT_PATHS, LabelSettings, resolve_engine_settings
from argv.labeling.stage import LabelExplanation, LabelJob, ProposalReport, explain_candidate, label_candidate
from argv.llm.client import ModelClient
from argv.llm.messages import ModelUsage
from argv.llm.settings import resolve_llm_settings
from argv.report.possible_bugs import PossibleBugSummary, build_bug_files, summarize_bugs
from argv.tasks.evidence import read_evidence
from argv.tasks.names import DEFAULT_GROUP, check_group
from argv.tasks.reader import find_definitions, read_task
from argv.tasks.records import TaskRecord
from argv.workflow.labeling import LabeledCandidate, run_label_jobs
from argv.workflow.manual_edits import read_record_for_labeling
from argv.workflow.output_tree import WrittenTask
from argv.workflow.review import RELABEL_COMMAND, find_group_in_directory, replace_tasks
from argv.workflow.task_collection import InputResult, TaskCollection

log = logging.getLogger(__name__)


class SkippedCandidate(Struct, frozen=True):
    candidate: str
    reason: str
    detail: str


class CandidateExplanation(Struct, frozen=True):
    """`skip` is None if the candidate gives a task."""

    candidate: str
    proposals: list[ProposalReport]
    skip: Skipped | None


class LabelResult(Struct, frozen=True, omit_defaults=True):
    tasks: list[WrittenTask]
    unfinished: list[SkippedCandidate]
    funnel: list[FunnelStage]
    explanations: list[CandidateExplanation] = []
    usage: ModelUsage | None = None
    possible_bugs: list[PossibleBugSummary] = []


def label(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath | None = None,
    *,
    explain: bool = False,
    exclude: Iterable[str] = (),
    group: str = DEFAULT_GROUP,
    paths: int | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    jbmc: bool | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    **llm_options: Any,
) -> LabelResult:
    """Label candidates, and write those that get a verdict to `out`. `paths` sets the width of the bounds.

    Tasks that are in `out` already are labeled in place, if they were edited or have no verdict.
    With `explain`, nothing is written, and the result lists every proposed property with its status.
    The model `llm` proposes further assertions; the other keyword arguments are as for `predict`.
    """
    if (out is None) != explain:
        raise InputError("give either --out or --explain, which writes nothing")
    check_group(group)
    llm_settings = resolve_llm_settings(llm, llm_url, sandbox=sandbox, **llm_options)
    settings = LabelSettings(
        resolve_engine_settings(seed, jbmc, sandbox), DEFAULT_PATHS if paths is None else paths
    )
    read = [(path, _build_job(path, settings)) for path in find_definitions(tasks, exclude)]
    ready = {path: job for path, job in read if isinstance(job, LabelJob)}
    unread = [(path, job) for path, job in read if isinstance(job, Skipped)]
    if not ready:
        raise InputError(unread[0][1].detail)
    funnel = Funnel()
    funnel.record_stage("candidates", len(ready), unread)
    if out is None:
        client = ModelClient(llm_settings, seed, None) if llm_settings else None
        with Runner(jobs, scheduler) as runner:
            outcomes_by_path = zip(
                ready,
                runner.map(
                    explain_candidate,
                    add_model_sources(ready.values(), client),
                    result_type=LabelExplanation,
                    title="Labelling",
                ),
                strict=True,
            )
            explanations = [_create_explanation(*pair) for pair in (*unread, *outcomes_by_path)]
        return LabelResult([], [], funnel.stages, explanations, client.usage if client else None)
    if any(find_group_in_directory(path, out) for path, _ in read):
        if llm_settings:
            raise InputError(f"--llm does not apply to the tasks in {out}, which are labeled in place")
        return _label_in_place(dict(read), out, jobs, scheduler)
    with (
        OutputDirectory(out, "label", incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        identities = {path: InputIdentity.from_path(path, output) for path, _ in read}
        collection = TaskCollection(output, identities.values(), group)
        client = ModelClient(llm_settings, seed, output.state_directory) if llm_settings else None
        label_jobs = add_model_sources(ready.values(), client)
        labeled = dict(zip(ready, run_label_jobs(runner, label_jobs, "Labelling"), strict=True))
        outcomes = [(path, candidate.outcome) for path, candidate in labeled.items()]
        funnel.collect_successes("finished tasks", outcomes)
        records = collection.publish(
            [_create_result(identities[path], job, labeled.get(path)) for path, job in read]
        )
    return LabelResult(
        [WrittenTask.from_record(record, group) for record in records],
        _list_skipped_candidates((*unread, *outcomes)),
        funnel.stages,
        usage=client.usage if client else None,
        possible_bugs=summarize_bugs(
            bug for candidate in labeled.values() for bug in candidate.possible_bugs
        ),
    )


def _label_in_place(
    label_jobs: Mapping[str, LabelJob | Skipped], out: StrPath, jobs: int | None, scheduler: str | None
) -> LabelResult:
    """If every task has evidence for its present text, the result lists them all, and nothing is written."""
    groups = {path: group for path in label_jobs if (group := find_group_in_directory(path, out))}
    if outside_paths := [path for path in label_jobs if path not in groups]:
        raise InputError(
            f"{outside_paths[0]} is outside {out}, whose tasks are labeled in place; label it separately"
        )
    outcomes: dict[str, Outcome[TaskRecord]] = {
        path: job for path, job in label_jobs.items() if isinstance(job, Skipped)
    }
    ready = {path: job for path, job in label_jobs.items() if isinstance(job, LabelJob)}
    stale_jobs = {
        path: job
        for path, job in ready.items()
        if not job.record.metadata.verdicts or read_task(path).find_unsupported_verdicts()
    }
    if not stale_jobs and not outcomes:
        log.info("No task was edited, so nothing was written")
        return LabelResult(
            [WrittenTask.from_record(job.record, groups[path]) for path, job in ready.items()], [], []
        )
    with (
        OutputDirectory(out, RELABEL_COMMAND, incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        if output.is_used_by("generate"):
            raise InputError(f"{out}: holds the tasks of `argv generate`; name another directory")
        results = runner.map(label_candidate, stale_jobs.values(), result_type=TaskRecord, title="Labelling")
        outcomes |= zip(stale_jobs, results, strict=True)
        tasks = [(groups[path], task) for path, task in outcomes.items() if isinstance(task, TaskRecord)]
        replace_tasks(output, tasks)
    funnel = Funnel()
    funnel.collect_successes("finished tasks", outcomes.items())
    written_tasks = [WrittenTask.from_record(task, group) for group, task in tasks]
    return LabelResult(written_tasks, _list_skipped_candidates(outcomes.items()), funnel.stages)


def _list_skipped_candidates(outcomes: Iterable[tuple[str, Outcome[TaskRecord]]]) -> list[SkippedCandidate]:
    return [
        SkippedCandidate(path, skip.reason, skip.summarize_detail())
        for path, skip in outcomes
        if isinstance(skip, Skipped)
    ]


def _create_explanation(path: str, outcome: Outcome[LabelExplanation]) -> CandidateExplanation:
    if isinstance(outcome, Skipped):
        return CandidateExplanation(path, [], outcome)
    return CandidateExplanation(path, outcome.proposals, outcome.skip)


def _create_result(
    identity: InputIdentity, job: LabelJob | Skipped, labeled: LabeledCandidate | None
) -> InputResult:
    """`labeled` is None if the input was unreadable."""
    outcome, bugs = labeled or (None, [])
    stages = [
        StageRecord.from_outcomes("candidates", [(identity.name, job)]),
        StageRecord.from_outcomes("finished tasks", [(identity.name, outcome)] if outcome else []),
    ]
    tasks = [outcome] if isinstance(outcome, TaskRecord) else []
    return InputResult(identity, tasks, stages, is_failure=not tasks, extra_files=build_bug_files(bugs))


def _build_job(path: str, settings: LabelSettings) -> LabelJob | Skipped:
    try:
        task = read_task(path)
        record, stored = read_record_for_labeling(task), read_evidence(task)
    except InputError as error:
        return Skipped("unreadable input", str(error))
    as_written = stored is None or stored.sha256 != record.program.compute_sha256()
    return LabelJob(record, settings, as_written=as_written)
