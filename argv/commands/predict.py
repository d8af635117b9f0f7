"""`argv predict`: a language model's predictions about tasks and their rewrites, scored by execution."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, to_path_list
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import DEFAULT_SEED, Skipped
from argv.execution.output import OutputDirectory
from argv.execution.runner import run_stage
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.llm.client import ModelClient
from argv.llm.messages import ModelUsage
from argv.llm.settings import require_llm_settings
from argv.prediction.accuracy import AccuracyRow, Prediction, collect_predictions, compute_accuracy_rows
from argv.prediction.questions import (
    ANSWERS,
    Question,
    QuestionJob,
    QuestionKind,
    balance_questions,
    build_questions,
)
from argv.prediction.tables import build_table_files
from argv.tasks.reader import find_definitions, read_task


class PredictResult(Struct, frozen=True):
    """`rows` is empty if the tasks give no balanced set of questions."""

    question: QuestionKind
    rows: list[AccuracyRow]
    usage: list[ModelUsage]
    funnel: list[FunnelStage]


def predict(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    llm: str | Iterable[str],
    llm_url: str,
    question: QuestionKind = "outcome",
    max_questions: int | None = None,
    exclude: Iterable[str] = (),
    jbmc: bool | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    **llm_options: Any,
) -> PredictResult:
    """Ask each model of `llm` for the outcomes of runs, or for the verdicts of tasks.

    The other keyword arguments are `llm_max_tokens`, `llm_budget`, `llm_temperature` and `llm_timeout`.
    """
    if question not in ANSWERS:
        raise InputError(f"--question must be {' or '.join(ANSWERS)}, not '{question}'")
    if max_questions is not None:
        require_at_least("--max-questions", max_questions, 2)
    names = dict.fromkeys(to_path_list(llm) or [""])
    models = [require_llm_settings(name, llm_url, **llm_options) for name in names]
    settings, funnel = LabelSettings(resolve_engine_settings(seed, jbmc, sandbox)), Funnel()

    def create_job(path: str) -> QuestionJob:
        return QuestionJob(path, read_task(path).read_record(), question, settings)

    paths = find_definitions(tasks, exclude)
    question_jobs = funnel.collect_successes("tasks read", [(p, run_stage(create_job, p)) for p in paths])
    if not question_jobs:
        create_job(paths[0])  # raises the error of the first task
    with OutputDirectory(out, "predict") as output, output.create_runner(jobs, scheduler) as runner:
        outcomes = runner.map(build_questions, question_jobs, result_type=list[Question], title="Running")
        groups = funnel.collect_successes(
            "tasks with questions", zip((job.path for job in question_jobs), outcomes, strict=True)
        )
        questions = balance_questions([each for group in groups for each in group], max_questions, seed)
        asked_tasks = {each.task for each in questions}
        unasked_tasks = (group[0].task for group in groups if group[0].task not in asked_tasks)
        skip = Skipped("left out of the balanced sample")
        funnel.record_stage("tasks asked about", len(asked_tasks), [(path, skip) for path in unasked_tasks])
        if not questions:
            return PredictResult(question, [], [], funnel.stages)
        clients = [ModelClient(model, seed, output.state_directory) for model in models]
        rows: list[AccuracyRow] = []
        predictions: list[Prediction] = []
        for client in clients:
            prediction_groups = collect_predictions(client, questions, ANSWERS[question])
            rows += compute_accuracy_rows(client.model, prediction_groups)
            predictions += (each for group in prediction_groups for each in group)
        output.publish_files(build_table_files(rows, predictions) | funnel.render_csv_files())
    return PredictResult(question, rows, [client.usage for client in clients], funnel.stages)
