"""Names of types and fields. A candidate has one package, from which nothing can be imported."""

from typing import Literal

from tree_sitter import Node

from argv.generate.boundary import format_type, get_stub_name, is_stub_class, is_usable_member
from argv.generate.lowering.library import find_backport
from argv.generate.lowering.switch_labels import has_pattern_or_null
from argv.generate.placeholders import (
    BackportCall,
    MemberUse,
    StaticImport,
    StubSubtype,
    TypeName,
    TypeReference,
)
from argv.generate.rewriting.errors import MISSING_LIBRARY, OUTSIDE_ALLOWLIST, UnsupportedNodeError
from argv.generate.rewriting.rewriter import MemberRewriter, NodeRewriteRule
from argv.generate.types import erase_type, format_dotted_name
from argv.java.symbols import Symbol, SymbolFlag
from argv.java.syntax import find_enclosing, get_named_children, get_required_child, get_text

_MUTATOR_PREFIXES = (
    "add",
    "put",
    "remove",
    "set",
    "push",
    "pop",
    "offer",
    "poll",
    "clear",
    "append",
    "insert",
    "incr",
    "merge",
    "compute",
)


def rewrite_class_name(rewriter: MemberRewriter, node: Node, class_symbol: Symbol) -> str:
    source_text = get_text(node)
    if not is_stub_class(class_symbol):
        if class_symbol.is_local or (
            class_symbol.owner in rewriter.scope and source_text == class_symbol.name
        ):
            return rewriter.placeholders(MemberUse(class_symbol)) + source_text
        if (
            not class_symbol.path
            and source_text.endswith(f".{class_symbol.name}")
            and source_text[0].islower()
        ):
            return source_text
    rewriter.change_count += source_text != format_dotted_name(class_symbol)
    return rewriter.placeholders(TypeReference(class_symbol))


def rewrite_type_name(rewriter: MemberRewriter, node: Node) -> str:
    if get_text(node) == "var":
        return _format_inferred_type(rewriter, node)
    if node.byte_range not in rewriter.file.attributes.expressions:
        return get_text(node)  # the declaration of a type variable
    class_symbol = rewriter.file.get_attributes(node).symbol
    if class_symbol is None:
        return rewriter.placeholders(TypeReference(get_text(node).rpartition(".")[2].split()[-1]))
    if class_symbol.is_class and not is_stub_class(class_symbol) and b"<" in (node.text or b""):
        outer_text = rewriter.rewrite_node(node.children[0])  # `Outer<T>.Inner`
        return f"{rewriter.placeholders(MemberUse(class_symbol))}{outer_text}.{class_symbol.name}"
    return rewrite_class_name(rewriter, node, class_symbol) if class_symbol.is_class else get_text(node)


def _format_inferred_type(rewriter: MemberRewriter, node: Node) -> str:
    assert node.parent
    variables = rewriter.file.get_declared_symbols(node.parent)
    if not variables:
        return "Object"
    return format_type(variables[0].type, rewriter.placeholders, with_outer_arguments=True)


