"""Mirror comparisons: `a < b` becomes `b > a`, which is the same for NaN too."""

from tree_sitter import Node

from argv.java.identifiers import find_all_names
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.scopes import get_local_type
from argv.java.syntax import (
    Edit,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
    strip_parentheses,
)
from argv.verdicts.rewrites.splicing import Renderer, rewrite_nested_nodes

MIRRORED_OPERATORS = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}


def mirror_comparisons(root: Node) -> list[Edit]:
    comparisons = [
        node for node in find_nodes(root, "binary_expression") if get_operator(node) in MIRRORED_OPERATORS
    ]
    return rewrite_nested_nodes(
        [node for node in comparisons if _is_order_independent(node) and not _is_in_assumption(node)],
        _render_mirrored,
    )


def get_operator(node: Node) -> str:
    return get_required_child(node, "operator").type


def _render_mirrored(node: Node, render: Renderer) -> str:
    left, right = get_required_child(node, "left"), get_required_child(node, "right")
    is_chained = left.type == "binary_expression" and get_operator(left) in ("==", "!=")
    return f"{render(right)} {MIRRORED_OPERATORS[get_operator(node)]} " + (
        f"({render(left)})" if is_chained else render(left)
    )


def _is_in_assumption(node: Node) -> bool:
    """Return whether `node` is in an assumption. Assumptions define the inputs and are not rewritten."""
    calls = (outer for outer in iter_ancestors(node) if outer.type == "method_invocation")
    return any(get_text(get_required_child(call, "name")) == "assume" for call in calls)


def _is_order_independent(comparison: Node) -> bool:
    """Return whether the evaluation order of the operands is unobservable."""
    left, right = get_required_child(comparison, "left"), get_required_child(comparison, "right")
    if _find_assigned_names(left) & find_all_names(right) or _find_assigned_names(right) & find_all_names(
        left
    ):
        return False
    if _is_pure_operand(left) or _is_pure_operand(right):
        return True
    both_variables = get_local_type(left) and get_local_type(right)
    return bool(both_variables) and get_operator(comparison) in ("==", "!=")


def _find_assigned_names(node: Node) -> set[str]:
    return find_all_names(
        *(get_named_children(n)[0] for n in find_nodes(node, "assignment_expression", "update_expression"))
    )


def _is_pure_operand(expression: Node) -> bool:
    """Return whether `expression` cannot throw and reads only literals and primitive locals.

    No call can change such a value.
    """
    pending = [expression]
    while pending:
        node = strip_parentheses(pending.pop())
        if node.type == "cast_expression" and get_text(get_required_child(node, "type")) in PRIMITIVE_TYPES:
            pending.append(get_required_child(node, "value"))
        elif node.type in ("unary_expression", "binary_expression") and not _may_divide_by_zero(node):
            pending += get_named_children(node)
        elif not (_is_literal(node) or get_local_type(node) in PRIMITIVE_TYPES):
            return False
    return True


def _is_literal(node: Node) -> bool:
    return node.type in ("true", "false") or (node.type.endswith("_literal") and node.type != "class_literal")


def _may_divide_by_zero(node: Node) -> bool:
    if get_operator(node) not in ("/", "%"):
        return False
    divisor = get_required_child(node, "right")
    return divisor.type != "decimal_integer_literal" or get_text(divisor).startswith("0")
