"""Copies original text node by node, and replaces unsupported nodes with nondet values."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.boundary import is_external_type
from argv.generate.codebase import AttributedFile, Codebase
from argv.generate.conditions import strip_parentheses
from argv.generate.placeholders import DroppedCall, Havoc, PlaceholderTable, SourcePosition, UnloweredCode
from argv.generate.rewriting.context import TypeContext
from argv.generate.rewriting.errors import LOWERING_FAILURES, UnsupportedNodeError
from argv.generate.rewriting.havoc_values import encode_contract_value
from argv.generate.rewriting.side_effects import prepend_side_effects
from argv.generate.types import (
    BOOLEAN,
    OBJECT,
    VOID,
    get_ancestors,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
    is_known,
)
from argv.java.symbols import Symbol, Type
from argv.java.syntax import find_enclosing, find_nodes, get_named_children, get_text
from argv.tasks.records import Replacement

NodeRewriteRule = Callable[["MemberRewriter", Node], str]

MAX_EXCERPT_LENGTH = 120

# If this operand is unsupported, the whole expression is replaced: `a.b().c()` becomes a single value.
_ESSENTIAL_OPERANDS = {
    "method_invocation": "object",
    "field_access": "object",
    "array_access": "array",
    "assignment_expression": "left",
    "instanceof_expression": "left",
    "cast_expression": "value",
}


class RewriteFeedback(NamedTuple):
    """The findings of earlier attempts to build a slice."""

    error_counts: Mapping[SourcePosition, int] = {}  # how often javac has rejected each statement
    observed_calls: frozenset[DroppedCall] = frozenset()


def format_excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_EXCERPT_LENGTH else f"{line[: MAX_EXCERPT_LENGTH - 3]}..."


def encode_havoc_value(placeholders: PlaceholderTable, havoc: Havoc, nullable: bool) -> str:
    value = placeholders(havoc)
    return (
        f"{placeholders(Havoc(BOOLEAN))} ? null : {value}"
        if nullable and havoc.type.kind != "primitive"
        else value
    )


class MemberRewriter:
    """`error_counts` maps the start offset of a statement to the number of times that javac rejected it."""

    def __init__(
        self,
        codebase: Codebase,
        member: Symbol,
        rules: Mapping[str, NodeRewriteRule],
        error_counts: Mapping[int, int],
        observed_calls: frozenset[DroppedCall] = frozenset(),
    ) -> None:
        self.codebase, self.placeholders, self.member, self.error_counts = (
            codebase,
            codebase.placeholders,
            member,
            error_counts,
        )
        self.file: AttributedFile = codebase.load_file(member.path)
        self.context = TypeContext(codebase, self.file)
        self.scope = [
            parent for outer in member.iter_enclosing() if outer.is_class for parent in get_ancestors(outer)
        ]
        self.change_count = 0
        self.observed_calls = observed_calls
        self._rules = rules
        self._required_nodes: set[Node] = set()

    def rewrite_node(self, node: Node) -> str:
        rule = self._rules.get(node.type)
        return rule(self, node) if rule else self.rewrite_children(node)

    def rewrite_without_havoc(self, node: Node) -> str:
        """Rewrite `node`, raising UnsupportedNodeError instead of replacing it with a havoc value."""
        self._required_nodes.add(node)
        try:
            return self.rewrite_node(node)
        finally:
            self._required_nodes.discard(node)

    def rewrite_children(
        self, node: Node, substitutions: Mapping[Node, str] | None = None, start: int | None = None
    ) -> str:
        """Return the text of `node` from `start`, with each child rewritten or taken from `substitutions`."""
        data, pieces = self.file.data, []
        offset = node.start_byte if start is None else start
        for child in node.named_children:
            if child.start_byte >= offset:
                pieces.append(data[offset : child.start_byte].decode())
                pieces.append(
                    substitutions[child]
                    if substitutions and child in substitutions
                    else self.rewrite_node(child)
                )
                offset = child.end_byte
        return "".join(pieces) + data[offset : node.end_byte].decode()

    def record_replacement(self, node: Node, text: str, reason: str, display_text: str | None = None) -> str:
        self.change_count += 1
        if reason in LOWERING_FAILURES:
            display_text = text if display_text is None else display_text
            text = self.placeholders(UnloweredCode(self.file.path, node.byte_range)) + text
        return (
            self.placeholders(
                Replacement(
                    format_excerpt(get_text(node)), text if display_text is None else display_text, reason
                )
            )
            + text
        )

    def replace_value(self, node: Node, value: str, type_: Type, reason: str) -> str:
        """Replace the expression `node` with `value`, retaining the side effects of its operands."""
        return self.record_replacement(node, prepend_side_effects(self, node, value, type_), reason, value)

    def havoc_expression(self, node: Node, reason: str) -> str:
        """Replace the expression `node` with a nondet value."""
        if (
            node in self._required_nodes
            or not self._is_replaceable(node)
            or not is_known(type_ := self._select_havoc_type(node))
            or type_ == VOID
        ):
            raise UnsupportedNodeError(reason)
        if get_scalar_name(type_) == "String" and _is_message(node):
            literals = find_nodes(node, "string_literal")
            return self.replace_value(node, get_text(literals[0]) if literals else '""', type_, reason)
        value = encode_contract_value(self, node, type_) or encode_havoc_value(
            self.placeholders, Havoc(type_), _is_checked_for_null(node)
        )
        return self.replace_value(node, value, type_, reason)

    def _is_replaceable(self, node: Node) -> bool:
        parent = node.parent
        assert parent
        if parent.type in _ESSENTIAL_OPERANDS:
            return node != parent.child_by_field_name(_ESSENTIAL_OPERANDS[parent.type])
        if parent.type == "parenthesized_expression":
            return self._is_replaceable(parent)
        if parent.type == "for_statement":
            return node == parent.child_by_field_name("condition")
        if parent.type == "binary_expression" and parent.children[1].type in ("==", "!="):
            return "primitive" in (
                self.context.get_actual_type(node).kind,
                self.context.infer_expected_type(node).kind,
            )
        return parent.type not in ("expression_statement", "update_expression", "method_reference")

    def _select_havoc_type(self, node: Node) -> Type:
        actual_type, expected_type = (
            self.context.get_actual_type(node),
            self.context.infer_expected_type(node),
        )
        class_symbol = get_class_symbol(actual_type)
        if expected_type == VOID:
            return VOID
        is_thrown = node.parent is not None and node.parent.type == "throw_statement"
        if is_thrown and node.type == "object_creation_expression" and is_known(actual_type):
            return actual_type  # so that the same handlers catch it
        if get_scalar_name(actual_type) or (
            class_symbol and class_symbol.path and not class_symbol.is_local and not is_known(expected_type)
        ):
            return actual_type
        is_too_general = (
            get_binary_name(expected_type) == OBJECT
            and is_known(actual_type)
            and not is_external_type(actual_type)
        )
        return expected_type if is_known(expected_type) and not is_too_general else actual_type


def _is_checked_for_null(node: Node) -> bool:
    """Return whether `node` is assigned to a variable that is later compared with null."""
    parent, block = node.parent, find_enclosing(node, "block", "constructor_body")
    if not parent or not block or parent.type not in ("variable_declarator", "assignment_expression"):
        return False
    if parent.children[1].type != "=":
        return False
    names = (get_text(parent), get_text(parent.children[0]))
    later_expressions = (
        test for test in find_nodes(block, "binary_expression") if test.end_byte > node.end_byte
    )
    compared = (
        {get_text(strip_parentheses(operand)) for operand in get_named_children(test)}
        for test in later_expressions
    )
    return any("null" in operands and not operands.isdisjoint(names) for operands in compared)


def _is_message(node: Node) -> bool:
    """Return whether the string `node` is only an error message, which does not need a nondet input."""
    statement = find_enclosing(node, "throw_statement", "assert_statement", "block")
    return statement is not None and (
        statement.type == "throw_statement"
        or (statement.type == "assert_statement" and node.start_byte > statement.named_children[0].end_byte)
    )
