"""Finds the methods whose behavior two versions of a file may differ in, from their syntax alone."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from argv.core.outcome import Skipped
from argv.generate.limits import check_token_count
from argv.generate.scan import TYPE_DECLARATIONS
from argv.java.declarations import CALLABLES, FIELD_DECLARATIONS, get_members, get_name, has_modifier
from argv.java.identifiers import find_all_names
from argv.java.scopes import get_declared_variables, get_parameters
from argv.java.source_parser import COMMENT_OR_LITERAL, parse_source, parse_source_leniently
from argv.java.syntax import (
    COMMENTS,
    JavaSyntaxError,
    apply_edits,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
    replace_node,
)
from argv.variants.regression.reduction import remove_comments
from argv.variants.regression.renaming import find_unqualified_names

ONLY_LAYOUT = Skipped("only comments or layout changed")
NO_CHANGED_METHOD = Skipped("no method of both versions changed")

_TOKEN = re.compile(rf"[\w$]+|[-+]+|{COMMENT_OR_LITERAL}|\S")
_INITIALIZERS = ("static_initializer", "block")


class ChangedMethod(NamedTuple):
    """`node` is in the new version. Without `is_edited`, only a private method or a field changed."""

    signature: str
    node: Node
    is_edited: bool


def find_changed_methods(old_text: str, new_text: str) -> list[ChangedMethod] | Skipped:
    """Return the methods and constructors to compare, the edited ones first.

    A private method is compared through its callers, which may never pass the arguments that it differs on.
    """
    old_code, new_code = remove_comments(old_text), remove_comments(new_text)
    if "".join(old_code.split()) == "".join(new_code.split()) and _TOKEN.findall(old_code) == _TOKEN.findall(
        new_code
    ):
        return ONLY_LAYOUT
    if exceeded_limit := check_token_count(old_code) or check_token_count(new_code):
        return exceeded_limit
    try:
        old_members, new_members = (
            index_members(parse_source(old_code)),
            index_members(parse_source(new_code)),
        )
    except JavaSyntaxError as error:
        return Skipped("syntax error", str(error))
    edited = [
        signature
        for signature, node in new_members.items()
        if (old_node := old_members.get(signature))
        and old_node.text != node.text
        and list(_iter_significant_tokens(old_node)) != list(_iter_significant_tokens(node))
    ]
    methods = [
        ChangedMethod(signature, new_members[signature], signature in edited)
        for signature in _find_entry_signatures(edited, new_members)
        if signature in old_members and old_members[signature].child_by_field_name("body")
    ]
    return methods or NO_CHANGED_METHOD


def index_members(root: Node) -> dict[str, Node]:
    """Return the members of all named classes by signature, such as `Outer.Inner.parse(String, int[])`."""
    return dict(_iter_members(get_named_children(root), ""))


def find_renamed_class(old_text: str, new_text: str) -> dict[str, str]:
    """Return the old and the new name of the only top-level class that each version alone declares."""
    old_names, new_names = (
        {get_name(node) for node in parse_source_leniently(text).children if node.type in TYPE_DECLARATIONS}
        for text in (old_text, new_text)
    )
    removed_names, added_names = old_names - new_names, new_names - old_names
    return {min(removed_names): min(added_names)} if len(removed_names) == len(added_names) == 1 else {}


def rename_classes(text: str, new_names: Mapping[str, str]) -> str:
    if not any(name in text for name in new_names):
        return text
    references = find_unqualified_names(parse_source_leniently(text), new_names)
    return apply_edits(text, (replace_node(node, new_names[get_text(node)]) for node in references))


def _iter_members(nodes: list[Node], prefix: str) -> Iterator[tuple[str, Node]]:
    initializer_count = 0
    for node in nodes:
        if node.type in TYPE_DECLARATIONS:
            yield from _iter_members(get_members(node), f"{prefix}{get_name(node)}.")
        elif node.type in CALLABLES:
            types = _format_parameter_types(get_text(get_required_child(node, "parameters")))
            yield f"{prefix}{get_name(node)}({types})", node
        elif node.type in _INITIALIZERS:
            yield f"{prefix}{(initializer_count := initializer_count + 1)}", node
        else:
            yield from ((prefix + name, node) for name in _get_declared_names(node))


@lru_cache(4096)
def _format_parameter_types(parameter_list: str) -> str:
    (method,) = find_nodes(parse_source_leniently(f"void method{parameter_list} {{}}"), "method_declaration")
    return ", ".join(re.sub(r"<.*>|@[\w.]+|\s|\w+\.(?=\w)", "", p.type) for p in get_parameters(method))


def _get_declared_names(member: Node) -> list[str]:
    if member.type in FIELD_DECLARATIONS:
        return [variable.name for variable in get_declared_variables(member)]
    return [get_name(member)] if member.type in (*CALLABLES, "enum_constant") else []


def _iter_significant_tokens(member: Node) -> Iterator[bytes | None]:
    """Yield the tokens of `member` without modifiers, annotations and the messages of exceptions."""
    pending = [member]
    while pending:
        node = pending.pop()
        if node.type in ("modifiers", "throws", *COMMENTS) or is_exception_message(node):
            continue
        if node.child_count and node.type != "string_literal":
            pending += reversed(node.children)
        else:
            yield node.text


def is_exception_message(node: Node) -> bool:
    """Return whether `node` is the argument list in `throw new T(...)`."""
    if node.type != "argument_list":
        return False
    creation, statement, *_ = iter_ancestors(node)
    return creation.type == "object_creation_expression" and statement.type == "throw_statement"


def _find_entry_signatures(edited: list[str], members: Mapping[str, Node]) -> list[str]:
    affected, entries = list(edited), []
    for signature in affected:
        node = members[signature]
        is_callable = node.type in CALLABLES and node.child_by_field_name("body") is not None
        users = [] if is_callable and not _is_private(node) else _find_users(node, members)
        affected += [user for user in users if user not in affected]
        if is_callable and not users:
            entries.append(signature)
    return entries


def _is_private(member: Node) -> bool:
    owner = find_enclosing(member, *TYPE_DECLARATIONS)
    return has_modifier(member, "private") or (owner is not None and _is_private(owner))


def _find_users(member: Node, members: Mapping[str, Node]) -> list[str]:
    """Return the other members that mention `member`, or for an initializer, the fields that it mentions."""
    if member.type in _INITIALIZERS:
        names = find_all_names(member)
        return [
            signature
            for signature, node in members.items()
            if node.type in FIELD_DECLARATIONS and not names.isdisjoint(_get_declared_names(node))
        ]
    return [
        signature
        for name in _get_declared_names(member)
        for signature, node in members.items()
        if node != member and name.encode() in (node.text or b"") and _may_use_member(node, member, name)
    ]


def _may_use_member(user: Node, member: Node, name: str) -> bool:
    parameters = get_parameters(member) if member.type in CALLABLES else []
    has_varargs = any(parameter.declaration.type == "spread_parameter" for parameter in parameters)
    for node in find_nodes(user, "identifier", "type_identifier"):
        if get_text(node) == name and node != user.child_by_field_name("name"):
            arguments = node.next_sibling
            is_call = member.type in CALLABLES and arguments is not None and arguments.type == "argument_list"
            if (
                not (arguments and is_call)
                or has_varargs
                or len(get_named_children(arguments)) == len(parameters)
            ):
                return True
    return False
