"""Program points: an assertion site with the terms and constants that a condition there can use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from argv.java.assertion_sites import AssertionSite
from argv.java.declarations import TYPE_DECLARATIONS, get_name, has_modifier
from argv.java.identifiers import find_identifiers
from argv.java.literals import Number, find_numeric_literals, parse_number
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_TYPES
from argv.java.scopes import Variable, find_visible_variables, get_parameters
from argv.java.syntax import find_enclosing, get_named_children, get_single_line_text, get_text
from argv.oracles.candidate import PreStateValue
from argv.oracles.class_index import ClassIndex, find_assignment_targets, get_arguments, get_return_type
from argv.oracles.terms import Role, Term, expand_term

_MAX_VARIABLES = 10
_MAX_QUERIES = 4
_MAX_CALLEES = 4
_MAX_CONSTANTS = 12  # for each method
_IMMUTABLE_TYPES = (*PRIMITIVE_TYPES, "String", *BOX_BY_PRIMITIVE.values())
_ACCUMULATOR_WEIGHT, _TEMPORARY_WEIGHT = 0.8, 0.55


class HarnessCall(NamedTuple):
    """`result = receiver.method(arguments)` in `main`. The receiver of a static method is its class."""

    method: Node
    receiver: Term
    arguments: list[Term]
    result: Term | None

    def format_call(self, *arguments: str, method: Node | None = None) -> str:
        return f"{self.receiver.text}.{get_name(method or self.method)}({', '.join(arguments)})"


class ProgramPoint(NamedTuple):
    site: AssertionSite
    classes: ClassIndex
    scope: dict[str, Term]  # the usable variables, by name
    terms: list[Term]  # those variables, the terms derived from them, and pre-state values
    call: HarnessCall | None  # the statement before a site in `main`
    methods: list[Node]  # the code that an assertion here is about

    @property
    def output_terms(self) -> list[Term]:
        return [term for term in self.terms if term.role != "input"]

    def find_constants(self) -> dict[Number, str | None]:
        """Return the numbers in `methods`, each with the name of a constant that the site can use for it."""
        constants: dict[Number, str | None] = {0: None, 1: None, -1: None}
        for method in self.methods:
            constants |= dict.fromkeys(find_numeric_literals(method)[:_MAX_CONSTANTS])
            names = find_identifiers(method)
            for variable in find_visible_variables(method).values():
                is_used_constant = variable.name in names and variable.is_final
                if is_used_constant and variable.value and (number := parse_number(variable.value)):
                    constants[number] = None if self.site.in_main or abs(number) == 1 else variable.name
        return constants

    def find_queries(self) -> list[Node]:
        """Return the pure methods that can be called on the receiver of `call`."""
        if self.call is None:
            return []
        queries = self.classes.find_queries(self.call.receiver.type, self.site.stub)
        return [query for query in queries if self.call.receiver.variables or has_modifier(query, "static")]


def get_parameter_types(method: Node) -> list[str]:
    return [parameter.type for parameter in get_parameters(method)]


def build_program_point(site: AssertionSite, classes: ClassIndex) -> ProgramPoint:
    entries = [site.method]
    if site.in_main:
        entries = classes.call_graph.find_callees(site.previous_statement) if site.previous_statement else []
    methods = [method for entry in entries for method in classes.call_graph.find_reachable(entry)][
        :_MAX_CALLEES
    ]
    variables = _find_usable_variables(site, classes, methods)
    scope = {
        v.name: Term(
            v.name,
            v.type,
            _get_role(v, site, classes, methods),
            frozenset([v.name]),
            weight=_get_weight(v, site),
        )
        for v in variables
    }
    point = ProgramPoint(site, classes, scope, [], _parse_harness_call(site, scope, classes), methods)
    values = [*scope.values(), *_build_query_terms(point)]
    if site.result_name:
        values.insert(
            0, Term(site.result_name, get_return_type(site.method), "output", frozenset([site.result_name]))
        )
    getter_calls = {
        v.name: get_single_line_text(v.value)
        for v in variables
        if v.value and v.declaration in site.observers
    }
    terms = [
        term
        for value in values
        for term in expand_term(value, classes, site.stub)
        if not term.text.startswith(tuple(getter_calls.values()))
    ]
    parameter_names = {variable.name for variable in variables if variable.kind == "parameter"}
    reassigned_parameters = parameter_names.intersection(map(get_text, find_assignment_targets(site.method)))
    for term in [
        term for term in terms if term.role == "state" and reassigned_parameters.isdisjoint(term.variables)
    ]:
        name = term.text.partition(".")[0]
        expression = getter_calls[name] + term.text.removeprefix(name) if name in getter_calls else term.text
        terms += _build_pre_state_terms(term, expression, site)
    return point._replace(terms=terms)


def _find_usable_variables(site: AssertionSite, classes: ClassIndex, methods: list[Node]) -> list[Variable]:
    """Return the variables that the code uses, first those in the statements next to `site`."""
    visible = find_visible_variables(site.stub)
    if owner := find_enclosing(site.method, *TYPE_DECLARATIONS):
        visible = {field.name: field for field in reversed(classes.get_fields(get_name(owner)))} | visible
    adjacent_nodes = filter(None, (site.previous_statement, site.return_statement, *site.observers))
    adjacent_names = set().union(*map(find_identifiers, adjacent_nodes))
    used_names = set().union(*map(find_identifiers, [site.method, *methods]))
    variables = [
        variable
        for variable in visible.values()
        if variable.name in used_names and variable.is_usable_at(site.stub) and _is_readable(variable, site)
        if variable.name in adjacent_names or not (site.in_main and _is_assumed(variable))
    ]
    return sorted(variables, key=lambda v: (v.name not in adjacent_names, v.kind == "field"))[:_MAX_VARIABLES]


def _is_assumed(variable: Variable) -> bool:
    """Return whether `variable` only controls the harness: a size, a step count or a switch case."""
    following = variable.declaration.next_named_sibling
    return following is not None and get_text(following).startswith("Verifier.assume(")


def _is_readable(variable: Variable, site: AssertionSite) -> bool:
    if variable.kind == "field":
        is_static = has_modifier(variable.declaration, "static")
        is_constant = is_static and variable.is_final and variable.type in _IMMUTABLE_TYPES
        return not is_constant and (is_static or not has_modifier(site.method, "static"))
    if variable.declaration.type == "local_variable_declaration" and variable.value is None:
        targets = find_assignment_targets(site.method)
        return any(
            get_text(node) == variable.name and node.end_byte < site.stub.start_byte for node in targets
        )
    return not (site.in_main and variable.kind == "parameter")


def _get_role(variable: Variable, site: AssertionSite, classes: ClassIndex, methods: list[Node]) -> Role:
    is_immutable, statement = variable.type in _IMMUTABLE_TYPES, site.previous_statement
    if site.in_main and variable.kind != "field":
        if statement is None or not methods:
            return "input"
        if variable.declaration in site.observers:
            return "output" if methods[0].type == "constructor_declaration" else "state"
        if variable.declaration == statement or variable.name in map(
            get_text, find_assignment_targets(statement)
        ):
            return "output"
        may_change = variable.name in find_identifiers(statement) and not is_immutable
        return "state" if may_change and not classes.is_pure_expression(statement) else "input"
    if variable.kind == "local":
        return "input" if variable.value and "Verifier." in get_text(variable.value) else "output"
    if variable.kind == "field" and site.method.type == "constructor_declaration":
        return "output"
    writers = methods if variable.kind == "field" else [site.method]
    targets = {get_text(node) for method in writers for node in find_assignment_targets(method)}
    is_assigned = variable.name in targets or (
        variable.kind == "field" and f"this.{variable.name}" in targets
    )
    return "state" if is_assigned or not (is_immutable or classes.is_pure(site.method)) else "input"


def _get_weight(variable: Variable, site: AssertionSite) -> float:
    is_returned = site.return_statement is not None and (
        get_text(get_named_children(site.return_statement)[0]) == variable.name
    )
    if site.in_main or is_returned or variable.kind == "field":
        return 1.0
    if variable.kind == "parameter":
        return _TEMPORARY_WEIGHT if variable.type in _IMMUTABLE_TYPES else 1.0
    is_assigned = variable.name in map(get_text, find_assignment_targets(site.method))
    return _ACCUMULATOR_WEIGHT if is_assigned or variable.type not in _IMMUTABLE_TYPES else _TEMPORARY_WEIGHT


def _build_pre_state_terms(term: Term, expression: str, site: AssertionSite) -> Iterator[Term]:
    if site.pre_state_offset is None or term.type not in PRIMITIVE_TYPES or term.text.endswith(".length"):
        return
    *owners, name = re.findall(r"[\w$]+", re.sub(r"\(.*?\)", "", term.text))
    name = re.sub(r"^(get|is|m|_+)(?=[A-Z])|^_+(?=.)", "", name)
    if term.is_size and len(owners) > 1:
        name = f"{owners[-1].removeprefix('get')}{name.title()}"
    placeholder = f"old${site.pre_state_offset}_{re.sub(r'[^A-Za-z0-9]', '_', term.text)}$"
    preferred_name = f"old{name[0].upper()}{name[1:]}"
    value = PreStateValue(placeholder, preferred_name, term.type, expression, site.pre_state_offset)
    yield Term(
        placeholder,
        term.type,
        "input",
        frozenset([placeholder]),
        pre_state=(value,),
        post_state_text=term.text,
    )


def _parse_harness_call(
    site: AssertionSite, scope: dict[str, Term], classes: ClassIndex
) -> HarnessCall | None:
    if not site.in_main or site.previous_statement is None:
        return None
    declarator = site.previous_statement.child_by_field_name("declarator")
    call = declarator.child_by_field_name("value") if declarator else site.previous_statement.named_child(0)
    if call is None or call.type != "method_invocation":
        return None
    receiver_node = call.child_by_field_name("object")
    receiver_text = get_single_line_text(receiver_node) if receiver_node else "Main"
    receiver = scope.get(receiver_text) or Term(receiver_text, receiver_text, "input", frozenset())
    argument_texts = list(map(get_single_line_text, get_arguments(call)))
    targets = [m for m in classes.get_methods(receiver.type) if m in classes.call_graph.resolve_call(call)]
    if not targets or not scope.keys() >= set(argument_texts):
        return None
    arguments = [scope[text] for text in argument_texts]
    method = min(targets, key=lambda target: get_parameter_types(target) != [a.type for a in arguments])
    return HarnessCall(method, receiver, arguments, scope.get(get_name(declarator)) if declarator else None)


def _build_query_terms(point: ProgramPoint) -> list[Term]:
    """Return the receiver's queries that take the call's leading arguments: `has(x)` for `add(x)`."""
    if (call := point.call) is None:
        return []
    terms, receiver, classes = [], call.receiver, point.classes
    for query in point.find_queries():
        types = [classes.resolve_member_type(receiver.type, name) for name in get_parameter_types(query)]
        arguments = call.arguments[: len(types)]
        is_applicable = 0 < len(types) == len(arguments) and all(
            name in (argument.type, "Object") for name, argument in zip(types, arguments, strict=True)
        )
        if is_applicable and query != call.method and get_name(query) != "equals":
            text = call.format_call(*(argument.text for argument in arguments), method=query)
            type_name = classes.resolve_member_type(receiver.type, get_return_type(query))
            variables = receiver.variables.union(*(argument.variables for argument in arguments))
            terms.append(Term(text, type_name, receiver.role, variables, calls_program=True))
    return terms[:_MAX_QUERIES]
