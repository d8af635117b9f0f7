"""The order in which calls execute, for telling apart those on one line of a stack trace."""

from collections.abc import Sequence
from itertools import takewhile

from tree_sitter import Node

from argv.java.syntax import find_nodes, iter_ancestors

_JUMPS = ("break_statement", "continue_statement", "return_statement", "throw_statement")
# Nodes that evaluate each of their children exactly once, from left to right.
_SEQUENTIAL_NODES = frozenset(
    {
        *("block", "constructor_body", "expression_statement", "return_statement", "throw_statement"),
        *("local_variable_declaration", "field_declaration", "variable_declarator", "assignment_expression"),
        *("binary_expression", "unary_expression", "cast_expression", "parenthesized_expression"),
        *("method_invocation", "object_creation_expression", "argument_list", "field_access"),
        *("array_access", "array_creation_expression", "array_initializer", "dimensions_expr"),
    }
)


def are_sequential(calls: Sequence[Node]) -> bool:
    """Whether each execution of the first of `calls` is followed by one of each other, in source order."""
    first, last = calls[0], calls[-1]
    common = next(node for node in iter_ancestors(first) if node.end_byte >= last.end_byte)
    enclosing_nodes = {common}.union(*(takewhile(lambda n: n != common, iter_ancestors(c)) for c in calls))
    return all(
        node.type in _SEQUENTIAL_NODES and not any(child.type in ("&&", "||") for child in node.children)
        for node in enclosing_nodes
    ) and not any(first.end_byte < jump.end_byte <= last.start_byte for jump in find_nodes(common, *_JUMPS))
