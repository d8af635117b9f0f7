"""Applies a model's code to a task. Only method bodies and field initializers outside the harness change."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.java.declarations import CALLABLES, FIELD_DECLARATIONS, TYPE_DECLARATIONS, erase_type, get_name
from argv.java.program import Program
from argv.java.scopes import get_parameters
from argv.java.syntax import (
    COMMENTS,
    Edit,
    apply_edits,
    find_enclosing,
    find_nodes,
    get_text,
    iter_ancestors,
    parse,
    parse_leniently,
    replace_node,
)
from argv.java.tokens import get_token_texts, get_tokens, reject_hidden_syntax
from argv.llm.messages import MALFORMED_REPLY
from argv.mutation.instrumented_copies import FileEdit, apply_file_edits
from argv.mutation.sites import SiteIndex

FORBIDDEN_CHANGE, NO_CHANGE, COMPILE_ERROR = "forbidden change", "no change", "compile error"

_WRAPPER_CLASS = "ArgvReply"
_EXCEPTION_SYNTAX = ("throw_statement", "try_statement", "try_with_resources_statement", "catch_clause")
_LOCAL_TYPES = ("class_body", "interface_body", "enum_body")


class Member(NamedTuple):
    """A method or constructor with its body, or a field's declarator with its initializer."""

    class_name: str
    signature: str
    declaration: Node
    code: Node


def find_members(root: Node) -> list[Member]:
    """Return the members in `root` that have code and are not nested in another member."""
    members: list[Member] = []
    for node in find_nodes(root, *CALLABLES, *FIELD_DECLARATIONS):
        owner = find_enclosing(node, *TYPE_DECLARATIONS)
        if owner is None or find_enclosing(node, *CALLABLES, *FIELD_DECLARATIONS):
            continue
        if node.type in FIELD_DECLARATIONS:
            members += (
                Member(get_name(owner), get_name(declarator), declarator, value)
                for declarator in node.children_by_field_name("declarator")
                if (value := declarator.child_by_field_name("value"))
            )
        elif body := node.child_by_field_name("body"):
            types = ", ".join(
                erase_type(parameter.type).replace(" ", "") for parameter in get_parameters(node)
            )
            members.append(Member(get_name(owner), f"{get_name(node)}({types})", node, body))
    return members


def build_hiding_edits(layout: SiteIndex) -> list[FileEdit]:
    """Return the edits that replace `layout.protected_classes` with blank lines, for use in a prompt."""
    return [
        (path, replace_node(node, "\n" * get_text(node).count("\n")))
        for path, root in layout.roots.items()
        for node in root.children
        if node.type in TYPE_DECLARATIONS and get_name(node) in layout.protected_classes
    ]


def merge_members(layout: SiteIndex, blocks: Iterable[str]) -> Program | Skipped:
    """Replace the task's members with those of the same signature in `blocks`, without further checks."""
    originals = [(path, member) for path, root in layout.roots.items() for member in find_members(root)]
    edits: dict[Node, FileEdit] = {}
    for proposed in (member for block in blocks for member in _parse_members(block)):
        matches = [(path, member) for path, member in originals if member.signature == proposed.signature]
        matches = (
            [(path, member) for path, member in matches if member.class_name == proposed.class_name]
            or [(path, member) for path, member in matches if layout.may_rewrite(member.code)]
            or matches
        )
        if len(matches) != 1:
            problem = "is ambiguous; reply with its enclosing class" if matches else "is not in the program"
            return Skipped(FORBIDDEN_CHANGE, f"{proposed.signature} {problem}")
        path, member = matches[0]
        edits[member.code] = path, replace_node(member.code, get_text(proposed.code))
    if not edits:
        return Skipped(MALFORMED_REPLY, "the reply has no complete, syntactically valid method")
    return apply_file_edits(layout.program, edits.values())


def _parse_members(block: str) -> list[Member]:
    """Parse `block` as a file of classes, or else as the members of one class."""
    root = parse_leniently(block)
    if root.has_error or any(child.type == "method_declaration" for child in root.children):
        imports = (child for child in root.children if child.type.startswith(("import_", "package_")))
        body = apply_edits(block, (replace_node(node, "") for node in imports))
        root = parse_leniently(f"class {_WRAPPER_CLASS} {{\n{body}\n}}")
    return [] if root.has_error else find_members(root)


