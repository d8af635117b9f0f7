"""Recognizes the license that a file header or a license file grants.

licenseclassifier matches full license texts. It recognizes few of the short statements in headers, and
misreads "version 3 or version 2", so this module parses statements.
"""

import re
from functools import lru_cache
from typing import NamedTuple

lazy from licenseclassifier import identify_license

from argv.core.errors import InputError
from argv.tasks import licences
from argv.tasks.legal_comments import MAX_SCANNED_CHARACTERS, has_restriction, normalize_text
from argv.tasks.licences import CLASSPATH, PUBLIC_DOMAIN, RESTRICTED, UNKNOWN

_MAX_STATEMENT_LENGTH = 1500  # a longer match is a licence's whole text
_MIN_STANDARD_NOTICE_LENGTH = 300  # a shorter match is a name or a URL

_SPDX_TAG = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+() \t:-]*)")
_GNU_ID = re.compile(r"[AL]?GPL-")
_NUMBER = r"(\d(?:\.\d)?)(?!\d)"
_VERSION = rf"(?:versions?|ver\.?|v\.?) ?{_NUMBER}"
_NAMES = {
    "AGPL": r"affero (?:gnu )?(?:general public licen[sc]e|gpl)|agpl",
    "LGPL": r"(?:lesser|library) (?:gnu )?(?:general public licen[sc]e|public licen[sc]e|gpl)|lgpl",
    "GPL": r"general public licen[sc]e|gnu public licen[sc]e|gpl",
    "Apache": r"apache (?:software )?licen[sc]e|apache(?= v?2)",
    "EPL": r"eclipse public licen[sc]e|epl",
    "MPL": r"mozilla public licen[sc]e|mpl",
    "CPL": r"common public licen[sc]e",
    "CDDL": r"common development and distribution licen[sc]e|cddl",
    "EUPL": r"european union public licen[sc]e|eupl",
    "BSD2": r"(?:2|two) clause bsd|bsd 2 clause|simplified bsd",
    "BSD3": r"(?:3|three) clause bsd|bsd 3 clause|(?:new|revised|modified) bsd"
    r"|eclipse distribution licen[sc]e",
    "BSD": r"bsd (?:style |like )?licen[sc]e",
    "MIT": r"mit (?:style )?licen[sc]e|(?<=licen[sc]e )mit|(?<=under )mit|(?<=under the )mit",
    "ISC": r"isc licen[sc]e",
    "CC0": r"cc0|publicdomain zero",
}
_NAME = re.compile("|".join(rf"\b(?P<{family}>{name})(?=v?\d|\b)" for family, name in _NAMES.items()))
_UNVERSIONED = {"BSD2": "BSD-2-Clause", "BSD3": "BSD-3-Clause", "MIT": "MIT", "ISC": "ISC", "CC0": "CC0-1.0"}
# The GNU licences let a reader choose the version if the notice names none.
_DEFAULT_VERSIONS = {
    "GPL": "GPL-2.0-or-later",
    "LGPL": "LGPL-2.1-or-later",
    "AGPL": "AGPL-3.0-or-later",
    "Apache": "Apache-2.0",
    "BSD": "BSD-3-Clause",
}
_GRANT = re.compile(r"\b(?:under|subject to|governed by|covered by|licen[sc]ed?)\b")
_LATER = re.compile(r"\bor (?:at your option )?(?:any )?(?:later|higher|newer|above|greater)|\d\+")
_CHOICE = re.compile(
    r"\b(?:(?:dual(?:ly)?|double|tri(?:ple)?|multi(?:ple|ply)?) ?licen[sc](?:ed|ing)|dual licen"
    r"|alternatively|your choice|licensee s choos|your choosing|either (?:of|the|licen[sc]e)\b"
    r"|(?:any|one) of the following (?:\w+ ){0,3}licen|at your option(?! (?:any |a )?(?:later|version))"
    r"|or (?:under )?(?:the terms of )?(?:the )?"
    r"(?:gnu|apache|eclipse|mit|mozilla|common|bsd|[al]?gpl|[em]pl)\b)"
)
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s+[A-Z(])|(?=\n\s*\n)|\Z)", re.DOTALL)
_CODE_SAMPLE = re.compile(r"&lt;(\w+)&gt;[^\n]{0,300}?&lt;/\1&gt;")
_DERIVATION = re.compile(
    r"\b(?:parts|portions?|based (?:up)?on|(?:derived|adapted|ported|taken|copied|borrowed) from"
    r"|(?:contains|includes|incorporates) (?:\w+ )?code)\b"
)
_OTHER_COMPONENT = re.compile(
    r"\b(?:modules?|librar(?:y|ies)(?! general| gnu| gpl| public)|frameworks?|plug ?ins?|components?"
    r"|dependenc(?:y|ies)|depends on)\b"
)
_SELF_REFERENCE = re.compile(
    r"\b(?:this (?:\w+ )?(?:file|class|code|software|program|library|module|component|framework|work"
    r"|plug ?in)|is free software)\b"
)
_SEPARATION = re.compile(r"\b(?:other|separate(?:ly)?|optional|us(?:es|ing)|depend\w+|requires|links?)\b")
_DEDICATION = re.compile(
    r"\b(?:(?:released|placed|dedicated|put)(?: \w+){0,3} (?:in|into|to) the|is (?:in the)?) ?public domain"
)
_OTHER_LICENSE = re.compile(r"\b(?:licensed|released|distributed) under (?:\S+ ){1,10}?licen[sc]e")
_LICENSE_FILE_REFERENCE = re.compile(
    r"\b(?:(?:LICEN[SC]E|COPYING)\b(?! AGREEMENT))|(?i:licen[sc]e(?:\.txt|\.md| file| information))"
)
_TERMS = re.compile(
    r"\b(?:permission|permitted|granted|consent|licen[sc]ed|licen[sc]e (?:agreement|terms)|provided that"
    r"|terms (?:of (?:use|the|this)|and conditions)|warrant(?:y|ies)|as is basis|own risk|(?:re)?distribute"
    r"|redistribut\w+|royalty|proprietary|confidential|property of|commercial|creative commons|cc by"
    r"|free(?:ly)? (?:to|for|used?|distribut\w+|available)|(?:may|can) (?:not )?(?:be )?(?:freely )?"
    r"(?:used?|cop(?:y|ied)|modif(?:y|ied)|distributed)|(?:use|purposes) only"
    r"|under (?:\S+ ){1,10}?licen[sc]e)\b"
)
_LICENSE_FIELD = re.compile(r"(?im)^\W*licen[sc]e[ \t]*:[ \t]*\S|@licen[sc]e[ \t]+\S")
_RESERVATION = re.compile(
    r"(?i)rights\s+reserved|rechte\s+vorbehalten|droits\s+réservés|derechos\s+reservados|版权所有"
)


