from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated

import typer

from argv import api
from argv.cli.console import print_json, print_line
from argv.cli.options import Json, NoSandbox, Seed
from argv.core.outcome import DEFAULT_SEED
lazy from argv.commands.replay import PropertyCheck
lazy from argv.tasks.records import Input
lazy from argv.verdicts.reproducer import format_input

_INPUTS_SHOWN = 40


def replay(
    task: Annotated[str, typer.Argument(metavar="TASK.yml", help="A task that has an evidence file.")],
    reproducer: Annotated[
        bool, typer.Option("--reproducer", help="Also print a script that reproduces a failure with a JDK.")
    ] = False,
    seed: Seed = DEFAULT_SEED,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Check a task's evidence again and show the failing run.

    Exits 1 if the evidence does not hold, or the task was edited after it was made.
    """
    result = api.replay(task, seed=seed, sandbox=not no_sandbox)
    if json:
        print_json(result)
    elif result.edited_verifier_files:
        for file in result.edited_verifier_files:
            print_line(
                f"{file}: edited; the evidence holds only with argv's or sv-benchmarks' version of this file"
            )
    elif result.edited:
        print_line(f"{result.task}: edited after its evidence was made; `argv label` decides it again")
    else:
        for check in result.checks:
            _print_check(check, reproducer)
    if not result.holds:
        raise typer.Exit(1)


def _print_check(check: PropertyCheck, with_reproducer: bool) -> None:
    label = "left out" if check.expected is None else str(check.expected).lower()
    by = f", by {check.by}" if check.by else ""
    print_line(
        f"{check.property} is {label}{by}: {'holds' if check.holds else 'DOES NOT HOLD'}: {check.detail}"
    )
    print_inputs(check.inputs or (), check.sites)
    if check.failure:
        print_line("\n      at ".join([f"    {check.failure}", *check.frames]))
    if with_reproducer and check.reproducer:
        print_line(f"\n{check.reproducer}")


def print_inputs(inputs: Sequence[Input], sites: Sequence[str]) -> None:
    for nondet_input, site in zip_longest(inputs[:_INPUTS_SHOWN], sites[: min(len(inputs), _INPUTS_SHOWN)]):
        print_line(
            f"    {f'{site}: ' if site else ''}nondet{nondet_input.type.capitalize()}() "
            f"= {format_input(nondet_input)}"
        )
    if len(inputs) > _INPUTS_SHOWN:
        print_line(f"    and {len(inputs) - _INPUTS_SHOWN:,} more: see --json")
