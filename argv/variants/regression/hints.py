"""Inputs for the search, from the literals in the tests that a change added or edited."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import cast

from tree_sitter import Node

from argv.java.declarations import get_name
from argv.java.literals import Number, parse_number, parse_text_literal
from argv.java.primitives import FLOATING_POINT_TYPES, PRIMITIVE_BY_BOX, PRIMITIVE_TYPES, SIGNED_LIMITS
from argv.java.source_parser import parse_source_leniently
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text
from argv.tasks.records import Input, InputType

MAX_ARGUMENT_LISTS = 200

_INPUT_TYPES = cast(
    dict[str, InputType], {name: name for name in (*PRIMITIVE_TYPES, "String")} | PRIMITIVE_BY_BOX
)
_LIMITS = {
    f"{box}.{name}_VALUE": value
    for box, primitive in PRIMITIVE_BY_BOX.items()
    if (limit := SIGNED_LIMITS.get(primitive))
    for name, value in (("MIN", -limit), ("MAX", limit - 1))
}
_MAX_TEXT_LENGTH, _MAX_STATEMENTS = 1000, 400
_STATEMENT_END = re.compile(r"(?:;|\)\s*\{|\})[ \t]*(?://.*)?\n\s*")
_HINT_NODES = ("argument_list", "string_literal", "array_initializer")
_STRING_LITERAL = re.compile(r'"(?:\\.|[^"\\])*"')

type ArgumentList = tuple[str, ...]  # the source text of each argument


def find_new_argument_lists(old_text: str, new_text: str) -> list[ArgumentList]:
    """Return the argument lists of the statements that only `new_text` has. A literal counts as one too."""
    old_statements = set(_STATEMENT_END.split(old_text))
    statements = (text for text in _STATEMENT_END.split(new_text) if text not in old_statements)
    values: dict[str, str] = {}  # the latest literal of each variable
    calls, literals = [], []
    for statement in islice((text for text in statements if len(text) <= _MAX_TEXT_LENGTH), _MAX_STATEMENTS):
        for node in find_nodes(parse_source_leniently(f"{statement};"), "variable_declarator", *_HINT_NODES):
            if node.type == "argument_list":
                calls.append(tuple(_fold_constants(child, values) for child in get_named_children(node)))
            elif node.type != "variable_declarator":
                literals.append((get_text(node),))
            elif value := node.child_by_field_name("value"):
                values[get_name(node)] = _fold_constants(value, values)
    argument_lists = dict.fromkeys([*calls, *literals])
    return [texts for texts in argument_lists if any(_is_literal(_parse_expression(t)) for t in texts)]


def _fold_constants(node: Node, values: Mapping[str, str]) -> str:
    """Return the text of `node`, with the value of a variable, and with string literals concatenated."""
    if node.type == "binary_expression" and node.children[1].type == "+":
        left, right = (_fold_constants(get_required_child(node, side), values) for side in ("left", "right"))
        if _STRING_LITERAL.fullmatch(left) and _STRING_LITERAL.fullmatch(right):
            return (left[:-1] + right[1:]) if len(left + right) <= _MAX_TEXT_LENGTH else left
    return values.get(get_text(node), get_text(node))


def build_hints(
    argument_lists: Sequence[ArgumentList], parameter_types: Sequence[str], zero_inputs: Sequence[Input]
) -> list[tuple[Input, ...]]:
    """Return `zero_inputs`, the inputs of the all-zero run, with each of `argument_lists` as the arguments.

    An argument that is not a literal of the right type is zero. Only scalars and their arrays are built.
    """
    types = [type_.replace("CharSequence", "String") for type_ in parameter_types]
    if not types or not all(type_.removesuffix("[]") in _INPUT_TYPES for type_ in types):
        return []
    setup_inputs, zero_arguments = zero_inputs[: -len(types)], zero_inputs[-len(types) :]
    hints = []
    for texts in argument_lists:
        nodes = [
            *map(_parse_expression, texts * len(types) if len(texts) == 1 else texts),
            *[None] * len(types),
        ]
        if types[-1].endswith("[]") and (last := nodes[len(types) - 1]) and last.type != "array_initializer":
            nodes[len(types) - 1] = _parse_expression(f"{{{', '.join(texts[len(types) - 1 :])}}}")  # varargs
        arguments = (
            (node and list(_iter_inputs(node, type_))) or [zero]
            for node, type_, zero in zip(nodes, types, zero_arguments, strict=False)
        )
        hints.append((*setup_inputs, *(value for argument in arguments for value in argument)))
    return list(dict.fromkeys(hints))


def _parse_expression(text: str) -> Node | None:
    declarators = find_nodes(parse_source_leniently(f"var value = {text};"), "variable_declarator")
    node = declarators[0].child_by_field_name("value") if declarators else None
    while node and node.type in ("cast_expression", "array_creation_expression"):
        node = node.child_by_field_name("value")
    return node


def _is_literal(node: Node | None) -> bool:
    if node is None:
        return False
    return node.type in ("string_literal", "array_initializer") or _parse_number(node) is not None


def _parse_number(node: Node) -> Number | None:
    if node.type == "character_literal":
        return ord(parse_text_literal(node)[0])
    return _LIMITS.get(get_text(node)) or parse_number(node)


def _iter_inputs(node: Node, type_: str) -> Iterator[Input]:
    if not type_.endswith("[]"):
        yield from filter(None, [_build_input(node, _INPUT_TYPES[type_])])
    elif node.type == "array_initializer":
        elements = (_parse_expression(get_text(child)) for child in get_named_children(node))
        inputs = [value for element in elements if element for value in _iter_inputs(element, type_[:-2])]
        yield from (Input("int", str(len(inputs))), *inputs)


def _build_input(node: Node, type_: InputType) -> Input | None:
    if type_ == "String":
        if node.type != "string_literal":
            return None
        text = parse_text_literal(node).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Input(type_, text)
    if type_ == "boolean":
        return Input(type_, node.type) if node.type in ("true", "false") else None
    if (number := _parse_number(node)) is None or abs(number) == float("inf"):
        return None
    if type_ in FLOATING_POINT_TYPES:
        return Input(type_, repr(float(number)))
    limit = SIGNED_LIMITS.get(type_)
    return Input(
        type_, str((int(number) + limit) % (2 * limit) - limit if limit else int(number) % (1 << 16))
    )
