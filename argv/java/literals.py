"""Parsing and formatting of Java literals."""

import math
import re

from tree_sitter import Node

from argv.java.primitives import BOX_BY_PRIMITIVE, FLOATING_POINT_TYPES, SIGNED_LIMITS
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    strip_parentheses,
)

type Number = int | float

_RADIXES = {
    "decimal_integer_literal": 10,
    "hex_integer_literal": 16,
    "octal_integer_literal": 8,
    "binary_integer_literal": 2,
}
_NUMBERS = (*_RADIXES, "decimal_floating_point_literal")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\\": "\\"}
_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))")


def parse_number(node: Node) -> Number | None:
    """Return the value of an optionally signed numeric literal, or None if `node` is not one."""
    node = strip_parentheses(node)
    if node.type == "unary_expression" and get_text(node).startswith("-"):
        value = parse_number(get_required_child(node, "operand"))
        return None if value is None else -value
    digits = get_text(node).replace("_", "")
    if node.type in _RADIXES:
        return int(digits.rstrip("lL"), _RADIXES[node.type])
    return float(digits.rstrip("fFdD")) if node.type == "decimal_floating_point_literal" else None


def find_numeric_literals(root: Node) -> list[Number]:
    nodes = (
        n.parent if n.parent and n.parent.type == "unary_expression" else n
        for n in _find_relevant_literals(root, *_NUMBERS)
    )
    return list(dict.fromkeys(value for node in nodes if (value := parse_number(node)) is not None))


def find_text_literals(root: Node, *types: str) -> list[str]:
    """Return the values of the literals of `types`: `string_literal`, `character_literal` or both."""
    return list(dict.fromkeys(map(parse_text_literal, _find_relevant_literals(root, *types))))


def parse_text_literal(node: Node) -> str:
    """Return the value of a string or character literal."""
    return _ESCAPE.sub(_unescape, get_text(node)[1:-1])


def _find_relevant_literals(root: Node, *types: str) -> list[Node]:
    literals = (
        node for node in find_nodes(root, *types) if not find_enclosing(node, "throw_statement", "annotation")
    )
    return [node for node in literals if not _is_in_message(node)]


def _is_in_message(node: Node) -> bool:
    assertion = find_enclosing(node, "assert_statement")
    return assertion is not None and node.start_byte >= get_named_children(assertion)[0].end_byte


def _unescape(match: re.Match[str]) -> str:
    unicode, octal, letter = match.groups()
    return _ESCAPES.get(letter, letter) if letter else chr(int(unicode, 16) if unicode else int(octal, 8))


def quote_literal(text: str, quote: str = '"') -> str:
    """Return `text` as an ASCII Java literal delimited by `quote`."""
    escapes = {char: f"\\{letter}" for letter, char in _ESCAPES.items()} | {quote: f"\\{quote}"}
    data = text.encode("utf-16-be", "surrogatepass")
    units = (chr(data[i] << 8 | data[i + 1]) for i in range(0, len(data), 2))
    return (
        quote + "".join(escapes.get(c, c if " " <= c <= "~" else f"\\u{ord(c):04x}") for c in units) + quote
    )


def format_literal(value: Number, type_: str) -> str:
    """Return `value` as an idiomatic Java expression for a variable of type `type_`."""
    if type_ in FLOATING_POINT_TYPES:
        if math.isfinite(value):
            return repr(float(value)) + ("f" if type_ == "float" else "")
        name = "NaN" if math.isnan(value) else f"{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY"
        return f"{BOX_BY_PRIMITIVE[type_]}.{name}"
    if type_ == "char":
        return (
            quote_literal(chr(int(value)), "'")
            if 32 <= value < 127 or value in (9, 10, 13)
            else str(int(value))
        )
    if value in (-SIGNED_LIMITS[type_], SIGNED_LIMITS[type_] - 1):
        return f"{BOX_BY_PRIMITIVE[type_]}.{'MIN' if value < 0 else 'MAX'}_VALUE"
    return f"{int(value)}{'' if -SIGNED_LIMITS['int'] <= value < SIGNED_LIMITS['int'] else 'L'}"
