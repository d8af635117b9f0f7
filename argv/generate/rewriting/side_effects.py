"""Retains the side effects of the operands of code that is removed or replaced.

An assignment always stays. A call is dropped first, with a `DroppedCall`; if the finished slice can observe
its writes, the member is rewritten again with that call in `observed_calls`.
"""

from tree_sitter import Node

from argv.generate.conditions import FUNCTION_LITERALS
from argv.generate.placeholders import DroppedCall, EvaluationHelper, has_only_placeholders
from argv.generate.rewriting.errors import UnsupportedNodeError
from argv.java.symbols import SymbolFlag, Type
from argv.java.syntax import get_named_children
lazy from argv.generate.rewriting.rewriter import MemberRewriter

QUERY_PREFIXES = ("get", "is", "has", "to", "size", "length", "equals", "contains")

_WRITES = ("assignment_expression", "update_expression")
_CALLS = ("method_invocation", "object_creation_expression")


def extract_side_effects(rewriter: MemberRewriter, node: Node, keeps_commands: bool = False) -> list[str]:
    """Return the operands of `node` that have side effects as expressions, in the order of evaluation.

    An element that has only placeholders marks a dropped call. With `keeps_commands`, a call of an instance
    method of the project stays even if it writes nothing, unless its name is that of a query.
    """
    return [
        effect
        for operand in get_named_children(node)
        if operand.type not in (*FUNCTION_LITERALS, "class_body")
        for effect in _extract_operand(rewriter, operand, keeps_commands)
    ]


def _extract_operand(rewriter: MemberRewriter, node: Node, keeps_commands: bool) -> list[str]:
    call = DroppedCall(rewriter.file.path, node.byte_range)
    if (
        node.type in _WRITES
        or call in rewriter.observed_calls
        or (keeps_commands and _is_command(rewriter, node))
    ):
        if text := _try_rewrite(rewriter, node):
            return [text]
        return extract_side_effects(rewriter, node, keeps_commands)
    is_conditional = node.type == "ternary_expression" or (
        node.type == "binary_expression" and node.children[1].type in ("&&", "||")
    )
    effects = extract_side_effects(rewriter, node, keeps_commands and not is_conditional)
    if is_conditional and has_retained_effects(effects) and (text := _try_rewrite(rewriter, node)):
        return [f"{rewriter.placeholders(EvaluationHelper())}({text})"]
    return [*effects, rewriter.placeholders(call)] if node.type in _CALLS else effects


def _try_rewrite(rewriter: MemberRewriter, node: Node) -> str | None:
    try:
        return rewriter.rewrite_without_havoc(node)
    except UnsupportedNodeError:
        return None


def _is_command(rewriter: MemberRewriter, node: Node) -> bool:
    method = rewriter.file.get_attributes(node).symbol if node.type == "method_invocation" else None
    return (
        method is not None
        and bool(method.path)
        and not method.has_flag(SymbolFlag.STATIC)
        and not method.name.startswith(QUERY_PREFIXES)
    )


def has_retained_effects(effects: list[str]) -> bool:
    return not all(map(has_only_placeholders, effects))


def format_effect_statements(effects: list[str]) -> str:
    return "".join(effect if has_only_placeholders(effect) else f"{effect}; " for effect in effects).rstrip()


def prepend_side_effects(rewriter: MemberRewriter, node: Node, value: str, type_: Type) -> str:
    """Return an expression that has the side effects of the operands of `node`, and then `value`."""
    effects = [effect for effect in extract_side_effects(rewriter, node) if effect not in value]
    markers = "".join(filter(has_only_placeholders, effects))
    if not has_retained_effects(effects):
        return markers + value
    helper = rewriter.placeholders(EvaluationHelper())
    condition = " && ".join(f"{helper}({effect})" for effect in effects if not has_only_placeholders(effect))
    unreachable_value = "null" if type_.kind != "primitive" else "false" if type_.name == "boolean" else "0"
    return f"{markers}({condition} ? {value} : {unreachable_value})"
