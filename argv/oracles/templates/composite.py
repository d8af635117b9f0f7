"""Templates that combine likely invariants: ranges, implications and equivalences."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from argv.oracles.conditions import format_operand, join_conditions, negate_condition
from argv.oracles.settings import OracleSettings
from argv.oracles.templates.interface import LikelyInvariant
from argv.oracles.templates.numeric import COMPARISONS, format_comparison, has_distinct_values
from argv.oracles.traces import Column, Mask, Trace, Values

_MAX_PREMISES = 64
_MAX_COMPARED_INPUTS = 4
_MIN_EXPLAINED_FRACTION = 0.25  # of the rows outside a premise, in which the consequence must fail
_NEAR_MISS_FACTOR = 0.65  # of the priority: among many pairs, some nearly hold by chance
_MIN_CONFIDENCE = 6  # violations expected if premise and consequence were independent, for each one seen


def generate_boolean_invariants(column: Column, trace: Trace) -> Iterator[LikelyInvariant]:
    """Yield the boolean term of `column` and its negation."""
    term, holds, info = column.term, column.values != 0, column.term.predicate
    negation = negate_condition(term.text)
    if info is None:
        priority = 0.7 if term.role == "state" and column.term.calls_program else 0.0
        yield LikelyInvariant(term.text, holds, (column,), priority, "boolean value", 0.7)
        yield LikelyInvariant(negation, ~holds, (column,), priority, "boolean value", 0.7)
        return
    support = next(
        (other.values == 0 for other in trace.columns if other.term.text == info.vacuity_condition), None
    )
    conditional_priority = 0 if info.is_branch_condition else 0.85 * max(min(info.priority, 0.75), 0.6)
    yield LikelyInvariant(
        term.text, holds, (column,), info.priority, info.template_name, conditional_priority, support
    )
    conditional_priority = conditional_priority if info.is_premise and info.priority < 0.5 else 0
    yield LikelyInvariant(
        negation, ~holds, (column,), info.negated_priority, info.template_name, conditional_priority
    )


class Range:
    """`percent >= 0 && percent <= 100`"""

    def combine_invariants(self, invariants: Sequence[LikelyInvariant]) -> Iterator[LikelyInvariant]:
        bounds = [invariant for invariant in invariants if invariant.direction]
        for lower, upper in product(bounds, repeat=2):
            column, holds = lower.columns[0], lower.holds & upper.holds
            is_range = lower.direction < 0 < upper.direction and column is upper.columns[0]
            if is_range and len(np.unique(column.values[holds & column.is_defined])) > 1:
                weaker, stronger = sorted((lower.priority, upper.priority))
                priority = weaker + min(0.3 * stronger, 0.5 * weaker)
                text = join_conditions("&&", lower.text, upper.text)
                yield LikelyInvariant(text, holds, lower.columns + upper.columns, priority, "range")


class Implication:
    """`!result || size == oldSize + 1`, or `result == items.isEmpty()` if the converse holds too"""

    def __init__(self, trace: Trace, settings: OracleSettings) -> None:
        self._trace, self._settings = trace, settings

    def combine_invariants(self, invariants: Sequence[LikelyInvariant]) -> Iterator[LikelyInvariant]:
        """Yield the pairs in which the premise explains where the consequence holds."""
        consequences, premises = [i for i in invariants if i.conditional_priority], self._select_premises()
        if not consequences or not premises:
            return
        in_case = np.array([premise.is_supported for premise in premises])
        defined = np.array([consequence.is_defined for consequence in consequences])
        violated = defined & ~np.array([consequence.holds for consequence in consequences])

        def count_rows(masks: Mask) -> Values:
            """Return, for each premise and each of `masks`, the number of rows in both."""
            return (in_case.astype(np.float32) @ masks.T.astype(np.float32)).astype(np.float64)

        row_counts, violation_counts = count_rows(defined), count_rows(violated)
        other_row_counts = np.maximum(defined.sum(axis=1) - row_counts, 1)
        explained_fractions = (violated.sum(axis=1) - violation_counts) / other_row_counts
        is_likely = (
            (row_counts >= self._settings.min_sample_count)
            & (violation_counts <= self._settings.max_violation_rate * row_counts)
            & (row_counts * explained_fractions >= _MIN_CONFIDENCE * (1 + violation_counts))
            & (count_rows(np.array([consequence.is_supported for consequence in consequences])) > 0)
        )
        for i, j in zip(*np.nonzero(is_likely), strict=True):
            premise, consequence = premises[i], consequences[j]
            if _are_logically_related(premise, consequence) or _is_coincidence(premise, consequence):
                continue
            priority = consequence.conditional_priority * premise.conditional_priority
            priority *= _NEAR_MISS_FACTOR if violation_counts[i, j] else 1
            columns = consequence.columns + premise.columns
            if (
                explained_fractions[i, j] >= 1 - self._settings.max_violation_rate
                and len(consequence.columns) == 1
            ):
                sides = [consequence.text, premise.text]
                is_negated = consequence.text.startswith("!") or " != " in consequence.text
                text = " == ".join(format_operand(negate_condition(s) if is_negated else s) for s in sides)
                yield LikelyInvariant(
                    text, consequence.holds == premise.holds, columns, 1.1 * priority, "equivalence"
                )
            if consequence.subject.type != "boolean" and explained_fractions[i, j] < _MIN_EXPLAINED_FRACTION:
                continue
            sides = [negate_condition(premise.text), consequence.text]
            text = join_conditions(
                "||", *(sides[::-1] if consequence.text.lstrip("!").isidentifier() else sides)
            )
            priority *= 0.6 + 0.4 * float(explained_fractions[i, j])
            yield LikelyInvariant(text, consequence.holds | ~premise.holds, columns, priority, "implication")

    def _select_premises(self) -> list[LikelyInvariant]:
        """Return one premise for each distinct case, by descending `conditional_priority`."""
        premises: dict[bytes, LikelyInvariant] = {}
        for premise in sorted(self._generate_premises(), key=lambda premise: -premise.conditional_priority):
            if (
                self._settings.min_case_fraction
                < premise.is_supported.mean()
                < 1 - self._settings.min_case_fraction
            ):
                premises.setdefault(premise.is_supported.tobytes() + premise.subject.role.encode(), premise)
        return list(premises.values())[:_MAX_PREMISES]

    def _generate_premises(self) -> Iterator[LikelyInvariant]:
        numeric_inputs = []
        for column in self._trace.columns:
            term, info = column.term, column.term.predicate
            if term.type == "boolean" and (info is None or info.is_premise):
                priority = 1.0 if (info and info.is_branch_condition) or term.text.isidentifier() else 0.9
                for invariant in generate_boolean_invariants(column, self._trace):
                    yield invariant._replace(conditional_priority=priority * term.weight, support=None)
            elif term.type not in ("boolean", "char") and term.role == "input":
                numeric_inputs += [] if term.pre_state else [column]
                for operator in ("==", ">") if term.is_size else COMPARISONS:
                    holds = COMPARISONS[operator](column.values, 0)
                    priority = 0.8 if term.is_size else 0.65
                    yield LikelyInvariant(
                        format_comparison(term, operator, 0), holds, (column,), 0, "", priority
                    )
        for left, right in combinations(numeric_inputs[:_MAX_COMPARED_INPUTS], 2):
            if (left.term.type, left.term.is_size) == (right.term.type, right.term.is_size):
                for operator, compare in COMPARISONS.items():
                    text = f"{left.term.text} {operator} {right.term.text}"
                    yield LikelyInvariant(text, compare(left.values, right.values), (left, right), 0, "", 0.6)


def _is_coincidence(premise: LikelyInvariant, consequence: LikelyInvariant) -> bool:
    """Return whether `consequence` relates variables that take too few values under `premise` to show it."""
    output, *operands = consequence.columns
    is_relation = bool(operands) and not operands[0].term.pre_state
    return is_relation and not has_distinct_values(output, premise.is_supported & consequence.holds)


def _are_logically_related(premise: LikelyInvariant, consequence: LikelyInvariant) -> bool:
    """Return whether both read the same output, so that the implication may be a tautology."""
    subject = consequence.subject
    return any(
        column.term.role != "input" and not column.term.variables.isdisjoint(subject.variables)
        for column in premise.columns
    )
