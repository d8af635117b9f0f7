"""Instrumented copies of a task. They are used only for search, never as evidence for a verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from argv.java.program import Program
from argv.java.resources import read_template
from argv.java.syntax import Edit, apply_edits
from argv.mutation.schema_builder import compile_schema, format_marker
from argv.mutation.sites import MutationSite
from argv.verdicts.engine import with_probe

CHOICE = "argvprobe.Choice"
CHOICE_PATH = "argvprobe/Choice.java"

_EXPECTED_COMPILES, _MAX_COMPILES = 2, 12

type FileEdit = tuple[str, Edit]


class _HasSite(Protocol):
    @property
    def site(self) -> MutationSite: ...


def format_site_marker(site: MutationSite, item: int | None = None) -> str:
    """Return a marker on a new line, which maps the javac errors that follow it to `site` or `item`."""
    return f"\n{format_marker(_format_site_key(site) if item is None else _format_item_key(item))} "


def apply_file_edits(program: Program, edits: Iterable[FileEdit]) -> Program:
    by_file: dict[str, list[Edit]] = defaultdict(list)
    for path, edit in edits:
        by_file[path].append(edit)
    return Program({path: apply_edits(text, by_file[path]) for path, text in program.files.items()})


def with_choice(program: Program) -> Program:
    return with_probe(program.with_file(CHOICE_PATH, read_template("Choice")))


def compile_valid_items[Item: _HasSite](
    items: Sequence[Item], build: Callable[[dict[int, Item]], Program]
) -> tuple[dict[int, Item], Program, dict[str, bytes]]:
    """Return the items that compile, numbered from 1, the program that `build` makes of them, and its
    classes.
    """
    items_by_key = {_format_item_key(number): (number, item) for number, item in enumerate(items, 1)}

    def select_items(omitted_keys: set[str]) -> dict[int, Item]:
        return dict(entry for key, entry in items_by_key.items() if key not in omitted_keys)

    def select_omissions(error_keys: set[str], omitted_keys: set[str], attempt: int) -> set[str]:
        sites = {key: item.site for key, (_, item) in items_by_key.items() if key not in omitted_keys}
        keys = error_keys & sites.keys()
        if not keys or attempt >= _EXPECTED_COMPILES:  # code elsewhere may need a constant
            keys |= {key for key, site in sites.items() if site.is_final}
        # The last resort omits whole sites, because an error may be far after the marker of its site.
        return keys or {key for key, site in sites.items() if _format_site_key(site) in error_keys}

    schema = compile_schema(
        lambda omitted_keys: build(select_items(omitted_keys)),
        max_attempts=_MAX_COMPILES,
        select_omissions=select_omissions,
    )
    return select_items(schema.omitted_keys), schema.program, schema.classes


def _format_site_key(site: MutationSite) -> str:
    return f"site{site.number}"


def _format_item_key(number: int) -> str:
    return f"item{number}"
