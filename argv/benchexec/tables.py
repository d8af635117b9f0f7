"""Scores as tables of text, and those as Markdown and LaTeX. Comparisons are laid out as in the MHE study."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from argv.benchexec.metrics import MetricsRow, get_property_sort_key
from argv.benchexec.results import REASONS
from argv.benchexec.scores import Scores
from argv.benchexec.sets import ALL
from argv.core.files import format_json
from argv.core.tables import (
    escape_latex,
    escape_markdown,
    format_csv_table,
    format_latex_table,
    format_markdown_table,
)

WALL_TIME = "wall time"

_METRICS = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
    "f1": "F1-Score",
    "ui_accuracy": "UI-Accuracy",
    "ui_recall": "UI-Recall",
    "ui_specificity": "UI-Specificity",
    "ui_f1": "UI-F1-Score",
    "undecidable_rate": "% Undecidable",
    "runtime": "Runtime (s)",
    "runtime_without_timeouts": "Runtime, no timeouts (s)",
}
_COUNTS = ("runs", "tp", "fp", "tn", "fn", "undecided")
_FLAGS = ("argv_adapter", "score_normalized")


class ScoreTable(Struct, frozen=True):
    title: str
    header: list[str]
    rows: list[list[str]]


def build_tables(scores: Scores) -> list[ScoreTable]:
    has_multiple_sets = len({row.set for row in scores.rows}) > 1
    rows = [row for row in scores.rows if not (has_multiple_sets and row.set == ALL)]
    by_property = sorted(
        (row for row in rows if row.tool == ALL), key=lambda row: get_property_sort_key(row.property)
    )
    by_tool = sorted(
        (row for row in rows if row.tool != ALL and row.property == ALL), key=lambda row: row.tool
    )
    tables = [
        _build_counts_table([row for row in rows if row.tool != ALL and row.property != ALL]),
        _build_comparison_table(
            "property", by_property, lambda row: "cumulative" if row.property == ALL else row.property
        ),
        *(
            [_build_comparison_table("verifier", by_tool, lambda row: row.tool)]
            if has_multiple_sets or len(by_tool) > 1
            else []
        ),
        _build_misses_table(by_tool),
        _build_rewrites_table(scores),
        _build_contradictions_table(scores),
    ]
    caveats = {
        f"{WALL_TIME}, not CPU time": any(row.wall_time for row in rows),
        "JBMC through argv's adapter, not the competition's wrapper": any(row.argv_adapter for row in rows),
        "total scores are not normalized": True,
    }
    title_suffix = f" ({'; '.join(caveat for caveat, applies in caveats.items() if applies)})"
    return [
        ScoreTable(table.title + title_suffix, table.header, table.rows) for table in tables if table.rows
    ]


def _format_set_label(row: MetricsRow) -> str:
    return f"{row.set} ({WALL_TIME})" if row.wall_time else row.set


def _build_counts_table(rows: list[MetricsRow]) -> ScoreTable:
    body = [
        [
            _format_set_label(row),
            row.tool,
            row.property,
            *(str(getattr(row, name)) for name in (*_COUNTS, "score")),
        ]
        for row in rows
    ]
    return ScoreTable(
        "Answers", ["Set", "Verifier", "Property", "Runs", "TP", "FP", "TN", "FN", "Undecided", "Score"], body
    )


def _build_comparison_table(
    dimension: str, columns: list[MetricsRow], group: Callable[[MetricsRow], str]
) -> ScoreTable:
    header = [group(row) if row.set == ALL else f"{group(row)}: {_format_set_label(row)}" for row in columns]
    body = [[label, *(_format_cell(row, metric) for row in columns)] for metric, label in _METRICS.items()]
    insert_index = list(_METRICS).index("undecidable_rate") + 1
    body[insert_index:insert_index] = [
        [f"% {reason}", *(f"{row.undecided_by[reason] / row.runs:.0%}" for row in columns)]
        for reason in REASONS
    ]
    body += [
        ["SV-COMP score", *(str(row.score) for row in columns)],
        ["Runs", *(str(r.runs) for r in columns)],
    ]
    return ScoreTable(f"Metrics by {dimension}, with 95% confidence intervals", ["Metric", *header], body)


def _format_cell(row: MetricsRow, metric: str) -> str:
    if (value := getattr(row, metric)) is None:
        return ""
    low, high = row.intervals[metric]
    if metric == "undecidable_rate":
        return f"{value:.0%} ({100 * low:.0f}–{100 * high:.0f})"
    return f"{value:.2f} ({low:.2f}–{high:.2f})"


def _build_misses_table(rows: list[MetricsRow]) -> ScoreTable:
    causes = sorted({cause for row in rows for cause in row.misses})
    body = [
        [_format_set_label(row), row.tool, *(str(row.misses.get(cause, 0)) for cause in causes)]
        for row in rows
    ]
    return ScoreTable(
        "Wrong and undecided runs by cause", ["Set", "Verifier", *causes], body if causes else []
    )


def _build_rewrites_table(scores: Scores) -> ScoreTable:
    header = ["Verifier", "Rewrite", "Pairs", "Unchanged", "Flipped", "Lost", "Gained", "Runtime ratio"]
    body = [
        [
            e.tool,
            e.rewrite,
            *map(str, (e.pairs, e.unchanged, e.flipped, e.lost, e.gained)),
            f"{e.time_ratio:.2f}" if e.time_ratio else "",
        ]
        for e in scores.rewrites
    ]
    return ScoreTable("Answers on variants, against their originals", header, body)


def _build_contradictions_table(scores: Scores) -> ScoreTable:
    header = ["Verifier", "Task", "Property", "Answered", "Refuted by", "Evidence", "Likely cause"]
    body = [
        [c.tool, c.task, c.property, str(c.answer).lower(), c.by, c.evidence, c.cause]
        for c in scores.contradictions
    ]
    return ScoreTable("Answers that the evidence refutes; `argv replay TASK` re-checks it", header, body)


def format_csv(scores: Scores) -> str:
    """Return one CSV line for each row, with unrounded values."""
    scalar_columns = ("set", "tool", "property", *_COUNTS, *_METRICS, "score")
    bounds = [f"{metric}_{end}" for metric in _METRICS for end in ("low", "high")]

    def generate_cells(row: MetricsRow) -> Iterator[object]:
        yield from (getattr(row, name) for name in scalar_columns)
        yield from (row.undecided_by[reason] for reason in REASONS)
        yield from (end for metric in _METRICS for end in row.intervals.get(metric, (None, None)))
        yield "wall" if row.wall_time else "cpu"
        yield from (str(getattr(row, name)).lower() for name in _FLAGS)

    header = [*scalar_columns, *(reason.replace(" ", "_") for reason in REASONS), *bounds, "clock", *_FLAGS]
    return format_csv_table(header, [list(generate_cells(row)) for row in scores.rows])


def format_markdown(scores: Scores) -> str:
    tables = [
        f"## {escape_markdown(t.title)}\n\n{format_markdown_table(t.header, t.rows)}"
        for t in build_tables(scores)
    ]
    return "\n".join([*tables, *(f"{escape_markdown(note)}\n" for note in scores.notes)])


def format_latex(scores: Scores) -> str:
    """Return LaTeX tables, which require the booktabs package."""
    return "\n".join(
        [
            *(format_latex_table(table.title, table.header, table.rows) for table in build_tables(scores)),
            *(f"{escape_latex(note)}\n" for note in scores.notes),
        ]
    )


FORMATS = {"csv": format_csv, "markdown": format_markdown, "latex": format_latex}


def build_score_files(scores: Scores) -> dict[str, str]:
    """Return the files to write to `-o OUT`. The report displays `tables.json` unchanged."""
    return {
        "scores/scores.json": format_json(scores),
        "scores/scores.csv": format_csv(scores),
        "scores/tables.json": format_json({"tables": build_tables(scores), "notes": scores.notes}),
        "scores/tables.md": format_markdown(scores),
        "scores/tables.tex": format_latex(scores),
    }
