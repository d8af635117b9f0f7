"""Running the real BenchExec on a definition, in a clean environment."""

import logging
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from argv.benchexec.definitions import ResourceLimits, VerificationJob, build_benchmark_definition, stage_job
from argv.benchexec.staging import get_staging_directory, stage_paths
from argv.benchexec.verifiers import Verifier, get_python_path
from argv.core.errors import SetupError
from argv.core.files import write_atomically
from argv.core.progress import Advance, track_progress

log = logging.getLogger(__name__)

_FINISHED_RUN = re.compile(rb"^\d\d:\d\d:\d\d .* \d+\.\d\d *$", re.MULTILINE)
_STOP_TIMEOUT_SECONDS = 60
_MOUNT_COUNT_THRESHOLD = 50
_NO_CGROUPS = (
    "BenchExec cannot use cgroups here, so it can limit neither CPU time nor memory. With systemd, run "
    "`systemd-run --user --scope --slice=benchexec -p Delegate=yes argv verify ...`; for containers and "
    "older systems see https://github.com/sosy-lab/benchexec/blob/main/doc/INSTALL.md#setting-up-cgroups. "
    "Or pass --wall-time to limit wall time alone; the tables will say so"
)
_NO_CONTAINER = (
    "BenchExec cannot start its container here ({}). It needs user namespaces: see `argv doctor`. "
    "To run the verifiers unconfined, pass --no-sandbox"
)


def run_benchexec(
    verifier: Verifier,
    jobs: Sequence[VerificationJob],
    resources: ResourceLimits,
    directory: Path,
    *,
    parallel: int,
    sandboxed: bool,
    label: str,
) -> None:
    """Run BenchExec, with its definition and results in `directory`. Finished runs survive an interrupt."""
    jobs = [stage_job(job) for job in jobs]
    definition = directory.resolve() / f"{verifier.name}.xml"
    write_atomically(definition, build_benchmark_definition(verifier, jobs, resources))
    container = _build_container_options(verifier, jobs) if sandboxed else ["--no-container"]
    options = [
        "--tool-directory",
        verifier.directory,
        "-o",
        f"{definition.parent}/",
        "-N",
        str(parallel),
    ]
    command = _build_module_command(
        "benchexec.benchexec",
        *stage_paths([str(definition)]),
        *options,
        "--results-per-rundefinition",
        *container,
    )
    log_path = definition.with_name("benchexec.log")
    # Output goes to a file: a process that outlives its run would keep a pipe open.
    with log_path.open("wb") as output, track_progress(label, len(jobs)) as advance:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig", "TERM", *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            cwd=verifier.directory,
            env=_build_environment(verifier),
            process_group=0,
        )
        try:
            _track_progress(process, log_path, advance)
        finally:
            _stop_process(process)
            with suppress(ProcessLookupError):  # BenchExec can leave a worker behind
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise SetupError(describe_failure(log_path.read_text(errors="replace"), log_path))


def _build_module_command(module: str, *arguments: str) -> list[str]:
    """Set the module search path in code, because the environment is copied into the result file."""
    search_path = get_python_path().split(os.pathsep)
    bootstrap_code = f"import sys; sys.path[:0] = {search_path!r}; from {module} import main; main()"
    return [sys.executable, "-P", "-c", bootstrap_code, *arguments]


def _build_environment(verifier: Verifier) -> dict[str, str]:
    """Return a minimal environment: BenchExec copies it into each result file, which may be published."""
    environment = {"PATH": verifier.path, "LC_ALL": "C.UTF-8"}
    if (session := Path(f"/run/user/{os.getuid()}")).is_dir():  # to ask systemd for a cgroup
        environment["XDG_RUNTIME_DIR"] = str(session)
    return environment


