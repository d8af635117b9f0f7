"""Methods that only an assertion may call: an entry's inverse, and queries of its effect or result."""

import re

from argv.generate.codebase import Codebase
from argv.generate.footprint import get_footprint
from argv.generate.protocol import find_usable_methods
from argv.generate.types import VOID, get_scalar_name
from argv.java.symbols import Symbol, SymbolFlag

MAX_COMPANIONS = 2

_MAX_LINES = 90  # that a companion may add to the footprint of its entry
_INVERSE_WORDS = (
    *(("encode", "decode"), ("escape", "unescape"), ("quote", "unquote"), ("encrypt", "decrypt")),
    *(("pack", "unpack"), ("wrap", "unwrap"), ("compress", "decompress"), ("format", "parse")),
    *(("to", "from"), ("next", "previous"), ("add", "subtract"), ("plus", "minus"), ("multiply", "divide")),
)
_MUTATOR_NAME = re.compile(
    r"(add|put|insert|push|offer|register|remove|delete|set|unset|clear|flip|union)([A-Z]|$)"
)
_QUERY_NAME = re.compile(r"(contains|has|is|in|get|find|indexOf)([A-Z]|$)")
_PARSER_NAME = re.compile(r"(parse|valueOf|from|decode)([A-Z]|$)")


def find_companions(codebase: Codebase, entry: Symbol) -> list[Symbol]:
    """Return the smallest companions of `entry`. One that needs havoc values cannot check it and is
    excluded.
    """
    if entry.kind != "method":
        return []
    entry_footprint = get_footprint(codebase, entry)
    methods = find_usable_methods(
        codebase,
        entry.declaring_class,
        entry.has_flag(SymbolFlag.STATIC) and not _returns_declaring_class(entry),
    )
    companions = (
        m
        for m in methods
        if m is not entry and any(predicate(m, entry) for predicate in _COMPANION_PREDICATES)
    )
    sizes = {
        m: footprint.lines
        for m in companions
        if not (footprint := get_footprint(codebase, m)).havocs + footprint.replacement_count
    }
    small = [method for method, lines in sizes.items() if lines <= _MAX_LINES + entry_footprint.lines // 2]
    return sorted(small, key=sizes.__getitem__)[:MAX_COMPANIONS]


def _split_camel_case(name: str) -> list[str]:
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])", " ", name).lower().split()


def _returns_declaring_class(entry: Symbol) -> bool:
    return entry.type.symbol is entry.declaring_class


def _is_parser(entry: Symbol) -> bool:
    is_factory = (
        _returns_declaring_class(entry)
        and entry.has_flag(SymbolFlag.STATIC)
        and _PARSER_NAME.match(entry.name)
    )
    return bool(is_factory) and list(map(get_scalar_name, entry.parameters)) == ["String"]


def _is_inverse(method: Symbol, entry: Symbol) -> bool:
    if _is_parser(entry) and method.name in ("toString", "equals"):
        return True
    if entry.name == "toString":
        return _is_parser(method)
    if entry.type == VOID or len(method.parameters) != len(entry.parameters):
        return False
    entry_words, method_words = _split_camel_case(entry.name), _split_camel_case(method.name)
    has_inverse_name = any(
        [{a: b, b: a}.get(word, word) for word in entry_words] == method_words != entry_words
        for a, b in _INVERSE_WORDS
    ) or (len(entry_words) > 2 and entry_words[::-1] == method_words)
    has_inverse_signature = method.parameters == (entry.type,) != entry.parameters == (method.type,)
    return has_inverse_name or (
        has_inverse_signature
        and entry.has_flag(SymbolFlag.STATIC)
        and get_scalar_name(entry.type) != "boolean"
    )


def _is_effect_query(method: Symbol, entry: Symbol) -> bool:
    """Match `get(key)` for `put(key, value)`, `hashCode` for `equals`, and `equals` for `compareTo`."""
    if (entry.name, method.name) in (("equals", "hashCode"), ("compareTo", "equals")):
        return True
    has_same_parameters = (
        method.parameters and method.parameters == entry.parameters[: len(method.parameters)]
    )
    return (
        bool(has_same_parameters and _MUTATOR_NAME.match(entry.name) and _QUERY_NAME.match(method.name))
        and method.type != VOID
    )


def _is_result_query(method: Symbol, entry: Symbol) -> bool:
    """Match `equals` and `contains` if `entry` is an operation on values, such as `union`."""
    operands = [entry.type, *entry.parameters]
    is_operation = _returns_declaring_class(entry) and (
        not entry.has_flag(SymbolFlag.STATIC) or entry.type in entry.parameters
    )
    contains = method.name == "contains" and len(method.parameters) == 1 and method.parameters[0] in operands
    return is_operation and (method.name == "equals" or contains)


_COMPANION_PREDICATES = (_is_inverse, _is_effect_query, _is_result_query)
