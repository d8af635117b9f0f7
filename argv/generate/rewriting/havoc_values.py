"""Selects the havoc value of an expression, with the contract that its name or its context implies."""

import re

from tree_sitter import Node

from argv.generate.contracts import QUERY_NAME, infer_contract
from argv.generate.placeholders import Havoc
from argv.generate.types import BOOLEAN, INT, get_class_symbol, inherits_from
from argv.java.symbols import Type
from argv.java.syntax import find_enclosing, find_nodes, get_named_children, get_required_child, get_text
lazy from argv.generate.rewriting.rewriter import MemberRewriter

_LOOPS = ("while_statement", "do_statement", "for_statement")
_GETTER_CHAIN = re.compile(r"(this\.)?(?!this\.)[A-Za-z]\w*(\.[A-Za-z]\w*\(\))+", re.ASCII)
_FRACTION_SUFFIXES = {"double": ".0", "float": "f"}


def encode_contract_value(rewriter: MemberRewriter, node: Node, type_: Type) -> str | None:
    """Return the havoc value of `type_` for `node`, or None if no contract applies."""
    encode = rewriter.placeholders
    name = get_text(get_required_child(node, "name")) if node.type == "method_invocation" else ""
    if type_ == INT and (length := _find_index_bound(rewriter, node, name)):
        return f"{encode(Havoc(INT, 'index'))}({length})"
    if name in ("random", "nextDouble", "nextFloat") and type_.name in _FRACTION_SUFFIXES:
        return f"({encode(Havoc(INT, 'index'))}(10) / 10{_FRACTION_SUFFIXES[type_.name]})"
    if type_ == BOOLEAN and (continues := _get_loop_polarity(node)) is not None:
        return encode(Havoc(BOOLEAN, "has_more" if continues else "is_done"))
    if sentinel := _find_loop_sentinel(node, type_):
        value = Havoc(type_, "size" if type_ == INT else None)
        return f"{encode(Havoc(BOOLEAN, 'has_more'))} ? {encode(value)} : {sentinel}"
    contract = "size" if type_ == INT and _is_array_length(node) else infer_contract(name, type_)
    if type_.kind == "primitive" and _is_repeated_getter(node):
        return encode(Havoc(type_, contract, get_text(node)))
    return encode(Havoc(type_, contract)) if contract else None


def _is_array_length(node: Node) -> bool:
    is_dimension = node.parent is not None and node.parent.type == "dimensions_expr"
    return is_dimension or (node.type == "field_access" and get_text(node).endswith(".length"))


def _find_index_bound(rewriter: MemberRewriter, node: Node, method_name: str) -> str | None:
    """Return the exclusive upper bound of `node` if it is `nextInt(bound)` or an index into a variable."""
    if method_name == "nextInt":
        arguments = get_named_children(get_required_child(node, "arguments"))
        is_bounded = len(arguments) == 1 and rewriter.context.get_actual_type(arguments[0]) == INT
        if is_bounded:
            return rewriter.rewrite_node(arguments[0])
    parent = node.parent
    assert parent
    if parent.type == "array_access" and (array := get_required_child(parent, "array")).type == "identifier":
        return f"{rewriter.rewrite_node(array)}.length"
    call = parent.parent if parent.type == "argument_list" else None
    receiver = call.child_by_field_name("object") if call and call.type == "method_invocation" else None
    if (
        call
        and receiver
        and receiver.type == "identifier"
        and get_text(get_required_child(call, "name")) == "get"
    ):
        class_symbol = get_class_symbol(rewriter.context.get_actual_type(receiver))
        if class_symbol and inherits_from(class_symbol, "java.util.List"):
            return f"{rewriter.rewrite_node(receiver)}.size()"
    return None


def _get_loop_polarity(node: Node) -> bool | None:
    """Return the value of `node` that lets a loop continue, or None if it is not part of a loop condition."""
    parent = node.parent
    assert parent
    if parent.type in _LOOPS:
        return True if node == parent.child_by_field_name("condition") else None
    if parent.type == "unary_expression":
        polarity = _get_loop_polarity(parent)
        return None if polarity is None else not polarity
    is_connective = parent.type == "binary_expression" and parent.children[1].type in ("&&", "||")
    return _get_loop_polarity(parent) if is_connective or parent.type == "parenthesized_expression" else None


def _find_loop_sentinel(node: Node, type_: Type) -> str | None:
    """Return the value that ends a loop such as `while ((line = node) != null)`, or None."""
    assignment = node.parent
    if not assignment or assignment.type != "assignment_expression" or assignment.children[1].type != "=":
        return None
    comparison = assignment.parent and assignment.parent.parent
    if not comparison or comparison.type != "binary_expression" or not _get_loop_polarity(comparison):
        return None
    test = "".join(get_text(part) for part in comparison.children[1:])
    if type_ == INT and test in ("!=-1", ">-1", ">=0", ">0"):
        return "-1"
    return "null" if test == "!=null" else None


def _is_repeated_getter(node: Node) -> bool:
    """Return whether the method evaluates the getter `node` repeatedly on an unchanged receiver."""
    text, method = get_text(node), find_enclosing(node, "method_declaration", "constructor_declaration")
    if method is None or not _GETTER_CHAIN.fullmatch(text):
        return False
    receiver = text.partition("(")[0].rpartition(".")[0]
    calls = [
        call for call in find_nodes(method, "method_invocation") if get_text(call).startswith(f"{receiver}.")
    ]
    if not all(QUERY_NAME.fullmatch(get_text(get_required_child(call, "name"))) for call in calls):
        return False
    bindings = find_nodes(method, "assignment_expression", "variable_declarator", "enhanced_for_statement")
    for binding in bindings:
        target = binding.child_by_field_name("name") or get_required_child(binding, "left")
        is_bound_once = binding.type == "variable_declarator" and not find_enclosing(
            binding, *_LOOPS, "enhanced_for_statement"
        )
        if get_text(target) == receiver and not is_bound_once:
            return False
    loop = find_enclosing(node, "for_statement")
    is_loop_bound = loop is not None and node.parent == loop.child_by_field_name("condition")
    return is_loop_bound or sum(get_text(call) == text for call in calls) > 1
