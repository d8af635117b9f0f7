"""`argv crawl`: download projects, and write a lock file that gives the same ones again."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from argv.core.files import StrPath, format_json
from argv.core.funnel import Funnel, FunnelStage
from argv.execution.input_manifest import InputManifest, InputRecord, StageRecord, create_funnel_files
from argv.execution.output import OutputDirectory
from argv.sources.fetcher import allocate_project_name
from argv.sources.lock import (
    LOCK_FORMAT,
    LOCK_NAME,
    PROJECTS_DIRECTORY,
    ProjectLockFile,
    ProjectPin,
    read_lock,
)
from argv.sources.project_copies import ProjectCopyStore
from argv.sources.resolution import ResolvedSources, SkippedSource, resolve_sources
from argv.sources.settings import SourceSettings
from argv.workflow.project_inputs import (
    PROJECT_STAGE,
    identify_projects,
    is_same_project,
    record_skipped_projects,
)


class CrawlResult(Struct, frozen=True):
    """`lock` is None if no project was accepted; the directory is then unchanged."""

    lock: str | None
    projects: list[ProjectPin]
    skipped: list[SkippedSource]
    funnel: list[FunnelStage]


def crawl(sources: StrPath | Sequence[StrPath], out: StrPath, **source_options: Any) -> CrawlResult:
    """Put each project's Java and licence files into `out/projects/`, and its pin into `out/projects.lock`.

    Other projects that `out` holds are retained.
    The keyword arguments are the fields of `argv.sources.settings.SourceSettings`.
    """
    settings, funnel = SourceSettings.from_options(**source_options), Funnel()
    with OutputDirectory(out, "crawl") as output:
        gathered = resolve_sources(sources, settings, output.state_directory)
        gathered.add_to_funnel(funnel)
        pins = _add_projects(gathered, output) if gathered.projects else []
    return CrawlResult(
        str(output.path / LOCK_NAME) if pins else None, pins, gathered.skipped_sources, funnel.stages
    )


def _add_projects(gathered: ResolvedSources, output: OutputDirectory) -> list[ProjectPin]:
    """Add the projects to those of earlier crawls, and return their pins with the names of their copies."""
    lock_path, manifest = output.path / LOCK_NAME, InputManifest(output)
    earlier_pins = {_get_copy_path(pin): pin for pin in (read_lock(lock_path) if lock_path.exists() else ())}
    manifest.import_unattributed_files(earlier_pins)
    identities = list(identify_projects(gathered, output))
    retained_pins = _find_retained_pins(earlier_pins, manifest.get_other_records(identities), gathered.pins)
    pins = _assign_names(gathered.pins, retained_pins)
    new_records = [
        InputRecord(identity, (_get_copy_path(pin),)) for identity, pin in zip(identities, pins, strict=True)
    ]
    records = manifest.merge_records(
        [InputRecord(None, stages=(record_skipped_projects(gathered),)), *new_records]
    )
    all_pins = sorted([*retained_pins, *pins], key=lambda pin: pin.name) if retained_pins else pins
    skipped_rows = tuple(row for record in records for stage in record.stages for row in stage.skipped_rows)
    totals = InputRecord(None, stages=(StageRecord(PROJECT_STAGE, len(all_pins), skipped_rows),))
    projects = [replace(project, name=pin.name) for project, pin in zip(gathered.projects, pins, strict=True)]
    with manifest.replace_records(records):
        ProjectCopyStore(output.path / PROJECTS_DIRECTORY, output.state_directory).sync_projects(
            projects, (pin.name for pin in retained_pins)
        )
        output.publish_files(
            {LOCK_NAME: format_json(ProjectLockFile(LOCK_FORMAT, all_pins)), **create_funnel_files([totals])}
        )
    return pins


def _find_retained_pins(
    earlier_pins: dict[str, ProjectPin], other_records: list[InputRecord], new_pins: list[ProjectPin]
) -> list[ProjectPin]:
    """A project that version 0.3.0 crawled has no identity, and is recognized by its pin."""
    identity_by_path = {path: record.identity for record in other_records for path in record.files}
    return [
        earlier_pin
        for path, earlier_pin in earlier_pins.items()
        if path in identity_by_path
        and (identity_by_path[path] or not any(is_same_project(earlier_pin, pin) for pin in new_pins))
    ]


def _assign_names(pins: list[ProjectPin], retained_pins: list[ProjectPin]) -> list[ProjectPin]:
    used_names = {pin.name.casefold() for pin in retained_pins}
    return [replace(pin, name=allocate_project_name(pin.name, used_names)) for pin in pins]


def _get_copy_path(pin: ProjectPin) -> str:
    return f"{PROJECTS_DIRECTORY}/{pin.name}"
