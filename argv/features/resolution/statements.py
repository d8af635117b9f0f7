"""Visitors of statements, local variables and patterns."""

from tree_sitter import Node

from argv.features.resolution.declarations import get_source_text
from argv.features.resolution.expressions import unbox_operand
from argv.features.resolution.functions import visit_with_target_type
from argv.features.resolution.scopes import get_jdk_type
from argv.features.resolution.symbols import UNKNOWN, ResolvedType, convert_to_supertype
from argv.features.resolution.walker import (
    VISITORS,
    Visitor,
    WalkState,
    get_kind_ids,
    get_operands,
    register_visitor,
    visit_children,
    visit_node,
)
from argv.java.syntax import get_required_child

_EXPRESSION_STATEMENT = get_kind_ids("expression_statement")
_ITERABLE = get_jdk_type("java.lang.Iterable").cls

register_visitor(
    "line_comment", "block_comment", "modifiers", "annotation", "marker_annotation", record_nodes=False
)(lambda node, walk: UNKNOWN)
register_visitor("break_statement", "continue_statement")(lambda node, walk: UNKNOWN)
register_visitor("expression_statement", "dimensions_expr", record_nodes=False)(visit_children)


@register_visitor("block", "constructor_body", record_nodes=False)
def _visit_block(node: Node, walk: WalkState) -> ResolvedType:
    variables, scope = walk.variables, walk.scope
    walk.variables = variables.copy()
    for child in node.named_children:
        VISITORS[child.kind_id](child, walk)
    walk.variables, walk.scope = variables, scope
    return UNKNOWN


register_visitor("catch_clause", "try_with_resources_statement", "switch_block")(_visit_block)


@register_visitor("if_statement")
def _visit_conditional(node: Node, walk: WalkState) -> ResolvedType:
    for child in node.named_children:
        if (type_ := VISITORS[child.kind_id](child, walk)) is not UNKNOWN:  # only the condition has a type
            unbox_operand(type_, child, walk)
    return UNKNOWN


@register_visitor("labeled_statement")
def _visit_labeled_statement(node: Node, walk: WalkState) -> ResolvedType:
    return visit_node(node.named_children[-1], walk)


@register_visitor("local_variable_declaration", record_nodes=False)
def _visit_local_declaration(node: Node, walk: WalkState) -> ResolvedType:
    declare_variables(node, walk)
    return UNKNOWN


def declare_variables(node: Node, walk: WalkState) -> None:
    declared_type = _resolve_declared_type(get_required_child(node, "type"), walk)
    for declarator in node.children_by_field_name("declarator"):
        _declare_variable(declarator, declared_type, walk)


def _resolve_declared_type(type_node: Node, walk: WalkState) -> ResolvedType | None:
    """Resolve and record the type of `type_node`. Return None for `var`."""
    return (
        None
        if walk.text[type_node.start_byte : type_node.end_byte] == "var"
        else walk.record_declared_type(type_node)
    )


def _declare_variable(
    declarator: Node,
    declared_type: ResolvedType | None,
    walk: WalkState,
    value_type: ResolvedType | None = None,
) -> None:
    name, value = get_required_child(declarator, "name"), declarator.child_by_field_name("value")
    if declared_type and (brackets := declarator.child_by_field_name("dimensions")):
        declared_type = declared_type.add_dimensions(get_source_text(brackets, walk.text).count("["))
        walk.facts.declared_types[declared_type].append(brackets.start_byte)
    if value_type is None and value is not None:
        value_type = visit_with_target_type(value, declared_type or UNKNOWN, walk)
    if declared_type is None:
        declared_type = (value_type or UNKNOWN).add_dimensions(0)
        walk.facts.value_types[declared_type].append(name.start_byte)
    walk.variables[walk.text[name.start_byte : name.end_byte]] = declared_type


@register_visitor("resource")
def _visit_resource(node: Node, walk: WalkState) -> ResolvedType:
    if type_node := node.child_by_field_name("type"):
        _declare_variable(node, _resolve_declared_type(type_node, walk), walk)
        return UNKNOWN
    return visit_children(node, walk)


