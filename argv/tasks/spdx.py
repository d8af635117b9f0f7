"""SPDX lines in a task's files, as `reuse lint` reads them."""

import re

from argv.core.errors import InputError
from argv.tasks.licences import UNKNOWN, normalize_expression

ARGV_LICENSE = "Apache-2.0"
OVERRIDE_TITLE = "License set by the task's author with --override-license:"

_LICENSE_TAG = re.compile(r"SPDX-License-Identifier:[ \t]*(.*?)[ \t]*(?:\*/|-->)?[ \t]*$", re.MULTILINE)
_COPYRIGHT = re.compile(r"SPDX-FileCopyrightText:[ \t]*\S|(?:Copyright|©)[ \t]+\S")


def format_argv_header(prefix: str) -> str:
    """Return the SPDX header for a file that argv authors, with the comment `prefix` on each line."""
    lines = ("SPDX-FileCopyrightText: 2027 The argv authors", "", f"SPDX-License-Identifier: {ARGV_LICENSE}")
    return "".join((prefix + line).rstrip() + "\n" for line in lines)


def find_declared_licenses(text: str) -> list[str]:
    """Return the expression of each license line in `text`. An invalid SPDX expression counts as unknown."""
    return [_normalize_or_unknown(expression) for expression in _LICENSE_TAG.findall(text)]


def _normalize_or_unknown(expression: str) -> str:
    try:
        return normalize_expression(expression)
    except InputError:
        return UNKNOWN


def has_copyright_notice(text: str) -> bool:
    return _COPYRIGHT.search(text) is not None
