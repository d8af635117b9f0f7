"""Selects the constructor, factory, constant or subclass that creates an object, and estimates its cost.

A cost is roughly the number of nondet inputs, plus a term for the code that is added to the slice.
"""

import math
import re
from typing import NamedTuple

from argv.generate.boundary import is_external_type, is_usable_member
from argv.generate.codebase import Codebase
from argv.generate.footprint import get_footprint, get_rewritten_member
from argv.generate.inputs.concrete import complete_bindings, concretize_type
from argv.generate.rewriting.context import find_functional_method
from argv.generate.types import (
    THROWABLE,
    get_class_symbol,
    get_scalar_name,
    get_type_bindings,
    inherits_from,
    is_abstract,
    is_inner,
    iter_nested_types,
    iter_supertypes,
    make_class_type,
    resolve_member_type,
    substitute_type,
    unify_types,
)
from argv.java.symbols import Symbol, SymbolFlag, Type

MAX_OBJECT_DEPTH = 3  # of nested objects
MAX_CREATION_COST = 11.0  # an argument that would cost more is left uninitialized
UNINITIALIZED_COST = 4.0

# an object built from about this many inputs covers more behavior than one built from none
_TARGET_COST = 2.0
_CAPACITY = re.compile(r"(init|initial|expected)(Capacity|Size)")
_SCALAR_COSTS = {"boolean": 0.5, "String": 1.5}


class ObjectCreator(NamedTuple):
    """`member` creates a `result_type` from arguments of the types `parameters`."""

    member: Symbol
    result_type: Type
    parameters: tuple[Type, ...]
    cost: float

    @property
    def is_recursive(self) -> bool:
        return any(parameter.symbol is self.result_type.symbol for parameter in self.parameters)


def estimate_input_cost(codebase: Codebase, type_: Type, depth: int = MAX_OBJECT_DEPTH) -> float:
    if scalar := get_scalar_name(type_):
        return _SCALAR_COSTS.get(scalar, 1.0)
    class_symbol = get_class_symbol(type_)
    if is_external_type(type_):
        return 1.0
    if class_symbol is None or (not class_symbol.path and type_.arguments):
        contents = sum(
            estimate_input_cost(codebase, concretize_type(codebase, part), depth - 1)
            for part in type_.arguments
        )
        return contents / 2 if find_functional_method(codebase, type_) else 0.5 + 1.5 * contents
    if class_symbol.kind == "enum":
        return 0.7
    if not class_symbol.path:
        return 1.5
    creator = select_creator(codebase, type_, depth)
    return creator.cost if creator and creator.cost <= MAX_CREATION_COST else UNINITIALIZED_COST


def select_creator(
    codebase: Codebase, type_: Type, depth: int, exact: bool = False, direct: bool = False
) -> ObjectCreator | None:
    """Return the best creator of `type_`. An abstract class uses a subclass, or with `exact` its own
    constructor.

    A `direct` creator calls no factory of the project, so it can implement a factory whose body was removed.
    """

    def select_best() -> ObjectCreator | None:
        class_symbol = get_class_symbol(type_)
        assert class_symbol
        options = _find_declared_creators(
            codebase,
            type_,
            depth,
            constructors=exact or not is_abstract(class_symbol),
            factories=not exact or not is_abstract(class_symbol),
        )
        if is_abstract(class_symbol) and not exact:
            subclass_types = filter(
                None,
                (
                    _parameterize_subclass(codebase, subclass, type_)
                    for subclass in codebase.find_subclasses(class_symbol)
                ),
            )
            depths = {
                subclass: depth - is_abstract(subclass.symbol or class_symbol) for subclass in subclass_types
            }
            options += filter(
                None, (select_creator(codebase, *subclass, direct=direct) for subclass in depths.items())
            )
        options = [creator for creator in options if not direct or _is_direct(codebase, creator.member)]
        prefers_inputs = depth == MAX_OBJECT_DEPTH or (
            depth == MAX_OBJECT_DEPTH - 1 and any(map(_is_numeric_wrapper, options))
        )
        target_cost = (
            _TARGET_COST
            if prefers_inputs and class_symbol.path and not inherits_from(class_symbol, THROWABLE)
            else 0
        )
        return min(
            options,
            key=lambda creator: abs(creator.cost - target_cost) + _compute_penalty(creator),
            default=None,
        )

    return codebase.get_or_compute(("maker", type_, depth, exact, direct), select_best) if depth > 0 else None


def _is_numeric_wrapper(creator: ObjectCreator) -> bool:
    """Return whether `creator` takes one number, or two of one type. Identical instances would cover few
    paths.
    """
    types = set(map(get_scalar_name, creator.parameters))
    is_numeric = len(types) == 1 and types <= {"int", "long", "float", "double"}
    return is_numeric and len(creator.parameters) <= 2 and not _has_capacity_parameter(creator)


