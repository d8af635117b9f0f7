"""Overload resolution and the result types of calls. Unknown argument types make a call ambiguous."""

from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.members import find_functional_method, find_overloads, get_owner_bindings
from argv.features.resolution.primitives import is_widening, unbox_type
from argv.features.resolution.scopes import box_type, get_jdk_type
from argv.features.resolution.symbols import (
    NULL,
    UNKNOWN,
    VOID,
    ClassSymbol,
    MethodSymbol,
    ResolvedType,
    convert_to_supertype,
    create_marker_type,
)

_SUBTYPE, _BOXING, _VARARGS = range(3)  # the phases of JLS 15.12.2
_Applicability = tuple[int, bool]  # the first applicable phase, and whether it is certain


class ResolvedCall(Struct, frozen=True, eq=False):
    """`parameters` has one type per argument. If the call is ambiguous, `ambiguous_methods` has the
    candidates.
    """

    method: MethodSymbol
    receiver: ResolvedType
    arguments: tuple[ResolvedType, ...]
    parameters: tuple[ResolvedType, ...]
    result: ResolvedType
    generic_result: ResolvedType  # contains the variables in `unbound`, which lambdas may still bind
    unbound: tuple[ClassSymbol, ...]
    ambiguous_methods: tuple[MethodSymbol, ...]
    virtual: bool
    inherited: bool  # through `super`, or `this(...)`


@cache
def get_function_type(arity: int | None) -> ResolvedType:
    """Return the placeholder type of a lambda whose target type is not yet known. A method reference has
    `arity` None.
    """
    return create_marker_type(str(arity), "function")


def resolve_call(
    receiver: ResolvedType, name: str, arguments: tuple[ResolvedType, ...], virtual: bool = True
) -> ResolvedCall | None:
    lookup_type = get_jdk_type("java.lang.Object") if receiver.dimensions else receiver
    argument_count = len(arguments)
    methods = [
        method
        for method in find_overloads(lookup_type.cls, name)
        if len(method.parameters) == argument_count
        or ("varargs" in method.modifiers and argument_count >= len(method.parameters) - 1)
    ]
    if len(methods) > 1 or (methods and lookup_type.cls.is_open):
        methods, certain = _select_overloads(methods, lookup_type, arguments)
    else:
        certain = True
    if not methods:
        return None
    return _instantiate_call(methods[0], receiver, arguments, () if certain else tuple(methods), virtual)


def _select_overloads(
    methods: list[MethodSymbol], receiver: ResolvedType, arguments: tuple[ResolvedType, ...]
) -> tuple[list[MethodSymbol], bool]:
    matches = {}
    for method in methods:
        parameters = _substitute_parameters(method, receiver)
        if _is_exact_match(arguments, parameters):
            return [method], True
        if applicability := _match_arguments(arguments, parameters, "varargs" in method.modifiers):
            matches[method] = applicability
    phase = min((phase for phase, certain in matches.values() if certain), default=_VARARGS)
    methods = [method for method, applicability in matches.items() if applicability[0] <= phase]
    if all(matches[method][1] for method in methods):
        return sorted(methods, key=lambda m: -sum(_is_as_specific(m, other) for other in methods))[:1], True
    return methods, len(methods) == 1 and not receiver.cls.is_open


def _is_exact_match(arguments: tuple[ResolvedType, ...], parameters: tuple[ResolvedType, ...]) -> bool:
    return len(arguments) == len(parameters) and all(
        argument.cls is parameter.cls is not UNKNOWN.cls and argument.dimensions == parameter.dimensions
        for argument, parameter in zip(arguments, parameters, strict=True)
    )


def _substitute_parameters(method: MethodSymbol, receiver: ResolvedType) -> tuple[ResolvedType, ...]:
    if not method.owner.variables or method.name == CONSTRUCTOR:
        return method.parameters
    bindings = get_owner_bindings(receiver, method.owner)
    return tuple([parameter.substitute_variables(bindings) for parameter in method.parameters])


def _expand_varargs(parameters: Sequence[ResolvedType], argument_count: int) -> tuple[ResolvedType, ...]:
    return (*parameters[:-1], *[parameters[-1].add_dimensions(-1)] * (argument_count - len(parameters) + 1))


def _match_arguments(
    arguments: Sequence[ResolvedType], parameters: Sequence[ResolvedType], varargs: bool
) -> _Applicability | None:
    if len(arguments) == len(parameters):
        phase, certain = _SUBTYPE, True
        for argument, parameter in zip(arguments, parameters, strict=True):
            if (applicability := _match_argument(argument, parameter)) is None:
                break
            phase, certain = max(phase, applicability[0]), certain and applicability[1]
        else:
            return phase, certain
    varargs_match = (
        _match_arguments(arguments, _expand_varargs(parameters, len(arguments)), False) if varargs else None
    )
    return varargs_match and (_VARARGS, varargs_match[1])