class _LicenseMention(NamedTuple):
    family: str
    before: str
    after: str


@lru_cache(maxsize=4096)
def detect_header_license(header: str, enclosing_license: str | None = None) -> str | None:
    """Return the license that `header` grants, or None if the project's license applies.

    `enclosing_license` is the project's license. It supplies the version if `header` names a license without
    one.
    """
    header = _CODE_SAMPLE.sub("", header[:MAX_SCANNED_CHARACTERS])
    if has_restriction(_split_license_texts(header)[2]):
        return RESTRICTED
    if tagged_license := _parse_spdx_tags(header):
        return tagged_license
    main_text, part_sentences, component_sentences = _partition_sentences(header)
    main_license = _detect_granted_license(main_text, enclosing_license)
    if main_license is None and component_sentences:  # the component is then the file's own project
        main_license = _detect_granted_license(
            "\n\n".join([main_text, *component_sentences]), enclosing_license
        )
    if part_licenses := [
        license_expression
        for sentence in part_sentences
        if (license_expression := _detect_granted_license(sentence, enclosing_license))
    ]:
        main_license = main_license or (None if enclosing_license == UNKNOWN else enclosing_license)
        return licences.conjoin_licenses(filter(None, [main_license, *part_licenses]))
    if main_license:
        return main_license
    is_other_license = _OTHER_LICENSE.search(normalize_text(header)) or _LICENSE_FIELD.search(header)
    return UNKNOWN if is_other_license and not refers_to_license_file(header) else None