def rewrite_generic_type(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a generic type. A stub type argument must extend the stub that bounds its type variable."""
    base = get_named_children(node)[0]
    class_symbol = rewriter.file.get_attributes(base).symbol
    if class_symbol is None or is_stub_class(class_symbol):
        return rewriter.rewrite_node(base)
    argument_stubs = (
        resolve_stub(rewriter, a) or get_stub_name(erase_type(rewriter.file.get_attributes(a).type))
        for a in get_named_children(get_named_children(node)[-1])
    )
    stubs = zip(
        argument_stubs,
        (get_stub_name(erase_type(variable)) for variable in class_symbol.type_variables),
        strict=False,
    )
    bounds = (StubSubtype(stub, bound) for stub, bound in stubs if stub and bound and stub != bound)
    return "".join(map(rewriter.placeholders, bounds)) + rewriter.rewrite_children(node)


def rewrite_name(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite an identifier or a field access."""
    attributes = rewriter.file.attributes.expressions.get(node.byte_range)
    if attributes is None:
        declared = rewriter.file.attributes.declarations.get(node.start_byte)
        if declared and declared.kind in ("method", "field") and declared.name == get_text(node):
            return rewriter.placeholders.encode_member_name(declared)
        return rewriter.rewrite_children(node)  # another declaration, or a label
    symbol = attributes.symbol
    if symbol is None:
        raise UnsupportedNodeError(MISSING_LIBRARY)
    if symbol.is_class:
        return rewrite_class_name(rewriter, node, symbol)
    if symbol.name in ("this", "super") or not symbol.is_field:
        return rewriter.rewrite_children(node)
    return _rewrite_field(rewriter, node, symbol)


def _rewrite_field(rewriter: MemberRewriter, node: Node, symbol: Symbol) -> str:
    if not symbol.path and is_stub_class(symbol.declaring_class) and symbol.detail:
        rewriter.change_count += get_text(node) != f"{symbol.declaring_class.name}.{symbol.name}"
        return (
            f"{rewriter.placeholders(MemberUse(symbol))}"
            f"{rewriter.placeholders(TypeReference(symbol.declaring_class))}.{symbol.name}"
        )
    if not symbol.in_java_8 and (backport := find_backport(symbol)):
        return f"{rewriter.placeholders(BackportCall(backport))}.{backport}()"
    if not is_usable_member(symbol):
        raise UnsupportedNodeError(OUTSIDE_ALLOWLIST)
    use = rewriter.placeholders(MemberUse(symbol, _classify_access(node))) if symbol.path else ""
    if symbol.kind == "enum_constant" and _is_label_of_enum_switch(rewriter, node):
        return use + symbol.name  # Java 8 allows no qualifier here
    name = rewriter.placeholders.encode_member_name(symbol)
    if node.type == "field_access":
        return use + rewriter.rewrite_children(node, {get_required_child(node, "field"): name})
    return use + build_qualifier(rewriter, symbol) + name


def _is_label_of_enum_switch(rewriter: MemberRewriter, node: Node) -> bool:
    if node.parent is None or node.parent.type != "switch_label":
        return False
    switch = find_enclosing(node, "switch_expression")
    return node.type == "identifier" or (switch is not None and not has_pattern_or_null(switch))


def build_qualifier(rewriter: MemberRewriter, member: Symbol) -> str:
    """Return the qualifier that the simple name of `member` needs after static imports are removed."""
    if not member.has_flag(SymbolFlag.STATIC) or member.declaring_class in rewriter.scope:
        return ""
    if not member.path:
        return rewriter.placeholders(
            StaticImport(f"{member.declaring_class.detail.replace('$', '.')}.{member.name}")
        )
    return f"{rewriter.placeholders(TypeReference(member.declaring_class))}."


def _classify_access(node: Node) -> Literal["read", "assign", "mutate"]:
    parent = node.parent
    assert parent
    if parent.type == "update_expression":
        return "assign"
    if parent.type == "assignment_expression":
        return "assign" if node == get_required_child(parent, "left") else "read"
    if parent.type in ("array_access", "field_access") and node == parent.children[0]:
        return "read" if _classify_access(parent) == "read" else "mutate"
    is_changed = parent.type == "method_invocation" and get_text(
        get_required_child(parent, "name")
    ).startswith(_MUTATOR_PREFIXES)
    return "mutate" if is_changed else "read"


def resolve_class(rewriter: MemberRewriter, node: Node) -> TypeName | None:
    """Return the class that the type `node` refers to, or its simple name if the class is missing."""
    base = get_named_children(node)[0] if node.type == "generic_type" else node
    if base.type not in ("type_identifier", "scoped_type_identifier"):
        return None
    return rewriter.file.get_attributes(base).symbol or get_text(base).rpartition(".")[2]


def resolve_stub(rewriter: MemberRewriter, node: Node) -> TypeName | None:
    resolved = resolve_class(rewriter, node)
    return (
        resolved
        if not isinstance(resolved, Symbol) or (resolved.is_class and is_stub_class(resolved))
        else None
    )


RULES: dict[str, NodeRewriteRule] = {
    "type_identifier": rewrite_type_name,
    "scoped_type_identifier": rewrite_type_name,
    "generic_type": rewrite_generic_type,
}
