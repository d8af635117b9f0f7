"""`argv compare`"""

from typing import Annotated, Any

from typer import Argument, Exit

from argv import api
from argv.cli.console import format_count, print_funnel, print_json, print_line, print_note
from argv.cli.options import Group, Jbmc, Jobs, Json, NoSandbox, Out, Scheduler, Seed
from argv.cli.sources import with_license_options
from argv.core.outcome import DEFAULT_SEED
from argv.tasks import DEFAULT_GROUP
lazy from argv.commands.compare import CompareResult
lazy from argv.workflow.regressions import MethodReport

_VERSION_HELP = "A file, a directory, a git revision, DIRECTORY#REVISION or URL#REVISION."


@with_license_options
def compare(
    old: Annotated[str, Argument(metavar="OLD", help=_VERSION_HELP)],
    new: Annotated[str, Argument(metavar="NEW", help="The later version, in any of these forms.")],
    out: Out,
    jbmc: Jbmc = None,
    group: Group = DEFAULT_GROUP,
    seed: Seed = DEFAULT_SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Make regression tasks, which assert that two versions of a method agree."""
    result = api.compare(
        old,
        new,
        out,
        jbmc=jbmc,
        group=group,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        sandbox=not no_sandbox,
        **options,
    )
    print_comparisons(result, json, shows_undecided=True)


def print_comparisons(result: CompareResult, json: bool, shows_undecided: bool) -> None:
    """Print `result`, and exit with status 1 if it has no task."""
    if json:
        print_json(result)
    else:
        print_funnel(result.funnel)
        for report in result.methods:
            if report.tasks or shows_undecided:
                _print_report(report)
    if not result.tasks:
        print_note(f"argv: no task could be made; {result.out}/skipped.csv says why")
        raise Exit(1)
    if not json:
        print_line(f"Wrote {format_count(len(result.tasks), 'task')} to {result.out}/java")


def _print_report(report: MethodReport) -> None:
    commit = report.lineage.commit
    title = f"{commit[:12]} {report.method}" if commit else report.method
    if difference := report.difference:
        print_line(f"{title} differs on {difference.call}\n  old: {difference.old}\n  new: {difference.new}")
    elif report.status == "agrees":
        scope = "within the bounds of its task" if report.bounds else "on all inputs of its task"
        print_line(f"{title} agrees {scope}")
    else:
        print_line(
            f"{title} is undecided: {report.reason}" + (f" ({report.detail})" if report.detail else "")
        )
    if report.tasks:
        print_line(f"  tasks: {', '.join(report.tasks)}")
