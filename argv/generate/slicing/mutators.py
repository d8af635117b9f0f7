"""Classifies the calls whose bodies the effect analysis does not read: JDK and abstract methods."""

import re

from argv.generate.boundary import is_external_type
from argv.generate.types import VOID, get_binary_name, get_class_symbol, get_scalar_name
from argv.java.symbols import Symbol, SymbolFlag, Type

_IMMUTABLE_CLASS = re.compile(
    r"java\.(math\..*|time\..*|lang\.Class|net\.URI|nio\.charset\.Charset"
    r"|util\.(Locale|UUID|Comparator|regex\.Pattern|stream\..*))"
)
_MUTATOR_NAME = re.compile(
    r"(add|put|remove|set|push|pop|offer|poll|take|clear|append|insert|delete|replace|reverse|retain|merge"
    r"|compute|next|previous|read|write|skip|consume|increment|decrement|update|accumulate|reset|getAnd"
    r"|compareAnd|try|repeat)([A-Z].*)?|find|matches|lookingAt|region|flip|rewind|compact"
)
_VOID_QUERY_NAME = re.compile(
    r"forEach|ifPresent.*|getChars|getBytes|copyInto|writeTo|print\w*Trace|notify(All)?|wait"
)
_STATEFUL_GETTER_OWNER = re.compile(r"java\.(nio\.\w*Buffer|util\.function\.\w*Supplier|.*\.Callable)")
_BUFFER_FILLER_NAME = re.compile(r"read(Fully|NBytes)?|get|getChars|getBytes|toArray|copyInto")
_COPY_NAME = re.compile(r"clone|copyOf.*|to[A-Z].*|collect")


def is_mutable_type(type_: Type) -> bool:
    """Return whether a value of `type_` may have state that a candidate can modify."""
    return not (
        type_.kind in ("primitive", "null")
        or get_scalar_name(type_)
        or is_external_type(type_)
        or _IMMUTABLE_CLASS.fullmatch(get_binary_name(type_))
    )


def is_container_type(type_: Type) -> bool:
    """Return whether `type_` is an array or a JDK class, whose state is in no field of the project."""
    class_symbol = get_class_symbol(type_)
    return type_.kind == "array" or (class_symbol is not None and not class_symbol.path)


def mutates_receiver(method: Symbol) -> bool:
    if method.has_flag(SymbolFlag.STATIC) or method.kind != "method":
        return False
    if method.type == VOID and not method.path:
        return not _VOID_QUERY_NAME.fullmatch(method.name)
    if _STATEFUL_GETTER_OWNER.fullmatch(method.declaring_class.detail):
        is_seek = method.name in ("position", "limit") and bool(method.parameters)
        if is_seek or method.name.startswith(("get", "call")):
            return True
    return bool(_MUTATOR_NAME.fullmatch(method.name))


def find_mutated_parameters(method: Symbol) -> list[int]:
    """Return the indices of the parameters whose objects `method` modifies."""
    if method.name == "arraycopy":
        return [2]
    if method.declaring_class.detail in (
        "java.util.Arrays",
        "java.util.Collections",
        "java.lang.reflect.Array",
    ):
        return [0] if method.type == VOID or method.name in ("addAll", "replaceAll") else []
    if method.name in ("appendReplacement", "appendTail", "writeTo", "transferTo"):
        return [0]
    if _BUFFER_FILLER_NAME.fullmatch(method.name):
        return [index for index, parameter in enumerate(method.parameters) if parameter.kind == "array"]
    return []


def returns_copy(method: Symbol) -> bool:
    return bool(_COPY_NAME.fullmatch(method.name))
