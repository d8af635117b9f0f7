"""The subtypes that a method expects an argument to have, by its casts and `instanceof` tests."""

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.conditions import strip_parentheses
from argv.generate.inputs.concrete import concretize_type
from argv.generate.types import (
    OBJECT,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
    iter_nested_types,
    iter_supertypes,
)
from argv.java.symbols import Symbol, Type
from argv.java.syntax import find_nodes, get_text

MAX_SUBTYPES = 3

_OPERAND_AND_TYPE = {"cast_expression": ("value", "type"), "instanceof_expression": ("left", "right")}


class ExpectedSubtypes(NamedTuple):
    """If `is_tested` is false, the member casts without `instanceof`, so any other type would throw."""

    subtypes: list[Type]
    is_tested: bool


def find_expected_subtypes(
    codebase: Codebase, member: Symbol, parameter: str, declared_type: Type
) -> ExpectedSubtypes:
    return _find_tested_subtypes(
        codebase, member, declared_type, lambda operand: get_text(operand) == parameter
    )


def find_element_subtypes(codebase: Codebase, member: Symbol) -> ExpectedSubtypes:
    """Return the subtypes that `member` expects of the Objects that it reads from containers and fields."""

    def is_element(operand: Node) -> bool:
        operand_type = codebase.load_file(member.path).get_attributes(operand).type
        return get_binary_name(operand_type) == OBJECT and get_text(operand) not in member.parameter_names

    return _find_tested_subtypes(codebase, member, codebase.get_jdk_type(OBJECT), is_element)


def _find_tested_subtypes(
    codebase: Codebase, member: Symbol, declared_type: Type, matches_operand: Callable[[Node], bool]
) -> ExpectedSubtypes:
    node = codebase.find_declaration(member) if member.path and declared_type.kind == "class" else None
    subtypes: dict[Type, None] = {}
    is_tested = False
    for use in find_nodes(node, *_OPERAND_AND_TYPE) if node else ():
        operand, type_node = (use.child_by_field_name(name) for name in _OPERAND_AND_TYPE[use.type])
        if operand and type_node and matches_operand(strip_parentheses(operand)):
            is_tested |= use.type == "instanceof_expression"
            target_type = codebase.load_file(member.path).get_attributes(type_node).type
            if _is_buildable_subtype(codebase, target_type, declared_type):
                subtypes[concretize_type(codebase, target_type)] = None
    parameterized_classes = {type_.symbol for type_ in subtypes if type_.kind == "class" and type_.arguments}
    distinct = [type_ for type_ in subtypes if type_.arguments or type_.symbol not in parameterized_classes]
    return ExpectedSubtypes(distinct[:MAX_SUBTYPES], is_tested)


def _is_buildable_subtype(codebase: Codebase, target_type: Type, declared_type: Type) -> bool:
    if (
        any(map(is_external_type, iter_nested_types(target_type)))
        or target_type.symbol is declared_type.symbol
    ):
        return False
    if target_type.kind == "array":
        return get_binary_name(declared_type) == OBJECT
    class_symbol = get_class_symbol(target_type)
    if (
        class_symbol is None
        or class_symbol.is_local
        or not (class_symbol.path or get_scalar_name(target_type))
    ):
        return False
    return declared_type in iter_supertypes(concretize_type(codebase, target_type))
