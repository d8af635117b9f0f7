"""`argv predict`"""

from typing import Annotated, Any, Literal

from typer import Exit, Option

from argv import api
from argv.cli.console import print_funnel, print_json, print_note, print_table
from argv.cli.llm import RequiredLlmUrl, print_usage, with_llm_options
from argv.cli.options import Exclude, Jbmc, Jobs, Json, NoSandbox, Out, Scheduler, Seed, Tasks
from argv.core.outcome import DEFAULT_SEED
lazy from argv.prediction.tables import ACCURACY_HEADER, ACCURACY_TITLE, format_accuracy_cells

_REQUIREMENTS = {
    "outcome": "a task with both a failing and a passing input",
    "verdict": "both safe and unsafe tasks",
}


@with_llm_options
def predict(
    tasks: Tasks,
    out: Out,
    llm: Annotated[list[str], Option(metavar="MODEL", help="The language model to query. May be repeated.")],
    llm_url: RequiredLlmUrl,
    question: Annotated[
        Literal["outcome", "verdict"],
        Option(
            case_sensitive=False, help="Ask for the outcome of a run on given inputs, or for the verdict."
        ),
    ] = "outcome",
    max_questions: Annotated[
        int | None, Option(metavar="N", help="Sample N questions; each is asked again for every rewrite.")
    ] = None,
    exclude: Exclude = None,
    jbmc: Jbmc = None,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **llm_options: Any,
) -> None:
    """Score a language model's predictions about tasks and their semantics-preserving rewrites."""
    result = api.predict(
        tasks, out, llm=llm, llm_url=llm_url, question=question, max_questions=max_questions,
        exclude=exclude or (), jbmc=jbmc, seed=seed, jobs=jobs, scheduler=scheduler, sandbox=not no_sandbox,
        **llm_options,
    )  # fmt: skip
    if json:
        print_json(result)
    else:
        print_funnel(result.funnel)
        if result.rows:
            print_table(ACCURACY_HEADER, map(format_accuracy_cells, result.rows), ACCURACY_TITLE)
        for usage in result.usage:
            print_usage(usage)
    if not result.rows:
        print_note(f"argv: --question {result.question} needs {_REQUIREMENTS[result.question]}")
        raise Exit(1)
