"""Methods of newer JDKs. In Backport.java a comment before each method names the one that it replaces."""

import re
from collections.abc import Iterable
from functools import cache

from argv.generate.types import get_ancestors
from argv.java.allowlist import is_allowed
from argv.java.resources import read_template
from argv.java.symbols import Symbol

BACKPORT_CLASS = "Backport"

_METHOD = re.compile(r"^  // (\S+)\n((?:  @.*\n)?  static [^(]*?(\w+)\((?s:.*?)\n  }\n)", re.MULTILINE)


@cache
def _read_backport_source() -> str:
    return read_template(BACKPORT_CLASS)


@cache
def _parse_backport_methods() -> list[tuple[str, str, str]]:
    """Return the replaced JDK method, the source text and the name of each backport."""
    return _METHOD.findall(_read_backport_source())


def find_backport(method: Symbol) -> str | None:
    qualified_names = (
        []
        if method.path
        else [f"{parent.name}.{method.name}" for parent in get_ancestors(method.declaring_class)]
    )
    return next(
        (name for replaced, _, name in _parse_backport_methods() if replaced in qualified_names), None
    )


def lacks_backport(member: Symbol) -> bool:
    """Return whether a candidate could use the JDK's `member`, which has no backport, if Java 8 had it."""
    name = "format" if member.name == "formatted" else member.name
    return not member.in_java_8 and is_allowed(member.declaring_class.detail, name, member.detail)


def render_backport_class(names: Iterable[str]) -> str:
    """Return the Backport class with the methods `names` and their callees."""
    required_names = set(names)
    while True:
        texts = [text for _, text, name in _parse_backport_methods() if name in required_names]
        called_names = set(re.findall(r"(?<![.\w])(\w+)\(", "".join(texts)))
        if called_names <= required_names:
            break
        required_names |= called_names
    header = _read_backport_source().partition("{\n")[0]
    return header + "{\n" + "\n".join(texts) + "}"
