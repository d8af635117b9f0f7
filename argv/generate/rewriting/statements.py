"""Rewrites statements. One with only external effects is removed; in one that javac rejected, values are
havocked.
"""

from tree_sitter import Node

from argv.generate.boundary import format_type, get_stub_name, is_external_type, is_usable_member
from argv.generate.conditions import strip_parentheses
from argv.generate.placeholders import (
    AssertionStubPoint,
    DroppedCall,
    Havoc,
    SourcePosition,
    StubUsage,
    UnloweredCode,
)
from argv.generate.rewriting import expressions, typed_lowering
from argv.generate.rewriting.calls import LOGGING, is_log_call, mark_log_call
from argv.generate.rewriting.constructs import mark_construct
from argv.generate.rewriting.errors import (
    JAVA_8_COMPILE_ERROR,
    LIBRARY_COMPILE_ERROR,
    MISSING_LIBRARY,
    OUTSIDE_ALLOWLIST,
    UnsupportedNodeError,
)
from argv.generate.rewriting.names import resolve_stub
from argv.generate.rewriting.rewriter import MemberRewriter, NodeRewriteRule
from argv.generate.rewriting.side_effects import (
    QUERY_PREFIXES,
    extract_side_effects,
    format_effect_statements,
    has_retained_effects,
)
from argv.generate.types import BOOLEAN, INT, is_checked, iter_nested_types
from argv.java.syntax import find_enclosing, find_nodes, get_named_children, get_required_child, get_text
from argv.tasks.records import Replacement

_BLOCKS = ("block", "constructor_body", "switch_block_statement_group")
_TYPED_NODES = (
    "identifier",
    "type_identifier",
    "field_access",
    "method_invocation",
    "object_creation_expression",
)
_ARMS = ("consequence", "alternative", "body")


def _remove_statement(rewriter: MemberRewriter, node: Node, reason: str, remainder: str = "") -> str:
    assert node.parent
    text = remainder if node.parent.type in _BLOCKS else f"{{{remainder}}}"
    return rewriter.record_replacement(node, text, reason, display_text="")


def with_source_position(rule: NodeRewriteRule) -> NodeRewriteRule:
    def rewrite_with_position(rewriter: MemberRewriter, node: Node) -> str:
        return rewriter.placeholders(SourcePosition(rewriter.file.path, node.start_byte)) + rule(
            rewriter, node
        )

    return rewrite_with_position


def _rewrite_expression_statement(rewriter: MemberRewriter, node: Node) -> str:
    expression, error_count = get_named_children(node)[0], rewriter.error_counts.get(node.start_byte, 0)
    try:
        if not error_count:
            return rewriter.rewrite_children(node)
        reason = explain_compile_error(rewriter, node)
        if (
            error_count == 1
            and expression.type == "assignment_expression"
            and reason == LIBRARY_COMPILE_ERROR
        ):
            value = get_required_child(expression, "right")
            return (
                rewriter.rewrite_children(expression, {value: rewriter.havoc_expression(value, reason)}) + ";"
            )
    except UnsupportedNodeError as error:
        reason = error.reason
    if error_count > 1:  # javac rejected the side effects too
        return _remove_statement(rewriter, node, reason)
    effects = extract_side_effects(rewriter, expression, keeps_commands=reason != LOGGING and not error_count)
    remainder = mark_log_call(rewriter, expression) + format_effect_statements(effects)
    return _remove_statement(rewriter, node, reason, remainder)


def explain_compile_error(rewriter: MemberRewriter, node: Node) -> str:
    """Return why javac rejected `node`. A library is the cause only if `node` uses one of its types."""
    for part in find_nodes(node, *_TYPED_NODES):
        if attributes := rewriter.file.attributes.expressions.get(part.byte_range):
            type_, symbol = attributes
            if symbol and symbol.kind == "package":
                continue
            types = [type_, *symbol.parameters, *symbol.related_types] if symbol else [type_]
            if any(is_external_type(inner) for outer in types for inner in iter_nested_types(outer)):
                return LIBRARY_COMPILE_ERROR
    expected_types = iter_nested_types(rewriter.context.infer_expected_type(node))
    return LIBRARY_COMPILE_ERROR if any(map(get_stub_name, expected_types)) else JAVA_8_COMPILE_ERROR


