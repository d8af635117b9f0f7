"""The features of the code that a program executes."""

from collections.abc import Collection

from tree_sitter import Node

from argv.features.finder import FeatureLocation, ProgramFeatureFinder
from argv.java.input_helpers import find_helper_lines
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    find_nodes,
    get_line_range,
    get_named_children,
    get_required_child,
    iter_ancestors,
    parse,
)

_CODE_SUFFIXES = ("_statement", "method_declaration", "constructor_declaration", "_initializer")
_VARIABLE_DECLARATIONS = ("local_variable_declaration", "field_declaration")


def find_executed_features(program: Program, executed_lines: Collection[int] = ()) -> frozenset[str]:
    """Return the features that are reachable from `main` and occur in code that ran.

    `executed_lines` are the lines of Main.java that ran; if it is empty, reachability alone decides.
    The helpers that bound inputs do not count. Raise InputError if a file cannot be parsed.
    """
    occurrences = ProgramFeatureFinder().find_features(program, reachable=True)
    if not executed_lines or MAIN not in program.files:
        return frozenset(occurrences.count_occurrences())
    root = parse(program.files[MAIN])
    lines = set(executed_lines) - find_helper_lines(root)
    return frozenset(
        name
        for name in occurrences.count_occurrences()
        if any(_is_executed(location, root, lines) for location in occurrences.find_locations(name))
    )


def _is_executed(location: FeatureLocation, root: Node, executed_lines: set[int]) -> bool:
    """Whether a line of the innermost enclosing code ran. A declaration without code always counts."""
    point = (location.line - 1, location.column - 1)
    node = root.descendant_for_point_range(point, (point[0], point[1] + 1))
    if location.file != MAIN or node is None:
        return True
    code = next(filter(None, map(_get_code, (node, *iter_ancestors(node)))), None)
    return code is None or any(not executed_lines.isdisjoint(get_line_range(part)) for part in code)


def _get_code(node: Node) -> list[Node]:
    """Return the parts of `node` that have bytecode of their own."""
    if node.type == "lambda_expression":
        body = get_required_child(node, "body")
        return (body.type == "block" and get_named_children(body)) or [body]
    if node.type in _VARIABLE_DECLARATIONS:
        is_initialized = any(d.child_by_field_name("value") for d in find_nodes(node, "variable_declarator"))
        return [node] if is_initialized else []
    is_abstract = node.type == "method_declaration" and node.child_by_field_name("body") is None
    return [node] if node.type.endswith(_CODE_SUFFIXES) and not is_abstract else []
