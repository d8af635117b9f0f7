"""Visitors of calls of methods and constructors."""

from tree_sitter import Node

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.functions import FUNCTIONS, create_placeholder_type, visit_function_arguments
from argv.features.resolution.members import find_overloads
from argv.features.resolution.names import IDENTIFIER, resolve_qualifier
from argv.features.resolution.symbols import UNKNOWN, ClassSymbol, ResolvedType
from argv.features.resolution.walker import (
    COMMENT,
    VISITORS,
    WalkState,
    get_kind_ids,
    get_operands,
    register_visitor,
    visit_node,
)
from argv.java.syntax import get_required_child

_SUPER = get_kind_ids("super")
_NOT_A_VALUE = FUNCTIONS | COMMENT


def visit_call(
    receiver: ResolvedType,
    name: str,
    arguments: Node | None,
    offset: int,
    walk: WalkState,
    virtual: bool = True,
) -> ResolvedType:
    types, has_functions = [], False
    for argument in arguments.named_children if arguments else ():
        kind = argument.kind_id
        if kind not in _NOT_A_VALUE:
            types.append(VISITORS[kind](argument, walk))
        elif kind in FUNCTIONS:
            types.append(create_placeholder_type(argument))
            has_functions = True
    call = None if receiver is UNKNOWN else walk.record_call(receiver, name, tuple(types), offset, virtual)
    if has_functions and arguments:
        return visit_function_arguments(call, get_operands(arguments), walk)
    return UNKNOWN if call is None else call.result


@register_visitor("method_invocation", record_nodes=False)
def _visit_method_invocation(node: Node, walk: WalkState) -> ResolvedType:
    children = node.named_children
    if len(children) > 3 or (len(children) == 3 and children[1].kind_id not in IDENTIFIER):
        children = _strip_type_arguments(node, walk)
    name_node = children[-2]
    offset = name_node.start_byte
    name = walk.text[offset : name_node.end_byte]
    if name in ("super", "this"):  # a constructor call after other statements
        receiver = walk.this if name == "this" else walk.this.cls.superclass
        visit_call(receiver, CONSTRUCTOR, children[-1], node.start_byte, walk, virtual=False)
        return UNKNOWN
    if len(children) == 2:
        return visit_call(_resolve_implicit_receiver(name, offset, walk), name, children[1], offset, walk)
    target = children[0]
    qualifier_symbol = resolve_qualifier(target, walk)
    if isinstance(qualifier_symbol, ResolvedType):
        return visit_call(qualifier_symbol, name, children[-1], offset, walk, target.kind_id not in _SUPER)
    if isinstance(qualifier_symbol, str):
        return visit_call(UNKNOWN, name, children[-1], offset, walk)
    if len(children) == 4:  # `Interface.super.method()` or `Outer.super.method()`
        return visit_call(
            qualifier_symbol.type if qualifier_symbol.is_interface else qualifier_symbol.superclass,
            name,
            children[-1],
            offset,
            walk,
            False,
        )
    walk.record_class_reference(qualifier_symbol, target.start_byte)
    return visit_call(qualifier_symbol.type, name, children[-1], offset, walk)


def _strip_type_arguments(node: Node, walk: WalkState) -> list[Node]:
    if type_arguments := node.child_by_field_name("type_arguments"):
        walk.facts.nodes["type_arguments"].append(type_arguments)
    return [part for part in get_operands(node) if part.type != "type_arguments"]


def _resolve_implicit_receiver(name: str, offset: int, walk: WalkState) -> ResolvedType:
    """Return the innermost class that has a method `name`, or else the owner of a matching static import."""
    enclosing_walk: WalkState | None = walk
    while enclosing_walk is not None:
        if find_overloads(enclosing_walk.this.cls, name):
            return enclosing_walk.this
        enclosing_walk = enclosing_walk.outer
    owners = walk.scope.file.find_static_owners(name)
    owner: ClassSymbol | None = next((owner for owner in owners if find_overloads(owner, name)), None)
    if owner is None:
        return UNKNOWN
    walk.record_class_reference(owner, offset)
    return owner.type


@register_visitor("explicit_constructor_invocation")
def _visit_constructor_invocation(node: Node, walk: WalkState) -> ResolvedType:
    visit_node(node.child_by_field_name("object"), walk)
    receiver = visit_node(get_required_child(node, "constructor"), walk)
    visit_call(
        receiver, CONSTRUCTOR, get_required_child(node, "arguments"), node.start_byte, walk, virtual=False
    )
    return UNKNOWN
