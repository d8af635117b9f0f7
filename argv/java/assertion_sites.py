"""The `assert true` stubs of a candidate, and the edits that replace them with statements."""

import re
from typing import NamedTuple

from tree_sitter import Node

from argv.java.declarations import CALLABLES, is_in_main_method
from argv.java.identifiers import create_fresh_name, find_identifiers
from argv.java.syntax import (
    BLOCKS,
    Edit,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    insert_text,
    iter_ancestors,
    replace_node,
    strip_parentheses,
)

_SIMPLE_STATEMENTS = ("expression_statement", "local_variable_declaration")
_ATOMIC_EXPRESSIONS = ("identifier", "this", "true", "false", "null_literal")


def is_stub(statement: Node) -> bool:
    return (
        statement.type == "assert_statement"
        and strip_parentheses(get_named_children(statement)[0]).type == "true"
    )


def find_stubs(root: Node) -> list[Node]:
    return [node for node in find_nodes(root, "assert_statement") if is_stub(node)]


def find_original_assertions(root: Node) -> list[Node]:
    return [node for node in find_nodes(root, "assert_statement") if not is_stub(node)]


def build_stub_removal(stub: Node) -> list[Edit]:
    """Return the edits that delete `stub`, its line and its trailing marker comment."""
    if stub.parent is not None and stub.parent.type.endswith("_statement"):
        return [replace_node(stub, "{}"), *_build_marker_removal(stub)]
    preceding = stub.prev_sibling
    start = preceding.end_byte if preceding and preceding.type != "line_comment" else stub.start_byte
    return [Edit(start, stub.end_byte, ""), *_build_marker_removal(stub)]


def _build_marker_removal(stub: Node) -> list[Edit]:
    next_sibling = stub.next_sibling
    is_marker = (
        next_sibling is not None
        and next_sibling.type == "line_comment"
        and next_sibling.start_point[0] == stub.end_point[0]
    )
    return [Edit(stub.end_byte, next_sibling.end_byte, "")] if next_sibling and is_marker else []


