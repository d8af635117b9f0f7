"""Small source mutations that model typical programming errors.

They are generated from syntax and declared types, so a few do not compile, and some are equivalent.
"""

from typing import NamedTuple

from tree_sitter import Node

from argv.java.declarations import CALLABLES
from argv.java.identifiers import find_identifiers
from argv.java.scopes import resolve_local_variable
from argv.java.syntax import (
    COMMENTS,
    Edit,
    find_enclosing,
    find_nodes,
    get_line_number,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    iter_ancestors,
)
from argv.mutation.operators.statements import get_assignment
from argv.mutation.operators.table import MutationKind, OperatorSet, apply_operators, get_node_types
from argv.mutation.schema_builder import Alternative, build_switch

_OPERATIONS = ("binary_expression", "decimal_integer_literal", "true", "false")
_EXCLUDED_NODE_TYPES = ("assert_statement", "switch_label", "annotation", "explicit_constructor_invocation")


class Mutation(NamedTuple):
    """`replacement` in place of `node`, which is an expression or an expression statement."""

    kind: MutationKind
    node: Node
    replacement: str

    @property
    def edit(self) -> Edit:
        """The edit for this mutation. It preserves all line numbers."""
        padding = "\n" * get_text(self.node).count("\n")
        return Edit(self.node.start_byte, self.node.end_byte, self.replacement + padding)

    @property
    def line(self) -> int:
        return get_line_number(self.node)

    @property
    def statement(self) -> Node:
        """The enclosing simple statement or condition, to which javac assigns a line number."""
        node = self.node
        while node.parent and not node.parent.type.endswith(
            ("_statement", "_declaration", "block", "_group")
        ):
            node = node.parent
        return node

    @property
    def changes_logic(self) -> bool:
        """Whether it alters an operation or a decision, and not merely what is copied where."""
        if self.node.type == "expression_statement":
            statement = get_named_children(self.node)[0]
            is_simple_assignment = (
                statement.type == "assignment_expression" and statement.children[1].type == "="
            )
            return not is_simple_assignment
        return self.node.type in _OPERATIONS or (
            self.kind == MutationKind.NEGATED_CONDITION and _is_branch_condition(self.node)
        )

    @property
    def description(self) -> str:
        return f"{self.kind}: {get_single_line_text(self.node)} became {self.replacement}"

    def build_guarded_edits(self, condition: str) -> tuple[Edit, Edit]:
        """Return insertions that apply the mutation only if `condition` holds, for mutant schemata."""
        return build_switch(self.node, [Alternative(condition, self.replacement)])


def _is_branch_condition(condition: Node) -> bool:
    owner = next(outer for outer in iter_ancestors(condition) if outer.type != "parenthesized_expression")
    return owner.type in ("if_statement", "ternary_expression")


def generate_mutations(root: Node) -> list[Mutation]:
    """Return every mutation of the methods in `root`, in source order, outer ones first.

    Assertions, calls of `Verifier` and the arguments of `throw` are not mutated.
    """
    return _apply_operator_set(OperatorSet.FAULT, root)


def generate_perturbations(root: Node) -> list[Mutation]:
    """Return further small mutations.

    Few are realistic errors, but they show what an assertion depends on.
    """
    return _apply_operator_set(OperatorSet.PERTURBATION, root)


def _apply_operator_set(operator_set: OperatorSet, root: Node) -> list[Mutation]:
    mutants = [
        Mutation(operator.kind, target, text)
        for node in find_nodes(root, *get_node_types(operator_set))
        for operator, (target, text) in apply_operators(operator_set, node)
        if _is_mutable(target, text)
    ]
    return sorted(mutants, key=lambda m: (m.node.start_byte, -m.node.end_byte))


def _is_mutable(node: Node, replacement: str) -> bool:
    if "->" in replacement or find_nodes(node, *COMMENTS, "class_body"):
        return False
    if _assigns_captured_variable(node):
        return False
    for outer in (node, *iter_ancestors(node)):
        if outer.type in (*_EXCLUDED_NODE_TYPES, "throw_statement") or get_text(outer).startswith(
            "Verifier."
        ):
            return False
        if outer.type in CALLABLES:
            return True
    return False


def _assigns_captured_variable(node: Node) -> bool:
    """A captured local must stay effectively final, and javac reports a violation far from the mutant."""
    assignment, method = get_assignment(node), find_enclosing(node, *CALLABLES)
    variable = resolve_local_variable(get_required_child(assignment, "left")) if assignment else None
    if variable is None or variable.value or method is None:
        return False
    closures = find_nodes(method, "lambda_expression", "class_body")
    return any(variable.name in find_identifiers(closure) for closure in closures)
