"""Type operations for code generation: substitution, supertypes, erasure and unification."""

from collections.abc import Callable, Iterator, Mapping

from argv.java.primitives import PRIMITIVE_BY_QUALIFIED_BOX
from argv.java.symbols import Symbol, SymbolFlag, Type

BOOLEAN, INT, VOID = (Type("primitive", name) for name in ("boolean", "int", "void"))
OBJECT, STRING, THROWABLE = "java.lang.Object", "java.lang.String", "java.lang.Throwable"

Bindings = Mapping[Type, Type]


def get_class_symbol(type_: Type) -> Symbol | None:
    return type_.symbol if type_.kind == "class" else None


def get_binary_name(type_: Type) -> str:
    return class_symbol.detail if (class_symbol := get_class_symbol(type_)) else ""


def get_scalar_name(type_: Type) -> str | None:
    """Return the `Verifier` type name for a primitive, boxed or string type, else None."""
    if type_.kind == "primitive":
        return None if type_ == VOID else type_.name
    return (
        "String"
        if get_binary_name(type_) == STRING
        else PRIMITIVE_BY_QUALIFIED_BOX.get(get_binary_name(type_))
    )


def box_type(type_: Type, resolve_type: Callable[[str], Type]) -> Type:
    box = next(
        (box for box, name in PRIMITIVE_BY_QUALIFIED_BOX.items() if type_ == Type("primitive", name)), None
    )
    return resolve_type(box) if box else type_


def get_operand_kind(type_: Type) -> str | None:
    kinds = {None: None, "String": "string", "boolean": "boolean", "float": "real", "double": "real"}
    return kinds.get(get_scalar_name(type_), "integer")


def is_known(type_: Type) -> bool:
    return type_.kind != "null" and not (type_.kind == "missing" and not type_.name.isidentifier())


def make_array_type(element: Type) -> Type:
    return Type("array", arguments=(element,))


def make_class_type(class_symbol: Symbol, *arguments: Type) -> Type:
    return Type("class", "", class_symbol, arguments)


def substitute_type(type_: Type, bindings: Bindings) -> Type:
    if type_.kind == "variable":
        return bindings.get(type_, type_)
    if not type_.arguments:
        return type_
    arguments = tuple(substitute_type(argument, bindings) for argument in type_.arguments)
    if type_.kind == "wildcard" and arguments[0].kind == "wildcard":
        return arguments[0]
    return type_._replace(arguments=arguments)


def erase_type(type_: Type) -> Type:
    if type_.kind == "variable" and type_.symbol and type_.symbol.related_types:
        return erase_type(type_.symbol.related_types[0])
    return (
        make_array_type(erase_type(type_.arguments[0]))
        if type_.kind == "array"
        else type_._replace(arguments=())
    )


def iter_supertypes(type_: Type) -> Iterator[Type]:
    """Yield `type_` and its supertypes, superclasses first, with type arguments substituted. Duplicates may
    occur.
    """
    yield type_
    if class_symbol := get_class_symbol(type_):
        bindings = dict(zip(class_symbol.type_variables, type_.arguments, strict=False))
        for parent in class_symbol.related_types:
            yield from iter_supertypes(
                parent._replace(arguments=()) if is_raw(type_) else substitute_type(parent, bindings)
            )


def get_ancestors(class_symbol: Symbol, exclude: Callable[[Symbol], bool] | None = None) -> list[Symbol]:
    """Return `class_symbol` and all its supertypes.

    The traversal does not enter those that match `exclude`.
    """
    ancestors = [class_symbol]
    for ancestor in ancestors:
        parents = filter(None, map(get_class_symbol, ancestor.related_types))
        ancestors += [
            parent for parent in parents if parent not in ancestors and not (exclude and exclude(parent))
        ]
    return ancestors


def inherits_from(class_symbol: Symbol, name: str) -> bool:
    return any(parent.detail == name for parent in get_ancestors(class_symbol))


def get_superclass(class_symbol: Symbol) -> Symbol | None:
    return get_class_symbol(class_symbol.related_types[0]) if class_symbol.related_types else None


