"""The licenses that SV-COMP can accept, their texts, and their compatibility within one file.

Licenses are SPDX expressions. Inside this module an expression is in disjunctive normal form, a set of
choices that are each a set of licenses: `A AND (B OR C)` is `{{A, B}, {A, C}}`.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

lazy from license_expression import Licensing

from argv.core.errors import InputError

UNKNOWN = "LicenseRef-Unknown"
RESTRICTED = "LicenseRef-Restricted"
PUBLIC_DOMAIN = "LicenseRef-Public-Domain"
CLASSPATH = "Classpath-exception-2.0"

MAX_EXPRESSION_LENGTH = 400
_MAX_CHOICES = 64

type _Choices = frozenset[frozenset[str]]

_GPL3 = {"GPL-3", "AGPL-3"}
_GPL2_OR_LATER = {"GPL-2", *_GPL3}
_LGPL3 = {"LGPL-3", *_GPL3}
_LGPL21_OR_LATER = {"LGPL-2.1", "GPL-2", *_LGPL3}
_NOT_GNU = {"permissive", "MPL-1.1", "MPL-2", "EPL-1", "EPL-2", "CPL", "CDDL-1.0", "CDDL-1.1"}
_ALL_TERMS = {*_NOT_GNU, *_LGPL21_OR_LATER, "LGPL-2.0", "EUPL-1.1", "EUPL-1.2", "Artistic", "CC-BY-SA"}
_PERMISSIVE = (
    *("0BSD", "BSD-2-Clause", "BSD-2-Clause-Views", "BSD-3-Clause", "BSL-1.0", "CC0-1.0", "ISC", "MIT"),
    *("MIT-0", "NCSA", "UPL-1.0", "Unlicense", "WTFPL", "X11", "Zlib", PUBLIC_DOMAIN),
)

# Each acceptable license, and the terms under which a file that contains its code may be redistributed.
# Licenses are compatible if they share outbound terms. Disputed combinations count as incompatible.
_OUTBOUND: dict[str, set[str]] = {
    **dict.fromkeys(_PERMISSIVE, _ALL_TERMS),
    **dict.fromkeys(("Apache-2.0", "ECL-2.0", "MulanPSL-2.0", "CC-BY-4.0"), _NOT_GNU | _LGPL3),
    **dict.fromkeys(("Apache-1.1", "BSD-4-Clause", "CC-BY-3.0"), _NOT_GNU),
    **dict.fromkeys(("GPL-3.0-only", "GPL-3.0-or-later"), _GPL3),
    **dict.fromkeys(("LGPL-3.0-only", "LGPL-3.0-or-later"), _LGPL3),
    **dict.fromkeys(("AGPL-3.0-only", "AGPL-3.0-or-later"), _GPL3 - {"GPL-3"}),
    "GPL-2.0-only": {"GPL-2"},
    "GPL-2.0-or-later": _GPL2_OR_LATER,
    "LGPL-2.0-only": {"LGPL-2.0", *_GPL2_OR_LATER},
    "LGPL-2.0-or-later": {"LGPL-2.0", *_LGPL21_OR_LATER},
    "LGPL-2.1-only": {"LGPL-2.1", *_GPL2_OR_LATER},
    "LGPL-2.1-or-later": _LGPL21_OR_LATER,
    "MPL-1.1": {"MPL-1.1", "MPL-2"},
    "MPL-2.0": {"MPL-2", *_LGPL21_OR_LATER},
    "CPL-1.0": {"CPL", "EPL-1", "EPL-2"},
    "EPL-1.0": {"EPL-1", "EPL-2"},
    "EPL-2.0": {"EPL-2"},
    "CDDL-1.0": {"CDDL-1.0"},
    "CDDL-1.1": {"CDDL-1.1"},
    "EUPL-1.1": {"EUPL-1.1"},
    "EUPL-1.2": {"EUPL-1.2"},
    "Artistic-2.0": {"Artistic"},
    "CC-BY-SA-4.0": {"CC-BY-SA"},
}
ACCEPTABLE = tuple(sorted(_OUTBOUND))


def _build_aliases() -> dict[str, str]:
    """Map lower-case and deprecated identifiers, such as GitHub's `GPL-2.0`, to current SPDX identifiers."""
    aliases = {name.lower(): name for name in (*ACCEPTABLE, UNKNOWN, RESTRICTED)}
    aliases |= {old.replace("-only", "").replace("-or-later", "+"): new for old, new in aliases.items()}
    aliases |= {"noassertion": UNKNOWN, "none": UNKNOWN, "cc-pddc": PUBLIC_DOMAIN}
    return aliases | {"gpl-2.0-with-classpath-exception": f"GPL-2.0-only WITH {CLASSPATH}"}


_ALIASES = _build_aliases()


def is_expression(text: str) -> bool:
    try:
        return bool(_parse_choices(text))
    except InputError:
        return False


def normalize_expression(expression: str) -> str:
    """Return `expression` in canonical form with current identifiers. Raise InputError if it is not SPDX."""
    return _format_choices(_parse_choices(expression))


