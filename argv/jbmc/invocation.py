"""Running JBMC on a task's classes."""

import hashlib
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from argv.core.cache import ensure_cached_directory
from argv.java import sandbox
from argv.java.resources import JAVA_SOURCE_DIRECTORY
from argv.jbmc import solver
from argv.jbmc.installation import Jbmc, compile_models
from argv.jbmc.output_parser import JbmcResult, parse_result
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, Property

ENTRY = "ArgvEntry"
OUT_OF_TIME = "JBMC ran out of time"
OUT_OF_MEMORY = "JBMC ran out of memory"

# For valid-assert, a failure is reported at the assertion itself, so that a caught failure also counts.
_ENTRY_POINTS: dict[Property, tuple[str, ...]] = {
    VALID_ASSERT: (f"{ENTRY}.validAssert",),
    NO_RUNTIME_EXCEPTION: (f"{ENTRY}.noRuntimeException", "--throw-assertion-error"),
}
_SEMANTICS_OPTIONS = ("--throw-runtime-exceptions", "--no-self-loops-to-assumptions")
_MAX_OUTPUT_BYTES = 256 << 20


class JbmcLimits(Struct, frozen=True):
    """Resource limits of one run. All except `seconds` (CPU time, a fallback) are machine-independent.

    If `conflicts` is None, JBMC uses its own solver, which supports strings but has no conflict limit.
    """

    memory: int = 512 << 20
    clauses: int = 600_000
    conflicts: int | None = 30_000
    seconds: int = 60


DEFAULT_LIMITS = JbmcLimits()


class JbmcAbortedError(Exception):
    """JBMC exceeded a limit or crashed. The message says which."""


def check_property(
    jbmc: Jbmc,
    classes: Mapping[str, bytes],
    property: Property,
    unwind: int,
    *,
    complete: bool = True,
    limits: JbmcLimits | None = DEFAULT_LIMITS,
    sandboxed: bool = True,
) -> JbmcResult:
    """Check whether `property` can fail with loops and recursion unwound `unwind` times.

    If `complete` is true, success also means that no run exceeds that depth.
    """
    unwinding_option = "--unwinding-assertions" if complete else "--no-unwinding-assertions"
    options = ["--unwind", str(unwind), unwinding_option, "--stop-on-fail", "--json-ui"]
    try:
        return parse_result(run_jbmc(jbmc, classes, property, options, limits=limits, sandboxed=sandboxed))
    except JbmcAbortedError as error:
        return JbmcResult("stopped", reason=str(error))


def run_jbmc(
    jbmc: Jbmc,
    classes: Mapping[str, bytes],
    property: Property,
    options: Sequence[str],
    *,
    limits: JbmcLimits | None = DEFAULT_LIMITS,
    sandboxed: bool = True,
) -> str:
    """Return JBMC's output for `classes`, keyed by dotted name. Without `limits`, the caller must set its
    own.
    """
    harness = compile_harness(jbmc)
    with _create_class_directory(classes) as directory:
        class_path = ":".join(map(str, [directory, harness, *jbmc.models]))
        command = [*jbmc.command, *_ENTRY_POINTS[property], "-cp", class_path, *_SEMANTICS_OPTIONS, *options]
        readable_paths = [directory, harness, *jbmc.required_paths]
        if limits and limits.conflicts is not None and "--dimacs" not in options:
            command += ["--external-sat-solver", str(_write_solver_script(directory, limits))]
            readable_paths += _get_solver_paths()
        if limits:
            limit_options = (
                f"--cpu={limits.seconds}",
                f"--data={limits.memory}",
                f"--fsize={_MAX_OUTPUT_BYTES}",
            )
            command = ["prlimit", *limit_options, "--core=0", *command]
        if sandboxed:
            sandbox.require_sandbox()
            command = sandbox.build_sandbox_command(
                command, readable_paths, memory=max(limits.memory if limits else 0, 2 << 30)
            )
        return _capture_output(command)


@cache
def compile_harness(jbmc: Jbmc) -> Path:
    """Return the directory with the compiled entry points and our model of `Verifier`."""
    sources = sorted((JAVA_SOURCE_DIRECTORY / "jbmc_harness").glob("*.java"))
    sources += [JAVA_SOURCE_DIRECTORY / "verifier/ObjectFactory.java"]
    digest = hashlib.sha256(repr([source.read_bytes() for source in sources]).encode()).hexdigest()[:16]

    def populate_directory(directory: Path) -> None:
        compile_models(sources, directory, jbmc.models)
        (directory / "Main.class").unlink()

    return ensure_cached_directory(f"classes/jbmc-{digest}", populate_directory)


@contextmanager
def _create_class_directory(classes: Mapping[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="argv-jbmc-") as temporary_directory:
        directory = Path(temporary_directory)
        for name, code in classes.items():
            path = directory / f"{name.replace('.', '/')}.class"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(code)
        for path in (directory, *directory.rglob("*")):
            path.chmod(0o755)  # under root the sandbox runs as another user
        yield directory


def _write_solver_script(directory: Path, limits: JbmcLimits) -> Path:
    """Write a wrapper that passes `limits` to the solver. JBMC passes only the formula's path."""
    python = [str(Path(sys.executable).resolve()), "-BSP", solver.__file__]
    command = shlex.join([*python, str(limits.clauses), str(limits.conflicts)])
    script = directory / "solve"
    script.write_text(
        f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(_find_pysat_directory()))} exec {command} "$1"\n'
    )
    script.chmod(0o755)
    return script


def _get_solver_paths() -> list[Path]:
    return [Path(sys.base_prefix).resolve(), _find_pysat_directory(), Path(solver.__file__)]


@cache
def _find_pysat_directory() -> Path:
    spec = find_spec("pysat")
    assert spec and spec.origin
    return Path(spec.origin).parents[1]


def _capture_output(command: list[str]) -> str:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        environment = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "TMPDIR": tempfile.gettempdir()}
        exit_code = subprocess.call(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=environment
        )
        output.seek(0)
        errors.seek(0)
        stdout_text, stderr_text = (file.read().decode(errors="replace") for file in (output, errors))
    if reason := _get_abort_reason(exit_code, stdout_text[-2000:] + stderr_text[:2000]):
        raise JbmcAbortedError(reason)
    return stdout_text


def _get_abort_reason(exit_code: int, output: str) -> str | None:
    if solver_reason := next(
        (reason for reason in (solver.TOO_LARGE, solver.TOO_HARD) if reason in output), None
    ):
        return solver_reason
    if exit_code in (0, 10):
        return None
    if any(marker in output for marker in ("Out of memory", "out of memory", "bad_alloc", "MemoryError")):
        return OUT_OF_MEMORY
    if exit_code in (-9, -24, 137, 152):  # SIGKILL and SIGXCPU, directly or through a shell
        return OUT_OF_TIME
    return f"JBMC failed with exit status {exit_code}: {' '.join(output.split())[-300:]}"
