"""`argv history`"""

from typing import Annotated, Any

from typer import Argument, Option

from argv import api
from argv.cli.compare import print_comparisons
from argv.cli.options import Group, Jbmc, Jobs, Json, MaxCommits, NoSandbox, Out, Scheduler, Seed
from argv.cli.sources import with_source_options
from argv.core.outcome import DEFAULT_SEED
from argv.sources import DEFAULT_MAX_COMMITS
from argv.tasks import DEFAULT_GROUP


@with_source_options
def history(
    repositories: Annotated[
        list[str],
        Argument(metavar="REPOSITORY...", help="Git checkouts, git URLs, owner/repo and lists of them."),
    ],
    out: Out,
    max_commits: MaxCommits = DEFAULT_MAX_COMMITS,
    fixes_only: Annotated[
        bool, Option("--fixes-only", help="Compare only the commits whose subject reads as a fix.")
    ] = False,
    static_only: Annotated[
        bool, Option("--static-only", help="Compare only static methods over primitives, strings and arrays.")
    ] = False,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Make regression tasks from the commits of git repositories, newest first."""
    result = api.history(
        repositories, out, max_commits=max_commits, fixes_only=fixes_only, static_only=static_only, jbmc=jbmc,
        group=group, seed=seed, jobs=jobs, scheduler=scheduler, sandbox=not no_sandbox, **options,
    )  # fmt: skip
    print_comparisons(result, json, shows_undecided=False)
