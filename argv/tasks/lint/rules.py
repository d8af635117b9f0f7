"""The lint rules, and the record of a violation."""

from typing import Literal, get_args

from msgspec import Struct

type Rule = Literal[
    "definition",
    "verdict",
    "verifier",
    "name",
    "set",
    "readme",
    "encoding",
    "compile",
    "entry",
    "library",
    "system-call",
    "nondeterminism",
    "stub",
    "javalang",
    "format",
    "spdx",
    "licence",
]
RULES: tuple[Rule, ...] = get_args(Rule.__value__)


class LintProblem(Struct, frozen=True):
    """`file` is a source path relative to the task's inputs, or None if the problem concerns
    the whole task.
    """

    rule: Rule
    message: str
    file: str | None = None
    line: int | None = None
