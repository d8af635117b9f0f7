"""Classes, members and types, as javac resolved them."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Literal, NamedTuple

CLASS_KINDS = ("class", "interface", "enum", "record", "annotation_type")


class SymbolFlag(IntEnum):
    """javac's modifier flag bits."""

    PUBLIC = 1
    PRIVATE = 2
    PROTECTED = 4
    STATIC = 8
    FINAL = 0x10
    NATIVE = 0x100
    INTERFACE = 0x200
    ABSTRACT = 0x400
    DEPRECATED = 1 << 17
    VARARGS = 1 << 34
    DEFAULT = 1 << 43


class Type(NamedTuple):
    """`arguments` holds type arguments, an array's element, a wildcard's bound or a call's parameters."""

    kind: Literal["primitive", "class", "array", "variable", "wildcard", "null", "parameters", "missing"]
    name: str = ""  # of a primitive, a variable or a missing type; `extends` or `super` for a wildcard
    symbol: Symbol | None = None
    arguments: tuple[Type, ...] = ()
    outer: Type | None = None  # the parameterized type that encloses an inner class; never substituted


class Symbol:
    """A declared name. Each exists once in an attribution, so symbols compare by identity."""

    __slots__ = (
        *("number", "kind", "name", "owner", "flags", "path", "detail", "in_java_8"),
        *("type", "parameters", "parameter_names", "related_types", "type_variables"),
    )

    number: int
    kind: str  # ElementKind in lower case
    name: str
    owner: Symbol | None
    flags: int
    path: str  # the project's file that declares it; empty in the JDK
    detail: str  # a class's binary name, a JDK method's descriptor, a constant's literal
    in_java_8: bool
    type: Type  # the return type for a method
    parameters: tuple[Type, ...]
    parameter_names: tuple[str, ...]
    related_types: tuple[Type, ...]  # supertypes, thrown exceptions or type variable bounds, by `kind`
    type_variables: tuple[Type, ...]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"

    def has_flag(self, flag: SymbolFlag) -> bool:
        return bool(self.flags & flag)

    @property
    def is_class(self) -> bool:
        return self.kind in CLASS_KINDS

    @property
    def is_field(self) -> bool:
        return self.kind in ("field", "enum_constant")

    @property
    def is_restricted(self) -> bool:
        """Whether it is private or package-private."""
        return not self.flags & (SymbolFlag.PUBLIC | SymbolFlag.PROTECTED)

    @property
    def declaring_class(self) -> Symbol:
        """The class that declares this member."""
        assert self.owner
        return self.owner

    def iter_enclosing(self) -> Iterator[Symbol]:
        """Yield this symbol and its enclosing symbols, innermost first."""
        symbol: Symbol | None = self
        while symbol:
            yield symbol
            symbol = symbol.owner

    @property
    def is_local(self) -> bool:
        """Whether it is declared in a body or an anonymous class, and so cannot be named from outside."""
        return not self.name or not all(
            outer.is_class and outer.name for outer in list(self.iter_enclosing())[1:]
        )