def _rewrite_value_statement(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a statement or field, havocking its values if javac rejected it."""
    if node.start_byte not in rewriter.error_counts:
        return rewriter.rewrite_children(node)
    values = (
        [get_required_child(node, "value")]
        if node.type == "enhanced_for_statement"
        else get_named_children(node)[:1]
    )
    return rewriter.rewrite_children(node, {value: _havoc_expected_type(rewriter, value) for value in values})


def _havoc_expected_type(rewriter: MemberRewriter, node: Node, reason: str = "") -> str:
    """Replace `node` for `reason`, or else because javac rejected it."""
    type_ = rewriter.context.infer_expected_type(node)
    return rewriter.replace_value(
        node, rewriter.placeholders(Havoc(type_)), type_, reason or explain_compile_error(rewriter, node)
    )


def _rewrite_declarator(rewriter: MemberRewriter, node: Node) -> str:
    value = node.child_by_field_name("value")
    if value is None:
        return rewriter.rewrite_children(node)
    assert node.parent
    if node.parent.start_byte in rewriter.error_counts:
        return rewriter.rewrite_children(
            node, {value: _havoc_expected_type(rewriter, value, explain_compile_error(rewriter, node.parent))}
        )
    try:
        return rewriter.rewrite_children(node)
    except UnsupportedNodeError as error:
        return rewriter.rewrite_children(node, {value: _havoc_expected_type(rewriter, value, error.reason)})


def _rewrite_for_each(rewriter: MemberRewriter, node: Node) -> str:
    value = get_required_child(node, "value")
    if is_external_type(rewriter.context.get_actual_type(value)):
        return rewriter.rewrite_children(
            node, {value: _havoc_expected_type(rewriter, value, MISSING_LIBRARY)}
        )
    return mark_construct(rewriter, node, _rewrite_value_statement(rewriter, node))


def _rewrite_return(rewriter: MemberRewriter, node: Node) -> str:
    text = _rewrite_value_statement(rewriter, node)
    enclosing_callable = find_enclosing(node, "method_declaration", "lambda_expression")
    if (
        node.parent
        and node.parent.type in _BLOCKS
        and enclosing_callable
        and rewriter.file.get_declared_symbols(enclosing_callable) == [rewriter.member]
    ):
        return rewriter.placeholders(AssertionStubPoint(rewriter.member)) + text
    return text


def _rewrite_throw(rewriter: MemberRewriter, node: Node) -> str:
    stub = get_stub_name(rewriter.context.get_actual_type(get_named_children(node)[0]))
    return (rewriter.placeholders(StubUsage(stub, "exception")) if stub else "") + _rewrite_value_statement(
        rewriter, node
    )


def _rewrite_condition(rewriter: MemberRewriter, node: Node, is_rejected: bool, counts_as_logic: bool) -> str:
    if is_rejected:
        value = rewriter.replace_value(
            node, rewriter.placeholders(Havoc(BOOLEAN)), BOOLEAN, explain_compile_error(rewriter, node)
        )
        return f"({value})" if node.type == "parenthesized_expression" else value
    previous_change_count, text = rewriter.change_count, rewriter.rewrite_node(node)
    is_logic = counts_as_logic and rewriter.change_count == previous_change_count
    return (
        rewriter.placeholders(expressions.describe_condition(rewriter.file, node)) if is_logic else ""
    ) + text


def rewrite_branch(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a branch or loop. If its whole body is removed, its condition is not counted and an `if` is
    removed.
    """
    condition, is_statement = node.child_by_field_name("condition"), node.type != "ternary_expression"
    if condition is None:
        return rewriter.rewrite_children(node)
    arms = {arm: rewriter.rewrite_node(arm) for arm in filter(None, map(node.child_by_field_name, _ARMS))}
    reason = _find_removal_reason(rewriter, "".join(arms.values())) if is_statement else None
    if reason and node.type == "if_statement" and _has_only_queries(condition):
        effects = extract_side_effects(rewriter, condition)
        if not has_retained_effects(effects):
            markers = (
                rewriter.placeholders(placeholder)
                for placeholder in rewriter.placeholders.find_placeholders("".join(arms.values()))
                if isinstance(placeholder, DroppedCall | UnloweredCode)
            )
            return _remove_statement(rewriter, node, reason, "".join([*effects, *markers]))
    is_rejected = is_statement and node.start_byte in rewriter.error_counts
    return rewriter.rewrite_children(
        node,
        {**arms, condition: _rewrite_condition(rewriter, condition, is_rejected, counts_as_logic=not reason)},
    )


def _find_removal_reason(rewriter: MemberRewriter, text: str) -> str | None:
    placeholders = [] if ";" in text else rewriter.placeholders.find_placeholders(text)
    return next(
        (placeholder.why for placeholder in placeholders if isinstance(placeholder, Replacement)), None
    )


def _has_only_queries(condition: Node) -> bool:
    return all(
        part.type == "method_invocation"
        and get_text(get_required_child(part, "name")).startswith(QUERY_PREFIXES)
        for part in find_nodes(condition, "method_invocation", "assignment_expression", "update_expression")
    )


def _rewrite_if(rewriter: MemberRewriter, node: Node) -> str:
    if is_log_call(
        rewriter, strip_parentheses(get_required_child(node, "condition"))
    ) and not node.child_by_field_name("alternative"):
        return _remove_statement(rewriter, node, LOGGING)
    return rewrite_branch(rewriter, node)


def _rewrite_for(rewriter: MemberRewriter, node: Node) -> str:
    try:
        return rewrite_branch(rewriter, node)
    except UnsupportedNodeError as error:  # raised by its initializer or update
        return _remove_statement(rewriter, node, error.reason)


def _rewrite_switch(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a switch. One on constants outside the slice boundary becomes a switch on a nondet int."""
    selector, body = get_required_child(node, "condition"), get_required_child(node, "body")
    labels = [
        label
        for group in get_named_children(body)
        for label in get_named_children(group)
        if label.type == "switch_label"
    ]
    constants = [constant for label in labels for constant in get_named_children(label)]
    constant_symbols = [
        rewriter.file.get_attributes(c).symbol for c in constants if c.type in ("identifier", "field_access")
    ]
    if node.start_byte not in rewriter.error_counts and all(
        s and s.is_field and (s.detail or is_usable_member(s)) for s in constant_symbols
    ):
        if is_external_type(rewriter.context.get_actual_type(selector)) and constants:
            value = rewriter.record_replacement(
                selector,
                rewriter.placeholders(Havoc(rewriter.context.get_actual_type(constants[0]))),
                MISSING_LIBRARY,
            )
            return rewriter.rewrite_children(node, {selector: f"({value})"})
        return rewrite_branch(rewriter, node)
    numbered = {
        label: f"case {n} /* {get_text(label)[4:].strip().replace('*/', '')} */"
        for n, label in enumerate(labels)
        if get_named_children(label)
    }
    groups = {group: rewriter.rewrite_children(group, numbered) for group in get_named_children(body)}
    is_rejected = node.start_byte in rewriter.error_counts
    reason = explain_compile_error(rewriter, node) if is_rejected else MISSING_LIBRARY
    value = rewriter.replace_value(selector, rewriter.placeholders(Havoc(INT)), INT, reason)
    if reason == JAVA_8_COMPILE_ERROR:  # the selector decides which writes of the body run
        value += rewriter.placeholders(UnloweredCode(rewriter.file.path, body.byte_range))
    return rewriter.rewrite_children(
        node, {selector: f"({value})", body: rewriter.rewrite_children(body, groups)}
    )


def _rewrite_try(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a `try`. Removed code may have thrown, so a handler that javac finds unreachable gets a nondet
    throw.
    """
    substitutions, nondet_throws, body = {}, "", get_required_child(node, "body")
    handlers = [clause for clause in get_named_children(node) if clause.type == "catch_clause"]
    for clause in handlers:
        error_count = rewriter.error_counts.get(clause.start_byte, 0)
        caught_types = [
            rewriter.file.get_attributes(name).type for name in get_named_children(_get_catch_type(clause))
        ]
        if error_count > 1:
            substitutions[clause] = rewriter.record_replacement(
                clause, "", explain_compile_error(rewriter, node)
            )
        elif error_count:
            thrown = (
                rewriter.placeholders(Havoc(exception)) for exception in caught_types if is_checked(exception)
            )
            nondet_throws += "".join(
                f" if ({rewriter.placeholders(Havoc(BOOLEAN))}) throw {value};" for value in thrown
            )
    if nondet_throws:
        substitutions[body] = "{" + nondet_throws + rewriter.rewrite_children(body, start=body.start_byte + 1)
    has_no_handlers = node.type == "try_statement" and all(
        clause in substitutions for clause in get_named_children(node)[1:]
    )
    return rewriter.rewrite_children(node, substitutions) + (" finally {}" if has_no_handlers else "")


def _get_catch_type(clause: Node) -> Node:
    return next(
        part for part in get_named_children(get_named_children(clause)[0]) if part.type == "catch_type"
    )


def _rewrite_exception_types(rewriter: MemberRewriter, node: Node) -> str:
    stubs = filter(None, (resolve_stub(rewriter, name) for name in get_named_children(node)))
    return "".join(
        rewriter.placeholders(StubUsage(stub, "exception")) for stub in stubs
    ) + rewriter.rewrite_children(node)


def _rewrite_resource(rewriter: MemberRewriter, node: Node) -> str:
    if not node.child_by_field_name("value"):  # Java 8 requires a declaration
        type_text = format_type(
            rewriter.context.get_actual_type(get_named_children(node)[0]), rewriter.placeholders
        )
        return f"{type_text} closing{node.start_byte} = {rewriter.rewrite_children(node)}"
    stubs = filter(
        None, (get_stub_name(variable.type) for variable in rewriter.file.get_declared_symbols(node))
    )
    return "".join(
        rewriter.placeholders(StubUsage(stub, "resource")) for stub in stubs
    ) + rewriter.rewrite_children(node)


def _rewrite_constructor_call(rewriter: MemberRewriter, node: Node) -> str:
    callee = rewriter.file.attributes.expressions.get(
        (node.start_byte, get_required_child(node, "arguments").end_byte)
    )
    if callee is None or callee.symbol is None or not is_usable_member(callee.symbol):
        return _remove_statement(
            rewriter, node, OUTSIDE_ALLOWLIST if callee and callee.symbol else MISSING_LIBRARY
        )
    arguments = get_required_child(node, "arguments")
    if node.start_byte in rewriter.error_counts:
        return rewriter.rewrite_children(
            node,
            {
                arguments: rewriter.rewrite_children(
                    arguments,
                    {
                        a: _havoc_expected_type(rewriter, a, explain_compile_error(rewriter, node))
                        for a in get_named_children(arguments)
                    },
                )
            },
        )
    return rewriter.rewrite_children(node)


_POSITIONED_RULES: dict[str, NodeRewriteRule] = {
    "expression_statement": _rewrite_expression_statement,
    "local_variable_declaration": typed_lowering.rewrite_local_declaration,
    "enhanced_for_statement": _rewrite_for_each,
    "return_statement": _rewrite_return,
    "throw_statement": _rewrite_throw,
    "assert_statement": _rewrite_value_statement,
    "if_statement": _rewrite_if,
    "while_statement": rewrite_branch,
    "do_statement": rewrite_branch,
    "for_statement": _rewrite_for,
    "switch_expression": typed_lowering.with_switch_lowering(_rewrite_switch),
    "catch_clause": MemberRewriter.rewrite_children,
    "explicit_constructor_invocation": _rewrite_constructor_call,
}
RULES: dict[str, NodeRewriteRule] = {
    **{name: with_source_position(rule) for name, rule in _POSITIONED_RULES.items()},
    "variable_declarator": _rewrite_declarator,
    "ternary_expression": expressions.with_havoc_fallback(rewrite_branch),
    "try_statement": _rewrite_try,
    "try_with_resources_statement": _rewrite_try,
    "catch_type": _rewrite_exception_types,
    "throws": _rewrite_exception_types,
    "resource": _rewrite_resource,
}
