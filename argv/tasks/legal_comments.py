"""The legal comments of a Java file, and the wording in them that restricts its use."""

import re
from collections.abc import Iterator

MAX_SCANNED_CHARACTERS = 100_000

_PROLOGUE = re.compile(
    r"\s*(?:(?P<comment>/\*.*?\*/|(?://[^\n]*\s*)+)|(?:package|import)\s[^;]{1,500};|;)", re.DOTALL
)
_LEGAL_KEYWORDS = re.compile(
    r"(?i)copyright|licen[sc]|©|\(c\) ?\d{4}|public domain|spdx-|rights reserved|proprietary|redistribut"
    r"|confidential|commercial (?:use|purpose)|(?:not|n't) (?:be |for |to )?distribut|unauthori[sz]ed cop"
    r"|(?:research|academic|educational|personal) (?:use|purposes) only|permission is (?:hereby )?granted"
    r"|not (?:copy|share|publish) this (?:file|code|software|program)"
)
_SPDX_LINE = re.compile(r"SPDX[- ]License-Identifier:[\w.+() \t:-]*")

# The patterns below match the result of `normalize_text`.
_RESTRICTIVE_PHRASE = re.compile(
    r"\b(?:proprietary (?:and confidential|information|source|software of)|confidential and proprietary"
    r"|proprietary confidential|(?:strictly|company) confidential|confidential information of"
    r"|trade secrets? of|unauthori[sz]ed (?:copying|use|reproduction|(?:re)?distribution)"
    r"|(?<!commercial or )(?<!commercial and )non ?commercial (?:use|purposes?|licen[sc]e)"
    r"|not (?:(?:to )?be used )?for (?:any )?commercial|no commercial use"
    r"|commercial use (?:is )?(?:not|prohibited)"
    r"|(?:research|academic|educational|evaluation|personal|teaching|classroom) (?:use|purposes) only"
    r"|(?:only|solely) for (?:\w+ )?(?:research|academic|educational|personal) (?:use|purposes)"
    r"|commons clause|by nc\b|attribution noncommercial|good not evil)"
)
_NOT_PERMITTED = r"not (?:permitted|allowed|authori[sz]ed)"
_NEGATION = rf"(?:(?:do|may|must|shall|should|can) ?not|don t|never|not to|{_NOT_PERMITTED} to)"
_DISTRIBUTE = r"(?:(?:re ?)?distribut(?:e|ed|ion)|republish(?:ed)?|resell|resold|sell|sold|disclosed?)"
# These verbs also describe what code does, so they count only with a work as their object or subject.
_COPY = r"(?:cop(?:y|ied)|shared?|post(?:ed)?|publish(?:ed)?|reproduced?)"
_WORK = r"(?:this|these|the) (?:\w+ )?(?:files?|code|software|program|source|work|material|solutions?)"
_LISTED_VERBS = r"(?:(?:used?|modif(?:y|ied)|altered|changed?|cop(?:y|ied)|shared?|reproduced?|and|or) ){0,8}"
_PROHIBITION = re.compile(
    rf"\b(?:{_NEGATION} (?:be )?{_LISTED_VERBS}{_DISTRIBUTE}"
    rf"|{_NEGATION} {_LISTED_VERBS}{_COPY}(?: or \w+)?(?:$| {_WORK}| without| publicly| online)"
    rf"|{_WORK} (?:\w+ ){{0,3}}{_NEGATION} be {_LISTED_VERBS}{_COPY}"
    r"|(?:may|must) not be copied"
    rf"|{_NEGATION} (?:be )?(?:used?|modif(?:y|ied)) (?:\w+ ){{0,4}}"
    rf"without (?:\w+ ){{0,4}}(?:permission|consent)"
    rf"|{_NOT_PERMITTED} to modify|no part of {_WORK} may|no (?:re ?)?distribution"
    r"|not (?:intended )?for (?:public )?(?:(?:re ?)?distribution|resale)"
    r"|(?:(?:re ?)?distribution|copying|reproduction)(?: \w+){0,16} (?:prohibited|forbidden"
    rf"|{_NOT_PERMITTED}|requires (?:\w+ ){{0,4}}(?:permission|consent)))\b"
)
# Open-source notices forbid use outside their own terms, and use of the authors' names.
_LICENSE_CONDITION = re.compile(
    r"\b(?:except (?:in compliance|in accordance|according|as (?:expressly )?(?:provided|permitted)|under)"
    r"|without (?:this|the above|the copyright)|endorse|advertising|publicity)\b"
)


def extract_original_notice(text: str) -> str:
    """Return the text of the legal comments before the first declaration in `text` and after the last."""
    comments: list[str] = []
    is_file_start = True
    for comment in _iter_comments(text, 0):
        is_file_start = is_file_start and bool(comment)
        if comment and (_LEGAL_KEYWORDS.search(comment) or (is_file_start and comments)):
            comments.append(comment)
    if (last_brace_index := text.rfind("\n}")) >= 0:
        trailing_comments = _iter_comments(text, last_brace_index + 2)
        comments += (comment for comment in trailing_comments if _LEGAL_KEYWORDS.search(comment))
    return "\n\n".join(filter(None, map(_strip_comment_markers, comments)))


def has_restriction(notice: str) -> bool:
    """Return whether `notice` forbids copying, distribution, modification or commercial use."""
    normalized_text = normalize_text(_SPDX_LINE.sub("", notice))
    sentences = re.split(r"\.(?: |$)", normalized_text)
    return bool(_RESTRICTIVE_PHRASE.search(normalized_text)) or any(
        _PROHIBITION.search(sentence) and not _LICENSE_CONDITION.search(sentence) for sentence in sentences
    )


def normalize_text(text: str) -> str:
    """Return the words of `text` in lower case, separated by one space. Only `.` and `+` remain as signs."""
    return " ".join(re.findall(r"[a-z0-9.+]+", text[:MAX_SCANNED_CHARACTERS].lower()))


def _iter_comments(text: str, position: int) -> Iterator[str]:
    """Yield each comment from `position` to the next declaration, and "" for a package or import line."""
    end = position + MAX_SCANNED_CHARACTERS
    while match := _PROLOGUE.match(text, position, end):
        position = match.end()
        yield match["comment"] or ""


def _strip_comment_markers(comment: str) -> str:
    if comment.startswith("/*"):
        comment = re.sub(r"(?m)^[ \t]*\*+ ?", "", comment[2:-2].strip("*"))
    else:
        comment = re.sub(r"(?m)^[ \t]*//+ ?", "", comment)
    return "\n".join(line.rstrip() for line in comment.split("\n")).strip()
