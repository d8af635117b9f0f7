"""`argv transpile`"""

from typing import Annotated, Any

from typer import Argument, Exit, Option

from argv import api
from argv.cli.console import format_count, print_json, print_line
from argv.cli.llm import RequiredLlmUrl, print_usage, with_llm_options
from argv.cli.options import Group, Jbmc, Json, Out, Seed
from argv.core.outcome import DEFAULT_SEED
from argv.tasks import DEFAULT_GROUP
from argv.transpile import DEFAULT_TRANSLATION_ROUNDS
lazy from argv.commands.transpile import TranspileResult
lazy from argv.llm.prompts import format_inputs

_FUNCTION_HELP = (
    "Check this function on bounded inputs. By default the top-level statements are checked, "
    "or else the last function."
)


@with_llm_options
def transpile(
    program: Annotated[str, Argument(metavar="PROGRAM.py", help="Python functions with assertions.")],
    out: Out,
    llm: Annotated[str, Option(metavar="MODEL", help="The language model that translates.")],
    llm_url: RequiredLlmUrl,
    function: Annotated[str | None, Option(metavar="NAME", help=_FUNCTION_HELP)] = None,
    rounds: Annotated[
        int, Option(metavar="N", help="The maximum number of translations to request.")
    ] = DEFAULT_TRANSLATION_ROUNDS,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    seed: Seed = DEFAULT_SEED,
    json: Json = False,
    **llm_options: Any,
) -> None:
    """Translate a Python program into a Java task, decide its verdicts and localize its faults.

    A translation is accepted only if it behaves like the original in a differential test.
    """
    result = api.transpile(
        program, out, llm=llm, llm_url=llm_url, function=function, rounds=rounds, jbmc=jbmc, group=group,
        seed=seed, **llm_options,
    )  # fmt: skip
    if json:
        print_json(result)
    else:
        _print_result(result, out)
    if result.task is None:
        raise Exit(1)


def _print_result(result: TranspileResult, out: str) -> None:
    for number, summary in enumerate(result.rounds, 1):
        print_line(
            f"Translation {number}: {summary.outcome}" + (f": {summary.detail}" if summary.detail else "")
        )
    print_usage(result.usage)
    if result.task is None:
        print_line(f"{result.program}: {result.note}")
        return
    skipped = f"; {result.skipped:,} more exceed a limit in Python" if result.skipped else ""
    print_line(
        f"The translation agrees with the original on {format_count(result.compared, 'call')}{skipped}"
    )
    if result.untested_functions:
        print_line(f"Not called directly: {', '.join(result.untested_functions)}")
    for name, evidence in result.verdicts.items():
        inputs = f", with the inputs {format_inputs(evidence.inputs)}" if evidence.inputs else ""
        print_line(
            f"{out}/{result.task.task}: {name} is {str(evidence.verdict).lower()}, by {evidence.by}{inputs}"
        )
    print_line(result.note or "")
    for rank, diagnosis in enumerate(result.diagnoses, 1):
        print_line(f"{rank}. " + " and ".join(f"{each.file}:{each.line}: {each.text}" for each in diagnosis))
