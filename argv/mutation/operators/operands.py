"""Operators that remove, reorder, replace or adjust the operands of an expression."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.primitives import FLOATING_POINT_TYPES, INTEGRAL_TYPES
from argv.java.scopes import find_visible_variables, infer_type, is_reference, resolve_variable
from argv.java.syntax import get_required_child, get_single_line_text, strip_parentheses
from argv.mutation.operators.replacement import Replacement
from argv.mutation.operators.tokens import ARITHMETIC_OPERATORS, COMPARISON_OPERATORS

# Expressions that need no parentheses as the operand of any operator.
OPERAND_TYPES = ("identifier", "field_access", "array_access", "method_invocation")

_OPERATION_TYPES = ("binary_expression", "unary_expression", "cast_expression")
_FLOOR_METHODS = {"%": "Math.floorMod", "/": "Math.floorDiv"}
_MAX_REPLACEMENT_VARIABLES = 4


def format_operand(expression: Node) -> str:
    """Return the text of `expression`, in parentheses unless its type is in `OPERAND_TYPES`."""
    text = get_single_line_text(expression)
    return text if expression.type in OPERAND_TYPES else f"({text})"


def keep_one_operand(binary: Node) -> Iterator[Replacement]:
    """Replace `a + b` with `a` and with `b`, and remove parentheses that become redundant."""
    left, operator, right = _split_binary(binary)
    if operator in COMPARISON_OPERATORS:
        return
    parent = binary.parent
    outer_node = (
        parent if parent and parent.type == "parenthesized_expression" and is_operand(parent) else binary
    )
    for operand in (left, right):
        yield outer_node if operand.type in OPERAND_TYPES else binary, get_single_line_text(operand)


def swap_operands(binary: Node) -> Iterator[Replacement]:
    """Replace `a - b` with `b - a`."""
    left, operator, right = _split_binary(binary)
    if operator in ("-", "/", "%") and left.type != "binary_expression":
        yield binary, f"{get_single_line_text(right)} {operator} {get_single_line_text(left)}"


def use_floor_division(binary: Node) -> Iterator[Replacement]:
    """Replace `a % b` with `Math.floorMod(a, b)`, and `a / b` with `Math.floorDiv(a, b)`."""
    left, operator, right = _split_binary(binary)
    if method := _FLOOR_METHODS.get(operator):
        arguments = ", ".join(get_single_line_text(strip_parentheses(operand)) for operand in (left, right))
        yield binary, f"{method}({arguments})"


def widen_left_operand(binary: Node) -> Iterator[Replacement]:
    """Replace `a * b` with `(long) a * b` and with `(double) a * b`."""
    left, operator, _ = _split_binary(binary)
    if operator in ("+", "-", "*", "/", "<<") and left.type in OPERAND_TYPES:
        yield from ((left, f"({type_name}) {get_single_line_text(left)}") for type_name in ("long", "double"))


def use_other_variables(name: Node) -> Iterator[Replacement]:
    """Replace a variable with the nearest other variables of its type."""
    if not is_reference(name) or (variable := resolve_variable(name)) is None:
        return
    is_target = name.parent is not None and name.parent.type == "assignment_expression" and not is_read(name)
    if is_target and variable.value is None and variable.kind != "parameter":
        return  # it might be left unassigned, and javac would report that at a distant line
    other_names = [
        other.name
        for other in find_visible_variables(name).values()
        if other.type == variable.type and other != variable and other.is_usable_at(name)
    ]
    yield from ((name, other_name) for other_name in other_names[:_MAX_REPLACEMENT_VARIABLES])


def offset_operand(expression: Node) -> Iterator[Replacement]:
    """Replace `a` with `a + 1` and with `a - 1`."""
    if is_adjustable(expression):
        for sign in "+-":
            text = f"{get_single_line_text(expression)} {sign} 1"
            yield expression, f"({text})" if is_operand(expression) else text


def change_sign(expression: Node) -> Iterator[Replacement]:
    """Replace `a` with `Math.abs(a)`, `Math.max(a, 0)` and `-a`."""
    if is_adjustable(expression):
        yield expression, f"Math.abs({get_single_line_text(expression)})"
        yield expression, f"Math.max({get_single_line_text(expression)}, 0)"
        if not is_operand(expression):
            yield expression, f"-{format_operand(expression)}"


def _split_binary(binary: Node) -> tuple[Node, str, Node]:
    return (
        get_required_child(binary, "left"),
        get_required_child(binary, "operator").type,
        get_required_child(binary, "right"),
    )


def is_adjustable(expression: Node) -> bool:
    """Return whether `expression` is read, may be a number, and is not arithmetic nested in an operation."""
    if expression.type == "binary_expression":
        return get_required_child(expression, "operator").type in ARITHMETIC_OPERATORS and not is_operand(
            expression
        )
    if expression.type == "identifier" and not (
        is_reference(expression) and infer_type(expression) in (*INTEGRAL_TYPES, *FLOATING_POINT_TYPES)
    ):
        return False
    return is_read(expression)


def is_operand(expression: Node) -> bool:
    return expression.parent is not None and expression.parent.type in _OPERATION_TYPES


def is_read(expression: Node) -> bool:
    """Return whether the value of `expression` is used other than as a receiver or an indexed array."""
    parent = expression.parent
    if parent is None or parent.type in ("update_expression", "expression_statement"):
        return False
    if parent.type == "assignment_expression":
        return get_required_child(parent, "right") == expression
    return expression not in (parent.child_by_field_name("object"), parent.child_by_field_name("array"))
