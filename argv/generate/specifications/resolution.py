"""Resolves the calls in a condition against the project's classes, and formats the condition as Java."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from argv.generate.codebase import Codebase
from argv.generate.footprint import get_footprint
from argv.generate.specifications.expressions import Expression
from argv.generate.types import (
    BOOLEAN,
    INT,
    OBJECT,
    STRING,
    VOID,
    format_dotted_name,
    get_ancestors,
    get_binary_name,
    get_scalar_name,
)
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.tasks.records import RECEIVER_SLOT, RESULT_SLOT, format_argument_slot

_MAX_CALLEE_LINES = 150  # that a condition may add to the footprint of its entry
_JDK_QUERY = re.compile(r"size|length|isEmpty|contains\w*|get|(starts|ends)With|equals\w*|\w+Value|compareTo")
_JDK_CLASSES = ("Math", "Integer", "Long", "Double", "Character", "Boolean", "String")
_NUMERIC_TYPES = ("char", "byte", "short", "int", "long", "float", "double")
_LITERAL_TARGETS = {
    "int": _NUMERIC_TYPES[1:],
    "long": ("long", "float", "double"),
    "double": ("float", "double"),
    "char": ("char", "int"),
}


class UnresolvedError(Exception):
    """The condition uses something that the slice cannot contain."""


class _TypedText(NamedTuple):
    text: str
    type: Type


def accepts_arguments(member: Symbol, arguments: Sequence[Expression]) -> bool:
    """Return whether the count of `arguments` and the types of their literals fit `member`."""
    return len(arguments) == len(member.parameters) and all(
        argument.kind != "literal" or _accepts_literal(parameter, argument.type_name)
        for parameter, argument in zip(member.parameters, arguments, strict=True)
    )


def _accepts_literal(parameter: Type, literal_type: str) -> bool:
    if literal_type == "null":
        return parameter.kind != "primitive"
    if scalar := get_scalar_name(parameter):
        return scalar in _LITERAL_TARGETS.get(literal_type, (literal_type,))
    is_text = literal_type == "String" and get_binary_name(parameter) == "java.lang.CharSequence"
    return is_text or parameter.kind == "variable" or get_binary_name(parameter) == OBJECT


def find_overloads(
    codebase: Codebase, class_symbol: Symbol, name: str, arguments: Sequence[Expression]
) -> list[Symbol]:
    """Return the accessible members of `class_symbol` that may be called with `arguments`, nearest first."""
    return [
        member
        for owner in ([class_symbol] if name == "<init>" else get_ancestors(class_symbol))
        for member in codebase.get_outline(owner).members
        if member.name == name and member.kind in ("method", "constructor")
        if not member.has_flag(SymbolFlag.PRIVATE) and accepts_arguments(member, arguments)
    ]


class ConditionResolver:
    """Formats conditions about a call of `entry`. `callees` collects the project's methods that they call."""

    def __init__(self, codebase: Codebase, entry: Symbol) -> None:
        self._codebase, self._entry, self.callees = codebase, entry, dict[Symbol, None]()
        self._slot_types = {format_argument_slot(i): type_ for i, type_ in enumerate(entry.parameters)}
        if entry.kind == "constructor" or entry.type != VOID:
            self._slot_types[RESULT_SLOT] = (
                entry.type if entry.kind == "method" else entry.declaring_class.type
            )
        if entry.kind == "method" and not entry.has_flag(SymbolFlag.STATIC):
            self._slot_types[RECEIVER_SLOT] = entry.declaring_class.type

    def format_condition(self, condition: Expression) -> str:
        """Raise UnresolvedError unless `condition` is a boolean expression that a task can evaluate."""
        text, type_ = self._resolve_expression(condition)
        if get_scalar_name(type_) != "boolean":
            raise UnresolvedError(text)
        return text

    def _resolve_expression(self, expression: Expression) -> _TypedText:
        match expression.kind, expression.type_name:
            case "slot", _ if expression.text in self._slot_types:
                return _TypedText(expression.text, self._slot_types[expression.text])
            case "literal", "String":
                return _TypedText(expression.text, self._codebase.get_jdk_type(STRING))
            case "literal", name:
                return _TypedText(
                    expression.text, Type("null") if name == "null" else Type("primitive", name)
                )
            case "call" | "new", _:
                return self._resolve_call(expression)
            case "operator", _ if expression.text == "equals":
                return _TypedText(self._format_equality(*expression.operands), BOOLEAN)
            case "operator", _:
                return self._resolve_operation(expression)
        raise UnresolvedError(expression.text)

    def _resolve_operand(self, expression: Expression) -> _TypedText:
        text, type_ = self._resolve_expression(expression)
        return _TypedText(f"({text})" if expression.kind == "operator" else text, type_)

    def _resolve_operation(self, operation: Expression) -> _TypedText:
        operator, operands = operation.text, list(map(self._resolve_operand, operation.operands))
        texts = [operand.text for operand in operands]
        text = operator + texts[0] if len(texts) == 1 else f" {operator} ".join(texts)
        return _TypedText(text, operands[0].type if operator in "+-*" else BOOLEAN)

    def _format_equality(self, *operands: Expression) -> str:
        left, right = map(self._resolve_operand, operands)
        if right.text in ("true", "false"):
            return "!" * (right.text == "false") + left.text
        kinds, scalars = {left.type.kind, right.type.kind}, {get_scalar_name(o.type) for o in (left, right)}
        if "null" in kinds or ("primitive" in kinds and scalars.isdisjoint((None, "String"))):
            if "null" in kinds or scalars.isdisjoint(("float", "double")):
                return f"{left.text} == {right.text}"
            return f"Double.compare({left.text}, {right.text}) == 0"
        if "array" in kinds:
            return f"java.util.Objects.deepEquals({left.text}, {right.text})"
        for type_ in (left.type, right.type):
            if type_.kind == "class" and type_.symbol and type_.symbol.path and type_.symbol.kind != "enum":
                self._add_callee(self._find_equals(type_.symbol))
        for index, (known, other) in enumerate(((left, right), (right, left))):
            is_input = operands[index].kind in ("slot", "literal") and known.text != RESULT_SLOT
            if is_input and known.type.kind != "primitive":  # the harness passes no null
                return f"{known.text}.equals({other.text})"
        return f"java.util.Objects.equals({left.text}, {right.text})"

    def _find_equals(self, class_symbol: Symbol) -> Symbol:
        return find_overloads(self._codebase, class_symbol, "equals", [Expression("variable", "")])[0]

    def _resolve_call(self, call: Expression) -> _TypedText:
        owner, *arguments = call.operands
        if owner.kind == "class":
            class_symbol = self._find_class(owner.text)
            target = format_dotted_name(class_symbol)
        else:
            target, receiver_type = self._resolve_operand(owner)
            if receiver_type.kind != "class" or receiver_type.symbol is None:
                raise UnresolvedError(call.text)
            class_symbol = receiver_type.symbol
        values = list(map(self._resolve_expression, arguments))
        overloads = find_overloads(self._codebase, class_symbol, call.text, arguments)
        if not overloads:
            raise UnresolvedError(call.text)
        member = min(overloads, key=lambda m: (_count_mismatches(m, values), m is not self._entry))
        self._add_callee(member)
        text = ", ".join(map(_format_argument, values, member.parameters, strict=True))
        if call.kind == "new":
            return _TypedText(f"new {target}({text})", class_symbol.type)
        return _TypedText(f"{target}.{member.name}({text})", member.type)

    def _find_class(self, name: str) -> Symbol:
        classes = (outer for outer in self._entry.iter_enclosing() if outer.is_class)
        if class_symbol := next((outer for outer in classes if outer.name == name), None):
            return class_symbol
        package = self._entry.declaring_class.detail.rpartition(".")[0]
        prefix = "java.lang" if name in _JDK_CLASSES else package
        if name.isidentifier() and (
            class_symbol := self._codebase.find_class(f"{prefix}.{name}".lstrip("."))
        ):
            return class_symbol
        raise UnresolvedError(name)

    def _add_callee(self, member: Symbol) -> None:
        if not member.path:
            is_query = _JDK_QUERY.fullmatch(member.name) or member.declaring_class.name in _JDK_CLASSES
            if not is_query or member.declaring_class.detail == OBJECT:
                raise UnresolvedError(member.name)
        elif member is not self._entry:
            footprint = get_footprint(self._codebase, member)
            max_lines = _MAX_CALLEE_LINES + get_footprint(self._codebase, self._entry).lines // 2
            if (
                footprint.havocs
                or footprint.lines > max_lines
                or (member.kind == "method" and member.type == VOID)
            ):
                raise UnresolvedError(member.name)
            self.callees[member] = None


def _count_mismatches(member: Symbol, values: Iterable[_TypedText]) -> int:
    return sum(value.type != type_ for value, type_ in zip(values, member.parameters, strict=True))


def _format_argument(value: _TypedText, parameter: Type) -> str:
    """Cast a literal whose type would select another overload, or none."""
    scalar = get_scalar_name(parameter)
    needs_cast = (value.type.kind, scalar) == ("null", "String") or (
        value.type == INT and scalar in ("byte", "short")
    )
    return f"({scalar}) {value.text}" if needs_cast else value.text
