"""Applies the codebook's rules to the facts of a tree traversal."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from argv.features.codebook import FEATURES
from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.overloading import ResolvedCall
from argv.features.resolution.symbols import ClassSymbol, MethodSymbol, ResolvedType
from argv.features.rules import CooccurrenceRule, FactTable, PredicateRule, StructureRule, SyntaxRule

_RULES = [(feature.name, rule) for feature in FEATURES for rule in feature.rules]
STRUCTURE_RULES = [(name, rule) for name, rule in _RULES if isinstance(rule, StructureRule)]
COOCCURRENCE_RULES = [(name, rule) for name, rule in _RULES if isinstance(rule, CooccurrenceRule)]
_PREDICATES_BY_TABLE: dict[FactTable, list[tuple[str, Any]]] = defaultdict(list)
_PREDICATES_BY_NODE_KIND: dict[str, list[tuple[str, Any]]] = defaultdict(list)
for _name, _rule in _RULES:
    if isinstance(_rule, PredicateRule):
        _PREDICATES_BY_TABLE[_rule.table].append((_name, _rule.predicate))
    elif isinstance(_rule, SyntaxRule):
        for _kind in _rule.kinds:
            _PREDICATES_BY_NODE_KIND[_kind].append((_name, _rule.predicate))


def match_rules(facts: TraversalFacts, memo: dict[Any, Any]) -> dict[str, set[int]]:
    """Return the offsets of each feature that is detectable from one file alone."""
    offsets_by_feature: dict[str, set[int]] = defaultdict(set)
    for kind, nodes in facts.nodes.items():
        for name, predicate in _PREDICATES_BY_NODE_KIND.get(kind, ()):
            offsets_by_feature[name].update(
                [node.start_byte for node in nodes if predicate is None or predicate(node)]
            )
    matcher = memo.get(_FeatureMatcher) or memo.setdefault(_FeatureMatcher, _FeatureMatcher())
    for entries, get_feature_names in (
        (facts.declared_types, matcher.declared_types),
        (facts.value_types, matcher.value_types),
        (facts.calls, matcher.calls),
        (facts.conversions, matcher.conversions),
        (facts.casts, matcher.casts),
    ):
        for entry, offsets in entries.items():
            for name in get_feature_names(entry):
                offsets_by_feature[name].update(offsets)
    for declarations, table in (
        (facts.methods, _PREDICATES_BY_TABLE["methods"]),
        (facts.classes, _PREDICATES_BY_TABLE["classes"]),
    ):
        for name, predicate in table:
            for symbol in filter(predicate, declarations):
                offsets_by_feature[name].update(declarations[symbol])
    return offsets_by_feature


class _FeatureMatcher:
    """The features of each type, call and conversion, cached per class library."""

    def __init__(self) -> None:
        self.value_types = cache(
            lambda type_: (
                _match_type_recursively("types", type_, self.value_types) | self._match_used_class(type_.cls)
            )
        )
        self.declared_types = cache(
            lambda type_: (
                self.value_types(type_) | _match_type_recursively("written", type_, self.declared_types)
            )
        )
        self.conversions = cache(lambda pair: _match_entry("conversions", pair))
        self.casts = cache(lambda pair: _match_entry("casts", pair))
        self.calls = cache(self._match_call)
        self._match_used_class = cache(_match_class)

    def _match_call(self, call: ResolvedCall) -> frozenset[str]:
        names = (
            frozenset[str]() if call.method.owner.in_source else _match_library_symbol("calls", call.method)
        )
        if call.method.name != CONSTRUCTOR:
            names |= self.value_types(call.result)
        for argument, parameter in zip(call.arguments, call.parameters, strict=True):
            if argument.constant:
                names |= self.value_types(parameter if parameter.is_primitive else argument)
            if (argument.cls.primitive or parameter.cls.primitive) and not call.ambiguous_methods:
                names |= self.conversions((argument, parameter))
        return names


def _match_class(cls: ClassSymbol) -> frozenset[str]:
    """Return the features of `cls`. A source class or type variable has those of its nearest library
    supertypes.
    """
    source_ancestors = [
        ancestor for ancestor in cls.ancestors if ancestor.in_source or ancestor.kind == "variable"
    ]
    bases = (
        [
            supertype.cls
            for ancestor in source_ancestors
            for supertype in ancestor.supertypes
            if supertype.cls not in source_ancestors
        ]
        if source_ancestors
        else [cls]
    )
    return frozenset[str]().union(*(_match_library_symbol("library", base) for base in bases))


@cache
def _match_library_symbol(table: FactTable, symbol: ClassSymbol | MethodSymbol) -> frozenset[str]:
    return _match_entry(table, symbol)


def _match_entry(table: FactTable, entry: object) -> frozenset[str]:
    return frozenset([name for name, predicate in _PREDICATES_BY_TABLE[table] if predicate(entry)])


def _match_type_recursively(
    table: FactTable, type_: ResolvedType, match_argument: Callable[[ResolvedType], frozenset[str]]
) -> frozenset[str]:
    return _match_entry(table, type_).union(*map(match_argument, type_.arguments))
