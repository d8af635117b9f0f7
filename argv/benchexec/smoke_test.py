"""Running a verifier on trivial tasks, so that a broken installation is not scored as undecided runs."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from msgspec.structs import replace

from argv.benchexec.definitions import ResourceLimits, create_jobs
from argv.benchexec.execution import run_benchexec
from argv.benchexec.results import read_runs
from argv.benchexec.verifiers import Verifier
from argv.core.errors import SetupError
from argv.core.files import write_atomically
from argv.java.program import MAIN
from argv.java.verifier import VERIFIER
from argv.tasks.layout import format_definition, render_common_files
from argv.tasks.reader import Task, read_task
from argv.tasks.records import VALID_ASSERT, Property

_TIMEOUT_SECONDS = 120
_MAX_OUTPUT_CHARACTERS = 500
_SOURCE = f"""import {VERIFIER};

public class Main {{
  public static void main(String[] args) {{
    int value = Verifier.nondetInt();
    %s
  }}
}}
"""


def run_smoke_test(
    verifier: Verifier, property: Property, resources: ResourceLimits, directory: Path, sandboxed: bool
) -> None:
    """Raise SetupError unless `verifier` decides a trivial task. After a failure, `directory` has the logs.

    Some tools only prove and others only refute, so an unsafe task follows if the safe one is undecided.
    """
    resources = replace(resources, seconds=_TIMEOUT_SECONDS)
    label = f"Testing {verifier.name}"
    with tempfile.TemporaryDirectory(prefix="argv-smoke-test-") as task_directory:
        for verdict in (True, False):
            shutil.rmtree(directory, ignore_errors=True)
            jobs = create_jobs([_write_trivial_task(Path(task_directory), property, verdict)], [property])
            run_benchexec(verifier, jobs, resources, directory, parallel=1, sandboxed=sandboxed, label=label)
            run = read_runs(directory)[0]
            if run.get_answer() is not None:
                shutil.rmtree(directory)
                return
    raise SetupError(
        f"{verifier.name} cannot decide a trivial task (status: {run.status or 'none'}). "
        f"Its output ends with: {_read_output_tail(directory) or 'nothing'} (the logs are in {directory})"
    )


def _write_trivial_task(directory: Path, property: Property, verdict: bool) -> Task:
    violation = "assert false;" if property == VALID_ASSERT else "throw new RuntimeException();"
    name, statement = ("Safe", "int one = 1; assert one > 0;") if verdict else ("Unsafe", violation)
    files = render_common_files() | {
        f"trivial/{name}.yml": format_definition(name, {property: verdict}),
        f"trivial/{name}/{MAIN}": _SOURCE % statement,
    }
    for path, text in files.items():
        write_atomically(directory / path, text)
    return read_task(directory / "trivial" / f"{name}.yml")


def _read_output_tail(directory: Path) -> str:
    """Return the end of the tool's output. In a log, it follows the command line and a row of dashes."""
    logs: list[bytes] = []
    for path in directory.glob("*.logfiles.zip"):
        with zipfile.ZipFile(path) as archive:
            logs += (archive.read(name).partition(b"-" * 80)[2] for name in archive.namelist())
    return " ".join(b" ".join(logs).decode(errors="replace").split())[-_MAX_OUTPUT_CHARACTERS:]
