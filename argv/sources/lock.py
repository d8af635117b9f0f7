"""Lock files: what is needed to get the same projects again."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from argv.core.errors import InputError
from argv.core.files import read_versioned_json
from argv.sources.source_spec import SourceKind
from argv.tasks.licences import is_acceptable

LOCK_FORMAT = 1
LOCK_NAME = "projects.lock"
PROJECTS_DIRECTORY = "projects"  # beside a lock file that `crawl` wrote

Commit = Annotated[str, Meta(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})\Z")]


class ProjectPin(Struct, frozen=True, kw_only=True):
    """`location` is a path as the user gave it, a git URL without credentials, or `owner/repo`."""

    name: str
    kind: SourceKind
    location: str
    id: int | None = None  # GitHub's repository ID, which is stable across renames
    url: str | None = None
    commit: Commit | None = None
    license: str | None = None
    files: int
    sha256: str
    subdirectory: str = ""  # of a local project within its repository
    license_overrides: dict[str, str] = {}  # by path


class ProjectLockFile(Struct, frozen=True):
    """Any JSON document with these two keys is a lock file, and so `run.lock` is one."""

    format: int
    projects: list[ProjectPin]


def read_lock(lock_path: Path) -> list[ProjectPin]:
    pins = read_versioned_json(lock_path, ProjectLockFile, LOCK_FORMAT).projects
    if unpinned := next((pin for pin in pins if pin.kind != "local" and not pin.commit), None):
        raise InputError(f"{lock_path}: {unpinned.name!r} has no commit")
    for pin in pins:
        for path, expression in pin.license_overrides.items():
            if not is_acceptable(expression):
                raise InputError(
                    f"{lock_path}: {path!r} has the unacceptable license override {expression!r}"
                )
    return pins
