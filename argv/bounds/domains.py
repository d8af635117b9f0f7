"""For each input type: the values for profiling, and a sequence of ever wider domains to choose from."""

import math
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

from tree_sitter import Node

from argv.java.literals import Number, find_numeric_literals, find_text_literals
from argv.java.nondet_calls import DEFAULT_STRING_PARTS, Domain, NondetCall, Value
from argv.java.primitives import FLOATING_POINT_TYPES, SIGNED_LIMITS
from argv.java.regex_examples import find_example_strings

_RANGES = [(0, 1), (-1, 1), (-1, 2), (-1, 3), (-2, 4), (-4, 4), (-5, 5)] + [
    (-n, n)
    for n in (8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 200, 256, 500, 1000, 2000, 5000, 10000)
]
_CHAR_RANGES = [(32, 126), (0, 127), (0, 255)]
_STEPS = (0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0)
_PLAIN_REALS = (0.0, 1.0, -1.0, 0.5, 2.0, 0.1, -2.5, 10.0, 3.0)
_MAX_POINTS = 9  # more than these make a bound unreadable
_MAX_EXTRAS = 4
_MAX_CONSTANTS = 30
_MAX_HAVOC_DOMAIN_SIZE = 11
_MAX_PARTS = 6
_EXAMPLE_WEIGHT = 2  # of a string that matches a pattern, relative to a literal
_COSTLY_LIMIT = 32


class ProgramConstants(NamedTuple):
    """The values that the program's literals suggest."""

    numbers: list[Number]
    texts: list[str]

    @classmethod
    def from_tree(cls, root: Node) -> ProgramConstants:
        numbers = find_numeric_literals(root)
        strings = [string for string in find_text_literals(root, "string_literal") if 0 < len(string) <= 20]
        separators = [char for string in strings if len(string) <= 8 for char in string if not char.isalnum()]
        sized = ["1234567890abcdef"[: int(n)] for n in numbers if n in range(2, 17)][:5]
        texts = dict.fromkeys([*find_text_literals(root, "character_literal"), *strings, *separators])
        examples = find_example_strings(root) * _EXAMPLE_WEIGHT
        return cls(numbers[:_MAX_CONSTANTS], [*examples, *islice(texts, _MAX_CONSTANTS), *sized])


class InputRequirements(NamedTuple):
    """What profiling found out about one nondet call."""

    values: tuple[Value, ...] = ()  # values that reach branches, the most useful first
    floor: int | None = None  # lower values always throw or do not terminate
    ceiling: int | None = None  # higher values always throw
    costly: bool = False  # large values make long runs


def build_profiling_domain(nondet_call: NondetCall, constants: ProgramConstants) -> Domain:
    """Return small values, the program's constants with their neighbors, and a few large values. Repeated
    values are weights.
    """
    if nondet_call.type == "boolean":
        return Domain(0, 1)
    if nondet_call.type == "String":
        return Domain(points=mix_weighted((constants.texts, 60), (DEFAULT_STRING_PARTS, 40)), max_parts=4)
    if nondet_call.type == "char":
        codes = [ord(text[0]) for text in constants.texts if ord(text[0]) < 1 << 16]
        codes += [int(n) for n in constants.numbers if n in range(32, 1 << 16)]
        return Domain(
            points=mix_weighted((codes, 50), (list(map(ord, (*DEFAULT_STRING_PARTS, *"f\né\0"))), 50))
        )
    if nondet_call.type in FLOATING_POINT_TYPES:
        near = [float(n) + d for d in (0, 0.5, -0.5) for n in constants.numbers if 1e-30 < abs(n) < 1e15]
        far = (100.0, -100.0, 37.3, -7.7, 1000.0, 0.01, -1000.0, 12345.6)
        return Domain(
            points=mix_weighted((near, 60), (_PLAIN_REALS, 90), (far, 40), ((math.nan, math.inf), 2))
        )
    limit = SIGNED_LIMITS[nondet_call.type]
    integers = [int(n) + d for d in (0, 1, -1) for n in constants.numbers if 4 < abs(n) < limit - 1]
    large = [n for n in (17, 50, -20, 100, -100, 300, 1000, -1000, 70000) if abs(n) < limit]
    small = (0, 1, 2, 3, -1, 4, 1, 5, 2, -2, 6, 7, 3, -5, 10)
    return Domain(points=mix_weighted((integers, 60), (small, 120), (large, 36), ((limit - 1, -limit), 4)))


def mix_weighted(
    *groups: tuple[tuple[Value, ...] | list[int] | list[float] | list[str], int],
) -> tuple[Value, ...]:
    return tuple(value for values, count in groups for value in islice(cycle(values), count))


