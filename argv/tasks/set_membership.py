"""Whether the set file above a task definition lists it."""

from functools import cache
from pathlib import Path

from argv.tasks.layout import SET_FILE
from argv.tasks.reader import read_set_members


class SetMembership:
    """Reads each set file once. Paths of definitions must be resolved."""

    def __init__(self) -> None:
        self._get_members = cache(_resolve_members)

    def is_listed(self, definition: Path) -> bool:
        root = find_set_directory(definition)
        return root is not None and definition in self._get_members(root)


def find_set_directory(definition: Path) -> Path | None:
    return next((directory for directory in definition.parents if (directory / SET_FILE).is_file()), None)


def _resolve_members(root: Path) -> set[Path]:
    return {Path(member).resolve() for member in read_set_members(root / SET_FILE)}
