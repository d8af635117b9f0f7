"""Whether a statement can complete normally (JLS 14.22). Only the literal `true` counts as a constant."""

from tree_sitter import Node

from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    strip_parentheses,
)

LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")

_JUMPS = ("return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement")


def find_breaks(statement: Node) -> list[Node]:
    """Return the unlabeled `break` statements that exit the loop or switch `statement`."""
    return [
        jump
        for jump in find_nodes(statement, "break_statement")
        if not get_named_children(jump) and find_enclosing(jump, *LOOPS, "switch_expression") == statement
    ]


def cannot_complete_normally(statement: Node) -> bool:
    children = get_named_children(statement)
    match statement.type:
        case "block" | "synchronized_statement" | "switch_rule" | "switch_block_statement_group":
            return bool(children) and cannot_complete_normally(children[-1])
        case "if_statement":
            return len(children) == 3 and all(map(cannot_complete_normally, children[1:]))
        case "labeled_statement":
            labels = (
                name for jump in find_nodes(statement, "break_statement") for name in jump.named_children
            )
            return get_text(children[0]) not in map(get_text, labels) and cannot_complete_normally(
                children[1]
            )
        case "try_statement" | "try_with_resources_statement":
            if children[-1].type == "finally_clause" and cannot_complete_normally(children[-1].children[-1]):
                return True
            clauses = [statement, *(child for child in children if child.type == "catch_clause")]
            return all(cannot_complete_normally(get_required_child(clause, "body")) for clause in clauses)
        case "while_statement" | "do_statement" | "for_statement":
            condition = statement.child_by_field_name("condition")
            is_infinite = condition is None or strip_parentheses(condition).type == "true"
            return is_infinite and not find_breaks(statement)
        case "switch_expression":
            return _switch_cannot_complete_normally(statement)
    return statement.type in _JUMPS


def _switch_cannot_complete_normally(switch: Node) -> bool:
    arms = get_named_children(get_required_child(switch, "body"))
    labels = [label for arm in arms for label in arm.children if label.type == "switch_label"]
    is_exhaustive = any(
        get_text(label) == "default" or get_named_children(label)[0].type in ("pattern", "null_literal")
        for label in labels
    )
    if not is_exhaustive or find_breaks(switch):
        return False
    return all(map(cannot_complete_normally, arms if arms[0].type == "switch_rule" else arms[-1:]))
