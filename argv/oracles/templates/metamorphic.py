"""Templates for metamorphic relations and contracts, which relate the harness's call to another."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations

from argv.java.declarations import erase_type, get_name, has_modifier
from argv.oracles.candidate import Authority
from argv.oracles.class_index import get_return_type
from argv.oracles.program_points import HarnessCall, ProgramPoint, get_parameter_types
from argv.oracles.templates.interface import PredicateTemplate
from argv.oracles.templates.name_contracts import find_name_contracts
from argv.oracles.templates.objects import format_equality
from argv.oracles.terms import PredicateInfo, Term, build_predicate

_SIGNED_TYPES = ("int", "long", "float", "double")
_MAX_SWAPS = 3


class _CallTemplate(ABC):
    """A template about the result of the harness's call."""

    name: str
    priority: float
    authority = Authority.INFERRED
    requires_pure_method = True

    @abstractmethod
    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        """Yield conditions; empty ones are ignored."""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        if (call := point.call) is None or (result := call.result) is None:
            return
        if self.requires_pure_method and not point.classes.is_pure(call.method):
            return
        # A call that returns its argument satisfies most relations trivially.
        unchanged = (
            format_equality(result, a.text, point.classes) for a in call.arguments if a.type == result.type
        )
        vacuity_condition = next(unchanged, "") if self.authority == Authority.INFERRED else ""
        info = PredicateInfo(
            self.name, self.priority, 0, self.authority, False, vacuity_condition=vacuity_condition
        )
        for condition in filter(None, self.generate_conditions(call, result, point)):
            yield build_predicate(condition, info, result, *call.arguments)._replace(calls_program=True)


def _iter_swapped_calls(call: HarnessCall) -> Iterator[str]:
    texts = [argument.text for argument in call.arguments]
    if (
        texts
        and call.receiver.variables
        and erase_type(call.arguments[0].type) == erase_type(call.receiver.type)
    ):
        yield f"{texts[0]}.{get_name(call.method)}({', '.join([call.receiver.text, *texts[1:]])})"
    pairs = [
        (i, j)
        for i, j in combinations(range(len(texts)), 2)
        if call.arguments[i].type == call.arguments[j].type
    ]
    for i, j in pairs[:_MAX_SWAPS]:
        yield call.format_call(*(texts[{i: j, j: i}.get(index, index)] for index in range(len(texts))))


def _iter_repeated_calls(call: HarnessCall, result: Term) -> Iterator[tuple[Term, str]]:
    """Yield the first operand of the result's type, and the call with `result` in its place."""
    if call.receiver.variables and erase_type(call.receiver.type) == erase_type(result.type):
        yield call.receiver, call._replace(receiver=result).format_call(*(a.text for a in call.arguments))
    elif operand := next((a for a in call.arguments if a.type == result.type != "boolean"), None):
        yield operand, call.format_call(*((result if a == operand else a).text for a in call.arguments))


class Symmetry(_CallTemplate):
    """`result == distance(b, a)`"""

    name, priority = "symmetry", 0.85

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        return (format_equality(result, swapped, point.classes) for swapped in _iter_swapped_calls(call))


class Antisymmetry(_CallTemplate):
    """`Integer.signum(result) == -Integer.signum(b.compareTo(a))`"""

    name, priority = "antisymmetry", 0.95

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        for swapped in _iter_swapped_calls(call):
            if result.type == "int" and "compare" in get_name(call.method).lower():
                yield f"Integer.signum({result.text}) == -Integer.signum({swapped})"
            elif result.type in _SIGNED_TYPES:
                yield f"{result.text} == -{swapped}"


class Idempotence(_CallTemplate):
    """`result.equals(normalize(result))`"""

    name, priority = "idempotence", 0.7

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        if not re.search(r"(?i)escape|(de|en)code|quote|crypt", get_name(call.method)):
            for _, repeated in _iter_repeated_calls(call, result):
                yield format_equality(result, repeated, point.classes)


class Involution(_CallTemplate):
    """`text.equals(reverse(result))`"""

    name, priority = "involution", 0.9

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        for operand, repeated in _iter_repeated_calls(call, result):
            yield format_equality(operand, repeated, point.classes)


class RoundTrip(_CallTemplate):
    """`text.equals(decode(result))`, `version.equals(Version.parse(result))`"""

    name, priority, requires_pure_method = "round trip", 1.0, False

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        for inverse in (query for query in point.find_queries() if query != call.method):
            types, return_type = get_parameter_types(inverse), get_return_type(inverse)
            for operand in (argument for argument in call.arguments if argument.type == return_type):
                for arguments in ([result], [result if a == operand else a for a in call.arguments]):
                    if types == [argument.type for argument in arguments]:
                        inverse_call = call.format_call(*(a.text for a in arguments), method=inverse)
                        yield format_equality(operand, inverse_call, point.classes)
            is_factory = has_modifier(inverse, "static") and return_type == call.receiver.type
            if is_factory and call.receiver.variables and types == [result.type]:
                factory_call = f"{erase_type(return_type)}.{get_name(inverse)}({result.text})"
                yield format_equality(call.receiver, factory_call, point.classes)


class Containment(_CallTemplate):
    """`result.contains(other)` for a union, and `other.contains(result)` for an intersection"""

    name, priority, requires_pure_method = "containment", 0.95, False

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        for operand in (term for term in (call.receiver, *call.arguments) if term.variables):
            for whole, part in ((result, operand), (operand, result)):
                for query in point.classes.find_queries(whole.type, point.site.stub):
                    is_applicable = list(map(erase_type, get_parameter_types(query))) == [
                        erase_type(part.type)
                    ]
                    if is_applicable and get_name(query) == "contains" and query != call.method:
                        yield f"{whole.text}.contains({part.text})"


class EqualsContract(_CallTemplate):
    """`equals` is consistent with `hashCode`, and `compareTo` with `equals`."""

    name, priority, authority = "contract of equals", 0.9, Authority.CONVENTION

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        if len(call.arguments) == 1 and call.receiver.variables:
            receiver, argument, name = call.receiver.text, call.arguments[0].text, get_name(call.method)
            if name == "equals" and point.classes.has_pure_method(call.receiver.type, "hashCode"):
                yield f"!{result.text} || {receiver}.hashCode() == {argument}.hashCode()"
            if name == "compareTo" and point.classes.has_pure_method(call.receiver.type, "equals"):
                yield f"({result.text} == 0) == {receiver}.equals({argument})"


class NameContract(_CallTemplate):
    """`result < 0 || values[result] == key` for a method named `indexOf`"""

    name, priority, authority, requires_pure_method = "name contract", 1.0, Authority.CONVENTION, False

    def generate_conditions(self, call: HarnessCall, result: Term, point: ProgramPoint) -> Iterator[str]:
        arguments = [(argument.type, argument.text) for argument in call.arguments]
        return find_name_contracts(get_name(call.method), arguments, (result.type, result.text))


METAMORPHIC_TEMPLATES: tuple[PredicateTemplate, ...] = (
    NameContract(),
    EqualsContract(),
    RoundTrip(),
    Containment(),
    Antisymmetry(),
    Symmetry(),
    Involution(),
    Idempotence(),
)
