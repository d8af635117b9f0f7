"""The questions about one task and its rewrites. Ground truth comes from runs, never from a label."""

import random
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from argv.core.outcome import Outcome, Skipped
from argv.java.formatter import format_java
from argv.java.program import Program
from argv.java.syntax import COMMENTS, apply_edits, find_nodes, parse, replace_node
from argv.labeling.finalization import resolve_task_verdicts
from argv.labeling.settings import LabelSettings
from argv.llm.prompts import PROPERTY_DESCRIPTIONS, format_inputs, format_program, render_prompt
from argv.mutation.input_suite import collect_input_suite
from argv.tasks.records import Input, Property, TaskRecord
from argv.variants.derivation import get_counterexamples
from argv.variants.rewritten_tasks import build_variant, rewrite_program
from argv.verdicts.confirmation import confirm_counterexample
from argv.verdicts.engine import Run, Trial, create_session
from argv.verdicts.rewrites import REWRITES

type QuestionKind = Literal["outcome", "verdict"]

ANSWERS: dict[str, tuple[str, str]] = {"outcome": ("PASS", "FAIL"), "verdict": ("SAFE", "UNSAFE")}

_MAX_INPUT_COUNT = 40


class QuestionJob(Struct, frozen=True):
    path: str
    record: TaskRecord
    kind: QuestionKind
    settings: LabelSettings


class Question(Struct, frozen=True):
    """`prompts` has the key "" for the original, and the name of each rewrite that changes the program."""

    task: str
    property: Property
    inputs: tuple[Input, ...] | None
    expected: str
    prompts: dict[str, str]


def build_questions(job: QuestionJob) -> Outcome[list[Question]]:
    return _build_outcome_questions(job) if job.kind == "outcome" else _build_verdict_questions(job)


def balance_questions(questions: Sequence[Question], max_count: int | None, seed: int) -> list[Question]:
    """Return up to `max_count` of `questions`, in their order, with each expected answer equally often.

    The two outcome questions of a task are kept or dropped together.
    """
    tasks = list(dict.fromkeys(question.task for question in questions))
    ranks = {task: rank for rank, task in enumerate(random.Random(seed).sample(tasks, len(tasks)))}
    indices = sorted(range(len(questions)), key=lambda index: ranks[questions[index].task])
    positive_answers = [answers[0] for answers in ANSWERS.values()]
    positives = [index for index in indices if questions[index].expected in positive_answers]
    negatives = [index for index in indices if questions[index].expected not in positive_answers]
    pairs = list(zip(positives, negatives, strict=False))[: max_count and max_count // 2]
    return [questions[index] for index in sorted(index for pair in pairs for index in pair)]


def _build_outcome_questions(job: QuestionJob) -> Outcome[list[Question]]:
    """Ask about one failing and one passing input, so that the code alone does not reveal the answer."""
    program, engine = job.record.program, job.settings.engine
    session = create_session(program, engine)
    if (suite := collect_input_suite(session, engine.properties, get_counterexamples(job.record))) is None:
        return Skipped("no failing input")
    failing_run = suite.failing[0]
    if len(failing_run.inputs) > _MAX_INPUT_COUNT:
        return Skipped("too many inputs", f"the limit is {_MAX_INPUT_COUNT}")
    if isinstance(replay := confirm_counterexample(session, suite.property, failing_run.inputs), str):
        return Skipped("no failing input", f"the failure does not replay {replay}")
    if not (passing_runs := list(filter(suite.is_passing, suite.passing))):
        return Skipped("no passing input")
    failing_length = len(format_inputs(failing_run.inputs))  # equal lengths give no hint of the outcome
    passing_run = min(passing_runs, key=lambda run: abs(len(format_inputs(run.inputs)) - failing_length))
    runs, programs = (passing_run, failing_run), {"": program}
    for name in REWRITES:
        variant = rewrite_program(program, name)
        if variant != program and _has_same_outcomes(variant, runs, job):
            programs[name] = variant
    texts = {name: _format_subject(variant, job.settings) for name, variant in programs.items()}
    return [
        _create_question(job, suite.property, run.inputs, expected, texts)
        for run, expected in zip(runs, ANSWERS["outcome"], strict=True)
    ]


def _has_same_outcomes(variant: Program, runs: Sequence[Run], job: QuestionJob) -> bool:
    batch = create_session(variant, job.settings.engine).run_many(Trial(run.inputs) for run in runs)
    return [(run.ending, run.inputs) for run in batch.runs] == [(run.ending, run.inputs) for run in runs]


def _build_verdict_questions(job: QuestionJob) -> Outcome[list[Question]]:
    task = resolve_task_verdicts(job.record, job.settings, get_counterexamples(job.record))
    if isinstance(task, Skipped):
        return task
    has_assertion = any(find_nodes(parse(text), "assert_statement") for text in task.program.files.values())
    property_name = job.settings.engine.properties[0 if has_assertion else -1]
    if (evidence := task.metadata.verdicts.get(property_name)) is None:
        return Skipped("no evidence", property_name)
    texts = {"": _format_subject(task.program, job.settings)}
    for name in REWRITES:
        variant = build_variant(task, name, job.settings)
        if isinstance(variant, TaskRecord) and property_name in variant.metadata.verdicts:
            texts[name] = _format_subject(variant.program, job.settings)
    return [_create_question(job, property_name, None, ANSWERS["verdict"][not evidence.verdict], texts)]


def _create_question(
    job: QuestionJob,
    property_name: Property,
    inputs: tuple[Input, ...] | None,
    expected: str,
    program_texts: dict[str, str],
) -> Question:
    values = {"property": PROPERTY_DESCRIPTIONS[property_name], "inputs": format_inputs(inputs or ())}
    prompts = {
        name: render_prompt(f"predict_{job.kind}", program=text, **values)
        for name, text in program_texts.items()
    }
    return Question(job.path, property_name, inputs, expected, prompts)


def _format_subject(program: Program, settings: LabelSettings) -> str:
    """Remove the comments, which may state the answer, and give every variant the same layout."""
    files = {}
    for path, text in program.files.items():
        removals = (replace_node(comment, " ") for comment in find_nodes(parse(text), *COMMENTS))
        files[path] = format_java(apply_edits(text, removals), settings.formatter)
    return format_program(Program(files))
