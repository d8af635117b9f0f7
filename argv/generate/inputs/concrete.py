"""Concrete types in place of type variables and wildcards, so that values can be built."""

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.types import (
    OBJECT,
    STRING,
    Bindings,
    get_binary_name,
    get_class_symbol,
    is_always_raw,
    is_known,
    substitute_type,
)
from argv.java.symbols import Symbol, Type

INTEGER = "java.lang.Integer"

_DEFAULT_TYPE_BY_BOUND = {
    **dict.fromkeys(
        ("java.lang.Object", "java.lang.Comparable", "java.lang.Number", "java.io.Serializable"), INTEGER
    ),
    "java.lang.CharSequence": STRING,
    "java.lang.Enum": "java.util.concurrent.TimeUnit",
    **dict.fromkeys(("java.lang.Throwable", "java.lang.Exception"), "java.lang.RuntimeException"),
}


def concretize_type(
    codebase: Codebase, type_: Type, enclosing_variables: tuple[Type, ...] = (), nested: bool = False
) -> Type:
    """Return a concrete subtype of `type_`. Wildcards that are `nested` in a type argument are preserved.

    A recursively bounded variable, as in `T extends Node<T>`, becomes the raw bound.
    """
    if type_.kind == "variable":
        assert type_.symbol
        bounds = (bound for bound in type_.symbol.related_types if get_binary_name(bound) != OBJECT)
        bound = next(bounds, codebase.get_jdk_type(INTEGER))
        if default_type := _DEFAULT_TYPE_BY_BOUND.get(get_binary_name(bound)):
            return codebase.get_jdk_type(default_type)
        return concretize_type(codebase, bound, (*enclosing_variables, type_))
    if not is_known(type_):
        return codebase.get_jdk_type(INTEGER)
    class_symbol = get_class_symbol(type_)
    if class_symbol and not class_symbol.name:
        return concretize_type(codebase, class_symbol.related_types[-1], enclosing_variables)
    if is_external_type(type_) or (
        class_symbol and (is_always_raw(class_symbol) or _contains_variable(type_, enclosing_variables))
    ):
        return type_._replace(arguments=())
    arguments = type_.arguments
    if class_symbol and not nested:
        arguments = tuple(map(_resolve_wildcard, arguments, class_symbol.type_variables, strict=False))
    is_nested = nested or type_.kind != "array"
    return type_._replace(
        arguments=tuple(concretize_type(codebase, a, enclosing_variables, is_nested) for a in arguments)
    )


def _resolve_wildcard(argument: Type, variable: Type) -> Type:
    if argument.kind != "wildcard":
        return argument
    return argument.arguments[0] if argument.arguments else variable


def _contains_variable(type_: Type, variables: tuple[Type, ...]) -> bool:
    return type_ in variables or any(_contains_variable(argument, variables) for argument in type_.arguments)


def complete_bindings(codebase: Codebase, generic: Symbol, known_bindings: Bindings) -> dict[Type, Type]:
    """Extend `known_bindings` with a concrete type for each other type variable of the class or method
    `generic`.
    """
    bindings = dict(known_bindings)
    for variable in generic.type_variables:
        if variable not in bindings:
            assert variable.symbol
            bounds = [substitute_type(bound, bindings) for bound in variable.symbol.related_types]
            is_dependent = (
                bounds
                and bounds[0] != variable.symbol.related_types[0]
                and get_binary_name(bounds[0]) not in _DEFAULT_TYPE_BY_BOUND
            )
            bindings[variable] = concretize_type(
                codebase, bounds[0] if is_dependent else variable, (variable,) if is_dependent else ()
            )
    return bindings
