"""License files, and the license of a Java file: that of its header, or else that of the nearest license
file.
"""

import re
from pathlib import Path, PurePosixPath

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.sources.copyrights import extract_copyright_lines, names_other_holder
from argv.sources.license_recognition import (
    detect_document_license,
    detect_header_license,
    refers_to_license_file,
    reserves_rights,
    states_terms,
)
from argv.sources.project import LicenseTerms, Project
from argv.tasks import licences
from argv.tasks.legal_comments import extract_original_notice
from argv.tasks.licences import UNKNOWN

_LICENSE_FILE = re.compile(
    r"(?:(?P<prefix>[a-z0-9]+)[-_.])?(?:(?:un)?licen[sc]e|copying)(?:[-_.]?(?P<tag>[\w.-]*?))??"
    r"(?:\.(?:txt|md|markdown|rst|adoc))?",
    re.IGNORECASE,
)
_NOTICE_FILE = re.compile(r"notice(?:\.txt|\.md)?", re.IGNORECASE)
_LICENSE_AUTHOR = "free software foundation"  # holds the copyright of the GNU license texts


def is_legal_file(name: str) -> bool:
    """Whether a file of this name is kept beside the Java files."""
    match = _LICENSE_FILE.fullmatch(name)
    is_code = re.search(r"\.(?:java|class|jar|png|html?|xml|json|rtf|js|py|sh|properties)$", name.lower())
    return bool((match and not is_code) or _NOTICE_FILE.fullmatch(name))


def read_directory_terms(legal_files: list[Path]) -> LicenseTerms | None:
    """Return the terms in the license files of one directory, or None if none of them applies to the
    directory's own code.
    """
    texts = {file.name: _read_text_or_empty(file) for file in sorted(legal_files)}
    untagged_texts = {
        name: text for name, text in texts.items() if _parse_file_name_tag(name) in ("", "lesser", "lib")
    }
    alternative_texts = {name: text for name, text in texts.items() if _is_named_after_license(name, text)}
    if not untagged_texts and not alternative_texts:
        return None
    license_expression = _combine_license_texts(list(untagged_texts.values())) if untagged_texts else None
    if license_expression is None and alternative_texts:
        license_expression = licences.disjoin_licenses(
            detect_document_license(text) or UNKNOWN for text in alternative_texts.values()
        )
    leading_texts = [
        _get_leading_paragraphs(text, 1) for name, text in texts.items() if _NOTICE_FILE.fullmatch(name)
    ]
    leading_texts += [
        _get_leading_paragraphs(text, 3) for text in (untagged_texts | alternative_texts).values()
    ]
    statements = extract_copyright_lines("\n".join(leading_texts))
    return LicenseTerms(
        license_expression or UNKNOWN,
        tuple(line for line in statements if _LICENSE_AUTHOR not in line.lower()),
    )


def find_nearest_terms(project: Project, path: str) -> LicenseTerms:
    for directory in PurePosixPath(path).parents:
        if terms := project.terms.get(str(directory)):
            return terms
    return LicenseTerms(project.license or UNKNOWN)


def detect_file_license(project: Project, path: str, text: str) -> str:
    return project.license_overrides.get(path) or recognize_file_license(project, path, text)


def recognize_file_license(project: Project, path: str, text: str) -> str:
    """Return the license of the file `path`, without regard to `project.license_overrides`."""
    terms, notice = find_nearest_terms(project, path), extract_original_notice(text)
    license_expression = detect_header_license(notice, terms.license)
    if license_expression is None:
        may_inherit = terms.license == licences.RESTRICTED or _may_inherit_license(
            notice, terms, project.name
        )
        license_expression = terms.license if may_inherit else UNKNOWN
    if license_expression == UNKNOWN and not _has_own_terms(notice):
        return project.assumed_license or UNKNOWN
    return license_expression


def _may_inherit_license(notice: str, terms: LicenseTerms, project_name: str) -> bool:
    """Return whether `terms` cover a file whose `notice` grants no recognized license."""
    if _has_own_terms(notice):
        return False
    if not names_other_holder(extract_copyright_lines(notice), [*terms.copyrights, project_name]):
        return True
    if refers_to_license_file(notice):  # a copied file refers to the license file of its own project
        return not terms.copyrights
    return not reserves_rights(notice)


def _has_own_terms(notice: str) -> bool:
    return bool(extract_copyright_lines(notice)) and states_terms(notice)


def _read_text_or_empty(file: Path) -> str:
    try:
        return read_text(file)
    except InputError:
        return ""


def _parse_file_name_tag(name: str) -> str | None:
    """Return the qualifier in a license file name, such as `mit` in `LICENSE-MIT.txt`."""
    match = _LICENSE_FILE.fullmatch(name)
    return ((match["prefix"] or "") + (match["tag"] or "")).lower() if match else None


def _is_named_after_license(name: str, text: str) -> bool:
    """Return whether `name` identifies the license in `text`. `LICENSE-MIT` applies to the project;
    `LICENSE-junit` applies to a library.
    """
    tag = _parse_file_name_tag(name)
    return bool(tag) and (detect_document_license(text) or "?").split("-")[0].lower() in (tag or "")


def _combine_license_texts(texts: list[str]) -> str | None:
    """Return the conjunction of the licenses in `texts`. Within a license family the shortest text wins: it
    is the statement that accompanies the full text.
    """
    by_family: dict[str, str] = {}
    enclosing_license = None
    for text in sorted(texts, key=len, reverse=True):
        if license_expression := detect_document_license(text, enclosing_license):
            by_family[license_expression.split("-")[0]] = enclosing_license = license_expression
    if "LGPL" in by_family:  # its text is a supplement to the GPL's, so projects ship both
        by_family.pop("GPL", None)
    return licences.conjoin_licenses(by_family.values()) if by_family else None


def _get_leading_paragraphs(text: str, paragraph_count: int) -> str:
    """Return the first `paragraph_count` paragraphs, which hold the project's copyright; later ones hold
    those of the license and of libraries.
    """
    return "\n".join(re.split(r"\n\s*\n", text.strip(), maxsplit=paragraph_count)[:paragraph_count])
