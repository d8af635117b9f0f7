"""`argv verify`"""

from typing import Annotated

from typer import Option

from argv import api
from argv.cli.options import Exclude, Json, NoSandbox, Out, Tasks
from argv.cli.score import ScoreFormat, print_scores


def verify(
    tasks: Tasks,
    out: Out,
    tool: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[=DIRECTORY]",
            help="A BenchExec tool and its unpacked archive; jbmc, the default, needs none. Repeatable.",
        ),
    ] = None,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=ARGUMENTS", help="Further arguments for a tool.")
    ] = None,
    property: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only valid-assert, or only no-runtime-exception.")
    ] = None,
    preset: Annotated[
        str, Option(metavar="NAME", help="study: 120 s, 4 GB, 2 cores. competition: 900 s, 15 GB, 4 cores.")
    ] = "study",
    seconds: Annotated[int | None, Option(metavar="N", help="CPU seconds per run.")] = None,
    gigabytes: Annotated[float | None, Option(metavar="N", help="Memory per run.")] = None,
    cores: Annotated[int | None, Option(metavar="N", help="Cores per run.")] = None,
    wall_time: Annotated[
        bool, Option("--wall-time", help="Limit only the wall time, which needs no cgroups.")
    ] = False,
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Parallel runs.")] = 1,
    exclude: Exclude = None,
    no_sandbox: NoSandbox = False,
    format: ScoreFormat = "table",
    json: Json = False,
) -> None:
    """Run verifiers on tasks under BenchExec, and score their answers."""
    scores = api.verify(
        tasks,
        out,
        tool or ["jbmc"],
        options=option or (),
        properties=property or ("valid-assert", "no-runtime-exception"),
        preset=preset,
        seconds=seconds,
        gigabytes=gigabytes,
        cores=cores,
        wall_time=wall_time,
        jobs=jobs,
        exclude=exclude or (),
        sandbox=not no_sandbox,
    )
    print_scores(scores, "json" if json else format)