def _has_capacity_parameter(creator: ObjectCreator) -> bool:
    """Return whether `creator` takes an initial capacity, an input that affects no result."""
    return any(map(_CAPACITY.fullmatch, creator.member.parameter_names))


def _is_direct(codebase: Codebase, member: Symbol) -> bool:
    if member.kind == "constructor" or not member.path:
        return True
    text = get_rewritten_member(codebase, member) if member.is_field else None
    return text is not None and any(use.member.kind == "constructor" for use in text.uses)


def _compute_penalty(creator: ObjectCreator) -> float:
    member = creator.member
    is_private = member.has_flag(SymbolFlag.PRIVATE) or member.declaring_class.has_flag(SymbolFlag.PRIVATE)
    is_indirect = member.kind != "constructor"
    is_parser = is_indirect and any(
        get_scalar_name(parameter) == "String" for parameter in creator.parameters
    )
    return (
        6 * is_private
        + 3 * is_parser  # a parser rejects nearly every short string
        + sum(map(is_external_type, creator.parameters))
        + 2 * member.has_flag(SymbolFlag.DEPRECATED)
        + 2.5 * is_indirect
        + 2 * _has_capacity_parameter(creator)
        + bool(member.related_types)
        + 2 * creator.is_recursive
    )


def _find_declared_creators(
    codebase: Codebase, type_: Type, depth: int, constructors: bool, factories: bool
) -> list[ObjectCreator]:
    class_symbol = get_class_symbol(type_)
    assert class_symbol
    creators: list[ObjectCreator] = []
    for member in codebase.get_outline(class_symbol).members:
        is_factory = (
            member.has_flag(SymbolFlag.STATIC) and not member.is_class and member.type.symbol is class_symbol
        )
        if member.is_field:
            is_factory = is_factory and member.has_flag(SymbolFlag.FINAL)
        if not (
            (member.kind == "constructor" and constructors)
            or (is_factory and factories and not member.has_flag(SymbolFlag.PRIVATE))
        ):
            continue
        if member.path or (member.has_flag(SymbolFlag.PUBLIC) and is_usable_member(member)):
            creators += filter(None, [build_creator(codebase, member, type_, depth)])
    return [creator for creator in creators if creator.cost < math.inf]


def build_creator(codebase: Codebase, member: Symbol, type_: Type, depth: int) -> ObjectCreator | None:
    class_symbol, is_constructor = member.declaring_class, member.kind == "constructor"
    if member.path and codebase.load_file(member.path).attributes.constructor_calls.get(member) is member:
        return None  # javac could not resolve the constructor that this one calls
    known_bindings = get_type_bindings(type_, class_symbol) if is_constructor else {}
    if not is_constructor:
        unify_types(member.type, type_, known_bindings)
        if type_.arguments and substitute_type(member.type, known_bindings) != type_:
            return None
    bindings = complete_bindings(codebase, member, known_bindings)
    parameter_types = (
        substitute_type(resolve_member_type(type_, member, parameter), bindings)
        for parameter in member.parameters
    )
    parameters = tuple(concretize_type(codebase, parameter) for parameter in parameter_types)
    recursive_parameters = [
        p for p in parameters if any(part.symbol is class_symbol for part in iter_nested_types(p))
    ]
    is_link = (
        is_constructor
        and class_symbol.path
        and len(recursive_parameters) < len(parameters)
        and all(p.symbol is class_symbol for p in recursive_parameters)
    )
    if recursive_parameters and not is_link:
        return None
    cost = sum(
        estimate_input_cost(codebase, p, depth - 1) for p in parameters if p not in recursive_parameters
    ) * (1 + len(recursive_parameters))
    if is_inner(class_symbol) and is_constructor:
        cost += estimate_input_cost(
            codebase, concretize_type(codebase, class_symbol.declaring_class.type), depth - 1
        )
    if member.path and cost <= 2 * MAX_CREATION_COST:
        footprint = get_footprint(codebase, member)
        cost += footprint.lines / 70 + 0.5 * footprint.havocs
    return ObjectCreator(member, type_, parameters, cost)


def _parameterize_subclass(codebase: Codebase, subclass: Symbol, target_type: Type) -> Type | None:
    """Return `subclass` with the type arguments that make it a subtype of `target_type`, or None."""
    supertype = next(
        parent for parent in iter_supertypes(subclass.type) if parent.symbol is target_type.symbol
    )
    known_bindings: dict[Type, Type] = {}
    unify_types(supertype, target_type, known_bindings)
    if subclass.kind == "enum" or (
        target_type.arguments and substitute_type(supertype, known_bindings) != target_type
    ):
        return None
    bindings = complete_bindings(codebase, subclass, known_bindings)
    return make_class_type(subclass, *(bindings[variable] for variable in subclass.type_variables))
