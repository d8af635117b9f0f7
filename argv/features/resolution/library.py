"""Source files, and the library of classes among which their names are resolved."""

import re
from functools import cache
from typing import Any

from tree_sitter import Node

from argv.core.errors import InputError
from argv.features.resolution.declarations import (
    CLASS_KINDS,
    ClassDeclaration,
    get_source_text,
    read_class,
    read_members,
)
from argv.features.resolution.jdk_table import list_packages
from argv.features.resolution.scopes import JDK, ImportTable, PackageResolver, TypeScope
from argv.features.resolution.symbols import ClassSymbol
from argv.java.source_parser import parse_source
from argv.java.syntax import MAX_SOURCE_BYTES, get_named_children, get_required_child
from argv.java.verifier import read_verifier_sources

_VERIFIER_PACKAGE = "org.sosy_lab.sv_benchmarks"
_COMMENT_PATTERN = re.compile(r"/\*.*?\*/|//[^\n]*", re.S)
# The packages that a module import provides, unless the module has one package of its own name.
_MODULE_PACKAGES = {
    "java.base": r"java\.(io|lang|math|net(?!\.http)|nio|security|text|time|util(?!\.logging|\.prefs))\b.*"
    r"|javax\.(crypto|net)\b.*",
    "java.desktop": r"(java\.(awt|beans)|javax\.(imageio|print|sound|swing))\b.*",
    "java.logging": r"java\.util\.logging",
    "java.prefs": r"java\.util\.prefs",
    "java.se": r"javax?\..*",
    "java.sql": r"javax?\.sql",
    "java.xml": r"(javax\.xml|org\.w3c\.dom|org\.xml\.sax)\b.*",
}


class ParsedSource:
    """A file's tree, and its text with one character per byte."""

    def __init__(self, source: str) -> None:
        data = source.encode()
        if len(data) > MAX_SOURCE_BYTES:
            raise InputError(f"too large ({len(data):,} bytes; the limit is {MAX_SOURCE_BYTES:,})")
        self.text = source if len(data) == len(source) else data.decode("latin-1")
        self.root = parse_source(source)
        self.top_level_nodes = self.root.named_children
        header = next((node for node in self.top_level_nodes if node.type == "package_declaration"), None)
        self.package = (
            "".join(get_source_text(get_named_children(header)[-1], self.text).split()) if header else ""
        )


class DeclaredFile:
    def __init__(self, parsed: ParsedSource, library: PackageResolver) -> None:
        self.imports = ImportTable(library, parsed.package)
        self.scope = TypeScope(self.imports)
        self.compact_class: ClassSymbol | None = (
            None  # the implicit class of methods and fields outside any other
        )
        self.classes_by_offset: dict[int, ClassSymbol] = {}
        prefix = f"{parsed.package}." if parsed.package else ""
        for node in parsed.top_level_nodes:
            kind = node.type
            if kind == "import_declaration":
                self._add_import(get_source_text(node, parsed.text))
            elif kind in CLASS_KINDS:
                name = get_source_text(get_required_child(node, "name"), parsed.text)
                cls = ClassSymbol(prefix + name, read_class(node, parsed.text), self.scope)
                self.imports.classes[name] = self.classes_by_offset[node.start_byte] = cls
            elif kind == "method_declaration" and self.compact_class is None:
                self.compact_class = _build_compact_class(parsed.root, parsed.text, self.scope)
                self._add_module_import("java.base")

    def _add_import(self, text: str) -> None:
        _, *names = (_COMMENT_PATTERN.sub(" ", text) if "/" in text else text).rstrip(";").split()
        if names[0] == "module" and len(names) > 1:
            self._add_module_import("".join(names[1:]))
        else:
            static = names[0] == "static"
            self.imports.add_import("".join(names[static:]), static)

    def _add_module_import(self, module: str) -> None:
        pattern = _MODULE_PACKAGES.get(module, re.escape(module))
        self.imports.module_packages += sorted(
            name for name in list_packages() if re.fullmatch(pattern, name)
        )


def _build_compact_class(root: Node, text: str, scope: TypeScope) -> ClassSymbol:
    declaration = ClassDeclaration("compact", at=0)
    read_members(declaration, root, text)
    return ClassSymbol("Main", declaration, scope)


class ClassLibrary:
    """Classes by package and name: those that were added, then those of `base`, then the JDK's."""

    def __init__(self, base: ClassLibrary | None = None) -> None:
        # cached results that reference these classes and must not outlive them
        self.memo: dict[Any, Any] = {}
        self._base = base
        self._packages: dict[str, dict[str, ClassSymbol]] = {}
        self._queried_names: set[tuple[str, str | None]] = set()

    def add_file(self, parsed: ParsedSource) -> DeclaredFile:
        file = DeclaredFile(parsed, self)
        self._packages.setdefault(parsed.package, {}).update(file.imports.classes)
        return file

    def find_class(self, package: str, name: str) -> ClassSymbol | None:
        self._queried_names.add((package, name))
        return self._find_source_class(package, name) or find_builtin_class(package, name)

    def _find_source_class(self, package: str, name: str) -> ClassSymbol | None:
        cls = self._packages.get(package, {}).get(name)
        return self._base._find_source_class(package, name) if self._base and not cls else cls

    def has_package(self, package: str) -> bool:
        if (
            package in self._packages
            or JDK.has_package(package)
            or (self._base and package in self._base._packages)
        ):
            return True
        self._queried_names.add((package, None))
        return False

    def shadows_queries_of(self, other: ClassLibrary) -> bool:
        """Return whether a name that was looked up in `other` could resolve differently with this library's
        classes.
        """
        declared_names = (
            (package, name) for package, classes in self._packages.items() for name in (None, *classes)
        )
        return not other._queried_names.isdisjoint(declared_names)

    def get_foreign_class(self, name: str) -> ClassSymbol:
        return JDK.get_foreign_class(name)


def find_builtin_class(package: str, name: str) -> ClassSymbol | None:
    """Return the JDK or SV-COMP class `name` of `package`, or None."""
    return (
        _load_verifier_classes().get(name) if package == _VERIFIER_PACKAGE else JDK.find_class(package, name)
    )


@cache
def _load_verifier_classes() -> dict[str, ClassSymbol]:
    library = ClassLibrary()
    files = [library.add_file(ParsedSource(text)) for text in read_verifier_sources().values()]
    return {name: cls for file in files for name, cls in file.imports.classes.items()}
