"""The verifiers that `argv verify` can run: any BenchExec tool in a directory, and the built-in JBMC."""

import difflib
import os
import pkgutil
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

import benchexec.tools
from msgspec import Struct
from msgspec.structs import replace

import argv
from argv.benchexec import adapter, jbmc_archive, jlisa_adapter
from argv.benchexec.staging import is_utf8, stage_paths, stat_files
from argv.core.cache import ensure_cached_directory, get_cache_directory
from argv.core.errors import InputError
from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk
from argv.jbmc.installation import install_jbmc
from argv.jbmc.invocation import compile_harness

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"

# Zenodo's records of the archives that ran in SV-COMP 2026.
_ARCHIVES = {"gdart": 17691525, "swat": 17748741, "jlisa": 17609338}


class Verifier(Struct, frozen=True):
    """A tool's configuration for BenchExec. Its container must also expose `required_paths`."""

    name: str
    module: str
    directory: str
    options: tuple[str, ...]
    path: str
    required_paths: tuple[str, ...]
    fingerprint: str  # changes when the tool does

    def is_builtin(self) -> bool:
        return self.module == adapter.__name__


def find_verifiers(tools: Sequence[str], options: Sequence[str] = ()) -> list[Verifier]:
    """Return a verifier for each `NAME[=DIRECTORY]` in `tools`, with the `NAME=ARGUMENTS` of `options`."""
    named_directories = [
        (name.strip().lower(), directory) for name, _, directory in (tool.partition("=") for tool in tools)
    ]
    directories = dict(named_directories)
    if not named_directories or len(directories) < len(set(named_directories)):
        raise InputError("name each verifier once, and at least one, as in --tool jbmc")
    arguments = {name: _parse_tool_arguments(name, options) for name in directories}
    if unmatched_option := next(
        (o for o in options if o.partition("=")[0].strip().lower() not in directories), None
    ):
        raise InputError(f"the option '{unmatched_option}' must begin with the name of a --tool and '='")
    for name, directory in directories.items():
        _validate_tool(name, directory, arguments[name])
    return [
        _create_external_verifier(n, Path(f).expanduser(), arguments[n]) if f else _create_builtin_jbmc()
        for n, f in directories.items()
    ]


def _parse_tool_arguments(name: str, options: Sequence[str]) -> tuple[str, ...]:
    tool_options = (
        text for owner, _, text in (o.partition("=") for o in options) if owner.strip().lower() == name
    )
    try:
        arguments = [argument for text in tool_options for argument in shlex.split(text)]
    except ValueError as error:
        raise InputError(f"the options of {name}: {error}") from error
    for argument in arguments:
        if not is_utf8(argument) and not (Path(argument).is_absolute() and Path(argument).exists()):
            raise InputError(
                f"the options of {name}: {argument!a} must be UTF-8 or an existing absolute path"
            )
    return tuple(stage_paths([argument])[0] for argument in arguments)


def _validate_tool(name: str, directory: str, arguments: tuple[str, ...]) -> None:
    tool_names = [module.name for module in pkgutil.iter_modules(benchexec.tools.__path__)]
    if name not in tool_names:
        close_matches = difflib.get_close_matches(name, tool_names, 1)
        raise InputError(
            f"BenchExec knows no tool '{name}'"
            + (f"; did you mean {close_matches[0]}?" if close_matches else "")
        )
    if not directory and (name != "jbmc" or arguments):
        source = f" (https://zenodo.org/records/{_ARCHIVES[name]})" if name in _ARCHIVES else ""
        subject = "to take options, jbmc" if arguments and name == "jbmc" else name
        raise InputError(
            f"{subject} needs the directory of its unpacked archive{source}: --tool {name}=DIRECTORY"
        )
    if directory and not Path(directory).expanduser().is_dir():
        raise InputError(f"{directory}: not a directory; unpack the archive of {name} first")


def _create_external_verifier(name: str, directory: Path, options: tuple[str, ...]) -> Verifier:
    """Configure the tool in `directory`. Its PATH has the system's Java first, then ours."""
    directory, java = directory.resolve(), ensure_jdk(CURRENT_JDK)
    fingerprint = _compute_digest(stat_files(directory))
    directory = Path(*stage_paths([str(directory)]))
    path = f"{SYSTEM_PATH}:{java.home / 'bin'}"
    module = jlisa_adapter.__name__ if name == "jlisa" else name
    verifier = Verifier(name, module, str(directory), options, path, (str(java.prefix),), fingerprint)
    return (
        _supply_oldest_jdk(verifier)
        if name == "jbmc" and jbmc_archive.requires_missing_jdk(directory)
        else verifier
    )


def _supply_oldest_jdk(verifier: Verifier) -> Verifier:
    """Return `verifier` with a mirror of its archive that uses our JDK 8. The archive is not modified."""
    archive, java = Path(verifier.directory), ensure_jdk(OLDEST_JDK)
    fingerprint = _compute_digest((verifier.fingerprint, java.home))
    directory = ensure_cached_directory(
        f"launchers/jbmc-archive-{fingerprint}",
        lambda destination: jbmc_archive.mirror_archive(archive, java.home, destination),
    )
    required_paths = (*verifier.required_paths, str(archive), str(java.prefix))
    return replace(verifier, directory=str(directory), required_paths=required_paths, fingerprint=fingerprint)


def _create_builtin_jbmc() -> Verifier:
    jbmc, java = install_jbmc(), ensure_jdk(OLDEST_JDK)
    required_paths = (*jbmc.required_paths, compile_harness(jbmc), java.prefix, get_cache_directory())
    settings = {
        "ARGV_CACHE": get_cache_directory(),
        f"ARGV_JDK{OLDEST_JDK}": java.home,
        "PYTHONPATH": get_python_path(),
    }
    settings["PATH"] = SYSTEM_PATH if jbmc.packaged else f"{Path(jbmc.command[0]).parent}:{SYSTEM_PATH}"
    python = Path(sys.executable).resolve()  # the container exposes directories, but not symlinks to them
    command = ["env", *(f"{name}={value}" for name, value in settings.items()), str(python), "-P"]
    script = f'#!/bin/sh\nexec {shlex.join(command)} -m argv.jbmc.driver "$@"\n'

    def write_launcher(directory: Path) -> None:
        (directory / adapter.EXECUTABLE).write_text(script)
        (directory / adapter.EXECUTABLE).chmod(0o755)

    directory = ensure_cached_directory(f"launchers/jbmc-{_compute_digest(script)}", write_launcher)
    fingerprint = f"{jbmc.version} {argv.__version__}"
    return Verifier(
        "jbmc",
        adapter.__name__,
        str(directory),
        (),
        SYSTEM_PATH,
        tuple(map(str, required_paths)),
        fingerprint,
    )


def get_python_path() -> str:
    """Return the search path on which a Python without environment variables finds argv and its libraries."""
    package_roots = (Path(package.__file__ or "").resolve().parents[1] for package in (argv, benchexec))
    return os.pathsep.join(dict.fromkeys(map(str, package_roots)))


def _compute_digest(value: object) -> str:
    return Program.of(ascii(value)).compute_sha256()[:16]
