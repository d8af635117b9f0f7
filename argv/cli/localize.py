"""`argv localize`"""

from typing import Annotated

from typer import Argument, Option

from argv import api
from argv.cli.console import format_count, print_json, print_line
from argv.cli.options import Json, NoSandbox, Seed
from argv.core.outcome import DEFAULT_SEED
from argv.repair import DEFAULT_PATCH_BUDGET

OneTask = Annotated[str, Argument(metavar="TASK.yml", help="A task definition.")]
Violated = Annotated[
    str | None,
    Option(metavar="NAME", help="valid-assert or no-runtime-exception; by default the first that fails."),
]
Budget = Annotated[int, Option(metavar="N", help="Try at most N patch candidates.")]
NoJbmc = Annotated[bool, Option("--no-jbmc", help="Do not use JBMC, even if it is installed.")]

_METHODS = {"maxsat": "MaxSAT on JBMC's formula", "execution": "execution"}


def localize(
    task: OneTask,
    property: Violated = None,
    top: Annotated[int, Option(metavar="N", help="Show the N best diagnoses.")] = 5,
    budget: Budget = DEFAULT_PATCH_BUDGET,
    no_jbmc: NoJbmc = False,
    seed: Seed = DEFAULT_SEED,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Find the suspicious lines for a task's violation."""
    result = api.localize(
        task, property=property, top=top, budget=budget, jbmc=not no_jbmc, seed=seed, sandbox=not no_sandbox
    )
    if json:
        print_json(result)
        return
    if result.method:
        inputs = format_count(len(result.failing), "failing input")
        print_line(f"{result.task} violates {result.property}. From {inputs}, by {_METHODS[result.method]}:")
    for rank, diagnosis in enumerate(result.diagnoses, 1):
        print_line(f"\n{rank}. " + " and ".join(f"{location.file}:{location.line}" for location in diagnosis))
        for location in diagnosis:
            for number, text in enumerate(location.excerpt, location.first_line):
                print_line(f"   {'>' if number == location.line else ' '} {number:4} {text}".rstrip())
            if location.cure is not None:
                print_line(f"     no known input fails with: {location.cure or 'the statement removed'}")
    if result.note:
        print_line(result.note if result.method else f"{result.task}: {result.note}")
