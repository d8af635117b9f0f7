"""The competition's JBMC archive, whose wrapper script expects JDK 8 at Ubuntu's path."""

import os
import shutil
from pathlib import Path

WRAPPER_JDK_HOME = Path("/usr/lib/jvm/java-8-openjdk-amd64")

_MAX_SCRIPT_BYTES = 1 << 18


def requires_missing_jdk(archive: Path) -> bool:
    """Whether a script in `archive` names `WRAPPER_JDK_HOME`, and no JDK is installed there."""
    return not (WRAPPER_JDK_HOME / "bin" / "javac").exists() and any(
        os.fsencode(WRAPPER_JDK_HOME) in file.read_bytes() for file in archive.iterdir() if _is_script(file)
    )


def mirror_archive(archive: Path, jdk_home: Path, destination: Path) -> None:
    """Copy the scripts of `archive` to `destination`, making them use `jdk_home`, and link all else."""
    for source in archive.iterdir():
        target = destination / source.name
        if _is_script(source):
            target.write_bytes(
                source.read_bytes().replace(os.fsencode(WRAPPER_JDK_HOME), os.fsencode(jdk_home))
            )
            shutil.copymode(source, target)
        else:
            target.symlink_to(source)


def _is_script(file: Path) -> bool:
    return file.is_file() and file.stat().st_size <= _MAX_SCRIPT_BYTES and b"\0" not in file.read_bytes()