def restrict_changes(layout: SiteIndex, proposal: Program) -> Program | Skipped:
    """Return the task's program with the rewritable code of `proposal`, unless anything else differs."""
    edits: list[FileEdit] = []
    for path, root in layout.roots.items():
        if proposal.files[path] == layout.program.files[path]:
            continue
        try:
            proposed_root = parse(proposal.files[path])
            edits += (
                (path, replace_node(code, text)) for code, text in _iter_changes(layout, root, proposed_root)
            )
        except _ForbiddenChangeError as error:
            return Skipped(FORBIDDEN_CHANGE, str(error))
        except InputError as error:
            return Skipped(COMPILE_ERROR, f"{path}: {error}")
    return apply_file_edits(layout.program, edits) if edits else Skipped(NO_CHANGE, "the code is unchanged")


class _ForbiddenChangeError(Exception):
    pass


def _iter_changes(layout: SiteIndex, root: Node, proposed_root: Node) -> Iterator[tuple[Node, str]]:
    members, proposed_members = find_members(root), find_members(proposed_root)
    if _list_outer_tokens(root, members) != _list_outer_tokens(proposed_root, proposed_members):
        raise _ForbiddenChangeError("only the bodies of methods and the initializers of fields may change")
    comments = set(map(get_text, find_nodes(root, *COMMENTS)))
    for member, proposed in zip(members, proposed_members, strict=True):
        if get_token_texts(member.code) != get_token_texts(proposed.code):
            _check_rewrite(layout, member, proposed.code)
            yield member.code, _sanitize_code(proposed.code, comments)


def _list_outer_tokens(root: Node, members: list[Member]) -> list[str]:
    """Return the tokens of `root`, with one empty token in place of each member's code."""
    code_by_offset = {member.code.start_byte: member.code for member in members}
    texts, end_offset = [], 0
    for token in get_tokens(root):
        if code := code_by_offset.get(token.start_byte):
            texts.append("")
            end_offset = code.end_byte
        elif token.start_byte >= end_offset:
            texts.append(get_text(token))
    return texts


def _check_rewrite(layout: SiteIndex, member: Member, proposed_code: Node) -> None:
    name = f"{member.class_name}.{member.signature}"
    if not layout.may_rewrite(member.code):
        raise _ForbiddenChangeError(f"{name} belongs to the harness or the specification")
    if _describe_specification(layout, member.code) != _describe_specification(layout, proposed_code):
        raise _ForbiddenChangeError(f"{name} changes, moves or guards an assertion or a call of Verifier")
    for node_types, description in ((_EXCEPTION_SYNTAX, "`throw` or `try`"), (_LOCAL_TYPES, "class")):
        if any(len(find_nodes(proposed_code, t)) > len(find_nodes(member.code, t)) for t in node_types):
            raise _ForbiddenChangeError(f"{name} adds a {description}")
    if get_token_texts(proposed_code).count("Verifier") > get_token_texts(member.code).count("Verifier"):
        raise _ForbiddenChangeError(f"{name} adds a use of Verifier")


def _describe_specification(layout: SiteIndex, code: Node) -> list[tuple[list[str], list[str]]]:
    """Return the tokens of each specification node, and the types of the statements that enclose it."""
    return [
        (get_token_texts(node), [a.type for a in iter_ancestors(node) if a.type.endswith("_statement")])
        for node in layout.find_specification_nodes(code)
    ]


def _sanitize_code(code: Node, original_comments: set[str]) -> str:
    """Drop the comments that the model wrote, and reject text that javac would read differently."""
    if not all(token.isascii() for token in get_token_texts(code)):
        raise _ForbiddenChangeError("the code must be ASCII")
    removals = (
        Edit(comment.start_byte - code.start_byte, comment.end_byte - code.start_byte, " ")
        for comment in find_nodes(code, *COMMENTS)
        if get_text(comment) not in original_comments
    )
    text = apply_edits(get_text(code), removals)
    reject_hidden_syntax(text)
    return text
