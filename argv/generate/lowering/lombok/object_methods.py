"""`@EqualsAndHashCode` and `@ToString`, with the hash constants and member order of Lombok 1.18."""

from typing import NamedTuple

from argv.generate.lowering.declarations import capitalize, get_modifiers, get_parameters
from argv.generate.lowering.lombok.accessors import get_accessor_name
from argv.generate.lowering.lombok.model import (
    CLASS_DECLARATIONS,
    DEFAULT_ANNOTATION,
    AnnotatedClass,
    Annotation,
    LombokVariable,
)
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_TYPES
from argv.java.syntax import get_required_child, get_text, iter_ancestors

_OTHER = LombokVariable("Object", "other", {})
_PRIMITIVE_RANK, _BOX_RANK = 1000, 800


class _IncludedMember(NamedTuple):
    type: str
    label: str
    access: str  # a field's name or a call
    rank: int | None

    def get_array_method(self, name: str) -> str | None:
        if not self.type.endswith("]"):
            return None
        is_flat = self.type.removesuffix("[]") in PRIMITIVE_TYPES
        return f"java.util.Arrays.{name if is_flat else 'deep' + capitalize(name)}"


def _find_options(owner: AnnotatedClass, name: str) -> Annotation | None:
    is_implied = "Data" in owner.annotations or "Value" in owner.annotations
    return owner.annotations.get(name, DEFAULT_ANNOTATION if is_implied else None)


def _collect_members(owner: AnnotatedClass, name: str, options: Annotation) -> list[_IncludedMember]:
    """Return the fields and methods that the annotation `name` includes, in declaration order."""
    methods = [
        LombokVariable(
            get_text(get_required_child(m, "type")), get_text(get_required_child(m, "name")), annotations
        )
        for m in owner.members
        if m.type == "method_declaration"
        and f"{name}.Include" in (annotations := owner.reader.read_annotations(m))
        and not get_parameters(m)
    ]
    replaced_names = [m.annotations[f"{name}.Include"].get_string("replaces", m.name) for m in methods]
    excluded_names = [*options.get_strings("exclude"), *replaced_names]
    is_explicit = "of" in options.arguments or options.get_flag("onlyExplicitlyIncluded")
    members = []
    for variable in (*owner.fields, *methods):
        include = variable.annotations.get(f"{name}.Include")
        is_implicit = (
            not is_explicit
            and variable in owner.instance_fields
            and not (name == "EqualsAndHashCode" and "transient" in variable.modifiers)
            and variable.name not in excluded_names
            and f"{name}.Exclude" not in variable.annotations
        )
        if include is None and not is_implicit and variable.name not in options.get_strings("of"):
            continue
        getter = variable.name if variable in methods else get_accessor_name(owner, variable, "get")
        uses_getter = variable in methods or (
            (getter, 0) in owner.signatures and not options.get_flag("doNotUseGetters")
        )
        include = DEFAULT_ANNOTATION if include is None else include
        rank = get_text(include.arguments["rank"]) if "rank" in include.arguments else ""
        members.append(
            _IncludedMember(
                variable.type,
                include.get_string("name", variable.name),
                f"{getter}()" if uses_getter else variable.name,
                int(rank) if rank.removeprefix("-").isdecimal() else None,
            )
        )
    return members


def add_equals_and_hash_code(owner: AnnotatedClass) -> None:
    options = _find_options(owner, "EqualsAndHashCode")
    if options is None or ("equals", 1) in owner.signatures or ("hashCode", 0) in owner.signatures:
        return
    members = sorted(
        _collect_members(owner, "EqualsAndHashCode", options), key=_get_equality_rank, reverse=True
    )
    calls_super = options.get_flag("callSuper")
    is_final = "final" in get_modifiers(owner.node) or (
        "Value" in owner.annotations and "NonFinal" not in owner.annotations
    )
    has_can_equal = not is_final or owner.node.child_by_field_name("superclass") is not None
    tests = ["that.canEqual(this)"] * has_can_equal + ["super.equals(other)"] * calls_super
    tests += map(_format_equality, members)
    statements = [
        "if (other == this) return true;",
        f"if (!(other instanceof {owner.name})) return false;",
        f"{owner.name} that = ({owner.name}) other;",
        f"return {' && '.join(tests) or 'true'};",
    ]
    owner.add_method("public boolean", "equals", [_OTHER], statements)
    if has_can_equal:
        owner.add_method(
            "protected boolean", "canEqual", [_OTHER], [f"return other instanceof {owner.name};"]
        )
    statements = [f"int result = {'super.hashCode()' if calls_super else 1};"]
    statements += (f"result = result * 59 + {_format_hash_code(member)};" for member in members)
    owner.add_method("public int", "hashCode", [], [*statements, "return result;"])


def _get_equality_rank(member: _IncludedMember) -> int:
    if member.rank is not None:
        return member.rank
    if member.type in PRIMITIVE_TYPES:
        return _PRIMITIVE_RANK
    return _BOX_RANK if member.type.removeprefix("java.lang.") in BOX_BY_PRIMITIVE.values() else 0


def _format_equality(member: _IncludedMember) -> str:
    left, right = f"this.{member.access}", f"that.{member.access}"
    if member.type in ("float", "double"):
        return f"{BOX_BY_PRIMITIVE[member.type]}.compare({left}, {right}) == 0"
    if member.type in PRIMITIVE_TYPES:
        return f"{left} == {right}"
    return f"{member.get_array_method('equals') or 'java.util.Objects.equals'}({left}, {right})"


def _format_hash_code(member: _IncludedMember) -> str:
    value = f"this.{member.access}"
    if member.type == "boolean":
        return f"({value} ? 79 : 97)"
    if member.type in PRIMITIVE_TYPES:
        return f"{BOX_BY_PRIMITIVE[member.type]}.hashCode({value})"
    if array_method := member.get_array_method("hashCode"):
        return f"{array_method}({value})"
    return f"({value} == null ? 43 : {value}.hashCode())"


def add_to_string(owner: AnnotatedClass) -> None:
    if (options := _find_options(owner, "ToString")) is None:
        return
    parts = ['super=" + super.toString() + "'] * options.get_flag("callSuper")
    for member in sorted(_collect_members(owner, "ToString", options), key=lambda m: -(m.rank or 0)):
        array_method, value = member.get_array_method("toString"), f"this.{member.access}"
        label = f"{member.label}=" if options.get_flag("includeFieldNames", default=True) else ""
        parts.append(f'{label}" + {f"{array_method}({value})" if array_method else value} + "')
    outer_names = [
        get_text(get_required_child(n, "name"))
        for n in iter_ancestors(owner.node)
        if n.type in CLASS_DECLARATIONS
    ]
    text = ".".join([*reversed(outer_names), owner.name])
    is_enum = owner.node.type == "enum_declaration"
    text += '." + name() + "' * is_enum + (f"({', '.join(parts)})" if parts or not is_enum else "")
    owner.add_method("public String", "toString", [], [f'return "{text}";'])
