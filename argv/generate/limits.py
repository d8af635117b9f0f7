"""Limits on a file's syntax tree, which bound the time that `generate` spends on one file."""

import re
from itertools import islice

from tree_sitter import Node

from argv.core.outcome import Skipped
from argv.java.syntax import find_nodes

MAX_NODE_COUNT = 300_000
MAX_DEPTH = 500
MAX_METHOD_COUNT = 1_500
MAX_FIELD_COUNT = 5_000
MAX_MEMBER_NODE_COUNT = 60_000

_METHOD_TYPES = ("method_declaration", "constructor_declaration")
_FIELD_TYPES = ("field_declaration", "constant_declaration", "enum_constant")
# Each match is at least one syntax node.
_TOKEN = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'\\?.\w*\'|[\w$.]+|[-+*&|^%<>=!:]+|\S',
    re.DOTALL,
)


def check_token_count(text: str) -> Skipped | None:
    """Apply MAX_NODE_COUNT before parsing, which takes seconds on a huge file and cannot be interrupted."""
    if len(text) > MAX_NODE_COUNT and next(islice(_TOKEN.finditer(text), MAX_NODE_COUNT, None), None):
        return _reject("too many syntax nodes", MAX_NODE_COUNT)
    return None


def check_limits(root: Node) -> Skipped | None:
    """Return the first limit that the file exceeds. Queries come last: they are slow on a deep tree."""
    if root.descendant_count > MAX_NODE_COUNT:
        return _reject(f"{root.descendant_count:,} syntax nodes", MAX_NODE_COUNT)
    if _exceeds_depth(root, MAX_DEPTH):
        return _reject("its syntax tree is too deep", MAX_DEPTH)
    methods, fields = find_nodes(root, *_METHOD_TYPES), find_nodes(root, *_FIELD_TYPES)
    if len(methods) > MAX_METHOD_COUNT:
        return _reject(f"{len(methods):,} methods and constructors", MAX_METHOD_COUNT)
    if len(fields) > MAX_FIELD_COUNT:
        return _reject(f"{len(fields):,} field declarations and enum constants", MAX_FIELD_COUNT)
    members = (*methods, *fields, *find_nodes(root, "static_initializer"))
    node_count = max((member.descendant_count for member in members), default=0)
    if node_count > MAX_MEMBER_NODE_COUNT:
        return _reject(f"{node_count:,} syntax nodes in one member", MAX_MEMBER_NODE_COUNT)
    return None


def _reject(description: str, limit: int) -> Skipped:
    return Skipped("file too complex", f"{description}; the limit is {limit:,}")


def _exceeds_depth(root: Node, max_depth: int) -> bool:
    nodes = [root]
    for remaining_depth in reversed(range(max_depth + 1)):
        nodes = [
            child
            for node in nodes
            for child in node.named_children
            if child.descendant_count > remaining_depth
        ]
        if not nodes:
            return False
    return True
