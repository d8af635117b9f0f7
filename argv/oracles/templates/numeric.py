"""Templates for conditions on numbers."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from argv.java.literals import Number, format_literal
from argv.java.primitives import FLOATING_POINT_TYPES
from argv.java.syntax import find_nodes, get_text
from argv.oracles.conditions import negate_condition
from argv.oracles.program_points import ProgramPoint
from argv.oracles.templates.interface import LikelyInvariant, NumericTemplate
from argv.oracles.terms import Term
from argv.oracles.traces import Column, Mask, Values

COMPARISONS: dict[str, Callable[[Values, Values | Number], Mask]] = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater,
    "<=": np.less_equal, ">=": np.greater_equal,
}  # fmt: skip
_DIRECTIONS = {"<": 1, "<=": 1, ">": -1, ">=": -1}
_COMBINING_EXPRESSIONS = ("binary_expression", "assignment_expression", "variable_declarator")
_SHUFFLE_OFFSET = 7  # rows: far enough to be in another run, near enough to be under the same bounds
_MIN_SHUFFLED_VIOLATION_RATE = 0.02
_COINCIDENCE_FACTOR = 0.4  # of the priority of an order that fails by more than one: no true one is near it
_MIN_DISTINCT_VALUES = 3
_MAX_CONSTANT = 100_000
_MAX_ADDENDS, _MAX_COEFFICIENT = 3, 1000


def format_comparison(term: Term, operator: str, constant: Number, constant_name: str | None = None) -> str:
    if constant == 0 and operator in ("==", "!=", ">") and term.text.endswith(".size()"):
        return f"{'' if operator == '==' else '!'}{term.text.removesuffix('size()')}isEmpty()"
    is_small_integer = term.type != "char" and float(constant).is_integer() and abs(constant) < 1e9
    literal = format_literal(constant, "int" if is_small_integer else term.type)
    return f"{term.text} {operator} {constant_name or literal}"


def _is_pre_state_of(other: Column, output: Column) -> bool:
    return other.term.post_state_text == output.term.text


def _are_comparable(first: Column, second: Column) -> bool:
    terms = (first.term, second.term)
    has_size_and_real = any(t.is_size for t in terms) and any(t.type in FLOATING_POINT_TYPES for t in terms)
    return (first.term.type == "char") == (second.term.type == "char") and not has_size_and_real


def _is_correlated(operator: str, output: Column, expected: Values) -> bool:
    """Return whether the relation fails between values of different runs, unlike one that ranges cause."""
    compare, rows = COMPARISONS[operator], output.is_defined
    holds = compare(output.values[rows], expected[rows])
    shuffled_holds = compare(np.roll(output.values[rows], _SHUFFLE_OFFSET), expected[rows])
    return bool(
        np.count_nonzero(holds & ~shuffled_holds) > _MIN_SHUFFLED_VIOLATION_RATE * np.count_nonzero(holds)
    )


def has_distinct_values(output: Column, rows: Mask) -> bool:
    return len(np.unique(output.values[rows & output.is_defined])) >= _MIN_DISTINCT_VALUES


class ConstantValue:
    """`queue.size() == 0`, `isOpen`: an output that has one value in all runs, as in a regression test"""

    def generate_invariants(self, output: Column) -> Iterator[LikelyInvariant]:
        term, values = output.term, np.unique(output.values[output.is_defined])
        if len(values) > 1 or not abs(value := float(values[0])) <= _MAX_CONSTANT or not value.is_integer():
            return
        if term.type == "boolean":
            text = term.text if value else negate_condition(term.text)
        else:
            text = format_comparison(term, "==", int(value))
        yield LikelyInvariant(text, output.values == value, (output,), 0.2, "constant value")


class ConstantBound:
    """`result >= 0`, `level <= MAX_LEVEL`, and `result == 0` in an implication"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        term, values, is_real = output.term, output.values, output.term.type in FLOATING_POINT_TYPES
        for constant, name in point.find_constants().items():
            if abs(constant) >= 2**31 or not (is_real or constant == int(constant)):
                continue
            if (term.is_size and constant < 0) or (term.type == "char" and constant <= 1):
                continue
            text = format_comparison(term, "==", constant, name)
            yield LikelyInvariant(
                text, values == constant, (output,), 0, "value", 0.6 if abs(constant) < 2 else 0.5
            )
            for operator in self._select_operators(term, constant, name):
                margin = (abs(constant) / 10 or 0.5) if is_real else int("=" not in operator)
                yield LikelyInvariant(
                    format_comparison(term, operator, constant, name),
                    COMPARISONS[operator](values, constant),
                    (output,),
                    0.5 if name or constant == 0 else 0.4,
                    "bound",
                    conditional_priority=0.5 if constant == 0 and operator == ">" else 0,
                    support=abs(values - constant) <= margin,
                    direction=_DIRECTIONS[operator],
                )

    def _select_operators(self, term: Term, constant: Number, name: str | None) -> tuple[str, ...]:
        if term.is_size:
            return (">",) if constant == 0 else ("<=",) if name else ()  # other limits are the harness's
        if constant == 0:
            return (">=", ">", "<=")
        if constant == 1:
            return ("<=",) if term.type in FLOATING_POINT_TYPES else ()
        return (">=",) if constant < 0 else ("<=", "<", ">=")


