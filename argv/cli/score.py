"""`argv score`"""

from typing import Annotated, Literal

from typer import Argument, Option

from argv import api
from argv.cli.console import print_json, print_note, print_table, write_stdout
from argv.cli.options import Json
lazy from argv.benchexec.scores import Scores
lazy from argv.benchexec.tables import FORMATS, build_tables

ScoreFormat = Annotated[
    Literal["table", "csv", "markdown", "latex", "json"],
    Option(case_sensitive=False, help="How to print the scores."),
]


def score(
    results: Annotated[
        list[str],
        Argument(metavar="[NAME=]RESULTS...", help="BenchExec result files, or directories of them."),
    ],
    out: Annotated[
        str | None, Option("--out", "-o", metavar="OUT", help="Also write the tables, in every format.")
    ] = None,
    format: ScoreFormat = "table",
    json: Json = False,
) -> None:
    """Score verifiers from BenchExec's result files, and compare named sets of them."""
    print_scores(api.score(results, out=out), "json" if json else format)


def print_scores(scores: Scores, format: str) -> None:
    if format == "json":
        print_json(scores)
    elif format in FORMATS:
        write_stdout(FORMATS[format](scores))
    else:
        for score_table in build_tables(scores):
            print_table(score_table.header, score_table.rows, score_table.title)
    for text in scores.notes:
        print_note(text)
