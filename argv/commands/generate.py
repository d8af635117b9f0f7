"""`argv generate`: candidates from Java projects. They compile, have a `main` and stubs, and no verdict."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import Outcome, Skipped
from argv.execution.input_manifest import InputIdentity, StageRecord
from argv.execution.output import OutputDirectory
from argv.execution.runner import Runner
from argv.generate.batches import (
    FileSliceResult,
    SliceBatch,
    SliceBatchResult,
    create_batches,
    revise_stale_batch,
    slice_batch,
)
from argv.generate.candidates import Candidate
from argv.generate.codebase import ListedFile
from argv.generate.scan import TEST_CODE, FileScanJob, FileScanResult, scan_file
from argv.generate.settings import GenerateSettings, split_options
from argv.generate.specifications.catalog import UnitTestIndex
from argv.generate.specifications.unit_tests import UnitTestFile, read_unit_test
from argv.sources.project import Project
from argv.sources.resolution import open_projects, resolve_sources
from argv.sources.settings import SourceSettings
from argv.tasks.names import DEFAULT_GROUP, assign_unique_names, check_group
from argv.tasks.records import Origin, Slice, TaskRecord
from argv.workflow.project_inputs import PROJECT_STAGE, identify_projects, record_skipped_projects
from argv.workflow.task_collection import InputResult, TaskCollection

_MAX_REVISIONS = 50
_CANDIDATE_STAGE = "candidates"

_FileKey = tuple[int, str]  # the project's index and the path
_ProjectOutcome = tuple[int, str, Outcome[TaskRecord | None]]  # the project's index, the item and its outcome


class CandidateSummary(Struct, frozen=True):
    name: str
    origin: Origin | None
    lines: int
    slice: Slice | None = None  # only when a file is explained


class GenerateResult(Struct, frozen=True):
    """`why` is set if the file to explain gave no candidate. `out` is None if nothing was written."""

    out: str | None
    candidates: list[CandidateSummary]
    funnel: list[FunnelStage]
    why: Skipped | None = None


def generate(
    sources: StrPath | Sequence[StrPath],
    out: StrPath | None = None,
    *,
    explain: StrPath | None = None,
    group: str = DEFAULT_GROUP,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> GenerateResult:
    """Write candidates to `out`, or, with `explain`, write nothing and report the outcome for that file.

    The other keyword arguments are `config` and the fields of `GenerateSettings` and `SourceSettings`.
    """
    settings, source_options = split_options(options)
    source_settings, funnel = SourceSettings.from_options(**source_options), Funnel()
    check_group(group)
    if explain is not None:
        with Runner(jobs, scheduler) as runner:
            return _explain_file(open_projects(sources, source_settings), explain, settings, runner)
    if out is None:
        raise InputError("name an output directory with -o, or a file to explain with --explain")
    with OutputDirectory(out, "generate", incremental=True) as output:
        gathered = resolve_sources(sources, source_settings, output.state_directory)
        gathered.add_to_funnel(funnel)
        projects = gathered.require_projects()
        identities = list(identify_projects(gathered, output))
        collection = TaskCollection(output, identities, group)
        with output.create_runner(jobs, scheduler) as runner:
            stages = _run_stages(projects, settings, runner, funnel)
        results = _split_by_project(identities, stages)
        records = collection.publish(results, [record_skipped_projects(gathered)])
    return GenerateResult(str(out), [_summarize_candidate(record) for record in records], funnel.stages)


def generate_candidates(
    projects: Sequence[Project], settings: GenerateSettings, runner: Runner, funnel: Funnel
) -> list[TaskRecord]:
    """Return the candidates of all projects, in the order of their files, with unique names."""
    outcomes = _run_stages(projects, settings, runner, funnel)[_CANDIDATE_STAGE]
    return assign_unique_names(outcome for _, _, outcome in outcomes if isinstance(outcome, TaskRecord))


def _run_stages(
    projects: Sequence[Project], settings: GenerateSettings, runner: Runner, funnel: Funnel
) -> dict[str, list[_ProjectOutcome]]:
    """Return the outcomes of each stage, which are also counted in `funnel`."""

    def attribute_outcome(file: _FileKey, skip: Skipped | None) -> _ProjectOutcome:
        return file[0], f"{projects[file[0]].name}/{file[1]}", skip

    surveys = _analyze_files(projects, settings, runner)
    screened = _screen_files(projects, surveys, settings)
    yields = _slice_files(
        projects, surveys, [file for file, skip in screened.items() if not skip], settings, runner
    )
    candidates = [
        (file[0], c) for file, result in yields.items() if not result.skipped for c in result.candidates
    ]
    outcomes = _skip_clones([candidate for _, candidate in candidates], settings)
    stages: dict[str, list[_ProjectOutcome]] = {
        "Java files": [attribute_outcome(file, None) for file in surveys],
        "files with logic": [attribute_outcome(file, skip) for file, skip in screened.items()],
        "files that gave a candidate": [
            attribute_outcome(file, result.skipped) for file, result in yields.items()
        ],
        _CANDIDATE_STAGE: [
            (index, *outcome) for (index, _), outcome in zip(candidates, outcomes, strict=True)
        ],
    }
    for name, stage_outcomes in stages.items():
        funnel.collect_successes(name, ((item, outcome) for _, item, outcome in stage_outcomes))
    return stages


def _split_by_project(
    identities: Sequence[InputIdentity], stages: dict[str, list[_ProjectOutcome]]
) -> list[InputResult]:
    outcomes: defaultdict[tuple[int, str], list[tuple[str, Outcome[TaskRecord | None]]]] = defaultdict(list)
    for name, stage_outcomes in stages.items():
        for index, item, outcome in stage_outcomes:
            outcomes[index, name].append((item, outcome))
    return [
        InputResult(
            identity,
            [outcome for _, outcome in outcomes[index, _CANDIDATE_STAGE] if isinstance(outcome, TaskRecord)],
            [
                StageRecord(PROJECT_STAGE, 1),
                *(StageRecord.from_outcomes(name, outcomes[index, name]) for name in stages),
            ],
        )
        for index, identity in enumerate(identities)
    ]


def _analyze_files(
    projects: Sequence[Project], settings: GenerateSettings, runner: Runner
) -> dict[_FileKey, Outcome[FileScanResult]]:
    files = [
        (project_index, path)
        for project_index, project in enumerate(projects)
        for path in sorted(project.files)
    ]
    items = [FileScanJob(projects[n].root, path, projects[n].files[path], settings) for n, path in files]
    return dict(
        zip(
            files,
            runner.map(scan_file, items, result_type=FileScanResult, title="Reading files"),
            strict=True,
        )
    )


def _screen_files(
    projects: Sequence[Project], surveys: dict[_FileKey, Outcome[FileScanResult]], settings: GenerateSettings
) -> dict[_FileKey, Skipped | None]:
    """Return the reason why each file is not sliced, or None for the files that are."""
    losses: dict[_FileKey, Skipped | None] = {}
    first_by_fingerprint: dict[str, _FileKey] = {}
    for file, outcome in surveys.items():
        losses[file] = outcome if isinstance(outcome, Skipped) else outcome.unsuitable
        if isinstance(outcome, Skipped) or outcome.unsuitable or settings.keep_clones:
            continue
        if (first := first_by_fingerprint.setdefault(outcome.fingerprint, file)) != file:
            losses[file] = Skipped("clone", f"of {projects[first[0]].name}/{first[1]}")
    return losses


def _slice_files(
    projects: Sequence[Project],
    surveys: dict[_FileKey, Outcome[FileScanResult]],
    origins: list[_FileKey],
    settings: GenerateSettings,
    runner: Runner,
) -> dict[_FileKey, FileSliceResult]:
    listings: list[list[ListedFile]] = [[] for _ in projects]
    paths: list[list[str]] = [[] for _ in projects]
    for (project_index, path), outcome in surveys.items():
        if isinstance(outcome, FileScanResult):
            listings[project_index].append(ListedFile(path, outcome.classes, outcome.parents))
    for project_index, path in origins:
        paths[project_index].append(path)
    tests = _read_tests(projects, [file for file in surveys if surveys[file] == TEST_CODE], settings, runner)
    pending_batches = [
        (n, batch)
        for n, project in enumerate(projects)
        for batch in create_batches(project, listings[n], paths[n], settings, UnitTestIndex(tests[n]))
    ]
    yields = dict(_slice_batches(projects, pending_batches, runner))
    return {file: yields[file] for file in origins}


def _read_tests(
    projects: Sequence[Project], files: list[_FileKey], settings: GenerateSettings, runner: Runner
) -> list[list[UnitTestFile]]:
    """Return the readable test files of each project."""
    tests: list[list[UnitTestFile]] = [[] for _ in projects]
    jobs = [FileScanJob(projects[n].root, path, projects[n].files[path], settings) for n, path in files]
    outcomes = (
        runner.map(read_unit_test, jobs, result_type=UnitTestFile, title="Reading tests") if jobs else ()
    )
    for (project_index, _), outcome in zip(files, outcomes, strict=True):
        if isinstance(outcome, UnitTestFile):
            tests[project_index].append(outcome)
    return tests


def _slice_batches(
    projects: Sequence[Project], pending_batches: list[tuple[int, SliceBatch]], runner: Runner
) -> Iterator[tuple[_FileKey, FileSliceResult]]:
    """Slice each batch. A journalled batch is run again if a file that it read has changed."""
    for _ in range(_MAX_REVISIONS):
        results = runner.map_partitioned(
            slice_batch,
            [batch for _, batch in pending_batches],
            result_type=SliceBatchResult,
            title="Slicing",
        )
        outdated = []
        for (project_index, batch), result in zip(pending_batches, results, strict=True):
            if isinstance(result, Skipped):
                yield from (((project_index, path), FileSliceResult((), result)) for path, _ in batch.origins)
            elif revised_batch := revise_stale_batch(batch, result, projects[project_index].files):
                outdated.append((project_index, revised_batch))
            else:
                yield from (
                    ((project_index, o[0]), y)
                    for o, y in zip(batch.origins, result.file_results, strict=True)
                )
        if not (pending_batches := outdated):
            return
    raise InputError(
        f"{projects[pending_batches[0][0]].root}: its files changed during slicing; "
        "run again when nothing modifies them"
    )


def _skip_clones(
    candidates: list[Candidate], settings: GenerateSettings
) -> Iterator[tuple[str, Outcome[TaskRecord]]]:
    first_by_fingerprint: dict[str, Candidate] = {}
    for candidate in candidates:
        first = first_by_fingerprint.setdefault(candidate.fingerprint, candidate)
        is_clone = first is not candidate and not settings.keep_clones
        yield (
            candidate.record.name,
            Skipped("clone", f"of {first.record.name}") if is_clone else candidate.record,
        )


def _summarize_candidate(record: TaskRecord, with_slice: bool = False) -> CandidateSummary:
    lines = sum(text.count("\n") for text in record.program.files.values())
    return CandidateSummary(
        record.name, record.metadata.origin, lines, record.metadata.slice if with_slice else None
    )


def _explain_file(
    projects: Sequence[Project], requested_path: StrPath, settings: GenerateSettings, runner: Runner
) -> GenerateResult:
    file = _find_file(projects, requested_path)
    surveys = _analyze_files(projects, settings, runner)
    loss = _screen_files(projects, surveys, settings)[file]
    outcome = (
        FileSliceResult((), loss) if loss else _slice_files(projects, surveys, [file], settings, runner)[file]
    )
    summaries = [_summarize_candidate(candidate.record, with_slice=True) for candidate in outcome.candidates]
    return GenerateResult(None, summaries, [], outcome.skipped)


def _find_file(projects: Sequence[Project], requested_path: StrPath) -> _FileKey:
    """Find `requested_path` by its path on disk, or by a suffix of its path within a project."""
    files = [
        (project_index, path)
        for project_index, project in enumerate(projects)
        for path in sorted(project.files)
    ]
    on_disk, suffix = Path(requested_path).resolve(), f"/{Path(requested_path).as_posix()}"
    matches = [
        f
        for f in files
        if f[1].endswith(on_disk.name) and Path(projects[f[0]].root, f[1]).resolve() == on_disk
    ]
    matches = matches or [f for f in files if f"/{projects[f[0]].name}/{f[1]}".endswith(suffix)]
    if not matches:
        raise InputError(f"{requested_path}: not one of the Java files of the sources")
    if len(matches) > 1:
        raise InputError(
            f"{requested_path}: {len(matches)} files have this suffix, "
            f"such as {matches[0][1]} and {matches[1][1]}"
        )
    return matches[0]
