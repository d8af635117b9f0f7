"""`argv mutate`: variants, injected faults and equivalence tasks, each with its own evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from argv.core.errors import InputError, require_at_least
from argv.core.files import StrPath, parse_name_list
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import DEFAULT_SEED, Outcome, Skipped
from argv.execution.input_manifest import InputIdentity, StageRecord
from argv.execution.output import OutputDirectory
from argv.execution.runner import run_stage
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.tasks.names import DEFAULT_GROUP, assign_unique_names, check_group
from argv.tasks.reader import find_definitions, read_task
from argv.tasks.records import TaskRecord
from argv.variants.fault_injection import FAULT_KINDS
from argv.variants.stage import MutationJob, VariantSet, mutate_task
from argv.verdicts.rewrites import REWRITES
from argv.workflow.output_tree import WrittenTask
from argv.workflow.task_collection import InputResult, TaskCollection

MAX_BUGS = 100


class SkippedVariant(Struct, frozen=True):
    """`wanted` is a rewrite's name, "bug", "construction", or "anything" if the task could not be read."""

    task: str
    wanted: str
    reason: str
    detail: str


class MutateResult(Struct, frozen=True):
    tasks: list[WrittenTask]
    missed: list[SkippedVariant]
    funnel: list[FunnelStage]


def mutate(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    rewrites: str | Iterable[str] = (),
    bugs: int = 0,
    bug_kinds: str | Iterable[str] = (),
    construction: bool = False,
    jbmc: bool | None = None,
    exclude: Iterable[str] = (),
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
) -> MutateResult:
    """Write the requested variants beside the originals. The default is one variant for each rewrite."""
    check_group(group)
    require_at_least("--bugs", bugs, 0)
    if bugs > MAX_BUGS:
        raise InputError(f"--bugs must be at most {MAX_BUGS}, not {bugs}")
    kinds = parse_name_list("--bug-kind", bug_kinds, FAULT_KINDS)
    fault_count = bugs or int(bool(kinds))
    names = parse_name_list("--rewrite", rewrites, REWRITES) or (
        () if fault_count or construction else tuple(REWRITES)
    )
    settings = LabelSettings(resolve_engine_settings(seed, jbmc, sandbox))
    read = {path: run_stage(_read_record, path) for path in find_definitions(tasks, exclude)}
    records = {path: record for path, record in read.items() if isinstance(record, TaskRecord)}
    missed = {(path, "anything"): skip for path, skip in read.items() if isinstance(skip, Skipped)}
    if not records:
        raise InputError(next(iter(missed.values())).detail)
    mutation_jobs = [
        MutationJob(record, names, fault_count, kinds or tuple(FAULT_KINDS), construction, settings)
        for record in assign_unique_names(records.values())
    ]
    with (
        OutputDirectory(out, "mutate", incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        identities = {path: InputIdentity.from_path(path, output) for path in read}
        collection = TaskCollection(output, identities.values(), group)
        families = dict(
            zip(
                records,
                runner.map(mutate_task, mutation_jobs, result_type=VariantSet, title="Mutating"),
                strict=True,
            )
        )
        missed |= dict(_list_skipped_variants(families))
        variants = collection.publish(list(_create_results(identities, families, missed)))
        funnel = Funnel()
        funnel.record_stage("tasks read", len(records))
        funnel.record_stage(
            "tasks written",
            len(variants),
            [(f"{path} ({variant_kind})", s) for (path, variant_kind), s in missed.items()],
        )
    notes = [SkippedVariant(*key, skip.reason, skip.summarize_detail()) for key, skip in missed.items()]
    return MutateResult([WrittenTask.from_record(record, group) for record in variants], notes, funnel.stages)


def _read_record(path: str) -> TaskRecord:
    return read_task(path).read_record()


def _list_skipped_variants(
    families: dict[str, VariantSet | Skipped],
) -> Iterator[tuple[tuple[str, str], Skipped]]:
    for path, family in families.items():
        missed = {"anything": family} if isinstance(family, Skipped) else family.skipped
        yield from (((path, variant_kind), skip) for variant_kind, skip in missed.items())


def _create_results(
    identities: dict[str, InputIdentity],
    families: dict[str, VariantSet | Skipped],
    missed: dict[tuple[str, str], Skipped],
) -> Iterator[InputResult]:
    """Two parents can have the same child, which is written once, for the first."""
    skipped_items: defaultdict[str, list[tuple[str, Outcome[TaskRecord]]]] = defaultdict(list)
    for (path, request), skip in missed.items():
        skipped_items[path].append((f"{path} ({request})", skip))
    written_keys: set[tuple[str, str]] = set()
    for path, identity in identities.items():
        family = families.get(path)
        family_tasks = family.tasks if isinstance(family, VariantSet) else ()
        tasks_by_key = {(task.name, task.program.compute_sha256()): task for task in family_tasks}
        tasks = [task for key, task in tasks_by_key.items() if key not in written_keys]
        written_keys.update(tasks_by_key)
        outcomes = [*((task.name, task) for task in tasks), *skipped_items[path]]
        stages = [
            StageRecord("tasks read", int(path in families)),
            StageRecord.from_outcomes("tasks written", outcomes),
        ]
        yield InputResult(identity, tasks, stages, is_failure=not family_tasks)