def _visit_for_each(node: Node, walk: WalkState) -> ResolvedType:
    variables = walk.variables
    source = visit_node(get_required_child(node, "value"), walk)
    iterable = convert_to_supertype(source, _ITERABLE)
    element = iterable.arguments[0] if iterable and iterable.arguments else UNKNOWN
    element = source.add_dimensions(-1) if source.dimensions else element
    declared_type = _resolve_declared_type(get_required_child(node, "type"), walk)
    walk.record_conversion(element, declared_type or element, get_required_child(node, "name"))
    walk.variables = variables.copy()
    _declare_variable(node, declared_type, walk, element)
    visit_node(get_required_child(node, "body"), walk)
    walk.variables = variables
    return UNKNOWN


def _wrap_loop_visitor(visitor: Visitor) -> Visitor:
    def visit_loop(node: Node, walk: WalkState) -> ResolvedType:
        if walk.loops:
            walk.facts.nodes["nested loop"].append(node)
        walk.loops += 1
        visitor(node, walk)
        walk.loops -= 1
        return UNKNOWN

    return visit_loop


register_visitor("for_statement")(_wrap_loop_visitor(_visit_block))
register_visitor("enhanced_for_statement")(_wrap_loop_visitor(_visit_for_each))
register_visitor("while_statement", "do_statement")(_wrap_loop_visitor(_visit_conditional))


@register_visitor("catch_formal_parameter", record_nodes=False)
def _visit_catch_parameter(node: Node, walk: WalkState) -> ResolvedType:
    alternatives = next(child for child in node.named_children if child.type == "catch_type")
    first, *others = [walk.record_declared_type(type_node) for type_node in get_operands(alternatives)]
    common_supertypes = (
        cls.type for cls in first.cls.ancestors if all(cls in other.cls.ancestors for other in others)
    )
    walk.variables[get_source_text(get_required_child(node, "name"), walk.text)] = next(
        common_supertypes, UNKNOWN
    )
    return UNKNOWN


@register_visitor("return_statement", record_nodes=False)
def _visit_return(node: Node, walk: WalkState) -> ResolvedType:
    for value in node.named_children:
        if (type_ := visit_with_target_type(value, walk.returns, walk)) is not UNKNOWN:
            walk.yields = type_
    return UNKNOWN


@register_visitor("yield_statement")
def _visit_yield(node: Node, walk: WalkState) -> ResolvedType:
    walk.yields = visit_node(get_operands(node)[0], walk)
    return UNKNOWN


@register_visitor("switch_expression")
def _visit_switch(node: Node, walk: WalkState) -> ResolvedType:
    outer_yield_type, walk.yields = walk.yields, UNKNOWN
    visit_children(node, walk)
    result, walk.yields = walk.yields, outer_yield_type
    return result


@register_visitor("switch_rule")
def _visit_switch_rule(node: Node, walk: WalkState) -> ResolvedType:
    *labels, action = get_operands(node)
    for label in labels:
        visit_node(label, walk)
    if action.kind_id in _EXPRESSION_STATEMENT:
        walk.yields = visit_node(get_operands(action)[0], walk)
    else:
        visit_node(action, walk)
    return UNKNOWN


@register_visitor("type_pattern", "record_pattern_component")
def _visit_type_pattern(node: Node, walk: WalkState) -> ResolvedType:
    if len(children := get_operands(node)) > 1:
        walk.variables[get_source_text(children[-1], walk.text)] = (
            _resolve_declared_type(children[-2], walk) or UNKNOWN
        )
    return UNKNOWN


@register_visitor("record_pattern")
def _visit_record_pattern(node: Node, walk: WalkState) -> ResolvedType:
    type_node, body = get_operands(node)
    record = walk.scope.resolve_type(get_source_text(type_node, walk.text)).cls
    walk.facts.value_types[record.type].append(type_node.start_byte)
    visit_node(body, walk)
    fields = [field for field in record.declaration.fields.values() if "static" not in field.modifiers]
    for pattern, component in zip(get_operands(body), fields, strict=False):
        name = get_source_text(get_operands(pattern)[-1], walk.text)
        if walk.variables.get(name) is UNKNOWN:
            walk.variables[name] = record.scope.resolve_type(component.type)
    return UNKNOWN
