"""The slice boundary: the classes and members outside its project that a candidate may use."""

import re

from argv.generate.placeholders import MemberUse, PlaceholderTable, TypeName, TypeReference
from argv.generate.types import (
    OBJECT,
    THROWABLE,
    get_ancestors,
    get_class_symbol,
    inherits_from,
    is_always_raw,
    iter_nested_types,
)
from argv.java.allowlist import is_allowed, is_allowed_class
from argv.java.symbols import Symbol, SymbolFlag, Type

_LOGGER_CLASS = re.compile(r"(\w*Logger|Log|Logging|\w+Log|LogUtils?|Debug|Timber)")
_LOGGER_NAME = re.compile(
    r"(\w+\.)*(_?(?i:log|logger)|[ms]Log(ger)?|getLog(ger)?\(.*\)|System\.(out|err))", re.S
)
_LOGGING_METHOD = re.compile(
    r"[vdiwe]|out|(log|trace|debug|info|warn|error|fatal|severe|config|fine|entering|exiting|throwing|print"
    r"|diagnostic|message|write|flush|append|format)\w*|is\w*(Enabled|Loggable)"
)
_STUB_OBJECT_METHODS = ("equals", "getClass")


def is_stub_class(class_symbol: Symbol) -> bool:
    """Return whether an empty class replaces `class_symbol`. PrintStream is a stub, as printing is a system
    call.
    """
    if class_symbol.path:
        return False
    usable = class_symbol.in_java_8 and is_allowed_class(class_symbol.detail)
    return not usable or class_symbol.detail == "java.io.PrintStream"


def get_retained_ancestors(class_symbol: Symbol) -> list[Symbol]:
    """Return `class_symbol` and its supertypes in a candidate, where stubs have no supertypes."""
    return get_ancestors(class_symbol, exclude=is_stub_class)


def get_stub_name(type_: Type) -> TypeName | None:
    if type_.kind == "missing":
        return type_.name if type_.name.isidentifier() else None
    class_symbol = get_class_symbol(type_)
    return class_symbol if class_symbol and is_stub_class(class_symbol) else None


def is_external_type(type_: Type) -> bool:
    return type_.kind == "missing" or get_stub_name(type_) is not None


def is_usable_member(member: Symbol, receiver: Type | None = None) -> bool:
    """Return whether a candidate may call or read `member` on a value of type `receiver`."""
    if member.path or (
        member.declaring_class.name == "Array" and not member.declaring_class.detail.startswith("java.")
    ):
        return True
    owner = member.declaring_class
    # e.g. StringBuilder inherits `length` from a package-private class
    if receiver and not owner.has_flag(SymbolFlag.PUBLIC):
        owner = get_class_symbol(receiver) or owner
    if receiver and is_external_type(receiver):
        is_exception = (
            owner.detail == THROWABLE
            and (receiver_class := get_class_symbol(receiver))
            and inherits_from(receiver_class, THROWABLE)
        )
        if not is_exception and not (owner.detail == OBJECT and member.name in _STUB_OBJECT_METHODS):
            return False
    if not member.in_java_8 or is_stub_class(owner):
        return False
    if any(
        is_external_type(part)
        for signature_type in (member.type, *member.parameters)
        for part in iter_nested_types(signature_type)
    ):
        return False
    return is_allowed(owner.detail, member.name, None if member.is_field else member.detail)


def is_logging_method(receiver: str, method: str, owner: str) -> bool:
    """Detect a logging call from the `receiver` text, the `method` name and the simple `owner` name, if
    known.
    """
    if method == "printStackTrace" or (owner.endswith("Logger") and method.startswith("get")):
        return True
    by_logger = _LOGGER_NAME.fullmatch(receiver) or _LOGGER_CLASS.fullmatch(owner or receiver)
    return bool(by_logger and _LOGGING_METHOD.fullmatch(method))


def format_type(type_: Type, placeholders: PlaceholderTable, *, with_outer_arguments: bool = False) -> str:
    """Return `type_` as Java source. Stubs take no type arguments.

    An inner class of a generic class is raw, unless `with_outer_arguments` asks for `Outer<T>.Inner`.
    """
    if stub := get_stub_name(type_):
        return placeholders(TypeReference(stub))
    arguments = [
        format_type(argument, placeholders, with_outer_arguments=with_outer_arguments)
        for argument in type_.arguments
    ]
    if type_.kind == "array":
        return f"{arguments[0]}[]"
    if type_.kind == "wildcard":
        return " ".join(["?", *filter(None, [type_.name]), *arguments])
    if (class_symbol := get_class_symbol(type_)) is None:
        return type_.name if type_.name.isidentifier() and type_.kind != "null" else "Object"
    if not class_symbol.name:
        return format_type(class_symbol.related_types[-1], placeholders)
    if with_outer_arguments and type_.outer:
        outer_text = format_type(type_.outer, placeholders, with_outer_arguments=True)
        name = f"{placeholders(MemberUse(class_symbol))}{outer_text}.{class_symbol.name}"
        return name + (f"<{', '.join(arguments)}>" if arguments else "")
    is_parameterized = arguments and not is_always_raw(class_symbol)
    return placeholders(TypeReference(class_symbol)) + (
        f"<{', '.join(arguments)}>" if is_parameterized else ""
    )
