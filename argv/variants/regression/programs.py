"""The programs made from the slices of two versions: both with an assertion, or one alone."""

import re
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.scan import TYPE_DECLARATIONS
from argv.generate.slicing.state import SlicingError
from argv.java.declarations import FIELD_DECLARATIONS, get_members, get_name, has_modifier
from argv.java.identifiers import create_fresh_name, find_all_names
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.scopes import get_fields
from argv.java.syntax import find_enclosing, find_nodes, get_text, parse
from argv.java.tokens import get_token_texts
from argv.variants.regression.harness_text import HarnessOptions, HarnessSyntax, HarnessWriter, VersionNames
from argv.variants.regression.renaming import render_renamed
from argv.verdicts.construction import build_equality_condition

_JDK_IMPORTS = ("import java.util.Arrays;", "import java.util.Objects;")
_EXCEPTION_SUBCLASS = re.compile(r"\bextends\s+[\w.]*(Exception|Error|Throwable)\b")
_ERROR_CREATION = re.compile(r"\bnew\s+(\w*Error|Throwable)\s*\(|\bextends\s+(\w*Error|Throwable)\b")


class VersionCode(NamedTuple):
    """The parts of one version's slice. The helper methods of its Main are in a class of their own."""

    imports: list[str]
    classes: dict[str, Node]
    harness: HarnessSyntax

    @classmethod
    def from_source(cls, source: str) -> VersionCode:
        root = parse(source)
        main_class, *other_classes = (node for node in root.children if node.type in TYPE_DECLARATIONS)
        harness = HarnessSyntax.from_main_class(main_class)
        new_names = {"Main": create_fresh_name("Havoc", find_all_names(root))}
        texts = [get_text(node) for node in other_classes]
        if helpers := [get_text(member) for member in get_members(main_class) if member != harness.method]:
            texts.append("\n".join(["class Main {", *helpers, "}"]))
        classes = parse(render_renamed(parse("\n".join(texts)), new_names)).children
        imports = [get_text(node) for node in root.children if node.type == "import_declaration"]
        return cls(imports, {get_name(node): node for node in classes}, harness)

    def get_text(self) -> str:
        return "\n\n".join(map(get_text, self.classes.values()))


class VersionPair:
    """Raises SlicingError if the sources of the two slices cannot be driven by one harness, or are equal."""

    def __init__(self, old_source: str, new_source: str) -> None:
        self.old, self.new = VersionCode.from_source(old_source), VersionCode.from_source(new_source)
        self.harness = self.new.harness.intersect_with(self.old.harness)
        equal_names = {
            name
            for name, node in self.new.classes.items()
            if name in self.old.classes and get_token_texts(node) == get_token_texts(self.old.classes[name])
        }
        if equal_names == self.old.classes.keys() == self.new.classes.keys():
            raise SlicingError("the slices of the versions are equal")
        self._shared_names = _find_shareable_classes(equal_names, self.new.classes)
        code = self.old.get_text() + self.new.get_text()
        self.caught_class = "Throwable" if _ERROR_CREATION.search(code) else "Exception"

    def render_comparison(self, options: HarnessOptions) -> str:
        """Return the program that calls both versions and asserts that they agree."""
        old_prefix, new_prefix = self._select_class_prefixes()
        old_names, new_names = (
            self._prefix_classes(self.old, old_prefix),
            self._prefix_classes(self.new, new_prefix),
        )
        old_classes = [render_renamed(self.old.classes[name], old_names) for name in old_names]
        new_classes = [render_renamed(node, new_names) for node in self.new.classes.values()]
        writer = HarnessWriter(
            self.harness, [VersionNames("old", old_names), VersionNames("new", new_names)], options
        )
        type_, value = "Class<?>", "{}.getClass()"
        if any(map(_EXCEPTION_SUBCLASS.search, old_classes)):  # each version has its own exception classes
            type_, value = "String", f'{value}.getName().replaceFirst("^({old_prefix}|{new_prefix})", "")'
        variables = []
        for version in writer.versions:
            thrown = writer.allocate_name(version.prefix, "thrown")
            writer.lines.append(f"{type_} {thrown} = null;")
            variables.append(
                [thrown, *writer.add_observed_call(version, self.caught_class, f"{thrown} = {value};")]
            )
        types = [type_, *(observation.type for observation in self.harness.observations)]
        conditions = (_format_equality(*row) for row in zip(types, *variables, strict=True))
        writer.lines.append(f"assert {' && '.join(conditions)};")
        return self.assemble_program([writer.render_main_class(), *old_classes, *new_classes])

    def render_single_version(self, code: VersionCode, options: HarnessOptions) -> str:
        """Return the program that only calls the version `code`, on the inputs of the comparison."""
        writer = HarnessWriter(self.harness, [VersionNames("", {})], options)
        writer.lines.append(f"{writer.render_code(self.harness.call, writer.versions[0])};")
        return self.assemble_program([writer.render_main_class(), code.get_text()])

    def assemble_program(self, classes: Iterable[str]) -> str:
        """The formatter removes the unused imports."""
        imports = {*self.old.imports, *self.new.imports}
        text = "\n\n".join(classes)
        declared_names = set(re.findall(r"\b(?:class|interface|enum) (\w+)", text))
        imports = {
            line
            for line in (*imports, *_JDK_IMPORTS)
            if line.removesuffix(";").rpartition(".")[2] not in declared_names
        }
        return "\n".join([*sorted(imports), "", text, ""])

    def _select_class_prefixes(self) -> tuple[str, str]:
        class_names = {*self.old.classes, *self.new.classes}
        used_names = find_all_names(*self.old.classes.values(), *self.new.classes.values())
        pairs = ((f"Old{number or ''}", f"New{number or ''}") for number in count())
        return next(pair for pair in pairs if used_names.isdisjoint(p + n for p in pair for n in class_names))

    def _prefix_classes(self, code: VersionCode, prefix: str) -> dict[str, str]:
        return {name: prefix + name for name in code.classes if name not in self._shared_names}


def _format_equality(type_: str, first: str, second: str) -> str:
    if type_.startswith("Class"):
        return f"{first} == {second}"
    return build_equality_condition(type_, first, second) or f"Objects.deepEquals({first}, {second})"


def _find_shareable_classes(equal_names: set[str], classes: dict[str, Node]) -> set[str]:
    """Return those of `equal_names` that have no static state, and that use only such classes."""
    names = {name for name in equal_names if not _has_static_state(classes[name])}
    references = {name: find_all_names(classes[name]) & classes.keys() for name in names}
    while dependent_names := {name for name in names if not references[name] <= names}:
        names -= dependent_names
    return names


def _has_static_state(declaration: Node) -> bool:
    for field in get_fields(find_nodes(declaration, *FIELD_DECLARATIONS)):
        is_constant = field.declaration.type == "constant_declaration"
        is_static = is_constant or has_modifier(field.declaration, "static")
        is_immutable = (is_constant or field.is_final) and field.type in (*PRIMITIVE_TYPES, "String")
        if not is_immutable and (is_static or find_enclosing(field.declaration, "enum_declaration")):
            return True
    return False
