"""Lowers records to final classes with the members that javac would generate."""

from typing import NamedTuple

from tree_sitter import Node

from argv.generate.lowering.declarations import (
    SYNTHESIZED_ANNOTATION,
    get_parameter_type_and_name,
    get_parameters,
)
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_TYPES
from argv.java.syntax import (
    Edit,
    find_enclosing,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    replace_node,
)


class _RecordComponent(NamedTuple):
    type: str
    name: str

    def format_equality(self) -> str:
        pair = f"this.{self.name}, that.{self.name}"
        if self.type in ("float", "double"):
            return f"{self.type.capitalize()}.compare({pair}) == 0"
        return (
            pair.replace(",", " ==") if self.type in PRIMITIVE_TYPES else f"java.util.Objects.equals({pair})"
        )

    def format_hash_code(self) -> str:
        box = BOX_BY_PRIMITIVE.get(self.type, "java.util.Objects")
        return f"{box}.hashCode(this.{self.name})"


def _parse_component(parameter: Node) -> _RecordComponent:
    return _RecordComponent(*get_parameter_type_and_name(parameter))


def lower_record(node: Node) -> list[Edit]:
    header, body = get_required_child(node, "parameters"), get_required_child(node, "body")
    components = [_parse_component(parameter) for parameter in get_named_children(header)]
    indent = "\n" + " " * (node.start_point[1] + 2)
    keyword = next(child for child in node.children if child.type == "record")
    fields = "".join(f"{indent}private final {type_} {name};" for type_, name in components)
    implicit_members = "".join(
        "\n" + indent + text.replace("\n", indent) for text in _generate_implicit_members(node, components)
    )
    edits = [
        replace_node(keyword, _format_class_keywords(node)),
        replace_node(header, ""),
        insert_text(body.start_byte + 1, fields + implicit_members + indent[:-2]),
    ]
    for compact in (
        member for member in get_named_children(body) if member.type == "compact_constructor_declaration"
    ):
        assignments = "".join(f"  this.{name} = {name};{indent}" for _, name in components)
        edits += [
            insert_text(get_required_child(compact, "name").end_byte, get_text(header)),
            insert_text(compact.end_byte - 1, assignments),
        ]
    return edits


def _format_class_keywords(node: Node) -> str:
    """Java 8 allows static classes only as members of top-level or other static classes."""
    modifiers = get_text(node.children[0]).split() if node.children[0].type == "modifiers" else []
    is_member = (
        node.parent is not None
        and node.parent.type != "program"
        and not find_enclosing(node, "block", "constructor_body")
    )
    keywords = ["static"] * is_member + ["final", "class"]
    return " ".join(keyword for keyword in keywords if keyword not in modifiers)


def _generate_implicit_members(node: Node, components: list[_RecordComponent]) -> list[str]:
    name, declared_signatures = (
        get_text(get_required_child(node, "name")),
        set(map(_get_signature, get_named_children(get_required_child(node, "body")))),
    )
    variables = node.child_by_field_name("type_parameters")
    erased = name + (f"<{', '.join('?' for _ in get_named_children(variables))}>" if variables else "")
    assignments = "".join(f"\n  this.{c.name} = {c.name};" for c in components)
    to_string_text = ", ".join(f'{c.name}=" + this.{c.name} + "' for c in components)
    equality_text = " && ".join(c.format_equality() for c in components) or "true"
    hashes = "".join(f"\n  result = 31 * result + {c.format_hash_code()};" for c in components)
    canonical = (name, *("".join(c.type.split()).removeprefix("java.lang.") for c in components))
    members: dict[tuple[str, ...], str] = {
        canonical: f"public {name}{get_text(get_required_child(node, 'parameters'))} {{{assignments}\n}}",
        **{(c.name,): f"public {c.type} {c.name}() {{\n  return {c.name};\n}}" for c in components},
        ("equals", "Object"): (
            f"{SYNTHESIZED_ANNOTATION} public boolean equals(Object other) {{\n"
            f"  if (!(other instanceof {erased})) {{\n    return false;\n  }}\n"
            f"  {erased} that = ({erased}) other;\n  return {equality_text};\n}}"
        ),
        ("hashCode",): f"public int hashCode() {{\n  int result = 0;{hashes}\n  return result;\n}}",
        ("toString",): f'public String toString() {{\n  return "{name}[{to_string_text}]";\n}}',
    }
    is_compact = ("compact",) in declared_signatures
    return [
        text
        for signature, text in members.items()
        if signature not in declared_signatures and not (is_compact and signature[0] == name)
    ]


def _get_signature(member: Node) -> tuple[str, ...]:
    if member.type not in ("method_declaration", "constructor_declaration"):
        return ("compact",) if member.type == "compact_constructor_declaration" else ()
    types = (
        "".join(_parse_component(parameter).type.split()).removeprefix("java.lang.")
        for parameter in get_parameters(member)
    )
    return get_text(get_required_child(member, "name")), *types
