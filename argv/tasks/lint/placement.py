"""Rules for a task's definition and its location in the directory tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from argv.core.files import read_text
from argv.java.verifier import PACKAGE_PATH
from argv.tasks.evidence import read_evidence
from argv.tasks.layout import SET_FILE
from argv.tasks.lint.rules import LintProblem
from argv.tasks.reader import Task, read_definition
from argv.tasks.set_membership import SetMembership, find_set_directory
from argv.tasks.verifier_files import find_edited_verifier_files


class PlacementChecker:
    """Checks each task against the others in `tasks`, reading each set file once."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._by_name: defaultdict[str, list[Task]] = defaultdict(list)
        for task in tasks:
            self._by_name[task.name].append(task)
        self._set_membership = SetMembership()

    def check_task(self, task: Task) -> Iterator[LintProblem]:
        yield from _check_definition(task)
        yield from _check_verdicts(task)
        for file in find_edited_verifier_files(task):
            yield LintProblem(
                "verifier",
                f"{task.format_source_path(file)} was edited; restore argv's or sv-benchmarks' version",
            )
        if duplicate := next((other for other in self._by_name[task.name] if other is not task), None):
            yield LintProblem("name", f"{duplicate.path} has the same name")
        directories = task.definition.parents
        root = find_set_directory(task.definition)
        if not self._set_membership.is_listed(task.definition):
            yield LintProblem("set", f"no line of a {SET_FILE} above it matches it")
        group_directories = directories[: directories.index(root)] if root else directories[:1]
        if not any(
            next(directory.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"), None) for directory in group_directories
        ):
            yield LintProblem("readme", "its group has no README to say where its tasks come from")


def _check_definition(task: Task) -> Iterator[LintProblem]:
    definition = read_definition(task.location)
    if definition.format_version != "2.0":
        yield LintProblem(
            "definition", f'format_version is {definition.format_version!r}, not the string "2.0"'
        )
    if (definition.options or {}).get("language") != "Java":
        yield LintProblem("definition", "it lacks `options: {language: Java}`")
    lacks_verifier = not any(Path(root, PACKAGE_PATH, "Verifier.java").is_file() for root in task.inputs)
    if lacks_verifier and any("Verifier" in read_text(file) for file in task.find_sources().values()):
        yield LintProblem("definition", "its input_files lack common/, which holds Verifier")


def _check_verdicts(task: Task) -> Iterator[LintProblem]:
    if not task.expected:
        yield LintProblem("verdict", "no expected verdict for either property; `argv label` decides them")
    elif read_evidence(task) and (unsupported_properties := task.find_unsupported_verdicts()):
        names = " or ".join(unsupported_properties)
        yield LintProblem(
            "verdict", f"it was edited, and its evidence no longer covers {names}; run `argv label`"
        )
