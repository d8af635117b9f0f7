"""Reduces a project's text before javac attributes it, which costs seconds for a large utility class.

It removes comments, the static methods whose names the compared methods cannot reach, and the imports that
only those need. An instance method always remains, because the JDK may call it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.codebase import ListedFile
from argv.generate.scan import TYPE_DECLARATIONS
from argv.java.declarations import get_members, get_name, has_modifier
from argv.java.scopes import get_fields
from argv.java.source_parser import COMMENT_OR_LITERAL, parse_source_leniently
from argv.java.syntax import Edit, apply_edits, get_named_children, get_required_child, get_text, replace_node
from argv.sources.versions import VersionReader

_COMMENT_OR_LITERAL = re.compile(rf"(?=[/\"'])(?:{COMMENT_OR_LITERAL})")
_NAME = re.compile(r"[\w$]+")
_CALL = re.compile(r"(?:([\w$]+|[)\]])\s*(?:\.\s*(?:<[^()]*>\s*)?|(::)\s*))?\b([\w$]+)(?(2)|\s*\()")
_SCOPE_CLAUSE = re.compile(r"\b(?:extends|import\s+static)\s+([\w$.]+)")


class _References(NamedTuple):
    """`calls` pairs a qualifier, which is empty if there is none, with the name of a method."""

    names: frozenset[str]
    calls: frozenset[tuple[str, str]]

    @classmethod
    def from_code(cls, code: str) -> _References:
        code = _COMMENT_OR_LITERAL.sub(" ", code)
        calls = frozenset((qualifier, name) for qualifier, _, name in _CALL.findall(code))
        return cls(frozenset(_NAME.findall(code)), calls)


class _StaticMethod(NamedTuple):
    name: str
    removal: Edit
    references: _References
    accesses_static_state: bool


class _FileOutline(NamedTuple):
    """`references` are those outside `methods` and `imports`. An import is paired with its simple name."""

    text: str
    references: _References
    methods: list[_StaticMethod]
    imports: list[tuple[str, Edit]]
    scope_names: list[str]  # of the classes whose static methods it inherits or imports


class ProjectReducer:
    """Keeps what the methods `entry_names` of the file `origin` may use. `listing` has the other files."""

    def __init__(
        self, reader: VersionReader, listing: Sequence[ListedFile], origin: str, entry_names: Iterable[str]
    ) -> None:
        self._reader = reader
        self._paths_by_class = defaultdict(list, {PurePosixPath(origin).stem: [origin]})
        for file in listing:
            for name in file.classes:
                self._paths_by_class[name.rpartition(".")[2]].append(file.path)
        self._outlines: dict[str, _FileOutline] = {}
        self._kept_methods: set[tuple[str, str]] = set()  # by path and name
        self._pending: list[tuple[str, _References]] = []
        self._load_files([origin])
        state_methods = (method for method in self._outlines[origin].methods if method.accesses_static_state)
        self._keep_methods([(origin, name) for name in (*entry_names, *(m.name for m in state_methods))])
        for path, references in self._pending:
            self._load_files(self._find_paths(references.names))
            self._keep_methods(
                [
                    (callee_path, name)
                    for qualifier, name in references.calls
                    for callee_path in (self._find_paths([qualifier]) if qualifier else [path])
                ]
            )

    def read_reduced_text(self, path: str) -> str:
        if (outline := self._outlines.get(path)) is None:
            return remove_comments(self._reader.read_text(path))
        kept_methods = [method for method in outline.methods if (path, method.name) in self._kept_methods]
        names = outline.references.names.union(*(method.references.names for method in kept_methods))
        removals = [
            *(method.removal for method in outline.methods if (path, method.name) not in self._kept_methods),
            *(removal for name, removal in outline.imports if name not in names),
        ]
        return apply_edits(outline.text, removals)

    def _find_paths(self, class_names: Iterable[str]) -> set[str]:
        return {path for name in class_names for path in self._paths_by_class.get(name, ())}

    def _load_files(self, paths: Iterable[str]) -> None:
        for path, text in self._reader.read_texts(sorted(set(paths) - self._outlines.keys())).items():
            self._outlines[path] = outline = _outline_file(text)
            self._pending.append((path, outline.references))

    def _keep_methods(self, methods: list[tuple[str, str]]) -> None:
        """Keep the methods of each name in its file, and in the files whose methods that file can see."""
        for path, name in methods:
            if (path, name) not in self._kept_methods and (outline := self._outlines.get(path)):
                self._kept_methods.add((path, name))
                self._pending += [
                    (path, method.references) for method in outline.methods if method.name == name
                ]
                self._load_files(scope_paths := self._find_paths(outline.scope_names))
                methods += [(scope_path, name) for scope_path in scope_paths]


def remove_comments(text: str) -> str:
    return _COMMENT_OR_LITERAL.sub(lambda match: " " if match[0][0] == "/" else match[0], text)


@lru_cache(512)
def _outline_file(original_text: str) -> _FileOutline:
    text = remove_comments(original_text)
    nodes = get_named_children(parse_source_leniently(text))
    imports = [
        (_NAME.findall(get_text(node))[-1], replace_node(node, ""))
        for node in nodes
        if node.type == "import_declaration"
        and not re.search(r"\*|\bstatic\b|\bmodule\b|lombok", get_text(node))
    ]
    methods = [method for node in nodes if node.type in TYPE_DECLARATIONS for method in _list_methods(node)]
    remainder = apply_edits(text, [*(method.removal for method in methods), *(edit for _, edit in imports)])
    scope_names = [name for clause in _SCOPE_CLAUSE.findall(remainder) for name in clause.split(".")]
    return _FileOutline(text, _References.from_code(remainder), methods, imports, scope_names)


def _list_methods(declaration: Node) -> list[_StaticMethod]:
    """Return the static methods of a class, except its factories, which a harness may call."""
    members = get_members(declaration)
    state_names = {
        field.name
        for field in get_fields(members)
        if has_modifier(field.declaration, "static")
        and (not field.is_final or (field.value and field.value.type == "object_creation_expression"))
    }
    methods = []
    for member in members:
        is_static_method = member.type == "method_declaration" and has_modifier(member, "static")
        if is_static_method and get_name(declaration) not in _NAME.findall(
            get_text(get_required_child(member, "type"))
        ):
            references = _References.from_code(get_text(member))
            accesses_state = not state_names.isdisjoint(references.names)
            methods.append(
                _StaticMethod(get_name(member), replace_node(member, ""), references, accesses_state)
            )
    return methods
