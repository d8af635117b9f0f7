"""Selects the methods that a harness calls, maximizing covered conditions and minimizing inputs and lines."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.codebase import Codebase
from argv.generate.conditions import strip_parentheses
from argv.generate.footprint import SliceFootprint, get_footprint, get_rewritten_member
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import (
    MAX_OBJECT_DEPTH,
    UNINITIALIZED_COST,
    estimate_input_cost,
    select_creator,
)
from argv.generate.lowering.declarations import is_synthesized
from argv.generate.placeholders import LogicItem, LogicKind
from argv.generate.specifications.catalog import Specification
from argv.generate.types import get_operand_kind, is_abstract
from argv.java.symbols import Symbol, SymbolFlag
from argv.java.syntax import find_nodes, get_named_children, get_required_child, get_text

TARGET_CONDITION_COUNT = 3
MAX_ENTRIES = 4
IMPLICIT_CONDITION_KINDS: tuple[LogicKind, ...] = ("for_each", "function")

_MAX_SCORED_CONDITIONS = 8
_MAX_ADDITIONAL_ENTRY_HAVOCS = 1
_SPECIFIED_COST_FACTOR = 0.6  # for an entry about which its authors state more than nullness
_BOILERPLATE_METHODS = ("equals", "hashCode", "toString", "clone", "main", "finalize")


class _ConstructPolicy(NamedTuple):
    """The priority of a construct, and the limits on an entry that gets a candidate because of it."""

    weight: float
    max_havocs: int
    max_lines: int
    max_cost: float


# The corpus has few of these constructs; the rarer ones have the higher limits.
_CONSTRUCT_POLICIES = {
    "function": _ConstructPolicy(4, 4, 500, 10),
    "map_call": _ConstructPolicy(2, 3, 400, 9),
    "cast": _ConstructPolicy(1, 0, 250, 4),
}


class EntryPoint(NamedTuple):
    member: Symbol
    footprint: SliceFootprint
    conditions: frozenset[str]  # those of the same file that are retained verbatim
    input_cost: float
    passes_null: bool
    specification: Specification = Specification()

    @property
    def constructs(self) -> frozenset[LogicItem]:
        return frozenset(item for item in self.footprint.logic if item.kind in _CONSTRUCT_POLICIES)

    @property
    def has_control_flow(self) -> bool:
        return any(item.kind in ("condition", *IMPLICIT_CONDITION_KINDS) for item in self.footprint.logic)

    @property
    def cost(self) -> float:
        """A weighted sum of size, inputs, replaced code and bypassed preconditions."""
        is_private = any(outer.has_flag(SymbolFlag.PRIVATE) for outer in self.member.iter_enclosing())
        replacement_penalty = 0.4 * self.footprint.havocs + 0.1 * self.footprint.replacement_count
        boilerplate_penalty = 1.5 * (
            self.member.name in _BOILERPLATE_METHODS or self.passes_null
        ) + 0.5 * self.member.has_flag(SymbolFlag.DEPRECATED)
        return (
            1
            + self.footprint.lines / 130
            + replacement_penalty
            + 0.2 * self.input_cost
            + 1.2 * is_private
            + boilerplate_penalty
        ) * (_SPECIFIED_COST_FACTOR if self.specification.has_strong_statement else 1)


class LogicCounts(NamedTuple):
    operations: int
    conditions: int
    parameters: int

    def find_unmet_minimum(self, minimum: LogicCounts) -> str | None:
        unmet_fields = (
            name
            for name, actual, required in zip(self._fields, self, minimum, strict=True)
            if actual < required
        )
        return next(unmet_fields, None)


def count_logic(logic: Iterable[LogicItem], members: Iterable[Symbol], operands: str) -> LogicCounts:
    matching_logic = {
        (item.kind, item.text) for item in logic if operands == "any" or operands in item.operands
    }
    parameters = [
        p for member in members for p in member.parameters if operands in ("any", get_operand_kind(p))
    ]
    counts = Counter(kind for kind, _ in matching_logic)
    condition_count = counts["condition"] + sum(counts[kind] for kind in IMPLICIT_CONDITION_KINDS)
    return LogicCounts(counts["operation"], condition_count, len(parameters))


def find_callable_members(codebase: Codebase, path: str) -> list[Symbol]:
    def is_callable(member: Symbol) -> bool:
        if member.kind == "constructor":
            return member.declaring_class.kind == "class"
        return member.kind == "method" and not is_abstract(member)

    nodes = codebase.load_file(path).nodes
    return [
        m
        for m in nodes
        if is_callable(m)
        and not is_synthesized(nodes[m])
        and get_rewritten_member(codebase, m)
        and not _has_infinite_loop(nodes[m])
    ]


def _has_infinite_loop(member: Node) -> bool:
    """Return whether `member` has a loop that only an exception can exit, such as a server loop."""
    for loop in find_nodes(member, "while_statement", "for_statement"):
        condition = loop.child_by_field_name("condition")
        is_unguarded = condition is None or get_text(strip_parentheses(condition)) == "true"
        if is_unguarded and not find_nodes(loop, "break_statement", "return_statement"):
            return True
    return False


def _passes_null(member: Node) -> bool:
    """Return whether `member` only delegates to an overload with a `null` argument, which skips its logic."""
    body = get_named_children(get_required_child(member, "body"))
    nulls = find_nodes(body[0], "null_literal") if len(body) == 1 else []
    return any(null.parent and null.parent.type == "argument_list" for null in nulls)


def build_entry_point(codebase: Codebase, member: Symbol) -> EntryPoint:
    footprint = get_footprint(codebase, member)
    conditions = frozenset(item.text for item in footprint.logic if item.kind == "condition")
    input_cost = sum(
        estimate_input_cost(codebase, concretize_type(codebase, parameter)) for parameter in member.parameters
    )
    if (
        member.kind == "method"
        and not member.has_flag(SymbolFlag.STATIC)
        and member.declaring_class.kind == "class"
    ):
        creator = select_creator(
            codebase, concretize_type(codebase, member.declaring_class.type), MAX_OBJECT_DEPTH, exact=True
        )
        input_cost += creator.cost if creator else 10 * UNINITIALIZED_COST
    return EntryPoint(
        member, footprint, conditions, input_cost, _passes_null(codebase.load_file(member.path).nodes[member])
    )


def select_entries(
    entries: Collection[EntryPoint], covered: Collection[str], required_count: int
) -> list[EntryPoint]:
    """Greedily select entries until they add `required_count` conditions that are not in `covered`."""
    selected: list[EntryPoint] = []
    covered_conditions = set(covered)

    def score_entry(entry: EntryPoint) -> float:
        gain = len(entry.conditions - covered_conditions)
        is_sufficient = len(covered_conditions) + gain - len(covered) >= required_count
        capped_gain = (
            min(gain, required_count + len(covered) - len(covered_conditions))
            if selected
            else min(gain, _MAX_SCORED_CONDITIONS)
        )
        return (math.pow(capped_gain, 0.7) + 0.01) * (1.4 if is_sufficient else 1) / entry.cost

    while (
        len(selected) < max(MAX_ENTRIES, required_count)
        and len(covered_conditions) - len(covered) < required_count
    ):
        best = max(
            (entry for entry in entries if entry.conditions - covered_conditions),
            key=score_entry,
            default=None,
        )
        if best is None:
            break
        selected.append(best)
        covered_conditions |= best.conditions
    return selected


def select_fallback_entry(entries: Collection[EntryPoint]) -> list[EntryPoint]:
    """Select the entry of a file's first candidate if no entry retains a condition."""
    return (
        select_construct_entry(entries, ())
        or sorted(entries, key=lambda entry: (not entry.has_control_flow, entry.cost))[:1]
    )