def _match_argument(argument: ResolvedType, parameter: ResolvedType) -> _Applicability | None:
    source = argument.cls
    if source is UNKNOWN.cls or parameter.cls is UNKNOWN.cls:
        return _SUBTYPE, False
    if parameter.is_primitive:
        if argument.is_primitive:
            return (_SUBTYPE, True) if is_widening(argument, parameter) else None
        primitive_type = unbox_type(argument.erase_generics())
        return (_BOXING, True) if primitive_type and is_widening(primitive_type, parameter) else None
    if argument.is_primitive:
        return (_BOXING, True) if _match_argument(box_type(argument), parameter) else None
    if argument is NULL:
        return _SUBTYPE, True
    return (
        _match_function_argument(source, parameter)
        if source.kind == "function"
        else _match_reference_argument(argument, parameter)
    )


def _match_function_argument(function: ClassSymbol, parameter: ResolvedType) -> _Applicability | None:
    method = None if parameter.dimensions else find_functional_method(parameter.cls)
    if method is None:
        return (_SUBTYPE, False) if parameter.cls.is_open else None
    return (_SUBTYPE, False) if function.name in ("None", str(len(method.parameters))) else None


def _match_reference_argument(argument: ResolvedType, parameter: ResolvedType) -> _Applicability | None:
    source, target = argument.cls, parameter.erase_generics().cls
    if argument.dimensions != parameter.dimensions:
        is_array_supertype = target.name in (
            "java.lang.Object",
            "java.lang.Cloneable",
            "java.io.Serializable",
        )
        return (_SUBTYPE, True) if is_array_supertype and argument.dimensions > parameter.dimensions else None
    if target in source.ancestors:
        return _SUBTYPE, True
    extensible = not target.primitive and "final" not in target.declaration.modifiers
    return (_SUBTYPE, False) if extensible and source.is_open else None


def _is_as_specific(method: MethodSymbol, other: MethodSymbol) -> bool:
    argument_count = max(len(method.parameters), len(other.parameters))
    parameters, other_parameters = method.parameters, other.parameters
    if "varargs" in method.modifiers and "varargs" in other.modifiers:
        parameters, other_parameters = (
            _expand_varargs(parameters, argument_count),
            _expand_varargs(other_parameters, argument_count),
        )
    return all(
        _match_argument(a, b) == (_SUBTYPE, True) for a, b in zip(parameters, other_parameters, strict=False)
    )


def _instantiate_call(
    method: MethodSymbol,
    receiver: ResolvedType,
    arguments: tuple[ResolvedType, ...],
    ambiguous_methods: tuple[MethodSymbol, ...],
    virtual: bool,
) -> ResolvedCall:
    parameters, result, variables = method.parameters, method.returns, method.variables
    if method.name == CONSTRUCTOR:
        result = receiver
        if receiver.arguments == (UNKNOWN,):  # a diamond
            result, variables = receiver.cls.this, variables + receiver.cls.variables
    elif receiver.dimensions and method.name == "clone":
        result = receiver
    if method.owner.variables and not variables[len(method.variables) :]:
        bindings = get_owner_bindings(receiver, method.owner)
        parameters = tuple([parameter.substitute_variables(bindings) for parameter in parameters])
        result = result if result is receiver else result.substitute_variables(bindings)
    if "varargs" in method.modifiers and not _match_arguments(arguments, parameters, varargs=False):
        parameters = _expand_varargs(parameters, len(arguments))
    if any(candidate.returns != method.returns for candidate in ambiguous_methods):
        result = UNKNOWN
    generic_result, unbound = result, variables
    if variables:
        bindings = {}
        for parameter, argument in zip(parameters, arguments, strict=True):
            infer_bindings(parameter, argument, variables, bindings)
        parameters = tuple([parameter.substitute_variables(bindings) for parameter in parameters])
        generic_result = result.substitute_variables(bindings)
        unbound = tuple(variable for variable in variables if variable not in bindings)
        result = generic_result.substitute_variables(dict.fromkeys(unbound, UNKNOWN))
    is_statically_bound = (
        method.name == CONSTRUCTOR or "static" in method.modifiers or "private" in method.modifiers
    )
    return ResolvedCall(
        method,
        receiver,
        arguments,
        parameters,
        result,
        generic_result,
        unbound,
        ambiguous_methods,
        virtual and not is_statically_bound,
        not virtual,
    )


def infer_bindings(
    parameter: ResolvedType,
    argument: ResolvedType,
    variables: Sequence[ClassSymbol],
    bindings: dict[ClassSymbol, ResolvedType],
) -> None:
    """Bind the `variables` in `parameter` to the corresponding components of `argument`."""
    if argument in (UNKNOWN, NULL, VOID) or argument.cls.kind == "function":
        return
    if parameter.cls in variables:
        bindings.setdefault(parameter.cls, box_type(argument.add_dimensions(-parameter.dimensions)))
    elif parameter.arguments and (supertype := convert_to_supertype(argument, parameter.cls)):
        for inner_parameter, inner in zip(parameter.arguments, supertype.arguments, strict=False):
            infer_bindings(inner_parameter, inner, variables, bindings)
