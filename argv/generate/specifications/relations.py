"""Generalizes a test's assertion to a relation between the operands and the result of one call."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from argv.generate.specifications.expressions import Expression
from argv.tasks.records import RECEIVER_SLOT, RESULT_SLOT, format_argument_slot


class Relation(Struct, frozen=True):
    """`condition` held after `call`, whose arguments show the overload. See `AuthorStatement`."""

    call: Expression
    condition: Expression
    is_conjecture: bool
    line: int
    quote: str


def generalize_assertion(
    condition: Expression, earlier_calls: Iterable[Expression]
) -> Iterator[tuple[Expression, Expression, bool]]:
    """Yield the first three fields of each `Relation`. `earlier_calls` are statements on local objects."""
    parts = list(dict.fromkeys(condition.iter_subexpressions()))
    for call in (part for part in parts if part.kind in ("call", "new")):
        if generalized := _generalize_result(condition, call):
            yield call, *generalized
    for call in earlier_calls:
        if call.operands[0] in parts and any(argument in parts for argument in call.operands[1:]):
            generalized_condition = condition.substitute(_assign_slots(call))
            if _is_closed(generalized_condition):
                yield call, generalized_condition, True


def _assign_slots(call: Expression) -> dict[Expression, Expression]:
    names = [RECEIVER_SLOT, *map(format_argument_slot, range(len(call.operands) - 1))]
    return {
        operand: Expression("slot", name)
        for name, operand in reversed(list(zip(names, call.operands, strict=True)))
        if operand.kind != "class" and operand.type_name != "null"
    }


def _generalize_result(condition: Expression, call: Expression) -> tuple[Expression, bool] | None:
    """An operand of `call` must recur in `condition`; otherwise the assertion is only an example."""
    slots, result = _assign_slots(call), Expression("slot", RESULT_SLOT)
    generalized = condition.substitute(slots | {call: result})
    parts = list(generalized.iter_subexpressions())
    recurring = {operand: slot for operand, slot in slots.items() if slot in parts}
    if not recurring or not _is_closed(generalized):
        return None
    calls = [part for part in parts if part.kind in ("call", "new")]
    repetition = (call.text, tuple(slots.get(operand, operand) for operand in call.operands)[1:])
    if any((other.text, other.operands[1:]) == repetition for other in calls):
        return None  # it compares two results for the same arguments
    constants = [o for o in call.operands[1:] if o.kind == "literal" and o not in recurring]
    if constants and not calls:  # as in `assertEquals("a", removeStart("a", ""))`
        variables = {operand: slot for operand, slot in slots.items() if operand not in constants}
        repeated_call = replace(call, operands=tuple(variables.get(o, o) for o in call.operands))
        return generalized.substitute({result: repeated_call}), True
    is_round_trip = any(result in other.operands[1:] for other in calls)
    other_operands = [operand for operand in generalized.operands if operand != result]
    is_comparison = (
        generalized.text == "equals"
        and [operand.text for operand in other_operands] == [call.text]  # as in `gcd(a, b)` and `gcd(b, a)`
        and result not in other_operands[0].iter_subexpressions()
    )
    arguments = call.operands[1:]
    is_general = (
        call.kind == "call"
        and (is_round_trip or is_comparison)
        and bool(arguments)
        and len(set(arguments)) == len(arguments)
        and all(argument in recurring for argument in arguments)
        and not any(part.kind == "literal" for part in parts)
    )
    return generalized, not is_general


def _is_closed(condition: Expression) -> bool:
    """Return whether `condition` has no unknown value, and does not compare with an expected literal."""
    is_example = condition.text == "equals" and any(o.kind == "literal" for o in condition.operands)
    is_tautology = len(condition.operands) == 2 and condition.operands[0] == condition.operands[1]
    has_variable = any(part.kind == "variable" for part in condition.iter_subexpressions())
    return not (has_variable or (condition.kind == "operator" and (is_example or is_tautology)))
