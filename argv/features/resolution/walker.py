"""The state of a file traversal, and the dispatch table from node types to visitors."""

from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.members import find_field
from argv.features.resolution.overloading import ResolvedCall, resolve_call
from argv.features.resolution.scopes import TypeScope
from argv.features.resolution.symbols import UNKNOWN, ClassSymbol, MethodSymbol, ResolvedType
from argv.java.syntax import JAVA


class WalkState:
    """The traversal state of one class body. `variables` has the locals in scope, `captured` the locals of
    the enclosing code.
    """

    __slots__ = (
        "callees",
        "captured",
        "facts",
        "fields",
        "loops",
        "memo",
        "outer",
        "returns",
        "scope",
        "text",
        "this",
        "variables",
        "yields",
    )

    def __init__(
        self,
        cls: ClassSymbol,
        text: str,
        facts: TraversalFacts,
        memo: dict[Any, Any],
        outer: WalkState | None,
    ) -> None:
        self.this = cls.this
        self.scope: TypeScope = cls.scope
        self.text = text
        self.facts = facts
        self.memo = memo
        self.outer = outer
        self.captured: dict[str, ResolvedType] = outer.variables if outer else {}
        self.variables: dict[str, ResolvedType] = {}
        self.fields: dict[str, tuple[ClassSymbol | None, ResolvedType] | None] = {}
        self.callees: list[tuple[ResolvedCall, int]] = []
        self.loops = 0  # the loop depth of the current node
        self.returns = UNKNOWN  # the target type of `return`
        self.yields = UNKNOWN  # the type of the last `return` or `yield`

    def enter_method(self, method: MethodSymbol, node: Node) -> None:
        self.scope, self.returns, self.variables = method.scope, method.returns, {}
        self.callees = self.facts.callees[method]
        self.facts.bodies.append((node.start_byte, node.end_byte, method))

    def lookup_field(self, name: str) -> tuple[ClassSymbol | None, ResolvedType] | None:
        """Resolve a `name` that is not a local of this class to its owner (None for a captured local) and
        its type.
        """
        if name not in self.fields:
            self.fields[name] = find_field(self.this, name) or self._lookup_enclosing_field(name)
        return self.fields[name]

    def _lookup_enclosing_field(self, name: str) -> tuple[ClassSymbol | None, ResolvedType] | None:
        if name in self.captured:
            return None, self.captured[name]
        if self.outer is not None:
            return self.outer.lookup_field(name)
        return next(
            filter(None, (find_field(c.type, name) for c in self.scope.file.find_static_owners(name))), None
        )

    def record_declared_type(self, node: Node) -> ResolvedType:
        start = node.start_byte
        type_ = self.scope.resolve_type(self.text[start : node.end_byte])
        self.facts.declared_types[type_].append(start)
        return type_

    def record_class_reference(self, cls: ClassSymbol, offset: int) -> None:
        """Record a library class used as a qualifier. A constant of a source class `Worker extends Thread`
        does not count as a use of threads.
        """
        if not cls.in_source:
            self.facts.value_types[cls.type].append(offset)

    def record_conversion(self, source: ResolvedType, target: ResolvedType, node: Node) -> None:
        if source.cls is not target.cls and (source.cls.primitive or target.cls.primitive):
            self.facts.conversions[source, target].append(node.start_byte)

    def record_call(
        self,
        receiver: ResolvedType,
        name: str,
        arguments: tuple[ResolvedType, ...],
        offset: int,
        virtual: bool,
    ) -> ResolvedCall | None:
        key = (receiver, name, arguments, virtual)
        call: ResolvedCall | None = self.memo.get(key, False)
        if call is False:  # type: ignore[comparison-overlap]
            call = self.memo[key] = resolve_call(*key)
        if call is not None:
            self.facts.calls[call].append(offset)
            if call.method.owner.in_source:
                self.callees.append((call, offset))
        return call


type Visitor = Callable[[Node, WalkState], ResolvedType]


def visit_children(node: Node, walk: WalkState) -> ResolvedType:
    for child in node.named_children:
        VISITORS[child.kind_id](child, walk)
    return UNKNOWN


def _wrap_recording_visitor(kind: str, visitor: Visitor) -> Visitor:
    def record_and_visit(node: Node, walk: WalkState) -> ResolvedType:
        walk.facts.nodes[kind].append(node)
        return visitor(node, walk)

    return record_and_visit


_KINDS = [JAVA.node_kind_for_id(number) or "" for number in range(JAVA.node_kind_count)]
# Visitors index `VISITORS` directly: a helper function would double the number of calls per node.
VISITORS: list[Visitor] = [_wrap_recording_visitor(kind, visit_children) for kind in _KINDS]


def get_kind_ids(*kinds: str) -> frozenset[int]:
    if missing := set(kinds) - set(_KINDS):
        raise LookupError(f"the grammar has no {sorted(missing)}")
    return frozenset(kind_id for kind_id, kind in enumerate(_KINDS) if kind in kinds)


def register_visitor(*kinds: str, record_nodes: bool = True) -> Callable[[Visitor], Visitor]:
    """Register a function as the visitor of `kinds`. If `record_nodes` is false, as for the most frequent
    kinds, the nodes are not added to `TraversalFacts.nodes`.
    """

    def register_kinds(visitor: Visitor) -> Visitor:
        for kind_id in get_kind_ids(*kinds):
            VISITORS[kind_id] = _wrap_recording_visitor(_KINDS[kind_id], visitor) if record_nodes else visitor
        return visitor

    return register_kinds


def visit_node(node: Node | None, walk: WalkState) -> ResolvedType:
    return UNKNOWN if node is None else VISITORS[node.kind_id](node, walk)


COMMENT = get_kind_ids("line_comment", "block_comment")


def get_operands(node: Node) -> list[Node]:
    """Return the named children of `node`, excluding comments."""
    return [child for child in node.named_children if child.kind_id not in COMMENT]
