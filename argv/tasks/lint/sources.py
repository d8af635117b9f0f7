"""Rules for the text of one source file."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import decode_text, read_bytes
from argv.java.formatter import FormatError, find_first_misformatted_line
from argv.java.syntax import (
    MAX_SOURCE_BYTES,
    find_nodes,
    get_line_number,
    get_named_children,
    parse_leniently,
)
from argv.java.validator import find_validator_problems
from argv.tasks.layout import LICENSES_DIRECTORY
from argv.tasks.legal_comments import extract_original_notice, has_restriction
from argv.tasks.licences import UNKNOWN, is_acceptable, list_license_ids
from argv.tasks.lint.rules import LintProblem
from argv.tasks.spdx import OVERRIDE_TITLE, find_declared_licenses, has_copyright_notice


class SourceCheck(Struct, frozen=True):
    path: str
    formatter: str | None


def check_source(check: SourceCheck) -> list[LintProblem]:
    try:
        data = read_bytes(check.path, MAX_SOURCE_BYTES)
        text = decode_text(data)
    except InputError as error:
        return [LintProblem("encoding", str(error))]
    return [
        *_check_encoding(data),
        *(LintProblem("javalang", message, line=line) for line, message in find_validator_problems(text)),
        *_check_stubs(text),
        *_check_format(text, check.formatter),
        *_check_license(text, Path(check.path)),
    ]


def _check_encoding(data: bytes) -> Iterator[LintProblem]:
    """sv-benchmarks runs javac 8 without `-encoding`, and in the POSIX locale that reads ASCII alone."""
    if match := re.search(rb"[^\x01-\x7f]", data):
        yield LintProblem(
            "encoding",
            f"javac 8 -Werror refuses the byte 0x{match[0].hex()}: save the file as ASCII with no byte-order "
            "mark, and write other characters as \\uXXXX",
            line=data.count(b"\n", 0, match.start()) + 1,
        )


def _check_stubs(text: str) -> Iterator[LintProblem]:
    for statement in find_nodes(parse_leniently(text), "assert_statement"):
        if [part.type for part in get_named_children(statement)][:1] == ["true"]:
            yield LintProblem(
                "stub",
                "`assert true` checks nothing; `argv label` replaces it",
                line=get_line_number(statement),
            )


def _check_format(text: str, jar: str | None) -> Iterator[LintProblem]:
    try:
        if line := find_first_misformatted_line(text, jar):
            yield LintProblem("format", "google-java-format would change it", line=line)
    except FormatError as error:
        yield LintProblem("format", str(error))


def _check_license(text: str, path: Path) -> Iterator[LintProblem]:
    if not has_copyright_notice(text):
        yield LintProblem("spdx", "no SPDX-FileCopyrightText line")
    if not (expressions := find_declared_licenses(text)):
        yield LintProblem("spdx", "no SPDX-License-Identifier line")
    notice = extract_original_notice(text)
    if all(map(is_acceptable, expressions)) and OVERRIDE_TITLE not in notice and has_restriction(notice):
        yield LintProblem("licence", "its notice restricts use, which its SPDX line does not")
    licenses_directory = next(
        (
            directory / LICENSES_DIRECTORY
            for directory in path.parents
            if (directory / LICENSES_DIRECTORY).is_dir()
        ),
        None,
    )
    for expression in expressions:
        if UNKNOWN in list_license_ids(expression) and not is_acceptable(expression):
            yield LintProblem(
                "licence",
                "its licence is unknown: name one with --license or --override-license to submit it",
            )
        elif not is_acceptable(expression):
            yield LintProblem(
                "licence", f"{expression} is not known to allow change, redistribution and sale"
            )
        elif licenses_directory:
            missing = (
                name
                for name in list_license_ids(expression)
                if not (licenses_directory / f"{name}.txt").is_file()
            )
            yield from (
                LintProblem("spdx", f"{LICENSES_DIRECTORY}/{name}.txt is missing") for name in missing
            )
