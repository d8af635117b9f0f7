"""Convert `for` loops to `while` loops."""

from tree_sitter import Node

from argv.java.identifiers import generate_fresh_names
from argv.java.scopes import get_local_type
from argv.java.syntax import Edit, find_nodes, get_named_children, get_required_child, get_text
from argv.verdicts.rewrites.control_flow import (
    can_complete_normally,
    find_jumps_to,
    render_as_statements,
    render_loop_body,
)
from argv.verdicts.rewrites.splicing import (
    Renderer,
    render_with_braces,
    render_without_braces,
    rewrite_nested_nodes,
)


def convert_for_to_while(root: Node) -> list[Edit]:
    return _ForLoopConverter(root).build_edits()


class _ForLoopConverter:
    """A `continue` must not skip the update, so it becomes a `break` out of the labelled body."""

    def __init__(self, root: Node) -> None:
        self._loops = [
            n for n in find_nodes(root, "for_statement", "enhanced_for_statement") if self._can_convert(n)
        ]
        self._labels, self._arrays, self._indices = (
            generate_fresh_names(root, s) for s in ("step", "items", "at")
        )
        self._labels_by_node: dict[Node, str] = {}
        for loop in self._loops:
            if loop.child_by_field_name("update") and (jumps := find_jumps_to(loop, "continue_statement")):
                self._labels_by_node |= dict.fromkeys([loop, *jumps], next(self._labels))

    def build_edits(self) -> list[Edit]:
        jumps = [node for node in self._labels_by_node if node.type == "continue_statement"]
        targets = [*map(_include_label, self._loops), *jumps]
        return rewrite_nested_nodes(sorted(targets, key=lambda node: node.start_byte), self._convert_node)

    def _can_convert(self, loop: Node) -> bool:
        if find_nodes(loop, "class_body"):
            return False
        if loop.type == "enhanced_for_statement":
            return get_local_type(get_required_child(loop, "value")).endswith("[]")
        return not loop.child_by_field_name("update") or can_complete_normally(
            get_required_child(loop, "body")
        )

    def _convert_node(self, target: Node, render: Renderer) -> str:
        if target.type == "continue_statement":
            return f"break {self._labels_by_node[target]};"
        is_labeled = target.type == "labeled_statement"
        loop = get_named_children(target)[-1] if is_labeled else target
        initializers, condition, body = (
            self._convert_basic_for if loop.type == "for_statement" else self._convert_enhanced_for
        )(loop, render)
        label = f"{get_text(get_named_children(target)[0])}: " if is_labeled else ""
        lines = [*initializers, f"{label}while ({condition}) {{", *body, "}"]
        return "\n".join(["{", *lines, "}"] if initializers else lines)

    def _convert_basic_for(self, loop: Node, render: Renderer) -> tuple[list[str], str, list[str]]:
        condition, body = loop.child_by_field_name("condition"), get_required_child(loop, "body")
        updates = loop.children_by_field_name("update")
        label = self._labels_by_node.get(loop)
        body_text = (
            f"{label}: {render_with_braces(body, render)}"
            if label
            else render_loop_body(body, updates, render)
        )
        initializers = render_as_statements(loop.children_by_field_name("init"), render)
        return (
            initializers,
            render(condition) if condition else "true",
            [body_text, *render_as_statements(updates, render)],
        )

    def _convert_enhanced_for(self, loop: Node, render: Renderer) -> tuple[list[str], str, list[str]]:
        array, index, source = next(self._arrays), next(self._indices), get_required_child(loop, "value")
        element = " ".join(
            get_text(node) for node in get_named_children(loop) if node.end_byte <= source.start_byte
        )
        initializers = [f"{get_local_type(source)} {array} = {get_text(source)};", f"int {index} = 0;"]
        body = [
            f"{element} = {array}[{index}++];",
            render_without_braces(get_required_child(loop, "body"), render),
        ]
        return initializers, f"{index} < {array}.length", body


def _include_label(loop: Node) -> Node:
    return loop.parent if loop.parent and loop.parent.type == "labeled_statement" else loop
