"""Placeholders embedded in Java text while a candidate is generated.

The placeholders of a fragment declare its dependencies: types, members and havoc values. Removing the
fragment removes its dependencies, and names are resolved only when the whole slice is known.
"""

import re
from collections.abc import Callable, Hashable
from typing import Literal

from msgspec import Struct

from argv.java.symbols import Symbol, Type
from argv.tasks.records import Replacement
lazy from argv.generate.inputs.constructors import ObjectCreator

_PLACEHOLDER_PATTERN = re.compile("\ufdd0([0-9]+)\ufdd1")

type TypeName = Symbol | str  # a missing type has only a simple name
type LogicKind = Literal["condition", "operation", "for_each", "function", "map_call", "cast"]
type HavocContract = Literal["size", "position", "index", "has_more", "is_done"]
type StubRole = Literal["interface", "exception", "resource"]


class TypeReference(Struct, frozen=True):
    """The name of a class."""

    type_name: TypeName


class MemberUse(Struct, frozen=True):
    """A dependency on `member`. `receiver_type` restricts a callback from the JDK to objects of that type."""

    member: Symbol
    access: Literal["read", "assign", "mutate"] = "read"
    receiver_type: Type | None = None


class Havoc(Struct, frozen=True):
    """An expression that evaluates to an arbitrary value of `type` that satisfies `contract`.

    The contract `index` is followed by its bound in parentheses. All havocs with one `getter`, which is the
    text of the original call, have the same value.
    """

    type: Type
    contract: HavocContract | None = None
    getter: str = ""

    @property
    def is_constrained(self) -> bool:
        return bool(self.contract or self.getter)


class HashKey(Struct, frozen=True):
    """The text hashes a value of `type`. With `is_printed`, only through the default `toString`."""

    type: Type
    is_printed: bool = False


class GenericResult(Struct, frozen=True):
    """The text expects `type` from `method`, whose declared result is a type variable."""

    method: Symbol
    type: Type


class StubUsage(Struct, frozen=True):
    """The role in which the text uses a stub."""

    type_name: TypeName
    role: StubRole


class StubSubtype(Struct, frozen=True):
    """The text uses the stub `type_name` as a subtype of the stub `parent`."""

    type_name: TypeName
    parent: TypeName


class SourcePosition(Struct, frozen=True):
    """The start of an original statement or field, used to map compile errors back to the source."""

    path: str
    start: int


class LogicItem(Struct, frozen=True):
    """A retained condition, operation or object-oriented construct, with the kinds of its operands."""

    kind: LogicKind
    path: str
    text: str
    operands: frozenset[str]


class StaticImport(Struct, frozen=True):
    """A static import from the JDK."""

    member: str


class BackportCall(Struct, frozen=True):
    """A call to the backport of a method from a newer JDK."""

    name: str


class UninitializedInstance(Struct, frozen=True):
    """An instance of `class_symbol` is created without running its original constructors."""

    class_symbol: Symbol


class HavocImplementation(Struct, frozen=True):
    """The name of a generated class that implements an abstract type."""

    type: Type


class StubInstance(Struct, frozen=True):
    """An expression that instantiates a stub."""

    type: Type


class RecursiveFactory(Struct, frozen=True):
    """The name of a generated method that builds a recursive structure with `creator`."""

    creator: ObjectCreator


class HelperDeclaration(Struct, frozen=True):
    """The name in the declaration of the method of Main that implements `placeholder`."""

    placeholder: Havoc | RecursiveFactory


class AssertionStubPoint(Struct, frozen=True):
    """The position of an assertion stub if the harness calls `method`."""

    method: Symbol


class DroppedCall(Struct, frozen=True):
    """A call in removed or replaced code. It is restored if the slice can observe its writes."""

    path: str
    byte_range: tuple[int, int]


class UnloweredCode(Struct, frozen=True):
    """Code that was replaced only because it is not Java 8. It must not write the slice's state."""

    path: str
    byte_range: tuple[int, int]


class EvaluationHelper(Struct, frozen=True):
    """The name of the method of Main that evaluates its argument and returns true."""


class NameSuffix(Struct, frozen=True):
    """Follows the name of `member`, and is empty unless that name conflicts with another."""

    member: Symbol


type Placeholder = (
    TypeReference
    | MemberUse
    | Havoc
    | GenericResult
    | HashKey
    | StubSubtype
    | StubUsage
    | SourcePosition
    | LogicItem
    | StaticImport
    | BackportCall
    | UninitializedInstance
    | HavocImplementation
    | StubInstance
    | RecursiveFactory
    | HelperDeclaration
    | AssertionStubPoint
    | DroppedCall
    | UnloweredCode
    | EvaluationHelper
    | NameSuffix
    | Replacement
)


def contains_placeholders(text: str) -> bool:
    return "\ufdd0" in text or "\ufdd1" in text


def has_only_placeholders(line: str) -> bool:
    return "\ufdd0" in line and not strip_placeholders(line).strip()


def strip_placeholders(text: str) -> str:
    return _PLACEHOLDER_PATTERN.sub("", text)


class PlaceholderTable:
    """Encodes placeholders as text and decodes them."""

    def __init__(self) -> None:
        self._texts: dict[Hashable, str] = {}
        self._placeholders: list[Placeholder] = []

    def __call__(self, placeholder: Placeholder) -> str:
        text = self._texts.get(placeholder)
        if text is None:
            text = self._texts[placeholder] = f"\ufdd0{len(self._placeholders)}\ufdd1"
            self._placeholders.append(placeholder)
        return text

    def __len__(self) -> int:
        return len(self._placeholders)

    def encode_member_name(self, member: Symbol) -> str:
        return member.name + (self(NameSuffix(member)) if member.path and member.is_restricted else "")

    def find_placeholders(self, text: str) -> list[Placeholder]:
        return [self._placeholders[int(number)] for number in _PLACEHOLDER_PATTERN.findall(text)]

    def split_text(self, text: str) -> list[str | Placeholder]:
        return [
            self._placeholders[int(part)] if i % 2 else part
            for i, part in enumerate(_PLACEHOLDER_PATTERN.split(text))
        ]

    def expand_text(self, text: str, resolve: Callable[[Placeholder], str | None]) -> str:
        """Replace each placeholder in `text` with the result of `resolve`, unless that is None."""

        def expand_match(match: re.Match[str]) -> str:
            expansion = resolve(self._placeholders[int(match[1])])
            return match[0] if expansion is None else expansion

        return _PLACEHOLDER_PATTERN.sub(expand_match, text)
