"""Operators that change a numeric literal, or a value that is assigned, returned or passed."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.declarations import CALLABLES
from argv.java.primitives import FLOATING_POINT_TYPES, PRIMITIVE_TYPES
from argv.java.scopes import get_declared_variables, infer_type, resolve_variable
from argv.java.syntax import (
    find_enclosing,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
)
from argv.mutation.operators.conditions import format_negation
from argv.mutation.operators.operands import format_operand
from argv.mutation.operators.replacement import Replacement

VALUE_PARENT_TYPES = (
    "local_variable_declaration",
    "assignment_expression",
    "return_statement",
    "argument_list",
)

_MAX_INCREMENTED_DIGITS = 8  # the result still fits in an int


def increment_integer(literal: Node) -> Iterator[Replacement]:
    digits = get_text(literal)
    if digits.isdigit() and len(digits) <= _MAX_INCREMENTED_DIGITS:
        yield literal, str(int(digits) + 1)


def use_adjacent_numbers(literal: Node) -> Iterator[Replacement]:
    """Replace the number n with n - 1 and with n + 1."""
    value = _parse_number(literal)
    return _replace_number(literal, value - 1, value + 1)


def use_special_numbers(literal: Node) -> Iterator[Replacement]:
    """Replace the number n with 0, 1 and -n of the same type."""
    value = _parse_number(literal)
    return _replace_number(literal, 0 * value, value**0, -value)


def negate_stored_booleans(parent: Node) -> Iterator[Replacement]:
    """Negate each boolean, other than a literal, that `parent` assigns, returns or passes."""
    for value, type_name in _find_typed_values(parent):
        if type_name == "boolean" and value.type not in ("true", "false"):
            yield value, format_negation(value)


def offset_stored_numbers(parent: Node) -> Iterator[Replacement]:
    """Add 1 to, and subtract 1 from, each number that `parent` assigns, returns or passes."""
    for value, type_name in _find_typed_values(parent):
        if type_name in ("int", "long", *FLOATING_POINT_TYPES):
            text = get_text(value) if value.type == "decimal_integer_literal" else format_operand(value)
            yield from ((value, f"{text} {sign} 1") for sign in "+-")


def return_null(statement: Node) -> Iterator[Replacement]:
    """Replace a returned reference with `null`."""
    for value, type_name in _find_typed_values(statement):
        if type_name not in PRIMITIVE_TYPES and value.type != "null_literal":
            yield value, "null"


def _parse_number(literal: Node) -> float:
    digits = get_text(literal).rstrip("lLfFdD")
    return int(digits) if literal.type == "decimal_integer_literal" else float(digits)


def _replace_number(literal: Node, *values: float) -> Iterator[Replacement]:
    """Keep the type suffix. A space before a negative value prevents `a--1`."""
    suffix = get_text(literal).lstrip("0123456789._eE+-")
    return ((literal, f" {value}{suffix}" if value < 0 else f"{value}{suffix}") for value in values)


def _find_typed_values(parent: Node) -> Iterator[tuple[Node, str]]:
    """Yield each value that a node of `VALUE_PARENT_TYPES` holds, with its declared type."""
    match parent.type:
        case "local_variable_declaration":
            yield from (
                (v.value, v.type) for v in get_declared_variables(parent) if v.value and not v.is_final
            )
        case "assignment_expression":
            if variable := resolve_variable(get_required_child(parent, "left")):
                yield get_required_child(parent, "right"), variable.type
        case "return_statement":
            method = find_enclosing(parent, *CALLABLES, "lambda_expression")
            if get_named_children(parent) and method and method.type == "method_declaration":
                yield get_named_children(parent)[0], get_single_line_text(get_required_child(method, "type"))
        case "argument_list":
            yield from ((argument, infer_type(argument)) for argument in get_named_children(parent))
