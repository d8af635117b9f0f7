"""Apply a rewrite rule to nested syntax nodes."""

from collections.abc import Callable

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.syntax import Edit, apply_edits, get_text

MAX_NESTING = 200

type Renderer = Callable[[Node], str]
type RewriteRule = Callable[[Node, Renderer], str]


def rewrite_nested_nodes(targets: list[Node], rule: RewriteRule) -> list[Edit]:
    """Return edits that replace each of `targets` by `rule(target, render)`.

    `render(node)` is the node's text after rewriting. `targets` are in source order, outer ones first.
    """
    _check_nesting(targets)

    def collect_edits(start: int, end: int) -> list[Edit]:
        range_edits, offset = [], start
        for target in targets:
            if offset <= target.start_byte and target.end_byte <= end:
                range_edits.append(
                    Edit(target.start_byte - start, target.end_byte - start, rule(target, render))
                )
                offset = target.end_byte
        return range_edits

    def render(node: Node) -> str:
        return apply_edits(get_text(node), collect_edits(node.start_byte, node.end_byte))

    return collect_edits(0, max((target.end_byte for target in targets), default=0))


def _check_nesting(targets: list[Node]) -> None:
    ends: list[int] = []
    for target in targets:
        ends = [end for end in ends if end > target.start_byte] + [target.end_byte]
        if len(ends) > MAX_NESTING:
            raise InputError(f"code nested deeper than {MAX_NESTING} levels")


def render_with_braces(statement: Node, render: Renderer) -> str:
    return render(statement) if statement.type == "block" else "{\n" + render(statement) + "\n}"


def render_without_braces(statement: Node, render: Renderer) -> str:
    return render(statement)[1:-1].strip() if statement.type == "block" else render(statement)
