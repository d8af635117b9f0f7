"""Generates the code that a slice needs to compile and run after the traversal ends."""

from collections.abc import Iterator

from argv.generate.boundary import is_stub_class
from argv.generate.codebase import Codebase
from argv.generate.placeholders import Havoc
from argv.generate.rewriting.members import rewrite_class_header, rewrite_method_header
from argv.generate.slicing import generated
from argv.generate.slicing.hash_codes import is_hashed
from argv.generate.slicing.state import SliceContents
from argv.generate.types import OBJECT, VOID, get_ancestors
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import find_nodes, get_named_children, get_text


def render_havoc_member(codebase: Codebase, contents: SliceContents, member: Symbol) -> str:
    """Return the method or constructor `member` with its body replaced by a nondet result."""
    node = codebase.find_declaration(member)
    assert node
    nullable = any(
        get_text(part) == "null"
        for return_statement in find_nodes(node, "return_statement")
        for part in get_named_children(return_statement)
    )
    if member.kind == "constructor":
        lines = generated.render_havoc_body(
            codebase, VOID, generated.render_super_call(codebase, member.declaring_class, contents.retained)
        )
    elif (
        member.type == member.declaring_class.type and not member.has_flag(SymbolFlag.STATIC) and not nullable
    ):
        lines = generated.render_havoc_body(codebase, VOID, "return this;")
    elif expected_type := _find_expected_result(codebase, contents, member):
        value = f"({member.type.name}) (Object) {codebase.placeholders(Havoc(expected_type))}"
        lines = generated.render_havoc_body(codebase, VOID, f"return {value};")
    else:
        lines = generated.render_havoc_body(codebase, member.type, nullable=nullable, method_name=member.name)
    return generated.format_braced_block(
        rewrite_method_header(codebase, member, node), lines, codebase.load_file(member.path).get_indent(node)
    )


def _find_expected_result(codebase: Codebase, contents: SliceContents, member: Symbol) -> Type | None:
    """Return the type that a caller expects from `member` if its declared result is a type variable."""
    if member.type.kind != "variable":
        return None
    overrides = codebase.get_outline(member.declaring_class).overrides
    methods = [member, *(method for method, implementation in overrides.items() if implementation is member)]
    return next(filter(None, map(contents.result_types.get, methods)), None)


def find_required_interfaces(codebase: Codebase, contents: SliceContents, class_symbol: Symbol) -> list[str]:
    """Return the text of each interface of `class_symbol` that has an ancestor in the slice or the JDK."""
    node = codebase.find_declaration(class_symbol)
    assert node
    return [
        text
        for text, interface in rewrite_class_header(codebase, class_symbol, node).interfaces
        if interface in contents.stubs
        or (isinstance(interface, Symbol) and any(_check_ancestor_relevance(contents, interface)))
    ]


def _check_ancestor_relevance(contents: SliceContents, interface: Symbol) -> Iterator[bool]:
    for parent in get_ancestors(interface):
        is_from_jdk = not parent.path and parent.detail != OBJECT and not is_stub_class(parent)
        yield parent in contents.classes or parent in contents.stubs or is_from_jdk


def generate_support_code(codebase: Codebase, contents: SliceContents) -> Iterator[str]:
    """Generate and yield the super calls and havoc implementations for the current `contents`."""
    for class_symbol in list(contents.classes):
        if class_symbol not in contents.constructed:
            contents.super_calls[class_symbol] = generated.render_super_call(
                codebase, class_symbol, contents.retained
            )
            yield contents.super_calls[class_symbol]
    retained = contents.retained.keys() | contents.havoc_members.keys()
    for placeholder in list(contents.havoc_implementations):
        assert placeholder.type.symbol
        class_symbol = placeholder.type.symbol
        contents.havoc_implementations[placeholder] = generated.render_havoc_implementation(
            codebase,
            placeholder.type,
            retained,
            class_symbol in contents.uninitialized,
            class_symbol.kind == "interface" and is_hashed(contents, class_symbol),
        )
        yield contents.havoc_implementations[placeholder]
