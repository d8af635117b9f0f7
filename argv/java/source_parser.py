"""Parses a project's source files, which may use Java 25 syntax that tree-sitter-java rejects.

Such syntax is masked with text of the same length. Nodes keep their offsets and their original text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser

from argv.java.syntax import JAVA, Edit, JavaSyntaxError, check_syntax, get_line_number

type ByteRange = tuple[int, int]

COMMENT_OR_LITERAL = (
    r'//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:\\.|[^\\])*?(?:"""|\Z)'
    r'|"(?:\\.|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])++\''
)

_COMMENT_OR_LITERAL = re.compile(COMMENT_OR_LITERAL.encode())
_ESCAPED_LINE_BREAK = re.compile(rb"\\\\|(\\u+000[adAD])")
_ESCAPE = re.compile(rb"\\u+([0-9a-fA-F]{4})")
_NON_ASCII = re.compile(rb"[\x80-\xff]")
_NUMBER = re.compile(rb"(?<![\w$])(?:0[xX][\w.]*(?:(?<=[pP])[-+]\w+)?|\d[\w.]*(?:(?<=[eE])[-+]\w+)?)")
_MODULE_IMPORT = re.compile(rb"\bimport\s+(module)(?=\s+[\w$])")
_LATE_CONSTRUCTOR_CALL = re.compile(rb"[;}]\s*(?:[\w$.]+\.)?(super|this)\s*\(")
_ANNOTATION = rb"@\s*[\w$.]++\s*(?:\([^()]*\)\s*)?"
_VARARGS_ANNOTATIONS = re.compile(rb"(?:@\s*[\w$]++(?:\.[\w$]++)*+\s*(?:\([^()]*\)\s*)?)++(?=\.\.\.)")
_PATTERN_KEYWORD = re.compile(rb"\b(case|instanceof)\b")
_PATTERN_MODIFIERS = re.compile(rb"\s*((?:final\s+|" + _ANNOTATION + rb")*)")
_PATTERN_TYPE = re.compile(rb"([\w$.]++)\s*(<[\w$\s.,?<>\[\]@]*>)?(?:\s*\[\s*\])*\s*")
_NAME = re.compile(rb"[\w$]+")
_SEPARATOR = re.compile(rb"\s*([,)]?)")
_BLANKS = b" " * 10 + b"\n" + b" " * 245  # a translation table that keeps only line feeds
_MAX_PATTERN_DEPTH = 50
_STATEMENT_SUFFIXES = ("_statement", "block", "switch_expression")


def parse_source(source: str) -> Node:
    """Parse a compilation unit, or raise JavaSyntaxError."""
    root = parse_source_leniently(source)
    check_syntax(root)
    allows_fields = is_compact_source(root)
    for node in root.named_children:
        if node.type.endswith(_STATEMENT_SUFFIXES) or (
            node.type == "local_variable_declaration" and not allows_fields
        ):
            raise JavaSyntaxError(f"syntax error at line {get_line_number(node)}: code outside a class")
    return root


def parse_source_leniently(source: str) -> Node:
    """Parse `source`, producing error nodes where it is not valid Java.

    A constructor call after other statements is a `method_invocation`, a module import is a static import,
    and a `case` label has only its first pattern.
    """
    data = source.encode()
    root = Parser(JAVA).parse(data).root_node
    if root.has_error:
        buffer = _mask_unsupported_syntax(data)
        root = Parser(JAVA).parse(buffer).root_node
        buffer[:] = data  # the tree reads `Node.text` from this buffer
    return root


def is_compact_source(root: Node) -> bool:
    """Return whether the file declares methods outside any class."""
    return any(node.type == "method_declaration" for node in root.named_children)


def find_masked_modifiers(source: str) -> list[Edit]:
    """Return edits that delete the modifiers of patterns and the annotations of `...`, which get no nodes."""
    code = _remove_comments(_mask_lexical_syntax(source.encode()))
    return [Edit(start, end, "") for start, end in _find_modifier_ranges(code, _scan_patterns(code))]