class AssertionSite(NamedTuple):
    """A location for assertions: a stub, which they replace, or another statement, which they precede."""

    stub: Node
    method: Node
    in_main: bool
    previous_statement: Node | None  # in `main`, the statement before the observers
    observers: tuple[Node, ...]  # in `main`: declarations such as `int size = stack.size();` after a call
    return_statement: Node | None  # the next statement, if it returns a value
    result_name: str | None  # a fresh name for the returned value, if it has none

    @classmethod
    def from_stub(cls, stub: Node) -> AssertionSite | None:
        method = find_enclosing(stub, *CALLABLES, "lambda_expression", "class_body")
        if method is None or method.type not in CALLABLES or stub.parent is None or _is_failure_caught(stub):
            return None
        siblings = [stub] if stub.parent.type.endswith("_statement") else get_named_children(stub.parent)
        preceding = [node for node in siblings if node.end_byte <= stub.start_byte and not is_stub(node)]
        following = next((node for node in siblings if node.start_byte >= stub.end_byte), None)
        returns = (
            following
            if following and following.type == "return_statement" and get_named_children(following)
            else None
        )
        result = None
        if (
            returns
            and (value := get_named_children(returns)[0]).type not in _ATOMIC_EXPRESSIONS
            and not value.type.endswith("literal")
        ):
            used_names = find_identifiers(method)
            result = create_fresh_name("returned" if "result" in used_names else "result", used_names)
        in_main, observers = is_in_main_method(stub), list[Node]()
        while in_main and len(preceding) > 1 and _is_observer_call(preceding[-1], preceding[-2]):
            observers.insert(0, preceding.pop())
        return cls(
            stub, method, in_main, preceding[-1] if preceding else None, tuple(observers), returns, result
        )

    @classmethod
    def from_statement(cls, statement: Node) -> AssertionSite | None:
        site = cls.from_stub(statement)
        return site._replace(return_statement=None, result_name=None) if site else None

    @property
    def pre_state_offset(self) -> int | None:
        """The offset for saving pre-state values: before the call in `main`, otherwise the start of the
        method.
        """
        if self.in_main:
            return (
                self.previous_statement.start_byte
                if self.previous_statement and self.previous_statement.type in _SIMPLE_STATEMENTS
                else None
            )
        return (
            get_required_child(self.method, "body").start_byte + 1
            if self.method.type == "method_declaration"
            else None
        )

    @property
    def adjacent_code(self) -> list[Node]:
        """The code next to the site. An assertion that only restates this code is trivial."""
        if not is_stub(self.stub):
            guards = [*filter(None, [self.previous_statement]), *iter_ancestors(self.stub)]
            control_clauses = [clause for guard in guards for clause in _get_control_clauses(guard)]
            return control_clauses + (
                [self.previous_statement]
                if self.previous_statement and self.previous_statement.type in _SIMPLE_STATEMENTS
                else []
            )
        adjacent_nodes = [self.return_statement] if self.return_statement and self.result_name else []
        if (
            self.previous_statement
            and self.previous_statement.type in _SIMPLE_STATEMENTS
            and not adjacent_nodes
        ):
            adjacent_nodes = [self.previous_statement]
        owner = self.stub.parent.parent if self.stub.parent else None
        condition = owner.child_by_field_name("condition") if owner else None
        return adjacent_nodes + ([condition] if condition else [])

    def build_insertion(self, statements: str, after_result: bool) -> list[Edit]:
        """Return the edits that insert `statements` at this site.

        With `after_result`, they run after the return value is computed and before it is returned.
        """
        if not is_stub(self.stub):
            if self.stub.parent and self.stub.parent.type in BLOCKS:
                return [insert_text(self.stub.start_byte, f"{statements}\n")]
            return [
                insert_text(self.stub.start_byte, f"{{\n{statements}\n"),
                insert_text(self.stub.end_byte, "\n}"),
            ]
        opening, closing = (
            ("", "")
            if self.stub.parent and self.stub.parent.type.endswith(("block", "body"))
            else ("{\n", "\n}")
        )
        if not (after_result and self.return_statement and self.result_name):
            if self.stub.parent and self.stub.parent.type == "switch_block_statement_group":
                opening = closing = ""
            return [
                replace_node(self.stub, opening + statements + closing),
                *_build_marker_removal(self.stub),
            ]
        dimensions = self.method.child_by_field_name("dimensions")
        type_ = get_single_line_text(get_required_child(self.method, "type")) + (
            get_text(dimensions) if dimensions else ""
        )
        return [
            *build_stub_removal(self.stub),
            replace_node(self.return_statement.children[0], f"{opening}{type_} {self.result_name} ="),
            insert_text(
                self.return_statement.end_byte, f"\n{statements}\nreturn {self.result_name};{closing}"
            ),
        ]


def _get_control_clauses(statement: Node) -> list[Node]:
    """Return the init, condition and update clauses of a branch or loop `statement`."""
    names = ("init", "condition", "update") if statement.type.endswith("_statement") else ()
    return [node for name in names for node in statement.children_by_field_name(name)]


def _is_observer_call(statement: Node, previous: Node) -> bool:
    """Return whether `statement` only calls a getter on an object that `previous` creates or uses."""
    getter = re.fullmatch(r"[^=]+ (?!result\d* )\w+ = (\w+)\.\w+\(\);", get_single_line_text(statement))
    return bool(getter and previous.type in _SIMPLE_STATEMENTS and getter[1] in find_identifiers(previous))


def _is_failure_caught(stub: Node) -> bool:
    handlers = (
        get_text(catch_type)
        for outer in iter_ancestors(stub)
        if outer.type.startswith("try_")
        for catch_type in find_nodes(outer, "catch_type")
    )
    return any(re.search(r"\b(Throwable|Error|AssertionError)\b", handler) for handler in handlers)
