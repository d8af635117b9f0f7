"""Repair operators for common fixes that reuse the surrounding variables and methods.

They yield many replacements, so repair tries them last.
"""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from argv.java.declarations import erase_type, get_name
from argv.java.primitives import FLOATING_POINT_TYPES, INTEGRAL_TYPES, PRIMITIVE_TYPES
from argv.java.scopes import Variable, find_visible_variables, get_parameters, infer_type
from argv.java.syntax import (
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    iter_ancestors,
)
from argv.mutation.operators.operands import format_operand, is_adjustable, is_operand, is_read
from argv.mutation.operators.replacement import Replacement
from argv.mutation.operators.tokens import may_be_string
from argv.mutation.operators.values import use_adjacent_numbers

_NUMERIC_TYPES = (*INTEGRAL_TYPES, *FLOATING_POINT_TYPES)
_CONTAINER_SUFFIXES = ("String", "Collection", "List", "Set", "Map", "Queue", "Deque", "Stack")
_MAX_VARIABLES, _MAX_METHODS = 4, 6


def swap_concatenation(binary: Node) -> Iterator[Replacement]:
    """Replace `a + b` with `b + a` if either is a string."""
    if get_required_child(binary, "operator").type == "+" and may_be_string(binary):
        left, right = (format_operand(get_required_child(binary, side)) for side in ("left", "right"))
        yield binary, f"{right} + {left}"


def shift_comparison(binary: Node) -> Iterator[Replacement]:
    """Replace `a == 0` with `a <= 1` and `a >= -1`, and `a != 0` with their negations."""
    operator, right = get_required_child(binary, "operator").type, get_required_child(binary, "right")
    if operator in ("==", "!=") and right.type == "decimal_integer_literal":
        left = get_single_line_text(get_required_child(binary, "left"))
        operators = (">=", "<=") if operator == "==" else ("<", ">")
        for new_operator, (_, number) in zip(operators, use_adjacent_numbers(right), strict=True):
            yield binary, f"{left} {new_operator} {number.strip()}"


def unwrap_call(call: Node) -> Iterator[Replacement]:
    """Replace `f(a, b)` with `a` and with `b`."""
    if is_read(call):
        yield from (
            (call, format_operand(a)) for a in get_named_children(get_required_child(call, "arguments"))
        )


def use_other_methods(call: Node) -> Iterator[Replacement]:
    """Call another method of the same file that has the same parameter and return types."""
    *_, root = iter_ancestors(call)
    methods = find_nodes(root, "method_declaration")
    signatures = [_get_signature(method) for method in methods if get_name(method) == get_name(call)]
    names = [
        get_name(m) for m in methods if get_name(m) != get_name(call) and _get_signature(m) in signatures
    ]
    yield from ((get_required_child(call, "name"), name) for name in names[:_MAX_METHODS])


def use_numeric_variables(expression: Node) -> Iterator[Replacement]:
    """Replace a call or an array element with a numeric variable."""
    if is_read(expression):
        yield from ((expression, variable.name) for variable in _find_variables(expression, _NUMERIC_TYPES))


def combine_with_variables(name: Node) -> Iterator[Replacement]:
    """Replace `a` with `a + v`, `a - v` and `a * v`, where `v` has the same type."""
    if is_adjustable(name):
        for variable in _find_variables(name, (infer_type(name),)):
            for operator in "+-*":
                text = f"{get_single_line_text(name)} {operator} {variable.name}"
                yield name, f"({text})" if is_operand(name) else text


def keep_extremum(assignment: Node) -> Iterator[Replacement]:
    """Replace `a = b` with `a = Math.max(a, b)` and with `a = Math.min(a, b)`."""
    target, value = get_required_child(assignment, "left"), get_required_child(assignment, "right")
    if get_required_child(assignment, "operator").type == "=" and infer_type(target) in _NUMERIC_TYPES:
        arguments = f"{get_single_line_text(target)}, {get_single_line_text(value)}"
        yield from ((value, f"Math.{name}({arguments})") for name in ("max", "min"))


def return_condition(literal: Node) -> Iterator[Replacement]:
    """Replace `return true` with a test of whether a variable is zero, null or empty, or its negation."""
    if literal.parent is not None and literal.parent.type == "return_statement":
        for test, negation in _iter_edge_case_tests(literal):
            yield from ((literal, test), (literal, negation))


def add_edge_case(condition: Node) -> Iterator[Replacement]:
    """Make `condition` true, or false, whenever a variable is zero, null or empty."""
    for test, negation in _iter_edge_case_tests(condition):
        yield condition, f"{test} || {format_operand(condition)}"
        yield condition, f"{negation} && {format_operand(condition)}"


def _iter_edge_case_tests(location: Node) -> Iterator[tuple[str, str]]:
    for name, type_name in ((variable.name, variable.type) for variable in _find_variables(location)):
        if type_name in INTEGRAL_TYPES:
            yield f"{name} == 0", f"{name} != 0"
        elif type_name not in PRIMITIVE_TYPES:
            yield f"{name} == null", f"{name} != null"
        if type_name.endswith("[]"):
            yield f"{name}.length == 0", f"{name}.length != 0"
        elif erase_type(type_name).endswith(_CONTAINER_SUFFIXES):
            yield f"{name}.isEmpty()", f"!{name}.isEmpty()"


def _find_variables(location: Node, types: Collection[str] | None = None) -> list[Variable]:
    """Return the nearest variables that are usable at `location` and have one of `types`."""
    variables = find_visible_variables(location).values()
    return [v for v in variables if v.is_usable_at(location) and (types is None or v.type in types)][
        :_MAX_VARIABLES
    ]


def _get_signature(method: Node) -> list[str]:
    return [
        get_single_line_text(get_required_child(method, "type")),
        *(p.type for p in get_parameters(method)),
    ]
