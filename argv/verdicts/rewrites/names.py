"""Rename local variables and parameters."""

from collections import defaultdict

from tree_sitter import Node

from argv.java.identifiers import generate_fresh_names
from argv.java.scopes import (
    Variable,
    find_local_variables,
    is_reference,
    resolve_local_variable,
)
from argv.java.syntax import Edit, find_enclosing, find_nodes, get_text, replace_node


def rename_variables(root: Node) -> list[Edit]:
    new_names = generate_fresh_names(root, "v")
    nodes_by_name: dict[str, list[Node]] = defaultdict(list)
    for node in find_nodes(root, "identifier", "type_identifier"):
        nodes_by_name[get_text(node)].append(node)
    edits = []
    for variable in find_local_variables(root):
        in_scope = (n for n in nodes_by_name[variable.name] if variable.is_in_scope(n))
        uses = [node for node in in_scope if node.type == "type_identifier" or is_reference(node)]
        if all(_is_definite_reference(use, variable) for use in uses):
            name = next(new_names)
            edits += [replace_node(node, name) for node in (variable.name_node, *uses)]
    return edits


def _is_definite_reference(use: Node, variable: Variable) -> bool:
    """A case label may name an enum's constant, and `(a) - b` may have been read as a cast."""
    if use.type != "identifier" or find_enclosing(use, "switch_label"):
        return False
    return resolve_local_variable(use) == variable