def build_domain_sequence(nondet_call: NondetCall, requirements: InputRequirements) -> list[Domain]:
    """Return the domains for `nondet_call`, from the narrowest to the widest."""
    if nondet_call.type == "boolean":
        return [Domain(0, 1)]
    generate_domains = {
        "String": _generate_string_domains,
        "char": _generate_char_domains,
        "float": _generate_real_domains,
        "double": _generate_real_domains,
    }.get(nondet_call.type, _generate_integer_domains)
    domains: list[Domain] = []
    for domain in generate_domains(nondet_call, requirements):
        if not domains or (
            domain.size > domains[-1].size
            and not (nondet_call.is_havoc and domain.size > _MAX_HAVOC_DOMAIN_SIZE)
        ):
            domains.append(domain)
    return domains


def build_constant_domain(nondet_call: NondetCall, narrowest: Domain) -> Domain:
    """Return one value for `nondet_call`: zero for a havoc value, which ends loops, and a non-zero one for
    an input.
    """
    if nondet_call.is_havoc or nondet_call.type == "String":
        return narrowest.restrict_to_zero()
    return Domain(points=(narrowest.get_value(min(1, narrowest.size - 1)),))


def _take_distinct(count: int, *values: Value) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(values))[:count]


def _generate_integer_domains(nondet_call: NondetCall, requirements: InputRequirements) -> Iterator[Domain]:
    limit, floor = (
        SIGNED_LIMITS[nondet_call.type],
        -math.inf if requirements.floor is None else requirements.floor,
    )
    required_values = [
        v for v in map(int, requirements.values) if v >= floor and not (requirements.costly and abs(v) > 1000)
    ]
    extremes = (
        []
        if requirements.costly or nondet_call.name is None
        else [v for v in (limit - 1, -limit) if v >= floor]
    )
    extremes = [] if requirements.ceiling is not None else extremes
    for low, high in _RANGES:
        low = max(low, -limit, -limit if requirements.floor is None else requirements.floor)
        high = min(
            high + max(low, 0), limit - 1, limit if requirements.ceiling is None else requirements.ceiling
        )
        if requirements.costly and high - max(low, 0) > _COSTLY_LIMIT:
            return
        extras = [v for v in required_values if not low <= v <= high][:_MAX_EXTRAS]
        if nondet_call.name is None and extras and high - low + 1 + len(extras) > _MAX_POINTS:
            extras = []
        for count in range(0 if high - low <= 1 else len(extras), len(extras) + 1):
            edges = [v for v in extremes if high >= 8 and not low <= v <= high]
            yield _merge_adjacent_points(low, high, {*extras[:count], *edges})


def _merge_adjacent_points(low: int, high: int, points: set[int]) -> Domain:
    while low - 1 in points:
        low -= 1
    while high + 1 in points:
        high += 1
    return Domain(low, high, tuple(sorted(point for point in points if not low <= point <= high)))


def _generate_real_domains(nondet_call: NondetCall, requirements: InputRequirements) -> Iterator[Domain]:
    floor = -math.inf if requirements.floor is None else requirements.floor - 0.95 * (requirements.floor > 0)
    usable = [v for v in map(float, (0, 1, *requirements.values, *_PLAIN_REALS)) if not v < floor]
    usable = [v for v in usable if abs(v) <= 1000 or not requirements.costly]
    usable = usable or [float(math.ceil(floor) + step) for step in range(_MAX_POINTS)]
    for count in range(2, _MAX_POINTS + 1):
        yield Domain(points=_take_distinct(count, *usable))
    magnitude = max((abs(v) for v in map(float, requirements.values) if abs(v) <= 400), default=1.0)
    for low, high in _RANGES:
        step = next((step for step in _STEPS if high * step >= magnitude), None)
        if high >= 8 and step and not (requirements.costly and high * step > _COSTLY_LIMIT):
            yield Domain(low if requirements.floor is None else max(low, requirements.floor), high, step=step)


def _generate_char_domains(nondet_call: NondetCall, requirements: InputRequirements) -> Iterator[Domain]:
    for count in range(2, _MAX_POINTS + 1):
        yield Domain(points=_take_distinct(count, *requirements.values, *map(ord, DEFAULT_STRING_PARTS)))
    for low, high in _CHAR_RANGES:
        extras = [v for v in requirements.values if not low <= int(v) <= high and nondet_call.name]
        yield Domain(low, high, tuple(extras[:_MAX_EXTRAS]))


def _generate_string_domains(nondet_call: NondetCall, requirements: InputRequirements) -> Iterator[Domain]:
    def build_domain(count: int, parts: int) -> Domain:
        return Domain(
            points=_take_distinct(count, *requirements.values, *DEFAULT_STRING_PARTS), max_parts=parts
        )

    value_count = min(max(len(requirements.values), 3), _MAX_POINTS + 3)
    yield from (build_domain(count, 1) for count in range(1, min(value_count, 6) + 1))
    for parts in range(2, _MAX_PARTS + 1):
        yield from (build_domain(count, parts) for count in range(3, max(value_count, 4) + 1))
