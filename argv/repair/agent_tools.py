"""The tools with which the repair agent inspects a task. They read only the task's sources in memory."""

from functools import cached_property

from argv.core.errors import InputError
from argv.java.program import Program
from argv.java.syntax import get_line_range
from argv.llm.prompts import format_inputs
from argv.mutation.instrumented_copies import apply_file_edits
from argv.repair.localization import FaultLocalizer
from argv.repair.rewritable_code import build_hiding_edits, find_members

_MAX_READ_LINES, _MAX_SEARCH_RESULTS, _MAX_RUNS, _MAX_DIAGNOSES = 80, 20, 3, 3


class TaskInspector:
    """Each method returns the text for the model, or raises InputError for an invalid argument."""

    def __init__(self, localizer: FaultLocalizer) -> None:
        self._localizer, self._layout = localizer, localizer.layout
        visible_program = apply_file_edits(self._layout.program, build_hiding_edits(self._layout))
        self._lines = {path: text.rstrip().split("\n") for path, text in visible_program.files.items()}

    def describe_files(self) -> str:
        return "\n".join(f"{path}: {len(lines)} lines" for path, lines in self._lines.items())

    def read_lines(self, file: str, first_line: int, last_line: int) -> str:
        self._check_range(file, first_line, last_line)
        lines = self._lines[file][first_line - 1 : last_line][:_MAX_READ_LINES]
        return "\n".join(f"{number}: {line}" for number, line in enumerate(lines, first_line) if line.strip())

    def list_members(self) -> str:
        return "\n".join(
            f"{path}:{lines[0]}-{lines[-1]}: {member.class_name}.{member.signature}"
            + ("" if self._layout.may_rewrite(member.code) else " (read-only)")
            for path, root in self._layout.roots.items()
            for member in find_members(root)
            if (lines := get_line_range(member.declaration))
        )

    def search_code(self, keyword: str) -> str:
        matches = [
            f"{path}:{number}: {line.strip()}"
            for path, lines in self._lines.items()
            for number, line in enumerate(lines, 1)
            if keyword.lower() in line.lower()
        ]
        if len(matches) > _MAX_SEARCH_RESULTS:
            return f"{len(matches)} lines match; use a more specific keyword."
        return "\n".join(matches) or "No line matches."

    def run_failing_inputs(self) -> str:
        return "\n".join(
            f"With the inputs {format_inputs(run.inputs)}: {run.detail} at {run.file}:{run.line}"
            for run in self._localizer.suite.failing[:_MAX_RUNS]
        )

    def localize_fault(self) -> str:
        return self._diagnosis_text

    def replace_lines(self, file: str, first_line: int, last_line: int, code: str) -> Program:
        self._check_range(file, first_line, last_line)
        lines = self._layout.program.files[file].split("\n")
        lines[first_line - 1 : last_line] = [code]
        return self._layout.program.with_file(file, "\n".join(lines))

    @cached_property
    def _diagnosis_text(self) -> str:
        diagnoses = self._localizer.rank_diagnoses(self._localizer.find_diagnoses()[1])
        descriptions = (
            " and ".join(f"{file}:{line}: {self._lines[file][line - 1].strip()}" for file, line in d.lines)
            for d in [d for d in diagnoses if not any(site.in_harness for site in d.sites)][:_MAX_DIAGNOSES]
        )
        return "\n".join(descriptions) or "No statement explains the failure."

    def _check_range(self, file: str, first_line: int, last_line: int) -> None:
        if file not in self._lines:
            raise InputError(f"file must be one of {', '.join(self._lines)}")
        if not 1 <= first_line <= min(last_line, len(self._lines[file])):
            raise InputError(f"first_line must be from 1 to {len(self._lines[file])}, and at most last_line")
