"""Renames top-level classes and local variables in a fragment of a syntax tree."""

from collections.abc import Collection, Iterable, Mapping

from tree_sitter import Node

from argv.java.syntax import Edit, apply_edits, find_nodes, get_text, replace_node

_QUALIFIED_NAMES = ("field_access", "scoped_type_identifier", "scoped_identifier", "method_reference")
_MEMBER_NAME_PARENTS = ("method_invocation", "method_declaration", "enum_constant")


def find_unqualified_names(root: Node, names: Collection[str]) -> list[Node]:
    """Return the identifiers in `root` that are in `names`, except qualified ones and method names."""
    identifiers = find_nodes(root, "identifier", "type_identifier")
    return [node for node in identifiers if get_text(node) in names and not _is_member_name(node)]


def render_renamed(node: Node, new_names: Mapping[str, str], insertions: Iterable[Edit] = ()) -> str:
    """Return the text of `node` with `new_names` and `insertions`, whose offsets are those of its tree."""
    renamings = (
        replace_node(name, new_names[get_text(name)]) for name in find_unqualified_names(node, new_names)
    )
    edits = (
        Edit(edit.start - node.start_byte, edit.end - node.start_byte, edit.text)
        for edit in (*insertions, *renamings)
    )
    return apply_edits(get_text(node), edits)


def _is_member_name(identifier: Node) -> bool:
    parent = identifier.parent
    assert parent
    if parent.type in _QUALIFIED_NAMES:
        return identifier.start_byte > parent.start_byte
    return parent.type in _MEMBER_NAME_PARENTS and identifier == parent.child_by_field_name("name")
