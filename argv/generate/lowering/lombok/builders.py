"""`@Builder` and `@SuperBuilder`, with `@Builder.Default` and `@Singular`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.lowering.declarations import capitalize, format_initializer, get_modifiers
from argv.generate.lowering.lombok.constructors import get_assignable_fields, get_default_method_name
from argv.generate.lowering.lombok.model import (
    AnnotatedClass,
    Annotation,
    LombokVariable,
    format_method,
    format_parameters,
    read_parameters,
    read_type_parameters,
)
from argv.generate.lowering.switch_labels import split_top_level
from argv.java.syntax import Edit, get_named_children, get_required_child, get_text

# The implementation and the unmodifiable view of each collection type that `@Singular` supports.
_COLLECTIONS = {
    **dict.fromkeys(("Iterable", "Collection", "List"), ("ArrayList", "List")),
    "Set": ("LinkedHashSet", "Set"),
    "Map": ("LinkedHashMap", "Map"),
    **{name: ("TreeSet", name) for name in ("SortedSet", "NavigableSet")},
    **{name: ("TreeMap", name) for name in ("SortedMap", "NavigableMap")},
}
_SINGULAR_SUFFIXES = (("ies", "y"), ("(?<=[sS]tatus)es", ""), ("(?<=ss|ch|sh)es|(?<=x)es", ""), ("s", ""))


class _BuilderProperty(NamedTuple):
    """`value` is the built value, with `{0}` for the builder."""

    variable: LombokVariable
    fields: list[str]
    methods: list[tuple[str, list[LombokVariable], list[str]]]  # name, parameters and statements
    value: str
    setter_name: str


def _build_property(owner: AnnotatedClass, variable: LombokVariable, options: Annotation) -> _BuilderProperty:
    name, prefix = variable.name, options.get_string("setterPrefix")

    def get_setter_name(stem: str) -> str:
        return prefix + capitalize(stem) if prefix else stem

    collection_name, _, arguments = variable.type.partition("<")
    collection = _COLLECTIONS.get(collection_name.removeprefix("java.util."))
    if "Singular" in variable.annotations and collection and arguments:
        implementation, view = collection
        types = [
            re.sub(r"^\s*\?(\s+extends)?", "", text).strip() or "Object"
            for text in split_top_level(arguments[:-1])
        ]
        singular = variable.annotations["Singular"].get_string("value", _singularize(name))
        is_map, storage = len(types) == 2, f"java.util.{implementation}<{', '.join(types)}>"
        names = [f"{singular}Key", f"{singular}Value"] if is_map else [singular]
        verb, bounds = "put" if is_map else "add", ", ".join(f"? extends {type_}" for type_ in types)
        elements = LombokVariable(f"java.util.{'Map' if is_map else 'Collection'}<{bounds}>", name, {})
        methods = [
            (
                get_setter_name(singular),
                [LombokVariable(*pair, {}) for pair in zip(types, names, strict=False)],
                [f"this.{name}.{verb}({', '.join(names)});"],
            ),
            (get_setter_name(name), [elements], [f"this.{name}.{verb}All({name});"]),
            (f"clear{capitalize(name)}", [], [f"this.{name}.clear();"]),
        ]
        value = f"java.util.Collections.unmodifiable{view}(new {storage}({{0}}.{name}))"
        return _BuilderProperty(
            variable, [f"{storage} {name} = new {storage}()"], methods, value, methods[1][0]
        )
    fields, value = [f"{variable.type} {name}"], f"{{0}}.{name}"
    statements = [*variable.format_null_check(), f"this.{name} = {name};"]
    if variable.has_default:
        fields.append(f"boolean {name}IsSet")
        statements.append(f"this.{name}IsSet = true;")
        value = f"{{0}}.{name}IsSet ? {value} : {owner.name}.{get_default_method_name(variable)}()"
    setter_name = get_setter_name(name)
    return _BuilderProperty(variable, fields, [(setter_name, [variable], statements)], value, setter_name)


def _singularize(name: str) -> str:
    results = (re.sub(f"(?:{suffix})$", ending, name) for suffix, ending in _SINGULAR_SUFFIXES)
    return next((result for result in results if result != name), name)


def add_builders(owner: AnnotatedClass, nested_classes: dict[str, AnnotatedClass]) -> None:
    """`nested_classes` may hold a partly written builder class, which then receives the missing members."""
    for field in owner.instance_fields:
        if field.has_default and field.initializer and (declarator := field.initializer.parent):
            owner.edits.append(Edit(get_required_child(declarator, "name").end_byte, declarator.end_byte, ""))
            statement = f"return {format_initializer(field.type, field.initializer)};"
            prefix = f"private static {owner.type_parameters}{field.type}"
            owner.add_method(prefix, get_default_method_name(field), [], [statement])
    if "SuperBuilder" in owner.annotations:
        _add_super_builder(owner, owner.annotations["SuperBuilder"])
    for target in (owner.node, *owner.members):
        is_supported = (
            target == owner.node
            or target.type.endswith("constructor_declaration")
            or (target.type == "method_declaration" and "static" in get_modifiers(target))
        )
        if is_supported and (options := owner.reader.read_annotations(target).get("Builder")) is not None:
            _add_builder(owner, target, options, nested_classes)


def _add_builder(
    owner: AnnotatedClass, target: Node, options: Annotation, nested_classes: dict[str, AnnotatedClass]
) -> None:
    type_parameters, type_arguments = owner.type_parameters, owner.type_arguments
    result_type, callee = owner.type, f"new {owner.type}"
    if target.type == "method_declaration":
        type_parameters, type_arguments = read_type_parameters(target)
        result_type = get_text(get_required_child(target, "type"))
        callee = f"{owner.name}.{get_text(get_required_child(target, 'name'))}"
    has_parameters = target.type in ("method_declaration", "constructor_declaration")
    variables = read_parameters(target, owner.reader) if has_parameters else get_assignable_fields(owner)
    properties = [_build_property(owner, variable, options) for variable in variables]
    default_name = capitalize(re.sub(r"\W", "", result_type.partition("<")[0].rpartition(".")[2])) + "Builder"
    name = options.get_string("builderClassName", default_name)
    builder_type, existing_class = name + type_arguments, nested_classes.get(name)
    members = _format_property_members(properties, builder_type, "this", existing_class)
    build_name = options.get_string("buildMethodName", "build")
    if not existing_class or (build_name, 0) not in existing_class.signatures:
        call = f"{callee}({', '.join(p.value.format('this') for p in properties)});"
        throws = "".join(f" {get_text(child)}" for child in target.children if child.type == "throws")
        statement = call if result_type == "void" else f"return {call}"
        members.append(format_method(f"public {result_type} {build_name}(){throws}", [statement]))
    if existing_class:
        existing_class.new_members += members
    else:
        owner.new_members.append(_format_class(f"public static class {name}{type_parameters}", members))
    if factory_name := options.get_string("builderMethodName", "builder"):
        prefix = f"public static {type_parameters}{builder_type}"
        owner.add_method(prefix, factory_name, [], [f"return new {builder_type}();"])
    if options.get_flag("toBuilder"):
        calls = "".join(f".{p.setter_name}(this.{p.variable.name})" for p in properties)
        owner.add_method(f"public {builder_type}", "toBuilder", [], [f"return new {builder_type}(){calls};"])


def _add_super_builder(owner: AnnotatedClass, options: Annotation) -> None:
    properties = [_build_property(owner, field, options) for field in get_assignable_fields(owner)]
    name, build_name = f"{owner.name}Builder", options.get_string("buildMethodName", "build")
    builder_type = _append_type_arguments(name + owner.type_arguments, "Built, Self")
    wildcard_type = _append_type_arguments(name + owner.type_arguments, "?, ?")
    bounds = f"Built extends {owner.type}, Self extends {builder_type}"
    header = f"public abstract static class {_append_type_arguments(name + owner.type_parameters, bounds)}"
    statements = []
    if superclass := owner.node.child_by_field_name("superclass"):
        parent, bracket, arguments = get_text(get_named_children(superclass)[0]).partition("<")
        parent_builder = f"{parent}.{parent.rpartition('.')[2]}Builder{bracket}{arguments}"
        header += f" extends {_append_type_arguments(parent_builder, 'Built, Self')}"
        statements.append("super(builder);")
    for field_property in properties:
        field = field_property.variable
        statements.append(f"this.{field.name} = {field_property.value.format('builder')};")
        statements += field.format_null_check()
    members = _format_property_members(properties, "Self", "self()", None)
    members += ["protected abstract Self self();", f"public abstract Built {build_name}();"]
    owner.new_members += [
        _format_class(header, members),
        format_method(f"protected {owner.name}({wildcard_type} builder)", statements),
    ]
    if "abstract" in get_modifiers(owner.node):
        return
    concrete_type = f"{name}Impl{owner.type_arguments}"
    supertype = _append_type_arguments(name + owner.type_arguments, f"{owner.type}, {concrete_type}")
    members = [
        format_method(f"protected {concrete_type} self()", ["return this;"]),
        format_method(f"public {owner.type} {build_name}()", [f"return new {owner.type}(this);"]),
    ]
    header = f"private static final class {name}Impl{owner.type_parameters} extends {supertype}"
    owner.new_members.append(_format_class(header, members))
    prefix = f"public static {owner.type_parameters}{wildcard_type}"
    factory_name = options.get_string("builderMethodName", "builder")
    owner.add_method(prefix, factory_name, [], [f"return new {concrete_type}();"])


def _append_type_arguments(type_text: str, arguments: str) -> str:
    return f"{type_text[:-1]}, {arguments}>" if type_text.endswith(">") else f"{type_text}<{arguments}>"


def _format_property_members(
    properties: list[_BuilderProperty], builder_type: str, result: str, existing_class: AnnotatedClass | None
) -> list[str]:
    field_names = {field.name for field in existing_class.fields} if existing_class else set()
    signatures = existing_class.signatures if existing_class else set()
    members = [
        f"private {field};" for p in properties if p.variable.name not in field_names for field in p.fields
    ]
    return members + [
        format_method(
            f"public {builder_type} {name}({format_parameters(parameters)})",
            [*statements, f"return {result};"],
        )
        for p in properties
        for name, parameters, statements in p.methods
        if (name, len(parameters)) not in signatures
    ]


def _format_class(header: str, members: list[str]) -> str:
    return f"{header} {{" + "".join(f"\n{member}" for member in members).replace("\n", "\n  ") + "\n}"
