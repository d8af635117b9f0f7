"""A model's answers, and their accuracy for the originals and for each rewrite."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from argv.core.intervals import Interval, compute_wilson_interval
from argv.core.outcome import Skipped
from argv.core.progress import track_progress
from argv.llm.client import ModelClient
from argv.llm.messages import BUDGET_EXHAUSTED, PROMPT_TOO_LONG
from argv.llm.replies import extract_choice
from argv.prediction.questions import Question
from argv.verdicts.rewrites import REWRITES

CORRECT, WRONG = "correct", "wrong"

_NOT_ASKED = (BUDGET_EXHAUSTED, PROMPT_TOO_LONG)


class Prediction(Struct, frozen=True):
    """`outcome` is "correct", "wrong", or the reason why `answer` is None."""

    model: str
    question: Question
    mutation: str | None
    answer: str | None
    outcome: str
    reply: str = ""


class AccuracyRow(Struct, frozen=True):
    """`count` questions were asked. A reply without an answer counts as wrong.

    `original_accuracy` and `changed` compare with the answers for the originals of the same questions.
    """

    model: str
    mutation: str | None
    count: int
    accuracy: float | None
    interval: Interval | None
    original_accuracy: float | None
    changed: int
    outcomes: dict[str, int]


def collect_predictions(
    client: ModelClient, questions: Sequence[Question], choices: Sequence[str]
) -> list[list[Prediction]]:
    """Return the predictions for each question, of which the first is for the original."""
    predictions = []
    with track_progress(f"Querying {client.model}", len(questions)) as advance:
        for question in questions:
            predictions.append(list(_iter_predictions(client, question, choices)))
            advance(1)
    return predictions


def _iter_predictions(
    client: ModelClient, question: Question, choices: Sequence[str]
) -> Iterator[Prediction]:
    for name, prompt in question.prompts.items():
        reply = client.request_reply(prompt)
        if isinstance(reply, Skipped):
            yield Prediction(client.model, question, name or None, None, reply.reason)
            continue
        answer = extract_choice(reply.text, choices)
        outcome = (
            reply.failure_reason if answer is None else CORRECT if answer == question.expected else WRONG
        )
        yield Prediction(client.model, question, name or None, answer, outcome, reply.text)


def compute_accuracy_rows(model: str, predictions: Sequence[Sequence[Prediction]]) -> list[AccuracyRow]:
    """Return one row for the originals and one for each rewrite."""
    rows = []
    for mutation in (None, *REWRITES):
        pairs = [(group[0], each) for group in predictions for each in group if each.mutation == mutation]
        asked = [pair for pair in pairs if not any(each.outcome in _NOT_ASKED for each in pair)]
        accuracy = original_accuracy = interval = None
        if asked:
            original_accuracy, accuracy = (
                sum(each.outcome == CORRECT for each in column) / len(asked)
                for column in zip(*asked, strict=True)
            )
            # The questions about one task are not independent.
            interval = compute_wilson_interval(accuracy, len({each.question.task for _, each in asked}))
        changed_count = sum(original.answer != each.answer for original, each in asked)
        outcomes = dict(sorted(Counter(each.outcome for _, each in pairs).items()))
        rows.append(
            AccuracyRow(
                model, mutation, len(asked), accuracy, interval, original_accuracy, changed_count, outcomes
            )
        )
    return rows
