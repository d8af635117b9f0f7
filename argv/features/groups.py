"""The tasks or files that `[NAME=]PATH` arguments name, in groups."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import find_files
from argv.features.files import RealPathResolver
from argv.tasks.reader import NoTaskDefinitionError, find_definitions, is_excluded

type Per = Literal["task", "file"]

DEFAULT_GROUP_NAME = "all"

logger = logging.getLogger(__name__)


class GroupMember(Struct, frozen=True):
    """A task definition or a Java file. `path` keeps the prefix that the user specified."""

    group: str
    path: str
    per: Per
    relative_path: str  # to the directory argument, or to the directory of a file argument


def find_members(
    named_paths: Sequence[tuple[str, str]], per: Per | None, exclude: Sequence[str]
) -> list[GroupMember]:
    """Return the members of all groups. A path that is in several groups is assigned to the smallest one."""
    groups: dict[str, dict[str, GroupMember]] = {}
    resolve_real_path = RealPathResolver()
    for name, argument in named_paths:
        kind, paths = _expand_path_argument(argument, per)
        members = groups.setdefault(name, {})
        prefix = os.path.join(argument if Path(argument).is_dir() else Path(argument).parent, "")  # noqa: PTH118
        for path in paths:
            if not (exclude and is_excluded(path, exclude)):
                members.setdefault(
                    resolve_real_path(path), GroupMember(name, path, kind, path.removeprefix(prefix))
                )
    group_by_path = {
        key: name for name in sorted(groups, key=lambda g: -len(groups[g])) for key in groups[name]
    }
    sizes = Counter(group_by_path.values())
    for name, members in groups.items():
        if not sizes[name]:
            reason = (
                "another group has the same members" if members else "--exclude removes all of its members"
            )
            raise InputError(f"the group '{name}' is empty: {reason}")
        if shared_count := len(members) - sizes[name]:
            logger.info(
                "%s: %d members are also in a smaller group and are counted only there", name, shared_count
            )
    return [
        member
        for name, group_members in groups.items()
        for key, member in group_members.items()
        if group_by_path[key] == name
    ]


def _expand_path_argument(argument: str, per: Per | None) -> tuple[Per, list[str]]:
    path = Path(argument)
    if not argument or not path.exists():
        raise InputError(f"{argument}: no such file or directory")
    if not path.is_dir():
        return _expand_file_argument(argument, per)
    if per != "file" and (definitions := _find_task_definitions(argument, required=per == "task")):
        return "task", definitions
    prefix_length = 0 if path == Path() else len(os.path.join(path, ""))  # noqa: PTH118
    files = [os.path.join(argument, str(file)[prefix_length:]) for file in find_files(path, ".java")]  # noqa: PTH118
    if not files:
        raise InputError(f"{argument}: holds no Java file")
    return "file", files


def _expand_file_argument(argument: str, per: Per | None) -> tuple[Per, list[str]]:
    suffix = Path(argument).suffix.lower()
    if suffix not in (".java", ".yml", ".yaml", ".set"):
        raise InputError(
            f"{argument}: not a directory, a Java file, a task definition (.yml) or a set file (.set)"
        )
    kind: Per = "file" if suffix == ".java" else "task"
    if per not in (None, kind):
        raise InputError(f"{argument}: names a {kind}, but features are to be counted per {per}")
    return kind, [argument] if kind == "file" else find_definitions(argument)


def _find_task_definitions(directory: str, required: bool) -> list[str]:
    try:
        return find_definitions(directory)
    except NoTaskDefinitionError:
        if required:
            raise
        return []
