"""`@Getter`, `@Setter`, `@With` and `@Accessors`."""

import re

from argv.generate.lowering.declarations import capitalize, format_initializer
from argv.generate.lowering.lombok.constructors import get_assignable_fields
from argv.generate.lowering.lombok.model import DEFAULT_ANNOTATION, AnnotatedClass, Annotation, LombokVariable
from argv.java.syntax import replace_node


def _get_options(owner: AnnotatedClass, field: LombokVariable) -> Annotation:
    options = (
        source.get("Accessors", DEFAULT_ANNOTATION) for source in (owner.annotations, field.annotations)
    )
    return Annotation({key: value for option in options for key, value in option.arguments.items()})


def get_accessor_name(owner: AnnotatedClass, field: LombokVariable, verb: str) -> str:
    options, name = _get_options(owner, field), field.name
    for prefix in options.get_strings("prefix"):
        rest = name.removeprefix(prefix)
        if name.startswith(prefix) and rest and not (prefix[-1:].isalpha() and rest[0].islower()):
            name = rest[0].lower() + rest[1:]
            break
    if options.get_flag("fluent") and verb != "with":
        return name
    if field.type == "boolean":
        name, verb = re.sub(r"^is(?=[^a-z])", "", name), "is" if verb == "get" else verb
    return verb + capitalize(name)


def _find_access(owner: AnnotatedClass, field: LombokVariable, name: str, *implied_by: str) -> str | None:
    """Return the access modifier of the method that the annotation `name` requests for `field`, or None."""
    annotation = field.annotations.get(name)
    if annotation is None and field in owner.instance_fields:
        is_implied = not owner.annotations.keys().isdisjoint(implied_by)
        annotation = owner.annotations.get(name, DEFAULT_ANNOTATION if is_implied else None)
    access = None if annotation is None else annotation.get_access("value")
    return None if access is None else access + "static " * ("static" in field.modifiers)


def add_accessors(owner: AnnotatedClass) -> None:
    assignable_fields = get_assignable_fields(owner)
    for field in owner.fields:
        reference = f"{owner.name if 'static' in field.modifiers else 'this'}.{field.name}"
        if (access := _find_access(owner, field, "Getter", "Data", "Value")) is not None:
            is_lazy = field.annotations.get("Getter", DEFAULT_ANNOTATION).get_flag("lazy")
            statements = _defer_initializer(owner, field) if is_lazy else [f"return {reference};"]
            owner.add_method(access + field.type, get_accessor_name(owner, field, "get"), [], statements)
        if (
            access := _find_access(owner, field, "Setter", "Data")
        ) is not None and "final" not in field.modifiers:
            options = _get_options(owner, field)
            is_chained = (
                options.get_flag("chain", options.get_flag("fluent")) and "static" not in field.modifiers
            )
            owner.add_method(
                access + (owner.type if is_chained else "void"),
                get_accessor_name(owner, field, "set"),
                [field],
                [*field.format_null_check(), f"{reference} = {field.name};", *["return this;"] * is_chained],
            )
        if (access := _find_access(owner, field, "With")) is not None and field in assignable_fields:
            arguments = ", ".join(f.name if f is field else f"this.{f.name}" for f in assignable_fields)
            result = f"return {reference} == {field.name} ? this : new {owner.type}({arguments});"
            name = get_accessor_name(owner, field, "with")
            owner.add_method(access + owner.type, name, [field], [*field.format_null_check(), result])


def _defer_initializer(owner: AnnotatedClass, field: LombokVariable) -> list[str]:
    """Return the body of a lazy getter, which evaluates the initializer of `field` in its first call."""
    assert field.initializer
    value = format_initializer(field.type, field.initializer)
    owner.edits.append(replace_node(field.initializer, field.format_zero()))
    modifiers = "private static" if "static" in field.modifiers else "private"
    cache, flag = f"{field.name}Cache", f"{field.name}IsCached"
    owner.new_members += [f"{modifiers} {field.type} {cache};", f"{modifiers} boolean {flag};"]
    return [f"if (!{flag}) {{", f"  {cache} = {value};", f"  {flag} = true;", "}", f"return {cache};"]
