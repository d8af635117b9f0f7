"""JBMC as a verifier of SV-COMP tasks: `python -m argv.jbmc.driver PROPERTY_FILE INPUT...`.

The last line is TRUE, FALSE or UNKNOWN. This is JBMC's own result, without the soundness screen or a replay;
a `cause:` line says what may invalidate it. BenchExec supplies the limits and the container.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from argv import __version__
from argv.core.errors import InputError
from argv.core.files import find_files, read_text
from argv.java.toolchain import OLDEST_JDK, ensure_jdk
from argv.java.verifier import PACKAGE
from argv.jbmc.installation import Jbmc, find_jbmc
from argv.jbmc.invocation import check_property
from argv.jbmc.models import find_unmodeled_calls
from argv.tasks.properties import parse_property
from argv.tasks.records import Property

UNWINDS = (3, 8, 20, 50, 130, 300)

NO_MODEL = "missing library model"
UNWINDING = "unwinding"
DOES_NOT_LOAD = "does not load"
CRASH = "crash"


def verify_task(jbmc: Jbmc, property_file: str, inputs: list[str]) -> Iterator[str]:
    try:
        if (property := parse_property(read_text(property_file))) is None:
            raise InputError(f"{property_file}: not a property of the Java track")
        classes = _compile_sources(inputs)
    except InputError as error:
        yield from (str(error), f"cause: {DOES_NOT_LOAD}", "ERROR")
        return
    if missing := find_unmodeled_calls(jbmc, classes):
        yield from (f"no model of {', '.join(missing)}", f"cause: {NO_MODEL}")
    yield from _check_increasing_depths(jbmc, classes, property)


def _check_increasing_depths(jbmc: Jbmc, classes: Mapping[str, bytes], property: Property) -> Iterator[str]:
    for unwind in UNWINDS:
        yield f"unwinding {unwind} times"
        result = check_property(jbmc, classes, property, unwind, limits=None, sandboxed=False)
        if result.outcome == "success":
            yield "TRUE"
            return
        if result.outcome == "unwinding":  # a violation may still lie within the bound
            result = check_property(
                jbmc, classes, property, unwind, complete=False, limits=None, sandboxed=False
            )
        if result.outcome == "violation":
            yield from (
                result.reason,
                f"inputs: {[input_value.value for input_value in result.inputs or ()]}",
                "FALSE",
            )
            return
        if result.outcome == "stopped":
            yield from (result.reason, f"cause: {CRASH}", "ERROR")
            return
    yield from (f"cause: {UNWINDING}", "UNKNOWN")


def _compile_sources(inputs: list[str]) -> dict[str, bytes]:
    """Compile with a new javac process, as in the competition, where compilation time counts."""
    sources = dict.fromkeys(file for path in inputs for file in find_files(Path(path).absolute(), ".java"))
    with tempfile.TemporaryDirectory() as temporary_directory:
        options = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-nowarn", "-proc:none"]
        command = [
            ensure_jdk(OLDEST_JDK).javac,
            *options,
            "-encoding",
            "UTF-8",
            "-cp",
            temporary_directory,
            "-d",
            temporary_directory,
        ]
        process = subprocess.run([*command, *sources], capture_output=True, text=True, errors="replace")
        files = {
            ".".join(f.relative_to(temporary_directory).with_suffix("").parts): f
            for f in Path(temporary_directory).rglob("*.class")
        }
        if process.returncode or "Main" not in files:
            raise InputError(process.stderr or "there is no class Main")
        return {name: f.read_bytes() for name, f in files.items() if name.rpartition(".")[0] != PACKAGE}


def main(arguments: list[str]) -> None:
    if (jbmc := find_jbmc()) is None:
        sys.exit("JBMC is not installed")
    version = [f"{jbmc.version} (argv {__version__})"]
    for line in version if arguments == ["--version"] else verify_task(jbmc, arguments[0], arguments[1:]):
        print(line, flush=True)  # noqa: T201 (this is a program of its own)


if __name__ == "__main__":
    main(sys.argv[1:])
