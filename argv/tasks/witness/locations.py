"""The source locations of a counterexample: the call that reads each input, and the failing statement."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.evaluation_order import are_sequential
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_line_number,
    get_line_range,
    get_required_child,
    get_text,
    parse_leniently,
)
from argv.java.verifier import find_nondet_invocations
from argv.tasks.records import VALID_ASSERT, Evidence, Input, Property

_FAILURE_FRAME = re.compile(
    r" at (?P<package>(?:[^\s.()]+\.)*)[^\s.()]+\.[^\s.()]+\((?P<file>[^():]+):(?P<line>\d+)\)$"
)
_STATEMENTS = ("statement", "field_declaration", "explicit_constructor_invocation", "enum_constant")


class WitnessLocation(NamedTuple):
    """`line` and `column` count from 1. `column` counts characters, and is None if it is ambiguous."""

    path: str
    line: int
    column: int | None


class InputRead(NamedTuple):
    """`location` is that of the closing parenthesis of `call`, which returns `value`."""

    value: Input
    call: Node
    location: WitnessLocation


class CounterexampleTrace(NamedTuple):
    property: Property
    reads: list[InputRead]
    target: WitnessLocation | None


class _NondetCall(NamedTuple):
    path: str
    node: Node
    type: str


def locate_counterexample(program: Program, property: Property, evidence: Evidence) -> CounterexampleTrace:
    roots = {path: parse_leniently(text) for path, text in sorted(program.files.items())}
    reads = [
        InputRead(value, call.node, _get_location(program, call.path, call.node.end_byte - 1, is_exact))
        for value, (call, is_exact) in zip(evidence.inputs or (), _match_calls(roots, evidence), strict=True)
    ]
    return CounterexampleTrace(property, reads, _locate_failure(program, roots, property, evidence))


def _get_location(program: Program, path: str, byte_offset: int, is_exact: bool) -> WitnessLocation:
    preceding_lines = program.files[path].encode()[:byte_offset].decode().split("\n")
    return WitnessLocation(path, len(preceding_lines), len(preceding_lines[-1]) + 1 if is_exact else None)


def _match_calls(roots: Mapping[str, Node], evidence: Evidence) -> Iterator[tuple[_NondetCall, bool]]:
    """Yield the call that reads each input, and whether the evidence determines that call.

    A recorded site is a line, whose calls take turns. Without one, the next call of the type is chosen.
    """
    calls = [
        _NondetCall(path, *call) for path, root in roots.items() for call in find_nondet_invocations(root)
    ]
    calls.sort(key=lambda call: not _is_in_main(call))  # a harness reads its inputs before any other call
    calls_by_site: dict[tuple[str, str], list[int]] = {}
    for index, call in enumerate(calls):
        line = get_line_number(get_required_child(call.node, "arguments"))  # as javac records it
        calls_by_site.setdefault((f"{call.path}:{line}", call.type), []).append(index)
    sites = dict(enumerate(evidence.sites or ()))
    recursive_sites = {
        sites.get(n) for n, frames in enumerate(evidence.callers or ()) if sites.get(n) in frames
    }
    execution_counts, call_index = Counter[tuple[str, str]](), -1
    for input_index, value in enumerate(evidence.inputs or ()):
        key = (sites.get(input_index, ""), value.type)
        if indices := calls_by_site.get(key):
            call_index = indices[execution_counts[key] % len(indices)]
            execution_counts[key] += 1
            is_exact = len(indices) == 1 or (
                key[0] not in recursive_sites and are_sequential([calls[n].node for n in indices])
            )
        elif indices := [n for n, call in enumerate(calls) if call.type == value.type]:
            call_index, is_exact = next((n for n in indices if n > call_index), indices[0]), len(indices) == 1
        else:
            raise InputError(
                f"the counterexample has a {value.type}, but the task has no nondet call of that type"
            )
        yield calls[call_index], is_exact


def _is_in_main(call: _NondetCall) -> bool:
    method = find_enclosing(call.node, "method_declaration")
    return call.path == MAIN and method is not None and get_text(get_required_child(method, "name")) == "main"


def _locate_failure(
    program: Program, roots: Mapping[str, Node], property: Property, evidence: Evidence
) -> WitnessLocation | None:
    """Return the start of the innermost statement on the line of the failure's innermost frame."""
    frame = _FAILURE_FRAME.search(evidence.failure or "")
    if frame is None or (path := frame["package"].replace(".", "/") + frame["file"]) not in roots:
        return None
    line = int(frame["line"])
    statements = [
        node
        for node in find_nodes(roots[path], *_STATEMENTS)
        if line in get_line_range(node) and node.type not in ("block", ";", "class_declaration")
    ]
    # On one line, `if (a[i] > 0) f();` may fail in the condition, but only an assertion fails valid-assert.
    assertions = [node for node in statements if node.type == "assert_statement"]
    if property == VALID_ASSERT and assertions:
        statements = assertions
    candidates = [node for node in statements if get_line_number(node) == line] or statements[-1:]
    if not candidates:
        return WitnessLocation(path, line, None)
    return _get_location(program, path, candidates[0].start_byte, len(candidates) == 1)
