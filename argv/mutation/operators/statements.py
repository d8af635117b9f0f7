"""Operators that remove an expression statement or add an assignment after it."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.declarations import get_name
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.scopes import resolve_variable
from argv.java.syntax import (
    BLOCKS,
    find_enclosing,
    get_named_children,
    get_required_child,
    get_single_line_text,
)
from argv.mutation.operators.replacement import Replacement


def is_in_block(statement: Node) -> bool:
    return statement.parent is not None and statement.parent.type in BLOCKS


def get_assignment(statement: Node) -> Node | None:
    """Return the assignment expression that `statement` consists of, if any."""
    is_assignment = (
        statement.type == "expression_statement"
        and get_named_children(statement)[0].type == "assignment_expression"
    )
    return get_named_children(statement)[0] if is_assignment else None


def overwrite_assignment(statement: Node) -> Iterator[Replacement]:
    """Replace `a = b;` with `a = b; a = 0;` if `a` is a primitive variable that is not final."""
    assignment = get_assignment(statement)
    if is_in_block(statement) and assignment and (type_name := _get_overwritable_type(assignment)):
        default, other = ("false", "true") if type_name == "boolean" else ("0", "1")
        target, value = (
            get_single_line_text(get_required_child(assignment, side)) for side in ("left", "right")
        )
        yield (
            statement,
            f"{get_single_line_text(statement)} {target} = {other if value == default else default};",
        )


def drop_statement(statement: Node) -> Iterator[Replacement]:
    """Replace `statement` with `;`, unless it may initialize a variable or `overwrite_assignment` applies."""
    if assignment := get_assignment(statement):
        is_simple = get_required_child(assignment, "operator").type == "="
        may_initialize = is_simple and get_required_child(assignment, "left").type != "array_access"
        if may_initialize or _get_overwritable_type(assignment):
            return
    if is_in_block(statement):
        yield statement, ";"


def drop_reference_assignment(assignment: Node) -> Iterator[Replacement]:
    """Replace an assignment statement with `;` if its target is a reference that already has a value."""
    variable, statement = resolve_variable(get_required_child(assignment, "left")), assignment.parent
    if variable is None or statement is None or statement.type != "expression_statement":
        return
    is_unassigned_local = variable.kind == "local" and not variable.value
    may_initialize = is_unassigned_local or not find_enclosing(assignment, "method_declaration")
    if variable.type not in PRIMITIVE_TYPES and not may_initialize:
        yield statement, ";"


def remove_statement(statement: Node) -> Iterator[Replacement]:
    if is_in_block(statement):
        yield statement, ""


def remove_overwriting_assignment(statement: Node) -> Iterator[Replacement]:
    """Remove `statement` if it assigns to the same target as the previous statement."""
    siblings = get_named_children(statement.parent) if statement.parent else []
    previous = [sibling for sibling in siblings if sibling.end_byte <= statement.start_byte][-1:]
    if (target := _get_assignment_target(statement)) and [target] == list(
        map(_get_assignment_target, previous)
    ):
        yield from remove_statement(statement)


def _get_assignment_target(statement: Node) -> str | None:
    """Return the target of an assignment statement, or of the last declarator of a declaration."""
    if statement.type == "local_variable_declaration":
        return get_name(statement.children_by_field_name("declarator")[-1])
    assignment = get_assignment(statement)
    return get_single_line_text(get_required_child(assignment, "left")) if assignment else None


def _get_overwritable_type(assignment: Node) -> str | None:
    """Return the type of the target of `assignment` if that is a primitive variable and not final."""
    variable = resolve_variable(get_required_child(assignment, "left"))
    return variable.type if variable and variable.type in PRIMITIVE_TYPES and not variable.is_final else None
