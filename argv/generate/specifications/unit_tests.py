"""Reads how a JUnit or TestNG file uses each method: relations, literal arguments and set-up sequences.

The file is only parsed. Its statements are read in source order, and a local is replaced by its initializer.
"""

import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.generate.limits import check_token_count
from argv.generate.scan import FileScanJob, read_source
from argv.generate.specifications.expressions import (
    Expression,
    create_class_expression,
    create_operation,
    parse_literal,
)
from argv.generate.specifications.relations import Relation, generalize_assertion
from argv.java.declarations import erase_type, get_name
from argv.java.syntax import (
    find_nodes,
    get_line_number,
    get_named_children,
    get_required_child,
    get_text,
    parse_leniently,
    strip_parentheses,
)
from argv.tasks.records import format_argument_slot

MAX_VALUES = 6  # of one argument
MAX_CLASS_STRINGS = 12
MAX_QUOTE_LENGTH = 200

_MAX_RELATIONS = 4  # of one method
_MAX_SETUP_CALLS = 3
_MAX_STATEMENTS = 30  # that are read in one test method
_MAX_EXPRESSION_SIZE = 16
_MAX_EXPRESSION_BYTES = 600
_TEST_AFFIX = re.compile(r"^Test(?=[A-Z])|(Tests?|TestCase|IT)$")
_STATIC_IMPORT = re.compile(r"^import\s+static\s+[\w.]*?(\w+)\.(\w+)\s*;", re.MULTILINE)
_MESSAGE_FIRST_API = re.compile(r"\b(org\.junit\.(Assert\b|\*)|junit\.framework|AssertJUnit)")
_EQUALITIES = ("assertEquals", "assertArrayEquals")
_OPERATORS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||", "+", "-", "*", "!")
_SURROGATE = re.compile("[\ud800-\udfff]")

type ExampleValue = str | int | float


class MethodUsage(Struct, omit_defaults=True):
    values: dict[str, list[ExampleValue]] = {}  # by the slot of the argument
    relations: list[Relation] = []
    setup: tuple[Expression, ...] = ()  # the calls on the receiver that precede a call of this method


class UnitTestFile(Struct, frozen=True):
    """`strings` are the literal arguments of all calls, if the file is named after the class `subject`."""

    path: str
    digest: str
    subject: str
    strings: tuple[str, ...]
    methods: dict[str, MethodUsage]  # by `Expression.callee_key`


def read_unit_test(job: FileScanJob) -> UnitTestFile | Skipped:
    try:
        text = read_source(job.root, job.path)
        return check_token_count(text) or parse_unit_test(job.path, job.digest, text)
    except InputError, RecursionError:
        return Skipped("unreadable")


def parse_unit_test(path: str, digest: str, text: str) -> UnitTestFile:
    root, subject = parse_leniently(text), _TEST_AFFIX.sub("", PurePosixPath(path).stem)
    nodes = [n for n in find_nodes(root, "method_declaration", "field_declaration") if not n.has_error]
    methods = [node for node in nodes if node.type == "method_declaration"]
    owners = {name: owner for owner, name in _STATIC_IMPORT.findall(text)}
    message_index = 0 if _MESSAGE_FIRST_API.search(text) else -1
    reader = _UsageReader(subject, owners | dict.fromkeys(map(get_name, methods), ""), message_index)
    reader.read_statements(node for node in nodes if node.type == "field_declaration")
    fields = reader.variables
    for method in methods:
        reader.variables, reader.calls_by_object = dict(fields), defaultdict(list)
        statements = find_nodes(
            method,
            *("formal_parameter", "enhanced_for_statement"),
            *("local_variable_declaration", "expression_statement"),
        )
        reader.read_statements(statements[:_MAX_STATEMENTS])
    strings = _select_evenly(list(reader.strings), MAX_CLASS_STRINGS)
    usages = {key: usage for key, usage in reader.usages.items() if usage != MethodUsage()}
    return UnitTestFile(path, digest, subject, tuple(strings), usages)


