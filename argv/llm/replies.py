"""Extraction of code, JSON and answers from the text of a reply."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_REASONING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_CODE_BLOCK = re.compile(r"```(\w*)[ \t]*\r?\n(.*?)(?:```|\Z)", re.DOTALL)
_MAX_JSON_STARTS = 20


def remove_reasoning(text: str) -> str:
    return _REASONING.sub("", text).strip()


def extract_java_blocks(text: str) -> list[str]:
    """Return the Java code blocks of `text`, or all of `text` if it has no code block."""
    text = remove_reasoning(text)
    blocks = _CODE_BLOCK.findall(text)
    return [code for language, code in blocks if language.lower() in ("", "java")] if blocks else [text]


def extract_json_object(text: str) -> dict[str, Any] | None:
    text, decoder = remove_reasoning(text), json.JSONDecoder(strict=False)
    for start in list(re.finditer(r"\{", text))[:_MAX_JSON_STARTS]:
        with suppress(ValueError, RecursionError):
            document: dict[str, Any] = decoder.raw_decode(text, start.start())[0]
            return document
    return None


def extract_choice(text: str, choices: Sequence[str]) -> str | None:
    """Return the one of the uppercase `choices` that `text` answers with, or None if that is ambiguous."""
    text, alternatives = remove_reasoning(text), "|".join(choices)
    if answers := re.findall(rf"\banswer(?: is)?\W+({alternatives})\b", text, re.IGNORECASE):
        return str(answers[-1]).upper()
    words = set(re.findall(rf"\b(?:{alternatives})\b", text))
    if first_word := re.match(rf"\W*({alternatives})\b", text, re.IGNORECASE):
        words.add(first_word[1].upper())
    return words.pop() if len(words) == 1 else None
