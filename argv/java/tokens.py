"""Tokenization that agrees with javac's."""

import re
import unicodedata

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.syntax import COMMENTS, find_nodes, get_line_number, get_text, parse

# javac decodes these escapes first and ends a line at a lone CR. Either can end a comment for javac only.
_HIDDEN_SYNTAX = re.compile(r"\\u+00(0a|0d|22|27|2a|2f|5c)|\r(?!\n)", re.IGNORECASE)


def reject_hidden_syntax(source: str) -> None:
    if match := _HIDDEN_SYNTAX.search(source):
        raise InputError(f"{match[0].encode('unicode_escape').decode()[-6:]} in the source may hide code")


def parse_unambiguous(source: str) -> Node:
    """Parse `source`. Raise InputError unless tree-sitter and javac see the same tokens and identifiers."""
    reject_hidden_syntax(source)
    root = parse(source)
    for name in () if source.isascii() else find_nodes(root, "identifier", "type_identifier"):
        if any(unicodedata.category(letter) == "Cf" for letter in get_text(name)):
            raise InputError(f"a name at line {get_line_number(name)} has an invisible character")
    return root


def get_tokens(root: Node) -> list[Node]:
    leaves, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.children and node.type != "string_literal":
            pending += reversed(node.children)
        elif node.type not in COMMENTS:
            leaves.append(node)
    return leaves


def get_token_texts(root: Node) -> list[str]:
    return [get_text(token) for token in get_tokens(root)]
