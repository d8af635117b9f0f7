"""The mutant schema mechanism: compile many optional changes into one program, and select them at run time.

Each optional change carries a marker with its key. Changes that javac rejects are omitted by key.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.compiler import Diagnostic, compile_program
from argv.java.program import Program
from argv.java.syntax import Edit, insert_text

_MARKER_PATTERN = re.compile(r"/\*@(\w+)\*/")


class Alternative(NamedTuple):
    """`code` runs instead of the original node if the Java expression `condition` is true."""

    condition: str
    code: str


class CompiledSchema(NamedTuple):
    program: Program
    classes: dict[str, bytes]
    omitted_keys: set[str]


def format_marker(key: str) -> str:
    """Return a comment that attributes the javac errors on its line, and on later lines, to `key`."""
    return f"/*@{key}*/"


def build_switch(node: Node, alternatives: Iterable[Alternative]) -> tuple[Edit, Edit]:
    """Return two insertions around `node` that run the first alternative whose condition holds, else `node`.

    `node` is a statement or an expression. Its text is unchanged, so switches nest; list outer ones first.
    """
    if node.type.endswith("_statement"):
        opening, closing = (
            "".join(f"if ({condition}) {{ {code} }} else " for condition, code in alternatives),
            "",
        )
    else:
        opening, closing = (
            "(" + "".join(f"{condition} ? ({code}) : " for condition, code in alternatives),
            ")",
        )
    return insert_text(node.start_byte, opening), insert_text(node.end_byte, closing)


def compile_schema(
    build_program: Callable[[set[str]], Program],
    *,
    max_attempts: int,
    max_marker_lines: int | None = None,
    select_omissions: Callable[[set[str], set[str], int], set[str]] = lambda error_keys, *_: error_keys,
) -> CompiledSchema:
    """Compile `build_program(omitted_keys)`, omitting more keys after each attempt that has errors.

    An error is attributed to the keys on the nearest marked line among the `max_marker_lines` that end at it.
    `select_omissions(error_keys, omitted_keys, attempt)` returns the keys to omit next.
    """
    omitted_keys: set[str] = set()
    for attempt in range(max_attempts):
        program = build_program(omitted_keys)
        compiled = compile_program(program)
        if not compiled.errors:
            return CompiledSchema(program, compiled.classes, omitted_keys)
        lines_by_path = {path: text.split("\n") for path, text in program.files.items()}
        error_keys = {
            key
            for error in compiled.errors
            for key in _find_error_keys(lines_by_path.get(error.path, []), error, max_marker_lines)
        }
        next_keys = select_omissions(error_keys, omitted_keys, attempt)
        if next_keys <= omitted_keys:
            break
        omitted_keys |= next_keys
    raise InputError(f"the instrumented program does not compile: {compiled.errors[0].message}")


def _find_error_keys(lines: list[str], error: Diagnostic, max_marker_lines: int | None) -> list[str]:
    nearest_first = lines[: error.line][::-1][:max_marker_lines]
    return next(filter(None, map(_MARKER_PATTERN.findall, nearest_first)), [])
