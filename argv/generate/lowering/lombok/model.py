"""The Lombok annotations of a class and of its fields."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.lowering.declarations import (
    SYNTHESIZED_ANNOTATION,
    get_modifiers,
    get_parameter_type_and_name,
    get_parameters,
    get_variable_type,
)
from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.syntax import Edit, find_nodes, get_named_children, get_required_child, get_text, insert_text

CLASS_DECLARATIONS = ("class_declaration", "enum_declaration", "record_declaration", "interface_declaration")

_ACCESS_KEYWORDS = {"PUBLIC": "public ", "PROTECTED": "protected ", "PRIVATE": "private ", "NONE": None}


class Annotation(NamedTuple):
    arguments: dict[str, Node]

    def get_flag(self, key: str, default: bool = False) -> bool:
        return get_text(self.arguments[key]) == "true" if key in self.arguments else default

    def get_strings(self, key: str) -> list[str]:
        literals = find_nodes(self.arguments[key], "string_literal") if key in self.arguments else []
        return [get_text(literal)[1:-1] for literal in literals]

    def get_string(self, key: str, default: str = "") -> str:
        return next(iter(self.get_strings(key)), default)

    def get_access(self, key: str, default: str | None = "public ") -> str | None:
        """Return the modifier for the `AccessLevel` in `key`, with a trailing space, or None for `NONE`."""
        if key not in self.arguments:
            return default
        return _ACCESS_KEYWORDS.get(get_text(self.arguments[key]).rpartition(".")[2], "")


DEFAULT_ANNOTATION = Annotation({})


class AnnotationReader:
    """Resolves annotation names against the imports of one file."""

    def __init__(self, root: Node) -> None:
        imports = (
            "".join(get_text(node).split()) for node in root.children if node.type == "import_declaration"
        )
        names = [text.removeprefix("import").removesuffix(";") for text in imports]
        self._imports = {name.rpartition(".")[2]: name for name in names}
        self._has_wildcard = any(name.startswith("lombok.") and name.endswith("*") for name in names)

    def resolve_name(self, name: str) -> str | None:
        """Return `name` without its package, such as `Builder.Default`, or None if it is not Lombok's."""
        first, dot, rest = name.partition(".")
        qualified_name = self._imports.get(first, first) + dot + rest
        if qualified_name.startswith("lombok."):
            return re.sub(r"^(?:[a-z\d]+\.)+", "", qualified_name)
        return name if self._has_wildcard and first not in self._imports else None

    def read_annotations(self, declaration: Node) -> dict[str, Annotation]:
        return {
            name: Annotation(_read_arguments(node))
            for written_name, node in _list_annotations(declaration)
            if (name := self.resolve_name(written_name))
        }

    def is_non_null(self, declaration: Node) -> bool:
        """Lombok's generated members also check the non-null annotations of other libraries."""
        return any(
            name.rpartition(".")[2].lower() == "nonnull"
            or self._imports.get(name, name) == "org.jetbrains.annotations.NotNull"
            for name, _ in _list_annotations(declaration)
        )


def _list_annotations(declaration: Node) -> list[tuple[str, Node]]:
    first = declaration.child(0)
    nodes = get_named_children(first) if first and first.type == "modifiers" else []
    return [(get_text(get_required_child(node, "name")), node) for node in nodes]


def _read_arguments(annotation: Node) -> dict[str, Node]:
    argument_list = annotation.child_by_field_name("arguments")
    arguments = {}
    for argument in get_named_children(argument_list) if argument_list else []:
        key = argument.child_by_field_name("key")
        arguments[get_text(key) if key else "value"] = (
            get_required_child(argument, "value") if key else argument
        )
    return arguments


class LombokVariable(NamedTuple):
    """A field, a record component or a parameter."""

    type: str
    name: str
    annotations: dict[str, Annotation]
    is_non_null: bool = False
    modifiers: frozenset[str] = frozenset()
    initializer: Node | None = None

    @property
    def has_default(self) -> bool:
        return "Builder.Default" in self.annotations and self.initializer is not None

    def format_zero(self) -> str:
        return "false" if self.type == "boolean" else "0" if self.type in PRIMITIVE_TYPES else "null"

    def format_null_check(self) -> list[str]:
        if not self.is_non_null or self.type in PRIMITIVE_TYPES:
            return []
        return [
            f'java.util.Objects.requireNonNull({self.name}, "{self.name} is marked non-null but is null");'
        ]


def read_parameters(declaration: Node, reader: AnnotationReader) -> list[LombokVariable]:
    return [
        LombokVariable(
            *get_parameter_type_and_name(node), reader.read_annotations(node), reader.is_non_null(node)
        )
        for node in get_parameters(declaration)
    ]


