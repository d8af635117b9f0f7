"""The features, by name. `python -m argv.features.codebook > docs/codebook.md` documents them."""

import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches

from argv.core.errors import InputError
from argv.core.tables import escape_markdown
from argv.features.definitions import further, standard
from argv.features.rules import Feature

FEATURES: tuple[Feature, ...] = (*standard.FEATURES, *further.FEATURES)
NAMES = tuple(feature.name for feature in FEATURES)
STANDARD_NAMES = tuple(feature.name for feature in standard.FEATURES)  # feature-finder's columns


def _normalize_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


ALIASES = {
    "RE Pattern Syntax": ("regex", "regexes", "regexp", "regular expressions"),
    "Network and File I/O": ("I/O",),
    "exception-based control flow": ("exceptions",),
    "switch statements": ("switch", "switches"),
    "enumerations": ("enums",),
    "object casting": ("casts",),
    "floats": ("floating point",),
    "bit operations": ("bitwise",),
    "lambdas": ("lambda", "closures"),
    "type tests": ("instanceof",),
    "labelled jumps": ("labeled jumps",),
}
_NAMES_BY_KEY = {_normalize_name(key): name for name in NAMES for key in (name, *ALIASES.get(name, ()))}


def resolve_name(name: str) -> str:
    """Return the canonical feature name for `name` or its alias, ignoring case, spaces and punctuation."""
    key = _normalize_name(name)
    if key in _NAMES_BY_KEY:
        return _NAMES_BY_KEY[key]
    close_matches = get_close_matches(key, _NAMES_BY_KEY, 1, 0.8) or [
        known_key for known_key in _NAMES_BY_KEY if key and key in known_key
    ]
    nearest = _NAMES_BY_KEY[(close_matches or get_close_matches(key, _NAMES_BY_KEY, 1, 0))[0]]
    raise InputError(
        f"unknown feature '{name[:80]}'; did you mean '{nearest}'? `argv features --list` has all"
    )


def resolve_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """Return the distinct canonical names in input order. Each string may hold several names, separated by
    commas or semicolons.
    """
    requested_names = (
        part.strip()
        for text in ([names] if isinstance(names, str) else names)
        for part in re.split("[,;]", text)
    )
    return tuple(dict.fromkeys(resolve_name(name) for name in requested_names if name))


def render_codebook_page() -> str:
    return (
        "# Codebook\n\n"
        "<!-- Generated: python -m argv.features.codebook > docs/codebook.md -->\n\n"
        "What [`argv features`](features.md) counts. A type is *used* where it is declared, created,\n"
        "extended, cast to or tested for, where a call returns it or takes a literal of it, where a field\n"
        "of another file has it and, if it is a library's, where it stands before a dot.\n"
        "Type arguments and array elements count. Comments, the contents of\n"
        "strings, annotations, imports, `throws` clauses and the signature of `main` do not.\n\n"
        "## The standard features\n\n"
        "The names and their order are those of feature-finder.\n\n"
        f"{_render_feature_table(standard.FEATURES)}\n"
        "## Further features\n\n"
        f"{_render_feature_table(further.FEATURES)}\n"
        "## Aliases\n\n"
        "| Feature | Also accepted |\n|---|---|\n"
        + "".join(f"| {name} | {', '.join(aliases)} |\n" for name, aliases in ALIASES.items())
    )


def _render_feature_table(features: Iterable[Feature]) -> str:
    rows = (
        (escape_markdown(feature.name), feature.required_support, feature.description.replace("|", r"\|"))
        for feature in features
    )
    header = "| Feature | A verifier has to support | What counts |\n|---|---|---|\n"
    return header + "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    sys.stdout.write(render_codebook_page())
