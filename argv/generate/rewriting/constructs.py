"""Marks retained for-each loops, lambdas, map calls and casts, so that entries can be selected for them."""

from tree_sitter import Node

from argv.generate.conditions import FUNCTION_LITERALS, remove_whitespace
from argv.generate.placeholders import LogicItem, LogicKind
from argv.generate.rewriting.rewriter import MemberRewriter
from argv.generate.types import get_operand_kind, inherits_from
from argv.java.syntax import find_nodes, get_required_child, get_text


def mark_construct(rewriter: MemberRewriter, node: Node, text: str) -> str:
    """Return `text`, which is the rewritten `node`, with a placeholder if `node` is such a construct."""
    if (kind := _classify_construct(rewriter, node, text)) is None:
        return text
    if kind in ("map_call", "cast"):
        return (
            rewriter.placeholders(LogicItem(kind, rewriter.file.path, str(node.byte_range), frozenset()))
            + text
        )
    types = (rewriter.file.get_attributes(name).type for name in find_nodes(node, "identifier"))
    operands = frozenset(filter(None, map(get_operand_kind, types)))
    item = LogicItem(kind, rewriter.file.path, remove_whitespace(get_text(node)), operands)
    return rewriter.placeholders(item) + text


def _classify_construct(rewriter: MemberRewriter, node: Node, text: str) -> LogicKind | None:
    """A loop or lambda whose statements were all removed is not a construct."""
    if node.type == "enhanced_for_statement":
        return "for_each" if ";" in text else None
    if node.type in FUNCTION_LITERALS:
        return "function" if ";" in text or not text.endswith("}") else None
    if node.type == "cast_expression":
        target_type = rewriter.file.get_attributes(get_required_child(node, "type")).type
        return "cast" if target_type.kind == "class" else None
    method = rewriter.file.get_attributes(node).symbol if node.type == "method_invocation" else None
    if method and method.owner and not method.path and inherits_from(method.owner, "java.util.Map"):
        return "map_call"
    return None
