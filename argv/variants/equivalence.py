"""Build a task that compares a candidate's pure method with its rewrite, and an unsafe variant of it."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace as with_fields
from tree_sitter import Node

from argv.core.outcome import Failed, Skipped
from argv.java.assertion_sites import build_stub_removal
from argv.java.compiler import compile_program
from argv.java.declarations import TYPE_DECLARATIONS, get_members, get_name
from argv.java.identifiers import create_fresh_name, find_identifiers
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    Edit,
    apply_edits,
    find_nodes,
    get_line_number,
    get_named_children,
    get_single_line_text,
    get_text,
    insert_text,
    parse,
    replace_node,
)
from argv.java.tokens import get_tokens
from argv.java.verifier import VERIFIER
from argv.labeling.finalization import TaskGoal, finalize_task, format_changed_files, update_metadata
from argv.labeling.pruning import prune_declarations
from argv.labeling.settings import LabelSettings
from argv.oracles.rejection import RejectionReason
from argv.oracles.scoring import ScoreTerms
from argv.tasks.records import Assertion, Lineage, Origin, Slice, TaskMetadata, TaskRecord
from argv.variants.derivation import build_neutral_name
from argv.variants.equivalence_harness import EquivalenceHarness, UnsupportedMethodError
from argv.variants.fault_injection import TaskPair, find_rarest_failing_variant
from argv.verdicts import construction
from argv.verdicts.rewrites import REWRITES, apply_rewrites

_MAX_METHODS_TRIED = 3
_MAX_TOKENS = 1200
_PRIORITY = 0.3  # all equivalence tasks have the same form
_STRUCTURAL_REWRITES = tuple(name for name in REWRITES if name != "rename")
_IMPORTS = ("java.util.Arrays", "java.util.Objects", VERIFIER)


class EquivalenceJob(Struct, frozen=True):
    task: TaskRecord
    settings: LabelSettings = LabelSettings()
    max_failure_fraction: float = 1.0  # of the runs that reach the assertion
    min_tokens: int = 30  # of the method
    excluded_methods: tuple[str, ...] = ()  # each as `Owner_method`


class _EquivalenceSource(NamedTuple):
    """A file in which `main` compares `method` with `copy`, before formatting."""

    source: str
    owner: str
    method: str
    copy: str
    bounds: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.owner}_{self.method}"


def build_equivalence_task(job: EquivalenceJob) -> TaskPair | Skipped:
    """Return the safe and unsafe tasks for the first method of the candidate that yields both.

    A rewrite that changes the behavior of a method is a defect of this program, and gives a `Failed`.
    """
    outcome: TaskPair | Skipped = Skipped("no method to compare with its rewrite")
    eligible = (subject for subject in _generate_sources(job) if subject.name not in job.excluded_methods)
    for subject in islice(eligible, _MAX_METHODS_TRIED):
        if isinstance(outcome := _build_task_pair(subject, job), TaskPair | Failed):
            break
    return outcome


def _build_task_pair(subject: _EquivalenceSource, job: EquivalenceJob) -> TaskPair | Skipped:
    """Inject the fault first, because most methods admit none and deciding a verdict is expensive."""
    if isinstance(task := _build_comparison_task(job.task, subject, job.settings), Skipped):
        return task
    if not (
        unsafe := find_rarest_failing_variant(task, subject.copy, job.max_failure_fraction, job.settings)
    ):
        return Skipped("no injected fault violates the assertion", task.name)
    safe = finalize_task(
        task, TaskGoal("equivalence", True, ScoreTerms(_PRIORITY)), job.settings, task.program
    )
    if isinstance(safe, Skipped):
        is_refuted = safe.reason == RejectionReason.UNEXPECTED_VERDICT
        return (
            Failed("a method and its rewrite disagree", f"{task.name}: {safe.detail}") if is_refuted else safe
        )
    return TaskPair(safe, unsafe)


def _generate_sources(job: EquivalenceJob) -> Iterator[_EquivalenceSource]:
    task, seed = job.task, job.settings.engine.seed
    if list(task.program.files) != [MAIN]:
        return
    assertions = find_nodes(parse(task.program.files[MAIN]), "assert_statement")
    source = apply_edits(
        task.program.files[MAIN], [edit for node in assertions for edit in build_stub_removal(node)]
    )
    root = parse(source)
    classes = {get_name(node): node for node in get_named_children(root) if node.type in TYPE_DECLARATIONS}
    if (main := classes.pop("Main", None)) is None:
        return
    for owner, method in _select_methods(classes, main, task.metadata.origin, job.min_tokens):
        harness, copy = (
            EquivalenceHarness(classes),
            create_fresh_name(get_name(method), find_identifiers(root)),
        )
        try:
            edits = [
                replace_node(main, harness.build_main_class(owner, method, copy)),
                *_add_rewritten_copy(method, copy, seed),
            ]
        except UnsupportedMethodError:
            continue
        text = prune_declarations(
            apply_edits(source, [*_add_missing_imports(root), *edits]), is_aggressive=True
        )
        remaining_types = (
            n
            for n in get_named_children(parse(text))
            if n.type in TYPE_DECLARATIONS and get_name(n) != "Main"
        )
        if not any(map(_is_syntactically_impure, remaining_types)):
            yield _EquivalenceSource(text, get_name(owner), get_name(method), copy, tuple(harness.bounds))


def _select_methods(
    classes: dict[str, Node], main: Node, origin: Origin | None, min_tokens: int
) -> list[tuple[Node, Node]]:
    """Return the methods of the origin's class: those that `main` calls first, and longer ones first."""
    origin_class = classes.get(PurePosixPath(origin.path).stem) if origin else None
    owners = [origin_class] if origin_class else classes.values()
    methods = [
        (owner, member)
        for owner in owners
        for member in get_members(owner)
        if _is_eligible_method(member, min_tokens)
    ]
    called_names = find_identifiers(main)
    return sorted(methods, key=lambda pair: (get_name(pair[1]) not in called_names, -len(get_text(pair[1]))))


