"""Finds the members that must be renamed because a candidate widens their access.

A candidate has one package, and the members that generated code uses are no longer private. Such a member
could be overridden, hide another variable or win an overload resolution where the original could not.
"""

from collections.abc import Iterator

from tree_sitter import Node

from argv.generate.codebase import AttributedFile, Codebase
from argv.generate.slicing.effects import find_callee
from argv.generate.slicing.state import SliceContents, SlicingError
from argv.generate.types import (
    OBJECT,
    erase_type,
    format_signature,
    get_ancestors,
    get_binary_name,
    get_class_symbol,
    get_scalar_name,
)
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import find_nodes, get_text, iter_ancestors

_PRIMITIVE_RANKS = {"byte": 0, "char": 1, "short": 1, "int": 2, "long": 3, "float": 4, "double": 5}
_CONSTRUCTOR_CALLS = ("object_creation_expression", "explicit_constructor_invocation")


def find_renamed_members(codebase: Codebase, contents: SliceContents) -> dict[Symbol, str]:
    """Return the suffix for the name of each member that conflicts with another name."""
    members = [*contents.retained, *contents.havoc_members]
    code = [*contents.iter_retained_nodes(codebase), *_iter_havoc_nodes(codebase, contents)]
    packages = {file.path: _get_package(next(iter(file.nodes))) for file, _ in code}
    has_one_package = len(set(packages.values())) == 1
    suffixes: dict[Symbol, str] = {}
    for member in members:
        is_private = member.has_flag(SymbolFlag.PRIVATE)
        is_widened = (
            member in contents.exposed or member.declaring_class.has_flag(SymbolFlag.INTERFACE)
            if is_private
            else member.is_restricted and not has_one_package
        )
        if not is_widened or member in suffixes:
            continue
        package = _get_package(member)
        foreign_code = [(file, node) for file, node in code if is_private or packages[file.path] != package]
        if not any(_has_conflict(codebase, member, file, node) for file, node in foreign_code):
            continue
        family = _find_override_family(codebase, contents, member)
        if member.kind == "constructor" or not all(method.is_restricted for method in family):
            raise SlicingError(
                "merging its packages changes which member is called", format_signature(member)
            )
        suffixes |= dict.fromkeys(family, f"Of{member.declaring_class.name}")
    return suffixes


def _iter_havoc_nodes(codebase: Codebase, contents: SliceContents) -> Iterator[tuple[AttributedFile, Node]]:
    for member in contents.havoc_members:
        file = codebase.load_file(member.path)
        yield from ((file, name) for name in file.nodes[member].children_by_field_name("name"))


def _get_package(symbol: Symbol) -> str:
    return list(symbol.iter_enclosing())[-1].detail.rpartition(".")[0]


def _has_conflict(codebase: Codebase, member: Symbol, file: AttributedFile, code: Node) -> bool:
    """Return whether `code` declares or uses another symbol whose name would resolve to `member`."""
    for node, other in _iter_namesakes(member, file, code):
        enclosing = [s for n in iter_ancestors(node) for s in file.get_declared_symbols(n) if s.is_class]
        is_declaration = node.start_byte in file.attributes.declarations
        if member.kind == "method" and (
            _overrides(codebase, other, member) or _overrides(codebase, member, other)
        ):
            continue
        if member.kind == "method" and is_declaration:
            if member.owner in get_ancestors(other.declaring_class) and _has_same_signature(other, member):
                return True
        elif not is_declaration and not _is_nestmate(member, enclosing):
            is_simple_name = node.prev_sibling is None or node.prev_sibling.type not in (".", "::")
            if (is_simple_name and _is_inherited_first(member, other, enclosing)) or _hides(member, other):
                return True
    return False


