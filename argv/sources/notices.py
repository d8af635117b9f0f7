"""The header comment of a task: SPDX lines, origins, and the notice of each source file."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from argv.core.outcome import Skipped
from argv.java.escapes import escape_unicode
from argv.sources.copyrights import extract_copyright_lines
from argv.sources.license_files import detect_file_license, find_nearest_terms, recognize_file_license
from argv.sources.license_recognition import detect_header_license
from argv.sources.project import Project
from argv.tasks.legal_comments import extract_original_notice
from argv.tasks.licences import UNKNOWN, combine_licenses
from argv.tasks.links import build_file_url
from argv.tasks.records import LicenseOverride, Origin
from argv.tasks.spdx import OVERRIDE_TITLE

NO_LICENSE = "no recognised licence"
LICENSE_NOT_ACCEPTED = "licence not accepted"

# `reuse lint` would parse these as the task's own tags, and the original tags may be deprecated or malformed.
_REUSE_TAG = re.compile(r"(SPDX|REUSE)-(?=License-Identifier|Snippet|Ignore)")


class LicenseNotice(Struct, frozen=True):
    """`header` is a Java comment and a blank line. `license` is SPDX, and names UNKNOWN where that is so."""

    header: str
    license: str
    origin: Origin


def build_notice(project: Project, texts: Mapping[str, str]) -> LicenseNotice | Skipped:
    """Build the header of a task derived from `texts`, which maps paths to sources. The first is the task's
    origin.
    """
    return build_combined_notice([(project, texts)])


def build_combined_notice(versions: Sequence[tuple[Project, Mapping[str, str]]]) -> LicenseNotice | Skipped:
    """Like `build_notice`, for several versions of a project, each under its own license. The last version
    is the task's origin.
    """
    licenses, holders, paragraphs = [], [], []
    overrides: list[LicenseOverride] = []
    for project, texts in versions:
        for path, text in texts.items():
            license_expression = check_file_license(project, path, text)
            if isinstance(license_expression, Skipped):
                return license_expression
            licenses.append(license_expression)
        notices = {path: extract_original_notice(text) for path, text in texts.items()}
        version_overrides = _collect_overrides(project, texts)
        holders += _collect_copyright_holders(project, notices)
        overrides += version_overrides
        paragraphs += [
            _format_origins(project, notices),
            *_format_overrides(version_overrides),
            *_format_original_notices(notices),
        ]
    if (expression := combine_licenses(licenses)) is None:
        return Skipped("incompatible licences", "; ".join(dict.fromkeys(licenses)))
    tags = [f"SPDX-FileCopyrightText: {_escape_reuse_tags(holder)}" for holder in dict.fromkeys(holders)]
    tags.append(f"SPDX-License-Identifier: {expression}")
    distinct_paragraphs = reversed(dict.fromkeys(reversed(paragraphs)))
    header = _format_block_comment(
        "\n\n".join(["\n".join(tags), *map(_escape_reuse_tags, distinct_paragraphs)])
    )
    project, texts = versions[-1]
    origin = Origin(
        project.name,
        project.url,
        project.commit,
        next(iter(texts)),
        None if expression == UNKNOWN else expression,
        project.subdirectory,
        tuple(dict.fromkeys(overrides)),
    )
    return LicenseNotice(header, expression, origin)


def check_file_license(project: Project, path: str, text: str) -> str | Skipped:
    """Return the license of the file `path`, or Skipped if the project's policy rejects it."""
    license_expression = detect_file_license(project, path, text)
    return project.policy.filter_expression(license_expression) or create_license_skip(
        license_expression, path
    )


def create_license_skip(license_expression: str, detail: str) -> Skipped:
    return (
        Skipped(NO_LICENSE, detail)
        if license_expression == UNKNOWN
        else Skipped(LICENSE_NOT_ACCEPTED, f"{license_expression}; {detail}")
    )


def _collect_copyright_holders(project: Project, notices: Mapping[str, str]) -> list[str]:
    holders: list[str] = []
    for path, notice in notices.items():
        terms = find_nearest_terms(project, path)
        has_project_license = detect_header_license(notice, terms.license) in (None, terms.license)
        holders += (
            extract_copyright_lines(notice)
            or (terms.copyrights if has_project_license else ())
            or [f"The {_collapse_whitespace(project.name)} authors"]
        )
    return list(dict.fromkeys(holders))


def _collect_overrides(project: Project, texts: Mapping[str, str]) -> tuple[LicenseOverride, ...]:
    overrides = (
        LicenseOverride(path, recognize_file_license(project, path, text), project.license_overrides[path])
        for path, text in texts.items()
        if path in project.license_overrides
    )
    return tuple(override for override in overrides if override.recognized != override.license)


def _format_overrides(overrides: tuple[LicenseOverride, ...]) -> list[str]:
    lines = [
        f"{_collapse_whitespace(override.path)}: {override.license} (recognized: {override.recognized})"
        for override in overrides
    ]
    return ["\n  ".join([OVERRIDE_TITLE, *lines])] if lines else []


def _format_origins(project: Project, notices: Mapping[str, str]) -> str:
    locations = (
        build_file_url(project.url, project.commit, path, project.subdirectory) or _collapse_whitespace(path)
        for path in notices
    )
    commit = f" at commit {project.commit}" if project.commit else ""
    title = f"Derived by argv, with changes, from {_collapse_whitespace(project.name)}{commit}:"
    return "\n  ".join([title, *locations])


def _format_original_notices(notices: Mapping[str, str]) -> list[str]:
    """Format each distinct notice once, with the names of the files that contain it."""
    file_names_by_notice: dict[str, list[str]] = {}
    for path, notice in notices.items():
        if notice:
            file_names_by_notice.setdefault(notice, []).append(_collapse_whitespace(path.rpartition("/")[2]))
    return [
        f"Original notice of {', '.join(names)}:\n\n{notice}"
        for notice, names in file_names_by_notice.items()
    ]


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


def _escape_reuse_tags(text: str) -> str:
    return _REUSE_TAG.sub(r"\1 ", text)


def _format_block_comment(text: str) -> str:
    """Return a block comment that `text` cannot terminate and that the formatter does not change.

    It is ASCII, because JDK 8 reads sources in the locale's charset and `-Werror` rejects unmappable
    characters.
    """
    lines = (" * " + _escape_comment_line(line) for line in text.split("\n"))
    return "\n".join(["/*", *(line.rstrip() for line in lines), " */\n\n"])


def _escape_comment_line(line: str) -> str:
    line = "".join(c if c.isprintable() else " " for c in line.expandtabs(4).replace("©", "(c)"))
    line = re.sub(r"\\(?=u|[^ -~])", r"\\ ", line).replace("*/", "* /")
    return re.sub(r"[^ -~]", escape_unicode, line)
