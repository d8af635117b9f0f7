from typing import Annotated, Any

import typer

from argv import api
from argv.cli.console import format_count, print_funnel, print_json, print_line, print_note, print_table
from argv.cli.filters import with_filter_options
from argv.cli.options import Group, Jobs, Json, Scheduler
from argv.cli.sources import Sources, with_source_options
lazy from argv.commands.generate import GenerateResult


@with_source_options
@with_filter_options
def generate(
    sources: Sources,
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="OUT", help="The output directory.")
    ] = None,
    explain: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write nothing; explain the result for this file."),
    ] = None,
    group: Group = "argv-mhe",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Slice Java projects into candidates: one Java 8 file each, with a main and assert stubs.

    Candidates carry no verdict; `argv label` gives them assertions and verdicts.
    """
    result = api.generate(
        sources, out, explain=explain, group=group, jobs=jobs, scheduler=scheduler, **options
    )
    if json:
        print_json(result)
    elif explain:
        _print_explanation(explain, result)
    else:
        print_funnel(result.funnel)
    if explain:
        return
    if not result.candidates:
        print_note(f"argv: no candidate could be made; {result.out}/skipped.csv says why for each file")
        raise typer.Exit(1)
    if not json:
        print_line(f"Wrote {format_count(len(result.candidates), 'candidate')} to {result.out}")


def _print_explanation(file: str, result: GenerateResult) -> None:
    if result.why:
        print_line(
            f"{file} gives no candidate: {result.why.reason}"
            + (result.why.detail and f" ({result.why.detail})")
        )
    for candidate in result.candidates:
        assert candidate.slice
        print_line(f"{file} gives {candidate.name}, {format_count(candidate.lines, 'line')}")
        print_line(f"Kept: {', '.join(candidate.slice.kept)}\n")
        if replaced := candidate.slice.replaced:
            print_table(
                ("Original", "Becomes", "Why"),
                ((r.original, r.replacement or "nothing", r.why) for r in replaced),
            )
