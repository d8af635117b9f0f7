"""The kinds of rule from which the codebook builds its features."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from tree_sitter import Node

from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.symbols import ClassSymbol, MethodSymbol, ResolvedType
from argv.features.unit import AnalysisUnit

type FactTable = Literal["library", "types", "written", "calls", "conversions", "casts", "methods", "classes"]
type RuleMatches = Iterable[tuple[TraversalFacts, int]]


class PredicateRule(NamedTuple):
    """Matches each entry of a `TraversalFacts` table that satisfies `predicate`."""

    table: FactTable
    predicate: Callable[[Any], object]


class SyntaxRule(NamedTuple):
    """Matches the nodes whose type or tag is in `kinds` and that satisfy `predicate`."""

    kinds: tuple[str, ...]
    predicate: Callable[[Node], object] | None


class StructureRule(NamedTuple):
    """Matches on all files of a task together."""

    find_matches: Callable[[AnalysisUnit], RuleMatches]


class CooccurrenceRule(NamedTuple):
    """Matches the occurrences of `feature` if `required_feature`, which is defined earlier, also occurs."""

    feature: str
    required_feature: str


type Rule = PredicateRule | SyntaxRule | StructureRule | CooccurrenceRule


class Feature:
    """`required_support` says what a verifier has to support, and `description` what is counted. It occurs
    wherever any rule matches.
    """

    def __init__(self, name: str, required_support: str, description: str, *rules: Rule) -> None:
        self.name = name
        self.required_support = required_support
        self.description = description
        self.rules = rules


def match_syntax(*kinds: str, where: Callable[[Node], object] | None = None) -> SyntaxRule:
    return SyntaxRule(kinds, where)


def match_types(predicate: Callable[[ResolvedType], object]) -> PredicateRule:
    """Match a type or type argument that is declared, returned by a call, or read from a field of another
    file.
    """
    return PredicateRule("types", predicate)


def match_declared_types(predicate: Callable[[ResolvedType], object]) -> PredicateRule:
    """Match a type or type argument that is declared, created, extended or cast to."""
    return PredicateRule("written", predicate)


def match_conversions(predicate: Callable[[ResolvedType, ResolvedType], object]) -> PredicateRule:
    return PredicateRule("conversions", lambda pair: predicate(*pair))


def match_casts(predicate: Callable[[ResolvedType, ResolvedType], object]) -> PredicateRule:
    return PredicateRule("casts", lambda pair: predicate(*pair))


def match_methods(predicate: Callable[[MethodSymbol], object]) -> PredicateRule:
    return PredicateRule("methods", predicate)


def match_classes(predicate: Callable[[ClassSymbol], object]) -> PredicateRule:
    return PredicateRule("classes", predicate)


def match_calls(owner: str, *names: str) -> PredicateRule:
    """Match calls of the methods of `owner` whose names start with one of `names`, or of all its methods if
    `names` is empty.
    """
    return PredicateRule(
        "calls", lambda method: method.owner.name == owner and method.name.startswith(names or "")
    )


def subtypes(*names: str) -> PredicateRule:
    """Match a use of one of the library classes `names`, or of any subtype."""
    return PredicateRule("library", lambda cls: any(ancestor.name in names for ancestor in cls.ancestors))


def match_library_classes(*prefixes: str, excluded_supertypes: tuple[str, ...] = ()) -> PredicateRule:
    """Match a use of a library class whose name starts with one of `prefixes`, or of a source subtype,
    except subtypes of `excluded_supertypes`.
    """
    return PredicateRule(
        "library",
        lambda cls: cls.name.startswith(prefixes) and not subtypes(*excluded_supertypes).predicate(cls),
    )
