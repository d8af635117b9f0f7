"""Operators that swap two arguments of a call."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from tree_sitter import Node

from argv.java.scopes import infer_type
from argv.java.syntax import get_named_children, get_required_child, get_single_line_text
from argv.mutation.operators.replacement import Replacement

_MAX_SWAPPED_ARGUMENTS = 6


def swap_same_type_arguments(call: Node) -> Iterator[Replacement]:
    """Swap adjacent arguments of one type. A call that is a statement is replaced as a statement."""
    argument_list = get_required_child(call, "arguments")
    callee = get_single_line_text(call).removesuffix(get_single_line_text(argument_list))
    target, terminator = call, ""
    if call.parent is not None and call.parent.type == "expression_statement":
        target, terminator = call.parent, ";"
    for index, (first, second) in enumerate(pairwise(get_named_children(argument_list))):
        are_distinct = get_single_line_text(first) != get_single_line_text(second)
        if are_distinct and (type_name := infer_type(first)) and type_name == infer_type(second):
            yield target, f"{callee}{_format_swapped(argument_list, index, index + 1)}{terminator}"


def swap_adjacent_arguments(argument_list: Node) -> Iterator[Replacement]:
    for first, second in pairwise(_get_swappable_indices(argument_list)):
        yield argument_list, _format_swapped(argument_list, first, second)


def swap_distant_arguments(argument_list: Node) -> Iterator[Replacement]:
    for first, second in combinations(_get_swappable_indices(argument_list), 2):
        if second > first + 1:
            yield argument_list, _format_swapped(argument_list, first, second)


def _get_swappable_indices(argument_list: Node) -> range:
    return range(min(len(get_named_children(argument_list)), _MAX_SWAPPED_ARGUMENTS))


def _format_swapped(argument_list: Node, first_index: int, second_index: int) -> str:
    texts = [get_single_line_text(argument) for argument in get_named_children(argument_list)]
    texts[first_index], texts[second_index] = texts[second_index], texts[first_index]
    return f"({', '.join(texts)})"
