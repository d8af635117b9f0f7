"""`argv index`"""

from typing import Annotated

from typer import Option

from argv import api
from argv.cli.console import print_json, print_line
from argv.cli.embedding import Text, Unit
from argv.cli.options import Exclude, Jobs, Json, Out, Tasks


def index(
    tasks: Tasks,
    out: Out,
    model: Annotated[
        str, Option(metavar="NAME", help="A preset, or any model's name or directory.")
    ] = "MiniLM",
    title: Annotated[str, Option(metavar="NAME", help="The name of this corpus in reports.")] = "corpus",
    text: Text = "code",
    unit: Unit = "task",
    exclude: Exclude = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Embed a corpus once, into an index that --corpus accepts instead of the checkout."""
    result = api.index(
        tasks, out, model=model, title=title, text=text, unit=unit, exclude=exclude or (), jobs=jobs
    )
    if json:
        print_json(result)
    else:
        print_line(f"Indexed {result.tasks:,} tasks in {result.out} with {result.space}.")
