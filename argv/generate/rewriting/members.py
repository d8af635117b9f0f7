"""Rewrites a field, method or class header, without its modifiers, and collects its dependencies."""

from collections.abc import Mapping
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.codebase import Codebase
from argv.generate.placeholders import (
    AssertionStubPoint,
    Havoc,
    LogicItem,
    MemberUse,
    Placeholder,
    SourcePosition,
    TypeReference,
)
from argv.generate.rewriting import expressions, names, statements, typed_lowering
from argv.generate.rewriting.errors import UnsupportedNodeError
from argv.generate.rewriting.rewriter import MemberRewriter, NodeRewriteRule, RewriteFeedback
from argv.generate.types import VOID, get_ancestors
from argv.java.symbols import Symbol
from argv.java.syntax import COMMENTS, find_nodes, get_named_children, get_required_child, get_text

MAX_ERRORS_PER_STATEMENT = 2

_ANNOTATIONS = ("annotation", "marker_annotation")
_POST_JAVA_8_MODIFIERS = ("sealed", "non-sealed")
_ENDS_NORMALLY = ("expression_statement", "for_statement", "enhanced_for_statement")


def get_modifier_keywords(node: Node) -> list[str]:
    """Return the modifiers of a declaration, excluding annotations and those newer than Java 8."""
    first = node.children[0] if node.type != "modifiers" else node
    modifiers = first.children if first.type == "modifiers" else []
    return [w.type for w in modifiers if w.type not in (*_ANNOTATIONS, *_POST_JAVA_8_MODIFIERS, *COMMENTS)]


def _get_offset_after_modifiers(node: Node) -> int:
    return node.children[node.children[0].type == "modifiers"].start_byte