def _track_progress(process: subprocess.Popen[bytes], log_path: Path, advance: Advance) -> None:
    reported_count = 0
    while process.returncode is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
        finished_count = len(_FINISHED_RUN.findall(log_path.read_bytes()))
        advance(finished_count - reported_count)
        reported_count = finished_count


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    """Terminate BenchExec, which then kills its runs and writes the results so far."""
    if process.poll() is not None:
        return
    process.terminate()
    try:
        process.wait(_STOP_TIMEOUT_SECONDS)
        log.info("Stopped. The finished runs are kept, and the same command resumes the rest.")
    finally:
        process.kill()
        process.wait()


def _build_container_options(verifier: Verifier, jobs: Sequence[VerificationJob]) -> list[str]:
    inputs = [path for job in jobs for path in (*job.task.inputs, job.property_file)]
    return [*_build_mount_options(verifier, inputs), _probe_tool_mount_mode(verifier), verifier.directory]


def _build_mount_options(verifier: Verifier, inputs: Sequence[str]) -> list[str]:
    """Mount everything read-only, and expose only the required parts of the home directories."""
    hidden = {
        Path(directory).resolve()
        for directory in ("/home", "/tmp", "/run", Path.home())
        if Path(directory).is_dir()
    }
    hidden -= {Path("/")}
    python: list[str | Path] = [
        sys.prefix,
        sys.base_prefix,
        Path(sys.executable).resolve().parents[1],
        *get_python_path().split(os.pathsep),
    ]
    staged = [get_staging_directory()] if get_staging_directory().is_dir() else []
    mounts = _find_mount_directories(
        [*python, *verifier.required_paths, verifier.directory, *staged, *inputs], hidden
    )
    options = [
        "--read-only-dir",
        "/",
        *(f"--hidden-dir={directory}" for directory in sorted(hidden - set(mounts))),
    ]
    options += [
        f"--read-only-dir={directory}" for directory in mounts if str(directory) != verifier.directory
    ]
    return options


@cache
def _probe_tool_mount_mode(verifier: Verifier) -> str:
    """Verifiers write beside themselves. An overlay lets them, but not every file system supports one."""
    options = _build_mount_options(verifier, ())
    for mode in ("--read-only-dir",) if verifier.is_builtin() else ("--overlay-dir", "--read-only-dir"):
        probe_command = _build_module_command(
            "benchexec.containerexecutor", *options, mode, verifier.directory, "--", "true"
        )
        probe_result = subprocess.run(
            probe_command,
            capture_output=True,
            errors="replace",
            env=_build_environment(verifier),
            cwd=verifier.directory,
        )
        if probe_result.returncode == 0:
            if mode != "--overlay-dir" and not verifier.is_builtin():
                log.warning(
                    "No overlay can be mounted here, so %s is read-only for its runs.", verifier.directory
                )
            return mode
    raise SetupError(_NO_CONTAINER.format(_extract_last_message(probe_result.stderr)))


def _find_mount_directories(paths: Iterable[str | Path], hidden: set[Path]) -> list[Path]:
    """Return the directories to mount inside the `hidden` ones. Tasks of one group share a mount."""
    resolved_paths = {Path(path).resolve() for path in paths}
    directories = {path if path.is_dir() else path.parent for path in resolved_paths}
    if len(directories) > _MOUNT_COUNT_THRESHOLD:
        directories = {
            directory if directory.parent in hidden else directory.parent for directory in directories
        }
    hidden_descendants = {
        directory for directory in directories if hidden.intersection([directory, *directory.parents])
    }
    return sorted(
        directory
        for directory in hidden_descendants
        if not hidden_descendants.intersection(directory.parents)
    )


def describe_failure(log_text: str, path: Path) -> str:
    """Return a one-line description of why BenchExec failed."""
    if re.search(r"Cgroup subsystem \w+ is required|Required cgroups are not available", log_text):
        return _NO_CGROUPS
    return f"BenchExec failed: {_extract_last_message(log_text)} (the full log is in {path})"


def _extract_last_message(text: str) -> str:
    paragraph = re.split(r"\n(?=\d{4}-|\S*Error)|\n\n", text.strip())[-1]
    return " ".join(paragraph.split())[:400].rstrip(".")