def refers_to_license_file(header: str) -> bool:
    return _LICENSE_FILE_REFERENCE.search(re.sub(r"\S+://\S+", "", header)) is not None


def states_terms(header: str) -> bool:
    """Return whether a paragraph of `header` words a grant or a condition and refers to no license file."""
    return any(
        (_TERMS.search(normalize_text(paragraph)) or _LICENSE_FIELD.search(paragraph))
        and not refers_to_license_file(paragraph)
        for paragraph in re.split(r"\n\s*\n", header)
    )


def reserves_rights(header: str) -> bool:
    return _RESERVATION.search(header) is not None


def _detect_granted_license(text: str, enclosing_license: str | None) -> str | None:
    texts, normalized_text, _ = _split_license_texts(text)
    stated_licenses = _find_stated_licenses(normalized_text, enclosing_license, texts)
    if license_ids := [*stated_licenses, *_filter_restated_licenses(texts, stated_licenses)]:
        combine = licences.disjoin_licenses if _CHOICE.search(normalized_text) else licences.conjoin_licenses
        return combine(license_ids)
    return PUBLIC_DOMAIN if _DEDICATION.search(normalized_text) else None


def _partition_sentences(header: str) -> tuple[str, list[str], list[str]]:
    """Return the main text of `header`, its sentences on the license of a part of the file, and those on the
    license of another component.

    If the file is derived from other code, a component may be that code, and so counts as a part.
    """
    texts, _, remaining_text = _split_license_texts(header)
    standard_texts = [text for text in texts if text.end - text.start >= _MIN_STANDARD_NOTICE_LENGTH]
    is_derived = _DERIVATION.search(normalize_text(remaining_text))
    main_text, part_sentences, component_sentences = header, list[str](), list[str]()
    for sentence in _SENTENCE.finditer(header):
        words = normalize_text(sentence[0])
        is_standard = any(
            text.start < sentence.end() and sentence.start() < text.end for text in standard_texts
        )
        if is_standard or not _NAME.search(words):
            continue
        is_component = _describes_other_component(words, normalize_text(header[: sentence.start()]))
        if is_component or _DERIVATION.search(words):
            (part_sentences if is_derived else component_sentences).append(sentence[0])
            main_text = main_text.replace(sentence[0], "")
    return main_text, part_sentences, component_sentences


def _describes_other_component(sentence: str, preceding_text: str) -> bool:
    """A component that is named before any license may be the file's own, as in "The X library is under"."""
    if not _OTHER_COMPONENT.search(sentence) or _SELF_REFERENCE.search(sentence) or _CHOICE.search(sentence):
        return False
    has_earlier_grant = _NAME.search(preceding_text) or "permission is hereby granted" in preceding_text
    return bool(has_earlier_grant or _SEPARATION.search(sentence))


@lru_cache(maxsize=256)
def detect_document_license(document: str, enclosing_license: str | None = None) -> str | None:
    """Return the first license that `document` grants; later ones belong to bundled libraries."""
    texts, _, remaining_text = _split_license_texts(document, first_only=True)
    if has_restriction(remaining_text):
        return RESTRICTED
    preamble = document[: texts[0].start] if texts else document
    if tagged_license := _parse_spdx_tags(preamble):
        return tagged_license
    normalized_text = normalize_text(preamble)
    stated_licenses = _find_stated_licenses(normalized_text, enclosing_license, texts)
    if stated_licenses and _CHOICE.search(normalized_text):
        return licences.disjoin_licenses(stated_licenses)
    if texts and not (
        stated_licenses and _GRANT.search(normalized_text) and texts[0].id.split("-")[0] != "BSD"
    ):
        return texts[0].id
    return (
        stated_licenses[0]
        if stated_licenses
        else PUBLIC_DOMAIN
        if _DEDICATION.search(normalized_text)
        else None
    )


class _LicenseTextMatch(NamedTuple):
    id: str
    start: int
    end: int


