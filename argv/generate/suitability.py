"""ARG-V's filter: which methods of a file have enough operations, conditions and parameters of a type."""

from collections.abc import Iterator

from argv.core.outcome import Skipped
from argv.generate.codebase import AttributedFile, Codebase
from argv.generate.conditions import find_condition_nodes
from argv.generate.entries import IMPLICIT_CONDITION_KINDS, LogicCounts, count_logic, find_callable_members
from argv.generate.footprint import get_footprint, get_rewritten_member
from argv.generate.placeholders import LogicItem
from argv.generate.rewriting.expressions import OPERATIONS, describe_condition, describe_operation
from argv.generate.settings import GenerateSettings
from argv.java.symbols import Symbol
from argv.java.syntax import find_nodes


def find_suitable_members(
    codebase: Codebase, path: str, settings: GenerateSettings
) -> list[Symbol] | Skipped:
    """Return the members of `path` that meet `settings`. Counts include the callees in the same file."""
    members, file = find_callable_members(codebase, path), codebase.load_file(path)
    if not members:
        return Skipped("no method to call")
    minimum = LogicCounts(settings.min_operations, settings.min_conditions, settings.min_parameters)
    logic = {
        member: [
            *_iter_member_logic(file, member, bool(minimum.operations)),
            *_find_implicit_conditions(codebase, member),
        ]
        for member in members
    }
    if settings.per_file_totals:
        counts = dict.fromkeys(
            members, count_logic((i for items in logic.values() for i in items), members, "any")
        )
    else:
        counts = {
            member: count_logic(_collect_logic_with_callees(codebase, member, logic), [member], settings.type)
            for member in members
        }
    if suitable := [member for member in members if not counts[member].find_unmet_minimum(minimum)]:
        return suitable
    maximum = LogicCounts(*map(max, zip(*counts.values(), strict=True)))
    actual_text = "at most {} operations, {} conditions and {} parameters".format(*maximum)
    required_text = "{}, {} and {} needed".format(*minimum)
    scope_text = "in the file" if settings.per_file_totals else f"of type {settings.type} in one method"
    return Skipped("no suitable method", f"{actual_text} {scope_text}; {required_text}")


def _iter_member_logic(file: AttributedFile, member: Symbol, with_operations: bool) -> Iterator[LogicItem]:
    node = file.nodes[member]
    yield from (describe_condition(file, condition) for condition in find_condition_nodes(node))
    if with_operations:
        yield from filter(
            None, (describe_operation(file, operation) for operation in find_nodes(node, *OPERATIONS))
        )


def _find_implicit_conditions(codebase: Codebase, member: Symbol) -> list[LogicItem]:
    text = get_rewritten_member(codebase, member)
    return [item for item in text.logic if item.kind in IMPLICIT_CONDITION_KINDS] if text else []


def _collect_logic_with_callees(
    codebase: Codebase, member: Symbol, logic: dict[Symbol, list[LogicItem]]
) -> list[LogicItem]:
    callees = dict.fromkeys([member, *(use.member for use in get_footprint(codebase, member).uses)])
    return [item for callee in callees for item in logic.get(callee, ())]