def _select_evenly(values: Sequence[str], count: int) -> Sequence[str]:
    return values[:: max(len(values) // count, 1)][:count]


class _UsageReader:
    """`owners` maps the name in an unqualified call to its class, or to "" for a method of the test."""

    def __init__(self, subject: str, owners: dict[str, str], message_index: int) -> None:
        self._subject, self._owners, self._message_index = subject, owners, message_index
        self._values: dict[Expression, ExampleValue] = {}
        self.variables: dict[str, Expression] = {}
        self.calls_by_object: dict[Expression, list[Expression]] = defaultdict(list)
        self.usages: dict[str, MethodUsage] = defaultdict(MethodUsage)
        self.strings: dict[str, None] = {}

    def read_statements(self, statements: Iterable[Node]) -> None:
        for node in statements:
            if node.type == "expression_statement":
                self._read_expression_statement(get_named_children(node)[0])
                continue
            type_name = erase_type(get_text(get_required_child(node, "type")))
            for declarator in node.children_by_field_name("declarator") or [node]:
                value = declarator.child_by_field_name("value") if declarator != node else None
                self._assign_variable(get_name(declarator), type_name, value, declarator.start_byte)

    def _assign_variable(self, name: str, type_name: str, node: Node | None, offset: int) -> None:
        value = self._read_expression(node) if node else None
        if value is None or value.kind == "variable":
            value = Expression("variable", f"{name}@{offset}", type_name=type_name)
        elif value.kind in ("call", "new"):
            value = replace(value, type_name=value.type_name or type_name, variable=value.variable or name)
        self.variables[name] = value

    def _read_expression_statement(self, node: Node) -> None:
        if node.type == "assignment_expression":
            if variable := self.variables.get(name := get_text(get_required_child(node, "left"))):
                is_simple = get_text(get_required_child(node, "operator")) == "="
                value = get_required_child(node, "right") if is_simple else None
                self._assign_variable(name, variable.type_name, value, node.start_byte)
        elif node.type == "method_invocation" and get_name(node).startswith("assert"):
            self._read_assertion(node)
        elif node.type == "method_invocation":
            receiver = node.child_by_field_name("object")
            variable = self.variables.get(name := get_text(receiver) if receiver else "")
            if variable and variable.kind != "variable":  # the call may modify the object
                self._assign_variable(name, variable.type_name, None, node.start_byte)
            if (call := self._read_expression(node)).kind == "call" and variable:
                self.calls_by_object[call.operands[0]].append(call)
        else:
            self._read_expression(node)

    def _read_assertion(self, node: Node) -> None:
        name, arguments = get_name(node), self._read_arguments(node)
        operand_count = 2 if name in _EQUALITIES else 1
        is_approximate = False
        if len(arguments) == operand_count + 1:  # with a message or a tolerance
            message = arguments[self._message_index]
            is_approximate = not any(part.type_name == "String" for part in message.iter_subexpressions())
            del arguments[-1 if is_approximate and name in _EQUALITIES else self._message_index]
        if len(arguments) != operand_count or name not in (*_EQUALITIES, "assertTrue", "assertFalse"):
            return
        condition = create_operation("equals", *arguments) if name in _EQUALITIES else arguments[0]
        condition = create_operation("!", condition) if name == "assertFalse" else condition
        earlier_calls = [call for calls in self.calls_by_object.values() for call in calls]
        for call, generalized, is_conjecture in generalize_assertion(condition, earlier_calls):
            relations = self.usages[call.callee_key].relations
            has_room = len(relations) < _MAX_RELATIONS * (1 if is_conjecture else 2)
            if has_room and all(relation.condition != generalized for relation in relations):
                quote = textwrap.shorten(get_text(node), MAX_QUOTE_LENGTH)
                relations.append(
                    Relation(call, generalized, is_conjecture or is_approximate, get_line_number(node), quote)
                )

    def _read_expression(self, node: Node) -> Expression:
        node = strip_parentheses(node)
        if node.type == "identifier":
            return self.variables.get(get_text(node)) or Expression("variable", get_text(node))
        if node.type in ("method_invocation", "object_creation_expression"):
            return self._read_call(node)
        if literal := parse_literal(node):
            if literal[1] is not None:
                self._values[literal[0]] = literal[1]
            return literal[0]
        is_operation = node.type in ("binary_expression", "unary_expression")
        if is_operation and node.end_byte - node.start_byte < _MAX_EXPRESSION_BYTES:
            operands = [self._read_expression(operand) for operand in get_named_children(node)]
            if (operator := get_text(get_required_child(node, "operator"))) in _OPERATORS:
                return self._limit_size(create_operation(operator, *operands), node)
        if node.type == "cast_expression":
            return self._read_expression(get_required_child(node, "value"))
        return _create_unknown_value(node)

    def _read_arguments(self, call: Node) -> list[Expression]:
        return list(map(self._read_expression, get_named_children(get_required_child(call, "arguments"))))

    def _read_receiver(self, call: Node) -> Expression:
        if (receiver := call.child_by_field_name("object")) is None:
            return create_class_expression(self._owners.get(get_name(call), self._subject))
        name = get_text(receiver) if receiver.type == "identifier" else ""
        is_class = name[:1].isupper() and name not in self.variables
        return create_class_expression(name) if is_class else self._read_expression(receiver)

    def _read_call(self, node: Node) -> Expression:
        arguments = self._read_arguments(node)
        if node.type == "method_invocation":
            call = Expression("call", get_name(node), (self._read_receiver(node), *arguments))
        else:
            name = erase_type(get_text(get_required_child(node, "type")))
            call = Expression("new", "<init>", (create_class_expression(name), *arguments), name)
        self._record_usage(call)
        return self._limit_size(call, node)

    def _record_usage(self, call: Expression) -> None:
        usage = self.usages[call.callee_key] if call.operands[0].type_name else MethodUsage()
        for index, argument in enumerate(call.operands[1:]):
            value = self._values.get(argument) if argument.kind == "literal" else None
            if value is not None and _is_storable(value):
                if isinstance(value, str):
                    self.strings[value] = None
                values = usage.values.setdefault(format_argument_slot(index), [])
                if len(values) < MAX_VALUES and value not in values:
                    values.append(value)
        if not usage.setup and (earlier_calls := self.calls_by_object.get(call.operands[0])):
            distinct_calls = {other.callee_key: other for other in earlier_calls if other.text != call.text}
            usage.setup = tuple(distinct_calls.values())[:_MAX_SETUP_CALLS]

    def _limit_size(self, expression: Expression, node: Node) -> Expression:
        is_small = sum(1 for _ in expression.iter_subexpressions()) <= _MAX_EXPRESSION_SIZE
        return expression if is_small else _create_unknown_value(node)


def _create_unknown_value(node: Node) -> Expression:
    return Expression("variable", f"@{node.start_byte}")


def _is_storable(value: ExampleValue) -> bool:
    if isinstance(value, str):
        return bool(value) and not _SURROGATE.search(value)
    return math.isfinite(value) if isinstance(value, float) else abs(value) < 1 << 63
