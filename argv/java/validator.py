"""Checks that wit4java, the competition's witness validator, can read a source file with javalang."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

lazy import javalang

from argv.java.syntax import get_line_number, get_required_child, parse_leniently
from argv.java.verifier import NONDET_TYPES, find_nondet_invocations

PARSE_FAILURE = "javalang cannot parse it"


def find_validator_problems(text: str) -> list[tuple[int, str]]:
    """Return the line and reason of each position where the validator would misread the nondet calls."""
    try:
        tree = javalang.parse.parse(text)
    except Exception as error:  # javalang also raises StopIteration, TypeError and others
        position = getattr(getattr(error, "at", None), "position", None)
        cause = getattr(error, "description", None) or type(error).__name__
        return [(position.line if position else 1, f"{PARSE_FAILURE}: {cause}")]
    if "nondet" not in text:
        return []
    calls = [
        (get_line_number(get_required_child(call, "name")), kind)
        for call, kind in find_nondet_invocations(parse_leniently(text))
    ]
    return sorted(
        {*_find_missed_calls(calls, list(_iter_visited_calls(tree))), *_find_mixed_type_lines(calls)}
    )


def _iter_visited_calls(tree: Any) -> Iterator[tuple[int, str]]:
    stack = [tree]
    while stack:  # the traversal of javalang's `filter`, without a generator per level
        node = stack.pop()
        if isinstance(node, javalang.tree.MethodInvocation) and node.member in NONDET_TYPES:
            yield node.position.line if node.position else 0, NONDET_TYPES[node.member]
        if isinstance(node, javalang.ast.Node | list | tuple):
            stack += node.children if isinstance(node, javalang.ast.Node) else node


def _find_missed_calls(
    calls: list[tuple[int, str]], visited: list[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    # A multi-line call is reported at its first line, so compare counts by type before comparing lines.
    missing_counts = Counter(kind for _, kind in calls) - Counter(kind for _, kind in visited)
    for line, kind in Counter(calls) - Counter(visited):
        if missing_counts[kind]:
            yield line, f"javalang's visitor misses this nondet {kind}; put it in a statement of its own"


def _find_mixed_type_lines(calls: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    kinds: defaultdict[int, set[str]] = defaultdict(set)
    for line, kind in calls:
        kinds[line].add(kind)
    for line, line_kinds in kinds.items():
        if len(line_kinds) > 1:
            yield line, f"nondet values of more than one type on a line: {', '.join(sorted(line_kinds))}"
