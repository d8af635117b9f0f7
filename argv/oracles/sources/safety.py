"""Safety conditions: what a statement requires of its operands, such as an index in range."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from argv.java.assertion_sites import AssertionSite
from argv.java.declarations import erase_type, get_name
from argv.java.identifiers import find_identifiers
from argv.java.literals import parse_number
from argv.java.scopes import infer_type, resolve_variable
from argv.java.syntax import (
    BLOCKS,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    iter_ancestors,
    strip_parentheses,
)
from argv.oracles.candidate import AssertionCandidate
from argv.oracles.class_index import ClassIndex, find_assignment_targets, get_arguments
from argv.oracles.conditions import get_operator
from argv.oracles.context import ProgramContext

_STATEMENTS = ("expression_statement", "local_variable_declaration", "return_statement", "if_statement")
_STRICT_EXPRESSIONS = (
    *("parenthesized_expression", "cast_expression", "unary_expression", "update_expression"),
    *("assignment_expression", "variable_declarator", "argument_list", "field_access", "array_access"),
    *("method_invocation", "object_creation_expression", "instanceof_expression"),
    *("binary_expression", "ternary_expression"),
)
_LOW_PRECEDENCE_OPERATORS = ("<<", ">>", ">>>", "&", "|", "^")
_LIST_TYPES = ("List", "ArrayList", "LinkedList", "Vector", "Stack")
_ELEMENT_ACCESSORS = ("pop", "removeFirst", "removeLast", "getFirst", "getLast", "element", "first", "last")
_PARAMETER_FACTOR = 0.5  # of the priority, if the operand is an unmodified parameter


class SafetyCondition(NamedTuple):
    """The first of `operands` is the one that the condition restricts."""

    text: str
    requirement: str
    operands: list[Node]
    priority: float = 0.62


class SafetyConditionSource:
    def generate_candidates(self, context: ProgramContext) -> Iterator[AssertionCandidate]:
        for method in context.executed_methods:
            for candidate in find_safety_conditions(method, context.classes):
                is_short = len(candidate.condition) <= context.settings.max_condition_length
                if is_short and candidate.site and context.profile.is_executed(candidate.site.stub):
                    yield candidate


def find_safety_conditions(method: Node, classes: ClassIndex) -> list[AssertionCandidate]:
    """Return each condition once, before the first statement of `method` that requires it."""
    candidates: dict[str, AssertionCandidate] = {}
    assigned_names = set(map(get_single_line_text, find_assignment_targets(method)))
    for node in find_nodes(method, *_GENERATORS):
        statement = _find_evaluating_statement(node)
        site = AssertionSite.from_statement(statement) if statement else None
        if site is None or site.method != method:
            continue
        for text, requirement, operands, priority in _GENERATORS[node.type](node):
            if all(map(classes.is_pure_expression, operands)) and not _is_modified_before(
                operands, node, site.stub
            ):
                variable = resolve_variable(operands[0])
                is_input = variable and variable.kind == "parameter" and variable.name not in assigned_names
                description = f"the next statement requires {requirement}"
                factor = _PARAMETER_FACTOR if is_input else 1
                candidates.setdefault(text, AssertionCandidate(site, text, description, priority * factor))
    return list(candidates.values())


def _find_evaluating_statement(node: Node) -> Node | None:
    """Return the statement that evaluates `node` exactly once, if another can be inserted before it."""
    for parent in iter_ancestors(node):
        if parent.type in _STATEMENTS:
            is_in_block = parent.parent is not None and parent.parent.type in BLOCKS
            return parent if is_in_block or parent.type != "if_statement" else None
        is_conditional = parent.type == "ternary_expression" or get_operator(parent) in ("&&", "||")
        if parent.type not in _STRICT_EXPRESSIONS or (
            is_conditional and node != get_named_children(parent)[0]
        ):
            return None
        node = parent
    return None


def _is_modified_before(operands: list[Node], node: Node, statement: Node) -> bool:
    names = set().union(*map(find_identifiers, operands))
    writes = find_nodes(statement, "update_expression", "assignment_expression", "variable_declarator")
    return any(
        w.end_byte <= node.start_byte and names & find_identifiers(get_named_children(w)[0]) for w in writes
    )


def _strip_postfix_update(operand: Node) -> Node:
    operand = strip_parentheses(operand)
    is_postfix = operand.type == "update_expression" and operand.children[0].is_named
    return get_named_children(operand)[0] if is_postfix else operand


def _format_operand(operand: Node) -> str:
    """Return `operand` as an operand of `<`."""
    text = get_single_line_text(operand)
    needs_parentheses = (
        operand.type == "ternary_expression" or get_operator(operand) in _LOW_PRECEDENCE_OPERATORS
    )
    return f"({text})" if needs_parentheses else text


def _require_index(
    index: Node, owner: Node, size_member: str, operator: str = "<"
) -> Iterator[SafetyCondition]:
    index = _strip_postfix_update(index)
    size, text = f"{get_single_line_text(owner)}.{size_member}", _format_operand(index)
    if parse_number(index) is None and size not in text:
        yield SafetyCondition(f"{text} >= 0 && {text} {operator} {size}", "an index in range", [index, owner])


def _generate_array_conditions(node: Node) -> Iterator[SafetyCondition]:
    return _require_index(get_required_child(node, "index"), get_required_child(node, "array"), "length")


def _generate_division_conditions(node: Node) -> Iterator[SafetyCondition]:
    divisor = strip_parentheses(get_required_child(node, "right"))
    if divisor.type == "cast_expression":
        divisor = strip_parentheses(get_required_child(divisor, "value"))
    if get_operator(node) in ("/", "%", "/=", "%=") and not all(map(str.isupper, find_identifiers(divisor))):
        yield SafetyCondition(f"{_format_operand(divisor)} != 0", "a non-zero divisor", [divisor], 0.55)


def _generate_cast_conditions(node: Node) -> Iterator[SafetyCondition]:
    type_node, value = get_required_child(node, "type"), strip_parentheses(get_required_child(node, "value"))
    if type_node.type in ("type_identifier", "scoped_type_identifier"):
        text = f"{_format_operand(value)} instanceof {get_single_line_text(type_node)}"
        yield SafetyCondition(text, "an instance of the cast's type", [value], 0.45)


def _generate_allocation_conditions(node: Node) -> Iterator[SafetyCondition]:
    for dimension in node.children_by_field_name("dimensions")[:1]:
        for length in map(strip_parentheses, get_named_children(dimension)):
            if length.type in ("identifier", "binary_expression"):
                yield SafetyCondition(
                    f"{_format_operand(length)} >= 0", "a non-negative length", [length], 0.45
                )


def _generate_call_conditions(node: Node) -> Iterator[SafetyCondition]:
    if (receiver := node.child_by_field_name("object")) is None:
        return
    name, arguments, type_name = get_name(node), get_arguments(node), erase_type(infer_type(receiver))
    receiver_text = get_single_line_text(receiver)
    if name in ("charAt", "setCharAt", "deleteCharAt") and arguments:
        yield from _require_index(arguments[0], receiver, "length()")
    elif name in ("get", "set") and arguments and type_name in _LIST_TYPES:
        yield from _require_index(arguments[0], receiver, "size()")
    elif name in ("substring", "subSequence", "subList") and arguments:
        yield from _require_index(
            arguments[-1], receiver, "size()" if name == "subList" else "length()", "<="
        )
        if len(arguments) > 1 and parse_number(arguments[0]) != 0:
            yield SafetyCondition(" <= ".join(map(_format_operand, arguments)), "an ordered range", arguments)
    elif name in _ELEMENT_ACCESSORS and not arguments and type_name:
        yield SafetyCondition(f"!{receiver_text}.isEmpty()", "an element", [receiver], 0.55)
    elif name == "sqrt" and arguments:
        yield SafetyCondition(f"{_format_operand(arguments[0])} >= 0", "a non-negative radicand", arguments)
    variable = resolve_variable(receiver)
    if variable and variable.kind == "local" and not (variable.value and "creation" in variable.value.type):
        yield SafetyCondition(f"{receiver_text} != null", "a non-null receiver", [receiver], 0.35)


_GENERATORS: dict[str, Callable[[Node], Iterator[SafetyCondition]]] = {
    "array_access": _generate_array_conditions,
    "binary_expression": _generate_division_conditions,
    "assignment_expression": _generate_division_conditions,
    "cast_expression": _generate_cast_conditions,
    "array_creation_expression": _generate_allocation_conditions,
    "method_invocation": _generate_call_conditions,
}
