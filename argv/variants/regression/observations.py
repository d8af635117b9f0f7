"""The expressions through which a harness observes a result, an argument or the state of an object.

Each has a type of the JDK, because the classes of two versions are distinct types. Private fields are never
read: a version may change its representation.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from argv.generate.boundary import is_external_type
from argv.generate.codebase import Codebase
from argv.generate.footprint import get_footprint, get_rewritten_member
from argv.generate.placeholders import MemberUse
from argv.generate.protocol import find_usable_methods
from argv.generate.types import (
    BOOLEAN,
    INT,
    OBJECT,
    STRING,
    VOID,
    get_ancestors,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
    inherits_from,
    resolve_member_type,
)
from argv.java.symbols import Symbol, SymbolFlag, Type

_MAX_DEPTH = 2  # of objects within objects
_MAX_MEMBERS = 12  # of one object
_MAX_GETTER_LINES = 60
_GETTER_NAME = re.compile(r"(get|is|has)[A-Z].*|get|size|length|count|to(String|\w*Array)|\w+Value")
_VALUE_CLASS = re.compile(
    r"java\.(lang\.(Object|Number|Comparable)|io\.Serializable|math\..*|time\..*|nio\.\w+Buffer|net\.URI"
    r"|util\.(BitSet|UUID|Optional\w*|Map\$Entry))"
)
_VALUE_CONTAINERS = ("java.util.List", "java.util.Set", "java.util.Map")
_SEQUENCES = ("java.util.Collection", "java.util.stream.BaseStream")
_TEXTS = ("java.lang.CharSequence", "java.lang.Appendable")


class Observation(NamedTuple):
    """The value of `expression`, which may be evaluated only if none of the expressions `guards` is null."""

    name: str
    type: Type
    expression: str
    guards: tuple[str, ...] = ()

    def format_value(self) -> str:
        if not self.guards:
            return self.expression
        condition = " || ".join(f"{guard} == null" for guard in self.guards)
        return f"{condition} ? {format_default_value(self.type.name)} : {self.expression}"

    def derive_observation(self, name: str, type_: Type, suffix: str) -> Observation:
        """Return the observation of a member of this value. `suffix` accesses it."""
        return Observation(
            self.name + name[:1].upper() + name[1:],
            type_,
            self.expression + suffix,
            (*self.guards, self.expression),
        )


def format_default_value(type_name: str) -> str:
    if type_name == "boolean":
        return "false"
    return "0" if type_name in ("byte", "char", "short", "int", "long", "float", "double") else "null"


def is_value_type(type_: Type) -> bool:
    """Return whether `Objects.deepEquals` compares two values of `type_` by content."""
    if type_.kind == "array":
        return is_value_type(type_.arguments[0]) or get_binary_name(type_.arguments[0]) in _TEXTS
    if (class_symbol := get_class_symbol(type_)) is None or get_scalar_name(type_):
        return type_.kind != "missing" and all(map(is_value_type, type_.arguments))
    is_container = any(inherits_from(class_symbol, name) for name in _VALUE_CONTAINERS)
    return (
        not class_symbol.path
        and not is_external_type(type_)
        and (is_container or bool(_VALUE_CLASS.fullmatch(class_symbol.detail)))
        and all(argument.kind != "array" and is_value_type(argument) for argument in type_.arguments)
    )


class ObservationBuilder:
    """`entry` is the method under comparison, which is not called a second time as a getter."""

    def __init__(self, codebase: Codebase, entry: Symbol) -> None:
        self._codebase, self._entry = codebase, entry

    def expand_value(self, value: Observation, depth: int = 0) -> list[Observation]:
        """Return the observations of `value`. There are none if its type cannot be observed."""
        type_, class_symbol = value.type, get_class_symbol(value.type)
        if is_value_type(type_):
            return [value]
        if type_.kind == "array":
            return [value.derive_observation("length", INT, ".length")]
        if class_symbol is None or is_external_type(type_):
            return []
        if class_symbol.kind == "enum":
            return [value.derive_observation("name", self._codebase.get_jdk_type(STRING), ".name()")]
        if class_symbol.path:
            members = self._list_members(class_symbol, is_static=False) if depth < _MAX_DEPTH else []
            return self._expand_members(value, members, depth)
        return list(self._iter_library_observations(value, class_symbol))

    def expand_static_state(self, class_name: str) -> list[Observation]:
        """Return the observations of the static fields of the entry's class, whose text is `class_name`."""
        class_symbol = self._entry.declaring_class
        mutated = {
            use.member for use in get_footprint(self._codebase, self._entry).uses if use.access != "read"
        }
        fields = {
            member
            for member in self._codebase.get_outline(class_symbol).members
            if member.kind == "field"
            and member.has_flag(SymbolFlag.STATIC)
            and (member in mutated or not member.has_flag(SymbolFlag.FINAL))
        }
        members = [
            member
            for member in (self._list_members(class_symbol, is_static=True) if fields else ())
            if member in fields or any(use.member in fields for use in self._get_uses(member))
        ]
        observations = self._expand_members(Observation("", class_symbol.type, class_name), members, 0)
        return [observation._replace(guards=observation.guards[1:]) for observation in observations]

    def _get_uses(self, member: Symbol) -> tuple[MemberUse, ...]:
        return get_footprint(self._codebase, member).uses if member.kind == "method" else ()

    def _expand_members(self, value: Observation, members: list[Symbol], depth: int) -> list[Observation]:
        encode, observations = self._codebase.placeholders, []
        for member in members[:_MAX_MEMBERS]:
            access = f".{encode(MemberUse(member))}{encode.encode_member_name(member)}"
            member_value = value.derive_observation(
                member.name.removeprefix("get") or "value",
                resolve_member_type(value.type, member, member.type),
                access if member.is_field else f"{access}()",
            )
            observations += self.expand_value(member_value, depth + 1)
        return observations

    def _list_members(self, class_symbol: Symbol, is_static: bool) -> list[Symbol]:
        """Return the fields that are not private, then the getters."""
        fields = [
            member
            for parent in get_ancestors(class_symbol)
            if parent.path
            for member in self._codebase.get_outline(parent).members
            if member.kind == "field"
            and not member.has_flag(SymbolFlag.PRIVATE)
            and member.has_flag(SymbolFlag.STATIC) == is_static
        ]
        getters = (
            method
            for method in find_usable_methods(self._codebase, class_symbol, is_static)
            if method.has_flag(SymbolFlag.STATIC) == is_static and self._is_getter(method)
        )
        return [*fields, *islice(getters, _MAX_MEMBERS)]

    def _is_getter(self, method: Symbol) -> bool:
        if method is self._entry or method.parameters or method.type == VOID or method.related_types:
            return False
        text = get_rewritten_member(self._codebase, method)
        if not text or not (_GETTER_NAME.fullmatch(method.name) or text.text.count(";") == 1):
            return False
        footprint = get_footprint(self._codebase, method)
        return (
            "throw " not in text.text
            and method.name != "hashCode"
            and not footprint.havocs + footprint.replacement_count
            and footprint.lines <= _MAX_GETTER_LINES
            and all(use.access == "read" for use in footprint.uses)
        )

    def _iter_library_observations(self, value: Observation, class_symbol: Symbol) -> Iterator[Observation]:
        get_jdk_type = self._codebase.get_jdk_type
        if any(inherits_from(class_symbol, name) for name in _TEXTS):
            yield value.derive_observation("text", get_jdk_type(STRING), ".toString()")
        elif inherits_from(class_symbol, "java.io.ByteArrayOutputStream"):
            yield value.derive_observation("bytes", get_jdk_type(OBJECT), ".toByteArray()")
        elif any(inherits_from(class_symbol, name) for name in _SEQUENCES) and all(
            map(is_value_type, value.type.arguments)
        ):
            yield value.derive_observation("elements", get_jdk_type(OBJECT), ".toArray()")
        elif any(inherits_from(class_symbol, name) for name in ("java.util.Collection", "java.util.Map")):
            yield value.derive_observation("size", INT, ".size()")


def observe_nullness(value: Observation) -> Observation:
    return Observation(f"{value.name}IsNull", BOOLEAN, f"{value.expression} == null")
