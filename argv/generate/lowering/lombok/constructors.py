"""The constructors of `@NoArgsConstructor`, `@RequiredArgsConstructor`, `@AllArgsConstructor` and others."""

from argv.generate.lowering.declarations import capitalize
from argv.generate.lowering.lombok.model import (
    AnnotatedClass,
    LombokVariable,
    format_method,
    format_parameters,
)

_EXCEPTION_CONSTRUCTORS = {
    "": "this(null, null);",
    "String message": "this(message, null);",
    "Throwable cause": "this(cause != null ? cause.getMessage() : null, cause);",
    "String message, Throwable cause": "super(message); if (cause != null) super.initCause(cause);",
}


def get_assignable_fields(owner: AnnotatedClass) -> list[LombokVariable]:
    return [
        field
        for field in owner.instance_fields
        if "final" not in field.modifiers or field.initializer is None or field.has_default
    ]


def get_default_method_name(field: LombokVariable) -> str:
    return f"default{capitalize(field.name)}Value"


def add_constructors(owner: AnnotatedClass) -> None:
    annotations, all_fields = owner.annotations, get_assignable_fields(owner)
    required_fields = [
        field
        for field in all_fields
        if (field.initializer is None or field.has_default)
        and ("final" in field.modifiers or field.is_non_null)
    ]
    fields_by_annotation = {
        "NoArgsConstructor": [],
        "RequiredArgsConstructor": required_fields,
        "AllArgsConstructor": all_fields,
    }
    for name, fields in fields_by_annotation.items():
        if name in annotations and (access := annotations[name].get_access("access")) is not None:
            _add_constructor(owner, fields, access, annotations[name].get_string("staticName"))
    if (
        not annotations.keys().isdisjoint([*fields_by_annotation, "SuperBuilder"])
        or owner.node.type == "record_declaration"
        or any(member.type == "constructor_declaration" for member in owner.members)
    ):
        return
    if "Builder" in annotations:
        _add_constructor(owner, all_fields, "", "")
    elif name := next((name for name in ("Value", "Data") if name in annotations), ""):
        fields = all_fields if name == "Value" else required_fields
        _add_constructor(owner, fields, "public ", annotations[name].get_string("staticConstructor"))
    elif "StandardException" in annotations:
        owner.new_members += [
            format_method(f"public {owner.name}({parameters})", [body])
            for parameters, body in _EXCEPTION_CONSTRUCTORS.items()
        ]


def _add_constructor(
    owner: AnnotatedClass, parameters: list[LombokVariable], access: str, factory_name: str
) -> None:
    statements = [check for parameter in parameters for check in parameter.format_null_check()]
    for field in get_assignable_fields(owner):
        if field in parameters:
            statements.append(f"this.{field.name} = {field.name};")
        elif field.has_default:
            statements.append(f"this.{field.name} = {get_default_method_name(field)}();")
        elif "final" in field.modifiers:
            statements.append(f"this.{field.name} = {field.format_zero()};")
    constructor_access = "private " if factory_name or owner.node.type == "enum_declaration" else access
    header = f"{constructor_access}{owner.name}({format_parameters(parameters)})"
    owner.new_members.append(format_method(header, statements))
    if factory_name:
        arguments = ", ".join(parameter.name for parameter in parameters)
        prefix = f"{access}static {owner.type_parameters}{owner.type}"
        header = f"{prefix} {factory_name}({format_parameters(parameters)})"
        owner.new_members.append(format_method(header, [f"return new {owner.type}({arguments});"]))