@lru_cache(maxsize=16)
def _split_license_texts(text: str, first_only: bool = False) -> tuple[list[_LicenseTextMatch], str, str]:
    """Return the standard license texts in `text`, the normalized text without full licenses, and the
    text without any match.
    """
    text = text[:MAX_SCANNED_CHARACTERS]
    matches = identify_license(text, coverage_threshold=0)
    if first_only and len(matches) > 1:
        text, matches = text[: matches[1].start], matches[:1]
    normalized_text = remaining_text = text
    for match in reversed(matches):
        remaining_text = remaining_text[: match.start] + remaining_text[match.end :]
        if match.end - match.start > _MAX_STATEMENT_LENGTH:
            normalized_text = normalized_text[: match.start] + normalized_text[match.end :]
    return (
        [_LicenseTextMatch(licences.normalize_expression(m.id), m.start, m.end) for m in matches],
        normalize_text(normalized_text),
        remaining_text,
    )


def _parse_spdx_tags(text: str) -> str | None:
    tags = [tag.strip(" \t.-") for tag in _SPDX_TAG.findall(text)]
    try:
        return licences.conjoin_licenses(tags) if tags else None
    except InputError:
        return UNKNOWN


def _filter_restated_licenses(texts: list[_LicenseTextMatch], stated_licenses: list[str]) -> list[str]:
    """Return the IDs of `texts`, without GNU licenses if `stated_licenses` has one: statements are parsed
    more precisely than by the classifier.
    """
    has_gnu = any(_GNU_ID.match(license_id) for license_id in stated_licenses)
    return [text.id for text in texts if not (has_gnu and _GNU_ID.match(text.id))]


def _find_stated_licenses(
    normalized_text: str, enclosing_license: str | None, texts: list[_LicenseTextMatch]
) -> list[str]:
    """Return the licenses that `normalized_text` names, in order. A name without a version is used only as a
    fallback.
    """
    mentions = _find_mentions(normalized_text)
    licenses_by_family: dict[str, str] = {}
    for mention in mentions:
        if mention.family not in licenses_by_family and (
            license_id := _resolve_versioned_license(mention, normalized_text)
        ):
            licenses_by_family[mention.family] = license_id
    if licenses_by_family or texts:
        return list(licenses_by_family.values())
    granted_families = (mention.family for mention in mentions if _GRANT.search(mention.before))
    return [_guess_license_version(family, enclosing_license) for family in granted_families][:1]


def _find_mentions(normalized_text: str) -> list[_LicenseMention]:
    names = list(_NAME.finditer(normalized_text))
    mentions = []
    for index, name in enumerate(names):
        end = next((n.start() for n in names[index + 1 : index + 4] if n.lastgroup != name.lastgroup), None)
        after = normalized_text[name.end() : min(name.end() + 220, end or len(normalized_text))]
        mentions.append(
            _LicenseMention(
                name.lastgroup or "", normalized_text[max(0, name.start() - 60) : name.start()], after
            )
        )
    return mentions


def _resolve_versioned_license(mention: _LicenseMention, normalized_text: str) -> str | None:
    if mention.family in _UNVERSIONED:
        return _UNVERSIONED[mention.family]
    sentence = re.split(r"(?<!\bv)(?<!\bver)(?<!\binc)\. (?!either)", mention.after)[0]
    numbers = re.findall(rf"^ ?{_NUMBER}|\b{_VERSION}|(?<=\d or ){_NUMBER}", sentence)
    numbers = numbers or re.findall(rf"\b{_VERSION} of the (?:gnu )?$", mention.before)
    versions = [f"{mention.family}-{float(''.join(groups))}" for groups in numbers]
    if not versions or mention.family == "BSD":
        return None
    if not mention.family.endswith("GPL"):
        return versions[0]
    suffix = "-or-later" if _LATER.search(sentence) else "-only"
    if mention.family == "GPL" and "classpath exception" in normalized_text:
        suffix += f" WITH {CLASSPATH}"
    return licences.disjoin_licenses(version + suffix for version in versions)


def _guess_license_version(family: str, enclosing_license: str | None) -> str:
    same_family_ids = [
        name
        for name in licences.list_license_ids(enclosing_license or UNKNOWN)
        if name.startswith(f"{family}-")
    ]
    return same_family_ids[0] if same_family_ids else _DEFAULT_VERSIONS.get(family, UNKNOWN)
