"""Builds the candidates of one file, each with its header and its slice record."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from argv.core.outcome import Skipped
from argv.features.finder import features_of
from argv.generate.codebase import Codebase
from argv.generate.compilation import CompiledSlice, build_compilable_slice
from argv.generate.entries import (
    TARGET_CONDITION_COUNT,
    EntryPoint,
    LogicCounts,
    build_entry_point,
    count_logic,
    justifies_additional_candidate,
    select_construct_entry,
    select_entries,
    select_fallback_entry,
    select_specified_entry,
)
from argv.generate.placeholders import LogicItem
from argv.generate.record import build_slice_record
from argv.generate.scan import compute_fingerprint
from argv.generate.settings import GenerateSettings
from argv.generate.specifications.catalog import build_specification, collect_examples, read_compatible_tests
from argv.generate.specifications.unit_tests import UnitTestFile
from argv.generate.suitability import find_suitable_members
from argv.java.program import Program
from argv.sources.notices import build_notice
from argv.sources.project import Project
from argv.tasks.records import TaskMetadata, TaskRecord

MAX_FAILURES = 3


class Candidate(Struct, frozen=True):
    record: TaskRecord
    fingerprint: str
    conditions: tuple[str, ...]  # those of the origin file that are retained verbatim


def generate_candidates(
    codebase: Codebase,
    project: Project,
    path: str,
    settings: GenerateSettings,
    tests: Sequence[UnitTestFile] = (),
) -> list[Candidate] | Skipped:
    members = find_suitable_members(codebase, path, settings)
    if isinstance(members, Skipped):
        return members
    test_texts = read_compatible_tests(project, path, codebase.read_original_source(path), tests)
    tests = [file for file in tests if file.path in test_texts]
    entries = [
        build_entry_point(codebase, member)._replace(
            specification=build_specification(codebase, member, tests)
        )
        for member in members
    ]
    candidates: list[Candidate] = []
    failures: list[Skipped] = []
    covered: set[str] = set()
    covered_constructs: set[LogicItem] = set()
    while len(candidates) < settings.per_file and len(failures) < MAX_FAILURES:
        if candidates:
            selected_entries = (
                select_construct_entry(entries, covered_constructs)
                or select_specified_entry(entries)
                or select_entries(
                    [entry for entry in entries if justifies_additional_candidate(entry, covered)],
                    covered,
                    max(1, settings.min_kept_conditions),
                )
            )
        else:
            selected_entries = select_entries(
                entries, covered, max(TARGET_CONDITION_COUNT, settings.min_kept_conditions)
            ) or select_fallback_entry(entries)
        if not selected_entries:
            break
        outcome = _build_candidate(codebase, project, selected_entries, settings, tests, test_texts)
        if isinstance(outcome, Skipped):
            failures.append(outcome)
            selected_entries = [max(selected_entries, key=lambda entry: entry.cost)]
        else:
            candidates.append(outcome)
            covered.update(outcome.conditions)
            covered_constructs.update(*(entry.constructs for entry in selected_entries))
        entries = [entry for entry in entries if entry not in selected_entries]
    return candidates or failures[0]


def _build_candidate(
    codebase: Codebase,
    project: Project,
    entries: Sequence[EntryPoint],
    settings: GenerateSettings,
    tests: Sequence[UnitTestFile],
    test_texts: Mapping[str, str],
) -> Candidate | Skipped:
    first = entries[0].member
    compiled_slice = build_compilable_slice(codebase, entries, settings.max_lines)
    if isinstance(compiled_slice, Skipped):
        return Skipped(compiled_slice.reason, f"{first.name}: {compiled_slice.detail}".removesuffix(": "))
    logic = [
        placeholder
        for placeholder in compiled_slice.assembled.placeholders
        if isinstance(placeholder, LogicItem) and placeholder.path == first.path
    ]
    if rejection := _check_retained_logic(compiled_slice, logic, entries, settings):
        return rejection
    record = build_slice_record(codebase, compiled_slice, first.path)
    retained = compiled_slice.contents.retained
    specifications = [entry.specification for entry in entries if entry.member in retained]
    statements = tuple(statement for item in specifications for statement in item.statements)
    examples, test_paths = collect_examples(retained, tests, "nondetString" in compiled_slice.text)
    test_paths += [path for item in specifications for path in item.test_paths]
    texts = {path: codebase.read_original_source(path) for path in record.files}
    notice = build_notice(project, texts | {path: test_texts[path] for path in test_paths})
    if isinstance(notice, Skipped):
        return notice
    name = f"{first.declaring_class.name}_{'new' if first.kind == 'constructor' else first.name}"
    task_record = TaskRecord(
        name,
        Program.of(notice.header + compiled_slice.text),
        TaskMetadata(notice.origin, record, statements=statements, examples=examples),
    )
    conditions = tuple(dict.fromkeys(item.text for item in logic if item.kind == "condition"))
    return Candidate(task_record, compute_fingerprint(compiled_slice.text), conditions)


def _check_retained_logic(
    compiled_slice: CompiledSlice,
    logic: list[LogicItem],
    entries: Sequence[EntryPoint],
    settings: GenerateSettings,
) -> Skipped | None:
    """Apply the suitability filter again to the code that remains after rewriting."""
    if not any(entry.member in compiled_slice.contents.retained for entry in entries):
        return Skipped("its method had to be cut", entries[0].member.name)
    counts = count_logic(
        logic, [entry.member for entry in entries], "any" if settings.per_file_totals else settings.type
    )
    minimum = LogicCounts(
        settings.min_kept_operations, settings.min_kept_conditions, settings.min_kept_parameters
    )
    if unmet_field := counts.find_unmet_minimum(minimum):
        return Skipped(
            f"too few {unmet_field} survive",
            f"{getattr(counts, unmet_field)} kept; {getattr(minimum, unmet_field)} needed",
        )
    if (lines := compiled_slice.text.count("\n")) < settings.min_lines:
        return Skipped("too small", f"{lines} lines; {settings.min_lines} needed")
    features = features_of(Program.of(compiled_slice.text)) if settings.require or settings.forbid else {}
    if missing := [name for name in settings.require if name not in features]:
        return Skipped("lacks a required feature", ", ".join(missing))
    if present := [name for name in settings.forbid if name in features]:
        return Skipped("has a forbidden feature", ", ".join(present))
    return None
