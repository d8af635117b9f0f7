from typing import Annotated, Any

from typer import Exit, Option

from argv import api
from argv.cli.console import (
    print_funnel,
    print_json,
    print_line,
    print_possible_bugs,
    print_table,
    print_written_tasks,
)
from argv.cli.llm import Llm, LlmUrl, print_usage, with_llm_options
from argv.cli.options import Exclude, Group, Jbmc, Jobs, Json, NoSandbox, Scheduler, Seed, Tasks
from argv.core.outcome import DEFAULT_SEED
from argv.tasks import DEFAULT_GROUP
lazy from argv.commands.label import CandidateExplanation

_MAX_SKIPS_SHOWN = 5


@with_llm_options
def label(
    tasks: Tasks,
    out: Annotated[str | None, Option("--out", "-o", metavar="OUT", help="The output directory.")] = None,
    explain: Annotated[
        bool,
        Option("--explain", help="Write nothing; list each proposed property, its score and its status."),
    ] = False,
    paths: Annotated[
        int | None, Option(metavar="N", help="Bound inputs to about N combinations (30,000). More is slower.")
    ] = None,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    exclude: Exclude = None,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **llm_options: Any,
) -> None:
    """Turn stubs into assertions and decide verdicts.

    A task with handwritten assertions keeps its assertions and bounds, and gets verdicts for them.
    `argv label OUT -o OUT` decides the tasks that you edited in OUT again, in place.
    """
    result = api.label(
        tasks,
        out,
        explain=explain,
        exclude=exclude or (),
        group=group,
        paths=paths,
        llm=llm,
        llm_url=llm_url,
        jbmc=jbmc,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        sandbox=not no_sandbox,
        **llm_options,
    )
    if json:
        print_json(result)
    elif out is None:
        for explanation in result.explanations:
            _print_explanation(explanation)
    else:
        print_funnel(result.funnel)
        for skipped in result.unfinished if len(result.unfinished) <= _MAX_SKIPS_SHOWN else ():
            print_line(
                f"{skipped.candidate}: {skipped.reason}" + (f" ({skipped.detail})" if skipped.detail else "")
            )
        if result.tasks:
            print_written_tasks(result.tasks, out)
        else:
            print_line("No task was finished")
        print_possible_bugs(result.possible_bugs, out)
    if not json:
        print_usage(result.usage)
    if not (result.tasks or explain):
        raise Exit(1)


def _print_explanation(explanation: CandidateExplanation) -> None:
    skip = explanation.skip
    print_line(f"{explanation.candidate} gives {f'no task: {skip.reason}' if skip else 'a task'}")
    if not explanation.proposals:
        print_line(skip.summarize_detail() if skip else "Its assertions are taken as written")
        return
    print_table(
        ("Score", "Kind", "Verdict", "Line", "Property", "Status"),
        (
            (
                f"{proposal.score:.3f}",
                proposal.kind,
                str(proposal.verdict).lower(),
                str(proposal.line or ""),
                proposal.condition or proposal.source,
                proposal.status + (f" ({proposal.detail})" if proposal.detail else ""),
            )
            for proposal in explanation.proposals
        ),
    )
