"""`argv mutate`"""

from typing import Annotated

from typer import Exit, Option

from argv import api
from argv.cli.console import format_count, print_funnel, print_json, print_line, print_table
from argv.cli.options import Exclude, Group, Jbmc, Jobs, Json, NoSandbox, Out, Scheduler, Seed, Tasks
from argv.core.outcome import DEFAULT_SEED
from argv.tasks import DEFAULT_GROUP

_MAX_ROWS_SHOWN = 20


def mutate(
    tasks: Tasks,
    out: Out,
    rewrite: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="rename, mirror, swap, while, unroll or all. May be repeated."),
    ] = None,
    bugs: Annotated[int, Option(metavar="N", help="Give each safe task up to N unsafe variants.")] = 0,
    bug_kind: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only operator, assignment, arguments or off-by-one. May be repeated."),
    ] = None,
    construction: Annotated[
        bool,
        Option("--construction", help="Make equivalence tasks: a pure method against its rewrite."),
    ] = False,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    exclude: Exclude = None,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Make equivalent variants, and unsafe variants with injected faults.

    With none of --rewrite, --bugs and --construction, each task gets a variant for each rewrite.
    """
    result = api.mutate(
        tasks,
        out,
        rewrites=rewrite or (),
        bugs=bugs,
        bug_kinds=bug_kind or (),
        construction=construction,
        jbmc=jbmc,
        exclude=exclude or (),
        group=group,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        sandbox=not no_sandbox,
    )
    if json:
        print_json(result)
    else:
        print_funnel(result.funnel)
        if 0 < len(result.tasks) <= _MAX_ROWS_SHOWN:
            rows = [
                (t.task, t.lineage and t.lineage.parent, t.lineage and t.lineage.change) for t in result.tasks
            ]
            print_table(("Task", "Parent", "Change"), rows)
        for skipped in result.missed if len(result.missed) <= _MAX_ROWS_SHOWN else ():
            print_line(
                f"{skipped.task}: {skipped.wanted}: {skipped.reason}"
                + (f" ({skipped.detail})" if skipped.detail else "")
            )
        print_line(
            f"Wrote {format_count(len(result.tasks), 'task')} to {out}"
            if result.tasks
            else "No task was made"
        )
    if not result.tasks:
        raise Exit(1)
