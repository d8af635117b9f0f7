from typing import Annotated

from typer import Option

from argv import api
from argv.cli.console import format_count, print_json, print_line
from argv.cli.options import Exclude, Group, Jobs, Json, NoSandbox, Tasks
from argv.tasks import DEFAULT_GROUP


def export(
    tasks: Tasks,
    into: Annotated[str, Option(metavar="CHECKOUT", help="A checkout of sv-benchmarks.")],
    sheets: Annotated[
        str | None,
        Option(metavar="FILE", help="Also write the review sheets, with the checkout's task names."),
    ] = None,
    group: Group = DEFAULT_GROUP,
    exclude: Exclude = None,
    jobs: Jobs = None,
    no_sandbox: NoSandbox = False,
    json: Json = False,
) -> None:
    """Add tasks to an sv-benchmarks checkout.

    Replays their evidence and applies lint first, and adds nothing if a task fails.
    Appends to its set file and the group's README, renames on a name conflict, and overwrites nothing.
    """
    result = api.export(
        tasks, into, exclude=exclude or (), group=group, jobs=jobs, sandbox=not no_sandbox, sheets=sheets
    )
    if json:
        print_json(result)
        return
    added = [task for task in result.tasks if task.added]
    for task in added:
        if task.renamed:
            print_line(f"{task.task}: its name is in use, so it is {task.definition}")
    if not sheets and any(task.renamed for task in added):
        print_line("Their review sheets have the old names; --sheets FILE writes sheets with the new ones")
    existing_count = len(result.tasks) - len(added)
    print_line(
        f"Added {format_count(len(added), 'task')} to {into}"
        + (f"; it had {existing_count:,} already" if existing_count else "")
    )