def list_license_ids(expression: str) -> list[str]:
    """Return the licenses and exceptions in `expression`; each needs a text in `LICENSES/`."""
    terms = frozenset[str]().union(*_parse_choices(expression))
    return sorted({name for term in terms for name in term.split(" WITH ")})


def read_license_text(spdx_id: str) -> str:
    """Return the full text of `spdx_id`, or a note if SV-COMP cannot accept it and it is therefore not
    shipped.
    """
    name = _ALIASES.get(spdx_id.lower(), spdx_id)
    if name not in (*_OUTBOUND, CLASSPATH, UNKNOWN, RESTRICTED):
        return f"The text of {name} is with the original project. This code cannot be submitted to SV-COMP.\n"
    stem = name.removesuffix("-only").removesuffix("-or-later")
    return (files("argv.tasks") / "licence_texts" / f"{stem}.txt").read_text(encoding="utf-8")


def is_acceptable(expression: str | None) -> bool:
    """Return whether at least one choice of `expression` permits study, modification, redistribution and
    sale.
    """
    return (
        expression is not None
        and is_expression(expression)
        and filter_acceptable_choices(expression) is not None
    )


def filter_acceptable_choices(expression: str, allowed_licenses: Collection[str] = ACCEPTABLE) -> str | None:
    """Return the choices of `expression` that need only `allowed_licenses`, or None if there are none."""
    valid_choices = [
        choice
        for choice in _parse_choices(expression)
        if all(_strip_exception(term) in allowed_licenses for term in choice)
    ]
    return _format_choices(valid_choices) if valid_choices else None


def conjoin_licenses(expressions: Iterable[str]) -> str:
    return _format_choices(_conjoin_choices(map(_parse_choices, expressions)))


def disjoin_licenses(expressions: Iterable[str]) -> str:
    return _format_choices(choice for expression in expressions for choice in _parse_choices(expression))


def combine_licenses(expressions: Iterable[str]) -> str | None:
    """Return the license of a file that combines code under `expressions`, or None if they
    are incompatible.
    """
    valid_choices = [
        choice for choice in _conjoin_choices(map(_parse_choices, expressions)) if _is_compatible(choice)
    ]
    return _format_choices(valid_choices) if valid_choices else None


def _is_compatible(choice: frozenset[str]) -> bool:
    """Licenses outside `_OUTBOUND` count as compatible, because a task that has one cannot be submitted
    anyway.
    """
    return bool(
        _ALL_TERMS.intersection(*(_OUTBOUND.get(_strip_exception(term), _ALL_TERMS) for term in choice))
    )


def _strip_exception(term: str) -> str:
    return term.partition(" WITH ")[0]


@lru_cache(maxsize=1024)
def _parse_choices(expression: str) -> _Choices:
    try:
        tree = (
            Licensing().parse(expression, simple=True) if len(expression) <= MAX_EXPRESSION_LENGTH else None
        )
    except Exception:  # the parser also raises IndexError and AssertionError
        tree = None
    if tree is None:
        raise InputError(f"{expression[:80]!r} is not an SPDX licence expression")
    return _expand_choices(tree)


def _expand_choices(tree: Any) -> _Choices:
    if tree.isliteral:
        return frozenset([frozenset([_normalize_term(tree)])])
    operands = [_expand_choices(operand) for operand in tree.args]
    return _conjoin_choices(operands) if tree.operator.strip() == "AND" else frozenset().union(*operands)


def _normalize_term(symbol: Any) -> str:
    """Normalize one license symbol. An exception only adds permissions, so one without a shipped text is
    omitted.
    """
    license_id, *exceptions = (part.key for part in symbol.decompose())
    name = _ALIASES.get(
        license_id.lower(), license_id if re.fullmatch(r"[A-Za-z0-9.+-]+", license_id) else UNKNOWN
    )
    if not exceptions:
        return name
    if exceptions[0].lower() == CLASSPATH.lower():
        return f"{_strip_exception(name)} WITH {CLASSPATH}"
    return name if "exception" in exceptions[0].lower() else UNKNOWN


def _conjoin_choices(operands: Iterable[_Choices]) -> _Choices:
    result: _Choices = frozenset([frozenset()])
    for operand in operands:
        result = _minimize_choices(left | right for left, right in product(result, operand))
        if len(result) > _MAX_CHOICES:
            raise InputError(f"a licence expression may offer at most {_MAX_CHOICES} choices")
    return result


def _minimize_choices(choices: Iterable[frozenset[str]]) -> _Choices:
    distinct = set(choices)
    return frozenset(choice for choice in distinct if not any(other < choice for other in distinct))


def _format_choices(choices: Iterable[frozenset[str]]) -> str:
    texts = sorted(" AND ".join(sorted(choice)) for choice in _minimize_choices(choices))
    return " OR ".join(f"({text})" if " AND " in text and len(texts) > 1 else text for text in texts)
