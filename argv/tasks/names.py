"""Names of tasks and groups."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from argv.core.errors import InputError
from argv.tasks import DEFAULT_GROUP as DEFAULT_GROUP
from argv.tasks.records import TaskRecord

MAX_NAME_LENGTH = 100

_RESERVED_GROUPS = ("common", "properties", "licenses")


def check_group(group: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", group, re.ASCII) or group.lower() in _RESERVED_GROUPS:
        raise InputError(
            f"{group!r} cannot name a group: use letters, digits, "
            "'-' and '_' for a directory name that is not reserved"
        )
    return group


def allocate_task_name(requested_name: str, used_names: set[str]) -> str:
    """Return `requested_name` in ASCII, numbered if it is in use, and add it in lower case
    to `used_names`.
    """
    ascii_name = unicodedata.normalize("NFKD", requested_name).encode("ascii", "ignore").decode()
    base = re.sub(r"[^\w.-]", "_", ascii_name).lstrip(".-")[:MAX_NAME_LENGTH] or "Task"
    names = (base if number == 1 else f"{base}_{number}" for number in count(1))
    name = next(name for name in names if name.lower() not in used_names)
    used_names.add(name.lower())
    return name


def assign_unique_names(records: Iterable[TaskRecord]) -> list[TaskRecord]:
    """Rename `records` to be unique on case-insensitive file systems.

    The first record with a name keeps it.
    """
    used_names = {"readme.md"}
    return [replace(record, name=allocate_task_name(record.name, used_names)) for record in records]