def _iter_namesakes(member: Symbol, file: AttributedFile, code: Node) -> Iterator[tuple[Node, Symbol]]:
    """Yield the declarations and uses in `code` of the other symbols with the name and kind of `member`."""
    if member.kind == "constructor":
        for call in find_nodes(code, *_CONSTRUCTOR_CALLS):
            other = find_callee(file, call)
            if other and other is not member and other.owner is member.owner:
                yield call, other
        return
    for node in find_nodes(code, "identifier") if member.name.encode() in (code.text or b"") else []:
        if get_text(node) == member.name and node.parent:
            is_attributed = node.byte_range in file.attributes.expressions
            other = (
                file.attributes.declarations.get(node.start_byte)
                or file.get_attributes(node if is_attributed else node.parent).symbol
            )
            is_namesake = other is not member and other and other.name == member.name and not other.is_class
            if (
                other
                and is_namesake
                and other.owner
                and (other.kind == "method") == (member.kind == "method")
            ):
                yield node, other


def _is_nestmate(member: Symbol, enclosing: list[Symbol]) -> bool:
    return list(member.iter_enclosing())[-1] in enclosing


def _is_inherited_first(member: Symbol, other: Symbol, enclosing: list[Symbol]) -> bool:
    """Return whether a class inherits `member` inside the scope that declares `other`."""
    home = next(owner for owner in list(other.iter_enclosing())[1:] if owner.is_class)
    for class_symbol in enclosing:
        ancestors = get_ancestors(class_symbol)
        if home in ancestors:
            return False
        if member.owner in ancestors:
            return member.kind != "constructor"
    return False


def _hides(member: Symbol, other: Symbol) -> bool:
    """Return whether a lookup that found `other` in a class may find `member` instead."""
    if not other.declaring_class.is_class:
        return False
    is_below = other.owner in get_ancestors(member.declaring_class)
    if member.is_field:
        return is_below
    if not is_below and (
        member.owner not in get_ancestors(other.declaring_class) or _has_same_signature(other, member)
    ):
        return False
    if len(member.parameters) != len(other.parameters):
        return other.has_flag(SymbolFlag.VARARGS)
    return all(map(_may_accept, other.parameters, member.parameters, strict=True))


def _may_accept(parameter: Type, argument: Type) -> bool:
    parameter, argument = erase_type(parameter), erase_type(argument)
    if parameter == argument or get_binary_name(parameter) == OBJECT:
        return True
    if parameter.kind == argument.kind == "array":
        return _may_accept(parameter.arguments[0], argument.arguments[0])
    if argument.kind == "primitive":
        is_wider = _PRIMITIVE_RANKS.get(parameter.name, -1) > _PRIMITIVE_RANKS.get(
            argument.name, len(_PRIMITIVE_RANKS)
        )
        return is_wider or get_scalar_name(parameter) == argument.name
    class_symbol = get_class_symbol(argument)
    return class_symbol is not None and parameter.symbol in get_ancestors(class_symbol)


def _has_same_signature(method: Symbol, inherited: Symbol) -> bool:
    return len(method.parameters) == len(inherited.parameters) and all(
        other.kind == "variable" or erase_type(parameter) == erase_type(other)
        for parameter, other in zip(method.parameters, inherited.parameters, strict=True)
    )


def _overrides(codebase: Codebase, method: Symbol, inherited: Symbol) -> bool:
    """Return whether `method` overrides `inherited` in the original packages."""
    if codebase.get_outline(method.declaring_class).overrides.get(inherited) is not method:
        return False
    if not inherited.is_restricted or _get_package(method) == _get_package(inherited):
        return True
    intermediates = (
        codebase.get_outline(parent).overrides.get(inherited)
        for parent in get_ancestors(method.declaring_class)[1:]
        if parent.path
    )
    return any(
        m and not m.is_restricted and _get_package(m) == _get_package(inherited) for m in intermediates
    )


def _find_override_family(codebase: Codebase, contents: SliceContents, member: Symbol) -> list[Symbol]:
    """Return `member` and the methods that must keep the same name as it."""
    namesakes = [
        method
        for class_symbol in {**contents.classes, **contents.constructed}
        for method in codebase.get_outline(class_symbol).members
        if method.kind == "method" and method.name == member.name
    ]
    family = [member]
    for relative in family:
        family += [
            method
            for method in namesakes
            if method not in family
            and (_overrides(codebase, method, relative) or _overrides(codebase, relative, method))
        ]
    return family
