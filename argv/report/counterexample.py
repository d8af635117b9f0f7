"""A counterexample as the values that the program receives.

A bounded input is built by a helper from indices. Where the evidence identifies the helper's call, the
result of that call replaces the indices.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tree_sitter import Node

from argv.java.declarations import get_name
from argv.java.evaluation_order import are_sequential
from argv.java.input_helpers import identify_helper
from argv.java.literals import parse_text_literal, quote_literal
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    find_nodes,
    get_line_number,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    iter_ancestors,
    parse_leniently,
)
from argv.tasks.records import Evidence, Input
from argv.verdicts.reproducer import format_input


class InputValue(NamedTuple):
    """`target` is the variable or call that receives the Java literal. `line` is in Main.java, if known."""

    target: str
    literal: str
    line: int | None


def decode_inputs(program: Program, evidence: Evidence) -> list[InputValue]:
    """Return the values of the counterexample `evidence` in the order in which `program` reads them."""
    inputs, values, index = evidence.inputs or (), [], 0
    calls = _CallIndex(parse_leniently(program.files.get(MAIN, "")))
    while index < len(inputs):
        stack = _get_stack_lines(evidence, index)
        value, input_count = calls.decode_value(stack, inputs[index:])
        values.append(value)
        index += input_count
    return values


def _get_stack_lines(evidence: Evidence, index: int) -> list[int]:
    """Return the lines of the innermost frames that read input `index`, while those are in Main.java."""
    callers = (evidence.callers or ())[index : index + 1]
    locations = (*(evidence.sites or ())[index : index + 1], *(callers[0] if callers else ()))
    lines = (location.removeprefix(f"{MAIN}:") for location in locations)
    return [int(line) for line in takewhile(str.isdecimal, lines)]


class _CallIndex:
    """Finds the call behind a stack frame. It counts executions, so inputs must be decoded in order."""

    def __init__(self, root: Node) -> None:
        self._calls: defaultdict[tuple[str, int], list[Node]] = defaultdict(list)
        for call in find_nodes(root, "method_invocation"):
            self._calls[get_name(call), get_line_number(get_required_child(call, "arguments"))].append(call)
        methods = find_nodes(root, "method_declaration")
        self._helpers = {method: name for method in methods if (name := identify_helper(method))}
        self._execution_counts = Counter[tuple[str, int]]()

    def decode_value(self, stack: Sequence[int], inputs: Sequence[Input]) -> tuple[InputValue, int]:
        """Return the value that begins with `inputs[0]`, and the number of inputs that it consumes."""
        nondet_name = f"nondet{inputs[0].type.capitalize()}"
        call = self._find_executed_call(nondet_name, stack[0]) if stack else None
        helper_name = None
        for line in stack[1:]:
            helper = (
                next((node for node in iter_ancestors(call) if node in self._helpers), None) if call else None
            )
            if helper is None:
                break
            call, helper_name = self._find_executed_call(get_name(helper), line), self._helpers[helper]
        if call and (result := _evaluate_call(helper_name, call, inputs)):
            literal, input_count = result
            return InputValue(_describe_target(call), literal, get_line_number(call)), input_count
        return InputValue(f"{nondet_name}()", format_input(inputs[0]), stack[0] if stack else None), 1

    def _find_executed_call(self, name: str, line: int) -> Node | None:
        """Several calls on one line are told apart only if they always run in source order."""
        calls = self._calls.get((name, line), [])
        if not calls or (len(calls) > 1 and not are_sequential(calls)):
            return None
        self._execution_counts[name, line] += 1
        return calls[(self._execution_counts[name, line] - 1) % len(calls)]


def _evaluate_call(helper_name: str | None, call: Node, inputs: Sequence[Input]) -> tuple[str, int] | None:
    """Return the result of `call` as a literal and its input count, or None if that is unknown."""
    if helper_name is None:
        return format_input(inputs[0]), 1
    if (first_value := _parse_int(inputs[0])) is None:
        return None
    if helper_name == "anyInt":
        is_char = _get_cast_type(call) == "char" and 0 <= first_value <= 0xFFFF
        return quote_literal(chr(first_value), "'") if is_char else str(first_value), 1
    arguments = get_named_children(get_required_child(call, "arguments"))
    if helper_name != "anyString":
        return (get_text(arguments[first_value]), 1) if 0 <= first_value < len(arguments) else None
    literals = {index: node for index, node in enumerate(arguments[1:]) if node.type == "string_literal"}
    indices = map(_parse_int, inputs[1 : 1 + first_value])
    parts = [parse_text_literal(literals[index]) for index in indices if index in literals]
    return (quote_literal("".join(parts)), 1 + len(parts)) if len(parts) == first_value else None


def _parse_int(input_value: Input) -> int | None:
    is_int = input_value.type == "int" and input_value.value.removeprefix("-").isdecimal()
    return int(input_value.value) if is_int else None


def _get_cast_type(call: Node) -> str | None:
    parent = call.parent
    return (
        get_text(get_required_child(parent, "type")) if parent and parent.type == "cast_expression" else None
    )


def _describe_target(call: Node) -> str:
    """Return the variable that receives exactly the result of `call`, or else the method's name."""
    is_helper_cast = _get_cast_type(call) and not get_name(call).startswith("nondet")
    parent = call.parent.parent if call.parent and is_helper_cast else call.parent
    if parent and parent.type == "variable_declarator":
        return get_name(parent)
    if (
        parent
        and parent.type == "assignment_expression"
        and get_required_child(parent, "operator").type == "="
    ):
        return get_single_line_text(get_required_child(parent, "left"))
    return f"{get_name(call)}({'…' if get_named_children(get_required_child(call, 'arguments')) else ''})"
