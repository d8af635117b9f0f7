"""A project on disk, whose files are parsed on demand during name resolution."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.features.resolution.library import DeclaredFile, ParsedSource, find_builtin_class
from argv.features.resolution.scopes import JDK
from argv.features.resolution.symbols import ClassSymbol
from argv.java.syntax import MAX_SOURCE_BYTES

# The trees of files parsed only for name resolution are cached for later analysis, up to this source size.
MAX_PENDING_BYTES = 12 << 20

_MAIN_SOURCE_ROOT = "src/main/java"


class SourceWorkspace:
    """Files by real path. Each file resolves names in the source root derived from its path and package."""

    def __init__(self) -> None:
        self.memo: dict[Any, Any] = {}
        self.files: dict[str, DeclaredFile | None] = {}
        self._roots: dict[tuple[str, str], SourceRoot] = {}
        self._pending_trees: dict[str, ParsedSource] = {}
        self._pending_bytes = 0

    def load_for_analysis(self, path: str) -> tuple[DeclaredFile, ParsedSource]:
        """Return the declarations and the parse tree of `path`, and remove the tree from the cache."""
        parsed = self._pending_trees.pop(path, None)
        self._pending_bytes -= len(parsed.text) if parsed else 0
        parsed = parsed or ParsedSource(read_text(path, MAX_SOURCE_BYTES))
        return self.files.get(path) or self._declare_file(path, parsed), parsed

    def load_declarations(self, path: str) -> DeclaredFile | None:
        """Return the declarations of `path`, or None if it cannot be read or parsed."""
        if path not in self.files:
            self.files[path] = None
            with suppress(InputError):  # reported when the file itself is analyzed
                parsed = ParsedSource(read_text(path, MAX_SOURCE_BYTES))
                self._declare_file(path, parsed)
                if self._pending_bytes + len(parsed.text) <= MAX_PENDING_BYTES:
                    self._pending_trees[path] = parsed
                    self._pending_bytes += len(parsed.text)
        return self.files[path]

    def is_in_known_root(self, path: str) -> bool:
        """Return whether `path` is in a source root or module that this workspace has loaded."""
        return path.startswith(
            tuple(directory.removesuffix(_MAIN_SOURCE_ROOT) for directory, _ in self._roots)
        )

    def _declare_file(self, path: str, parsed: ParsedSource) -> DeclaredFile:
        directory, package_suffix = path.rpartition("/")[0], "/" + parsed.package.replace(".", "/")
        key = (
            (directory.removesuffix(package_suffix), "")
            if directory.endswith(package_suffix)
            else (directory, parsed.package)
        )
        if key not in self._roots:
            self._roots[key] = SourceRoot(self, *key)
        file = self.files[path] = DeclaredFile(parsed, self._roots[key])
        return file


class SourceRoot:
    """Finds `a.b.C` as javac does, in `a/b/C.java`.

    `package` is the package of `directory` itself; it is empty unless the directory layout differs from the
    packages.
    """

    def __init__(self, workspace: SourceWorkspace, directory: str, package: str) -> None:
        self._workspace = workspace
        self._package = package
        self._directories = list(dict.fromkeys([directory, *_find_related_roots(Path(directory))]))
        self._listings: dict[str, dict[str, str]] = {}

    def find_class(self, package: str, name: str) -> ClassSymbol | None:
        path = self._list_package(package).get(name)
        file = self._workspace.load_declarations(path) if path else None
        cls = file.imports.classes.get(name) if file and file.imports.package == package else None
        return cls or find_builtin_class(package, name)

    def has_package(self, package: str) -> bool:
        return bool(self._list_package(package)) or JDK.has_package(package)

    def get_foreign_class(self, name: str) -> ClassSymbol:
        return JDK.get_foreign_class(name)

    def _list_package(self, package: str) -> dict[str, str]:
        if package not in self._listings:
            if package == self._package:
                directories = self._directories[:1]
            else:
                directories = (
                    [] if self._package else [f"{f}/{package.replace('.', '/')}" for f in self._directories]
                )
            self._listings[package] = {
                name: path
                for directory in reversed(directories)
                for name, path in _list_java_files(directory)
            }
        return self._listings[package]


def _list_java_files(directory: str) -> list[tuple[str, str]]:
    """Return the class names and paths in `directory`. Names have one character per byte, as in
    `ParsedSource.text`.
    """
    try:
        names = [name for name in os.listdir(directory or "/") if name.endswith(".java")]  # noqa: PTH208
    except OSError, ValueError:
        return []
    return [(os.fsencode(name[: -len(".java")]).decode("latin-1"), f"{directory}/{name}") for name in names]


def _find_related_roots(directory: Path) -> list[str]:
    """Return the main source roots of the module and its sibling modules, in a Maven or Gradle layout."""
    if directory.name != "java" or directory.parent.parent.name != "src":
        return []
    module = directory.parents[2]
    return [
        str(root)
        for root in (module / _MAIN_SOURCE_ROOT, *sorted(module.parent.glob(f"*/{_MAIN_SOURCE_ROOT}")))
    ]
