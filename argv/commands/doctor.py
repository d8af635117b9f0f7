"""`argv doctor`: what is installed, what is missing, and how to get it."""

import shutil
from collections.abc import Iterator, Mapping
from importlib.metadata import PackageNotFoundError, version
from typing import Literal

from msgspec import Struct

from argv.core.cache import find_damaged_entries, get_cache_directory, invalidate_entry
from argv.java.formatter import ensure_formatter_jar, find_formatter, read_formatter_version
from argv.java.sandbox import diagnose_sandbox, find_bubblewrap
from argv.java.toolchain import ATTRIBUTION_JDK, REQUIRED_JDKS, ensure_jdk, find_compiler_problem, find_jdk
from argv.jbmc.installation import get_jbmc_version, install_jbmc

_ON_FIRST_USE = "installed into the cache at first use, or now by `argv doctor --install`"
_NAMESPACE_HINT = (
    "allow user namespaces (Ubuntu: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; "
    "Docker: `--privileged`), or pass --no-sandbox for code that you trust"
)


class ToolCheck(Struct, frozen=True):
    """`detail` gives the location of the tool, or how to install it."""

    name: str
    state: Literal["ok", "missing", "broken"]
    needed_for: str
    detail: str


class DoctorResult(Struct, frozen=True):
    cache: str
    checks: list[ToolCheck]


def doctor(*, install: bool = False, jbmc: bool = False) -> DoctorResult:
    """Check the installed tools. `install` first fetches what the main job needs, and `jbmc` fetches JBMC."""
    damaged_entries = find_damaged_entries("tools", "classes", "launchers")
    if install:
        for name in damaged_entries:
            invalidate_entry(name)
        for major in REQUIRED_JDKS:
            ensure_jdk(major)
        ensure_formatter_jar()
        diagnose_sandbox()
    if jbmc or (install and "tools/jbmc" in damaged_entries):
        install_jbmc()
    return DoctorResult(
        str(get_cache_directory()),
        [
            *_check_java_tools(),
            _check_sandbox(),
            *_check_other_tools(),
            _check_cache({} if install else damaged_entries),
        ],
    )


def _check_cache(damaged_entries: Mapping[str, str]) -> ToolCheck:
    if not damaged_entries:
        return ToolCheck("cache", "ok", "tools", "no file differs from its checksum")
    files = ", ".join(f"{file} in {name}" for name, file in damaged_entries.items())
    return ToolCheck("cache", "broken", "tools", f"damaged: {files}; `argv doctor --install` repairs it")


def _build_check(name: str, needed_for: str, location: object, install_hint: str) -> ToolCheck:
    return (
        ToolCheck(name, "ok", needed_for, str(location))
        if location
        else ToolCheck(name, "missing", needed_for, install_hint)
    )


def _check_java_tools() -> Iterator[ToolCheck]:
    for major in REQUIRED_JDKS:
        installed_jdk = find_jdk(major)
        needed_for = "generate" if major == ATTRIBUTION_JDK else "compiling, verdicts"
        if installed_jdk and (problem := find_compiler_problem(installed_jdk)):
            install_hint = f"delete or reinstall {installed_jdk.prefix}"
            yield ToolCheck(f"JDK {major}", "broken", needed_for, f"{problem}: {install_hint}")
            continue
        yield _build_check(
            f"JDK {major}",
            needed_for,
            installed_jdk and f"{installed_jdk.version} in {installed_jdk.home}",
            _ON_FIRST_USE,
        )
    jar = find_formatter()
    yield _build_check(
        "google-java-format", "label, lint", jar and f"{read_formatter_version(jar)} in {jar}", _ON_FIRST_USE
    )


def _check_sandbox() -> ToolCheck:
    bwrap = find_bubblewrap()
    if bwrap and (problem := diagnose_sandbox()):
        return ToolCheck("sandbox", "broken", "running tasks", f"{problem}: {_NAMESPACE_HINT}")
    return _build_check("sandbox", "running tasks", bwrap, f"bubblewrap is {_ON_FIRST_USE}")


def _check_other_tools() -> Iterator[ToolCheck]:
    yield _build_check(
        "git", "git URLs, the corpus", shutil.which("git"), "install your system's package `git`"
    )
    yield _build_check(
        "JBMC", "proofs, verify (optional)", get_jbmc_version(), "`argv doctor --jbmc` installs it on Debian"
    )
    yield _build_check(
        "PyTorch", "embeddings", _get_package_version("torch"), "install argv with its dependencies"
    )
    yield _build_check(
        "Dask",
        "--scheduler (optional)",
        _get_package_version("distributed"),
        'install argv\'s "cluster" extra',
    )


def _get_package_version(package: str) -> str | None:
    try:
        return version(package)
    except PackageNotFoundError:
        return None
