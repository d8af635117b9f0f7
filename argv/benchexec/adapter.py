"""BenchExec's tool-info module for JBMC as `driver.py` runs it."""

from typing import Any

from benchexec import result
from benchexec.tools.template import BaseTool2

EXECUTABLE = "argv-jbmc"

_RESULTS = {
    "TRUE": result.RESULT_TRUE_PROP,
    "FALSE": result.RESULT_FALSE_PROP,
    "UNKNOWN": result.RESULT_UNKNOWN,
}


class Tool(BaseTool2):  # type: ignore[misc]
    def name(self) -> str:
        return "JBMC"

    def executable(self, tool_locator: Any) -> str:
        return str(tool_locator.find_executable(EXECUTABLE))

    def version(self, executable: str) -> str:
        return str(self._version_from_tool(executable))

    def cmdline(self, executable: str, options: list[str], task: Any, rlimits: Any) -> list[str]:
        return [executable, task.property_file, *task.input_files]

    def determine_result(self, run: Any) -> str:
        return str(_RESULTS.get(run.output[-1].strip() if run.output else "", result.RESULT_ERROR))

    def get_value_from_output(self, output: Any, identifier: str) -> str | None:
        """Return the first of several causes: a missing model also makes loops appear unbounded."""
        label = f"{identifier}: "
        return next((line.removeprefix(label).strip() for line in output if line.startswith(label)), None)
