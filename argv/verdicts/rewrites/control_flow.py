"""Syntactic control-flow analysis of statements."""

from tree_sitter import Node

from argv.java.identifiers import find_all_names
from argv.java.scopes import resolve_local_variable
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
)
from argv.verdicts.rewrites.splicing import Renderer, render_with_braces, render_without_braces

LOOP_TYPES = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")

_ALWAYS_COMPLETE = (
    "expression_statement",
    "local_variable_declaration",
    "assert_statement",
    "enhanced_for_statement",
    ";",
)
_NEVER_CONSTANT = (
    "method_invocation",
    "array_access",
    "assignment_expression",
    "update_expression",
    "null_literal",
    "this",
)


def find_jump_target(jump: Node) -> Node | None:
    """Return the statement that a `break` exits or a `continue` repeats."""
    if not (label := get_named_children(jump)):
        return find_enclosing(
            jump, *LOOP_TYPES, *(["switch_expression"] if jump.type == "break_statement" else [])
        )
    labeled = (
        get_named_children(outer) for outer in iter_ancestors(jump) if outer.type == "labeled_statement"
    )
    return next((inner[-1] for inner in labeled if get_text(inner[0]) == get_text(label[0])), None)


def find_jumps_to(statement: Node, kind: str) -> list[Node]:
    return [jump for jump in find_nodes(statement, kind) if find_jump_target(jump) == statement]


def is_non_constant(condition: Node | None) -> bool:
    """Return whether `condition` is certainly not a compile-time constant for javac."""
    if condition is None:
        return False
    variables = (resolve_local_variable(name) for name in find_nodes(condition, "identifier"))
    return bool(find_nodes(condition, *_NEVER_CONSTANT)) or any(v and not v.is_final for v in variables)


def can_complete_normally(statement: Node) -> bool:
    """Return whether javac certainly accepts another statement after `statement`."""
    while statement.type in ("block", "labeled_statement", "synchronized_statement", "if_statement"):
        if statement.type == "if_statement":
            if (alternative := statement.child_by_field_name("alternative")) is None:
                return True
            if can_complete_normally(get_required_child(statement, "consequence")):
                return True
            statement = alternative
        elif inner := get_named_children(statement):
            statement = inner[-1]
        else:
            return True
    return statement.type in _ALWAYS_COMPLETE or _can_compound_complete(statement)


def _can_compound_complete(statement: Node) -> bool:
    if statement.type in ("for_statement", "while_statement"):
        return is_non_constant(statement.child_by_field_name("condition"))
    if find_nodes(statement, "finally_clause"):
        return False
    if statement.type == "switch_expression":
        return bool(find_jumps_to(statement, "break_statement"))
    return statement.type == "try_statement" and can_complete_normally(get_required_child(statement, "body"))


def render_loop_body(body: Node, following_nodes: list[Node], render: Renderer) -> str:
    """Render a loop body, in braces only if it declares a name that `following_nodes` use."""
    declarations = [node for node in get_named_children(body) if node.type.endswith("_declaration")]
    declared = [node for d in declarations for node in d.children_by_field_name("declarator") or [d]]
    shadowed_names = find_all_names(
        *(get_required_child(node, "name") for node in declared)
    ) & find_all_names(*following_nodes)
    return render_with_braces(body, render) if shadowed_names else render_without_braces(body, render)


def render_as_statements(expressions: list[Node], render: Renderer) -> list[str]:
    """Render the init or update part of a `for` header as statements."""
    return [render(node).removesuffix(";") + ";" for node in expressions]
