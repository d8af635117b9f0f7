"""How a lowered switch expression delivers its value."""

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from argv.generate.lowering.completion import LOOPS
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    iter_ancestors,
    replace_node,
)

NO_MATCH = "throw new IllegalStateException();"

_STATEMENT_PARENTS = (*BLOCKS, "labeled_statement", "if_statement", "while_statement", "do_statement")


class ResultTarget(NamedTuple):
    """The value is assigned to `variable`, or returned if that is None."""

    variable: str | None

    def format_statement(self, value: Node, exit_statement: str = "") -> str:
        if self.variable is None:
            return f"return {get_text(value)};"
        return f"{self.variable} = {get_text(value)}; {exit_statement}".rstrip()


def is_switch_expression(node: Node) -> bool:
    """The grammar gives switch statements and expressions the same node type."""
    if node.type != "switch_expression" or (parent := node.parent) is None:
        return False
    if parent.type == "expression_statement":
        return parent.parent is not None and parent.parent.type == "switch_rule"
    is_loop_body = parent.type in LOOPS and node == get_required_child(parent, "body")
    return parent.type not in _STATEMENT_PARENTS and not is_loop_body


def build_yield_edits(switch: Node, target: ResultTarget, label: str, plain_exit: str) -> list[Edit]:
    """Replace each `yield` of `switch`. `plain_exit` follows one that is in no inner loop or switch."""
    edits = []
    for jump in find_nodes(switch, "yield_statement"):
        enclosing_types = []
        for outer in iter_ancestors(jump):
            if is_switch_expression(outer):
                break
            enclosing_types.append(outer.type)
        if outer == switch:
            is_nested = any(kind in (*LOOPS, "switch_expression") for kind in enclosing_types)
            exit_statement = f"break {label};" if is_nested else plain_exit
            text = target.format_statement(get_named_children(jump)[0], exit_statement)
            needs_braces = target.variable is not None and enclosing_types[0] not in BLOCKS
            edits.append(replace_node(jump, f"{{ {text} }}" if needs_braces else text))
    return edits


def get_edited_text(container: Node, start: int, end: int, edits: Iterable[Edit]) -> str:
    """Return the text from `start` to `end`, within `container`, after the `edits` in that range."""
    text = (container.text or b"")[start - container.start_byte : end - container.start_byte].decode()
    inner_edits = (edit for edit in edits if start <= edit.start and edit.end <= end)
    return apply_edits(text, (Edit(edit.start - start, edit.end - start, edit.text) for edit in inner_edits))
