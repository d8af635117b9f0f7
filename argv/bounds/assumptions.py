"""Bounds as Java: an `assume` after a declaration, or a call of a small helper in `Main`."""

import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from argv.java.declarations import get_name, get_top_level_class_name
from argv.java.identifiers import create_fresh_name
from argv.java.input_helpers import INPUT_HELPERS, identify_helper
from argv.java.literals import format_literal, quote_literal
from argv.java.nondet_calls import Domain, NondetCall, find_nondet_calls
from argv.java.primitives import FLOATING_POINT_TYPES, SIGNED_LIMITS
from argv.java.scopes import get_parameters
from argv.java.syntax import (
    Edit,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    insert_text,
    replace_node,
)
from argv.java.verifier import get_verifier_method_name

_HELPER_CALL = re.compile(rf"""("(?:\\.|[^"\\])*")|\b({"|".join(INPUT_HELPERS)})\(""")
_NEEDS_NO_PARENTHESES = (
    "variable_declarator",
    "assignment_expression",
    "argument_list",
    "return_statement",
    "array_initializer",
)


def build_bounding_edits(root: Node, domains: Sequence[Domain]) -> tuple[list[Edit], list[str]]:
    """Return the edits that restrict each nondet call to its domain, and the bounds as text for the sheet."""
    used_names = {get_name(m) for m in find_nodes(root, "method_declaration") if get_parameters(m)}
    names = {helper: create_fresh_name(helper, used_names) for helper in INPUT_HELPERS}
    edits, bounds, used = [], [], set()
    for nondet_call, domain in zip(find_nondet_calls(root), domains, strict=True):
        if nondet_call.assumption:
            bounds.append(_get_assumed_condition(nondet_call.assumption))
        elif domain.size == 1:
            bounds.append(
                f"{nondet_call.name or get_single_line_text(nondet_call.call)} "
                f"= {_format_constant(nondet_call, domain)}"
            )
            edits.append(replace_node(nondet_call.call, _format_constant(nondet_call, domain)))
        elif nondet_call.type == "boolean" or (
            nondet_call.type in SIGNED_LIMITS and domain.span == 2 * SIGNED_LIMITS[nondet_call.type]
        ):
            continue
        elif nondet_call.statement and nondet_call.name and _is_assumable(nondet_call, domain):
            bounds.append(_format_condition(nondet_call.name, nondet_call.type, domain))
            edits.append(insert_text(nondet_call.statement.end_byte, f"\nVerifier.assume({bounds[-1]});"))
        else:
            call = _format_helper_call(nondet_call, domain)
            used |= {"anyInt", *(match[2] for match in _HELPER_CALL.finditer(call))}
            call = _rename_helper_calls(
                call, names, "" if get_top_level_class_name(nondet_call.call) == "Main" else "Main."
            )
            bounds.append(f"{nondet_call.name} = {call}" if nondet_call.name else call)
            edits.append(replace_node(nondet_call.call, call))
    helpers = "\n".join(
        _rename_helper_calls(text, names) for helper, text in INPUT_HELPERS.items() if helper in used
    )
    if helpers:
        main = next(
            n for n in get_named_children(root) if n.type == "class_declaration" and get_name(n) == "Main"
        )
        edits.append(insert_text(main.end_byte - 1, helpers + "\n"))
    return edits, list(dict.fromkeys(bounds))


def find_assumed_bounds(root: Node) -> list[str]:
    """Return the conditions that directly confine the nondet calls outside the input helpers."""
    assumptions = (call.assumption for call in find_nondet_calls(root) if not _is_in_helper(call.call))
    return list(dict.fromkeys(map(_get_assumed_condition, filter(None, assumptions))))


def find_all_bounds(root: Node, recorded: Iterable[str]) -> list[str]:
    """Return the bounds of a text that may have been edited: every assumption and call of an input helper.

    Of `recorded`, only comments and the constants that still replace a nondet call are used.
    """
    helper_names = {get_name(m) for m in find_nodes(root, "method_declaration") if identify_helper(m)}
    bounds = []
    for call in find_nodes(root, "method_invocation"):
        if (parent := call.parent) is None:
            continue
        if get_verifier_method_name(call) == "assume" and not _is_in_helper(call):
            bounds.append(_get_argument_text(call))
        elif get_name(call) in helper_names and not _is_in_helper(call):
            variable = f"{get_name(parent)} = " if parent.type == "variable_declarator" else ""
            bounds.append(variable + get_single_line_text(call))
    recorded_bounds = {"".join(bound.partition(" /* ")[0].split()): bound for bound in recorded}
    declarators = ("".join(get_text(node).split()) for node in find_nodes(root, "variable_declarator"))
    return list(
        dict.fromkeys(
            [
                *(recorded_bounds.get("".join(bound.split()), bound) for bound in bounds),
                *(recorded_bounds[text] for text in declarators if text in recorded_bounds),
            ]
        )
    )