class NotNaN:
    """`!Double.isNaN(result)`"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        if output.term.type in FLOATING_POINT_TYPES:
            text = f"!{output.term.type.title()}.isNaN({output.term.text})"
            yield LikelyInvariant(text, ~np.isnan(output.values), (output,), 0.35, "not NaN")


class Order:
    """`result.size() <= items.size()`, `index < text.length()`, `count >= oldCount`"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        for other in (operand for operand in operands if _are_comparable(output, operand)):
            is_pre_state = _is_pre_state_of(other, output)
            priority = self._get_priority(output, other, point)
            difference = abs(output.values - other.values)
            for operator, direction in _DIRECTIONS.items():
                holds = COMPARISONS[operator](output.values, other.values)
                is_tight = difference <= int("=" not in operator)
                if (holds & ~is_tight).any() and (
                    is_pre_state or _is_correlated(operator, output, other.values)
                ):
                    is_far_violation = ~holds & (difference > 1) & output.is_defined & other.is_defined
                    is_coincidence = not is_pre_state and is_far_violation.any()
                    yield LikelyInvariant(
                        f"{output.term.text} {operator} {other.term.text}",
                        holds,
                        (output, other),
                        _COINCIDENCE_FACTOR * priority if is_coincidence else priority,
                        "order",
                        support=is_tight & ((other.values != 0) | is_pre_state),
                        direction=direction,
                    )

    def _get_priority(self, output: Column, other: Column, point: ProgramPoint) -> float:
        """An order between quantities that the code never combines is probably a coincidence."""
        terms = (output.term, other.term)
        if _is_pre_state_of(other, output):
            return 0.62
        if all(term.is_size for term in terms):
            return 0.62 if len({term.text.endswith(".length()") for term in terms}) == 1 else 0.15
        if output.term.text.startswith("result") and output.term.text.isidentifier():
            return 0.55
        expressions = (
            node for method in point.methods for node in find_nodes(method, *_COMBINING_EXPRESSIONS)
        )
        texts = (get_text(expression) for expression in expressions)
        patterns = [re.compile(rf"(?<![\w.]){re.escape(term.text)}(?![\w.])") for term in terms]
        return 0.55 if any(all(pattern.search(text) for pattern in patterns) for text in texts) else 0.15


class Offset:
    """`result.length == values.length`, `size == oldSize + 1`"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        for other in (operand for operand in operands if _are_comparable(output, operand)):
            is_pre_state = _is_pre_state_of(other, output)
            for offset, suffix in ((0, ""), (1, " + 1"), (-1, " - 1")):
                holds = output.values == other.values + offset
                is_plausible = is_pre_state or (
                    has_distinct_values(output, holds) and _is_correlated("==", output, other.values + offset)
                )
                if is_plausible:
                    priority = 0.8 if is_pre_state else 0.7 if offset or output.term.is_size else 0.55
                    text = f"{output.term.text} == {other.term.text}{suffix}"
                    yield LikelyInvariant(text, holds, (output, other), priority, "offset", priority)
            if is_pre_state:
                text = f"{output.term.text} <= {other.term.text} + 1"
                holds, is_tight = output.values <= other.values + 1, output.values == other.values + 1
                yield LikelyInvariant(text, holds, (output, other), 0.55, "growth", 0, is_tight, direction=1)


class BinaryOperation:
    """`total == oldTotal + amount`, `result == Math.max(a, b)`"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        for left, right in combinations(
            [operand for operand in operands if _are_comparable(output, operand)], 2
        ):
            a, b, x, y = left.term.text, right.term.text, left.values, right.values
            operations = {
                f"{a} + {b}": x + y, f"{a} - {b}": x - y, f"{b} - {a}": y - x, f"{a} * {b}": x * y,
                f"Math.min({a}, {b})": np.minimum(x, y), f"Math.max({a}, {b})": np.maximum(x, y),
            }  # fmt: skip
            for expression, expected in operations.items():
                holds = output.values == expected
                needs_both = holds.mean() > 0.2 and all(
                    has_distinct_values(output, holds & (expected != operand)) for operand in (x, y)
                )
                if needs_both:
                    text = f"{output.term.text} == {expression}"
                    yield LikelyInvariant(text, holds, (output, left, right), 0.8, "arithmetic", 0.75)


class LinearCombination:
    """`result.length() == 2 * data.length + 1`, with integer coefficients from least squares"""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        inputs = [
            operand
            for operand in operands
            if operand.term.role == "input" and operand.term.type in ("int", "long", "short", "byte")
            if operand.is_defined[output.is_defined].all()
        ]
        if output.term.type in (*FLOATING_POINT_TYPES, "char") or not inputs:
            return
        matrix = np.array([*(operand.values for operand in inputs), np.ones_like(output.values)]).T
        rows = output.is_defined & (abs(matrix).max(axis=1) < 2**15) & (abs(output.values) < 2**25)
        if not has_distinct_values(output, rows):
            return
        coefficients = np.rint(np.linalg.lstsq(matrix[rows], output.values[rows], rcond=None)[0])
        used_inputs = [operand for factor, operand in zip(coefficients, inputs, strict=False) if factor]
        names = [*(f" * {operand.term.text}" for operand in inputs), ""]
        addends = [f"{int(factor)}{name}" for factor, name in zip(coefficients, names, strict=True) if factor]
        if used_inputs and len(addends) <= _MAX_ADDENDS and 1 < abs(coefficients).max() <= _MAX_COEFFICIENT:
            expression = re.sub(r"(?<![\w$])1 \* ", "", " + ".join(addends)).replace("+ -", "- ")
            holds = matrix @ coefficients == output.values
            text = f"{output.term.text} == {expression}"
            yield LikelyInvariant(text, holds, (output, *used_inputs), 0.75, "linear combination")


NUMERIC_TEMPLATES: tuple[NumericTemplate, ...] = (
    ConstantBound(),
    NotNaN(),
    Order(),
    Offset(),
    BinaryOperation(),
    LinearCombination(),
)
