"""`argv history`: regression tasks from the commits of git repositories."""

from collections.abc import Sequence
from typing import Any

from argv.commands.compare import CompareResult, publish_batches
from argv.core.errors import require_at_least
from argv.core.files import StrPath
from argv.core.outcome import DEFAULT_SEED
from argv.execution.output import OutputDirectory
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.sources import DEFAULT_MAX_COMMITS
from argv.sources.resolution import resolve_sources
from argv.sources.settings import SourceSettings
from argv.tasks.names import DEFAULT_GROUP, check_group
from argv.workflow.project_inputs import identify_projects, record_skipped_projects
from argv.workflow.regressions import HistorySettings, compare_history, relax_acceptance
from argv.workflow.task_collection import TaskCollection


def history(
    repositories: StrPath | Sequence[StrPath],
    out: StrPath,
    *,
    max_commits: int = DEFAULT_MAX_COMMITS,
    fixes_only: bool = False,
    static_only: bool = False,
    jbmc: bool | None = None,
    group: str = DEFAULT_GROUP,
    seed: int = DEFAULT_SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = True,
    **options: Any,
) -> CompareResult:
    """Write tasks that compare each of the newest `max_commits` commits of each repository with its parent.

    The other keyword arguments are the fields of `SourceSettings`.
    """
    check_group(group)
    require_at_least("--max-commits", max_commits, 1)
    source_settings = SourceSettings.from_options(**options)
    history_settings = HistorySettings(max_commits, source_settings.max_download_mb, fixes_only, static_only)
    settings = relax_acceptance(LabelSettings(resolve_engine_settings(seed, jbmc, sandbox)))
    with (
        OutputDirectory(out, "history", incremental=True) as output,
        output.create_runner(jobs, scheduler) as runner,
    ):
        gathered = resolve_sources(repositories, source_settings, output.state_directory)
        projects, identities = gathered.require_projects(), list(identify_projects(gathered, output))
        collection = TaskCollection(output, identities, group)
        batches = {
            identity: compare_history(project, entry.source_spec, history_settings, settings, runner)
            for identity, project, entry in zip(identities, projects, gathered.entries, strict=True)
        }
        skipped_projects = [record_skipped_projects(gathered)] if gathered.skipped_sources else []
        return publish_batches(collection, batches, out, group, skipped_projects)
