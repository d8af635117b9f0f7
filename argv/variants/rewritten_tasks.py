"""Variants of a task under semantics-preserving rewrites."""

from functools import lru_cache

from argv.core.outcome import Failed, Skipped
from argv.java.program import Program
from argv.labeling.finalization import format_changed_files, resolve_task_verdicts
from argv.labeling.settings import LabelSettings
from argv.tasks.records import Lineage, TaskRecord
from argv.variants.derivation import derive_child_task, get_counterexamples
from argv.verdicts.rewrites import apply_rewrites


def rewrite_program(program: Program, rewrite_name: str) -> Program:
    return Program({path: _rewrite_file(text, rewrite_name) for path, text in program.files.items()})


@lru_cache(maxsize=1024)
def _rewrite_file(text: str, rewrite_name: str) -> str:
    """Rewrite one file. The result is cached, because the tasks of a group often share most files."""
    return apply_rewrites(text, [rewrite_name])


def build_variant(parent: TaskRecord, rewrite_name: str, settings: LabelSettings) -> TaskRecord | Skipped:
    """Build a variant. It inherits no verdict: the counterexamples of `parent` are only tried first."""
    if (changed := rewrite_program(parent.program, rewrite_name)) == parent.program:
        return Skipped("the rewrite applies nowhere", rewrite_name)
    if isinstance(program := format_changed_files(changed, parent.program, settings), Skipped):
        return program
    child = resolve_task_verdicts(
        derive_child_task(parent, program, Lineage(parent.name, "rewrite", rewrite_name)),
        settings,
        get_counterexamples(parent),
    )
    if isinstance(child, Skipped):
        return child
    for property, evidence in parent.metadata.verdicts.items():
        if child.metadata.verdicts.get(property, evidence).verdict != evidence.verdict:
            return Failed("the variant's verdict differs from its parent's", f"{rewrite_name}: {property}")
    return child