def _is_eligible_method(member: Node, min_tokens: int) -> bool:
    body = member.child_by_field_name("body") if member.type == "method_declaration" else None
    return (
        body is not None
        and min_tokens <= len(get_tokens(body)) <= _MAX_TOKENS
        and not _is_syntactically_impure(body)
    )


def _is_syntactically_impure(code: Node) -> bool:
    """Return whether `code` can be rejected as impure without compiling it."""
    return bool(
        find_nodes(code, "lambda_expression", "method_reference")
        or find_identifiers(code) & {"Verifier", "Main"}
    )


def _add_rewritten_copy(method: Node, name: str, seed: int) -> list[Edit]:
    """Return edits that make `method` callable from `main` and add its rewritten copy below it.

    Renaming alone would not change the bytecode, so a verifier would have nothing to prove.
    """
    modifiers = [m for child in method.children if child.type == "modifiers" for m in child.children]
    modifier_text = " ".join(m.type for m in modifiers if not m.is_named and m.type != "private")
    signature = next(child for child in method.children if child.type != "modifiers")
    original = f"{modifier_text} " + (method.text or b"")[signature.start_byte - method.start_byte :].decode()
    copy = construction.rename_method(get_named_children(parse(original))[0], name)
    if not (applicable := [step for step in _STRUCTURAL_REWRITES if apply_rewrites(copy, [step]) != copy]):
        raise UnsupportedMethodError("no rewrite applies")
    rng = random.Random(f"{seed} {copy}")
    omitted = rng.choice([None, *applicable[1:]])
    steps = [step for step in REWRITES if step == "rename" or (step in applicable and step != omitted)]
    return [replace_node(method, f"{original}\n\n{apply_rewrites(copy, steps)}")]


def _add_missing_imports(root: Node) -> list[Edit]:
    """Add the harness's imports. The formatter sorts them and removes unused ones."""
    imported_names = {
        get_text(get_named_children(node)[0]).rpartition(".")[2]
        for node in get_named_children(root)
        if node.type == "import_declaration"
    }
    imported_names |= {get_name(node) for node in get_named_children(root) if node.type in TYPE_DECLARATIONS}
    missing = (f"import {name};\n" for name in _IMPORTS if name.rpartition(".")[2] not in imported_names)
    return [insert_text(get_named_children(root)[0].start_byte, "".join(missing))]


def _build_comparison_task(
    candidate: TaskRecord, subject: _EquivalenceSource, settings: LabelSettings
) -> TaskRecord | Skipped:
    unformatted = Program.of(subject.source)
    compiled = compile_program(unformatted)
    if compiled.errors:
        return Skipped("does not compile", str(compiled.errors[0]))
    if isinstance(evidence := construction.check_construction(unformatted, compiled.classes), str):
        return Skipped("no evidence by construction", evidence)
    if isinstance(program := format_changed_files(unformatted, Program({}), settings), Skipped):
        return program
    root = parse(program.files[MAIN])
    (assertion,) = find_nodes(root, "assert_statement")
    description = f"{subject.copy} is {subject.method} after the rewrites {evidence.rewrite}"
    metadata = TaskMetadata(
        origin=candidate.metadata.origin,
        slice=_restrict_slice(candidate.metadata.slice, root),
        lineage=Lineage(candidate.name, "construction", evidence.rewrite or ""),
        ancestry=candidate.metadata.list_derivations(),
        kind="equivalence",
        assertions=(
            Assertion(
                get_line_number(assertion),
                get_single_line_text(get_named_children(assertion)[0]),
                description,
            ),
        ),
        bounds=subject.bounds,
    )
    return TaskRecord(build_neutral_name(subject.name, program), program, update_metadata(metadata, program))


def _restrict_slice(original_slice: Slice | None, root: Node) -> Slice | None:
    """Return `original_slice` with the replacements that remain in `root`. Pure code has no havoc values."""
    if original_slice is None:
        return None
    code = "".join(get_text(root).split())
    replacements = (
        r
        for r in original_slice.replaced
        if "nondet" not in r.replacement and "".join(r.replacement.split()) in code
    )
    return with_fields(original_slice, replaced=tuple(replacements))
