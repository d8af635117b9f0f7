"""Rewrites expressions. One that crosses the slice boundary is havocked, or else its parent is replaced."""

from tree_sitter import Node

from argv.generate.boundary import get_stub_name, is_external_type
from argv.generate.codebase import AttributedFile
from argv.generate.conditions import remove_whitespace, strip_parentheses
from argv.generate.placeholders import LogicItem, StubSubtype
from argv.generate.rewriting import calls, names, typed_lowering
from argv.generate.rewriting.constructs import mark_construct
from argv.generate.rewriting.errors import (
    MISSING_LIBRARY,
    OUTSIDE_ALLOWLIST,
    UnsupportedNodeError,
)
from argv.generate.rewriting.rewriter import MemberRewriter, NodeRewriteRule
from argv.generate.types import OBJECT, THROWABLE, get_class_symbol, get_operand_kind, inherits_from
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text

OPERATIONS = ("binary_expression", "unary_expression", "update_expression", "assignment_expression")

_OPERANDS = ("identifier", "field_access", "method_invocation", "array_access")


def with_havoc_fallback(rule: NodeRewriteRule) -> NodeRewriteRule:
    def rewrite_or_havoc(rewriter: MemberRewriter, node: Node) -> str:
        try:
            text = rule(rewriter, node)
            text += _encode_stub_conversion(rewriter, node) if node.type in _OPERANDS else ""
        except UnsupportedNodeError as error:
            return rewriter.havoc_expression(node, error.reason)
        return mark_construct(rewriter, node, text)

    return rewrite_or_havoc


def _encode_stub_conversion(rewriter: MemberRewriter, node: Node) -> str:
    """Record the subtype relation that `node` requires between stubs, such as FileReader and Reader."""
    actual_type = rewriter.file.get_attributes(node).type
    if not (actual_type.name or actual_type.symbol) or not (stub := get_stub_name(actual_type)):
        return ""
    expected_type = rewriter.context.infer_expected_type(node)
    if parent := get_stub_name(expected_type):
        return rewriter.placeholders(StubSubtype(stub, parent)) if parent != stub else ""
    class_symbol = get_class_symbol(expected_type)
    if (
        class_symbol
        and not class_symbol.path
        and class_symbol.detail != OBJECT
        and not inherits_from(class_symbol, THROWABLE)
    ):
        raise UnsupportedNodeError(OUTSIDE_ALLOWLIST)
    return ""


def describe_condition(file: AttributedFile, node: Node) -> LogicItem:
    kinds = (get_operand_kind(file.get_attributes(operand).type) for operand in find_nodes(node, *_OPERANDS))
    return LogicItem(
        "condition",
        file.path,
        remove_whitespace(get_text(strip_parentheses(node))),
        frozenset(filter(None, kinds)),
    )


def describe_operation(file: AttributedFile, node: Node) -> LogicItem | None:
    if node.children[1].type == "=":
        return None
    kinds = (get_operand_kind(file.get_attributes(operand).type) for operand in get_named_children(node))
    return LogicItem("operation", file.path, str(node.byte_range), frozenset(filter(None, kinds)))


def _rewrite_operation(rewriter: MemberRewriter, node: Node) -> str:
    text, logic = rewriter.rewrite_children(node), describe_operation(rewriter.file, node)
    if logic and "string" in logic.operands and node.children[1].type in ("+", "+="):
        text = (
            "".join(
                calls.encode_jdk_callback(rewriter, "toString", rewriter.context.get_actual_type(p))
                for p in get_named_children(node)
            )
            + text
        )
    return rewriter.placeholders(logic) + text if logic else text


def _rewrite_type_test(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a cast or `instanceof`. A candidate has no instances of external types, so those are
    unsupported.
    """
    is_cast = node.type == "cast_expression"
    typed_lowering.check_pattern_position(node)
    tested_type = node.child_by_field_name("type" if is_cast else "right")  # a record pattern has none
    if tested_type and (stub := names.resolve_stub(rewriter, tested_type)):
        raise UnsupportedNodeError(MISSING_LIBRARY if isinstance(stub, str) else OUTSIDE_ALLOWLIST)
    if is_external_type(
        rewriter.context.get_actual_type(get_required_child(node, "value" if is_cast else "left"))
    ):
        raise UnsupportedNodeError(OUTSIDE_ALLOWLIST)
    return rewriter.rewrite_children(node)


_RULES: dict[str, NodeRewriteRule] = {
    "identifier": names.rewrite_name,
    "field_access": names.rewrite_name,
    "method_invocation": calls.rewrite_invocation,
    "object_creation_expression": calls.rewrite_object_creation,
    "lambda_expression": calls.rewrite_lambda,
    "method_reference": calls.rewrite_method_reference,
    "class_literal": calls.rewrite_class_literal,
    "cast_expression": _rewrite_type_test,
    "instanceof_expression": _rewrite_type_test,
    **dict.fromkeys(OPERATIONS, _rewrite_operation),
    **dict.fromkeys(("array_access", "array_creation_expression"), MemberRewriter.rewrite_children),
}
RULES: dict[str, NodeRewriteRule] = {
    **{name: with_havoc_fallback(rule) for name, rule in _RULES.items()},
    "class_body": calls.rewrite_local_class_body,
    "string_literal": lambda writer, node: writer.file.get_text_range(node.start_byte, node.end_byte),
}
