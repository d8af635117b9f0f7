"""The traversal of a file: its classes and their members."""

from typing import Any

from tree_sitter import Node

from argv.features.resolution.calls import visit_call
from argv.features.resolution.declarations import (
    CLASS_KINDS,
    CONSTRUCTOR,
    FIELDS,
    METHODS,
    ClassDeclaration,
    VariableDeclaration,
    get_member_nodes,
    get_source_text,
    read_class,
    read_members,
    read_modifiers,
)
from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.library import DeclaredFile, ParsedSource
from argv.features.resolution.statements import declare_variables
from argv.features.resolution.symbols import UNKNOWN, VOID, ClassSymbol, MethodSymbol, ResolvedType
from argv.features.resolution.walker import WalkState, get_operands, register_visitor, visit_node
from argv.java.syntax import get_required_child


def walk_file(file: DeclaredFile, parsed: ParsedSource, memo: dict[Any, Any]) -> TraversalFacts:
    facts = TraversalFacts()
    if file.compact_class is not None:
        _visit_class_body(
            parsed.root, parsed.root, WalkState(file.compact_class, parsed.text, facts, memo, None)
        )
        return facts
    for node in parsed.top_level_nodes:
        if cls := file.classes_by_offset.get(node.start_byte):
            _visit_class_body(
                node, get_required_child(node, "body"), WalkState(cls, parsed.text, facts, memo, None)
            )
    return facts


def _visit_inner_class(cls: ClassSymbol, node: Node, body: Node, outer: WalkState) -> None:
    _visit_class_body(node, body, WalkState(cls, outer.text, outer.facts, outer.memo, outer))


def _visit_class_body(node: Node, body: Node, walk: WalkState) -> None:
    cls = walk.this.cls
    walk.enter_method(cls.get_initializer(static=True), node)
    _visit_class_header(cls, walk)
    methods = {
        m.declaration.at: m for name in cls.declaration.methods for m in cls.get_declared_methods(name)
    }
    for member in get_member_nodes(body):
        kind = member.type
        if kind in METHODS:
            _visit_method(methods[member.start_byte], member, walk)
        elif kind in CLASS_KINDS:
            walk.variables = {}
            if nested := cls.find_member_class(
                get_source_text(get_required_child(member, "name"), walk.text)
            ):
                _visit_inner_class(nested, member, get_required_child(member, "body"), walk)
        elif kind in (*FIELDS, "enum_constant", "static_initializer", "block"):
            _visit_initializer(member, kind, walk)


def _visit_class_header(cls: ClassSymbol, walk: WalkState) -> None:
    facts, declaration = walk.facts, cls.declaration
    facts.classes[cls].append(declaration.at)
    if cls.superclass.cls.in_source and CONSTRUCTOR not in declaration.methods and cls.kind == "class":
        walk.callees = facts.callees[
            cls.get_initializer(static=False)
        ]  # the default constructor calls `super()`
        facts.bodies.append((declaration.at - 1, declaration.at, cls.get_initializer(static=False)))
        walk.record_call(cls.superclass, CONSTRUCTOR, (), declaration.at - 1, False)
    if cls.kind != "anonymous":  # the `new` expression already records the supertype
        for supertype_declaration, supertype in zip(
            declaration.supers, cls.supertypes[cls.kind == "enum" :], strict=False
        ):
            facts.declared_types[supertype].append(supertype_declaration.at)
    if cls.kind == "record":
        for component in declaration.fields.values():
            if "static" not in component.modifiers:
                facts.declared_types[cls.scope.resolve_type(component.type)].append(component.at)


def _visit_method(method: MethodSymbol, node: Node, walk: WalkState) -> None:
    facts, is_main = walk.facts, method.is_main
    walk.enter_method(method, node)
    facts.methods[method].append(get_required_child(node, "name").start_byte)
    for parameter, type_ in zip(method.declaration.parameters, method.parameters, strict=True):
        walk.variables[parameter.name] = type_
        if not is_main:
            facts.declared_types[type_].append(parameter.at)
    if method.returns is not VOID:
        facts.declared_types[method.returns].append(get_required_child(node, "type").start_byte)
    if (body := node.child_by_field_name("body")) is None:
        return
    if (
        method.name == CONSTRUCTOR
        and method.owner.superclass.cls.in_source
        and not _has_constructor_call(body)
    ):
        walk.record_call(method.owner.superclass, CONSTRUCTOR, (), body.start_byte, False)
    visit_node(body, walk)


def _has_constructor_call(body: Node) -> bool:
    return any(child.type == "explicit_constructor_invocation" for child in body.named_children)


def _visit_initializer(node: Node, kind: str, walk: WalkState) -> None:
    cls, modifiers = walk.this.cls, read_modifiers(node, walk.text)
    static = cls.is_interface or "static" in modifiers or kind in ("enum_constant", "static_initializer")
    walk.enter_method(cls.get_initializer(static), node)
    if kind == "enum_constant":
        visit_call(cls.type, CONSTRUCTOR, node.child_by_field_name("arguments"), node.start_byte, walk)
        if body := node.child_by_field_name("body"):
            _visit_anonymous_class(cls.name.rpartition(".")[2], body, walk)
    elif kind in ("block", "static_initializer"):
        visit_node(node, walk)
    else:
        for modifier in ("volatile", "static"):
            if modifier in modifiers and "final" not in modifiers:
                walk.facts.nodes[f"{modifier} variable"].append(node)
        declare_variables(node, walk)


@register_visitor(*CLASS_KINDS, record_nodes=False)
def _visit_local_class(node: Node, walk: WalkState) -> ResolvedType:
    name = get_source_text(get_required_child(node, "name"), walk.text)
    walk.scope = scope = walk.scope.create_child()
    scope.names[name] = cls = ClassSymbol(f"{walk.this.cls.name}.{name}", read_class(node, walk.text), scope)
    _visit_inner_class(cls, node, get_required_child(node, "body"), walk)
    return UNKNOWN


@register_visitor("object_creation_expression", record_nodes=False)
def _visit_object_creation(node: Node, walk: WalkState) -> ResolvedType:
    type_node, arguments = get_required_child(node, "type"), get_required_child(node, "arguments")
    if walk.text.startswith("new", node.start_byte) and node.children[0].type == "new":
        type_ = walk.record_declared_type(type_node)
    else:  # `outer.new Inner()`
        inner = visit_node(get_operands(node)[0], walk).cls.find_member_class(
            get_source_text(type_node, walk.text).partition("<")[0]
        )
        type_ = inner.type if inner else UNKNOWN
    is_named_class = arguments.end_byte == node.end_byte
    created_type = visit_call(
        type_, CONSTRUCTOR, arguments, type_node.start_byte, walk, virtual=is_named_class
    )
    if not is_named_class:
        walk.facts.nodes["anonymous class"].append(node)
        return _visit_anonymous_class(get_source_text(type_node, walk.text), node.named_children[-1], walk)
    return type_ if created_type is UNKNOWN else created_type


def _visit_anonymous_class(supertype: str, body: Node, walk: WalkState) -> ResolvedType:
    declaration = ClassDeclaration("anonymous", supers=(VariableDeclaration(supertype),), at=body.start_byte)
    read_members(declaration, body, walk.text)
    cls = ClassSymbol(f"{walk.this.cls.name}.{body.start_byte}", declaration, walk.scope)
    # the offset of the brace belongs to the class body
    walk.record_call(cls.type, CONSTRUCTOR, (), body.start_byte - 1, True)
    _visit_inner_class(cls, body, body, walk)
    return cls.type
