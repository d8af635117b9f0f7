import typer

from argv import api
from argv.cli.console import format_count, print_json, print_line
from argv.cli.options import ChangedSince, Exclude, Jobs, Json, Known, Scheduler, Tasks


def lint(
    tasks: Tasks,
    exclude: Exclude = None,
    changed_since: ChangedSince = None,
    known: Known = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Report what sv-benchmarks would reject.

    Exits 1 if there is a finding.
    """
    result = api.lint(
        tasks, exclude=exclude or (), changed_since=changed_since, known=known, jobs=jobs, scheduler=scheduler
    )
    if json:
        print_json(result)
    else:
        for finding in result.findings:
            print_line(str(finding))
        known_summary = f", besides {len(result.known):,} known" if result.known else ""
        print_line(
            f"{format_count(result.tasks, 'task')} checked: "
            f"{format_count(len(result.findings), 'finding')}{known_summary}"
        )
    if result.findings:
        raise typer.Exit(1)
