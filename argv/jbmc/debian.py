"""Download Debian 13 packages without root, from the mirror that the system's apt is configured to use."""

import getpass
import platform
import shutil
import subprocess
from pathlib import Path

from argv.core.errors import SetupError

SUITE = "trixie"

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


def is_debian() -> bool:
    try:
        distribution_id = platform.freedesktop_os_release().get("ID")
    except OSError:
        return False
    return distribution_id == "debian" and _KEYRING.exists() and shutil.which("apt-get") is not None


def find_mirrors(sources: str, codename: str | None) -> list[str]:
    """Return the URIs in apt's `URI SUITE` lines that can be Debian's main archive, in apt's order."""
    suites = {codename, SUITE, "oldoldstable", "oldstable", "stable", "testing", "unstable", "sid"}
    pairs = (line.split() for line in sources.splitlines())
    return list(dict.fromkeys(pair[0] for pair in pairs if len(pair) == 2 and pair[1] in suites))


class AptRepository:
    """Runs apt with private package lists and downloads in `directory`. It checks all signatures."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        (directory / "lists" / "partial").mkdir(parents=True)
        sources = _run_command(
            ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"]
        )
        last_error = SetupError("apt's sources name no Debian mirror")
        for mirror in find_mirrors(sources, platform.freedesktop_os_release().get("VERSION_CODENAME")):
            lines = (f"{kind} [signed-by={_KEYRING}] {mirror} {SUITE} main\n" for kind in ("deb", "deb-src"))
            (directory / "sources.list").write_text("".join(lines))
            try:
                self._run_apt("update", "--error-on=any")
                return
            except SetupError as error:
                last_error = error
        raise last_error

    def unpack_packages(self, packages: list[str], destination: Path) -> None:
        self._run_apt("download", *packages)
        for package in sorted(self._directory.glob("*.deb")):
            _run_command(["dpkg-deb", "-x", str(package), str(destination)])

    def download_source_archives(self, package: str) -> list[Path]:
        self._run_apt("source", "--download-only", package)
        return sorted(self._directory.glob(f"{package}_*.tar.*"))

    def _run_apt(self, *arguments: str) -> None:
        settings = {
            "Dir::Etc::SourceList": self._directory / "sources.list",
            "Dir::Etc::SourceParts": "/dev/null",
            "Dir::State::Lists": self._directory / "lists",
            "Dir::Cache": self._directory,
            "Dir::Cache::pkgcache": "",
            "Dir::Cache::srcpkgcache": "",
            "Acquire::Languages": "none",
            "APT::Sandbox::User": getpass.getuser(),
        }
        # The system's hooks maintain the system's package lists and caches, which must not be modified.
        hooks = self._directory / "hooks.conf"
        hooks.write_text("".join(f"#clear APT::Update::{hook};\n" for hook in _HOOKS))
        options = [f"-o{name}={value}" for name, value in settings.items()]
        _run_command(["apt-get", "-qq", "-c", str(hooks), *options, *arguments], self._directory)


_HOOKS = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success")


def _run_command(command: list[str], directory: Path | None = None) -> str:
    process = subprocess.run(
        command, cwd=directory, capture_output=True, text=True, errors="replace", umask=0o22
    )
    if process.returncode:
        raise SetupError(f"{command[0]} failed: {' '.join(process.stderr.split())[:500]}")
    return process.stdout
