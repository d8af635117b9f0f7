"""Lowers text blocks and the `\\s` escape, and decodes the Unicode escapes that affect tokenization."""

import re

from tree_sitter import Node

from argv.java.source_parser import COMMENT_OR_LITERAL
from argv.java.syntax import Edit, get_text, replace_node

_ESCAPE = re.compile(r'\\.|"|\n|\t', re.DOTALL)
_REPLACEMENTS = {"\\s": " ", "\\\n": "", '"': '\\"', "\n": "\\n", "\t": "\\t"}
# Line terminators, quotes, `*`, `/` and the backslash. An escaped backslash does not start an escape.
_DELIMITER_ESCAPE = re.compile(r"\\\\|\\u+00(0[aAdD]|2[27aAfF]|5[cC])")
_IRREGULAR_NUMBER = re.compile(rf"{COMMENT_OR_LITERAL}|(?<![\w$])((?:0_|\d[\w.]*__)[\w.]*)")
_ESCAPES_IN_CODE = re.compile(rf"{COMMENT_OR_LITERAL}|((?:\\u+[0-9a-fA-F]{{4}})+)")


def decode_structural_escapes(text: str) -> str:
    """Decode the escapes of delimiters and those outside comments and literals, which tree-sitter ignores."""

    def decode_delimiter(match: re.Match[str]) -> str:
        return chr(int(match[1], 16)).replace("\r", "\n") if match[1] else match[0]

    def decode_in_code(match: re.Match[str]) -> str:
        if match[1]:
            return bytes.fromhex(re.sub(r"\\u+", "", match[1])).decode("utf-16-be", "replace")
        return re.sub(r"(\\\\)|\\u+", lambda escape: escape[1] or "\\u", match[0])

    if "\\u" not in text:
        return text
    return _ESCAPES_IN_CODE.sub(decode_in_code, _DELIMITER_ESCAPE.sub(decode_delimiter, text))


def normalize_numbers(text: str) -> str:
    """Remove the underscores from the number literals that tree-sitter rejects, such as `1__0` and `0_7`."""
    if "__" not in text and "0_" not in text:
        return text
    return _IRREGULAR_NUMBER.sub(lambda match: match[0].replace("_", "") if match[1] else match[0], text)


def lower_literal(node: Node) -> list[Edit]:
    text = get_text(node)
    if not text.startswith('"""') and "\\s" not in text:
        return []
    if node.type == "character_literal":
        return [replace_node(node, "' '")] if text == "'\\s'" else []
    content = _strip_indentation(text[3:-3].partition("\n")[2]) if text.startswith('"""') else text[1:-1]
    literal = '"' + _ESCAPE.sub(lambda escape: _REPLACEMENTS.get(escape[0], escape[0]), content) + '"'
    return [replace_node(node, literal)] if literal != text else []


def _strip_indentation(content: str) -> str:
    """Remove the common indentation. The line of the closing quotes counts even if it is blank."""
    lines = content.split("\n")
    significant_lines = [line for line in lines[:-1] if line.strip()] + lines[-1:]
    margin = min(len(line) - len(line.lstrip()) for line in significant_lines)
    return "\n".join(line[margin:].rstrip() for line in lines)
