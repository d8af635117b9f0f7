"""Operators that change one token: a Java operator, a boolean literal or a method name."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.scopes import infer_type
from argv.java.syntax import get_required_child, get_single_line_text, get_text, strip_parentheses
from argv.mutation.operators.replacement import Replacement
from argv.mutation.operators.statements import get_assignment, is_in_block

ARITHMETIC_OPERATORS = ("+", "-", "*", "/", "%")
COMPARISON_OPERATORS = ("<", "<=", ">", ">=", "==", "!=")

_OPERATOR_GROUPS = (
    ARITHMETIC_OPERATORS,
    ("<<", ">>", ">>>"),
    ("&", "|", "^"),
    ("&&", "||"),
    COMPARISON_OPERATORS,
    ("=", "+=", "-=", "*=", "/="),
    ("&=", "|=", "^="),
    ("<<=", ">>=", ">>>="),
    ("++", "--"),
)
# Operators that are each other's opposite, or differ only at a boundary.
_CONFUSABLE_OPERATORS = (
    {"+", "-"}, {"*", "/"}, {"/", "%"}, {"<<", ">>"}, {">>", ">>>"}, {"&", "|"}, {"&&", "||"}, {"==", "!="},
    {"<", "<="}, {">", ">="}, {"<", ">"}, {"<=", ">="}, {"+=", "-="}, {"&=", "|="}, {"++", "--"},
)  # fmt: skip
# The one wrong operator that a fault uses instead of each correct one.
_WRONG_OPERATORS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<", ">>>": "<<",
    "&": "|", "|": "&", "^": "|", "&&": "||", "||": "&&", "==": "!=", "!=": "==",
    "<": ">", ">": "<", "<=": ">=", ">=": "<=", "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=",
    "|=": "&=", "&=": "|=",
}  # fmt: skip
_SHIFTED_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITE_NAMES = {
    "min": "max",
    "floor": "ceil",
    "indexOf": "lastIndexOf",
    "startsWith": "endsWith",
    "true": "false",
}
_OPPOSITE_NAMES |= {opposite: name for name, opposite in _OPPOSITE_NAMES.items()}


def shift_boundary(binary: Node) -> Iterator[Replacement]:
    """Replace `a < b` with `a <= b`."""
    if operator := _SHIFTED_BOUNDARIES.get(get_required_child(binary, "operator").type):
        yield binary, _format_operation(binary, operator)


def replace_binary_operator(binary: Node) -> Iterator[Replacement]:
    """Replace `a + b` with `a - b`, unless it may be a string concatenation."""
    operator = get_required_child(binary, "operator").type
    if operator != "+" or not may_be_string(binary):
        yield binary, _format_operation(binary, _WRONG_OPERATORS[operator])


def replace_compound_operator(statement: Node) -> Iterator[Replacement]:
    """Replace `a += b;` with `a -= b;`, unless `a` is a string."""
    if is_in_block(statement) and (assignment := get_assignment(statement)):
        operator = _WRONG_OPERATORS.get(get_required_child(assignment, "operator").type)
        if operator and infer_type(get_required_child(assignment, "left")) != "String":
            yield statement, f"{_format_operation(assignment, operator)};"


def use_confusable_operators(operation: Node) -> Iterator[Replacement]:
    """Replace the operator with its opposite, or with one that differs only at a boundary."""
    for token, operator in use_related_operators(operation):
        if {token.type, operator} in _CONFUSABLE_OPERATORS:
            yield token, operator


def use_related_operators(operation: Node) -> Iterator[Replacement]:
    """Replace the operator with each other operator of its group."""
    token = next(child for child in operation.children if not child.is_named)
    group = next((group for group in _OPERATOR_GROUPS if token.type in group), ())
    return ((token, operator) for operator in group if operator != token.type)


def remove_unary_operator(unary: Node) -> Iterator[Replacement]:
    yield unary, get_single_line_text(get_required_child(unary, "operand"))


def use_opposite_name(name: Node) -> Iterator[Replacement]:
    """Replace `min` with `max`, or `true` with `false`."""
    if opposite := _OPPOSITE_NAMES.get(get_text(name)):
        yield name, opposite


def _format_operation(operation: Node, operator: str) -> str:
    left, right = (get_single_line_text(get_required_child(operation, side)) for side in ("left", "right"))
    return f"{left} {operator} {right}"


def may_be_string(expression: Node) -> bool:
    expression = strip_parentheses(expression)
    if expression.type == "binary_expression":
        return may_be_string(get_required_child(expression, "left")) or may_be_string(
            get_required_child(expression, "right")
        )
    return infer_type(expression) == "String"
