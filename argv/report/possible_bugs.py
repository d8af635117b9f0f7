"""The report of a possible bug in a project: the violated statement, the inputs and a reproducer."""

import hashlib
from collections.abc import Iterable

from msgspec import Struct

from argv.java.identifiers import create_fresh_name
from argv.java.program import MAIN
from argv.labeling.possible_bugs import PossibleBug
from argv.report.counterexample import decode_inputs
from argv.report.review_sheet import build_fence, format_code_span
from argv.tasks.records import AuthorStatement, Origin
from argv.verdicts.reproducer import build_reproducer

POSSIBLE_BUGS_DIRECTORY = "possible-bugs"


class PossibleBugSummary(Struct, frozen=True):
    """`file` is the report's path below OUT, and `inputs` are Java literals."""

    file: str
    origin: Origin | None
    statement: AuthorStatement
    inputs: list[str]


def summarize_bugs(bugs: Iterable[PossibleBug]) -> list[PossibleBugSummary]:
    return [
        PossibleBugSummary(path, bug.origin, bug.statement, _format_inputs(bug))
        for path, bug in _assign_paths(bugs).items()
    ]


def build_bug_files(bugs: Iterable[PossibleBug]) -> dict[str, str]:
    return {path: _render_report(bug) for path, bug in _assign_paths(bugs).items()}


def _assign_paths(bugs: Iterable[PossibleBug]) -> dict[str, PossibleBug]:
    """Keep the first bug of each statement, which several candidates may have."""
    first_bugs: dict[tuple[Origin | None, AuthorStatement], PossibleBug] = {}
    for bug in bugs:
        first_bugs.setdefault((bug.origin, bug.statement), bug)
    return {_format_path(bug): bug for bug in first_bugs.values()}


def _format_path(bug: PossibleBug) -> str:
    method = bug.statement.method.partition("(")[0]
    name = "".join(c if c.isascii() and c.isalnum() else "_" for c in method)[:80]
    digest = hashlib.sha256(repr((bug.origin, bug.statement, bug.program.compute_sha256())).encode())
    return f"{POSSIBLE_BUGS_DIRECTORY}/{name}_{digest.hexdigest()[:6]}.md"


def _format_inputs(bug: PossibleBug) -> list[str]:
    return [value.literal for value in decode_inputs(bug.program, bug.evidence)]


def _render_report(bug: PossibleBug) -> str:
    statement, source = bug.statement, bug.program.files[MAIN]
    delimiter = create_fresh_name("END_OF_SOURCE", set(source.split()))
    script = f"""cd "$(mktemp -d)" || exit\ncat > {MAIN} <<'{delimiter}'\n{source.rstrip()}\n{delimiter}\n"""
    script += build_reproducer(bug.evidence.inputs or (), [MAIN])
    fence = build_fence(script, 3)
    project = f" of {format_code_span(bug.origin.project)}" if bug.origin else ""
    caveat = (
        "The test states this only for its own values; argv replaced them with inputs."
        if statement.source == "test"
        else "The inputs may violate a precondition that the sentence does not mention."
    )
    return (
        f"## Possible bug in {format_code_span(statement.method)}{project}\n\n"
        f"- stated in {format_code_span(statement.location)}: {format_code_span(statement.quote)}\n"
        f"- violated with the inputs {format_code_span(', '.join(_format_inputs(bug)) or 'none')}\n"
        f"- failure: {format_code_span(bug.evidence.failure or '')}\n\n"
        f"{caveat} The run is of a slice of the project, and reads no havoc value.\n"
        "The script runs the project's code outside the sandbox, and needs only a JDK.\n\n"
        f"{fence}sh\n{script}{fence}\n"
    )
