"""Initializes the fields of a slice: with the initializers that write them, or else with havoc values."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.footprint import compute_file_closure
from argv.generate.placeholders import Havoc, MemberUse, SourcePosition, TypeReference
from argv.generate.rewriting.members import (
    has_initializer,
    rewrite_member,
)
from argv.generate.slicing.effects import Write, find_writes, get_initializer_nodes
from argv.generate.slicing.generated import render_helper
from argv.generate.slicing.mutators import is_container_type, is_mutable_type
from argv.generate.slicing.observation import is_any_observed
from argv.generate.slicing.state import SliceContents
from argv.generate.types import get_ancestors, get_scalar_name
from argv.java.symbols import Symbol, SymbolFlag
from argv.java.syntax import find_nodes

_BLOCKS = ("static_initializer", "block")


def find_required_initializers(codebase: Codebase, contents: SliceContents) -> Iterator[tuple[Symbol, Node]]:
    """Yield the omitted blocks and fields that write state which the slice observes, with their classes."""
    has_static_state = any(
        member.is_field and not member.detail and member.has_flag(SymbolFlag.STATIC)
        for member in contents.retained
    )
    for class_symbol in list(contents.classes):
        file = codebase.load_file(class_symbol.path)
        for is_static in (True, False):
            if not (has_static_state if is_static else class_symbol in contents.constructed):
                continue
            for node in get_initializer_nodes(codebase, class_symbol, is_static):
                key = (file.path, node.start_byte)
                is_handled = key in contents.initializers or key in contents.omitted_initializers
                if is_handled or any(field in contents.retained for field in file.get_declared_symbols(node)):
                    continue
                if _is_initializer_required(codebase, contents, class_symbol, node):
                    yield class_symbol, node


def sets_retained_field(
    codebase: Codebase, contents: SliceContents, class_symbol: Symbol, node: Node
) -> bool:
    """Return whether `node` is a block that initializes a retained field of its own class."""
    return node.type in _BLOCKS and any(
        variable in contents.retained for variable in _find_block_fields(codebase, class_symbol, node)
    )


def _is_initializer_required(
    codebase: Codebase, contents: SliceContents, class_symbol: Symbol, node: Node
) -> bool:
    return sets_retained_field(codebase, contents, class_symbol, node) or is_any_observed(
        codebase,
        contents,
        find_writes(codebase, class_symbol.path, node) | _find_triggered_writes(codebase, class_symbol, node),
    )


def _find_block_fields(codebase: Codebase, class_symbol: Symbol, block: Node) -> list[Symbol]:
    """Return the fields of `class_symbol` that `block` assigns, or could let a library fill."""

    def find_fields() -> list[Symbol]:
        text = rewrite_member(codebase, class_symbol, block)
        texts = [text, *compute_file_closure(codebase, text.uses, class_symbol.path)[0]] if text else []
        return [
            use.member
            for rewritten in texts
            for use in rewritten.uses
            if use.member.kind == "field"
            and use.member.owner is class_symbol
            and (
                use.access != "read"
                or (is_container_type(use.member.type) and is_mutable_type(use.member.type))
            )
        ]

    return codebase.get_or_compute(("block fields", class_symbol, block.start_byte), find_fields)


def _find_triggered_writes(codebase: Codebase, class_symbol: Symbol, node: Node) -> frozenset[Write]:
    """Return the writes to static fields of `class_symbol` by the classes that `node` initializes."""

    def iter_writes() -> Iterator[Write]:
        file = codebase.load_file(class_symbol.path)
        uses = find_nodes(
            node, "identifier", "field_access", "method_invocation", "object_creation_expression"
        )
        triggered_classes = {
            member.declaring_class
            for member in (file.get_attributes(use).symbol for use in uses)
            if member and member.path and not member.detail and not member.is_local
            if member.kind == "constructor" or member.has_flag(SymbolFlag.STATIC)
        }
        for triggered in triggered_classes - {class_symbol}:
            for initializer in get_initializer_nodes(codebase, triggered, is_static=True):
                for write in find_writes(codebase, triggered.path, initializer):
                    if write.location.is_static and write.location.fields[0].owner is class_symbol:
                        yield write

    return codebase.get_or_compute(
        ("triggered", class_symbol, node.start_byte), lambda: frozenset(iter_writes())
    )


def find_unassigned_fields(codebase: Codebase, contents: SliceContents) -> list[Symbol]:
    """Return the fields that the slice never assigns and whose default value would be a slicing artifact."""
    assigned = {use.member for text in contents.iter_texts() for use in text.uses if use.access == "assign"}
    generated = codebase.placeholders.find_placeholders("".join(contents.helpers.values()))
    assigned.update(placeholder.member for placeholder in generated if isinstance(placeholder, MemberUse))
    fields = []
    for variable in contents.retained:
        node = (
            codebase.find_declaration(variable)
            if variable.kind == "field" and variable not in contents.havoc_fields
            else None
        )
        if (
            node
            and not has_initializer(codebase, variable, node)
            and _lacks_value(codebase, contents, variable, variable in assigned)
        ):
            fields.append(variable)
    return fields


def _lacks_value(codebase: Codebase, contents: SliceContents, variable: Symbol, is_assigned: bool) -> bool:
    if not variable.has_flag(SymbolFlag.STATIC) and variable.owner not in contents.constructed:
        return variable.owner in contents.uninitialized
    is_counter = variable.type.kind == "primitive" and variable.flags & (
        SymbolFlag.PRIVATE | SymbolFlag.PROTECTED | SymbolFlag.STATIC
    )
    setter = f"set{variable.name}".lower()
    is_option = not variable.has_flag(SymbolFlag.STATIC) and any(
        m.name.lower() == setter for m in codebase.get_outline(variable.declaring_class).members
    )
    return not is_assigned and (variable.has_flag(SymbolFlag.FINAL) or is_option or not is_counter)


def assign_havoc_value(
    codebase: Codebase, contents: SliceContents, variable: Symbol, constructed_classes: Collection[Symbol]
) -> str:
    """Give `variable` a nondet value, unless building it would recursively instantiate its
    declaring class.
    """
    havoc = Havoc(variable.type)
    is_cyclic = not variable.has_flag(
        SymbolFlag.STATIC
    ) and variable.declaring_class in _find_instantiated_classes(
        codebase, contents, havoc, constructed_classes
    )
    contents.havoc_fields[variable] = (
        "" if is_cyclic else codebase.placeholders(SourcePosition("", 0)) + codebase.placeholders(havoc)
    )
    return contents.havoc_fields[variable]


def _find_instantiated_classes(
    codebase: Codebase, contents: SliceContents, havoc: Havoc, constructed_classes: Collection[Symbol]
) -> set[Symbol]:
    instantiated: set[Symbol] = set()
    queue = [havoc]
    for next_havoc in queue:
        if get_scalar_name(next_havoc.type) or is_external_type(next_havoc.type):
            continue
        for placeholder in codebase.placeholders.find_placeholders(
            contents.helpers.get(next_havoc) or render_helper(codebase, next_havoc, constructed_classes)
        ):
            referenced_class = (
                placeholder.type_name
                if isinstance(placeholder, TypeReference)
                else placeholder.member.owner
                if isinstance(placeholder, MemberUse)
                else None
            )
            if isinstance(referenced_class, Symbol):
                instantiated.update(get_ancestors(referenced_class))
        field_havocs = (
            Havoc(f.type) for f, value in contents.havoc_fields.items() if value and f.owner in instantiated
        )
        queue += [inner for inner in dict.fromkeys(field_havocs) if inner not in queue]
    return instantiated
