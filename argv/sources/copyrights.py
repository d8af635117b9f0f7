"""Copyright statements, and whether two of them name the same holder."""

import re
from collections.abc import Iterable

MAX_COPYRIGHT_LINES = 20

_NOT_A_NAME = r"(?i:holders?|notices?|licen[sc]\w*|owner\w*|laws?|and|or|information|statements?)\b"
_STATEMENT_START = re.compile(
    r"(?P<tag>SPDX-FileCopyrightText:)[ \t]*(?=\S)"
    rf"|(?i:copyright)\b:?[ \t]*(?=\([cC]\)|©|&copy;|\d{{4}}|by\b|(?!{_NOT_A_NAME})[A-Z])"
    r"|(?<=@)copyright[ \t]+|©|\([cC]\) ?(?=\d{4}|(?!(?i:copyright))[A-Z][^\n]{1,60}\b(?:19|20)\d\d\b)"
)
_LICENSE_STATEMENT_START = re.compile(
    r"(?i)\b(?:this (?:program|file|library|software|code|source|work|project)\b|[\w.-]+ is free software"
    r"|(?:\w+[- ](?=licensed)(?<=[eli][- ]))?(?:licen[sc]ed|released|distributed) under|redistribution"
    r"|permission (?:is|to)\b|use of this\b|you (?:may|can)\b|spdx-license|licen[sc]e information)"
)
_PLACEHOLDER = re.compile(r"(?i)[<\[{](?:year|yyyy|name|copyright)")
_GENERIC_WORDS = re.compile(
    r"copy(?:right)?|all|rights?|reserved|the|and|its|others?|original|authors?|contributors|present|by|of"
    r"|inc|ltd|llc|gmbh|co|corp|corporation|company|limited|software|foundation|project|team|group"
    r"|university|affiliates|or"
)


def extract_copyright_lines(text: str) -> tuple[str, ...]:
    """Return the copyright statements in `text`, without license statements that share their lines."""
    statements: list[str] = []
    for match in _STATEMENT_START.finditer(text):
        line_end = text.find("\n", match.start())
        line = text[match.end() if match["tag"] else match.start() : line_end if line_end >= 0 else None]
        line = _LICENSE_STATEMENT_START.split(line[:1000], maxsplit=1)[0]
        statement = " ".join(line.split()).rstrip("*/#|,;:-( ")
        is_repeated = any(statement in earlier for earlier in statements)
        if len(statement.split()) > 1 and not is_repeated and not _PLACEHOLDER.search(statement):
            statements.append(statement)
        if len(statements) == MAX_COPYRIGHT_LINES:
            break
    return tuple(statements)


def names_other_holder(statements: Iterable[str], known_holders: Iterable[str]) -> bool:
    """Return whether one of `statements` names a holder that is not among `known_holders`.

    Two names match if the words of one include all words of the other.
    """
    known_names = [words for words in map(_extract_name_words, known_holders) if words]
    return any(
        words and not any(words <= known or known <= words for known in known_names)
        for words in map(_extract_name_words, statements)
    )


def _extract_name_words(statement: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{2,}", re.sub(r"\S*(?:@|://)\S*", "", statement).casefold())
    return {word for word in words if not _GENERIC_WORDS.fullmatch(word)}
