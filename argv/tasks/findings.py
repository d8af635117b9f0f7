"""Filters for CI checks: only changed tasks, and only findings that are not yet known."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from argv.core.errors import InputError, SetupError
from argv.core.files import StrPath, read_text
from argv.tasks.reader import Task, is_excluded


class KnownFindings:
    """A file with one task per line, optionally followed by a finding kind: a property or a lint rule.

    A task is a name, a path suffix or a glob. Without a kind, all findings of the task are known.
    """

    def __init__(self, path: StrPath | None, kinds: Iterable[str]) -> None:
        kind = "|".join(map(re.escape, kinds))
        self._entries: list[tuple[str, str | None]] = []
        for line in read_text(path).splitlines() if path else ():
            entry = re.sub(r"(^|\s)#.*", "", line).replace('"', "").replace("\\", "/").strip(" \t,;")
            if match := re.fullmatch(rf"(.+?)(?:[\s,;:]+({kind}))?", entry, re.IGNORECASE):
                self._entries.append((match[1].removeprefix("./").lower(), match[2] and match[2].lower()))

    def is_known(self, task: str, kind: str) -> bool:
        patterns = (pattern for pattern, entry_kind in self._entries if entry_kind in (None, kind))
        return is_excluded(os.path.abspath(task).lower(), patterns)  # noqa: PTH100 (keeps symlinks)


def filter_changed_tasks(tasks: Sequence[Task], revision: str) -> list[Task]:
    """Return the tasks whose definition or inputs are untracked or differ from the merge base with
    `revision`.
    """
    get_changed_paths = cache(lambda root: _find_changed_paths(root, revision))
    get_repository_root = cache(
        lambda directory: Path(_run_git(directory, "rev-parse", "--show-toplevel").strip()).resolve()
    )
    return [
        task
        for task in tasks
        if not get_changed_paths(get_repository_root(task.definition.parent)).isdisjoint(
            map(Path, (task.location, *task.inputs))
        )
    ]


def _find_changed_paths(root: Path, revision: str) -> set[Path]:
    """Return the changed files and their ancestor directories."""
    try:
        commit = _run_git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except InputError as error:
        raise InputError(
            f"--changed-since {revision}: {root} has no such revision; fetch it first"
        ) from error
    try:
        base = _run_git(root, "merge-base", commit, "HEAD").strip()
    except InputError:  # a shallow clone
        base = commit
    names = _run_git(root, "diff", "--name-only", "--no-renames", "-z", base, "--")
    names += _run_git(root, "ls-files", "--others", "--exclude-standard", "-z")
    files = [root / name for name in names.split("\0") if name]
    return {path for file in files for path in (file, *file.parents)}


def _run_git(directory: Path, *arguments: str) -> str:
    try:
        result = subprocess.run(["git", "-C", directory, *arguments], capture_output=True)
    except FileNotFoundError as error:
        raise SetupError("--changed-since needs git, which is not on the PATH") from error
    if result.returncode:
        raise InputError(f"--changed-since in {directory}: {' '.join(os.fsdecode(result.stderr).split())}")
    return os.fsdecode(result.stdout)
