"""Templates for conditions on objects, strings and collections."""

import re
from collections.abc import Iterator
from itertools import permutations

from tree_sitter import Node

from argv.java.declarations import erase_type
from argv.java.literals import find_text_literals, quote_literal
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_BY_BOX, PRIMITIVE_TYPES
from argv.java.scopes import get_parameters, is_reference
from argv.java.syntax import (
    Edit,
    apply_edits,
    find_nodes,
    get_required_child,
    get_single_line_text,
    get_text,
    strip_parentheses,
)
from argv.oracles.class_index import ClassIndex
from argv.oracles.conditions import parse_expression
from argv.oracles.program_points import ProgramPoint
from argv.oracles.templates.interface import PredicateTemplate
from argv.oracles.terms import COLLECTION_TYPE, MAP_TYPE, PredicateInfo, Term, build_predicate

_VALUE_TYPES = ("String", "BigInteger", "BigDecimal", "Optional", *PRIMITIVE_BY_BOX)
_MAX_ENUM_CONSTANTS = 4
_MAX_LITERALS, _MAX_LITERAL_LENGTH = 3, 12
_MAX_BRANCH_CONDITIONS, _MAX_BRANCH_CONDITION_LENGTH = 6, 60


def format_equality(term: Term, other_text: str, classes: ClassIndex) -> str:
    """Return the condition that `term` equals `other_text` by value, or "" if its type cannot compare so."""
    type_name = erase_type(term.type)
    if term.type in PRIMITIVE_TYPES or classes.get_enum_constants(term.type):
        return f"{term.text} == {other_text}"
    if term.type.endswith("[]"):
        return f"java.util.Arrays.equals({term.text}, {other_text})" if term.type.count("[") == 1 else ""
    if type_name in classes.declarations:
        has_equals = classes.has_pure_method(type_name, "equals")
    else:
        has_equals = type_name in _VALUE_TYPES or bool(re.fullmatch(r"\w*(List|Set|Map)", type_name))
    return f"{term.text}.equals({other_text})" if has_equals else ""


def _get_type_arguments(term: Term, container_type: re.Pattern[str], classes: ClassIndex) -> list[str]:
    """Return the erased type arguments of `term` if it is a JDK container of `container_type`."""
    type_name = erase_type(term.type)
    if type_name in classes.declarations or not container_type.fullmatch(type_name) or "<" not in term.type:
        return []
    arguments = erase_type(re.sub(r"\? (extends|super) |\w+\.", "", term.type.partition("<")[2][:-1]))
    return [argument.strip() for argument in arguments.split(",")]


def _find_elements(point: ProgramPoint, element_type: str, container: Term) -> Iterator[Term]:
    for term in point.terms:
        type_name = BOX_BY_PRIMITIVE.get(term.type, erase_type(term.type))
        is_derived = term.is_size or term.text.endswith("Value()") or term.pre_state
        if type_name == element_type and not is_derived and not term.text.startswith(container.text):
            yield term


def _iter_output_pairs(point: ProgramPoint) -> Iterator[tuple[Term, Term]]:
    """Yield each unordered pair of objects with an output, which comes first."""
    objects = [term for term in point.terms if term.type not in PRIMITIVE_TYPES]
    for (index, output), (other_index, other) in permutations(enumerate(objects), 2):
        if output.role != "input" and (other.role == "input" or index < other_index):
            yield output, other


class BranchCondition:
    """A condition on which the method branches, in the variables of the site. It is only a premise."""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        method, scope = point.site.method, point.scope
        if point.call:
            method = point.call.method
            scope = {p.name: a for p, a in zip(get_parameters(method), point.call.arguments, strict=False)}
        elif point.site.in_main:
            return
        branches = find_nodes(method, "if_statement", "ternary_expression")[:_MAX_BRANCH_CONDITIONS]
        for branch in branches:
            condition = strip_parentheses(get_required_child(branch, "condition"))
            if condition.type != "identifier" and point.classes.is_pure_expression(condition):
                yield from self._substitute_variables(condition, scope, point.site.in_main)

    def _substitute_variables(self, condition: Node, scope: dict[str, Term], in_main: bool) -> Iterator[Term]:
        text = get_single_line_text(condition)
        expression = parse_expression(text)
        names = [
            n for n in find_nodes(expression, "identifier") if is_reference(n) and get_text(n)[0].islower()
        ]
        calls = find_nodes(expression, "method_invocation")
        uses_receiver = find_nodes(expression, "this") or not all(
            c.child_by_field_name("object") for c in calls
        )
        if not names or len(text) > _MAX_BRANCH_CONDITION_LENGTH or (in_main and uses_receiver):
            return
        if all(get_text(name) in scope for name in names):
            operands, start = [scope[get_text(name)] for name in names], expression.start_byte
            edits = (
                Edit(n.start_byte - start, n.end_byte - start, t.text)
                for n, t in zip(names, operands, strict=True)
            )
            info = PredicateInfo("branch condition", 0, is_branch_condition=True)
            yield build_predicate(apply_edits(text, edits), info, *operands, is_null_safe=True)


