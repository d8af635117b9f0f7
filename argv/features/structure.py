"""Structural features: cycles in the call graph and the field graph, and calls with several targets."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.overloading import ResolvedCall
from argv.features.resolution.symbols import ClassSymbol, ResolvedType
from argv.features.rules import RuleMatches
from argv.features.unit import AnalysisUnit

_Edge = tuple[Hashable, Hashable, TraversalFacts, int]

_CONTAINER_TYPES = (
    "java.lang.Iterable",
    "java.lang.ref.Reference",
    "java.util.Map",
    "java.util.Map.Entry",
    "java.util.Optional",
    "java.util.concurrent.atomic.AtomicReference",
    "java.util.concurrent.atomic.AtomicReferenceArray",
)


def find_polymorphic_calls(unit: AnalysisUnit) -> RuleMatches:
    for facts in unit.files:
        for call, offsets in facts.calls.items():
            if call.virtual and (
                (call.method.owner.in_source and "abstract" in call.method.modifiers)
                or unit.get_overriders(call)
            ):
                yield from ((facts, offset) for offset in offsets)


def find_recursive_calls(unit: AnalysisUnit) -> RuleMatches:
    """Find the calls on a cycle of the graph with edges from methods to their calls and from calls to their
    targets.
    """
    edges = [
        (caller, call, facts, offset)
        for facts in unit.files
        for caller, calls in facts.callees.items()
        for call, offset in calls
        if call.method.owner in unit.classes and not call.ambiguous_methods
    ]
    distinct_calls = {call for _, call, _, _ in edges}
    return _find_edges_on_cycles(edges, {call: _find_callees(call, unit) for call in distinct_calls})


def _find_callees(call: ResolvedCall, unit: AnalysisUnit) -> list[Hashable]:
    if call.method.name == CONSTRUCTOR:
        return [call.method, call.method.owner.get_initializer(static=False)]
    return [call.method, *unit.get_overriders(call)]


def find_recursive_fields(unit: AnalysisUnit) -> RuleMatches:
    """Find the fields on a cycle of the graph with edges from classes to their field types and superclasses,
    and from types to their subtypes.
    """
    edges = [
        (cls, contained.type, facts, field.at)
        for facts in unit.files
        for cls in facts.classes
        for field in cls.declaration.fields.values()
        if "static" not in field.modifiers
        for contained in _iter_contained_classes(cls.scope.resolve_type(field.type))
        if contained in unit.subtypes
    ]
    links: dict[Hashable, Sequence[Hashable]] = {cls: [cls.superclass.cls] for cls in unit.classes}
    return _find_edges_on_cycles(
        edges, links | {contained: unit.subtypes[contained.cls] for _, contained, _, _ in edges}
    )


def _iter_contained_classes(type_: ResolvedType) -> Iterator[ClassSymbol]:
    """Yield the source classes that a value of `type_` contains. A `Class<A>` or `Comparator<A>` contains no
    `A`.
    """
    cls = type_.erase_generics().cls
    if cls.in_source:
        yield cls
    if type_.arguments and (
        any(ancestor.name in _CONTAINER_TYPES for ancestor in cls.ancestors)
        or (cls.in_source and not cls.is_interface)
    ):
        for argument in type_.arguments:
            yield from _iter_contained_classes(argument)


def _find_edges_on_cycles(
    edges: Sequence[_Edge], links: Mapping[Hashable, Sequence[Hashable]]
) -> RuleMatches:
    """Return the locations of the `edges` that are on a cycle of `edges` and `links`."""
    if not edges:
        return []
    graph: dict[Hashable, list[Hashable]] = defaultdict(
        list, {key: list(targets) for key, targets in links.items()}
    )
    for source, target, _, _ in edges:
        graph[source].append(target)
    component = _find_strong_components(graph)
    return [
        (facts, offset) for source, target, facts, offset in edges if component[source] is component[target]
    ]


def _find_strong_components[V: Hashable](graph: Mapping[V, list[V]]) -> dict[V, V]:
    """Map each vertex with edges to the root of its strongly connected component, by Kosaraju's algorithm."""
    finished: dict[V, None] = {}
    visited: set[V] = set()
    predecessors: dict[V, list[V]] = defaultdict(list)

    def visit_vertex(vertex: V) -> None:
        if vertex in graph and vertex not in visited:
            visited.add(vertex)
            for target in graph[vertex]:
                predecessors[target].append(vertex)
                visit_vertex(target)
            finished[vertex] = None

    for vertex in graph:
        visit_vertex(vertex)
    component: dict[V, V] = {}
    for root in reversed(finished):
        stack = [root]
        while stack:
            if (vertex := stack.pop()) not in component:
                component[vertex] = root
                stack += predecessors[vertex]
    return component
