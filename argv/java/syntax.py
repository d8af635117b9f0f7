"""Java syntax trees, by tree-sitter. Offsets count bytes of the text in UTF-8."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from argv.core.errors import InputError

JAVA = Language(tree_sitter_java.language())
MAX_SOURCE_BYTES = 2 << 20
COMMENTS = ("line_comment", "block_comment")
BLOCKS = ("block", "constructor_body", "switch_block_statement_group")


class JavaSyntaxError(InputError):
    pass


class Edit(NamedTuple):
    """The replacement of the bytes from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


def parse_leniently(source: str) -> Node:
    """Parse `source`, producing error nodes where it is not valid Java."""
    return Parser(JAVA).parse(source.encode()).root_node


def parse(source: str) -> Node:
    root = parse_leniently(source)
    check_syntax(root)
    return root


def check_syntax(root: Node) -> None:
    """Raise JavaSyntaxError, with the line of the first error, if `root` has one."""
    if root.has_error:
        node = root
        while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
            node = inner
        raise JavaSyntaxError(f"syntax error at line {get_line_number(node)}")


def get_text(node: Node) -> str:
    return (node.text or b"").decode()


def get_line_number(node: Node) -> int:
    return node.start_point[0] + 1


def get_single_line_text(node: Node) -> str:
    """Return the text of `node` with each line break and its indentation replaced by one space."""
    return re.sub(r"\s*\n\s*", " ", get_text(node))


def get_line_range(node: Node) -> range:
    """Return the numbers of the lines that `node` spans."""
    return range(get_line_number(node), node.end_point[0] + 2)


def get_required_child(node: Node, name: str) -> Node:
    """Return the child of `node` in the field `name`, which the grammar guarantees to exist."""
    child = node.child_by_field_name(name)
    if child is None:
        raise LookupError(f"{node.type} at line {get_line_number(node)} has no {name}")
    return child


def get_named_children(node: Node) -> list[Node]:
    """Return the named children of `node`, excluding comments."""
    return [child for child in node.named_children if child.type not in COMMENTS]


def strip_parentheses(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = get_named_children(node)[0]
    return node


def find_nodes(root: Node, *types: str) -> list[Node]:
    """Return every node of `types` in `root`, including `root`, in source order with outer nodes first."""
    nodes = QueryCursor(_compile_query(types)).captures(root).get("node", [])
    return sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte))


@cache
def _compile_query(types: tuple[str, ...]) -> Query:
    return Query(JAVA, "[" + " ".join(f"({name})" for name in types) + "] @node")


def iter_ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def find_enclosing(node: Node, *types: str) -> Node | None:
    return next((outer for outer in iter_ancestors(node) if outer.type in types), None)


def replace_node(node: Node, text: str) -> Edit:
    return Edit(node.start_byte, node.end_byte, text)


def insert_text(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. Insertions at one offset keep their order."""
    data, pieces, offset = source.encode(), [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        if start < offset:
            raise ValueError(f"edits overlap at byte {start}")
        pieces += [data[offset:start], text.encode()]
        offset = end
    return b"".join([*pieces, data[offset:]]).decode()
