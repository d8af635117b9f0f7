"""`argv select`"""

from typing import Annotated

from typer import Exit, Option

from argv import api
from argv.cli.console import print_json, print_line, print_table
from argv.cli.embedding import Corpus, Exponent, Model, Quota, Reject, Strategy, Text, Unit
from argv.cli.options import Exclude, Group, Jobs, Json, NoSandbox, Out, Seed, Tasks
from argv.core.outcome import DEFAULT_SEED

_ROWS_SHOWN = 20


def select(
    tasks: Tasks,
    out: Out,
    k: Annotated[int, Option("-k", metavar="N", help="How many tasks to choose.")] = 86,
    corpus: Corpus = None,
    strategy: Strategy = "balanced",
    model: Model = None,
    reject: Reject = None,
    quota: Quota = None,
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="The tasks' vectors by name (.npz), instead of a model.")
    ] = None,
    s: Exponent = 2.0,
    text: Text = "code",
    unit: Unit = "task",
    group: Group = "argv-mhe",
    exclude: Exclude = None,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Choose the tasks that are farthest from the SV-COMP corpus and from each other."""
    result = api.select(
        tasks, out, k, corpus=corpus or (), strategy=strategy, model=model, reject=reject, vectors=vectors,
        s=s, text=text, unit=unit, group=group, exclude=exclude or (), seed=seed, jobs=jobs,
        quota=quota or (), sandbox=not no_sandbox,
    )  # fmt: skip
    if json:
        print_json(result)
    else:
        chosen = sorted((row for row in result.ranking if row.order), key=lambda row: row.order or 0)
        rows = [
            (r.task, r.rank, f"{r.delta_energy:.1f}", r.nearest_corpus_task) for r in chosen[:_ROWS_SHOWN]
        ]
        title = f"The first {_ROWS_SHOWN} chosen" if len(chosen) > _ROWS_SHOWN else None
        print_table(("Task", "Rank", "ΔE", f"Nearest in {result.corpus}"), rows, title)
        print_line(
            f"Chose {len(chosen):,} of {len(result.ranking):,} tasks. See report.html in {result.out}."
        )
    if not result.chosen:
        raise Exit(1)
