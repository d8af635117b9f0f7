"""The slicer's view of a project: syntax trees with javac's attribution, loaded on demand."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.generate.lowering import lower_source
from argv.generate.lowering.module_imports import expand_module_imports, read_module_imports
from argv.generate.placeholders import PlaceholderTable
from argv.generate.scan import TYPE_DECLARATIONS
from argv.generate.types import get_ancestors, make_class_type
from argv.java.attribution import UNKNOWN, Attribution, ClassOutline, ExpressionAttributes, FileAttributes
from argv.java.source_parser import parse_source_leniently
from argv.java.symbols import Symbol, Type
from argv.java.syntax import get_named_children, get_required_child

MAX_SUBCLASSES = 6

_NO_ATTRIBUTES = ExpressionAttributes(UNKNOWN, None)


class ListedFile(NamedTuple):
    """A file of the project, as the scan recorded it."""

    path: str
    classes: tuple[str, ...]
    parents: tuple[str, ...]


def get_member_nodes(declaration: Node) -> list[Node]:
    """Return the nodes in the body of the class `declaration`, including comments."""
    body = get_required_child(declaration, "body").named_children
    return [m for n in body for m in (n.named_children if n.type == "enum_body_declarations" else [n])]


def get_name_nodes(member: Node) -> list[Node]:
    """Return the names that a method, constructor, enum constant or field declaration declares."""
    declarators = member.children_by_field_name("declarator") or [member]
    return [name for declarator in declarators if (name := declarator.child_by_field_name("name"))]


class AttributedFile:
    def __init__(self, path: str, text: str, attributes: FileAttributes) -> None:
        self.path, self.data, self.attributes = path, text.encode(), attributes
        self.root = parse_source_leniently(text)
        self.nodes: dict[Symbol, Node] = {}  # of member classes and their members, in source order
        self._index_members(get_named_children(self.root))

    def _index_members(self, members: Iterable[Node]) -> None:
        for member in members:
            self.nodes.update((symbol, member) for symbol in self.get_declared_symbols(member))
            if member.type in TYPE_DECLARATIONS:
                self._index_members(get_member_nodes(member))

    def get_declared_symbols(self, node: Node) -> list[Symbol]:
        is_class = node.type in TYPE_DECLARATIONS or node.type == "class_body"
        offsets = [node.end_byte] if is_class else [name.start_byte for name in get_name_nodes(node)]
        return [
            self.attributes.declarations[offset]
            for offset in offsets
            if offset in self.attributes.declarations
        ]

    def get_attributes(self, node: Node) -> ExpressionAttributes:
        return self.attributes.expressions.get(node.byte_range, _NO_ATTRIBUTES)

    def get_text_range(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def get_indent(self, node: Node) -> str:
        """Return the leading whitespace of the first line of `node`."""
        line = self.get_text_range(node.start_byte - node.start_point[1], node.start_byte)
        return line[: len(line) - len(line.lstrip())]


class Codebase:
    def __init__(self, read_file: Callable[[str], str], listing: Sequence[ListedFile]) -> None:
        """`read_file` returns the text of a path. Of two files with the same class, the later is used."""
        files = {name: file for file in listing for name in file.classes}
        self._read_file, self.placeholders = read_file, PlaceholderTable()
        self.dependencies: set[str] = set()  # the files that the current computation depends on
        self.loaded_bytes = 0
        self._classes = {file.path: name for name, file in files.items()}
        self._subclass_names = defaultdict(list)
        for name, file in files.items():
            for parent in file.parents:
                self._subclass_names[parent].append(name)
        self._module_paths = [file.path for file in listing if file.path.endswith("module-info.java")]
        self._module_imports = read_module_imports(map(read_file, self._module_paths))
        self._texts: dict[str, str] = {}
        self._cache: dict[object, tuple[Any, set[str]]] = {}
        self._javac = Attribution(
            {name: file.path for name, file in files.items()}, self._read_lowered_source
        )

    def read_original_source(self, path: str) -> str:
        return self.get_or_compute(("original", path), lambda: self._read_file(path))

    def _read_lowered_source(self, path: str) -> str:
        if path not in self._texts:
            try:
                self._texts[path] = lower_source(
                    expand_module_imports(self._read_file(path), self._module_imports), path
                )
            except InputError, RecursionError:
                self._texts[path] = ""
        return self._texts[path]

    def get_or_compute[T](self, key: object, compute: Callable[[], T]) -> T:
        """Cache `compute()` under `key`. Every call adds the files that the result depends on to
        `dependencies`.
        """
        if key not in self._cache:
            outer, self.dependencies = self.dependencies, set()
            try:
                self._cache[key] = compute(), self.dependencies
            finally:
                self.dependencies, inner = outer, self.dependencies
                outer |= inner
        result: T = self._cache[key][0]
        self.dependencies |= self._cache[key][1]
        return result

    def load_file(self, path: str) -> AttributedFile:
        def attribute_file() -> AttributedFile:
            self.dependencies.update([path, *self._module_paths])
            attributes = self._javac.attribute_file(self._classes[path])
            self.loaded_bytes += len(self._read_lowered_source(path))
            return AttributedFile(path, self._read_lowered_source(path), attributes)

        return self.get_or_compute(path, attribute_file)

    def find_declaration(self, symbol: Symbol) -> Node | None:
        """Return the declaration of `symbol`, or None if it is implicit, such as a default constructor."""
        return self.load_file(symbol.path).nodes.get(symbol)

    def get_outline(self, class_symbol: Symbol) -> ClassOutline:
        def request_outline() -> ClassOutline:
            self.dependencies.update(parent.path for parent in get_ancestors(class_symbol) if parent.path)
            return self._javac.get_outline(class_symbol)

        return self.get_or_compute(("outline", class_symbol), request_outline)

    def find_class(self, binary_name: str) -> Symbol | None:
        return self.get_or_compute(("class", binary_name), lambda: self._javac.find_class(binary_name))

    def get_jdk_type(self, binary_name: str, *arguments: Type) -> Type:
        class_symbol = self.find_class(binary_name)
        assert class_symbol, binary_name
        return make_class_type(class_symbol, *arguments)

    def find_subclasses(self, class_symbol: Symbol) -> list[Symbol]:
        """Return up to `MAX_SUBCLASSES` direct top-level subtypes of `class_symbol`, those in its package
        first.
        """
        package = class_symbol.detail.rpartition(".")[0]
        names = sorted(
            self._subclass_names.get(class_symbol.name, []),
            key=lambda name: name.rpartition(".")[0] != package,
        )
        classes = (self.find_class(name) for name in names[:MAX_SUBCLASSES])
        return [
            subclass
            for subclass in classes
            if subclass and subclass is not class_symbol and class_symbol in get_ancestors(subclass)
        ]
