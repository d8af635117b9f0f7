"""Operators that negate a condition or add a guard to it."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.primitives import FLOATING_POINT_TYPES, INTEGRAL_TYPES, PRIMITIVE_TYPES
from argv.java.scopes import find_visible_variables
from argv.java.syntax import get_required_child, get_single_line_text, strip_parentheses
from argv.mutation.operators.operands import format_operand
from argv.mutation.operators.replacement import Replacement
from argv.mutation.operators.tokens import remove_unary_operator, use_opposite_name

_MAX_GUARD_VARIABLES = 8


def format_negation(condition: Node) -> str:
    return f"!({get_single_line_text(condition)})"


def negate_simple_condition(branch: Node) -> Iterator[Replacement]:
    """Negate the condition of `branch`, unless it is a binary expression, whose operator can be replaced."""
    condition = strip_parentheses(get_required_child(branch, "condition"))
    if condition.type == "unary_expression":
        yield from remove_unary_operator(condition)
    elif condition.type != "binary_expression":
        yield condition, format_negation(condition)


def negate_binary_condition(branch: Node) -> Iterator[Replacement]:
    """Negate the condition of `branch` if it is a binary expression other than `==` and `!=`."""
    condition = strip_parentheses(get_required_child(branch, "condition"))
    if condition.type == "binary_expression" and get_required_child(condition, "operator").type not in (
        "==",
        "!=",
    ):
        yield condition, format_negation(condition)


def negate_boolean_result(literal: Node) -> Iterator[Replacement]:
    """Negate `true` or `false` where it is returned or initializes a variable."""
    if literal.parent is not None and literal.parent.type in ("return_statement", "variable_declarator"):
        yield from use_opposite_name(literal)


def negate_ternary(ternary: Node) -> Iterator[Replacement]:
    condition = get_required_child(ternary, "condition")
    yield condition, format_negation(strip_parentheses(condition))


def negate_condition(condition: Node) -> Iterator[Replacement]:
    yield condition, f"!{format_operand(condition)}"


def add_guard(condition: Node) -> Iterator[Replacement]:
    """Combine `condition` with a test of a nearby variable for zero, sign, NaN or null."""
    text = format_operand(condition)
    variables = [v for v in find_visible_variables(condition).values() if v.is_usable_at(condition)]
    for variable in variables[:_MAX_GUARD_VARIABLES]:
        if variable.type in INTEGRAL_TYPES:
            yield condition, f"{variable.name} != 0 && {text}"
            yield condition, f"{variable.name} >= 0 && {text}"
            yield condition, f"{variable.name} <= 0 || {text}"
        elif variable.type in FLOATING_POINT_TYPES:
            yield condition, f"Double.isNaN({variable.name}) || {text}"
        elif variable.type not in PRIMITIVE_TYPES:
            yield condition, f"{variable.name} != null && {text}"
