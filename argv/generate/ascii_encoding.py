"""Converts a candidate to ASCII, because JDK 8 reads sources in the locale's charset."""

import re
import unicodedata

from argv.java.escapes import escape_unicode
from argv.java.source_parser import COMMENT_OR_LITERAL
from argv.java.syntax import apply_edits, find_nodes, get_text, parse_leniently, replace_node

_COMMENT_OR_LITERAL = re.compile(COMMENT_OR_LITERAL)
_DELIMITER_ESCAPE = re.compile(r"\\u+(00(?:0[aAdD]|2[27aAfF]|5[cC]))")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def to_ascii(text: str) -> str:
    """Escape comments and literals, and transliterate identifiers, in which the formatter rejects escapes."""
    text = _COMMENT_OR_LITERAL.sub(_remove_escape_lookalikes, text) if "\\u" in text else text
    return text if text.isascii() else _NOT_ASCII.sub(escape_unicode, _transliterate_identifiers(text))


def _remove_escape_lookalikes(match: re.Match[str]) -> str:
    """Rewrite text that resembles the escape of a delimiter, which `parse_unambiguous` rejects."""
    if match[0].startswith("/"):
        return _DELIMITER_ESCAPE.sub(r"U+\1", match[0])
    return _DELIMITER_ESCAPE.sub(lambda escape: f"134{escape[0][1:]}", match[0])


def _transliterate_identifiers(text: str) -> str:
    nodes = find_nodes(parse_leniently(text), "identifier", "type_identifier")
    names = {get_text(node) for node in nodes}
    ascii_names: dict[str, str] = {}
    for name in sorted(name for name in names if not name.isascii()):
        ascii_name = _NOT_ASCII.sub(_transliterate_character, name)
        while ascii_name in names:
            ascii_name += "_"
        names.add(ascii_name)
        ascii_names[name] = ascii_name
    return apply_edits(
        text,
        (replace_node(node, ascii_names[name]) for node in nodes if (name := get_text(node)) in ascii_names),
    )


def _transliterate_character(match: re.Match[str]) -> str:
    letters = unicodedata.normalize("NFKD", match[0].replace("ß", "ss")).encode("ascii", "ignore").decode()
    return letters if letters.isalpha() else f"u{ord(match[0]):04x}"
