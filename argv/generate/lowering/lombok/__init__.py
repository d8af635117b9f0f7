"""Expands Lombok's annotations to the members and statements that Lombok generates, from syntax alone.

Loggers need no expansion: the rewriter recognizes calls on `log` by name.
"""

from collections.abc import Iterator

from tree_sitter import Node

from argv.generate.lowering.declarations import get_modifiers
from argv.generate.lowering.hoisting import generate_local_name
from argv.generate.lowering.lombok.accessors import add_accessors
from argv.generate.lowering.lombok.builders import add_builders
from argv.generate.lowering.lombok.constructors import add_constructors
from argv.generate.lowering.lombok.model import (
    CLASS_DECLARATIONS,
    AnnotatedClass,
    AnnotationReader,
    LombokVariable,
    read_parameters,
)
from argv.generate.lowering.lombok.object_methods import add_equals_and_hash_code, add_to_string
from argv.java.source_parser import parse_source_leniently
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    replace_node,
)

_CALLABLES = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")


def expand_lombok(text: str) -> str:
    if "lombok" not in text:
        return text
    root = parse_source_leniently(text)
    reader = AnnotationReader(root)
    # Member generation moves initializers, so the edits within bodies are applied first.
    if edits := list(_iter_local_variable_edits(root, reader)):
        root = parse_source_leniently(text := apply_edits(text, edits))
    classes = [AnnotatedClass(node, reader) for node in find_nodes(root, *CLASS_DECLARATIONS)]
    for owner in classes:
        add_constructors(owner)
        add_accessors(owner)
        add_equals_and_hash_code(owner)
        add_to_string(owner)
        add_builders(owner, {nested.name: nested for nested in classes if nested.node in owner.members})
        _expand_method_annotations(owner)
    return apply_edits(text, (edit for owner in classes for edit in owner.build_edits()))


def _iter_local_variable_edits(root: Node, reader: AnnotationReader) -> Iterator[Edit]:
    """Expand `val` and `@Cleanup`. Later declarations come first, so that `finally` blocks nest correctly."""
    for declaration in reversed(
        find_nodes(root, "local_variable_declaration", "enhanced_for_statement", "resource")
    ):
        type_node, block = declaration.child_by_field_name("type"), declaration.parent
        if type_node and reader.resolve_name(get_text(type_node)) in ("val", "var"):
            yield replace_node(type_node, "var")
        cleanup = reader.read_annotations(declaration).get("Cleanup")
        if cleanup is not None and block and block.type in BLOCKS:
            name = get_text(get_required_child(get_required_child(declaration, "declarator"), "name"))
            call = f"{name}.{cleanup.get_string('value', 'close')}();"
            yield insert_text(declaration.end_byte, " try {")
            yield insert_text(
                get_named_children(block)[-1].end_byte, f" }} finally {{ if ({name} != null) {call} }}"
            )


def _expand_method_annotations(owner: AnnotatedClass) -> None:
    """Expand `@NonNull` on parameters, `@SneakyThrows` and `@UtilityClass`."""
    is_utility = "UtilityClass" in owner.annotations
    for member in owner.members:
        if (
            is_utility
            and member.type in ("method_declaration", "class_declaration")
            and "static" not in get_modifiers(member)
        ):
            owner.edits.append(insert_text(member.start_byte, "static "))
        if member.type not in _CALLABLES or (body := member.child_by_field_name("body")) is None:
            continue
        call = next((s for s in body.children if s.type == "explicit_constructor_invocation"), None)
        start = call.end_byte if call else body.start_byte + 1
        is_compact = member.type == "compact_constructor_declaration"
        parameters = owner.fields if is_compact else read_parameters(member, owner.reader)
        if checks := _format_null_checks(parameters):
            owner.edits.append(insert_text(start, checks))
        if "SneakyThrows" in owner.reader.read_annotations(member):
            is_static = is_utility or "static" in get_modifiers(member)
            helper, name = (
                "rethrowFromStatic" if is_static else "rethrow",
                generate_local_name(body, "exception"),
            )
            owner.add_method(
                f"private {'static ' * is_static}<E extends Exception> RuntimeException",
                helper,
                [LombokVariable("Exception", "exception", {})],
                ["throw (E) exception;"],
                throws=" throws E",
            )
            handler = f"}} catch (Exception {name}) {{ throw {helper}({name}); }} "
            owner.edits += [insert_text(start, " try {"), insert_text(body.end_byte - 1, handler)]
    has_constructor = any(
        member.type == "compact_constructor_declaration"
        or (
            member.type == "constructor_declaration"
            and len(read_parameters(member, owner.reader)) == len(owner.fields)
        )
        for member in owner.members
    )
    if (
        owner.node.type == "record_declaration"
        and not has_constructor
        and (checks := _format_null_checks(owner.fields))
    ):
        owner.new_members.append(f"public {owner.name} {{{checks} }}")


def _format_null_checks(parameters: list[LombokVariable]) -> str:
    checked_parameters = (parameter for parameter in parameters if "NonNull" in parameter.annotations)
    return "".join(f" {check}" for parameter in checked_parameters for check in parameter.format_null_check())
