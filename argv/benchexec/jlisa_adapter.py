"""BenchExec's tool-info module for jLiSA, extended to the command line of the archive of SV-COMP 2026."""

import subprocess
from functools import cache
from typing import Any

from benchexec.tools import jlisa
from benchexec.tools.template import UnsupportedFeatureException

_INPUTS_OPTION = "--inputs"


class Tool(jlisa.Tool):  # type: ignore[misc]
    def cmdline(self, executable: str, options: list[str], task: Any, rlimits: Any) -> list[str]:
        if not _has_inputs_option(executable):
            return list(super().cmdline(executable, options, task, rlimits))
        if path := next((path for path in task.input_files if " " in path), None):
            raise UnsupportedFeatureException(
                f"{path}: this jLiSA cannot read a path with a space; move the task"
            )
        inputs = " ".join(task.input_files)
        return [executable, "check", *options, _INPUTS_OPTION, inputs, "--property", task.property_file]


@cache
def _has_inputs_option(executable: str) -> bool:
    process = subprocess.run([executable, "check", "--help"], stdin=subprocess.DEVNULL, capture_output=True)
    return _INPUTS_OPTION.encode() in process.stdout
