"""Profiling domains that contain the values which the project's tests pass."""

from collections.abc import Sequence

from argv.bounds.domains import mix_weighted
from argv.java.nondet_calls import Domain, NondetCall, Value
from argv.java.primitives import FLOATING_POINT_TYPES, SIGNED_LIMITS
from argv.tasks.records import InputExamples

_ADDED_FRACTION = 0.4  # of the size of a domain


def find_example_values(nondet_call: NondetCall, examples: Sequence[InputExamples]) -> tuple[Value, ...]:
    """Return the examples for the parameter that names `nondet_call`, or else those for any string."""
    if nondet_call.is_havoc or nondet_call.assumption:
        return ()
    name = nondet_call.name or ""
    values_by_name = {entry.parameter: entry.values for entry in examples}
    for parameter in (name, name.rstrip("0123456789"), ""):
        values = values_by_name.get(parameter, ())
        if usable_values := tuple(value for value in values if _has_type(value, nondet_call.type)):
            return usable_values
    return ()


def _has_type(value: Value, type_name: str) -> bool:
    if isinstance(value, str) or type_name == "String":
        return isinstance(value, str) and type_name == "String"
    if type_name in FLOATING_POINT_TYPES:
        return abs(value) < 1e30
    limit = SIGNED_LIMITS.get(type_name, 0)
    return isinstance(value, int) and (
        0 <= value < 1 << 16 if type_name == "char" else -limit <= value < limit
    )


def add_example_values(domain: Domain, values: tuple[Value, ...]) -> Domain:
    count = max(round(_ADDED_FRACTION * len(domain.points)), len(values))
    return domain._replace(points=domain.points + mix_weighted((values, count)))


def restrict_to_examples(domain: Domain, values: tuple[Value, ...]) -> Domain:
    return Domain(points=values, max_parts=domain.max_parts and 1) if values else domain