def _is_in_helper(node: Node) -> bool:
    method = find_enclosing(node, "method_declaration")
    return method is not None and identify_helper(method) is not None


def _get_assumed_condition(statement: Node) -> str:
    return _get_argument_text(get_named_children(statement)[0])


def _get_argument_text(call: Node) -> str:
    return get_single_line_text(get_required_child(call, "arguments"))[1:-1].strip()


def _rename_helper_calls(text: str, names: dict[str, str], prefix: str = "") -> str:
    return _HELPER_CALL.sub(lambda match: match[1] or f"{prefix}{names[match[2]]}(", text)


def _format_constant(nondet_call: NondetCall, domain: Domain) -> str:
    value = "" if nondet_call.type == "String" else domain.get_value(0)
    if isinstance(value, str):
        return quote_literal(value)
    if nondet_call.type == "boolean":
        return str(bool(value)).lower()
    if nondet_call.type in ("byte", "short", "char"):
        return (
            quote_literal(chr(int(value)), "'")
            if nondet_call.type == "char"
            else f"({nondet_call.type}) {value}"
        )
    text = f"{value}L" if nondet_call.type == "long" else format_literal(value, nondet_call.type)
    return f"({text})" if value < 0 else text


def _is_assumable(nondet_call: NondetCall, domain: Domain) -> bool:
    """Whether an `assume` can state `domain`. Ranges of reals or strings are too large, and no comparison
    admits NaN.
    """
    if nondet_call.type == "String":
        return domain.max_parts == 1
    return nondet_call.type not in FLOATING_POINT_TYPES or (
        not domain.span and all(value == value for value in domain.points)
    )


def _format_condition(name: str, type_: str, domain: Domain) -> str:
    if type_ == "String":
        return " || ".join(
            [f"{name}.isEmpty()", *(f"{name}.equals({quote_literal(str(p))})" for p in domain.points)]
        )
    cases = [f"{name} == {format_literal(v, type_)}" for v in sorted(domain.points) if not isinstance(v, str)]
    if domain.span:
        between = (
            f"{name} >= {format_literal(domain.low, type_)} && {name} <= {format_literal(domain.high, type_)}"
        )
        cases.insert(0, f"({between})" if cases else between)
    return " || ".join(cases)


def _format_helper_call(nondet_call: NondetCall, domain: Domain) -> str:
    if nondet_call.type == "String":
        return (
            f"anyString({domain.max_parts}, {', '.join(quote_literal(str(part)) for part in domain.points)})"
        )
    if nondet_call.type in FLOATING_POINT_TYPES and domain.span:
        scale = (
            f"/ {format_literal(round(1 / domain.step), nondet_call.type)}"
            if domain.step < 1
            else f"* {format_literal(domain.step, nondet_call.type)}"
        )
        grid = f"anyInt({domain.low}, {domain.high})"
        if domain.step == 1:
            return f"({nondet_call.type}) {grid}"
        bare = nondet_call.call.parent is not None and nondet_call.call.parent.type in _NEEDS_NO_PARENTHESES
        return f"{grid} {scale}" if bare else f"({grid} {scale})"
    if not domain.points:
        ends = (
            format_literal(end, "char") if nondet_call.type == "char" else end
            for end in (domain.low, domain.high)
        )
        return _add_cast(nondet_call, "int", "anyInt({}, {})".format(*ends))
    type_ = "int" if nondet_call.type in ("byte", "short") else nondet_call.type
    # The helper takes the first value when every nondet call gives zero.
    values = sorted(
        (v for i in range(domain.size) if not isinstance(v := domain.get_value(i), str)),
        key=_rank_by_simplicity,
    )
    texts = (quote_literal(chr(int(v)), "'") if type_ == "char" else format_literal(v, type_) for v in values)
    return _add_cast(nondet_call, type_, f"any{type_.title()}Of({', '.join(texts)})")


def _rank_by_simplicity(value: float) -> tuple[bool, bool, float]:
    return value != value, value < 0, abs(value)


def _add_cast(nondet_call: NondetCall, type_: str, call: str) -> str:
    return call if type_ == nondet_call.type else f"({nondet_call.type}) {call}"