def _mask_unsupported_syntax(data: bytes) -> bytearray:
    buffer = bytearray(_mask_lexical_syntax(data))
    code = _remove_comments(bytes(buffer))
    patterns = _scan_patterns(code)
    for match in _MODULE_IMPORT.finditer(code):
        buffer[match.start(1) : match.end(1)] = b"static"
    for match in _LATE_CONSTRUCTOR_CALL.finditer(code):
        buffer[match.start(1)] = ord("$")
    for start, end in patterns.record_names:
        buffer[start:end] = code[start:end].replace(b".", b"$")
    for start, end in (*_find_modifier_ranges(code, patterns), *patterns.alternatives):
        buffer[start:end] = _blank_text(code[start:end])
    return buffer


def _blank_text(text: bytes) -> bytes:
    return text.translate(_BLANKS)


def _remove_comments(masked_code: bytes) -> bytes:
    return re.sub(rb"//|/\*|\*/", b"  ", masked_code)


def _mask_lexical_syntax(data: bytes) -> bytes:
    """Replace escapes, numbers, non-ASCII names and the contents of comments and literals with plain text."""

    def mask_contents(match: re.Match[bytes]) -> bytes:
        text = match[0]
        start = 3 if text.startswith(b'"""') else 2 if text.startswith(b"/") else 1
        end = len(text) - (0 if text.startswith(b"//") else start)
        return text[:start] + _blank_text(text[start:end]) + text[max(start, end) :]

    def mask_escape(match: re.Match[bytes]) -> bytes:
        character = chr(int(match[1], 16))
        is_name_part = not character.isascii() or character.isalnum() or character in "_$"
        return b"$" * len(match[0]) if is_name_part else character.encode().ljust(len(match[0]))

    code = _ESCAPED_LINE_BREAK.sub(lambda match: b"\n".ljust(len(match[0])) if match[1] else match[0], data)
    code = _ESCAPE.sub(mask_escape, _COMMENT_OR_LITERAL.sub(mask_contents, code))
    code = _NUMBER.sub(_mask_number, _NON_ASCII.sub(b"$", code))
    return code[:-1] + b" " if code.endswith(b"\x1a") else code


def _mask_number(match: re.Match[bytes]) -> bytes:
    """Mask the forms that the grammar rejects: repeated underscores, and a leading zero in a decimal."""
    text = re.sub(rb"_(?=_)", b"0", match[0])
    return b"1" + text[1:] if re.match(rb"0[\d_]+[.eEfFdD]|0_", text) else text


class _PatternSyntax(NamedTuple):
    modifiers: list[ByteRange]
    record_names: list[ByteRange]  # of record patterns without type arguments
    alternatives: list[ByteRange]  # the patterns of a `case` label after its first


def _find_modifier_ranges(code: bytes, patterns: _PatternSyntax) -> Iterator[ByteRange]:
    yield from (match.span() for match in _VARARGS_ANNOTATIONS.finditer(code))
    yield from (span for span in patterns.modifiers if span[0] < span[1])


def _scan_patterns(code: bytes) -> _PatternSyntax:
    patterns = _PatternSyntax([], [], [])
    for keyword in _PATTERN_KEYWORD.finditer(code):
        first_end = end = _scan_pattern(code, keyword.end(), patterns, _MAX_PATTERN_DEPTH)
        while end and keyword[1] == b"case" and (separator := _match_separator(code, end))[1] == b",":
            end = _scan_pattern(code, separator.end(), patterns, _MAX_PATTERN_DEPTH)
        if first_end and end and end > first_end:
            patterns.alternatives.append((first_end, end))
    return patterns


def _match_separator(code: bytes, offset: int) -> re.Match[bytes]:
    separator = _SEPARATOR.match(code, offset)
    assert separator
    return separator


def _scan_pattern(code: bytes, offset: int, patterns: _PatternSyntax, remaining_depth: int) -> int | None:
    """Add the parts of the pattern at `offset` to `patterns`. Return its end, or None if there is none."""
    modifiers = _PATTERN_MODIFIERS.match(code, offset)
    assert modifiers
    if not remaining_depth or not (type_ := _PATTERN_TYPE.match(code, modifiers.end())):
        return None
    if name := _NAME.match(code, type_.end()):
        patterns.modifiers.append(modifiers.span(1))
        return name.end()
    if not code.startswith(b"(", type_.end()):
        return type_.end(1) if type_[1] == b"_" else None
    if not type_[2]:
        patterns.record_names.append(type_.span(1))
    separator = _match_separator(code, type_.end() + 1)
    while separator[1] != b")":
        if (end := _scan_pattern(code, separator.end(), patterns, remaining_depth - 1)) is None:
            return None
        separator = _match_separator(code, end)
    return separator.end()
