"""Short strings that match the regular expressions and separators in a program."""

import re
import string
import warnings
from collections.abc import Iterable
from re import _parser  # type: ignore[attr-defined]  # the standard library has no public syntax tree
from typing import Any

from tree_sitter import Node

from argv.java.literals import find_text_literals
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text

MAX_EXAMPLE_LENGTH = 60
MAX_EXAMPLES = 9

_VARIANT_COUNT = 3
_MAX_CONSTANT_DEPTH = 3  # of constants that are defined by other constants
_MATCHING_METHODS = ("compile", "matches", "replaceAll", "replaceFirst")
_FIELDS = (("1", "2"), ("a", "b"), ("3", "0", "7"))
_ALPHABET = dict.fromkeys("a1B 7z0Z-_." + string.printable)
_CATEGORIES = {
    "DIGIT": r"\d",
    "NOT_DIGIT": r"\D",
    "WORD": r"\w",
    "NOT_WORD": r"\W",
    "SPACE": r"\s",
    "NOT_SPACE": r"\S",
}
_POSIX_CLASSES = {"Digit": r"\d", "N": r"\d", "Space": r"\s", "Upper": "B", "Lu": "B", "Punct": r"\."}


def find_example_strings(root: Node) -> list[str]:
    """Return strings that match the constant patterns in `root`, or have the fields that it splits."""
    constants = {
        get_text(get_required_child(declarator, "name")): value
        for declarator in find_nodes(root, "variable_declarator")
        if (value := declarator.child_by_field_name("value"))
        and value.type in ("string_literal", "binary_expression")
    }
    groups = []
    for call in find_nodes(root, "method_invocation"):
        name = get_text(get_required_child(call, "name"))
        arguments = (
            get_named_children(get_required_child(call, "arguments"))
            if name in (*_MATCHING_METHODS, "split")
            else []
        )
        if arguments and (pattern := _evaluate_string(arguments[0], constants)):
            matches = generate_matches(pattern)
            if name != "split":
                groups.append(matches)
            elif matches:
                groups.append([matches[0].join(fields) for fields in _FIELDS])
    interleaved = (group[index] for index in range(_VARIANT_COUNT) for group in groups if index < len(group))
    return list(dict.fromkeys(interleaved))[:MAX_EXAMPLES]


def _evaluate_string(node: Node, constants: dict[str, Node], depth: int = 0) -> str | None:
    """Return the value of a concatenation of literals and `constants`, or None for another expression."""
    if node.type == "string_literal":
        return next(iter(find_text_literals(node, "string_literal")), None)
    if node.type == "identifier" and depth < _MAX_CONSTANT_DEPTH and (value := constants.get(get_text(node))):
        return _evaluate_string(value, constants, depth + 1)
    if node.type != "binary_expression":
        return None
    left, right = (
        _evaluate_string(get_required_child(node, side), constants, depth) for side in ("left", "right")
    )
    return None if left is None or right is None else left + right


def generate_matches(java_pattern: str) -> list[str]:
    """Return up to three non-empty strings that match `java_pattern`; none if its syntax is unsupported.

    Lookarounds and backreferences are ignored, so a string may not match a pattern that has them.
    """
    pattern = re.sub(r"\\Q(.*?)\\E", lambda match: re.escape(match[1]), java_pattern)
    pattern = re.sub(r"\\p\{(\w+)}", lambda match: _POSIX_CLASSES.get(match[1], "a"), pattern)
    pattern = re.sub(r"\(\?<(?=\w)", "(?P<", pattern)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about nested sets
            tree = _parser.parse(pattern)
    except re.PatternError, OverflowError, RecursionError:
        return []
    matches = (_generate_match(tree, variant) for variant in range(_VARIANT_COUNT))
    return [match for match in dict.fromkeys(matches) if 0 < len(match) <= MAX_EXAMPLE_LENGTH]


def _generate_match(tree: Iterable[tuple[Any, Any]], variant: int) -> str:
    """`variant` selects the alternative, the character of a class and the number of repetitions."""
    parts = []
    for operator, operand in tree:
        match operator.name:
            case "LITERAL":
                parts.append(chr(operand))
            case "ANY" | "NOT_LITERAL" | "IN":
                characters = [c for c in _ALPHABET if _matches_character(operator.name, operand, c)]
                parts.append(characters[variant % len(characters)] if characters else "")
            case "BRANCH":
                parts.append(_generate_match(operand[1][variant % len(operand[1])], variant))
            case "SUBPATTERN":
                parts.append(_generate_match(operand[-1], variant))
            case "ATOMIC_GROUP":
                parts.append(_generate_match(operand, variant))
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                minimum, maximum, body = operand
                count = min(max(minimum, (1, 2, 0)[variant]), maximum, MAX_EXAMPLE_LENGTH + 1)
                parts.append(_generate_match(body, variant) * count)
    return "".join(parts)[: MAX_EXAMPLE_LENGTH + 1]


def _matches_character(operator: str, operand: Any, character: str) -> bool:
    match operator:
        case "LITERAL" | "NOT_LITERAL":
            return (character == chr(operand)) == (operator == "LITERAL")
        case "RANGE":
            return ord(character) in range(operand[0], operand[1] + 1)
        case "CATEGORY":
            return bool(re.fullmatch(_CATEGORIES[operand.name.removeprefix("CATEGORY_")], character))
        case "IN":
            is_negated = bool(operand[0][0].name == "NEGATE")
            return is_negated != any(
                _matches_character(op.name, value, character) for op, value in operand[is_negated:]
            )
    return True
