"""Ends every run that would execute replaced code, so that a havoc value can never cause a difference."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from argv.generate.codebase import Codebase
from argv.generate.compilation import to_ascii_java_8
from argv.generate.placeholders import Placeholder
from argv.generate.rewriting.calls import LOGGING
from argv.generate.rewriting.hashing import IDENTITY_HASH
from argv.generate.slicing.assembly import assemble_slice
from argv.generate.slicing.state import SliceContents, SlicingError
from argv.java.call_graph import CallGraph
from argv.java.declarations import FIELD_DECLARATIONS, get_top_level_class_name, is_in_main_method
from argv.java.identifiers import find_identifiers
from argv.java.literals import quote_literal
from argv.java.scopes import get_fields
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_text,
    insert_text,
    iter_ancestors,
    parse,
    replace_node,
)
from argv.java.verifier import find_nondet_invocations
from argv.tasks.records import Replacement
from argv.variants.regression.changes import is_exception_message
from argv.variants.regression.observations import format_default_value

GUARD = "Verifier.assume(false);"

_MARKER = "/* replaced code */"
_DETERMINISTIC_REASONS = (LOGGING, IDENTITY_HASH, "the machine's default")
_STATEMENT_LISTS = (*BLOCKS, "switch_block")
_BODY_FIELDS = ("body", "consequence", "alternative")
_MESSAGE_READERS = {"getMessage", "getLocalizedMessage"}


def assemble_guarded_slice(codebase: Codebase, contents: SliceContents) -> str:
    """Return the text of `contents` with `GUARD` before all replaced code, and without `assert` statements.

    Raises SlicingError for replaced code that no statement can guard.
    """
    if contents.omitted_initializers:
        raise SlicingError("an initializer was left out", next(iter(contents.omitted_initializers.values())))
    text = assemble_slice(codebase, _mark_replaced_code(codebase, contents), (), indirect=False).text
    text = _remove_assertions(_remove_message_havocs(to_ascii_java_8(text)))
    root = parse(text)
    havocs = [node for node in _find_havocs(root) if not is_in_main_method(node)]
    havoc_field_names = {field.name for field in contents.havoc_fields}
    field_names, edits = _reset_havoc_fields(root, havocs, havoc_field_names)
    reads = (node for node in find_nodes(root, "identifier") if get_text(node) in field_names)
    guards = {
        tuple(_build_guard(node))
        for node in (*havocs, *reads)
        if not is_in_main_method(node)
        and not any(edit.start <= node.start_byte < edit.end for edit in edits)
        and not (
            node.parent and node.parent.type == "variable_declarator" and node.parent.children[0] == node
        )
    }
    edits += [edit for guard in sorted(guards) for edit in guard]
    return apply_edits(text, edits).replace(_MARKER, "")


def _mark_replaced_code(codebase: Codebase, contents: SliceContents) -> SliceContents:
    def mark_placeholder(placeholder: Placeholder) -> str | None:
        is_havoc = isinstance(placeholder, Replacement) and not (
            placeholder.why in _DETERMINISTIC_REASONS or placeholder.replacement == quote_literal("\n")
        )
        return _MARKER if is_havoc else None

    def mark_text(text: str) -> str:
        return codebase.placeholders.expand_text(text, mark_placeholder)

    return replace(
        contents,
        retained={
            m: text and text._replace(text=mark_text(text.text)) for m, text in contents.retained.items()
        },
        initializers={
            key: text._replace(text=mark_text(text.text)) for key, text in contents.initializers.items()
        },
        havoc_members={m: text.replace("{", "{" + _MARKER, 1) for m, text in contents.havoc_members.items()},
    )


def _find_havocs(root: Node) -> list[Node]:
    """Return the markers, nondet calls and references to the helper methods of Main."""
    markers = (node for node in find_nodes(root, "block_comment") if get_text(node) == _MARKER)
    helpers = (node for node in find_nodes(root, "identifier") if get_text(node) == "Main")
    return [
        node
        for node in (*markers, *helpers, *(call for call, _ in find_nondet_invocations(root)))
        if get_top_level_class_name(node) != "Main"
    ]


def _remove_message_havocs(text: str) -> str:
    """Accept the replaced code that only builds the message of an exception, unless the code reads one."""
    root = parse(text)
    if _MARKER not in text or find_identifiers(root) & _MESSAGE_READERS:
        return text
    call_graph = CallGraph(root)

    def is_in_message(node: Node) -> bool:
        return any(map(is_exception_message, iter_ancestors(node)))

    def is_returned_as_message(node: Node) -> bool:
        method = find_enclosing(node, "method_declaration", "lambda_expression")
        if (
            method is None
            or method.type == "lambda_expression"
            or not find_enclosing(node, "return_statement")
        ):
            return False
        call_sites = call_graph.get_call_sites(method)
        return bool(call_sites) and all(map(is_in_message, call_sites))

    markers = (node for node in find_nodes(root, "block_comment") if get_text(node) == _MARKER)
    strings = (call for call, type_name in find_nondet_invocations(root) if type_name == "String")
    edits = (
        replace_node(node, "" if node.type == "block_comment" else '""')
        for node in (*markers, *strings)
        if is_in_message(node) or is_returned_as_message(node)
    )
    return apply_edits(text, edits)


def _remove_assertions(text: str) -> str:
    """Only the harness may fail an assertion. Code that throws an AssertionError counts as replaced."""
    root = parse(text)
    assertions = (
        node for node in find_nodes(root, "assert_statement") if not find_enclosing(node, node.type)
    )
    edits = [
        replace_node(node, "" if node.parent and node.parent.type in BLOCKS else "{}") for node in assertions
    ]
    text = apply_edits(text, edits)
    return re.sub(r"\bthrow (?=new AssertionError\()", f"throw {_MARKER}", text)


def _reset_havoc_fields(root: Node, havocs: list[Node], names: set[str]) -> tuple[set[str], list[Edit]]:
    """Return the fields whose values depend on `havocs` or `names`, and edits that reset them."""
    fields = get_fields(find_nodes(root, *FIELD_DECLARATIONS))
    initializers = [(field, field.value) for field in fields if field.value and field.value.parent]
    edits: dict[Node, Edit] = {}
    while pending := [
        (field, value)
        for field, value in initializers
        if value not in edits
        and not find_nodes(value, "class_body")
        and (
            field.name in names
            or not names.isdisjoint(find_identifiers(value))
            or any(field.name_node.end_byte <= node.start_byte < value.end_byte for node in havocs)
        )
    ]:
        for field, value in pending:
            names = names | {field.name}
            start = next(token.end_byte for token in (value.parent or value).children if token.type == "=")
            edits[value] = Edit(start, value.end_byte, f" {format_default_value(field.type)}")
    return names, list(edits.values())


def _build_guard(node: Node) -> Iterator[Edit]:
    """Yield the edits that insert `GUARD` before the innermost statement that contains `node`."""
    following = node.next_sibling
    if get_text(node) == _MARKER and following and following.type == "block":
        yield insert_text(following.start_byte + 1, GUARD)
        return
    for statement in (node, *iter_ancestors(node)):
        if (parent := statement.parent) is None or parent.type in ("class_body", "enum_body"):
            break
        if parent.type in _STATEMENT_LISTS and statement.type != "switch_label":
            calls = (
                child
                for child in get_named_children(parent)
                if child.type == "explicit_constructor_invocation"
            )
            yield insert_text(max([statement.start_byte, *(call.end_byte for call in calls)]), GUARD)
            return
        if parent.type.endswith("_statement") and statement in map(parent.child_by_field_name, _BODY_FIELDS):
            yield from (insert_text(statement.start_byte, "{" + GUARD), insert_text(statement.end_byte, "}"))
            return
    if not find_enclosing(node, "formal_parameters"):
        raise SlicingError("replaced code outside a statement", get_text(node.parent or node)[:80])
