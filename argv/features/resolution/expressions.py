"""Visitors of literals and operators. Each returns the type of its expression."""

from tree_sitter import Node

from argv.features.resolution.functions import FUNCTIONS, visit_with_target_type
from argv.features.resolution.primitives import BOOLEAN, CONSTANTS, INT, promote_types, unbox_type
from argv.features.resolution.scopes import box_type, get_jdk_type
from argv.features.resolution.symbols import NULL, UNKNOWN, ResolvedType
from argv.features.resolution.walker import (
    VISITORS,
    WalkState,
    get_kind_ids,
    get_operands,
    register_visitor,
    visit_node,
)
from argv.java.syntax import get_required_child

_STRING = get_jdk_type("java.lang.String")
_BINARY = get_kind_ids("binary_expression")
_BOOLEAN_OPERATORS = frozenset(("<", ">", "<=", ">=", "==", "!=", "&&", "||"))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_BITWISE = _SHIFTS | {"&", "|", "^", "~"}
_INT_CONSTANT = CONSTANTS["int"]


@register_visitor(
    *(f"{base}_integer_literal" for base in ("decimal", "hex", "octal", "binary")), record_nodes=False
)
def _visit_integer_literal(node: Node, walk: WalkState) -> ResolvedType:
    return CONSTANTS["long"] if walk.text[node.end_byte - 1] in "lL" else _INT_CONSTANT


@register_visitor("decimal_floating_point_literal", "hex_floating_point_literal", record_nodes=False)
def _visit_float_literal(node: Node, walk: WalkState) -> ResolvedType:
    type_ = CONSTANTS["float" if walk.text[node.end_byte - 1] in "fF" else "double"]
    walk.facts.value_types[type_].append(node.start_byte)
    return type_


@register_visitor("string_literal", record_nodes=False)
def _visit_string_literal(node: Node, walk: WalkState) -> ResolvedType:
    walk.facts.value_types[_STRING].append(node.start_byte)
    return _STRING


register_visitor("character_literal", record_nodes=False)(lambda node, walk: CONSTANTS["char"])
register_visitor("true", "false", record_nodes=False)(lambda node, walk: CONSTANTS["boolean"])
register_visitor("null_literal", record_nodes=False)(lambda node, walk: NULL)


@register_visitor("class_literal")
def _visit_class_literal(node: Node, walk: WalkState) -> ResolvedType:
    type_node = node.named_children[0]
    class_type = walk.scope.resolve_type(walk.text[type_node.start_byte : type_node.end_byte])
    return ResolvedType(get_jdk_type("java.lang.Class").cls, (box_type(class_type),))


@register_visitor("parenthesized_expression", record_nodes=False)
def _visit_parenthesized(node: Node, walk: WalkState) -> ResolvedType:
    children = node.named_children
    inner = children[0] if len(children) == 1 else get_operands(node)[0]
    return VISITORS[inner.kind_id](inner, walk)


def unbox_operand(type_: ResolvedType, node: Node, walk: WalkState) -> ResolvedType:
    """Unbox an operand."""
    if type_.cls.primitive or (primitive_type := unbox_type(type_)) is None:
        return type_
    walk.record_conversion(type_, primitive_type, node)
    return primitive_type


@register_visitor("binary_expression", record_nodes=False)
def _visit_binary_expression(node: Node, walk: WalkState) -> ResolvedType:
    chain = []  # generated code joins thousands of terms: follow the left side without recursion
    while node.kind_id in _BINARY:
        children = node.children
        if len(children) != 3:
            children = [
                get_required_child(node, "left"),
                get_required_child(node, "operator"),
                get_required_child(node, "right"),
            ]
        chain.append(children)
        node = children[0]
    left = VISITORS[node.kind_id](node, walk)
    for _, operator, right in reversed(chain):
        left = _apply_operator(operator.type, left, VISITORS[right.kind_id](right, walk), operator, walk)
    return left


def _apply_operator(
    operator: str, left: ResolvedType, right: ResolvedType, node: Node, walk: WalkState
) -> ResolvedType:
    if not (left.cls.primitive and right.cls.primitive):
        if operator == "+" and (left.cls is _STRING.cls or right.cls is _STRING.cls):
            walk.facts.nodes["concatenation"].append(node)
            return _STRING
        if operator in ("==", "!=") and not (left.is_primitive or right.is_primitive):
            return BOOLEAN
        left, right = unbox_operand(left, node, walk), unbox_operand(right, node, walk)
    if operator in _BOOLEAN_OPERATORS:
        return BOOLEAN
    if operator in _BITWISE:
        if BOOLEAN.cls in (left.cls, right.cls):
            return BOOLEAN
        walk.facts.nodes["bit operation"].append(node)
        if operator in _SHIFTS:
            right = _INT_CONSTANT if right.constant else INT
    elif operator in "/%" and not (left.constant and right.constant):
        walk.facts.nodes["division"].append(node)
    return INT if left is INT and (right is INT or right is _INT_CONSTANT) else promote_types(left, right)


