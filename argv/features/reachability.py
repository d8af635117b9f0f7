"""The code that is reachable from `main`, by rapid type analysis."""

from bisect import bisect_right
from collections import defaultdict

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.members import find_implementation
from argv.features.resolution.overloading import ResolvedCall
from argv.features.resolution.symbols import ClassSymbol, MethodSymbol


class MethodBodyIndex:
    """Finds the innermost method or initializer that encloses an offset of one file."""

    def __init__(self, facts: TraversalFacts) -> None:
        self._starts: list[int] = []
        self._methods: list[MethodSymbol] = []
        enclosing_bodies: list[tuple[int, MethodSymbol]] = []
        for start, end, method in sorted(facts.bodies, key=lambda body: (body[0], -body[1])):
            self._close_bodies(enclosing_bodies, start)
            enclosing_bodies.append((end, method))
            self._starts.append(start)
            self._methods.append(method)
        self._close_bodies(enclosing_bodies, enclosing_bodies[0][0] if enclosing_bodies else 0)

    def _close_bodies(self, enclosing_bodies: list[tuple[int, MethodSymbol]], offset: int) -> None:
        while enclosing_bodies and enclosing_bodies[-1][0] <= offset:
            end, _ = enclosing_bodies.pop()
            if enclosing_bodies:
                self._starts.append(end)
                self._methods.append(enclosing_bodies[-1][1])

    def find_method_at(self, offset: int) -> MethodSymbol:
        return self._methods[bisect_right(self._starts, offset) - 1]


class MainReachability:
    """Starts at `Main.main` or, if there is none, at every `main`."""

    def __init__(self, files: list[TraversalFacts]) -> None:
        self._bodies = {facts: MethodBodyIndex(facts) for facts in files}
        self._classes = {cls for facts in files for cls in facts.classes}
        self._calls: dict[MethodSymbol, set[ResolvedCall]] = defaultdict(set)
        self._referenced_classes: dict[MethodSymbol, set[ClassSymbol]] = defaultdict(set)
        for facts in files:
            self._index_file(facts)
        self._reachable_methods: set[MethodSymbol] = set()
        self._instantiated_classes: set[ClassSymbol] = set()
        self._virtual_calls: set[tuple[ClassSymbol, MethodSymbol]] = set()
        mains = [method for facts in files for method in facts.methods if method.is_main]
        self._worklist = [main for main in mains if main.owner.name == "Main"] or mains
        self.has_main = bool(mains)
        while self._worklist:
            self._visit_method(self._worklist.pop())

    def is_reachable(self, facts: TraversalFacts, offset: int) -> bool:
        return self._bodies[facts].find_method_at(offset) in self._reachable_methods

    def _index_file(self, facts: TraversalFacts) -> None:
        bodies = self._bodies[facts]
        for call, offsets in facts.calls.items():
            for offset in offsets:
                self._calls[bodies.find_method_at(offset)].add(call)
        interface_references = [
            (type_.cls, offsets) for type_, offsets in facts.declared_types.items() if type_.cls.is_interface
        ]
        for cls, offsets in (*facts.field_owners.items(), *interface_references):
            for offset in offsets:
                self._referenced_classes[bodies.find_method_at(offset)].add(cls)

    def _visit_method(self, method: MethodSymbol) -> None:
        if method in self._reachable_methods or method.owner not in self._classes:
            return
        self._reachable_methods.add(method)
        for cls in (*method.owner.ancestors, *self._referenced_classes[method]):
            if cls in self._classes:
                self._worklist.append(cls.get_initializer(static=True))
        if method.name == CONSTRUCTOR:
            self._worklist.append(method.owner.get_initializer(static=False))
        for call in self._calls[method]:
            for target in call.ambiguous_methods or [call.method]:
                self._follow_call(call, target)

    def _follow_call(self, call: ResolvedCall, target: MethodSymbol) -> None:
        receiver = call.receiver.erase_generics().cls
        if target.name == CONSTRUCTOR and not call.inherited:
            self._mark_instantiated(receiver)
        if not call.virtual or target.owner.is_interface or "abstract" in target.modifiers:
            self._worklist.append(target)  # a lambda may be the only instance of an interface
        if call.virtual and (receiver, target) not in self._virtual_calls:
            self._virtual_calls.add((receiver, target))
            self._worklist += [
                find_implementation(cls, target)
                for cls in self._instantiated_classes
                if receiver in cls.ancestors
            ]

    def _mark_instantiated(self, cls: ClassSymbol) -> None:
        if cls in self._classes and cls not in self._instantiated_classes:
            self._instantiated_classes.add(cls)
            called_methods = [target for receiver, target in self._virtual_calls if receiver in cls.ancestors]
            self._worklist += [
                find_implementation(cls, target) for target in (*called_methods, *self._find_callbacks(cls))
            ]

    def _find_callbacks(self, cls: ClassSymbol) -> list[MethodSymbol]:
        """Return the methods that library code may call on an instance of `cls`: all of them, if a supertype
        is unresolved.
        """
        owners = [owner for owner in cls.ancestors if cls.is_open or owner not in self._classes]
        names = {
            name for owner in cls.ancestors if owner in self._classes for name in owner.declaration.methods
        }
        methods = (
            method
            for owner in owners
            for name in names - {CONSTRUCTOR}
            for method in owner.get_declared_methods(name)
        )
        return [method for method in methods if {"static", "private"}.isdisjoint(method.modifiers)]
