"""`argv repair`"""

from typing import Annotated, Any

from typer import Exit, Option

from argv import api
from argv.cli.console import print_json, print_line
from argv.cli.llm import Llm, LlmUrl, print_usage, with_llm_options
from argv.cli.localize import Budget, NoJbmc, OneTask, Violated
from argv.cli.options import Group, Json, NoSandbox, Out, Seed
from argv.core.outcome import DEFAULT_SEED
from argv.repair import DEFAULT_PATCH_BUDGET
from argv.tasks import DEFAULT_GROUP
lazy from argv.commands.repair import RepairResult

_PROMPT_HELP = (
    "Run this prompt: plain, fixme or sketch, each also with -ce for counterexamples, or all. "
    "May be repeated. By default they run in turn until one gives a repair."
)


@with_llm_options
def repair(
    task: OneTask,
    out: Out,
    property: Violated = None,
    budget: Budget = DEFAULT_PATCH_BUDGET,
    protect: Annotated[
        list[str] | None,
        Option(metavar="CLASS", help="Neither change this class nor show it to the model. May be repeated."),
    ] = None,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    prompt: Annotated[list[str] | None, Option(metavar="NAME", help=_PROMPT_HELP)] = None,
    agent: Annotated[bool, Option("--agent", help="Let the model work as an agent with tools.")] = False,
    rounds: Annotated[
        int | None, Option(metavar="N", help="Maximum requests per prompt (3), or for the agent (20).")
    ] = None,
    no_jbmc: NoJbmc = False,
    group: Group = DEFAULT_GROUP,
    seed: Seed = DEFAULT_SEED,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **llm_options: Any,
) -> None:
    """Repair a task's violation, and write the repaired task beside the original.

    A change without evidence is only shown, as a suggestion.
    """
    result = api.repair(
        task,
        out,
        property=property,
        budget=budget,
        protect=protect or (),
        llm=llm,
        llm_url=llm_url,
        prompts=prompt or (),
        agent=agent,
        rounds=rounds,
        jbmc=not no_jbmc,
        group=group,
        seed=seed,
        sandbox=not no_sandbox,
        **llm_options,
    )
    if json:
        print_json(result)
    else:
        for attempt in result.attempts:
            print_line(f"{attempt.name}: {', '.join(attempt.outcomes)}")
        print_usage(result.usage)
        _print_outcome(result, out)
    if result.status != "repaired":
        raise Exit(1)


def _print_outcome(result: RepairResult, out: str) -> None:
    if result.status == "repaired" and result.property:
        print_line(result.diff)
        for written in result.tasks:
            evidence = written.verdicts[result.property]
            verdict = str(evidence.verdict).lower()
            print_line(f"{out}/{written.task}: {result.property} is {verdict}, by {evidence.by}")
    elif result.status == "suggested":
        print_line(result.diff)
        print_line(f"{result.task}: only a suggestion, and not written. It lacks evidence: {result.note}")
    else:
        print_line(f"{result.task}: {result.note}")