def format_method(header: str, statements: list[str]) -> str:
    return "\n".join([f"{SYNTHESIZED_ANNOTATION} {header} {{", *(f"  {s}" for s in statements), "}"])


def format_parameters(variables: list[LombokVariable]) -> str:
    return ", ".join(f"{variable.type} {variable.name}" for variable in variables)


@dataclass
class AnnotatedClass:
    """A class declaration, and the members and edits that its annotations have produced so far."""

    node: Node
    reader: AnnotationReader
    new_members: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = get_text(get_required_child(self.node, "name"))
        self.annotations = self.reader.read_annotations(self.node)
        body = get_named_children(get_required_child(self.node, "body"))
        self.members = [
            member
            for child in body
            for member in (get_named_children(child) if child.type == "enum_body_declarations" else [child])
        ]
        self.fields = (
            read_parameters(self.node, self.reader)
            if self.node.type == "record_declaration"
            else [
                f
                for member in self.members
                if member.type == "field_declaration"
                for f in self._read_fields(member)
            ]
        )
        self.instance_fields = [f for f in self.fields if "static" not in f.modifiers and f.name[0] != "$"]
        self.signatures = {
            (get_text(get_required_child(member, "name")), len(get_parameters(member)))
            for member in self.members
            if member.type == "method_declaration" and "Tolerate" not in self.reader.read_annotations(member)
        }
        self.type_parameters, self.type_arguments = read_type_parameters(self.node)
        self.type = self.name + self.type_arguments

    def _read_fields(self, declaration: Node) -> list[LombokVariable]:
        annotations, modifiers = self.reader.read_annotations(declaration), set(get_modifiers(declaration))
        implied_modifiers = self._get_implied_modifiers(annotations, modifiers)
        if implied_modifiers:
            offset = get_required_child(declaration, "type").start_byte
            self.edits.append(insert_text(offset, "".join(f"{modifier} " for modifier in implied_modifiers)))
        return [
            LombokVariable(
                get_variable_type(declaration, declarator),
                get_text(get_required_child(declarator, "name")),
                annotations,
                self.reader.is_non_null(declaration),
                frozenset({*modifiers, *implied_modifiers}),
                declarator.child_by_field_name("value"),
            )
            for declarator in declaration.children_by_field_name("declarator")
        ]

    def _get_implied_modifiers(self, annotations: dict[str, Annotation], modifiers: set[str]) -> list[str]:
        if "static" in modifiers:
            return []
        if "UtilityClass" in self.annotations:
            return ["static"]
        defaults, is_value = (
            self.annotations.get("FieldDefaults", DEFAULT_ANNOTATION),
            "Value" in self.annotations,
        )
        implied_modifiers = []
        if modifiers.isdisjoint({"public", "protected", "private"}) and "PackagePrivate" not in annotations:
            implied_modifiers += (defaults.get_access("level", "private" if is_value else "") or "").split()
        if (
            defaults.get_flag("makeFinal", is_value)
            and "final" not in modifiers
            and "NonFinal" not in annotations
        ):
            implied_modifiers.append("final")
        return implied_modifiers

    def add_method(
        self,
        prefix: str,
        name: str,
        parameters: list[LombokVariable],
        statements: list[str],
        throws: str = "",
    ) -> None:
        """Add a method, unless one has this name and arity. `prefix` holds its modifiers and return type."""
        if (name, len(parameters)) not in self.signatures:
            self.signatures.add((name, len(parameters)))
            self.new_members.append(
                format_method(f"{prefix} {name}({format_parameters(parameters)}){throws}", statements)
            )

    def build_edits(self) -> list[Edit]:
        if not self.new_members:
            return self.edits
        body, indent = get_required_child(self.node, "body"), "\n" + " " * (self.node.start_point[1] + 2)
        needs_semicolon = body.type == "enum_body" and body.children[-2].type != "enum_body_declarations"
        text = "".join("\n" + indent + member.replace("\n", indent) for member in self.new_members)
        return [*self.edits, insert_text(body.end_byte - 1, ";" * needs_semicolon + text + indent[:-2])]


def read_type_parameters(declaration: Node) -> tuple[str, str]:
    """Return the type parameters with and without their bounds, such as `<T extends A>` and `<T>`."""
    if (clause := declaration.child_by_field_name("type_parameters")) is None:
        return "", ""
    names = (
        next(get_text(part) for part in parameter.children if part.type == "type_identifier")
        for parameter in get_named_children(clause)
    )
    return get_text(clause), f"<{', '.join(names)}>"
