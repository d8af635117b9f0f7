"""The statements and conditions that are possible fault locations, and the code that must not change."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from argv.java.declarations import (
    CALLABLES,
    get_name,
    get_top_level_class_name,
    has_modifier,
    is_in_main_method,
)
from argv.java.scopes import is_reference
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_line_number,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
    parse,
    strip_parentheses,
)
from argv.java.verifier import get_verifier_method_name
from argv.tasks.records import TaskRecord

_CONDITIONALS = ("if_statement", "while_statement", "do_statement", "for_statement", "switch_expression")
_SITE_PARENT_TYPES = (*_CONDITIONALS, "expression_statement", "return_statement", "variable_declarator")
_FIELDS = ("field_declaration", "constant_declaration")
_MAX_HELPER_STATEMENTS = 4


class MutationSite(NamedTuple):
    """A statement, a `value` (condition or initialiser) or a `step` in a `for` header. Sites never nest."""

    number: int  # from 1
    file: str
    node: Node
    form: Literal["statement", "value", "step"]
    in_harness: bool

    @property
    def line(self) -> int:
        return get_line_number(self.node)

    @property
    def is_final(self) -> bool:
        """Whether it initialises a final variable."""
        declaration = find_enclosing(self.node, "local_variable_declaration", *_FIELDS)
        if declaration is None or self.node.parent is None or self.node.parent.type != "variable_declarator":
            return False
        return declaration.type == "constant_declaration" or has_modifier(declaration, "final")


class SiteIndex:
    """A task's trees and sites.

    The harness is `Main.main`; in a generated task it is all of `Main`. The top-level classes named in
    `protected_classes` count as harness too. No site lies in an assertion or an assumption, or in what only
    serves them: a variable or a boolean method that nothing else uses.
    """

    def __init__(self, task: TaskRecord, protected_classes: Collection[str] = ()) -> None:
        self.program, self.protected_classes = task.program, protected_classes
        self.roots = {path: parse(text) for path, text in sorted(task.program.files.items())}
        self._is_generated = task.metadata.slice is not None
        self._calls = [call for root in self.roots.values() for call in find_nodes(root, "method_invocation")]
        methods = [m for root in self.roots.values() for m in find_nodes(root, "method_declaration")]
        self._input_helpers = {get_name(method) for method in methods if _is_input_helper(method)}
        self._input_helpers |= {get_name(method) for method in methods if self._is_input_wrapper(method)}
        self._predicates = {
            get_name(method) for method in methods if self._is_specification_predicate(method)
        }
        self.assertions = [
            (p, a) for p, root in self.roots.items() for a in find_nodes(root, "assert_statement")
        ]
        site_nodes = [
            (p, *entry)
            for p, root in self.roots.items()
            for entry in _find_site_nodes(root)
            if self._is_mutable_code(entry[0])
        ]
        self.sites = [
            MutationSite(number, path, node, form, self._is_harness(node))
            for number, (path, node, form) in enumerate(site_nodes, 1)
        ]

    def is_input(self, node: Node) -> bool:
        """Return whether `node` is a call that reads or constrains an input."""
        if node.type != "method_invocation":
            return False
        return get_verifier_method_name(node) is not None or get_name(node) in self._input_helpers

    def may_change(self, file: str, node: Node) -> bool:
        """Return whether `node` is in a site outside the harness, and not in an input call."""
        enclosing_nodes = [node, *iter_ancestors(node)]
        in_site = any(
            site.file == file and site.node in enclosing_nodes and not site.in_harness for site in self.sites
        )
        return in_site and not any(map(self.is_input, enclosing_nodes))

    def may_rewrite(self, code: Node) -> bool:
        """Return whether a repair may replace `code`, which is a method's body or a field's initializer."""
        return not (self._is_harness(code) or self._is_in_support_method(code))

    def find_specification_nodes(self, root: Node) -> list[Node]:
        """Return the assertions and input calls in `root`, and the declarators that only serve them."""
        return [
            node
            for node in find_nodes(root, "assert_statement", "method_invocation", "variable_declarator")
            if node.type == "assert_statement"
            or self.is_input(node)
            or ((value := node.child_by_field_name("value")) is not None and _is_ghost_initializer(value))
        ]

    def _is_in_support_method(self, node: Node) -> bool:
        method = find_enclosing(node, *CALLABLES)
        return method is not None and get_name(method) in self._input_helpers | self._predicates

    def _is_harness(self, node: Node) -> bool:
        if self.protected_classes and get_top_level_class_name(node) in self.protected_classes:
            return True
        return is_in_main_method(node) or (self._is_generated and get_top_level_class_name(node) == "Main")

    def _is_input_wrapper(self, method: Node) -> bool:
        calls = map(get_name, find_nodes(method, "method_invocation"))
        return (
            get_top_level_class_name(method) == "Main"
            and _is_helper(method)
            and bool(self._input_helpers & set(calls))
        )

    def _is_specification_predicate(self, method: Node) -> bool:
        if get_text(get_required_child(method, "type")) != "boolean":
            return False
        calls = [
            c for c in self._calls if get_name(c) == get_name(method) and method not in iter_ancestors(c)
        ]
        return bool(calls) and all(map(_is_in_specification, calls))

    def _is_mutable_code(self, node: Node) -> bool:
        if (
            self._is_in_support_method(node)
            or _is_in_specification(node)
            or find_nodes(node, "lambda_expression", "class_body")
            or _is_ghost_initializer(node)
        ):
            return False
        return not self.is_input(_get_value_expression(node))


def _find_site_nodes(root: Node) -> list[tuple[Node, Literal["statement", "value", "step"]]]:
    site_nodes = [
        entry for parent in find_nodes(root, *_SITE_PARENT_TYPES) for entry in _find_child_site_nodes(parent)
    ]
    return sorted(site_nodes, key=lambda entry: entry[0].start_byte)


def _find_child_site_nodes(parent: Node) -> Iterator[tuple[Node, Literal["statement", "value", "step"]]]:
    if parent.type.endswith("_statement") and parent.type not in _CONDITIONALS:
        if get_named_children(parent) and get_named_children(parent)[0].type != "switch_expression":
            yield parent, "statement"
        return
    value = parent.child_by_field_name("value" if parent.type == "variable_declarator" else "condition")
    if value is not None and value.type == "array_initializer":
        yield from (
            (item, "value")
            for item in get_named_children(value)
            if not item.type.endswith(("_literal", "_initializer"))
        )
    elif value is not None and not (parent.type in _CONDITIONALS and strip_parentheses(value).type == "true"):
        yield (
            get_named_children(value)[0]
            if parent.type in _CONDITIONALS and parent.type != "for_statement"
            else value,
            "value",
        )
    header = (*parent.children_by_field_name("init"), *parent.children_by_field_name("update"))
    yield from ((step, "step") for step in header if step.type != "local_variable_declaration")


def _get_value_expression(node: Node) -> Node:
    node = get_named_children(node)[0] if node.type.endswith("_statement") else node
    return strip_parentheses(
        get_required_child(node, "right") if node.type == "assignment_expression" else node
    )


def _is_in_specification(node: Node) -> bool:
    return any(
        n.type == "assert_statement" or get_verifier_method_name(n) == "assume" for n in iter_ancestors(node)
    )


def _is_helper(method: Node) -> bool:
    body = method.child_by_field_name("body")
    return (
        body is not None
        and len(get_named_children(body)) <= _MAX_HELPER_STATEMENTS
        and get_name(method) != "main"
    )


def _is_input_helper(method: Node) -> bool:
    calls = [get_verifier_method_name(call) for call in find_nodes(method, "method_invocation")]
    return (
        _is_helper(method) and "assume" in calls and any(name and name.startswith("nondet") for name in calls)
    )


def _is_ghost_initializer(value: Node) -> bool:
    """Return whether `value` initializes a local that only assertions and assumptions read."""
    declarator, method = value.parent, find_enclosing(value, *CALLABLES)
    if (
        declarator is None
        or declarator.type != "variable_declarator"
        or method is None
        or is_in_main_method(value)
    ):
        return False
    uses = [
        n for n in find_nodes(method, "identifier") if get_text(n) == get_name(declarator) and is_reference(n)
    ]
    return bool(uses) and all(map(_is_in_specification, uses))
