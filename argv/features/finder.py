"""Finds the features of the codebook in a task or in a file."""

import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, NamedTuple

from msgspec import Struct

from argv.core.errors import InputError
from argv.features.codebook import NAMES
from argv.features.matching import COOCCURRENCE_RULES, STRUCTURE_RULES, match_rules
from argv.features.reachability import MainReachability
from argv.features.resolution.classes import walk_file
from argv.features.resolution.facts import TraversalFacts
from argv.features.resolution.library import ClassLibrary, DeclaredFile, ParsedSource
from argv.features.unit import AnalysisUnit
from argv.java.program import Program

MAX_STACK_FRAMES = 20_000  # one nesting level in the Java source needs fewer than 10 frames


class FeatureLocation(Struct, frozen=True):
    """`line` and `column` are 1-based. `code` is the text of the line."""

    file: str
    line: int
    column: int
    code: str


def features_of(program: Program, reachable: bool = False) -> dict[str, int]:
    """Return the occurrence count of each feature in `program`, in codebook order.

    If `reachable` is true, count only code that is reachable from `main`. Raise InputError if a file cannot
    be parsed.
    """
    return ProgramFeatureFinder().find_features(program, reachable).count_occurrences()


@contextmanager
def raise_recursion_limit() -> Iterator[None]:
    previous_limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(previous_limit, MAX_STACK_FRAMES))
    try:
        yield
    except RecursionError:
        raise InputError(
            f"nested too deeply (the limit is at least {MAX_STACK_FRAMES // 10:,} levels)"
        ) from None
    finally:
        sys.setrecursionlimit(previous_limit)


class FileAnalysis(NamedTuple):
    """One file, and the offsets of the features that are detectable from that file alone."""

    text: str
    facts: TraversalFacts
    offsets: dict[str, set[int]]


def analyze_file(file: DeclaredFile, parsed: ParsedSource, cache: dict[Any, Any]) -> FileAnalysis:
    facts = walk_file(file, parsed, cache)
    return FileAnalysis(parsed.text, facts, match_rules(facts, cache))


class ProgramFeatureFinder:
    """Analyzes helper files that consecutive tasks share only once."""

    def __init__(self) -> None:
        self._previous_files: dict[str, str] = {}
        self._shared_files: dict[str, str] = {}
        self._library = ClassLibrary()
        self._shared_analyses: dict[str, FileAnalysis] = {}

    def find_features(self, program: Program, reachable: bool = False) -> FeatureOccurrences:
        previous_files, self._previous_files = self._previous_files, program.files
        if not (self._shared_files and self._shared_files.items() <= program.files.items()):
            shared_files, library = (
                {p: text for p, text in program.files.items() if previous_files.get(p) == text},
                ClassLibrary(),
            )
            self._shared_analyses, self._shared_files, self._library = (
                _analyze_files(shared_files, library),
                shared_files,
                library,
            )
        library = ClassLibrary(self._library)
        files = self._shared_analyses | _analyze_files(
            {p: t for p, t in program.files.items() if p not in self._shared_files}, library
        )
        if library.shadows_queries_of(self._library):
            files = _analyze_files(program.files, ClassLibrary())
        return FeatureOccurrences({path: files[path] for path in program.files}, reachable)


def _analyze_files(texts: dict[str, str], library: ClassLibrary) -> dict[str, FileAnalysis]:
    trees, files, path = {}, {}, ""
    try:
        with raise_recursion_limit():
            for path, text in texts.items():
                parsed = ParsedSource(text)
                trees[path] = library.add_file(parsed), parsed
            for path, (file, parsed) in trees.items():
                files[path] = analyze_file(file, parsed, library.memo)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return files


class FeatureOccurrences:
    """The feature occurrences in files that are analyzed together."""

    def __init__(self, files: dict[str, FileAnalysis], reachable: bool) -> None:
        self._texts = {path: file.text for path, file in files.items()}
        self.has_main = True
        offsets_by_file = {file.facts: defaultdict(set, file.offsets) for file in files.values()}
        with raise_recursion_limit():
            unit = AnalysisUnit(list(offsets_by_file))
            for name, structure in STRUCTURE_RULES:
                for facts, offset in structure.find_matches(unit):
                    offsets_by_file[facts][name].add(offset)
            if reachable:
                self._filter_reachable(offsets_by_file, MainReachability(unit.files))
        for name, rule in COOCCURRENCE_RULES:
            if any(
                offsets_by_feature.get(rule.required_feature)
                for offsets_by_feature in offsets_by_file.values()
            ):
                for offsets_by_feature in offsets_by_file.values():
                    offsets_by_feature[name] = offsets_by_feature[rule.feature]
        self._offsets = dict(zip(files, offsets_by_file.values(), strict=True))

    def _filter_reachable(
        self, offsets_by_file: Mapping[TraversalFacts, dict[str, set[int]]], reachability: MainReachability
    ) -> None:
        self.has_main = reachability.has_main
        for facts, offsets_by_feature in offsets_by_file.items():
            for name, offsets in offsets_by_feature.items():
                offsets_by_feature[name] = {
                    offset for offset in offsets if reachability.is_reachable(facts, offset)
                }

    def count_occurrences(self) -> dict[str, int]:
        totals: dict[str, int] = defaultdict(int)
        for offsets_by_feature in self._offsets.values():
            for name, offsets in offsets_by_feature.items():
                totals[name] += len(offsets)
        return {name: totals[name] for name in NAMES if totals.get(name)}

    def find_locations(self, name: str) -> list[FeatureLocation]:
        return [
            location
            for path, offsets_by_feature in self._offsets.items()
            if offsets_by_feature.get(name)
            for location in _convert_offsets_to_locations(
                path, self._texts[path], sorted(offsets_by_feature[name])
            )
        ]


def _convert_offsets_to_locations(path: str, text: str, offsets: list[int]) -> Iterator[FeatureLocation]:
    lines = text.encode("latin-1").split(b"\n")
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    for offset in offsets:
        line_number = bisect_right(line_starts, offset)
        line = lines[line_number - 1]
        column = len(line[: offset - line_starts[line_number - 1]].decode()) + 1
        yield FeatureLocation(
            path, line_number, column, line.decode()[max(column - 100, 0) : column + 100].strip()
        )
