"""`argv compare`: regression tasks from two versions of some code."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from argv.core.files import StrPath
from argv.core.funnel import FunnelStage
from argv.core.outcome import DEFAULT_SEED
from argv.execution.input_manifest import InputIdentity, StageRecord, merge_stages
from argv.execution.output import OutputDirectory
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.sources.settings import SourceSettings
from argv.sources.versions import SourceVersion, VersionReader, resolve_version
from argv.tasks.names import DEFAULT_GROUP, check_group
from argv.tasks.records import Lineage
from argv.variants.regression.screening import screen_versions
from argv.workflow.output_tree import WrittenTask
from argv.workflow.project_inputs import identify_source
from argv.workflow.regressions import (
    MethodReport,
    RegressionBatch,
    create_jobs,
    relax_acceptance,
    rename_reported_tasks,
    run_comparisons,
)
from argv.workflow.task_collection import InputResult, TaskCollection


class CompareResult(Struct, frozen=True):
    """The result of `compare` and of `history`."""

    out: str
    methods: list[MethodReport]
    tasks: list[WrittenTask]
    funnel: list[FunnelStage]


def compare(
    old: StrPath,
    new: StrPath,
    out: StrPath,
    *,
    jbmc: bool | None = None,
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    **options: Any,
) -> CompareResult:
    """Write tasks that compare each method that differs between the versions `old` and `new`.

    A version is a file, a directory, a git URL, `DIRECTORY#REVISION`, or a revision of the working directory.
    The other keyword arguments are the fields of `SourceSettings`.
    """
    check_group(group)
    source_settings = SourceSettings.from_options(**options)
    old_version, new_version = (resolve_version(argument, source_settings) for argument in (old, new))
    settings = relax_acceptance(LabelSettings(resolve_engine_settings(seed, jbmc, sandbox)))
    screening, skipped_files = screen_versions(VersionReader(old_version), VersionReader(new_version))
    files = [*skipped_files.items(), *((change.new_path, None) for change in screening.changes)]
    old_name, new_name = map(_describe_version, (old_version, new_version))
    commit = new_version.project.commit if new_version.project.commit != old_version.project.commit else None
    lineage = Lineage(old_name, "change", f"from {old_name} to {new_name}", commit=commit)
    with (
        OutputDirectory(out, "compare", incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        old_identity, new_identity = (
            _identify_version(old, old_version, output),
            _identify_version(new, new_version, output),
        )
        identifiers = (
            f"{first} {second}" for first in old_identity.identifiers for second in new_identity.identifiers
        )
        identity = InputIdentity(f"{old_identity.name} {new_identity.name}", tuple(identifiers))
        collection = TaskCollection(output, [identity], group)
        batch = run_comparisons(
            create_jobs(old_version, new_version, screening, lineage, settings),
            [StageRecord.from_outcomes("files with a changed method", files)],
            runner,
        )
        return publish_batches(collection, {identity: batch}, out, group)


def publish_batches(
    collection: TaskCollection,
    batches: dict[InputIdentity, RegressionBatch],
    out: StrPath,
    group: str,
    unattributed_stages: Sequence[StageRecord] = (),
) -> CompareResult:
    results = [
        InputResult(identity, batch.tasks, batch.stages, batch.is_failure)
        for identity, batch in batches.items()
    ]
    tasks = collection.publish(results, unattributed_stages)
    stages = [*unattributed_stages, *(stage for batch in batches.values() for stage in batch.stages)]
    return CompareResult(
        str(out),
        rename_reported_tasks(batches.values(), tasks),
        [WrittenTask.from_record(task, group) for task in tasks],
        merge_stages(stages).stages,
    )


def _describe_version(version: SourceVersion) -> str:
    return version.project.commit or "" if version.is_commit else version.project.name


def _identify_version(argument: StrPath, version: SourceVersion, output: OutputDirectory) -> InputIdentity:
    if not version.is_commit:
        return identify_source(str(argument), output)
    project = version.project
    directory = InputIdentity.from_path(Path(project.root, project.subdirectory), output)
    return InputIdentity(str(argument), tuple(f"{name}#{project.commit}" for name in directory.identifiers))
