"""The files of sv-benchmarks' `java/` directory, keyed by relative path."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import shorten

from argv.core.tables import escape_markdown, format_markdown_table
from argv.java.verifier import read_verifier_sources
from argv.tasks.licences import list_license_ids, read_license_text
from argv.tasks.links import build_file_url, format_commit_link
from argv.tasks.properties import PROPERTY_TEXTS
from argv.tasks.records import HISTORY_KINDS, PROPERTIES, Origin, Property, TaskMetadata, TaskRecord
from argv.tasks.spdx import ARGV_LICENSE, find_declared_licenses, format_argv_header

SET_FILE = "ReachSafety-Java.set"
LICENSES_DIRECTORY = "LICENSES"

_README_INTRODUCTION = """\
These tasks were made from real Java projects by argv. It cut the code out of its project, and added
`main`, the bounds on its inputs and any assertion that the original lacked. The column "Changes" says
where a task has an injected fault, a rewrite or replaced code. A task that fails is no evidence of a
defect in its project. The header of each `Main.java` names its sources and keeps their notices.

"""
_MAX_REPLACEMENTS_SHOWN = 3
_LINEAGE_LABELS = {
    "bug": "Injected fault, not in the project",
    "rewrite": "Mechanical rewrite",
    "construction": "Compared with a mechanical rewrite",
    "repair": "Automatic repair, not in the project",
}


def create_shared_files(tasks_by_group: Mapping[str, Sequence[TaskRecord]]) -> dict[str, str]:
    """Return the files of `java/` that belong to no single task."""
    files = render_common_files() | render_license_files(
        task for tasks in tasks_by_group.values() for task in tasks
    )
    files[SET_FILE] = format_argv_header("# ") + "\n" + "".join(map(format_set_line, sorted(tasks_by_group)))
    for group, tasks in tasks_by_group.items():
        files[f"{group}/README.md"] = format_readme_header(group) + format_origins_table(tasks)
    return files


def is_shared_file(path: str) -> bool:
    """Whether `create_shared_files` may return this path."""
    directory, _, relative_path = path.partition("/")
    return directory in (SET_FILE, LICENSES_DIRECTORY, "common", "properties") or relative_path == "README.md"


def render_common_files() -> dict[str, str]:
    files = {f"common/{path}": text for path, text in read_verifier_sources().items()}
    for name, text in PROPERTY_TEXTS.items():
        files |= {f"properties/{name}.prp": text, f"properties/{name}.prp.license": format_argv_header("")}
    return files


def render_license_files(records: Iterable[TaskRecord]) -> dict[str, str]:
    texts = (text for record in records for text in record.program.files.values())
    ids = {
        name
        for text in texts
        for expression in find_declared_licenses(text)
        for name in list_license_ids(expression)
    }
    return {
        f"{LICENSES_DIRECTORY}/{name}.txt": read_license_text(name) for name in sorted({ARGV_LICENSE, *ids})
    }


def render_task_files(
    record: TaskRecord,
    group: str,
    expected: Mapping[Property, bool],
    property_files: Mapping[Property, str] | None = None,
) -> dict[str, str]:
    files = {f"{group}/{record.name}/{path}": text for path, text in record.program.files.items()}
    return files | {f"{group}/{record.name}.yml": format_definition(record.name, expected, property_files)}


def format_definition(
    name: str, expected: Mapping[Property, bool], property_files: Mapping[Property, str] | None = None
) -> str:
    """Return the task definition YAML, omitting properties that have no verdict in `expected`.

    A candidate, whose `expected` is empty, lists both properties so that verifiers can run on it.
    """
    lines = ['format_version: "2.0"', "input_files:", "  - ../common/", f"  - {name}/", "properties:"]
    for property_name in PROPERTIES:
        if property_name in expected or not expected:
            lines.append(
                "  - property_file: "
                f"../properties/{(property_files or {}).get(property_name, property_name + '.prp')}"
            )
        if property_name in expected:
            lines.append(f"    expected_verdict: {str(expected[property_name]).lower()}")
    return format_argv_header("# ") + "\n" + "\n".join([*lines, "options:", "  language: Java", ""])


def format_set_line(group: str) -> str:
    return f"{group}/*.yml\n"


def format_readme_header(group: str) -> str:
    return f"<!--\n{format_argv_header('')}-->\n\n# {escape_markdown(group)}\n\n{_README_INTRODUCTION}"


def format_origins_table(records: Iterable[TaskRecord]) -> str:
    rows = sorted(
        (
            escape_markdown(record.name),
            *_format_origin_cells(record.metadata.origin),
            "; ".join(
                [*describe_history(record.metadata), escape_markdown(_describe_changes(record.metadata))]
            ).removesuffix("; None"),
        )
        for record in records
    )
    body = "".join("| " + " | ".join(row) + " |\n" for row in rows)
    return format_markdown_table(("Task", "Project", "File", "Licence", "Changes"), ()) + body


def describe_history(metadata: TaskMetadata) -> list[str]:
    """Describe, in Markdown, the change in the project's history that a task was made from, if any."""
    descriptions = []
    for step in metadata.list_derivations():
        if step.kind in HISTORY_KINDS:
            url = metadata.origin.url if metadata.origin else None
            commit = f" in commit {format_commit_link(url, step.commit)}" if step.commit else ""
            descriptions.append(f"{step.kind.capitalize()}{commit}: {escape_markdown(step.change)}")
    return descriptions


def _describe_changes(metadata: TaskMetadata) -> str:
    """Describe how the code of a task differs from that of its project."""
    steps = metadata.list_derivations()
    changes = [
        f"{_LINEAGE_LABELS[step.kind]}: {step.change}" for step in steps if step.kind in _LINEAGE_LABELS
    ]
    if metadata.edits:
        changes.append("Edited by hand")
    if metadata.slice is None:
        return "; ".join(changes) or "Not recorded"
    if originals := [shorten(each.original, 60, placeholder=" ...") for each in metadata.slice.replaced]:
        omitted_count = len(originals) - _MAX_REPLACEMENTS_SHOWN
        suffix = f" and {omitted_count} more" if omitted_count > 0 else ""
        changes.append(f"Replaced code: {', '.join(originals[:_MAX_REPLACEMENTS_SHOWN])}{suffix}")
    return "; ".join(changes) or "None"


def _format_origin_cells(origin: Origin | None) -> tuple[str, str, str]:
    if origin is None:
        return "see its header", "", ""
    file = escape_markdown(origin.path)
    if link := build_file_url(origin.url, origin.commit, origin.path, origin.subdirectory):
        file = f"[{file}]({link})"
    commit = f" at {origin.commit[:12]}" if origin.commit else ""
    license_text = (origin.license or "unknown") + (
        ", set by the task's author" if origin.license_overrides else ""
    )
    return escape_markdown(origin.project + commit), file, escape_markdown(license_text)
