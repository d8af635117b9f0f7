"""Visitors of simple and dotted names, which may mean a value, a class or a package."""

from tree_sitter import Node

from argv.features.resolution.members import find_field
from argv.features.resolution.primitives import INT
from argv.features.resolution.symbols import UNKNOWN, ClassSymbol, ResolvedType
from argv.features.resolution.walker import VISITORS, WalkState, get_kind_ids, register_visitor
from argv.java.syntax import get_required_child

IDENTIFIER = get_kind_ids("identifier")
_FIELD_ACCESS = get_kind_ids("field_access")


@register_visitor("identifier", record_nodes=False)
def _visit_identifier(node: Node, walk: WalkState) -> ResolvedType:
    name = walk.text[node.start_byte : node.end_byte]
    return walk.variables.get(name) or _resolve_field_name(name, node, walk) or UNKNOWN


def _resolve_field_name(name: str, node: Node, walk: WalkState) -> ResolvedType | None:
    resolved_field = walk.fields.get(name) or walk.lookup_field(name)
    if resolved_field is None:
        return None
    owner, type_ = resolved_field
    if owner is not None and owner is not walk.this.cls:
        _record_field_use(owner, type_, node.start_byte, walk)
    return type_


def _record_field_use(owner: ClassSymbol, type_: ResolvedType, offset: int, walk: WalkState) -> None:
    walk.facts.field_owners[owner].append(offset)
    if owner.scope.file is not walk.scope.file:  # otherwise its declaration is already counted
        walk.facts.value_types[type_].append(offset)


@register_visitor("this", record_nodes=False)
def _visit_this(node: Node, walk: WalkState) -> ResolvedType:
    return walk.this


@register_visitor("super", record_nodes=False)
def _visit_super(node: Node, walk: WalkState) -> ResolvedType:
    return walk.this.cls.superclass


@register_visitor("field_access", record_nodes=False)
def _visit_field_access(node: Node, walk: WalkState) -> ResolvedType:
    symbol = _resolve_member_access(node, walk)
    return symbol if isinstance(symbol, ResolvedType) else UNKNOWN


def resolve_qualifier(node: Node, walk: WalkState) -> ResolvedType | ClassSymbol | str:
    """Resolve the expression before a dot to the type of a value, a class, or else a package name."""
    kind = node.kind_id
    if kind in IDENTIFIER:
        name = walk.text[node.start_byte : node.end_byte]
        if value := walk.variables.get(name) or _resolve_field_name(name, node, walk):
            return value
        if name[0].islower() or name.isupper():
            return walk.scope.lookup_class(name) or name
        return walk.scope.resolve_type(name).cls
    return _resolve_member_access(node, walk) if kind in _FIELD_ACCESS else VISITORS[kind](node, walk)


def _resolve_member_access(node: Node, walk: WalkState) -> ResolvedType | ClassSymbol | str:
    target, name_node = get_required_child(node, "object"), get_required_child(node, "field")
    qualifier_symbol, offset = resolve_qualifier(target, walk), name_node.start_byte
    name = walk.text[offset : name_node.end_byte]
    if isinstance(qualifier_symbol, str):
        packages = walk.scope.file.packages
        looks_like_class = name[0].isupper() and not name.isupper()
        cls = packages.find_class(qualifier_symbol, name) or (
            looks_like_class and packages.get_foreign_class(f"{qualifier_symbol}.{name}")
        )
        return cls or f"{qualifier_symbol}.{name}"
    if isinstance(qualifier_symbol, ClassSymbol):
        return _resolve_static_member(qualifier_symbol, name, target, walk)
    if qualifier_symbol.dimensions:
        # `length` counts as a use of `int` and of an array
        walk.facts.value_types[INT.add_dimensions(1)].append(offset)
        return INT
    return _resolve_field_read(qualifier_symbol, name, offset, walk) or UNKNOWN


def _resolve_static_member(
    cls: ClassSymbol, name: str, target: Node, walk: WalkState
) -> ResolvedType | ClassSymbol:
    if name == "this":
        return cls.this
    if name not in cls.declaration.fields and (nested := cls.find_member_class(name)):
        return nested
    walk.record_class_reference(cls, target.start_byte)
    return _resolve_field_read(cls.type, name, target.start_byte, walk) or UNKNOWN


def _resolve_field_read(
    receiver: ResolvedType, name: str, offset: int, walk: WalkState
) -> ResolvedType | None:
    key = (receiver, name)
    if key not in walk.memo:
        walk.memo[key] = find_field(receiver, name)
    resolved_field: tuple[ClassSymbol, ResolvedType] | None = walk.memo[key]
    if resolved_field is None:
        return None
    owner, type_ = resolved_field
    if owner is not walk.this.cls:
        _record_field_use(owner, type_, offset, walk)
    return type_
