"""`argv diversity`"""

from typing import Annotated, Literal

from typer import Argument, Option

from argv import api
from argv.cli.console import print_json, print_line, print_table
from argv.cli.embedding import Corpus, Exponent, Model, Text, Unit
from argv.cli.options import Exclude, Jobs, Json, Out, Seed
from argv.core.outcome import DEFAULT_SEED

Groups = Annotated[
    list[str],
    Argument(
        metavar="NAME=PATH...",
        help="Tasks, Java files, or vectors (.npz, .npy, an index); or a run's directory alone.",
    ),
]
Against = Annotated[
    str | None, Option(metavar="NAME", help="Measure ΔE against this group, and use no corpus.")
]
Pair = Annotated[
    list[str] | None,
    Option(
        metavar="BEFORE:AFTER",
        help="Pair two groups' items by name. By default, groups that share most names.",
    ),
]
Layout = Annotated[
    Literal["auto", "umap-learn", "pca"], Option(case_sensitive=False, help="How to draw the map.")
]


def diversity(
    groups: Groups,
    out: Out,
    corpus: Corpus = None,
    against: Against = None,
    pair: Pair = None,
    model: Model = None,
    s: Exponent = 2.0,
    text: Text = "code",
    unit: Unit = "task",
    layout: Layout = "auto",
    exclude: Exclude = None,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Compare groups of tasks or Java files with each other and with the SV-COMP corpus.

    A run's directory without NAME= gives the tables and figures for a paper, with a random control.
    """
    result = api.diversity(
        groups, out, corpus=corpus or (), against=against, pair=pair or (), model=model, s=s, text=text,
        unit=unit, layout=layout, exclude=exclude or (), seed=seed, jobs=jobs,
    )  # fmt: skip
    if json:
        print_json(result)
        return
    for result_table in result.tables:
        print_table(result_table.header, result_table.rows, result_table.title)
    print_line(f"The tables, plots and report.html are in {out}.")
