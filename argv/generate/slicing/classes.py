"""Renders the classes of a slice, with placeholders: project classes with their retained
members, and stubs.
"""

from tree_sitter import Node

from argv.generate.boundary import format_type, get_retained_ancestors, is_stub_class
from argv.generate.codebase import AttributedFile, Codebase, get_member_nodes
from argv.generate.inputs.block import INDENT
from argv.generate.placeholders import SourcePosition, StubUsage, TypeName, TypeReference
from argv.generate.rewriting.members import (
    find_leading_comments,
    get_modifier_keywords,
    rewrite_class_header,
    rewrite_field_initializers,
)
from argv.generate.slicing.completion import find_required_interfaces
from argv.generate.slicing.hash_codes import CONSTANT_HASH_CODE, needs_hash_code
from argv.generate.slicing.state import SliceContents
from argv.generate.types import THROWABLE, get_ancestors, inherits_from, is_abstract
from argv.java.symbols import Symbol, SymbolFlag
from argv.java.syntax import COMMENTS, get_text
from argv.tasks.legal_comments import extract_original_notice

GENERATED = SourcePosition("", 0)

_KEYWORDS = {"annotation_type": "@interface"}


def render_class(codebase: Codebase, contents: SliceContents, class_symbol: Symbol) -> str:
    node, file = codebase.find_declaration(class_symbol), codebase.load_file(class_symbol.path)
    assert node
    constants: list[str] = []
    members: list[str] = []
    end = -1
    for member in get_member_nodes(node):
        if text := _render_member(codebase, contents, file, member):
            is_adjacent = member.type == "field_declaration" and member.start_point[0] == end + 1
            line = f"\n{_get_member_indent(file, member, node)}{text}"
            if member.type == "enum_constant":
                constants.append(line)
            else:
                members.append(
                    ("" if is_adjacent or not (members or constants) else "\n")
                    + line
                    + _render_trailing_comment(member)
                )
            end = member.end_point[0]
    indent = file.get_indent(node)
    if needs_hash_code(contents, class_symbol):
        members.append(f"\n\n{indent}{INDENT}{CONSTANT_HASH_CODE}")
    constants_text = ",".join(constants) + ";" * (class_symbol.kind == "enum" and bool(members))
    body = (
        constants_text
        + _render_default_constructor(codebase, contents, class_symbol, indent + INDENT)
        + "".join(members)
    )
    return f"{_render_class_header(codebase, contents, class_symbol, node)} {{" + (
        f"{body}\n{indent}}}" if body else "}"
    )


def _get_member_indent(file: AttributedFile, member: Node, declaration: Node) -> str:
    return file.get_indent(member) + INDENT * (member.start_point[0] == declaration.start_point[0])


def render_leading_comments(file: AttributedFile, node: Node) -> str:
    """Return the comments before `node`, excluding a license notice, which the file header already quotes."""
    comments = [get_text(comment) for comment in find_leading_comments(node)]
    is_top = node.parent is not None and node.parent.type == "program"
    return "".join(
        f"{text}\n{file.get_indent(node)}"
        for text in comments
        if not (is_top and extract_original_notice(text))
    )


def _render_trailing_comment(member: Node) -> str:
    next_sibling = member.next_sibling
    is_trailing = (
        next_sibling and next_sibling.type in COMMENTS and next_sibling.start_point[0] == member.end_point[0]
    )
    return f" {get_text(next_sibling)}" if next_sibling and is_trailing else ""


def _render_member(
    codebase: Codebase, contents: SliceContents, file: AttributedFile, node: Node
) -> str | None:
    if block := contents.initializers.get((file.path, node.start_byte)):
        return render_leading_comments(file, node) + block.text
    symbols = file.get_declared_symbols(node)
    symbol = next(
        (
            s
            for s in symbols
            if s in contents.retained or s in contents.havoc_members or s in contents.classes
        ),
        None,
    )
    if symbol is None:
        return None
    if symbol.is_class:
        return (render_leading_comments(file, node) if symbol in contents.constructed else "") + render_class(
            codebase, contents, symbol
        )
    modifiers = _render_modifiers(contents, symbol, node, symbols)
    if symbol in contents.havoc_members:
        return modifiers + codebase.placeholders(GENERATED) + contents.havoc_members[symbol]
    rewritten = contents.retained[symbol]
    assert rewritten
    values = {
        variable: contents.havoc_fields[variable]
        for variable in symbols
        if contents.havoc_fields.get(variable)
    }
    text = rewrite_field_initializers(codebase, symbol, node, values) if values else rewritten.text
    return render_leading_comments(file, node) + modifiers + text


def _render_modifiers(contents: SliceContents, member: Symbol, node: Node, symbols: list[Symbol]) -> str:
    keywords, dropped = get_modifier_keywords(node), {"native"}
    if not contents.exposed.isdisjoint(symbols) or (
        member.kind == "constructor" and member.declaring_class in contents.uninitialized
    ):
        dropped.add("private")
    if member.kind == "field" and not member.detail and not _stays_final(contents, member, symbols):
        dropped.add("final")
    if member.declaring_class.has_flag(SymbolFlag.INTERFACE) and "private" in keywords:
        dropped.add("private")
        keywords += [] if "static" in keywords else ["default"]
    return "".join(f"{keyword} " for keyword in keywords if keyword not in dropped)


