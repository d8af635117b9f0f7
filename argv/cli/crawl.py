from typing import Any

import typer

from argv import api
from argv.cli.console import format_count, print_funnel, print_json, print_line, print_note
from argv.cli.options import Json, Out
from argv.cli.sources import Sources, with_source_options

_SKIPS_SHOWN = 5


@with_source_options
def crawl(sources: Sources, out: Out, json: Json = False, **source_options: Any) -> None:
    """Download projects, and write a lock file of their commits and licenses.

    The directory, or its projects.lock, is then a SOURCE for `argv run` and `argv generate`.
    GITHUB_TOKEN raises GitHub's rate limits. After an interruption, the same command resumes.
    """
    result = api.crawl(sources, out, **source_options)
    if json:
        print_json(result)
    else:
        print_funnel(result.funnel)
    if result.lock is None:
        for skipped in result.skipped[:_SKIPS_SHOWN]:
            print_note(f"Skipped {skipped}")
        print_note("argv: no project was taken")
        raise typer.Exit(1)
    if not json:
        files = format_count(sum(project.files for project in result.projects), "Java file")
        print_line(f"Pinned {format_count(len(result.projects), 'project')} with {files} in {result.lock}")
