"""The accuracy table, and the CSV files of `argv predict`."""

from collections.abc import Iterable, Sequence

from argv.core.tables import format_csv_table, format_latex_table
from argv.llm.prompts import format_inputs
from argv.prediction.accuracy import CORRECT, WRONG, AccuracyRow, Prediction

ACCURACY_TITLE = "Accuracy with 95% confidence intervals, and its difference from that on the same originals"
ACCURACY_HEADER = ("Model", "Rewrite", "Questions", "Accuracy", "Difference", "Changed answers", "Unanswered")


def format_accuracy_cells(row: AccuracyRow) -> list[str]:
    accuracy = difference = ""
    if row.accuracy is not None and row.original_accuracy is not None and row.interval:
        accuracy = f"{row.accuracy:.1%} ({100 * row.interval[0]:.0f}–{100 * row.interval[1]:.0f})"
        difference = f"{100 * (row.accuracy - row.original_accuracy):+.1f}"
    comparison = [difference, str(row.changed)] if row.mutation and row.count else ["", ""]
    unanswered = (f"{count} {name}" for name, count in row.outcomes.items() if name not in (CORRECT, WRONG))
    return [
        row.model,
        row.mutation or "original",
        str(row.count),
        accuracy,
        *comparison,
        ", ".join(unanswered),
    ]


def build_table_files(rows: Sequence[AccuracyRow], predictions: Iterable[Prediction]) -> dict[str, str]:
    accuracy_rows = (
        (
            r.model,
            r.mutation,
            r.count,
            r.accuracy,
            *(r.interval or (None, None)),
            r.original_accuracy,
            r.changed,
        )
        for r in rows
    )
    prediction_rows = (
        (
            *(p.model, p.question.task, p.question.property, p.mutation),
            None if p.question.inputs is None else f"[{format_inputs(p.question.inputs)}]",
            *(p.question.expected, p.answer, p.outcome, p.reply),
        )
        for p in predictions
    )
    return {
        "accuracy.csv": format_csv_table(
            ("model", "mutation", "count", "accuracy", "low", "high", "original_accuracy", "changed"),
            accuracy_rows,
        ),
        "accuracy.tex": format_latex_table(ACCURACY_TITLE, ACCURACY_HEADER, map(format_accuracy_cells, rows)),
        "predictions.csv": format_csv_table(
            ("model", "task", "property", "mutation", "inputs", "expected", "answer", "outcome", "reply"),
            prediction_rows,
        ),
    }