def _stays_final(contents: SliceContents, variable: Symbol, symbols: list[Symbol]) -> bool:
    """Return whether `variable` can stay final, which requires that the code that assigns it is retained."""
    if any(other in contents.havoc_fields or other not in contents.retained for other in symbols):
        return False
    is_fully_constructed = variable.declaring_class in contents.constructed and not any(
        member.kind == "constructor" and member.owner is variable.owner for member in contents.havoc_members
    )
    return variable.has_flag(SymbolFlag.STATIC) or is_fully_constructed


def _render_default_constructor(
    codebase: Codebase, contents: SliceContents, class_symbol: Symbol, indent: str
) -> str:
    """Return a no-argument constructor for a class whose original constructors never run, if it needs one."""
    if class_symbol in contents.constructed or class_symbol.has_flag(SymbolFlag.INTERFACE):
        return ""
    havoc_constructors = [
        member
        for member in contents.havoc_members
        if member.kind == "constructor" and member.owner is class_symbol
    ]
    call = contents.super_calls.get(class_symbol, "")
    if any(not constructor.parameters for constructor in havoc_constructors) or not (
        havoc_constructors or call
    ):
        return ""
    return f"\n{indent}{_render_class_name(codebase, class_symbol)}() {{{call and f' {call} '}}}\n"


def _render_class_name(codebase: Codebase, class_symbol: Symbol) -> str:
    return class_symbol.name if class_symbol.owner else codebase.placeholders(TypeReference(class_symbol))


def _render_class_header(
    codebase: Codebase, contents: SliceContents, class_symbol: Symbol, node: Node
) -> str:
    header, keywords = rewrite_class_header(codebase, class_symbol, node), get_modifier_keywords(node)
    if not class_symbol.owner or class_symbol in contents.exposed:
        keywords = [
            keyword
            for keyword in keywords
            if keyword != "private" and (class_symbol.owner or keyword != "public")
        ]
    if (
        class_symbol.kind == "class"
        and "abstract" not in keywords
        and _is_incomplete(codebase, contents, class_symbol)
    ):
        keywords = [keyword for keyword in keywords if keyword != "final"] + ["abstract"]
    interfaces = find_required_interfaces(codebase, contents, class_symbol)
    clauses = [
        *keywords,
        _KEYWORDS.get(class_symbol.kind, class_symbol.kind),
        _render_class_name(codebase, class_symbol) + header.type_parameters,
        header.superclass and f"extends {header.superclass}",
        ("extends " if class_symbol.has_flag(SymbolFlag.INTERFACE) else "implements ") + ", ".join(interfaces)
        if interfaces
        else "",
    ]
    return codebase.placeholders(GENERATED) + " ".join(filter(None, clauses))


def _is_incomplete(codebase: Codebase, contents: SliceContents, class_symbol: Symbol) -> bool:
    """Return whether the slice omits a method that `class_symbol` needs in order to be concrete."""
    parents = get_retained_ancestors(class_symbol)
    return any(
        is_abstract(method)
        and (method in contents.retained if method.path else method.declaring_class in parents)
        for method, implementation in codebase.get_outline(class_symbol).overrides.items()
        if implementation not in contents.retained and implementation not in contents.havoc_members
    )


def is_interface_stub(contents: SliceContents, type_name: TypeName) -> bool:
    return (
        type_name.has_flag(SymbolFlag.INTERFACE)
        if isinstance(type_name, Symbol)
        else StubUsage(type_name, "interface") in contents.roles
    )


def render_stub(codebase: Codebase, contents: SliceContents, type_name: TypeName) -> str:
    encode, is_interface = codebase.placeholders, is_interface_stub(contents, type_name)
    supertypes: list[TypeName] = [*get_ancestors(type_name)[1:]] if isinstance(type_name, Symbol) else []
    parents = [
        p
        for p in supertypes or [s.parent for s in contents.subtypes if s.type_name == type_name]
        if p in contents.stubs
    ]
    parent = next(
        (encode(TypeReference(p)) for p in parents if not is_interface_stub(contents, p)),
        _get_exception_superclass(codebase, contents, type_name),
    )
    interfaces = [encode(TypeReference(p)) for p in parents if is_interface_stub(contents, p)]
    members = [
        f"static final {format_type(constant.type, encode)} {constant.name} = {constant.detail};"
        for constant in contents.stub_constants
        if constant.owner is type_name
    ]
    if not is_interface and needs_hash_code(contents, type_name):
        members.append(CONSTANT_HASH_CODE)
    if StubUsage(type_name, "resource") in contents.roles:
        interfaces.append("AutoCloseable")
        members.append(f"{'default' if is_interface else 'public'} void close() {{}}")
    header = f"{'interface' if is_interface else 'class'} {encode(TypeReference(type_name))}"
    header += f" extends {parent}" if parent and not is_interface else ""
    header += f" {'extends' if is_interface else 'implements'} {', '.join(interfaces)}" if interfaces else ""
    return f"{header} {{" + "".join(f"\n{INDENT}{member}" for member in members) + "\n" * bool(members) + "}"


def _get_exception_superclass(codebase: Codebase, contents: SliceContents, type_name: TypeName) -> str:
    """Return the superclass of a stub that is thrown or caught. A missing exception class is unchecked."""
    if isinstance(type_name, str):
        return (
            "RuntimeException"
            if StubUsage(type_name, "exception") in contents.roles or type_name.endswith("Exception")
            else ""
        )
    if not inherits_from(type_name, THROWABLE):
        return ""
    return codebase.placeholders(
        TypeReference(
            next(p for p in get_ancestors(type_name) if not is_stub_class(p) and inherits_from(p, THROWABLE))
        )
    )
