"""Java conditions as text: negation, conjunction and disjunction with minimal parentheses."""

import re
from functools import lru_cache

from tree_sitter import Node

from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_required_child,
    get_text,
    parse_leniently,
    strip_parentheses,
)

_NEGATED_OPERATORS = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_LOW_PRECEDENCE = ("binary_expression", "ternary_expression", "instanceof_expression")


def parse_expression(text: str) -> Node:
    declarator = find_nodes(parse_leniently(f"boolean b = {text};"), "variable_declarator")[0]
    return strip_parentheses(get_required_child(declarator, "value"))


def get_operator(node: Node) -> str:
    """Return the operator of a unary, binary or assignment expression, or "" for any other node."""
    operator = node.child_by_field_name("operator")
    return get_text(operator) if operator else ""


@lru_cache(maxsize=4096)
def negate_condition(condition: str) -> str:
    """Return the negation as a programmer would write it, which is inexact if an operand is NaN."""
    node = parse_expression(condition)
    operator = get_operator(node)
    if operator == "!":
        return get_text(strip_parentheses(get_required_child(node, "operand")))
    if operator not in (*_NEGATED_OPERATORS, "&&", "||"):
        return f"!{format_operand(condition)}"
    left, right = (get_text(get_required_child(node, side)) for side in ("left", "right"))
    if operator in _NEGATED_OPERATORS:
        return f"{left} {_NEGATED_OPERATORS[operator]} {right}"
    return join_conditions("||" if operator == "&&" else "&&", *map(negate_condition, (left, right)))


def format_operand(condition: str) -> str:
    """Return `condition` as an operand of `==` or `!`."""
    node = parse_expression(condition)
    return f"({get_text(node)})" if node.type in _LOW_PRECEDENCE else get_text(node)


def join_conditions(operator: str, *conditions: str) -> str:
    """Join the distinct `conditions` with `operator`, which is `&&` or `||`."""
    distinct_conditions = list(dict.fromkeys(conditions))
    if len(distinct_conditions) == 1:
        return distinct_conditions[0]
    other_operator = "||" if operator == "&&" else "&&"
    return f" {operator} ".join(
        f"({text})"
        if "?" in text or (other_operator in text and get_operator(parse_expression(text)) == other_operator)
        else text
        for text in distinct_conditions
    )


def is_null_check(condition: str, location: Node) -> bool:
    """Return whether an assertion of `condition` at `location` rests on comparisons with `null` alone."""
    if condition == "false" and (guard := find_enclosing(location, "if_statement")):
        condition = get_text(get_required_child(guard, "condition"))
    return all(re.search(r"[=!]=\s*null\b|\bnull\s*[=!]=", part) for part in re.split(r"&&|\|\|", condition))
