"""Names, modifiers and members of the declarations in a syntax tree."""

import re

from tree_sitter import Node

from argv.java.syntax import find_enclosing, get_named_children, get_required_child, get_text, iter_ancestors

TYPE_DECLARATIONS = ("class_declaration", "enum_declaration", "interface_declaration")
FIELD_DECLARATIONS = ("field_declaration", "constant_declaration")
CALLABLES = ("method_declaration", "constructor_declaration")


def has_modifier(declaration: Node, modifier: str) -> bool:
    modifiers = next((child for child in declaration.children if child.type == "modifiers"), None)
    return modifiers is not None and any(child.type == modifier for child in modifiers.children)


def get_name(node: Node) -> str:
    """Return the name of a declaration, a declarator or a method invocation."""
    return get_text(get_required_child(node, "name"))


def get_members(type_declaration: Node) -> list[Node]:
    """Return the declarations in the body of `type_declaration`, including enum constants."""
    return [
        member
        for node in get_named_children(get_required_child(type_declaration, "body"))
        for member in (get_named_children(node) if node.type == "enum_body_declarations" else [node])
    ]


def erase_type(type_name: str) -> str:
    """Return `type_name` without its qualifier and type arguments: `Map` for `java.util.Map<K, V>`."""
    return re.sub(r"<.*>", "", type_name).rpartition(".")[2]


def get_top_level_class_name(node: Node) -> str:
    """Return the name of the top-level type that contains `node`, or "" if there is none."""
    outermost_first = reversed(list(iter_ancestors(node)))
    return next(
        (get_name(ancestor) for ancestor in outermost_first if ancestor.type in TYPE_DECLARATIONS), ""
    )


def is_in_main_method(node: Node) -> bool:
    method = find_enclosing(node, *CALLABLES)
    return method is not None and get_name(method) == "main" and get_top_level_class_name(node) == "Main"
