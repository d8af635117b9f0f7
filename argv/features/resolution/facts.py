"""The facts that the traversal of one file collects, from which features are derived."""

from collections import defaultdict

from tree_sitter import Node

from argv.features.resolution.overloading import ResolvedCall
from argv.features.resolution.symbols import ClassSymbol, MethodSymbol, ResolvedType


class TraversalFacts:
    """Most tables map a symbol or type to the byte offsets at which it occurs."""

    def __init__(self) -> None:
        # by node type, or by a tag such as `nested loop`
        self.nodes: dict[str, list[Node]] = defaultdict(list)
        # declared, created, extended or cast to
        self.declared_types: dict[ResolvedType, list[int]] = defaultdict(list)
        self.value_types: dict[ResolvedType, list[int]] = defaultdict(list)  # used in any other way
        self.calls: dict[ResolvedCall, list[int]] = defaultdict(list)
        self.conversions: dict[tuple[ResolvedType, ResolvedType], list[int]] = defaultdict(
            list
        )  # to or from a primitive
        self.casts: dict[tuple[ResolvedType, ResolvedType], list[int]] = defaultdict(list)
        self.methods: dict[MethodSymbol, list[int]] = defaultdict(list)
        self.classes: dict[ClassSymbol, list[int]] = defaultdict(list)
        # of fields used outside their class
        self.field_owners: dict[ClassSymbol, list[int]] = defaultdict(list)
        # excludes deferred calls
        self.callees: dict[MethodSymbol, list[tuple[ResolvedCall, int]]] = defaultdict(list)
        # an initializer covers the rest of its class body
        self.bodies: list[tuple[int, int, MethodSymbol]] = []
