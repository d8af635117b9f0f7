"""Swap the branches of `if` and `?:`, and negate the condition."""

from tree_sitter import Node

from argv.java.syntax import Edit, find_nodes, get_required_child, strip_parentheses
from argv.verdicts.rewrites.comparisons import get_operator
from argv.verdicts.rewrites.splicing import Renderer, render_with_braces, rewrite_nested_nodes

_NEEDS_NO_PARENTHESES = ("identifier", "method_invocation", "field_access", "array_access")


def swap_branches(root: Node) -> list[Edit]:
    """Swap branches, except those that declare classes: javac numbers classes in source order."""
    conditionals = find_nodes(root, "if_statement", "ternary_expression")
    with_alternative = [node for node in conditionals if node.child_by_field_name("alternative")]
    return rewrite_nested_nodes(
        [node for node in with_alternative if not find_nodes(node, "class_body")], _render_swapped
    )


def negate_condition(condition: Node, render: Renderer) -> str:
    """`a < b` becomes `!(a < b)` and never `a >= b`, which differs for NaN."""
    node = strip_parentheses(condition)
    if node.type == "unary_expression" and get_operator(node) == "!":
        return render(get_required_child(node, "operand"))
    if node.type == "binary_expression" and get_operator(node) in ("==", "!="):
        opposite = "!=" if get_operator(node) == "==" else "=="
        return (
            f"{render(get_required_child(node, 'left'))} {opposite} "
            f"{render(get_required_child(node, 'right'))}"
        )
    return f"!{render(node)}" if node.type in _NEEDS_NO_PARENTHESES else f"!({render(node)})"


def _render_swapped(node: Node, render: Renderer) -> str:
    condition = negate_condition(get_required_child(node, "condition"), render)
    first, second = get_required_child(node, "consequence"), get_required_child(node, "alternative")
    if node.type == "if_statement":
        return (
            f"if ({condition}) {render_with_braces(second, render)} else {render_with_braces(first, render)}"
        )
    last = f"({render(first)})" if first.type == "assignment_expression" else render(first)
    return f"{condition} ? {render(second)} : {last}"
