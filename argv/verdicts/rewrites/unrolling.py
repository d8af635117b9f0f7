"""Unroll innermost loops by two: `while (c) B` becomes `while (c) { B; if (!c) break; B }`.

In either copy, `break` still leaves the loop and `continue` still goes on to the update and the test.
"""

from tree_sitter import Node

from argv.java.syntax import Edit, find_nodes, get_required_child, get_text, replace_node, strip_parentheses
from argv.verdicts.rewrites.branches import negate_condition
from argv.verdicts.rewrites.control_flow import (
    LOOP_TYPES,
    can_complete_normally,
    is_non_constant,
    render_as_statements,
    render_loop_body,
)
from argv.verdicts.rewrites.splicing import render_without_braces

# A copy of one of these nodes would create objects of a different class.
_CLASS_DEFINING_NODE_TYPES = ("class_body", "lambda_expression", "method_reference")


def unroll_loops(root: Node) -> list[Edit]:
    loops = find_nodes(root, "for_statement", "while_statement", "do_statement")
    return [
        replace_node(get_required_child(loop, "body"), _render_unrolled_body(loop))
        for loop in loops
        if _can_unroll(loop)
    ]


def _can_unroll(loop: Node) -> bool:
    body, condition = get_required_child(loop, "body"), _get_loop_condition(loop)
    if (
        find_nodes(body, *LOOP_TYPES)
        or find_nodes(loop, *_CLASS_DEFINING_NODE_TYPES)
        or not can_complete_normally(body)
    ):
        return False
    return condition is None or is_non_constant(condition)


def _get_loop_condition(loop: Node) -> Node | None:
    condition = loop.child_by_field_name("condition")
    return None if condition is None or strip_parentheses(condition).type == "true" else condition


def _render_unrolled_body(loop: Node) -> str:
    body, condition = get_required_child(loop, "body"), _get_loop_condition(loop)
    lines = [
        render_loop_body(body, [loop], get_text),
        *render_as_statements(loop.children_by_field_name("update"), get_text),
    ]
    if condition is not None:
        lines.append(f"if ({negate_condition(condition, get_text)}) {{\nbreak;\n}}")
    return "\n".join(["{", *lines, render_without_braces(body, get_text), "}"])
