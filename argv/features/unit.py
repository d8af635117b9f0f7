"""The files that are analyzed together: all files of a task, or a single file."""

from collections import defaultdict

from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.members import find_implementation
from argv.features.resolution.overloading import ResolvedCall
from argv.features.resolution.symbols import ClassSymbol, MethodSymbol


class AnalysisUnit:
    def __init__(self, files: list[TraversalFacts]) -> None:
        self.files = files
        self.classes = {cls for facts in files for cls in facts.classes}
        self.method_names = {method.name for facts in files for method in facts.methods}
        self._overriders: dict[ResolvedCall, list[MethodSymbol]] = {}
        self.subtypes: dict[ClassSymbol, list[ClassSymbol]] = defaultdict(list)
        for facts in files:
            for cls in facts.classes:
                for ancestor in cls.ancestors:
                    self.subtypes[ancestor].append(cls)

    def get_overriders(self, call: ResolvedCall) -> list[MethodSymbol]:
        """Return the overriding methods in this unit that `call` may dispatch to."""
        if not call.virtual or call.method.name not in self.method_names or call.receiver.dimensions:
            return []
        if call not in self._overriders:
            self._overriders[call] = self._find_overriders(call)
        return self._overriders[call]

    def _find_overriders(self, call: ResolvedCall) -> list[MethodSymbol]:
        receiver = call.receiver.erase_generics().cls
        implementations = (
            find_implementation(cls, call.method)
            for cls in self.subtypes.get(receiver, ())
            if cls is not receiver
        )
        return [
            method for method in implementations if method is not call.method and method.owner in self.classes
        ]
