"""Repair: find the first patch of the suspicious code for which the violated property has evidence."""

import difflib
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from argv.core.outcome import Skipped
from argv.java.program import Program
from argv.java.syntax import get_single_line_text
from argv.labeling.finalization import format_changed_files, resolve_task_verdicts
from argv.labeling.settings import LabelSettings
from argv.mutation.grammar import PatchCandidate
from argv.mutation.instrumented_copies import apply_file_edits
from argv.repair.localization import FaultLocalizer, create_localizer
from argv.tasks.records import Lineage, TaskRecord
from argv.variants.derivation import derive_child_task, find_first_changed_line

MAX_CHANGES = 3

_MAX_DECISIONS = 6
_MAX_WITHOUT_EVIDENCE = 3


class RepairOutcome(Struct, frozen=True):
    """A patched task. Without a verdict it is only a suggestion, and `unverified_reason` says why."""

    task: TaskRecord
    unverified_reason: str | None = None


def repair_task(
    original: TaskRecord, localizer: FaultLocalizer, settings: LabelSettings, budget: int
) -> RepairOutcome | Skipped:
    """Repair the task. If no single patch suffices, apply one that fixes some inputs and repeat."""
    steps: list[PatchCandidate] = []
    while localizer.mutable_sites:
        if outcome := _find_best_repair(original, localizer, steps, settings):
            return outcome
        if (
            len(steps) + 1 == MAX_CHANGES
            or (step := localizer.patch_filter.find_best_partial_patch()) is None
        ):
            return Skipped(
                "no repair within the budget", f"{localizer.patch_filter.candidate_count:,} variations tried"
            )
        steps.append(step)
        engine = replace(settings.engine, properties=(localizer.suite.property,))
        partially_repaired = replace(original, program=_apply_patch(localizer, step))
        hints = [run.inputs for run in localizer.suite.failing]
        next_localizer = create_localizer(
            partially_repaired, engine, budget, hints, localizer.layout.protected_classes
        )
        if isinstance(next_localizer, Skipped):
            return Skipped("no repair within the budget", "the patch makes an assertion unreachable")
        localizer = next_localizer
    return Skipped("nothing may be changed", "the failing runs reach only the harness and the assertions")


def _apply_patch(localizer: FaultLocalizer, patch: PatchCandidate) -> Program:
    return apply_file_edits(localizer.layout.program, [(patch.site.file, patch.edit)])


def _find_best_repair(
    original: TaskRecord, localizer: FaultLocalizer, steps: list[PatchCandidate], settings: LabelSettings
) -> RepairOutcome | None:
    property, suggestions = localizer.suite.property, []
    for patch in islice(localizer.patch_filter.iter_repairs(), _MAX_DECISIONS):
        program = format_changed_files(_apply_patch(localizer, patch), original.program, settings)
        if isinstance(program, Skipped):
            continue
        child = derive_child_task(
            original, program, _build_lineage(original, program, [*steps, patch], settings)
        )
        repaired = resolve_task_verdicts(
            child, settings, localizer.patch_filter.counterexamples, required_property=property
        )
        if isinstance(repaired, Skipped):
            suggestions.append(RepairOutcome(child, repaired.detail))
            if len(suggestions) == _MAX_WITHOUT_EVIDENCE:
                break
        elif (inputs := repaired.metadata.verdicts[property].inputs) is None:
            return RepairOutcome(repaired)
        else:
            localizer.patch_filter.add_counterexample(inputs)
    return suggestions[0] if suggestions else None


def _build_lineage(
    original: TaskRecord, program: Program, changes: list[PatchCandidate], settings: LabelSettings
) -> Lineage:
    path = changes[0].site.file
    line = find_first_changed_line(original.program.files[path], program.files[path], settings)
    descriptions = (
        f"{get_single_line_text(v.site.node)} "
        + (f"became {' '.join(v.text.split())}" if v.text else "was removed")
        for v in changes
    )
    return Lineage(original.name, "repair", "; ".join(descriptions), path, line)


def build_unified_diff(before: Program, after: Program) -> str:
    """Return a unified diff that `patch -p1` applies in the task's directory."""
    pairs = (
        (path, text.splitlines(True), after.files[path].splitlines(True))
        for path, text in before.files.items()
    )
    return "".join(
        line for path, old, new in pairs for line in difflib.unified_diff(old, new, f"a/{path}", f"b/{path}")
    )
