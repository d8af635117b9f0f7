from itertools import groupby
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from argv import api
from argv.cli.console import (
    print_funnel,
    print_json,
    print_line,
    print_note,
    print_possible_bugs,
    print_written_tasks,
)
from argv.cli.embedding import Corpus, Model, Quota, Reject, Strategy
from argv.cli.filters import with_filter_options
from argv.cli.llm import Llm, LlmUrl, print_usage, with_llm_options
from argv.cli.options import Group, Jbmc, Jobs, Json, MaxCommits, NoSandbox, Out, Scheduler, Seed
from argv.cli.sources import SOURCES_HELP, with_source_options
from argv.core.outcome import DEFAULT_SEED
from argv.sources import DEFAULT_MAX_COMMITS
from argv.tasks import DEFAULT_GROUP
lazy from argv.commands.run import RunResult

_LOSSES_SHOWN = 5


@with_llm_options
@with_source_options
@with_filter_options
def run(
    out: Out,
    sources: Annotated[list[str] | None, Argument(metavar="SOURCE...", help=SOURCES_HELP)] = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many tasks to write.")] = 86,
    corpus: Corpus = None,
    model: Model = None,
    strategy: Strategy = "balanced",
    pool: Annotated[
        Literal["promising", "random", "all"],
        Option(case_sensitive=False, help="Which candidates to label before choosing."),
    ] = "promising",
    reject: Reject = None,
    quota: Quota = None,
    twins: Annotated[bool, Option(help="Fill gaps with injected faults and equivalence tasks.")] = True,
    history: Annotated[
        bool, Option("--history", help="Add regression tasks from the projects' commits.")
    ] = False,
    max_commits: MaxCommits = DEFAULT_MAX_COMMITS,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    seed: Seed = DEFAULT_SEED,
    locked: Annotated[
        str | None, Option(metavar="FILE", help="Repeat the run of this run.lock, or report what differs.")
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Turn Java projects into finished tasks: generate, label and select.

    If it is interrupted, the same command resumes where it stopped.
    """
    result = api.run(
        sources or (), out, k, corpus=corpus or (), model=model, strategy=strategy, pool=pool, reject=reject,
        quota=quota or (), twins=twins, jbmc=jbmc, group=group, seed=seed, locked=locked, jobs=jobs,
        scheduler=scheduler, sandbox=not no_sandbox, llm=llm, llm_url=llm_url, history=history,
        max_commits=max_commits, **options,
    )  # fmt: skip
    if json:
        print_json(result)
    else:
        _print_run(result)
    for difference in result.differences:
        print_note(f"argv: task {difference}")
    if not result.tasks:
        print_note(f"argv: no task could be made; {result.out}/skipped.csv says why for each file")
    elif len(result.tasks) < result.wanted:
        print_note(
            f"Only {len(result.tasks):,} of the {result.wanted:,} tasks asked for could be made; add projects"
        )
    if result.differences or not result.tasks:
        raise Exit(1)


def _print_run(result: RunResult) -> None:
    print_funnel(result.funnel)
    print_usage(result.usage)
    for stage, stage_losses in groupby(result.lost_features, lambda loss: loss.stage):
        changes = [f"{loss.feature} ({loss.before:.0%} to {loss.after:.0%})" for loss in stage_losses]
        print_line(f"Features that are rarer in {stage}: {', '.join(changes[:_LOSSES_SHOWN])}")
    if result.tasks:
        print_written_tasks(result.tasks, result.out)
        print_line(f"See {result.out}/report.html")
    print_possible_bugs(result.possible_bugs, result.out)
