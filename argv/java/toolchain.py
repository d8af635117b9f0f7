"""The JDKs and other programs that argv runs: system installations, or conda-forge packages in the cache."""

import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor

lazy import rattler

from argv.core.cache import ensure_cached_directory, get_cache_directory, is_cached
from argv.core.errors import SetupError
from argv.core.progress import track_progress

log = logging.getLogger(__name__)

OLDEST_JDK, CURRENT_JDK = 8, 21  # verdicts hold on both
ATTRIBUTION_JDK = 25  # its javac reads the projects, so it sets the newest language version that they may use
REQUIRED_JDKS = (OLDEST_JDK, CURRENT_JDK, ATTRIBUTION_JDK)


class Jdk(NamedTuple):
    """`prefix` is the directory that contains the JDK and the libraries installed with it."""

    home: Path
    major: int
    version: str
    prefix: Path

    @property
    def java(self) -> str:
        return str(self.home / "bin" / "java")

    @property
    def javac(self) -> str:
        return str(self.home / "bin" / "javac")

    def compile_sources(
        self, sources: Sequence[Path], output_directory: Path, options: Sequence[str] = ()
    ) -> subprocess.CompletedProcess[str]:
        """Run javac once on `sources`, writing classes that the sandbox user can read to
        `output_directory`.
        """
        command = [
            self.javac,
            "-encoding",
            "UTF-8",
            "-g",
            "-proc:none",
            *options,
            "-d",
            str(output_directory),
        ]
        return subprocess.run(
            [*command, *sources], capture_output=True, text=True, env={"LC_ALL": "C.UTF-8"}, umask=0o22
        )


@cache
def ensure_jdk(major: int) -> Jdk:
    """Return the JDK of version `major`, installing it if necessary."""
    if installation := find_jdk(major):
        return installation
    prefix = ensure_conda_prefix(f"jdk{major}", [f"openjdk={major}"])
    if installation := find_jdk(major):
        return installation
    raise SetupError(f"{prefix} holds no JDK {major}; delete that directory to reinstall it")


def find_jdk(major: int) -> Jdk | None:
    if configured_home := os.environ.get(f"ARGV_JDK{major}"):
        installation = _inspect_jdk(Path(configured_home).resolve())
        if installation is None or installation.major != major:
            raise SetupError(f"ARGV_JDK{major}={configured_home} is not the home directory of a JDK {major}")
        return installation
    return next((j for j in map(_inspect_jdk, _iter_jdk_homes(major)) if j and j.major == major), None)


def find_compiler_problem(candidate: Jdk) -> str | None:
    """Compile an empty class with `candidate`, and return the error if that fails."""
    with tempfile.TemporaryDirectory() as directory:
        source = Path(directory, "Empty.java")
        source.write_text("class Empty {}")
        try:
            result = candidate.compile_sources([source], source.parent)
        except OSError as error:
            return f"javac does not start ({error.strerror})"
    message = " ".join((result.stderr or result.stdout).split())[:200]
    return f"javac exits with status {result.returncode} ({message})" if result.returncode else None


def _iter_jdk_homes(major: int) -> Iterator[Path]:
    if prefix := find_installed_prefix(f"jdk{major}"):
        yield from (prefix / "lib" / "jvm", prefix)
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home).resolve()
    if javac := shutil.which("javac"):
        yield Path(javac).resolve().parents[1]
    yield from sorted({home.resolve() for home in Path("/usr/lib/jvm").glob("*")})


def _inspect_jdk(home: Path) -> Jdk | None:
    if not (home / "bin" / "javac").is_file():
        return None
    prefix = next((p for p in (home, *home.parents[:2]) if (p / "conda-meta").is_dir()), home)
    # conda-forge's JDK 8 has no release file.
    version_sources = [release.read_text("latin-1") for release in home.glob("release")]
    version_sources += [package.name for package in prefix.glob("conda-meta/openjdk-*.json")]
    version_match = re.search(
        r'(?:JAVA_VERSION="|^openjdk-)(?:1\.)?((\d+)[\d._]*)', "\n".join(version_sources)
    )
    return (
        Jdk(home, int(version_match[2]), version_match[1].replace("_", "."), prefix)
        if version_match
        else None
    )


def find_installed_prefix(name: str) -> Path | None:
    return get_cache_directory() / "tools" / name if is_cached(f"tools/{name}") else None


def ensure_conda_prefix(name: str, specs: Sequence[str], *, dependencies: bool = True) -> Path:
    """Return the cache directory with the conda-forge packages `specs`, installing them on the first call."""
    return ensure_cached_directory(
        f"tools/{name}", lambda prefix: _install_packages(prefix, specs, dependencies)
    )


def _install_packages(prefix: Path, specs: Sequence[str], dependencies: bool) -> None:
    package_list = " ".join(specs)
    if sys.platform != "linux":
        raise SetupError(
            f"argv installs and runs {package_list} only on Linux; use a Linux machine, VM or WSL"
        )
    log.info("Installing %s from conda-forge into %s", package_list, prefix)
    try:
        # A notebook already runs an event loop in this thread.
        with track_progress(f"Installing {package_list}"), ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _solve_and_link(prefix, specs, dependencies)).result()
    except Exception as error:
        cause = " ".join(str(error).split())
        raise SetupError(f"could not install {package_list} from conda-forge: {cause}") from error


async def _solve_and_link(prefix: Path, specs: Sequence[str], dependencies: bool) -> None:
    records = await rattler.solve(
        [os.environ.get("ARGV_CONDA_CHANNEL", "conda-forge")],
        specs,
        gateway=rattler.Gateway(cache_dir=get_cache_directory() / "conda" / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    if not dependencies:
        names = {re.split(r"[=<> ]", spec)[0] for spec in specs}
        records = [record for record in records if record.name.normalized in names]
    # Installed files are hard links into the package cache, so a reused one would restore a damaged file.
    with tempfile.TemporaryDirectory(dir=prefix) as packages:
        await rattler.install(records, target_prefix=prefix, cache_dir=Path(packages), show_progress=False)
