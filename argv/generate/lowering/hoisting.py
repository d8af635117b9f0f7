"""Inserts statements before the statement that contains an expression."""

import re

from tree_sitter import Node

from argv.java.identifiers import create_fresh_name
from argv.java.syntax import (
    BLOCKS,
    Edit,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    iter_ancestors,
)

_MEMBERS = (
    *("method_declaration", "constructor_declaration", "compact_constructor_declaration"),
    *("field_declaration", "constant_declaration", "static_initializer", "enum_constant"),
)
_WRITES = ("assignment_expression", "update_expression")
_EFFECTS = ("method_invocation", "object_creation_expression", *_WRITES)
_READS = ("identifier", "field_access", "array_access")
_DECLARATORS = ("variable_declarator", "formal_parameter", "enhanced_for_statement")


def find_host_statement(node: Node) -> Node | None:
    """Return the nearest statement or expression-bodied lambda body that contains `node`."""
    inner = node
    for outer in iter_ancestors(node):
        if outer.type == "lambda_expression" or outer.type in BLOCKS:
            return inner
        if outer.type.endswith("_statement") and outer.parent and outer.parent.type != "labeled_statement":
            is_else_if = outer.parent.type == "if_statement" and outer.type == "if_statement"
            if not is_else_if:
                return outer
        if outer.type in ("class_body", "enum_body", "interface_body"):
            return None
        inner = outer
    return None


def is_lambda_body(host: Node) -> bool:
    return host.parent is not None and host.parent.type == "lambda_expression"


def may_be_void_lambda_body(host: Node) -> bool:
    """Return whether only types can tell if the lambda with the expression body `host` returns a value."""
    return is_lambda_body(host) and host.type in _EFFECTS


def format_line_break(node: Node) -> str:
    return "\n" + " " * node.start_point[1]


def prepend_statements(host: Node, statements: str, separator: str = " ") -> tuple[Edit, Edit]:
    """Return the edits at the start and end of `host` that run `statements` before it."""
    assert host.parent
    if is_lambda_body(host):
        return insert_text(host.start_byte, f"{{ {statements} return "), insert_text(host.end_byte, "; }")
    if host.parent.type in BLOCKS:
        return insert_text(host.start_byte, statements + separator), insert_text(host.end_byte, "")
    return insert_text(host.start_byte, f"{{ {statements} "), insert_text(host.end_byte, " }")


def find_enclosing_member(node: Node) -> Node:
    """Return the outermost method, field or initializer that contains `node`, else `node`."""
    members = [outer for outer in iter_ancestors(node) if outer.type in _MEMBERS or _is_initializer(outer)]
    return members[-1] if members else node


def _is_initializer(node: Node) -> bool:
    return node.type == "block" and node.parent is not None and node.parent.type == "class_body"


def generate_local_name(node: Node, stem: str) -> str:
    """Return a name based on `stem` that the member containing `node` does not use."""
    used_names = set(re.findall(r"[\w$]+", get_text(find_enclosing_member(node))))
    return create_fresh_name(stem, used_names)


def is_variable(name: Node) -> bool:
    """Return whether the identifier `name` may be a variable, and is not a label or a member name."""
    parent = name.parent
    assert parent
    if parent.type == "method_reference":
        return name == parent.children[0]
    role = {"field_access": "field", "method_invocation": "name"}.get(parent.type, "label")
    return name != parent.child_by_field_name(role)


def can_hoist(node: Node, host: Node) -> bool:
    """Return whether evaluating `node` before the rest of `host` preserves the semantics."""
    earlier = [part for part in find_nodes(host, *_EFFECTS, *_READS) if part.end_byte <= node.start_byte]
    hoisted, stable_names = find_nodes(node, *_EFFECTS, *_READS), collect_stable_names(node)
    return not _may_interfere(earlier, hoisted, stable_names) and not _may_interfere(
        hoisted, earlier, stable_names
    )


def _may_interfere(writers: list[Node], readers: list[Node], stable_names: set[str]) -> bool:
    """A call can modify anything except `stable_names`; an assignment can modify those too."""
    effects = [part for part in writers if part.type in _EFFECTS and not _is_thrown(part)]
    changed = {get_text(get_named_children(part)[0]) for part in effects if part.type in _WRITES}

    def is_affected(part: Node) -> bool:
        if part.type != "identifier":
            return not _is_thrown(part)
        name = get_text(part)  # a capitalized name is assumed to be a class or a constant
        return is_variable(part) and (name in changed or not (name in stable_names or name[0].isupper()))

    return bool(effects) and any(map(is_affected, readers))


def _is_thrown(node: Node) -> bool:
    """Return whether `node` is the exception that a switch arm throws, which terminates the statement
    anyway.
    """
    parent = node.parent
    return parent is not None and parent.type == "throw_statement"


def collect_stable_names(node: Node) -> set[str]:
    """Return the local variables of the enclosing member and the final fields of its class."""
    member = find_enclosing_member(node)
    siblings = get_named_children(member.parent) if member.parent else []
    finals = [
        s
        for s in siblings
        if s.type == "field_declaration" and "final" in get_text(get_named_children(s)[0]).split()
    ]
    declarations = (
        declarator for container in (member, *finals) for declarator in find_nodes(container, *_DECLARATORS)
    )
    return {get_text(get_required_child(declaration, "name")) for declaration in declarations}
