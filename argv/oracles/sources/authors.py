"""The statements of the project's tests and Javadoc, which `generate` stored with the candidate."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from argv.java.assertion_sites import AssertionSite, find_stubs
from argv.java.call_graph import find_calls, get_callee_name
from argv.java.declarations import erase_type, get_name
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.scopes import resolve_variable
from argv.java.syntax import get_text, parse_leniently
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.class_index import ClassIndex, get_arguments
from argv.oracles.context import ProgramContext
from argv.tasks.records import RECEIVER_SLOT, RESULT_SLOT, AuthorStatement, format_argument_slot

_LITERAL_OR_SLOT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w$])(\$\w+)""")
_NULL_ARGUMENT_PRIORITY = 0.6


class AuthorStatementSource:
    """Asserts each statement in `main`, after the call of its method."""

    def generate_candidates(self, context: ProgramContext) -> Iterator[AssertionCandidate]:
        sites = filter(None, map(AssertionSite.from_stub, find_stubs(context.root)))
        for site in (site for site in sites if site.in_main):
            for statement in context.metadata.statements:
                condition = _instantiate_condition(statement, site)
                if condition and _is_pure_condition(condition, context.classes):
                    priority = _NULL_ARGUMENT_PRIORITY if statement.mentions_null else 1.0
                    yield AssertionCandidate(
                        site, condition, statement.describe(), priority,
                        authority=Authority.AUTHOR, statement=statement,
                    )  # fmt: skip


def _instantiate_condition(statement: AuthorStatement, site: AssertionSite) -> str | None:
    """Return the condition over the variables at `site`, or None if `site` follows another call."""
    if (previous := site.previous_statement) is None or not (calls := find_calls(previous)):
        return None
    call, declarator = calls[0], previous.child_by_field_name("declarator")
    if not _is_call_of(call, statement.method):
        return None
    operands = {format_argument_slot(i): argument for i, argument in enumerate(get_arguments(call))}
    if receiver := call.child_by_field_name("object"):
        operands[RECEIVER_SLOT] = receiver
    names = {slot: get_text(node) for slot, node in operands.items() if node.type == "identifier"}
    if declarator:
        names[RESULT_SLOT] = get_name(declarator)
    if any(slot and slot not in names for slot in _LITERAL_OR_SLOT.findall(statement.condition)):
        return None
    return _LITERAL_OR_SLOT.sub(lambda match: names.get(match[1], match[0]), statement.condition)


def _is_call_of(call: Node, signature: str) -> bool:
    qualified_name, _, parameter_list = signature.removesuffix(")").partition("(")
    owner, _, name = qualified_name.rpartition(".")
    parameter_types, arguments = parameter_list.split(", ") if parameter_list else [], get_arguments(call)
    if get_callee_name(call) != name or len(arguments) != len(parameter_types):
        return False
    receiver = call.child_by_field_name("object")
    if receiver and _get_type_name(receiver) != erase_type(owner):
        return False
    return all(
        actual == expected or {actual, expected}.isdisjoint(PRIMITIVE_TYPES)
        for actual, expected in zip(map(_get_type_name, arguments), parameter_types, strict=True)
    )


def _get_type_name(node: Node) -> str:
    variable = resolve_variable(node)
    return erase_type(variable.type if variable else get_text(node))


def _is_pure_condition(condition: str, classes: ClassIndex) -> bool:
    calls = find_calls(parse_leniently(f"boolean b = {condition};"))
    return all(classes.is_pure(method) for call in calls for method in classes.call_graph.resolve_call(call))
