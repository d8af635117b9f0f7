"""Runs the Python program in the sandbox."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from argv.core.errors import InputError
from argv.java.sandbox import build_sandbox_command, require_sandbox
from argv.transpile.python_program import PythonProgram
from argv.verdicts.engine import Ending

_TIMEOUT_SECONDS = 300  # guards against a builtin that hangs; the script's step limit ends Python loops
_MAX_OUTPUT_BYTES = 32 << 20


class Call(NamedTuple):
    """A call of a top-level function. If `function` is None, it is a run of the whole module."""

    function: str | None
    arguments: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return f"{self.function}({', '.join(map(repr, self.arguments))})" if self.function else "the program"


class CallResult(Struct, frozen=True):
    """`values` are the return value and the arguments after the call, or None if they are not comparable."""

    ending: Ending
    detail: str = ""
    values: list[Any] | None = None


def run_python_calls(program: PythonProgram, calls: Sequence[Call]) -> list[CallResult]:
    """Run each call in a new namespace. Only the standard library can be imported."""
    require_sandbox()
    skipped_statements = program.module_statements
    indices = [index for index, node in enumerate(program.tree.body) if node not in skipped_statements]
    request = json.dumps({"source": program.source, "definition_indices": indices, "calls": calls})
    script = Path(__file__).with_name("sandboxed_script.py").read_text("utf-8")
    interpreter = Path(sys.executable).resolve()
    command = build_sandbox_command(
        ["env", "PYTHONHASHSEED=0", str(interpreter), "-B", "-P", "-S", "-c", script],
        readable=_find_interpreter_paths(interpreter),
    )
    with tempfile.TemporaryFile() as output_file:
        try:
            status = subprocess.run(
                command, input=request.encode(), stdout=output_file, stderr=subprocess.DEVNULL, env={},
                timeout=_TIMEOUT_SECONDS,
            ).returncode  # fmt: skip
        except subprocess.TimeoutExpired as error:
            raise InputError(
                f"the Python program did not finish within {_TIMEOUT_SECONDS} seconds"
            ) from error
        output_file.seek(0)
        output = output_file.read(_MAX_OUTPUT_BYTES)
    with suppress(ValueError, RecursionError):
        if len(results := msgspec.convert(json.loads(output), list[CallResult])) == len(calls):
            return results
    raise InputError(f"the Python program ended its interpreter, with status {status}, before giving results")


def _find_interpreter_paths(interpreter: Path) -> list[Path]:
    """Return the interpreter and its library directory. Their prefix may be the home directory."""
    return [interpreter, Path(sys.base_prefix).resolve() / sys.platlibdir]