def _rewrite_declaration(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite a parameter or a member of an anonymous class, without the whitespace of its removed
    annotations.
    """
    return "".join(f"{keyword} " for keyword in get_modifier_keywords(node)) + rewriter.rewrite_children(
        node, start=_get_offset_after_modifiers(node)
    )


RULES: dict[str, NodeRewriteRule] = {
    **names.RULES,
    **expressions.RULES,
    **statements.RULES,
    **typed_lowering.RULES,
    **dict.fromkeys(_ANNOTATIONS, lambda writer, node: ""),
    "modifiers": lambda writer, node: " ".join(get_modifier_keywords(node)),
    "formal_parameter": _rewrite_declaration,
    "method_declaration": _rewrite_declaration,
    "field_declaration": statements.with_source_position(_rewrite_declaration),
}


class RewrittenMember(NamedTuple):
    """Rewritten text with a summary of its placeholders."""

    text: str
    placeholders: list[Placeholder]
    lines: int
    uses: list[MemberUse]
    havocs: int
    logic: list[LogicItem]


def summarize_member(codebase: Codebase, text: str, comment_lines: int = 0) -> RewrittenMember:
    placeholders = codebase.placeholders.find_placeholders(text)
    return RewrittenMember(
        text,
        placeholders,
        text.count("\n") + 2 + comment_lines,
        [placeholder for placeholder in placeholders if isinstance(placeholder, MemberUse)],
        sum(isinstance(placeholder, Havoc) for placeholder in placeholders),
        [placeholder for placeholder in placeholders if isinstance(placeholder, LogicItem)],
    )


def find_leading_comments(node: Node) -> list[Node]:
    """Return the comments that precede a member, excluding a trailing comment of the previous member."""
    comments: list[Node] = []
    while (previous := node.prev_sibling) and previous.type in COMMENTS:
        is_trailing = previous.prev_sibling and previous.prev_sibling.end_point[0] == previous.start_point[0]
        is_detached = node.start_point[0] - previous.end_point[0] > 1 and (
            comments or not get_text(previous).startswith("/**")
        )
        if is_trailing or is_detached:
            break
        comments.insert(0, node := previous)
    return comments


def rewrite_member(
    codebase: Codebase, member: Symbol, node: Node, feedback: RewriteFeedback | None = None
) -> RewrittenMember | None:
    """Rewrite `member` with its body or initializer, or return None if that is impossible."""
    result = try_rewrite_member(codebase, member, node, feedback)
    return None if isinstance(result, str) else result


def try_rewrite_member(
    codebase: Codebase, member: Symbol, node: Node, feedback: RewriteFeedback | None
) -> RewrittenMember | str:
    """Return the rewritten `member`, or the reason why it cannot be rewritten."""
    error_counts, observed_calls = feedback or RewriteFeedback()
    member_error_counts = {
        position.start: count
        for position, count in error_counts.items()
        if position.path == member.path and node.start_byte <= position.start < node.end_byte
    }
    member_calls = frozenset(
        call
        for call in observed_calls
        if call.path == member.path and node.start_byte <= call.byte_range[0] < node.end_byte
    )

    def compute_result() -> RewrittenMember | str:
        is_rejected = node.start_byte in member_error_counts and not member.is_field
        rewriter = MemberRewriter(codebase, member, RULES, member_error_counts, member_calls)
        if is_rejected or max(member_error_counts.values(), default=0) > MAX_ERRORS_PER_STATEMENT:
            return statements.explain_compile_error(rewriter, node)
        if "native" in get_modifier_keywords(node):
            return "native"
        try:
            text = rewriter.rewrite_children(
                node,
                _append_final_stub(rewriter, node) | _rename_constructor(rewriter, node),
                _get_offset_after_modifiers(node),
            )
        except UnsupportedNodeError as error:
            return error.reason
        except RecursionError:
            return "nested too deeply"
        callee = rewriter.file.attributes.constructor_calls.get(member)
        dependency_text = rewriter.placeholders(SourcePosition(member.path, node.start_byte)) + (
            rewriter.placeholders(MemberUse(callee)) if callee else ""
        )
        comments = find_leading_comments(node)
        return summarize_member(
            codebase,
            dependency_text + text,
            node.start_point[0] - comments[0].start_point[0] if comments else 0,
        )

    return codebase.get_or_compute(
        ("whole", member.path, node.start_byte, member_calls, *sorted(member_error_counts.items())),
        compute_result,
    )


def _rename_constructor(rewriter: MemberRewriter, node: Node) -> dict[Node, str]:
    """Replace a constructor's name with a reference to its class, which may be renamed."""
    if node.type != "constructor_declaration" or rewriter.member.declaring_class.owner:
        return {}
    return {
        get_required_child(node, "name"): rewriter.placeholders(
            TypeReference(rewriter.member.declaring_class)
        )
    }


def _append_final_stub(rewriter: MemberRewriter, node: Node) -> dict[Node, str]:
    """Append an assertion stub to a void method if javac will consider its end reachable."""
    body = node.child_by_field_name("body")
    if (
        node.type != "method_declaration"
        or rewriter.member.type != VOID
        or not body
        or not get_named_children(body)
    ):
        return {}
    last = get_named_children(body)[-1]
    is_if_without_else = last.type == "if_statement" and not last.child_by_field_name("alternative")
    is_infinite = last.type == "for_statement" and not last.child_by_field_name("condition")
    if not is_if_without_else and (last.type not in _ENDS_NORMALLY or is_infinite):
        return {}
    ending = (
        f"{rewriter.rewrite_node(last)}\n{rewriter.file.get_indent(last)}"
        f"{rewriter.placeholders(AssertionStubPoint(rewriter.member))}"
    )
    return {body: rewriter.rewrite_children(body, {last: ending})}


def rewrite_method_header(codebase: Codebase, member: Symbol, node: Node) -> str:
    """Rewrite a method or constructor without its body."""
    body = node.child_by_field_name("body")
    rewriter = MemberRewriter(codebase, member, RULES, {})
    return rewriter.rewrite_children(
        node,
        ({body: ""} if body else {}) | _rename_constructor(rewriter, node),
        start=_get_offset_after_modifiers(node),
    ).rstrip("; \t\n")


def rewrite_field_initializers(
    codebase: Codebase, member: Symbol, node: Node, values: Mapping[Symbol, str]
) -> str:
    """Rewrite a field declaration with the initializers in `values`."""
    rewriter = MemberRewriter(codebase, member, RULES, {})
    declarators = {
        rewriter.file.get_declared_symbols(d)[0]: d for d in node.children_by_field_name("declarator")
    }
    substitutions = {
        declarator: rewriter.placeholders.encode_member_name(variable)
        + "".join(map(get_text, declarator.children_by_field_name("dimensions")))
        + f" = {values[variable]}"
        for variable, declarator in declarators.items()
        if variable in values
    }
    return rewriter.rewrite_children(node, substitutions, start=_get_offset_after_modifiers(node))


class ClassHeader(NamedTuple):
    type_parameters: str
    superclass: str
    interfaces: list[tuple[str, Symbol | str | None]]  # the text and the referenced type


def rewrite_class_header(codebase: Codebase, class_symbol: Symbol, node: Node) -> ClassHeader:
    def compute_result() -> ClassHeader:
        rewriter, clauses = (
            MemberRewriter(codebase, class_symbol, RULES, {}),
            {part.type: part for part in get_named_children(node)},
        )
        rewriter.scope = [
            parent for outer in list(class_symbol.iter_enclosing())[1:] for parent in get_ancestors(outer)
        ]
        variables, parent = clauses.get("type_parameters"), clauses.get("superclass")
        interface_clause = clauses.get("super_interfaces") or clauses.get("extends_interfaces")
        interfaces = [
            (name, names.resolve_class(rewriter, name))
            for name in (
                get_named_children(get_named_children(interface_clause)[0]) if interface_clause else []
            )
        ]
        return ClassHeader(
            rewriter.rewrite_node(variables) if variables else "",
            rewriter.rewrite_node(get_named_children(parent)[0]) if parent else "",
            [(rewriter.rewrite_node(name), interface) for name, interface in interfaces],
        )

    return codebase.get_or_compute(("head", class_symbol), compute_result)


def has_initializer(codebase: Codebase, variable: Symbol, node: Node) -> bool:
    """Return whether `variable` has an initializer other than `null`."""
    file = codebase.load_file(variable.path)
    declarators = (
        d for d in find_nodes(node, "variable_declarator") if file.get_declared_symbols(d) == [variable]
    )
    values = filter(None, (declarator.child_by_field_name("value") for declarator in declarators))
    return node.type == "enum_constant" or any(value.type != "null_literal" for value in values)
