"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

Json = Annotated[bool, Option("--json", help="Print one JSON document on standard output.")]
Out = Annotated[str, Option("--out", "-o", metavar="OUT", help="The output directory.")]
Tasks = Annotated[list[str], Argument(metavar="TASKS...", help="Directories, .yml files and .set files.")]
Exclude = Annotated[
    list[str] | None, Option(metavar="GLOB", help="Exclude the paths that match. May be repeated.")
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", metavar="N", help="Worker processes; by default one per core.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
Seed = Annotated[int, Option(help="The same input, tools and seed give the same output.")]
NoSandbox = Annotated[
    bool, Option("--no-sandbox", help="Run Java code without the sandbox. Only for trusted code.")
]
Group = Annotated[str, Option(metavar="NAME", help="The tasks' directory below java/.")]
ChangedSince = Annotated[
    str | None, Option(metavar="REF", help="Only the tasks with a file that differs from this git revision.")
]
Known = Annotated[
    str | None,
    Option(metavar="FILE", help="Findings that do not fail the check: one task per line, then its kind."),
]
Jbmc = Annotated[
    bool | None,
    Option(help="Use JBMC for proofs and counterexamples. By default it is used if it is installed."),
]
MaxCommits = Annotated[int, Option(metavar="N", help="Read the newest N commits of each repository.")]
