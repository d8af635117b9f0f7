"""Lowers switch expressions, arrows and lists of labels to Java 8 statements."""

from tree_sitter import Node

from argv.generate.lowering.completion import LOOPS, cannot_complete_normally
from argv.generate.lowering.hoisting import (
    can_hoist,
    find_host_statement,
    format_line_break,
    generate_local_name,
    is_lambda_body,
    prepend_statements,
)
from argv.generate.lowering.pattern_switches import lower_to_if_chain
from argv.generate.lowering.switch_labels import get_all_labels, get_arms, get_labels, has_pattern_or_null
from argv.generate.lowering.switch_results import (
    NO_MATCH,
    ResultTarget,
    build_yield_edits,
    get_edited_text,
    is_switch_expression,
)
from argv.java.syntax import (
    Edit,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    iter_ancestors,
    replace_node,
)


def lower_switch(node: Node) -> list[Edit]:
    if is_switch_expression(node):
        return _lower_expression(node)
    is_java_8 = not (
        any(arm.type == "switch_rule" for arm in get_arms(node))
        or any(len(get_named_children(label)) > 1 for label in get_all_labels(node))
        or has_pattern_or_null(node)
    )
    return [] if is_java_8 else [replace_node(node, _lower_to_statement(node, None))]


def is_whole_result(node: Node) -> bool:
    """Return whether the switch expression `node` is all that a statement returns, yields or assigns."""
    assert node.parent
    if node.parent.type in (
        "return_statement",
        "yield_statement",
        "expression_statement",
        "lambda_expression",
    ):
        return True
    host = find_host_statement(node)
    return host is not None and _find_assignment_target(node, host) is not None


def _lower_expression(node: Node) -> list[Edit]:
    parent, host = node.parent, find_host_statement(node)
    assert parent
    if host is None:
        return []
    if parent.type == "return_statement" or is_lambda_body(node):
        text = _lower_to_statement(node, ResultTarget(None))
        return [replace_node(host, f"{{ {text} }}" if host == node else text)]
    if (target := _find_assignment_target(node, host)) is None:
        return _hoist_switch(node, host)
    declaration, name = target
    if declaration.split()[-2:-1] == ["var"]:
        return []
    return [replace_node(host, declaration + _lower_to_statement(node, ResultTarget(name)))]


def _find_assignment_target(node: Node, host: Node) -> tuple[str, str] | None:
    """Return the leading declaration and the variable name if `host` only assigns `node` to a variable."""
    parent = node.parent
    assert parent
    if parent.parent != host:
        return None
    if parent.type == "variable_declarator" and len(host.children_by_field_name("declarator")) == 1:
        name = get_required_child(parent, "name")
        end = (parent.child_by_field_name("dimensions") or name).end_byte
        return f"{get_edited_text(host, host.start_byte, end, [])}; ", get_text(name)
    if (
        parent.type == "assignment_expression"
        and parent.children[1].type == "="
        and host.type == "expression_statement"
        and not (host.parent and host.parent.type == "switch_rule")
    ):
        left = get_required_child(parent, "left")
        if left.type == "identifier" or (left.type == "field_access" and left.children[0].type == "this"):
            return "", get_text(left)
    return None


def _hoist_switch(node: Node, host: Node) -> list[Edit]:
    """Evaluate `node` before `host` if that is unobservable. The rewriter later replaces `var` with the
    type.
    """
    for outer in iter_ancestors(node):
        operator = outer.child_by_field_name("operator")
        is_lazy = outer.type == "ternary_expression" or (operator and operator.type in ("&&", "||"))
        is_skippable = (
            is_lazy and get_named_children(outer)[0].end_byte <= node.start_byte
        ) or outer.type in ("assert_statement", "explicit_constructor_invocation")
        is_repeated = outer.type in LOOPS and outer.type != "enhanced_for_statement"
        if is_skippable or is_repeated or (outer.type == "if_statement" and outer != host):
            return []
        if outer == host:
            break
    if len(host.children_by_field_name("declarator")) > 1 or not can_hoist(node, host):
        return []
    name = generate_local_name(node, "selected")
    before, after = prepend_statements(host, f"var {name} = {get_text(node)};", format_line_break(host))
    return [before, replace_node(node, name), after]


def _lower_to_statement(node: Node, target: ResultTarget | None) -> str:
    """Return the switch as a statement. Line numbers are preserved, so that compile errors can be mapped
    back.
    """
    if has_pattern_or_null(node):
        return lower_to_if_chain(node, target)
    labels, name = get_all_labels(node), generate_local_name(node, "choice")
    edits = [
        replace_node(label, " ".join(f"case {get_text(c)}:" for c in get_named_children(label))[:-1])
        for label in labels
        if len(get_named_children(label)) > 1
    ]
    edits += _build_arm_edits(node, target, name)
    if target and all(get_named_children(label) for label in labels):
        edits.append(insert_text(node.end_byte - 1, f"default: {NO_MATCH} "))
    text = get_edited_text(node, node.start_byte, node.end_byte, edits)
    return f"{name}: {text}" if f"break {name};" in text else text


def _build_arm_edits(node: Node, target: ResultTarget | None, label: str) -> list[Edit]:
    edits = build_yield_edits(node, target, label, "break;") if target else []
    for rule in (arm for arm in get_arms(node) if arm.type == "switch_rule"):
        arrow = next(child for child in rule.children if child.type == "->")
        action = get_named_children(rule)[-1]
        edits.append(Edit(get_labels(rule)[0].end_byte, arrow.end_byte, ":"))
        if action.type == "expression_statement" and target:
            edits.append(
                replace_node(action, target.format_statement(get_named_children(action)[0], "break;"))
            )
        elif not target and not cannot_complete_normally(action):
            edits.append(insert_text(action.end_byte, " break;"))
    return edits
