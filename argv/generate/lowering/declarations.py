"""Declarations that Java 8 lacks: compact source files, unnamed variables and local static types."""

import re
from pathlib import PurePosixPath

from tree_sitter import Node

from argv.generate.lowering.hoisting import find_enclosing_member, format_line_break, is_variable
from argv.java.identifiers import create_fresh_name, find_all_names
from argv.java.source_parser import is_compact_source, parse_source_leniently
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    iter_ancestors,
    replace_node,
)

# Marks a method that has no text in the project, so that it is not chosen as an entry.
SYNTHESIZED_ANNOTATION = "@Synthesized"

_FIELDS = ("field_declaration", "constant_declaration")


def is_synthesized(member: Node) -> bool:
    return (member.text or b"").startswith(SYNTHESIZED_ANNOTATION.encode())


def get_modifiers(declaration: Node) -> list[str]:
    """Return the node types of the modifiers of `declaration`; a keyword is its own type."""
    first = declaration.children[0]
    return [modifier.type for modifier in first.children] if first.type == "modifiers" else []


def get_variable_type(declaration: Node, declarator: Node) -> str:
    dimensions = declarator.child_by_field_name("dimensions")
    return get_text(get_required_child(declaration, "type")) + (get_text(dimensions) if dimensions else "")


def get_parameter_type_and_name(parameter: Node) -> tuple[str, str]:
    """The type of a variable-arity parameter is its array type."""
    if parameter.type == "spread_parameter":
        *_, element_type, declarator = get_named_children(parameter)
        return f"{get_text(element_type)}[]", get_text(declarator)
    return get_variable_type(parameter, parameter), get_text(get_required_child(parameter, "name"))


def get_parameters(declaration: Node) -> list[Node]:
    parameters = get_named_children(get_required_child(declaration, "parameters"))
    return [parameter for parameter in parameters if parameter.type != "receiver_parameter"]


def format_initializer(type_text: str, value: Node) -> str:
    """Return the initializer `value` as an expression."""
    return f"new {type_text} " * (value.type == "array_initializer") + get_text(value)


def get_compact_class_name(path: str) -> str:
    stem = PurePosixPath(path).stem
    return stem if stem.replace("$", "_").isidentifier() else "Main"


def wrap_compact_source(text: str, path: str) -> str:
    """Declare the implicit class and import of a compact source file."""
    if "main" not in text or not is_compact_source(root := parse_source_leniently(text)):
        return text
    offset = max((node.end_byte for node in root.children if node.type == "import_declaration"), default=0)
    header = f"\nimport module java.base;\nfinal class {get_compact_class_name(path)} {{\n"
    return apply_edits(text, [insert_text(offset, header)]) + "\n}\n"


def name_unnamed_variables(text: str) -> str:
    """Rename each `_` outside patterns, unless the file uses `_` as an ordinary name, as Java 8 allows."""
    if not re.search(r"\b_\b", text):
        return text
    root = parse_source_leniently(text)
    underscores = [
        node
        for node in find_nodes(root, "underscore_pattern", "identifier")
        if node.text == b"_" and not _is_in_pattern(node)
    ]
    if any(node.type == "identifier" and not _is_lambda_parameter(node) for node in underscores):
        return text
    file_names, edits = find_all_names(root), []
    names_by_member: dict[Node, set[str]] = {}
    for node in underscores:
        used_names = names_by_member.setdefault(find_enclosing_member(node), set(file_names))
        used_names.add(name := create_fresh_name("ignored", used_names))
        edits.append(replace_node(node, name))
    return apply_edits(text, edits)


def _is_in_pattern(node: Node) -> bool:
    assert node.parent
    return node.parent.type in ("record_pattern_component", "type_pattern", "instanceof_expression")


def _is_lambda_parameter(node: Node) -> bool:
    assert node.parent
    return node.parent.type == "inferred_parameters" or node == node.parent.child_by_field_name("parameters")


def hoist_local_type(node: Node) -> list[Edit]:
    """Make a local record, enum or interface a member of the enclosing class. It captures no variables."""
    block, member = node.parent, find_enclosing_member(node)
    if (
        block is None
        or block.type not in BLOCKS
        or member.type == "enum_constant"
        or _is_in_inner_class(member)
    ):
        return []
    *_, root = iter_ancestors(node)
    name = get_text(get_required_child(node, "name"))
    uses = [
        use
        for use in find_nodes(root, "identifier", "type_identifier")
        if get_text(use) == name and is_variable(use)
    ]
    uses_in_scope = [use for use in uses if node.start_byte <= use.start_byte < block.end_byte]
    if len(uses_in_scope) == len(uses):
        while member.prev_sibling and member.prev_sibling.type == "block_comment":
            member = member.prev_sibling
        return [
            insert_text(member.start_byte, f"{get_text(node)}\n{format_line_break(member)}"),
            replace_node(node, ""),
        ]
    if node.type == "record_declaration":
        return []  # `toString` shows its name, so it stays a local class
    new_name = create_fresh_name(f"{name}At{node.start_point[0] + 1}", find_all_names(root))
    return [replace_node(use, new_name) for use in uses_in_scope]


def _is_in_inner_class(member: Node) -> bool:
    owner = member.parent.parent if member.parent else None
    return (
        owner is not None
        and owner.type == "class_declaration"
        and owner.parent is not None
        and owner.parent.type in ("class_body", "enum_body_declarations")
        and "static" not in get_modifiers(owner)
    )


def extract_field_initializer(expression: Node) -> list[Edit]:
    """Move the field initializer that contains `expression` into a method, which can hold statements."""
    declarator = find_enclosing(expression, "variable_declarator", "enum_constant")
    field = declarator.parent if declarator else None
    if declarator is None or field is None or field.type not in _FIELDS:
        return []
    *_, root = iter_ancestors(field)
    name, value = get_text(get_required_child(declarator, "name")), get_required_child(declarator, "value")
    words = name.lower().split("_") if name.isupper() else [name]
    method = create_fresh_name("initialize" + "".join(map(capitalize, words)), find_all_names(root))
    modifiers = "private static" if "static" in get_modifiers(field) else "private"
    type_text, line_break = get_variable_type(field, declarator), format_line_break(field)
    return [
        replace_node(value, f"{method}()"),
        insert_text(
            field.end_byte,
            f"\n{line_break}{'static' if field.type == 'constant_declaration' else modifiers} {type_text} "
            f"{method}() {{{line_break}  return {format_initializer(type_text, value)};{line_break}}}",
        ),
    ]


def capitalize(name: str) -> str:
    return name[:1].upper() + name[1:]