def select_construct_entry(
    entries: Collection[EntryPoint], covered: Collection[LogicItem]
) -> list[EntryPoint]:
    """Select the entry, if any, that best exercises a lambda, map call or cast that is not in `covered`."""

    def score_entry(entry: EntryPoint) -> float:
        policies = (
            _CONSTRUCT_POLICIES[kind] for kind in {item.kind for item in entry.constructs.difference(covered)}
        )
        weight = sum(
            policy.weight
            for policy in policies
            if entry.footprint.havocs <= policy.max_havocs
            and entry.footprint.lines <= policy.max_lines
            and entry.cost <= policy.max_cost
        )
        return weight / entry.cost

    eligible_entries = [
        entry
        for entry in entries
        if entry.has_control_flow and entry.member.name not in _BOILERPLATE_METHODS and score_entry(entry)
    ]
    return [max(eligible_entries, key=score_entry)] if eligible_entries else []


def select_specified_entry(entries: Collection[EntryPoint]) -> list[EntryPoint]:
    """Select the cheapest entry, if any, that needs no havoc value and has a strong statement."""
    specified_entries = [
        entry
        for entry in entries
        if entry.specification.has_strong_statement and entry.conditions and not entry.footprint.havocs
    ]
    return sorted(specified_entries, key=lambda entry: entry.cost)[:1]


def justifies_additional_candidate(entry: EntryPoint, covered: Collection[str]) -> bool:
    """Return whether `entry` has enough new conditions and few enough havocs for another candidate of the
    file.
    """
    is_unmodified = not entry.footprint.havocs + entry.footprint.replacement_count
    is_new = len(entry.conditions.difference(covered)) >= TARGET_CONDITION_COUNT - is_unmodified
    is_ordinary = entry.member.name not in _BOILERPLATE_METHODS and not entry.member.has_flag(
        SymbolFlag.PRIVATE
    )
    return (
        is_new and is_ordinary and entry.footprint.havocs <= _MAX_ADDITIONAL_ENTRY_HAVOCS and entry.cost < 7
    )
