"""Lambdas for functional interfaces. Where the types allow it, the result depends on the arguments."""

from argv.generate.inputs.concrete import concretize_type
from argv.generate.placeholders import MemberUse
from argv.generate.types import (
    INT,
    VOID,
    box_type,
    format_simple_type,
    get_scalar_name,
    get_type_bindings,
    substitute_type,
)
from argv.java.symbols import Symbol, Type
lazy from argv.generate.inputs.builder import InputBuilder

# The suffix that converts a value of each scalar type to a number, and the type of that number.
_NUMBER_BY_SCALAR = {
    **{name: ("", name) for name in ("int", "long", "float", "double")},
    **dict.fromkeys(("byte", "short", "char"), ("", "int")),
    "String": (".length()", "int"),
}
_WIDENING_ORDER = ("int", "long", "float", "double")


def build_lambda(builder: InputBuilder, type_: Type, method: Symbol, hint: str, depth: int) -> str:
    """Build a lambda that implements `method`. Its inputs are read once, so it is a pure function."""
    bindings = get_type_bindings(type_, method.declaring_class)
    result_type, *parameter_types = (
        concretize_type(builder.codebase, substitute_type(part, bindings))
        for part in (method.type, *method.parameters)
    )
    is_raw = bool(method.declaring_class.type_variables and not bindings)
    names = [
        builder.block.allocate_name("item" if get_scalar_name(part) else format_simple_type(part))
        for part in parameter_types
    ]
    parameters = {} if is_raw else dict(zip(names, parameter_types, strict=True))
    if result_type == VOID:
        body = _build_consumer_body(builder, parameters, hint)
    else:
        body = _build_function_body(builder, parameters, result_type) or builder.build_value(
            result_type, f"{hint}Result", depth - 1
        )
    header = names[0] if len(names) == 1 else f"({', '.join(names)})"
    return builder.declare_variable(
        type_, hint, f"{builder.codebase.placeholders(MemberUse(method))}{header} -> {body}"
    )


def _build_consumer_body(builder: InputBuilder, parameters: dict[str, Type], hint: str) -> str:
    """Collect the last argument in a list, so that assertions can observe the calls."""
    if not parameters:
        return "{}"
    name, type_ = list(parameters.items())[-1]
    list_type = builder.codebase.get_jdk_type(
        "java.util.List", box_type(type_, builder.codebase.get_jdk_type)
    )
    return f"{builder.build_value(list_type, f'{hint}Arguments', 0)}.add({name})"


def _build_function_body(builder: InputBuilder, parameters: dict[str, Type], result_type: Type) -> str | None:
    """Return a comparison, a sum or one of `parameters`, or None if none of them has `result_type`."""
    result_scalar = get_scalar_name(result_type)
    numbers = {
        name + number[0]: number[1]
        for name, type_ in parameters.items()
        if (number := _NUMBER_BY_SCALAR.get(get_scalar_name(type_) or ""))
    }
    terms = list(numbers)[:2]
    if terms and result_scalar == "boolean":
        return f"{terms[0]} > {terms[1] if len(terms) == 2 else builder.build_value(INT, 'threshold')}"
    if (
        terms
        and result_scalar in _WIDENING_ORDER
        and all(
            _WIDENING_ORDER.index(numbers[term]) <= _WIDENING_ORDER.index(result_scalar) for term in terms
        )
    ):
        if len(terms) == 2 and result_scalar in (numbers[term] for term in terms):
            return f"{terms[0]} - {terms[1]}"
        return f"{terms[0]} + {builder.build_value(Type('primitive', result_scalar), 'offset')}"
    if terms and result_scalar == "String":
        return f"{builder.build_value(result_type, 'prefix')} + {terms[0].partition('.')[0]}"
    return next((name for name, type_ in parameters.items() if type_ == result_type), None)
