"""The bubblewrap sandbox for untrusted code."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from argv.core.errors import SetupError
from argv.java.toolchain import ensure_conda_prefix, find_installed_prefix

MEMORY_BYTES = 2 << 30
SCRATCH_BYTES = 64 << 20

_SYSTEM_PATHS = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
_NOBODY = 65534


def find_bubblewrap() -> str | None:
    prefix = find_installed_prefix("bubblewrap")
    # Prefer the system binary: a security profile may allow only that one to create namespaces.
    return _find_system_bubblewrap() or (str(prefix / "bin" / "bwrap") if prefix else None)


@cache
def _find_system_bubblewrap() -> str | None:
    path = shutil.which("bwrap")
    usage = subprocess.run([path, "--help"], capture_output=True, text=True).stdout if path else ""
    return path if "--size" in usage else None


def build_sandbox_command(
    command: Sequence[str],
    readable: Iterable[Path] = (),
    writable: Iterable[Path] = (),
    memory: int = MEMORY_BYTES,
) -> list[str]:
    """Wrap `command` to run without network, home directory or environment, with memory, process and file
    limits.

    Only the system directories, `readable` and `writable` are mounted. Under root the command runs as
    `nobody`.
    """
    bwrap = find_bubblewrap() or str(ensure_conda_prefix("bubblewrap", ["bubblewrap"]) / "bin" / "bwrap")
    arguments = [bwrap, "--die-with-parent", "--new-session", "--as-pid-1", "--clearenv", "--cap-drop", "ALL"]
    arguments += ["--setenv", "PATH", "/usr/bin:/bin", "--setenv", "LC_ALL", "C.UTF-8"]
    arguments += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    arguments += ["--perms", "1777", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"]
    for path in (*map(Path, _SYSTEM_PATHS), *sorted(Path("/etc").glob("java*"))):
        arguments += _build_mount_arguments("--ro-bind-try", path)
    for flag, paths in (("--ro-bind", readable), ("--bind", writable)):
        arguments += [argument for path in paths for argument in _build_mount_arguments(flag, path)]
    namespaces, prelude, max_processes = _get_isolation_options()
    limits = [f"--nproc={max_processes}", f"--data={memory}", f"--fsize={4 * SCRATCH_BYTES}", "--core=0"]
    # The shell remains PID 1: it exits with the parent process and reports the CPU time of its child.
    shell = ["/bin/sh", "-c", '"$@"; exit', "sh"]
    arguments += [*namespaces, "--remount-ro", "/", "--chdir", "/tmp", "--"]
    return [*arguments, *shell, *prelude, "prlimit", *limits, *command]


def _build_mount_arguments(flag: str, path: Path) -> list[str]:
    """Create the parents of `path` explicitly, because bubblewrap would make them inaccessible to other
    users.
    """
    path = path.absolute()
    parents = [argument for parent in reversed(path.parents[:-1]) for argument in ("--dir", str(parent))]
    return [*parents, flag, str(path), str(path)]


def _get_isolation_options() -> tuple[list[str], list[str], int]:
    """Return the namespace options, the command that drops privileges, and the process and thread limit."""
    if os.geteuid() != 0:
        return ["--unshare-all"], [], 128
    # The kernel does not limit root's processes, so all sandboxes share the process limit of `nobody`.
    namespaces = ["--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup-try"]
    namespaces += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    drop_privileges = [
        "setpriv",
        f"--reuid={_NOBODY}",
        f"--regid={_NOBODY}",
        "--clear-groups",
        "--inh-caps=-all",
    ]
    return namespaces, drop_privileges, 512 + 64 * (os.cpu_count() or 1)


@cache
def diagnose_sandbox() -> str | None:
    """Return the reason why the sandbox cannot start, or None if it can."""
    try:
        probe = subprocess.run(build_sandbox_command(["true"]), capture_output=True, text=True, env={})
    except (SetupError, OSError) as error:
        return str(error)
    return None if probe.returncode == 0 else " ".join(probe.stderr.split()) or f"exit {probe.returncode}"


def require_sandbox() -> None:
    if problem := diagnose_sandbox():
        raise SetupError(
            f"no sandbox can start here ({problem}). It needs user namespaces: see `argv doctor`. "
            "To run the code unconfined, pass --no-sandbox"
        )
