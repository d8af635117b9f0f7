"""`argv run`: the whole job, from Java projects to finished tasks."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from argv.commands.generate import generate_candidates
from argv.core.errors import InputError
from argv.core.files import StrPath, format_json, read_text, to_path_list
from argv.core.funnel import Funnel, FunnelStage
from argv.core.outcome import DEFAULT_SEED
from argv.execution.input_manifest import CombinedResult
from argv.execution.output import OutputDirectory
from argv.execution.runner import Runner
from argv.generate.settings import split_options
from argv.java.formatter import find_competition_jar
from argv.labeling.possible_bugs import PossibleBug
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.llm.client import ModelClient
from argv.llm.messages import ModelUsage
from argv.llm.settings import resolve_llm_settings
from argv.report.possible_bugs import PossibleBugSummary, build_bug_files, summarize_bugs
from argv.sources import DEFAULT_MAX_COMMITS
from argv.sources.lock import LOCK_FORMAT, ProjectPin
from argv.sources.resolution import ResolvedSources, resolve_sources
from argv.sources.settings import SourceSettings
from argv.tasks import DEFAULT_GROUP
from argv.tasks.licences import is_acceptable
from argv.tasks.records import TaskRecord
from argv.workflow import lock
from argv.workflow.feature_loss import (
    FeatureLoss,
    compute_coverage_by_stage,
    find_feature_losses,
    format_coverage_csv,
)
from argv.workflow.gap_filling import GapFiller
from argv.workflow.lock import RUN_LOCK, PoolMode, RunLock, RunSettings
from argv.workflow.output_tree import WrittenTask
from argv.workflow.pool import LabelingLoop, TaskPool
from argv.workflow.population import build_population
from argv.workflow.project_inputs import identify_source, is_same_project
from argv.workflow.regressions import HistorySettings, collect_history_tasks
from argv.workflow.review import publish_selection, require_only_task_edits
from argv.workflow.selector import SelectionSettings, Selector, parse_quotas
from argv.workflow.stored_run import build_candidate_file

log = logging.getLogger(__name__)


class RunResult(Struct, frozen=True):
    """`differences` names the tasks that did not come out as the lock file has them."""

    out: str
    wanted: int
    tasks: list[WrittenTask]
    funnel: list[FunnelStage]
    lost_features: list[FeatureLoss]
    tools: dict[str, str | None]
    differences: list[str]
    usage: ModelUsage | None = None
    possible_bugs: list[PossibleBugSummary] = []


class _RunProducts(Struct):
    chosen: list[TaskRecord] = []
    files: dict[str, str | bytes] = {}
    lost_features: list[FeatureLoss] = []
    rejected_names: list[str] = []
    possible_bugs: list[PossibleBug] = []


def run(
    sources: StrPath | Sequence[StrPath] = (),
    out: StrPath = "out",
    k: int = 86,
    *,
    corpus: StrPath | Iterable[StrPath] = (),
    model: StrPath | None = None,
    strategy: str = "balanced",
    pool: PoolMode = "promising",
    reject: StrPath | None = None,
    quota: Mapping[str, int] | Iterable[str] = (),
    twins: bool = True,
    history: bool = False,
    max_commits: int = DEFAULT_MAX_COMMITS,
    jbmc: bool | None = None,
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    locked: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    llm: str | None = None,
    llm_url: str | None = None,
    **options: Any,
) -> RunResult:
    """Make candidates, finish the promising ones, choose `k` of those and write them to `out`.

    The other keyword arguments are `config` and the fields of `GenerateSettings` and `SourceSettings`.
    The model `llm` proposes further assertions; the `llm_` arguments are as for `predict`.
    """
    llm_options = {name: options.pop(name) for name in list(options) if name.startswith("llm_")}
    llm_settings = resolve_llm_settings(llm, llm_url, sandbox=sandbox, **llm_options)
    filters, source_options = split_options(options)
    settings = RunSettings(
        k=k, pool=pool, strategy=strategy, seed=seed, group=group, twins=twins, jbmc=jbmc,
        history=history, max_commits=max_commits,
        model=os.fspath(model) if model else None, corpus=tuple(to_path_list(corpus)),
        vetoes=tuple(read_text(reject).splitlines()) if reject else (), quotas=parse_quotas(quota),
        filter=filters, sources=SourceSettings.from_options(**source_options),
        llm=llm_settings.model if llm_settings else None,
    )  # fmt: skip
    previous_lock = lock.read_run_lock(locked) if locked else None
    if previous_lock:
        settings = _merge_locked_settings(previous_lock, settings)
    source_paths = to_path_list(sources) or to_path_list(locked or ())
    with (
        OutputDirectory(out, "run", incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        require_only_task_edits(output)
        client = ModelClient(llm_settings, settings.seed, output.state_directory) if llm_settings else None
        result = _run_stages(source_paths, settings, previous_lock, output, runner, sandbox, client)
        return replace(result, usage=client.usage if client else None)


def _merge_locked_settings(previous_lock: RunLock, requested: RunSettings) -> RunSettings:
    """Return the settings of `previous_lock`. Only the paths of the corpus and the model may differ."""
    shaping = replace(requested, corpus=(), model=None)
    for name in RunSettings.__struct_fields__:
        if getattr(shaping, name) not in (
            getattr(RunSettings(), name),
            getattr(previous_lock.settings, name),
        ):
            raise InputError(f"--locked takes the settings from the lock file, and `{name}` differs from it")
    locked = previous_lock.settings
    if locked.llm and not requested.llm:
        raise InputError(
            f"the locked run queried {locked.llm.model}; give the same --llm options, and --llm-url"
        )
    return replace(locked, corpus=requested.corpus or locked.corpus, model=requested.model or locked.model)


def _run_stages(
    sources: list[str],
    settings: RunSettings,
    previous_lock: RunLock | None,
    output: OutputDirectory,
    runner: Runner,
    sandbox: bool,
    client: ModelClient | None,
) -> RunResult:
    selection = SelectionSettings(settings.k, settings.strategy, seed=settings.seed, quotas=settings.quotas)
    funnel, gathered = Funnel(), resolve_sources(sources, settings.sources, output.state_directory)
    gathered.add_to_funnel(funnel)
    gathered.require_projects()
    identities = [identify_source(source, output) for source in sources]
    result = CombinedResult(output, identities, lambda: _includes_earlier_projects(gathered.pins, output))
    jar = find_competition_jar(map(Path, settings.corpus))
    label_settings = LabelSettings(
        resolve_engine_settings(settings.seed, settings.jbmc, sandbox), formatter=jar
    )
    selector = Selector(
        selection, model=settings.model, corpus=settings.corpus, vetoes=settings.vetoes,
        jobs=runner.jobs, state=output.state_directory,
    )  # fmt: skip
    tools = lock.get_tool_versions(label_settings, selector.model)
    if previous_lock:
        lock.require_unchanged(RUN_LOCK, previous_lock.tools, tools)
        lock.require_unchanged(
            RUN_LOCK, lock.describe_projects(previous_lock.projects), lock.describe_projects(gathered.pins)
        )
    products = _build_tasks(gathered, settings, label_settings, selector, output.path, runner, funnel, client)
    resolved_settings = replace(
        settings,
        jbmc=label_settings.engine.jbmc,
        model=selector.model,
        sources=replace(settings.sources, refresh=False),
    )
    digests = lock.compute_task_digests(products.chosen)
    record = RunLock(
        format=LOCK_FORMAT, settings=resolved_settings, tools=tools, projects=gathered.pins, tasks=digests
    )
    files = {**products.files, **funnel.render_csv_files(), RUN_LOCK: format_json(record)}
    files |= build_bug_files(products.possible_bugs)
    tasks = publish_selection(
        result,
        output,
        files,
        chosen=products.chosen,
        group=settings.group,
        rejected_names=products.rejected_names,
    )
    _warn_about_licenses(products.chosen)
    written = [WrittenTask.from_record(task, group) for group, task in tasks]
    different = list(lock.find_differences(previous_lock.tasks, digests)) if previous_lock else []
    return RunResult(
        str(output.path),
        settings.k,
        written,
        funnel.stages,
        products.lost_features,
        tools,
        different,
        possible_bugs=summarize_bugs(products.possible_bugs),
    )


def _includes_earlier_projects(pins: Sequence[ProjectPin], output: OutputDirectory) -> bool:
    """Whether `pins` include the projects of the earlier run. A run without tasks may be replaced."""
    if RUN_LOCK not in output.get_published_files():
        return False
    earlier_lock = lock.read_run_lock(output.path / RUN_LOCK)
    earlier_pins = earlier_lock.projects if earlier_lock.tasks else []
    return all(any(is_same_project(earlier_pin, pin) for pin in pins) for earlier_pin in earlier_pins)


def _build_tasks(
    gathered: ResolvedSources,
    settings: RunSettings,
    label_settings: LabelSettings,
    selector: Selector,
    out: Path,
    runner: Runner,
    funnel: Funnel,
    client: ModelClient | None,
) -> _RunProducts:
    projects = gathered.projects
    candidates = generate_candidates(projects, settings.filter, runner, funnel)
    if not candidates:
        return _RunProducts()
    population = build_population(candidates, selector, runner)
    pool = TaskPool(population, selector)
    if settings.history:
        history = HistorySettings(settings.max_commits, settings.sources.max_download_mb)
        pool.update_tasks(collect_history_tasks(gathered, history, label_settings, runner, funnel))
    labeling = LabelingLoop(pool, settings.pool, label_settings, runner, client)
    labeling.label_candidates(funnel)
    if settings.twins:
        GapFiller(pool, label_settings, runner).fill_gaps(labeling.rank_candidates(), funnel)
    if not pool.tasks:
        return _RunProducts(possible_bugs=labeling.possible_bugs)
    choice = selector.select_tasks(pool.tasks, population.reference)
    choice.warn_about_unmet_quotas()
    choice.log_replacements()
    funnel.record_stage("chosen", len(chosen := choice.chosen), choice.unchosen)
    stages = {"candidates": candidates, "finished tasks": pool.tasks, "chosen": chosen}
    coverage = compute_coverage_by_stage(projects, stages, runner)
    files = build_candidate_file(chosen, candidates)
    files |= choice.build_files(out, funnel.stages, population.build_control_group())
    return _RunProducts(
        chosen,
        files | population.build_control_files() | {"funnel-features.csv": format_coverage_csv(coverage)},
        list(find_feature_losses(coverage)),
        choice.rejected_names,
        labeling.possible_bugs,
    )


def _warn_about_licenses(chosen: Sequence[TaskRecord]) -> None:
    origins = (task.metadata.origin for task in chosen)
    if marked := sorted(
        {origin.project for origin in origins if origin and not is_acceptable(origin.license)}
    ):
        log.warning(
            "Tasks from %s have no acceptable licence, and cannot be submitted until --license names one",
            ", ".join(marked),
        )
