"""Java's `\\u` escapes, which keep a source file in ASCII."""

import re


def escape_unicode(match: re.Match[str]) -> str:
    """Return the text of `match` with one escape for each UTF-16 code unit."""
    return "".join(f"\\u{unit}" for unit in match[0].encode("utf-16-be").hex(" ", 2).split())