@register_visitor("unary_expression", record_nodes=False)
def _visit_unary_expression(node: Node, walk: WalkState) -> ResolvedType:
    operator, *_, operand = node.children
    type_ = unbox_operand(VISITORS[operand.kind_id](operand, walk), operand, walk)
    if operator.type == "~":
        walk.facts.nodes["bit operation"].append(operator)
    return BOOLEAN if operator.type == "!" else promote_types(type_, type_)


@register_visitor("update_expression", record_nodes=False)
def _visit_update_expression(node: Node, walk: WalkState) -> ResolvedType:
    return unbox_operand(visit_node(get_operands(node)[0], walk), node, walk)


@register_visitor("assignment_expression", record_nodes=False)
def _visit_assignment(node: Node, walk: WalkState) -> ResolvedType:
    children = node.children
    left, right = children[0], children[-1]
    operator = children[1] if len(children) == 3 else get_required_child(node, "operator")
    target = VISITORS[left.kind_id](left, walk)
    if operator.type == "=":
        visit_with_target_type(right, target, walk)
        return target
    value = VISITORS[right.kind_id](right, walk)
    result = _apply_operator(operator.type[:-1], target, value, operator, walk)
    if target.is_primitive:
        walk.record_conversion(
            value if result.cls is target.cls and operator.type[:-1] not in _SHIFTS else result, target, right
        )
    return target


@register_visitor("ternary_expression")
def _visit_ternary_expression(node: Node, walk: WalkState) -> ResolvedType:
    condition, first, second = get_operands(node)
    unbox_operand(visit_node(condition, walk), condition, walk)
    first_type, second_type = visit_node(first, walk), visit_node(second, walk)
    if first_type.is_primitive and second_type.is_primitive:
        if first_type.cls is second_type.cls or _INT_CONSTANT in (first_type, second_type):
            result_type = second_type if first_type is _INT_CONSTANT else first_type
            return result_type if first_type.constant and second_type.constant else result_type.cls.type
        return promote_types(first_type, second_type)
    if (first_type.is_primitive and unbox_type(second_type)) or (
        second_type.is_primitive and unbox_type(first_type)
    ):
        return promote_types(unbox_operand(first_type, first, walk), unbox_operand(second_type, second, walk))
    walk.record_conversion(first_type, box_type(first_type), first)
    walk.record_conversion(second_type, box_type(second_type), second)
    return _find_common_supertype(box_type(first_type), box_type(second_type))


def _find_common_supertype(first_type: ResolvedType, second_type: ResolvedType) -> ResolvedType:
    if first_type is NULL or first_type is UNKNOWN:
        return UNKNOWN if second_type is NULL else second_type
    if second_type is NULL or second_type is UNKNOWN or first_type.cls in second_type.cls.ancestors:
        return first_type
    common_supertypes = (
        supertype
        for ancestor, supertype in first_type.cls.ancestors.items()
        if ancestor in second_type.cls.ancestors
    )
    return (
        second_type
        if second_type.cls in first_type.cls.ancestors
        else next(common_supertypes, UNKNOWN).erase_generics()
    )


@register_visitor("cast_expression", record_nodes=False)
def _visit_cast(node: Node, walk: WalkState) -> ResolvedType:
    target, *_ = [walk.record_declared_type(type_node) for type_node in node.children_by_field_name("type")]
    value = get_required_child(node, "value")
    if value.kind_id in FUNCTIONS:  # the cast only names its interface
        return visit_with_target_type(value, target, walk)
    source = VISITORS[value.kind_id](value, walk)
    walk.record_conversion(source, target, node)
    walk.facts.casts[source, target].append(node.start_byte)
    return target


@register_visitor("array_access")
def _visit_array_access(node: Node, walk: WalkState) -> ResolvedType:
    array, index = get_operands(node)
    type_ = VISITORS[array.kind_id](array, walk)
    unbox_operand(VISITORS[index.kind_id](index, walk), index, walk)
    return type_.add_dimensions(-1) if type_.dimensions else UNKNOWN


@register_visitor("array_creation_expression", record_nodes=False)
def _visit_array_creation(node: Node, walk: WalkState) -> ResolvedType:
    type_node, depth = get_required_child(node, "type"), 0
    for brackets in node.children_by_field_name("dimensions"):
        depth += sum(child.type == "[" for child in brackets.children)
        visit_node(brackets, walk)
    type_ = walk.scope.resolve_type(walk.text[type_node.start_byte : type_node.end_byte]).add_dimensions(
        depth
    )
    walk.facts.declared_types[type_].append(type_node.start_byte)
    if value := node.child_by_field_name("value"):
        visit_with_target_type(value, type_, walk)
    return type_


@register_visitor("instanceof_expression")
def _visit_instanceof(node: Node, walk: WalkState) -> ResolvedType:
    visit_node(get_required_child(node, "left"), walk)
    if (type_node := node.child_by_field_name("right")) is None:
        visit_node(get_required_child(node, "pattern"), walk)
    elif name := node.child_by_field_name("name"):
        walk.facts.nodes["type_pattern"].append(type_node)
        walk.variables[walk.text[name.start_byte : name.end_byte]] = walk.record_declared_type(type_node)
    else:
        tested_type = walk.scope.resolve_type(walk.text[type_node.start_byte : type_node.end_byte])
        walk.facts.value_types[tested_type].append(type_node.start_byte)
    return BOOLEAN