def is_abstract(symbol: Symbol) -> bool:
    return symbol.has_flag(SymbolFlag.ABSTRACT) and not symbol.has_flag(SymbolFlag.DEFAULT)


def is_enum(type_: Type) -> bool:
    class_symbol = get_class_symbol(type_)
    return class_symbol is not None and class_symbol.kind == "enum"


def is_inner(class_symbol: Symbol) -> bool:
    return class_symbol.owner is not None and not class_symbol.has_flag(SymbolFlag.STATIC)


def is_always_raw(class_symbol: Symbol) -> bool:
    """Return whether `class_symbol` is an inner class of a generic class.

    `Type` does not store the type arguments of an outer class, and Java requires all or none of them.
    """
    return (
        is_inner(class_symbol)
        and not class_symbol.is_local
        and (bool(class_symbol.declaring_class.type_variables) or is_always_raw(class_symbol.declaring_class))
    )


def is_raw(type_: Type) -> bool:
    class_symbol = get_class_symbol(type_)
    return class_symbol is not None and (
        is_always_raw(class_symbol) or bool(class_symbol.type_variables and not type_.arguments)
    )


def resolve_member_type(receiver: Type, member: Symbol, member_type: Type) -> Type:
    """Return `member_type`, from the declaration of `member`, with the type arguments of `receiver`
    substituted.
    """
    if member.has_flag(SymbolFlag.STATIC):
        return member_type
    owner_type = next(
        (parent for parent in iter_supertypes(receiver) if parent.symbol is member.owner), receiver
    )
    return (
        erase_type(member_type)
        if is_raw(owner_type)
        else substitute_type(member_type, get_type_bindings(owner_type, member.declaring_class))
    )


def is_checked(exception: Type) -> bool:
    class_symbol = get_class_symbol(exception)
    unchecked = ("java.lang.RuntimeException", "java.lang.Error")
    return class_symbol is not None and not any(inherits_from(class_symbol, name) for name in unchecked)


def get_type_bindings(receiver: Type, owner: Symbol) -> dict[Type, Type]:
    """Return the bindings of the type variables of `owner` in `receiver`."""
    owner_type = next((parent for parent in iter_supertypes(receiver) if parent.symbol is owner), None)
    return dict(zip(owner.type_variables, owner_type.arguments, strict=False)) if owner_type else {}


def unify_types(pattern: Type, actual: Type, bindings: dict[Type, Type]) -> None:
    """Bind the variables of `pattern` to the corresponding types in `actual`."""
    if pattern.kind == "variable":
        bindings.setdefault(pattern, actual)
    for pattern_argument, actual_argument in zip(pattern.arguments, actual.arguments, strict=False):
        unify_types(pattern_argument, actual_argument, bindings)


def iter_nested_types(type_: Type) -> Iterator[Type]:
    yield type_
    for argument in type_.arguments:
        yield from iter_nested_types(argument)


def may_contain_instance(class_symbol: Symbol, type_: Type | None) -> bool:
    """Return whether a value of `type_` may be or contain an instance of `class_symbol`."""
    if type_ is None:
        return True
    parents = get_ancestors(class_symbol)
    return is_raw(type_) or any(
        part.kind in ("variable", "wildcard") or get_class_symbol(part) in parents
        for part in iter_nested_types(type_)
    )


def format_simple_type(type_: Type) -> str:
    """Return the simple name of the erased `type_`."""
    if type_.kind == "array":
        return f"{format_simple_type(type_.arguments[0])}[]"
    return type_.symbol.name if type_.symbol else type_.name


def format_dotted_name(symbol: Symbol) -> str:
    """Return the name of `symbol` with its enclosing classes, such as `Map.Entry`."""
    return ".".join(outer.name for outer in reversed(list(symbol.iter_enclosing())) if outer.name != "<init>")


def format_signature(member: Symbol) -> str:
    """Return the signature of `member`, such as `Hex.decode(char[])`."""
    name = format_dotted_name(member)
    return name if member.is_field else f"{name}({', '.join(map(format_simple_type, member.parameters))})"
