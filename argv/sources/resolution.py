"""Resolves the SOURCE arguments of a command to pinned projects on disk."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath, to_path_list
from argv.core.funnel import Funnel
from argv.core.outcome import Skipped
from argv.core.progress import track_progress
from argv.sources.errors import PermanentSourceError, TransientSourceError
from argv.sources.fetcher import PinnedProject, ProjectFetcher
from argv.sources.filters import NO_JAVA
from argv.sources.github import Repository
from argv.sources.lock import ProjectPin
from argv.sources.project import Project
from argv.sources.response_cache import ResponseCache
from argv.sources.search import search_repositories
from argv.sources.settings import SourceSettings
from argv.sources.source_lists import SourceEntry, read_source_entries
from argv.sources.source_spec import SourceSpec

log = logging.getLogger(__name__)


class SkippedSource(Struct, frozen=True):
    source: str
    why: Skipped

    def __str__(self) -> str:
        return f"{self.source}: {self.why.reason}" + (f" ({self.why.detail})" if self.why.detail else "")


class ResolvedSources(Struct, frozen=True):
    """`pins` and `entries` go with `projects`, in the order of the sources."""

    projects: list[Project]
    pins: list[ProjectPin]
    skipped_sources: list[SkippedSource]
    entries: list[SourceEntry]

    def add_to_funnel(self, funnel: Funnel) -> None:
        funnel.record_stage(
            "projects",
            len(self.projects),
            ((skipped.source, skipped.why) for skipped in self.skipped_sources),
        )

    def require_projects(self) -> list[Project]:
        if self.projects:
            return self.projects
        if len(self.skipped_sources) == 1:
            raise InputError(str(self.skipped_sources[0]))
        reasons = Counter(skipped.why.reason for skipped in self.skipped_sources).most_common()
        summary = "; ".join(f"{reason}: {count}" for reason, count in reasons)
        raise InputError(
            f"no project was taken ({summary})" if summary else "the sources hold no Java project"
        )


def open_projects(
    sources: Sequence[StrPath] | StrPath, settings: SourceSettings | None = None, state: Path | None = None
) -> list[Project]:
    """Return the projects of `resolve_sources`. Raise InputError if there is none."""
    return resolve_sources(sources, settings, state).require_projects()


def resolve_sources(
    sources: Sequence[StrPath] | StrPath, settings: SourceSettings | None = None, state: Path | None = None
) -> ResolvedSources:
    """Find, filter, pin and download projects. With a `state` directory, a later call resolves to the same
    commits.
    """
    settings = settings or SourceSettings()
    entries = _read_entries(sources)
    response_cache = ResponseCache(state / "sources" if state else None)
    if settings.refresh:
        response_cache.clear()
    pinned_projects: list[PinnedProject] = []
    taken_entries: list[SourceEntry] = []
    skips: list[tuple[SourceEntry, SkippedSource]] = []
    with (
        closing(ProjectFetcher(settings, response_cache)) as fetcher,
        track_progress("Opening projects", settings.max_projects) as advance,
    ):
        for entry, repository in _expand_searches(entries, fetcher, settings):
            try:
                pinned_projects.append(fetcher.fetch_project(entry, repository))
                taken_entries.append(entry)
                advance(1)
            except (PermanentSourceError, TransientSourceError) as error:
                skips.append((entry, _create_skipped_source(entry, error.outcome)))
            if len(pinned_projects) == settings.max_projects:
                break
    if pinned_projects:
        _log_skipped_sources(skips)
        fetcher.override_resolver.require_matches()
    projects, pins = (
        [pinned.project for pinned in pinned_projects],
        [pinned.pin for pinned in pinned_projects],
    )
    return ResolvedSources(projects, pins, [skipped_source for _, skipped_source in skips], taken_entries)


def _read_entries(sources: Sequence[StrPath] | StrPath) -> Iterable[SourceEntry]:
    """Raises InputError for a missing path or a bad list, before anything is downloaded or written."""
    if not (source_paths := to_path_list(sources)):
        raise InputError("name at least one source")
    return chain.from_iterable([read_source_entries(source) for source in source_paths])


def _expand_searches(
    entries: Iterable[SourceEntry], fetcher: ProjectFetcher, settings: SourceSettings
) -> Iterator[tuple[SourceEntry, Repository | None]]:
    for entry in entries:
        if entry.source_spec.kind != "search":
            yield entry, None
            continue
        for repository in search_repositories(fetcher.github, entry.source_spec.location, settings):
            yield SourceEntry(SourceSpec("github", repository.full_name), is_search_result=True), repository


def _create_skipped_source(entry: SourceEntry, outcome: Skipped) -> SkippedSource:
    skipped_source = SkippedSource(repr(entry.source_spec), outcome)
    if outcome.reason == NO_JAVA and entry.source_spec.kind == "local" and entry.listed_in is None:
        raise InputError(str(skipped_source))
    return skipped_source


def _log_skipped_sources(skips: list[tuple[SourceEntry, SkippedSource]]) -> None:
    """Log a warning for each skipped source that the user or a lock file named explicitly."""
    for entry, skipped_source in skips:
        if entry.pin or not (entry.listed_in or entry.is_search_result):
            log.warning("Skipped %s", skipped_source)
