"""Slices repeatedly until the result compiles.

Missing libraries leave some types unknown, so statements that javac rejects are replaced.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from argv.core.outcome import Skipped
from argv.generate.ascii_encoding import to_ascii
from argv.generate.codebase import Codebase
from argv.generate.entries import EntryPoint
from argv.generate.harness import build_main_method
from argv.generate.inputs.builder import UnbuildableTypeError
from argv.generate.lowering import lower_slice
from argv.generate.placeholders import DroppedCall, SourcePosition
from argv.generate.rewriting.rewriter import RewriteFeedback, format_excerpt
from argv.generate.slicing.assembly import AssembledSlice, assemble_slice
from argv.generate.slicing.budget import SliceBudget, compute_budgets
from argv.generate.slicing.classes import GENERATED
from argv.generate.slicing.name_conflicts import find_renamed_members
from argv.generate.slicing.observation import find_observed_calls, find_unlowered_write
from argv.generate.slicing.slicer import Slicer, SliceTooLargeError
from argv.generate.slicing.state import SliceContents, SlicingError
from argv.java.allowlist import is_allowed
from argv.java.classfile import read_classes, resolve_library_references
from argv.java.compiler import Diagnostic, compile_program
from argv.java.program import Program
from argv.java.symbols import Symbol
from argv.java.syntax import get_text
from argv.java.validator import PARSE_FAILURE, find_validator_problems
from argv.java.verifier import VERIFIER

MAX_COMPILES = 6

_TAB_WIDTH = 8

type HarnessFactory = Callable[[Codebase, Sequence[EntryPoint], Collection[Symbol]], str]


class CompiledSlice(NamedTuple):
    text: str
    contents: SliceContents
    assembled: AssembledSlice


def build_compilable_slice(
    codebase: Codebase,
    entries: Sequence[EntryPoint],
    max_lines: int,
    build_harness: HarnessFactory = build_main_method,
) -> CompiledSlice | Skipped:
    error_counts: Counter[SourcePosition] = Counter()
    for _ in range(MAX_COMPILES):
        try:
            contents, assembled = _slice_within_budget(
                codebase, entries, max_lines, error_counts, build_harness
            )
        except UnbuildableTypeError:
            return Skipped("an argument cannot be built")
        except SlicingError as error:
            return Skipped(*error.args)
        if node := find_unlowered_write(codebase, contents):
            return Skipped("a write cannot be lowered to Java 8", format_excerpt(get_text(node)))
        text = to_ascii_java_8(assembled.text)
        compiled = compile_program(Program.of(text))
        if not (diagnostics := compiled.errors or compiled.warnings):
            return _validate_slice(
                codebase, CompiledSlice(text, contents, assembled), entries, compiled.classes
            )
        positions = {
            assembled.find_position(_get_diagnostic_offset(assembled.text, diagnostic))
            for diagnostic in diagnostics
        }
        if positions == {GENERATED}:
            break
        error_counts.update(positions - {GENERATED})
    return Skipped("does not compile", " ".join(diagnostics[0].message.split()))


def _slice_within_budget(
    codebase: Codebase,
    entries: Sequence[EntryPoint],
    max_lines: int,
    error_counts: Mapping[SourcePosition, int],
    build_harness: HarnessFactory,
) -> tuple[SliceContents, AssembledSlice]:
    for budget in compute_budgets(max_lines, [entry.footprint.same_file_lines for entry in entries]):
        with suppress(SliceTooLargeError):
            contents = _compute_slice(codebase, entries, budget, error_counts, build_harness)
            contents.name_suffixes = find_renamed_members(codebase, contents)
            assembled = assemble_slice(
                codebase, contents, [entry.member for entry in entries], indirect=False
            )
            if assembled.text.count("\n") <= max_lines:
                return contents, assembled
    raise SlicingError("too large")


def _compute_slice(
    codebase: Codebase,
    entries: Sequence[EntryPoint],
    budget: SliceBudget,
    error_counts: Mapping[SourcePosition, int],
    build_harness: HarnessFactory,
) -> SliceContents:
    """Slice until no dropped call is observable and no class is both uninitialized and constructed.

    With both, original method bodies would run on uninitialized fields.
    """
    constructed_classes: set[Symbol] = set()
    observed_calls: frozenset[DroppedCall] = frozenset()
    while True:
        feedback = RewriteFeedback(error_counts, observed_calls)
        slicer = Slicer(codebase, entries[0].member.path, budget, feedback, constructed_classes)
        contents = slicer.compute_slice(build_harness(codebase, entries, constructed_classes))
        conflicts = contents.created_uninitialized & contents.constructed.keys()
        calls = find_observed_calls(codebase, contents)
        if conflicts <= constructed_classes and calls <= observed_calls:
            return contents
        constructed_classes |= conflicts
        observed_calls |= calls


def to_ascii_java_8(text: str) -> str:
    return to_ascii(lower_slice(text))


def _get_diagnostic_offset(text: str, diagnostic: Diagnostic) -> int:
    lines = text.split("\n")[: diagnostic.line]
    column = offset = 0
    for character in lines[-1] if lines else "":
        column += _TAB_WIDTH - column % _TAB_WIDTH if character == "\t" else 1
        if column >= diagnostic.column:
            break
        offset += 1
    return sum(len(line) + 1 for line in lines[:-1]) + offset


def _validate_slice(
    codebase: Codebase,
    compiled_slice: CompiledSlice,
    entries: Sequence[EntryPoint],
    classes: dict[str, bytes],
) -> CompiledSlice | Skipped:
    files = read_classes(classes.values())
    for reference, targets in resolve_library_references(files).items():
        is_internal = reference.owner in files and any(
            file.find_member(*reference[1:]) for file in files.values()
        )
        if (
            reference.owner != VERIFIER
            and not is_internal
            and not any(is_allowed(*target) for target in targets)
        ):
            return Skipped("needs more of the JDK than is allowed", f"{reference.owner}.{reference.name}")
    problems = find_validator_problems(compiled_slice.text)
    if problems and not problems[0][1].startswith(PARSE_FAILURE):
        assembled = assemble_slice(
            codebase, compiled_slice.contents, [entry.member for entry in entries], indirect=True
        )
        compiled_slice = CompiledSlice(to_ascii_java_8(assembled.text), compiled_slice.contents, assembled)
        problems = find_validator_problems(compiled_slice.text)
        if compile_program(Program.of(compiled_slice.text)).errors:
            return Skipped("does not compile", "with nondet calls in methods of their own")
    return Skipped("javalang cannot read it", problems[0][1]) if problems else compiled_slice
