"""Resolution of type names in the scopes of a file."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple, Protocol

from argv.core.errors import InputError
from argv.features.resolution import jdk_table
from argv.features.resolution.declarations import ClassDeclaration
from argv.features.resolution.primitives import BOXES, PRIMITIVES
from argv.features.resolution.symbols import UNKNOWN, VOID, ClassSymbol, ResolvedType

MAX_CLASS_NESTING = 100

_KEYWORDS = {**PRIMITIVES, "void": VOID}
_COMMENTS_AND_ANNOTATIONS = re.compile(
    r'/\*.*?\*/|//[^\n]*|@\s*[^\s()<>\[\],@]+(?:\s*\((?:"(?:\\.|[^"\\])*"|[^()"])*\))?', re.S
)
_TOKENS = re.compile(r"[<>,\[?]|[^\s<>,\[\]?]+", re.ASCII)


class PackageResolver(Protocol):
    """Where top-level classes are found: in the JDK alone, or in a project and then the JDK."""

    def find_class(self, package: str, name: str) -> ClassSymbol | None: ...
    def has_package(self, package: str) -> bool: ...
    def get_foreign_class(self, name: str) -> ClassSymbol: ...


class TypeSyntax(NamedTuple):
    """A type as it is spelled in the source. A diamond has one argument with an empty name."""

    name: str
    arguments: tuple[TypeSyntax, ...]
    dimensions: int


class TypeScope:
    """Resolves type variables and local classes, then the members of `owner`, then the names of `parent`."""

    __slots__ = ("_resolved", "depth", "file", "names", "owner", "parent")

    def __init__(
        self, file: ImportTable, parent: TypeScope | None = None, owner: ClassSymbol | None = None
    ) -> None:
        self.file = file
        self.parent = parent
        self.owner = owner
        self.depth: int = (parent.depth if parent else 0) + (owner is not None)
        if self.depth > MAX_CLASS_NESTING:
            raise InputError(f"classes are nested more than {MAX_CLASS_NESTING} deep")
        self.names: dict[str, ClassSymbol] = {}
        self._resolved = _KEYWORDS.copy()

    def create_child(
        self, owner: ClassSymbol | None = None, names: dict[str, ClassSymbol] | None = None
    ) -> TypeScope:
        scope = TypeScope(self.file, self, owner)
        scope.names.update(names or ())
        return scope

    def lookup_class(self, name: str) -> ClassSymbol | None:
        scope: TypeScope | None = self
        while scope is not None:
            if cls := scope.names.get(name) or (scope.owner and scope.owner.find_member_class(name)):
                return cls
            scope = scope.parent
        return self.file.lookup_class(name)

    def resolve_type(self, text: str) -> ResolvedType:
        type_ = self._resolved.get(text)
        if type_ is None:
            type_ = self._resolved[text] = self._resolve_syntax(parse_type(text))
        return type_

    def _resolve_syntax(self, type_syntax: TypeSyntax) -> ResolvedType:
        name, arguments, dimensions = type_syntax
        if arguments or dimensions:
            return ResolvedType(
                self.resolve_type(name).cls, tuple(map(self._resolve_syntax, arguments)), dimensions
            )
        if name in self._resolved or not name:
            return self._resolved.get(name, UNKNOWN)
        first, *rest = name.split(".")
        packages = self.file.packages
        if rest and first in ("java", "javax"):
            return resolve_qualified_name(packages, name).type
        cls = self.lookup_class(first)
        if cls is None:
            return (
                resolve_qualified_name(packages, name)
                if rest and first[0].islower()
                else self.file.guess_class(name)
            ).type
        return _resolve_nested_class(packages, cls, rest).type


class ImportTable:
    """The names that a file sees: its own classes, single imports, its package, imports on demand, then
    module imports.
    """

    def __init__(self, packages: PackageResolver, package: str = "") -> None:
        self.packages = packages
        self.package = package
        self.classes: dict[str, ClassSymbol] = {}
        self.module_packages: list[str] = []
        self._single: dict[str, str] = {}
        self._static: dict[str, list[str]] = {}  # classes by the name that is imported from them, or by `*`
        self._on_demand: list[str] = []
        self._lookup_cache: dict[str, ClassSymbol | None] = {}

    def add_import(self, name: str, static: bool) -> None:
        qualifier, _, last = name.rpartition(".")
        if static:
            self._static.setdefault(last, []).append(qualifier)
        elif last == "*":
            self._on_demand.append(qualifier)
        else:
            self._single[last] = name

    def lookup_class(self, name: str) -> ClassSymbol | None:
        if name not in self._lookup_cache:
            self._lookup_cache[name] = None  # a cyclic import finds nothing
            self._lookup_cache[name] = self.classes.get(name) or next(
                filter(None, self._iter_candidates(name)), None
            )
        return self._lookup_cache[name]

    def _iter_candidates(self, name: str) -> Iterator[ClassSymbol | None]:
        if name in self._single:
            yield resolve_qualified_name(self.packages, self._single[name])
        for owner in self._static.get(name, ()):
            yield resolve_qualified_name(self.packages, owner).find_member_class(name)
        yield self.packages.find_class(self.package, name)
        for package in (*self._on_demand, "java.lang"):
            yield self.packages.find_class(package, name)
        for owner in (*self._on_demand, *self._static.get("*", ())):
            if not self.packages.has_package(owner):
                yield resolve_qualified_name(self.packages, owner).find_member_class(name)
        for package in self.module_packages:
            yield self.packages.find_class(package, name)

    def find_static_owners(self, name: str) -> list[ClassSymbol]:
        """Return the classes from which a static import may import `name`."""
        owners = (*self._static.get(name, ()), *self._static.get("*", ()))
        return [resolve_qualified_name(self.packages, owner) for owner in owners]

    def guess_class(self, name: str) -> ClassSymbol:
        """Return a foreign class for an unresolved `name`, in the common package prefix of the unresolved
        on-demand imports.
        """
        missing = [
            package.split(".") for package in self._on_demand if not self.packages.has_package(package)
        ]
        common_prefix = takewhile(lambda names: len(set(names)) == 1, zip(*missing, strict=False))
        return self.packages.get_foreign_class(".".join([*(names[0] for names in common_prefix), name]))


class JdkClassResolver:
    def __init__(self) -> None:
        self._classes: dict[tuple[str, str], ClassSymbol] = {}
        self._scope = TypeScope(ImportTable(self))

    def find_class(self, package: str, name: str) -> ClassSymbol | None:
        if (package, name) not in self._classes:
            if (declaration := jdk_table.find_jdk_declaration(package, name)) is None:
                return None
            self._classes[package, name] = ClassSymbol(f"{package}.{name}", declaration, self._scope)
        return self._classes[package, name]

    def has_package(self, package: str) -> bool:
        return package in jdk_table.list_packages()

    def get_foreign_class(self, name: str) -> ClassSymbol:
        return _create_foreign_class(name)


JDK = JdkClassResolver()


@cache
def _create_foreign_class(name: str) -> ClassSymbol:
    return ClassSymbol(name, ClassDeclaration("foreign"), JDK._scope)


@cache
def get_jdk_type(name: str) -> ResolvedType:
    return resolve_qualified_name(JDK, name).type


def box_type(type_: ResolvedType) -> ResolvedType:
    return get_jdk_type(f"java.lang.{BOXES[type_.cls]}") if type_.is_primitive else type_


def resolve_qualified_name(packages: PackageResolver, name: str) -> ClassSymbol:
    """Return the class with the qualified `name`. By convention, the package extends at least to the first
    capitalized component.
    """
    names = name.split(".")
    class_name_index = next((index for index, part in enumerate(names) if part[:1].isupper()), len(names) - 1)
    for index in range(max(class_name_index, 1), len(names)):
        if cls := packages.find_class(".".join(names[:index]), names[index]):
            return _resolve_nested_class(packages, cls, names[index + 1 :])
    return packages.get_foreign_class(name)


def _resolve_nested_class(packages: PackageResolver, cls: ClassSymbol, names: list[str]) -> ClassSymbol:
    for name in names:
        cls = cls.find_member_class(name) or packages.get_foreign_class(f"{cls.name}.{name}")
    return cls


@lru_cache(maxsize=1 << 15)
def parse_type(text: str) -> TypeSyntax:
    if text.isidentifier():
        return TypeSyntax(text, (), 0)
    return _parse_tokens(_TOKENS.findall(_COMMENTS_AND_ANNOTATIONS.sub(" ", text))[::-1])


def _parse_tokens(stack: list[str]) -> TypeSyntax:
    name, arguments, dimensions = "", [], 0
    while stack and stack[-1] not in (",", ">"):
        token = stack.pop()
        if token == "<":
            arguments = [_parse_tokens(stack)]
            while stack and stack.pop() == ",":
                arguments.append(_parse_tokens(stack))
        elif token == "[":
            dimensions += 1
        elif token in ("?", "extends", "super"):
            name = "java.lang.Object" if token == "?" else ""
        else:
            name += token
    return TypeSyntax(name, tuple(arguments), dimensions)
