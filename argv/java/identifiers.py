"""The identifiers that a syntax tree uses, and fresh ones that do not collide with them."""

from collections.abc import Iterator
from itertools import chain, count

from tree_sitter import Node

from argv.java.syntax import find_nodes, get_text


def find_identifiers(node: Node) -> set[str]:
    """Return the identifiers in `node`, except those parsed as type names."""
    return {get_text(name) for name in find_nodes(node, "identifier")}


def find_all_names(*nodes: Node) -> set[str]:
    """Return the identifiers in `nodes`, including type names."""
    return {get_text(name) for node in nodes for name in find_nodes(node, "identifier", "type_identifier")}


def create_fresh_name(stem: str, used_names: set[str]) -> str:
    """Return the first of `stem`, `stem2`, `stem3` and so on that is not in `used_names`."""
    return next(name for name in chain([stem], _number_names(stem, 2)) if name not in used_names)


def generate_fresh_names(root: Node, stem: str) -> Iterator[str]:
    """Yield `stem1`, `stem2` and so on, except the names that `root` uses."""
    used_names = find_all_names(root)
    yield from (name for name in _number_names(stem, 1) if name not in used_names)


def _number_names(stem: str, first_number: int) -> Iterator[str]:
    return (f"{stem}{number}" for number in count(first_number))
