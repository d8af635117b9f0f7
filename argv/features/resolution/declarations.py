"""What a class declares, as plain data. Types are kept as they are written and resolved on demand."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from argv.java.syntax import get_named_children, get_required_child

CONSTRUCTOR = "<init>"
CLASS_KINDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "annotation",
    "enum_declaration": "enum",
    "record_declaration": "record",
}
METHODS = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "annotation_type_element_declaration",
)
FIELDS = (
    "field_declaration",
    "constant_declaration",
    "local_variable_declaration",
)  # the last in compact files
_SUPER_CLAUSES = {"superclass": "extends", "extends_interfaces": "extends", "super_interfaces": "implements"}


class VariableDeclaration(Struct, array_like=True, gc=False):
    """A field, a parameter or a supertype. `at` is the offset of its type in the source."""

    type: str
    modifiers: tuple[str, ...] = ()
    name: str = ""
    at: int = 0


class TypeParameter(Struct, array_like=True, gc=False):
    name: str
    bounds: tuple[str, ...] = ()


class MethodDeclaration(Struct, array_like=True, gc=False):
    """The last parameter of a method with the modifier `varargs` is an array."""

    returns: str
    parameters: tuple[VariableDeclaration, ...] = ()
    modifiers: tuple[str, ...] = ()
    type_parameters: tuple[TypeParameter, ...] = ()
    at: int = -1


class ClassDeclaration(Struct, array_like=True):
    kind: str
    modifiers: tuple[str, ...] = ()
    type_parameters: tuple[TypeParameter, ...] = ()
    supers: tuple[VariableDeclaration, ...] = ()
    fields: dict[str, VariableDeclaration] = {}
    methods: dict[str, list[MethodDeclaration]] = {}
    members: dict[str, ClassDeclaration] = {}
    at: int = -1


def get_source_text(node: Node, text: str) -> str:
    """Return the source text of `node`. `text` is the file with one character per byte, so that byte offsets
    index it.
    """
    return text[node.start_byte : node.end_byte]


def read_modifiers(declaration: Node, text: str) -> tuple[str, ...]:
    first = declaration.child(0)
    if first is None or first.type != "modifiers":
        return ()
    modifier_text = text[first.start_byte : first.end_byte]
    if (
        "(" in modifier_text or "/" in modifier_text
    ):  # an annotation's argument or a comment may hold any word
        return tuple(child.type for child in first.children)
    return tuple(modifier_text.split())


def get_member_nodes(body: Node) -> list[Node]:
    members = body.named_children
    if body.type == "enum_body":
        return [m for c in members for m in (c.named_children if c.type == "enum_body_declarations" else [c])]
    return members


def read_class(node: Node, text: str) -> ClassDeclaration:
    declaration = ClassDeclaration(
        CLASS_KINDS[node.type],
        read_modifiers(node, text),
        _read_type_parameters(node, text),
        tuple(_read_supertypes(node, text)),
        at=get_required_child(node, "name").start_byte,
    )
    components = read_parameters(node.child_by_field_name("parameters"), text)
    read_members(declaration, get_required_child(node, "body"), text, components)
    if declaration.kind == "record":
        _add_record_members(declaration, components)
    elif declaration.kind == "enum":
        name = get_source_text(get_required_child(node, "name"), text)
        _add_implicit_method(declaration, "values", MethodDeclaration(f"{name}[]", (), ("static",)))
        _add_implicit_method(
            declaration, "valueOf", MethodDeclaration(name, (VariableDeclaration("String"),), ("static",))
        )
    return declaration


def _read_supertypes(node: Node, text: str) -> Iterator[VariableDeclaration]:
    for clause in node.named_children:
        if keyword := _SUPER_CLAUSES.get(clause.type):
            clause_body = get_named_children(clause)[0]
            for type_node in (
                get_named_children(clause_body) if clause_body.type == "type_list" else [clause_body]
            ):
                yield VariableDeclaration(
                    get_source_text(type_node, text), (keyword,), at=type_node.start_byte
                )


def read_members(
    owner: ClassDeclaration, body: Node, text: str, components: tuple[VariableDeclaration, ...] = ()
) -> None:
    in_interface = owner.kind in ("interface", "annotation")
    for member in get_member_nodes(body):
        kind = member.type
        if kind in METHODS:
            name, method = _read_method(member, kind, text, in_interface)
            if kind == "compact_constructor_declaration":
                method.parameters = components
            owner.methods.setdefault(name, []).append(method)
        elif kind in FIELDS:
            modifiers = ("static",) if in_interface else read_modifiers(member, text)
            type_node = get_required_child(member, "type")
            for declarator in member.children_by_field_name("declarator"):
                variable = _read_variable(type_node, declarator, text, modifiers)
                owner.fields[variable.name] = variable
        elif kind == "enum_constant" and body.parent is not None:
            constant = _read_variable(get_required_child(body.parent, "name"), member, text, ("static",))
            owner.fields[constant.name] = constant
        elif kind in CLASS_KINDS:
            owner.members[get_source_text(get_required_child(member, "name"), text)] = read_class(
                member, text
            )


def read_parameters(node: Node | None, text: str) -> tuple[VariableDeclaration, ...]:
    parameters = []
    for parameter in node.named_children if node else ():
        kind = parameter.type
        if kind == "formal_parameter":
            parameters.append(_read_variable(get_required_child(parameter, "type"), parameter, text))
        elif kind == "spread_parameter":
            type_node, *_, declarator = (
                part for part in get_named_children(parameter) if part.type != "modifiers"
            )
            parameters.append(_read_variable(type_node, declarator, text, ("varargs",)))
            parameters[-1].type += "[]"
    return tuple(parameters)


def _read_variable(
    type_node: Node, declarator: Node, text: str, modifiers: tuple[str, ...] = ()
) -> VariableDeclaration:
    name, start = declarator.child_by_field_name("name"), type_node.start_byte
    type_text = text[start : type_node.end_byte]
    if name is None:  # `_`
        return VariableDeclaration(type_text, modifiers, "_", start)
    if name.end_byte != declarator.end_byte and (brackets := declarator.child_by_field_name("dimensions")):
        type_text += get_source_text(brackets, text)
    return VariableDeclaration(type_text, modifiers, text[name.start_byte : name.end_byte], start)


def _read_method(node: Node, kind: str, text: str, in_interface: bool) -> tuple[str, MethodDeclaration]:
    parameters = read_parameters(node.child_by_field_name("parameters"), text)
    modifiers = read_modifiers(node, text)
    if parameters and parameters[-1].modifiers:
        modifiers += ("varargs",)
    if in_interface and node.child_by_field_name("body") is None:
        modifiers += ("abstract",)
    if kind.endswith("constructor_declaration"):
        name, returns = CONSTRUCTOR, "void"
    else:
        header = _read_variable(get_required_child(node, "type"), node, text)
        name, returns = header.name, header.type
    return name, MethodDeclaration(
        returns, parameters, modifiers, _read_type_parameters(node, text), node.start_byte
    )


def _read_type_parameters(declaration: Node, text: str) -> tuple[TypeParameter, ...]:
    clause = declaration.child_by_field_name("type_parameters")
    type_parameters = []
    for parameter in get_named_children(clause) if clause else ():
        name, *bound = (
            part for part in get_named_children(parameter) if not part.type.endswith("annotation")
        )
        bounds = tuple(
            get_source_text(type_node, text) for part in bound for type_node in get_named_children(part)
        )
        type_parameters.append(TypeParameter(get_source_text(name, text), bounds))
    return tuple(type_parameters)


def _add_record_members(record: ClassDeclaration, components: tuple[VariableDeclaration, ...]) -> None:
    for component in components:
        record.fields[component.name] = component
        _add_implicit_method(record, component.name, MethodDeclaration(component.type))
    modifiers = components[-1].modifiers if components else ()
    _add_implicit_method(record, CONSTRUCTOR, MethodDeclaration("void", components, modifiers))


def _add_implicit_method(owner: ClassDeclaration, name: str, method: MethodDeclaration) -> None:
    existing_overloads = owner.methods.setdefault(name, [])
    signature = [parameter.type for parameter in method.parameters]
    if all([parameter.type for parameter in other.parameters] != signature for other in existing_overloads):
        existing_overloads.append(method)