class Membership:
    """`names.contains(name)`, `map.containsKey(key)`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for container in point.terms:
            for container_type, method_name in ((COLLECTION_TYPE, "contains"), (MAP_TYPE, "containsKey")):
                for element_type in _get_type_arguments(container, container_type, point.classes)[:1]:
                    for element in _find_elements(point, element_type, container):
                        may_be_removed = container.role == "state" and element.role == "input"
                        info = PredicateInfo("membership", 0.75, 0.65 if may_be_removed else 0)
                        text = f"{container.text}.{method_name}({element.text})"
                        yield build_predicate(text, info, container, element)


class MapEntry:
    """`value.equals(map.get(key))`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for map_term in point.terms:
            type_arguments = _get_type_arguments(map_term, MAP_TYPE, point.classes)
            for key in _find_elements(point, type_arguments[0], map_term) if type_arguments else ():
                for value in _find_elements(point, type_arguments[-1], map_term):
                    lookup = f"{map_term.text}.get({key.text})"
                    if value != key and value.type not in PRIMITIVE_TYPES:
                        text = format_equality(value, lookup, point.classes) or f"{value.text} == {lookup}"
                        yield build_predicate(text, PredicateInfo("map entry", 0.8), value, map_term, key)


class Inclusion:
    """`items.containsAll(result)`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for pair in _iter_output_pairs(point):
            views = [view for term in pair for view in self._get_collection_view(term, point.classes)]
            for (superset, element_type), (subset, other_type) in permutations(views, 2):
                if element_type == other_type:
                    info = PredicateInfo("inclusion", 0.8, vacuity_condition=f"{subset}.isEmpty()")
                    yield build_predicate(f"{superset}.containsAll({subset})", info, *pair)

    def _get_collection_view(self, term: Term, classes: ClassIndex) -> Iterator[tuple[str, str]]:
        for container_type, suffix in ((COLLECTION_TYPE, ""), (MAP_TYPE, ".keySet()")):
            for element_type in _get_type_arguments(term, container_type, classes)[:1]:
                yield term.text + suffix, element_type


class ObjectEquality:
    """`result.equals(name)`, `result == fallback`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for output, other in _iter_output_pairs(point):
            if erase_type(output.type) != erase_type(other.type) or output.type in PRIMITIVE_BY_BOX:
                continue
            if text := format_equality(output, other.text, point.classes):
                predicate = build_predicate(
                    text, PredicateInfo("equality", 0.55, is_premise=False), output, other
                )
                yield predicate._replace(calls_program=True)
            else:
                info = PredicateInfo("identity", 0.4, is_premise=False)
                yield build_predicate(
                    f"{output.text} == {other.text}", info, output, other, is_null_safe=True
                )


class Substring:
    """`result.endsWith(suffix)`, `text.contains(result)`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for pair in _iter_output_pairs(point):
            if all(term.type == "String" for term in pair):
                for whole, part in permutations(term.text for term in pair):
                    vacuity_condition = f"{part}.isEmpty() || {part}.equals({whole})"
                    for method_name, priority in (
                        ("startsWith", 0.75),
                        ("endsWith", 0.75),
                        ("contains", 0.7),
                    ):
                        info = PredicateInfo(
                            "substring", priority, is_premise=False, vacuity_condition=vacuity_condition
                        )
                        yield build_predicate(f"{whole}.{method_name}({part})", info, *pair)


class StringFormat:
    """`result.startsWith("<")`, `!result.contains(" ")`, with the literals of the code"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        literals = dict.fromkeys(
            literal
            for method in point.methods
            for literal in find_text_literals(method, "character_literal", "string_literal")
            if 0 < len(literal) <= _MAX_LITERAL_LENGTH
        )
        for output in (term for term in point.output_terms if term.type == "String"):
            for literal in list(literals)[:_MAX_LITERALS]:
                for method_name, priority in (
                    ("equals", 0),
                    ("startsWith", 0.5),
                    ("endsWith", 0.5),
                    ("contains", 0.45),
                ):
                    negated_priority = 0.5 if method_name == "contains" and len(literal) == 1 else 0
                    info = PredicateInfo("string format", priority, negated_priority, is_premise=False)
                    yield build_predicate(
                        f"{output.text}.{method_name}({quote_literal(literal)})", info, output
                    )


class EnumValue:
    """`state == State.OPEN`, in an implication"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for term in point.terms:
            for name in point.classes.get_enum_constants(term.type)[:_MAX_ENUM_CONSTANTS]:
                text = f"{term.text} == {term.type}.{name}"
                yield build_predicate(text, PredicateInfo("enum value", 0), term, is_null_safe=True)


class NonNull:
    """`result != null`"""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]:
        for term in (term for term in point.terms if term.type not in PRIMITIVE_TYPES):
            yield build_predicate(
                f"{term.text} != null", PredicateInfo("non-null", 0.3), term, is_null_safe=True
            )


OBJECT_TEMPLATES: tuple[PredicateTemplate, ...] = (
    BranchCondition(),
    Membership(),
    MapEntry(),
    Inclusion(),
    ObjectEquality(),
    Substring(),
    EnumValue(),
    NonNull(),
    StringFormat(),
)
