"""The stage of `argv mutate`: derive the requested variants from one task."""

from msgspec import Struct
from msgspec.structs import replace

from argv.core.outcome import Skipped
from argv.java.assertion_sites import find_stubs
from argv.java.syntax import parse
from argv.labeling.settings import LabelSettings
from argv.tasks.records import TaskRecord
from argv.variants.derivation import ensure_evidence
from argv.variants.equivalence import EquivalenceJob, build_equivalence_task
from argv.variants.fault_injection import generate_unsafe_variants, select_target_property
from argv.variants.rewritten_tasks import build_variant


class MutationJob(Struct, frozen=True):
    task: TaskRecord
    rewrites: tuple[str, ...]
    unsafe_variant_count: int
    bugs: tuple[str, ...]
    construction: bool
    settings: LabelSettings


class VariantSet(Struct, frozen=True):
    """`tasks` starts with the original, if it has evidence and a child. `skipped` is keyed by request."""

    tasks: list[TaskRecord]
    skipped: dict[str, Skipped]


def mutate_task(job: MutationJob) -> VariantSet:
    # The user asked for variants of this task, so neither its coverage nor their failure rate is limited.
    oracle_settings = replace(job.settings.oracles, max_failure_rate=1.0, min_executed_fraction=0.0)
    job = replace(job, settings=replace(job.settings, oracles=oracle_settings))
    outcomes: dict[str, list[TaskRecord] | Skipped] = {}
    original = (
        _prepare_original(job) if job.rewrites or job.unsafe_variant_count else Skipped("not asked for")
    )
    parent = job.task if isinstance(original, Skipped) else original
    settings = _derive_settings(parent, job.settings)
    for name in job.rewrites:
        result = original if _is_candidate(job.task) else build_variant(parent, name, settings)
        outcomes[name] = result if isinstance(result, Skipped) else [result]
    if job.unsafe_variant_count:
        outcomes["bug"] = (
            original if isinstance(original, Skipped) else _inject_faults(original, job, settings)
        )
    variants = [task for outcome in outcomes.values() if not isinstance(outcome, Skipped) for task in outcome]
    tasks = [original, *variants] if variants and isinstance(original, TaskRecord) else variants
    if job.construction:
        pair = build_equivalence_task(EquivalenceJob(job.task, job.settings))
        if isinstance(pair, Skipped):
            outcomes["construction"] = pair
        else:
            tasks += [pair.safe, pair.unsafe]
    return VariantSet(
        tasks, {request: outcome for request, outcome in outcomes.items() if isinstance(outcome, Skipped)}
    )


def _is_candidate(task: TaskRecord) -> bool:
    stubs = (find_stubs(parse(text)) for text in task.program.files.values())
    return task.metadata.slice is not None and any(stubs)


def _prepare_original(job: MutationJob) -> TaskRecord | Skipped:
    if _is_candidate(job.task):
        return Skipped("a candidate, with stubs for assertions", "finish it with `argv label`")
    return ensure_evidence(job.task, job.settings)


def _derive_settings(parent: TaskRecord, settings: LabelSettings) -> LabelSettings:
    """Enable JBMC if `parent` has a proof, because its variants need proofs too."""
    has_proof = any(evidence.by == "proof" for evidence in parent.metadata.verdicts.values())
    return replace(settings, engine=replace(settings.engine, jbmc=True)) if has_proof else settings


def _inject_faults(
    parent: TaskRecord, job: MutationJob, settings: LabelSettings
) -> list[TaskRecord] | Skipped:
    if select_target_property(parent) is None:
        return Skipped("no evidence that the task is safe")
    return generate_unsafe_variants(parent, job.unsafe_variant_count, settings, job.bugs) or Skipped(
        "no planted bug breaks the task"
    )
