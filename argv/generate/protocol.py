"""Selects the methods that set up an object's state before an entry, and those that observe it afterwards."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from argv.generate.boundary import get_retained_ancestors
from argv.generate.codebase import Codebase
from argv.generate.footprint import compute_file_closure, get_footprint, get_rewritten_member
from argv.generate.inputs.concrete import concretize_type
from argv.generate.inputs.constructors import ObjectCreator, estimate_input_cost
from argv.generate.placeholders import MemberUse
from argv.generate.rewriting.members import has_initializer
from argv.generate.types import get_ancestors, get_scalar_name, is_abstract
from argv.java.symbols import Symbol, SymbolFlag

MAX_MUTATORS = 3
MAX_OBSERVERS = 2

_MAX_MUTATOR_COST = 4.5
_MAX_SETTER_COST = 9.0
_INSERTION_DISCOUNT = 3.5  # subtracted from the cost of a method that adds state
_INSERTION_NAME = re.compile(r"(add|put|insert|push|offer|append|enqueue|write)([A-Z]|$)|set$")
_REMOVAL_NAME = re.compile(r"(remove|delete|pop|poll|dequeue|unset)([A-Z]|$)")
# These methods fill a cache, modify a copy, reset the state or dispose of the object.
_EXCLUDED_MUTATOR_NAME = re.compile(
    r"(get|is|find|to|hashCode|clone|copy|clear|reset|close|dispose)([A-Z]|$)"
)
_CONTAINER_MUTATORS = (
    "add(Ljava/lang/Object;)Z",
    "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
)


class CallProtocol(NamedTuple):
    setters: list[Symbol]  # each is called once, for a field that would be null
    mutators: list[Symbol]  # called in a nondet sequence
    observers: list[Symbol]  # called after the entry


def build_call_protocol(
    codebase: Codebase, entries: list[Symbol], creator: ObjectCreator | None
) -> CallProtocol:
    """Return the protocol for `entries` of one class, whose receiver, if any, is built by `creator`."""
    class_symbol, is_static = (
        entries[0].declaring_class,
        all(entry.has_flag(SymbolFlag.STATIC) for entry in entries),
    )
    hierarchy, methods = (
        _get_project_ancestors(class_symbol),
        find_usable_methods(codebase, class_symbol, is_static),
    )
    uses = _collect_field_uses(codebase, entries, hierarchy)
    read_fields = [use.member for use in uses if use.access != "assign"]
    costs = {
        m: _estimate_call_cost(codebase, m)
        for m in methods
        if _find_modified_fields(codebase, m, hierarchy).intersection(read_fields)
    }
    initialized_fields = _find_assigned_fields(
        codebase, [*entries, *([creator.member] if creator else [])], hierarchy
    )
    setters = _select_setters(codebase, [f for f in read_fields if f not in initialized_fields], costs)
    usable = {
        m: cost
        for m, cost in costs.items()
        if m not in setters and m.has_flag(SymbolFlag.STATIC) == is_static
    }
    mutators = _select_mutators(usable, entries) or (
        [] if is_static else _find_container_mutators(codebase, class_symbol)
    )
    modified_fields = {use.member for use in uses if use.access != "read"}
    observers = [m for m in methods if m not in entries and _is_observer(codebase, m, modified_fields)]
    return CallProtocol(setters, mutators, _deduplicate_by_name(observers)[:MAX_OBSERVERS])


def _select_mutators(costs: dict[Symbol, float], entries: list[Symbol]) -> list[Symbol]:
    """Rank the mutators. Insertions come first, because a removal has an effect only after one."""

    def get_discounted_cost(method: Symbol) -> float:
        is_insertion = method.parameters and (method in entries or _INSERTION_NAME.match(method.name))
        return costs[method] - _INSERTION_DISCOUNT * bool(is_insertion)

    eligible = [
        m
        for m in costs
        if get_discounted_cost(m) <= _MAX_MUTATOR_COST and not _EXCLUDED_MUTATOR_NAME.match(m.name)
    ]
    ranked = _deduplicate_by_name(
        sorted(eligible, key=lambda m: get_discounted_cost(m) - 2 * bool(m.parameters))
    )
    removals = [method for method in ranked if _REMOVAL_NAME.match(method.name)]
    others = [method for method in ranked if method not in removals]
    return [*others, *removals[:1]][:MAX_MUTATORS] if others else removals[:1]


def find_argument_setters(
    codebase: Codebase, entry: Symbol, class_symbol: Symbol, creator: ObjectCreator
) -> list[Symbol]:
    """Return the methods that initialize the null fields that `entry` reads in an argument of
    `class_symbol`.
    """
    hierarchy = _get_project_ancestors(class_symbol)
    callees = [use.member for use in get_footprint(codebase, entry).uses if use.member.owner in hierarchy]
    initialized_fields = _find_assigned_fields(
        codebase, [creator.member], _get_project_ancestors(creator.member.declaring_class)
    )
    uses = _collect_field_uses(codebase, callees, hierarchy)
    null_fields = [
        use.member for use in uses if use.access != "assign" and use.member not in initialized_fields
    ]
    if not (null_fields := [variable for variable in null_fields if _is_initially_null(codebase, variable)]):
        return []
    methods = [
        m for m in find_usable_methods(codebase, class_symbol, False) if m is not entry and m.parameters
    ]
    costs = {
        m: _estimate_call_cost(codebase, m)
        for m in methods
        if _find_modified_fields(codebase, m, hierarchy).intersection(null_fields)
    }
    return _select_setters(codebase, null_fields, costs)


def find_observers(codebase: Codebase, class_symbol: Symbol) -> list[Symbol]:
    """Return the getters of `class_symbol` that an assertion can call on a result."""
    members = codebase.get_outline(class_symbol).members
    getters = [m for m in members if _is_usable(codebase, m, False) and not m.has_flag(SymbolFlag.STATIC)]
    return [getter for getter in getters if _is_observer(codebase, getter, members)][:MAX_OBSERVERS]


def _get_project_ancestors(class_symbol: Symbol) -> list[Symbol]:
    return [parent for parent in get_ancestors(class_symbol) if parent.path]


def find_usable_methods(codebase: Codebase, class_symbol: Symbol, must_be_static: bool) -> list[Symbol]:
    members = (
        member
        for parent in _get_project_ancestors(class_symbol)
        for member in codebase.get_outline(parent).members
    )
    overridden = codebase.get_outline(class_symbol).overrides
    return [m for m in members if _is_usable(codebase, m, must_be_static) and m not in overridden]


def _find_container_mutators(codebase: Codebase, class_symbol: Symbol) -> list[Symbol]:
    """Return the inherited `add` or `put` method if `class_symbol` extends a JDK container."""
    parents = [
        parent
        for parent in get_retained_ancestors(class_symbol)
        if not parent.path and not is_abstract(parent)
    ]
    members = (member for parent in parents for member in codebase.get_outline(parent).members)
    return [member for member in members if member.name + member.detail in _CONTAINER_MUTATORS][:1]


def _is_usable(codebase: Codebase, method: Symbol, must_be_static: bool) -> bool:
    if (
        method.kind != "method"
        or method.flags & (SymbolFlag.PRIVATE | SymbolFlag.DEPRECATED)
        or is_abstract(method)
    ):
        return False
    return (
        (method.has_flag(SymbolFlag.STATIC) or not must_be_static)
        and method.name != "main"
        and bool(get_rewritten_member(codebase, method))
    )


def _collect_field_uses(
    codebase: Codebase, members: Iterable[Symbol], hierarchy: list[Symbol]
) -> list[MemberUse]:
    """Return the uses of fields of `hierarchy` that are reachable from `members` within its files."""
    uses = [MemberUse(member) for member in members]
    for parent in hierarchy:
        uses += [use for text in compute_file_closure(codebase, uses, parent.path)[0] for use in text.uses]
    return [
        use for use in dict.fromkeys(uses) if use.member.kind == "field" and use.member.owner in hierarchy
    ]


def _find_modified_fields(codebase: Codebase, method: Symbol, hierarchy: list[Symbol]) -> set[Symbol]:
    """Return the fields that `method` modifies.

    If it is static or creates another instance, instance fields belong to another object and are excluded.
    """
    uses = get_footprint(codebase, method).uses
    creates_instance = any(
        use.member.kind == "constructor" and use.member.declaring_class in hierarchy for use in uses
    )
    modifies_other_instance = method.has_flag(SymbolFlag.STATIC) or (
        creates_instance and method.type.kind != "primitive"
    )
    written_fields = (use.member for use in uses if use.access != "read" and use.member.owner in hierarchy)
    return {
        variable
        for variable in written_fields
        if variable.has_flag(SymbolFlag.STATIC) or not modifies_other_instance
    }


def _find_assigned_fields(codebase: Codebase, members: list[Symbol], hierarchy: list[Symbol]) -> set[Symbol]:
    return {use.member for use in _collect_field_uses(codebase, members, hierarchy) if use.access == "assign"}


def _is_initially_null(codebase: Codebase, variable: Symbol) -> bool:
    node = codebase.find_declaration(variable) if variable.type.kind != "primitive" else None
    return node is not None and not has_initializer(codebase, variable, node)


def _estimate_call_cost(codebase: Codebase, method: Symbol) -> float:
    footprint = get_footprint(codebase, method)
    inputs = sum(
        estimate_input_cost(codebase, concretize_type(codebase, parameter)) for parameter in method.parameters
    )
    return inputs + footprint.lines / 60 + 1.5 * footprint.havocs + 0.3 * footprint.replacement_count


def _select_setters(codebase: Codebase, fields: list[Symbol], costs: dict[Symbol, float]) -> list[Symbol]:
    setters: list[Symbol] = []
    for variable in fields:
        if not _is_initially_null(codebase, variable):
            continue
        assigners = [
            m
            for m in costs
            if MemberUse(variable, "assign") in get_footprint(codebase, m).uses
            and costs[m] <= _MAX_SETTER_COST
        ]
        if assigners and not any(setter in assigners for setter in setters):
            setters.append(
                min(assigners, key=lambda m: (not m.parameters and not m.name.startswith("init"), costs[m]))
            )
    return setters


def _is_observer(codebase: Codebase, method: Symbol, fields: Collection[Symbol]) -> bool:
    text = get_rewritten_member(codebase, method)
    if (
        not text
        or method.parameters
        or get_scalar_name(method.type) is None
        or method.name in ("hashCode", "toString")
    ):
        return False
    project_uses = [use for use in text.uses if use.member.path]
    is_simple_getter = (
        text.text.count(";") == 1
        and not text.havocs
        and all(use.member.is_field and use.access == "read" for use in project_uses)
    )
    return is_simple_getter and any(use.member in fields for use in project_uses)


def _deduplicate_by_name(methods: list[Symbol]) -> list[Symbol]:
    first: dict[str, Symbol] = {}
    for method in methods:
        first.setdefault(method.name, method)
    return list(first.values())
