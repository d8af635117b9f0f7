"""Decides whether a slice can observe the writes of the code that it omits."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from argv.generate.codebase import AttributedFile, Codebase
from argv.generate.placeholders import DroppedCall, UnloweredCode
from argv.generate.rewriting.errors import LOWERING_FAILURES
from argv.generate.slicing.effects import Write, find_call_writes, find_writes
from argv.generate.slicing.mutators import is_mutable_type
from argv.generate.slicing.state import SliceContents
from argv.java.symbols import Symbol
from argv.java.syntax import find_nodes


def is_any_observed(codebase: Codebase, contents: SliceContents, writes: Iterable[Write]) -> bool:
    """Return whether one of `writes` modifies a local object, or a field that the slice reads."""
    field_paths = {write.location.fields for write in writes if write.lazy_getter not in contents.retained}
    retained_paths = [path for path in field_paths if all(field in contents.retained for field in path)]
    return () in retained_paths or any(
        _is_field_read(codebase, contents, field) for field in {path[-1] for path in retained_paths}
    )


def _is_field_read(codebase: Codebase, contents: SliceContents, field: Symbol) -> bool:
    if field in contents.exposed:
        return True
    for file, member in contents.iter_retained_nodes(codebase):
        if field.name.encode() in (member.text or b""):
            for node in find_nodes(member, "identifier", "field_access"):
                if file.get_attributes(node).symbol is field and not _is_only_written(file, node, field):
                    return True
    return False


def _is_only_written(file: AttributedFile, node: Node, field: Symbol) -> bool:
    """Return whether the use `node` of `field` is a statement such as `count++;` or `all.add(this);`."""
    parent = node.parent
    if not parent or not parent.parent or parent.parent.type != "expression_statement":
        return False
    if parent.type == "method_invocation":
        method = file.get_attributes(parent).symbol
        return method is not None and not method.path and method.name in ("add", "put")
    if parent.type == "assignment_expression":  # assigning a mutable object creates an alias
        return node == parent.child_by_field_name("left") and not is_mutable_type(field.type)
    return parent.type == "update_expression"


def find_observed_calls(codebase: Codebase, contents: SliceContents) -> set[DroppedCall]:
    """Return the dropped calls whose writes the slice can observe."""
    return {
        call
        for call, node in _iter_marked_nodes(codebase, contents, DroppedCall)
        if is_any_observed(
            codebase, contents, (w for w in find_call_writes(codebase, call.path, node) if not w.lazy_getter)
        )
    }


def find_unlowered_write(codebase: Codebase, contents: SliceContents) -> Node | None:
    """Return code that was replaced because it is not Java 8, although it writes the slice's state."""
    for code, node in _iter_marked_nodes(codebase, contents, UnloweredCode):
        if (
            node.type == "catch_clause"
            or find_nodes(node, "assignment_expression", "update_expression")
            or is_any_observed(codebase, contents, find_writes(codebase, code.path, node))
        ):
            return node
    for member, reason in contents.rewrite_failures.items():
        if reason in LOWERING_FAILURES:
            node = codebase.load_file(member.path).nodes[member]
            if is_any_observed(codebase, contents, find_writes(codebase, member.path, node)):
                return node
    return None


def _iter_marked_nodes[T: (DroppedCall, UnloweredCode)](
    codebase: Codebase, contents: SliceContents, marker_type: type[T]
) -> Iterator[tuple[T, Node]]:
    for text in contents.iter_texts():
        for marker in text.placeholders:
            if isinstance(marker, marker_type):
                node = codebase.load_file(marker.path).root.named_descendant_for_byte_range(
                    *marker.byte_range
                )
                assert node
                yield marker, node
