"""The conditions of `if`, loops, `switch` and `?:`, which measure how much logic a text holds.

An implicit condition is control flow without such an expression: a for-each loop, a lambda or a method
reference.
"""

from tree_sitter import Node

from argv.java.syntax import find_nodes, get_named_children, get_text

BRANCHING = (
    *("if_statement", "while_statement", "do_statement", "for_statement"),
    *("switch_expression", "ternary_expression"),
)
FUNCTION_LITERALS = ("lambda_expression", "method_reference")
IMPLICIT_BRANCHING = ("enhanced_for_statement", *FUNCTION_LITERALS)


def strip_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = get_named_children(node)[0]
    return node


def find_condition_nodes(root: Node) -> list[Node]:
    conditions = (node.child_by_field_name("condition") for node in find_nodes(root, *BRANCHING))
    return [strip_parentheses(condition) for condition in conditions if condition]


def remove_whitespace(text: str) -> str:
    return "".join(text.split())


def collect_distinct_conditions(root: Node) -> set[str]:
    return {remove_whitespace(get_text(node)) for node in find_condition_nodes(root)}


def collect_implicit_conditions(root: Node) -> set[str]:
    return {remove_whitespace(get_text(node)) for node in find_nodes(root, *IMPLICIT_BRANCHING)}
