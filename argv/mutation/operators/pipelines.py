"""Operators that change a stream pipeline or a predicate lambda."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.declarations import get_name
from argv.java.syntax import find_enclosing, get_required_child, get_single_line_text
from argv.mutation.operators.conditions import format_negation
from argv.mutation.operators.replacement import Replacement

_PREDICATE_CONSUMERS = ("filter", "anyMatch", "allMatch", "noneMatch", "removeIf", "partitioningBy")
_TYPE_PRESERVING_STAGES = ("filter", "distinct", "sorted", "limit", "skip")


def negate_predicate(lambda_expression: Node) -> Iterator[Replacement]:
    """Replace `filter(x -> p)` with `filter(x -> !p)`."""
    body, call = (
        get_required_child(lambda_expression, "body"),
        find_enclosing(lambda_expression, "method_invocation"),
    )
    is_argument = call is not None and lambda_expression.parent == get_required_child(call, "arguments")
    if call and is_argument and get_name(call) in _PREDICATE_CONSUMERS and body.type != "block":
        yield body, format_negation(body)


def drop_stage(call: Node) -> Iterator[Replacement]:
    """Replace `stream.distinct()` with `stream`."""
    receiver = call.child_by_field_name("object")
    if receiver and receiver.type == "method_invocation" and get_name(call) in _TYPE_PRESERVING_STAGES:
        yield call, get_single_line_text(receiver)
