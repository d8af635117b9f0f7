"""Finite parameter domains. The differential test and the task's harness range over the same values."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from argv.java.literals import format_literal, quote_literal
from argv.tasks.records import Input, InputType
from argv.transpile.python_program import PythonProgram

# The Java types that may stand for each Python annotation.
JAVA_TYPES = {
    "int": ("long", "int"),
    "float": ("double",),
    "bool": ("boolean",),
    "str": ("String",),
    "list[int]": ("long[]", "int[]"),
}
MAX_CALL_COUNT = 2_000  # for each function

_INPUT_TYPES: dict[str, InputType] = {
    "long": "long",
    "int": "int",
    "double": "double",
    "boolean": "boolean",
    "String": "String",
}
_MAX_RADIUS, _MAX_LENGTH, _MAX_CONSTANT_LENGTH = 50, 4, 20
_FLOATS = (1.0, -1.0, 0.5, 2.0, -2.5, 0.1, 10.0)
_MAX_FLOAT_COUNT = 24


class Domain(NamedTuple):
    """`values` of the Java `type`. `condition` is true of exactly those; it has `{0}` for the variable.

    For an array, `condition` is that of each element, and `max_length` bounds the length.
    """

    type: str
    values: list[Any]
    condition: str
    max_length: int = 0

    def encode_value(self, value: Any) -> list[Input]:
        """Return the nondet results from which `format_statements` builds `value`."""
        input_type = _INPUT_TYPES[self.type.removesuffix("[]")]
        if isinstance(value, list):
            return [Input("int", str(len(value))), *(Input(input_type, str(item)) for item in value)]
        return [Input(input_type, str(value).lower() if isinstance(value, bool) else str(value))]

    def format_statements(self, name: str) -> str:
        """Return the statements that declare the variable `name` with any value of this domain."""
        element_type = self.type.removesuffix("[]")
        if element_type == self.type:
            return _format_nondet(self.type, name, self.condition)
        return (
            _format_nondet("int", f"{name}Length", f"{{0}} >= 0 && {{0}} <= {self.max_length}")
            + f"{self.type} {name} = new {element_type}[{name}Length];\n"
            + f"for (int {name}Index = 0; {name}Index < {name}Length; {name}Index++) {{\n"
            + _format_nondet(element_type, f"{name}Element", self.condition)
            + f"{name}[{name}Index] = {name}Element;\n}}\n"
        )


def _format_nondet(java_type: str, name: str, condition: str) -> str:
    assumption = f"Verifier.assume({condition.format(name)});\n" if condition else ""
    return f"{java_type} {name} = Verifier.nondet{java_type.capitalize()}();\n{assumption}"


def build_domains(java_types: Sequence[str], program: PythonProgram) -> list[Domain] | None:
    """Return a domain for each parameter, or None if even the smallest give too many combinations."""
    size = max(int(MAX_CALL_COUNT ** (1 / max(len(java_types), 1))), 2)
    domains = [_build_domain(java_type, size, program) for java_type in java_types]
    return domains if math.prod(len(domain.values) for domain in domains) <= 2 * MAX_CALL_COUNT else None


def _build_domain(java_type: str, size: int, program: PythonProgram) -> Domain:
    if java_type == "boolean":
        return Domain(java_type, [False, True], "")
    if java_type == "double":
        constants = (value for value in program.find_constants(float) if value and math.isfinite(value))
        floats = list(dict.fromkeys([*constants, *_FLOATS]))[: min(size - 2, _MAX_FLOAT_COUNT)]
        condition = " || ".join(f"{{0}} == {format_literal(value, 'double')}" for value in (0.0, *floats))
        return Domain(java_type, [0.0, -0.0, *floats], condition)
    if java_type == "String":
        return _build_string_domain(size, program)
    if java_type.endswith("[]"):
        return _build_array_domain(java_type, size, program)
    return _build_integer_domain(java_type, size, program)


def _build_integer_domain(java_type: str, size: int, program: PythonProgram) -> Domain:
    """Return a range around zero, and the program's constants with their neighbors and negations."""
    constants = [value for value in program.find_constants(int) if value < 2**31 - 1]
    neighbors = [value + offset for offset in (1, -1) for value in constants]
    special_values = list(dict.fromkeys([*constants, *neighbors, *(-value for value in constants)]))
    outliers = [value for value in special_values if abs(value) > min(size // 3, _MAX_RADIUS)][: size // 3]
    range_size = min(size - len(outliers), 2 * _MAX_RADIUS + 1)
    low, high = -((range_size - 1) // 2), range_size // 2
    outliers = [value for value in outliers if not low <= value <= high]
    clauses = [f"{{0}} >= {low} && {{0}} <= {high}", *(f"{{0}} == {value}" for value in outliers)]
    values = [*sorted(range(low, high + 1), key=lambda value: (abs(value), -value)), *outliers]
    return Domain(
        java_type, values, " || ".join([f"({clauses[0]})", *clauses[1:]]) if outliers else clauses[0]
    )


def _select_shape(size: int) -> tuple[int, int]:
    """Return an element count and a maximum length for at most `size` sequences."""
    shapes = [(count, length) for count in range(1, 7) for length in range(1, _MAX_LENGTH + 1)]
    return max(
        (shape for shape in shapes if len(_list_sequences(range(shape[0]), shape[1])) <= size),
        key=lambda shape: (math.prod(shape), shape[0]),
    )


def _list_sequences(elements: Sequence[Any], max_length: int) -> list[tuple[Any, ...]]:
    return [items for length in range(max_length + 1) for items in itertools.product(elements, repeat=length)]


def _build_array_domain(java_type: str, size: int, program: PythonProgram) -> Domain:
    element_count, max_length = _select_shape(size)
    elements = _build_integer_domain(java_type.removesuffix("[]"), element_count, program)
    values = list(map(list, _list_sequences(elements.values, max_length)))
    return Domain(java_type, values, elements.condition, max_length)


def _build_string_domain(size: int, program: PythonProgram) -> Domain:
    """Return the short strings over the program's characters, and its short string constants."""
    constants = [
        text
        for text in program.find_constants(str)
        if len(text) <= _MAX_CONSTANT_LENGTH and text.isascii() and text.isprintable() and text != "__main__"
    ][: size // 4]
    character_count, max_length = _select_shape(size - len(constants))
    characters = "".join(sorted(constants, key=len)) + "ab A1z"
    alphabet = list(dict.fromkeys(characters))[:character_count]
    values = list(map("".join, _list_sequences(alphabet, max_length)))
    outliers = [text for text in constants if text not in values]
    escaped_alphabet = "".join(f"\\{c}" if c in "\\[]^-&" else c for c in alphabet)
    calls = [("matches", f"[{escaped_alphabet}]{{0,{max_length}}}"), *(("equals", text) for text in outliers)]
    literals = ((name, quote_literal(text).replace("{", "{{").replace("}", "}}")) for name, text in calls)
    return Domain(
        "String", [*values, *outliers], " || ".join(f"{{0}}.{name}({text})" for name, text in literals)
    )
