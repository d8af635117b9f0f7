"""The points of a site at which a value can be chosen freely."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from argv.java.syntax import find_nodes, get_named_children, get_required_child, insert_text, iter_ancestors
from argv.mutation.instrumented_copies import CHOICE, FileEdit, format_site_marker
from argv.mutation.sites import MutationSite, SiteIndex

_NEVER_PRIMITIVE = ("null_literal", "method_reference", "this")


class ChoicePoint(NamedTuple):
    """An expression, or a statement, for which the choice is whether it runs."""

    site: MutationSite
    node: Node


def find_choice_points(site: MutationSite, layout: SiteIndex) -> list[ChoicePoint]:
    """Return the value of `site` first, then its arguments, indices and inner conditions."""
    inner = [
        n for n in _find_inner_values(site.node) if not any(map(layout.is_input, (n, *iter_ancestors(n))))
    ]
    nodes = dict.fromkeys(n for n in (*_find_site_values(site), *inner) if n.type not in _NEVER_PRIMITIVE)
    return [ChoicePoint(site, node) for node in nodes]


def _find_site_values(site: MutationSite) -> Iterator[Node]:
    node = get_named_children(site.node)[0] if site.form == "statement" else site.node
    if site.form == "value" or site.node.type == "return_statement":
        yield node
    elif node.type == "assignment_expression":
        yield get_required_child(node, "right")
    elif site.form == "statement":
        yield site.node


def _find_inner_values(root: Node) -> Iterator[Node]:
    for node in find_nodes(root, "argument_list", "dimensions_expr", "array_access", "ternary_expression"):
        if node.type in ("argument_list", "dimensions_expr"):
            yield from get_named_children(node)
        else:
            yield get_required_child(node, "index" if node.type == "array_access" else "condition")


def wrap_choice_points(
    points: dict[int, ChoicePoint], get_key: Callable[[int, ChoicePoint], str]
) -> list[FileEdit]:
    """Return edits that pass each point through `Choice`, identified by `get_key(number, point)`."""
    edits = []
    for number, point in sorted(points.items(), key=lambda p: (p[1].node.start_byte, -p[1].node.end_byte)):
        start, key = format_site_marker(point.site, number), get_key(number, point)
        if point.node.type == "expression_statement":
            opening, closing = f"{{{start}if ({CHOICE}.runs({key})) ", "}"
        else:
            opening, closing = f"{start}{CHOICE}.of({key}, ", ")"
        edits += [(point.site.file, insert_text(point.node.start_byte, opening))]
        edits += [(point.site.file, insert_text(point.node.end_byte, closing))]
    return edits
