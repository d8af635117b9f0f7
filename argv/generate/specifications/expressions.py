"""Expressions of tests and Javadoc examples as small trees, which are built without javac."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from argv.java.literals import parse_number, parse_text_literal, quote_literal
from argv.java.syntax import get_text

type ExpressionKind = Literal["literal", "variable", "class", "call", "new", "operator", "slot"]

MAX_LITERAL_LENGTH = 160

_KEYWORD_TYPES = {"true": "boolean", "false": "boolean", "null_literal": "null"}


class Expression(Struct, frozen=True, array_like=True, omit_defaults=True):
    """The first operand of a `call` is its receiver or class, and that of a `new` is its class.

    A `variable` has an unknown value. A `slot` is an operand or the result of the harness's call.
    """

    kind: ExpressionKind
    text: str  # a literal as ASCII Java, a name, or an operator
    operands: tuple[Expression, ...] = ()
    type_name: str = ""  # simple and erased, if the syntax shows it
    variable: str = ""  # that holds this object, to distinguish objects that were created alike

    def iter_subexpressions(self) -> Iterator[Expression]:
        yield self
        for operand in self.operands:
            yield from operand.iter_subexpressions()

    def substitute(self, replacements: Mapping[Expression, Expression]) -> Expression:
        if self in replacements:
            return replacements[self]
        operands = tuple(operand.substitute(replacements) for operand in self.operands)
        return Expression(self.kind, self.text, operands, self.type_name, self.variable)

    @property
    def callee_key(self) -> str:
        """The key of the method or constructor that this `call` or `new` invokes."""
        return format_callee_key(self.operands[0].type_name, self.text, len(self.operands) - 1)


def format_callee_key(class_name: str, member_name: str, argument_count: int) -> str:
    return f"{class_name}.{member_name}/{argument_count}"


def create_class_expression(name: str) -> Expression:
    return Expression("class", name, type_name=name)


def create_operation(operator: str, *operands: Expression) -> Expression:
    return Expression("operator", operator, operands)


def parse_literal(node: Node) -> tuple[Expression, str | int | float | None] | None:
    """Return a short literal and its value, which is None for a keyword and the code for a character.

    The text is formatted from the value, so that an escape in the source cannot end the literal.
    """
    if node.type in _KEYWORD_TYPES:
        return Expression("literal", get_text(node), type_name=_KEYWORD_TYPES[node.type]), None
    if node.end_byte - node.start_byte > MAX_LITERAL_LENGTH:
        return None
    if node.type == "string_literal" and not get_text(node).startswith('"""'):
        text = parse_text_literal(node)
        return Expression("literal", quote_literal(text), type_name="String"), text
    if node.type == "character_literal" and len(text := parse_text_literal(node)) == 1:
        return Expression("literal", quote_literal(text, "'"), type_name="char"), ord(text)
    is_numeric = node.type.endswith(("integer_literal", "point_literal", "unary_expression"))
    if is_numeric and (number := parse_number(node)) is not None:
        source = get_text(node)
        type_name = "double" if isinstance(number, float) else "long" if source[-1] in "lL" else "int"
        return Expression("literal", "".join(source.split()), type_name=type_name), number
    return None
