"""Resolves one source entry to a project on disk and its pin."""

import re
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict, replace

from argv import __version__
from argv.core.errors import InputError
from argv.sources import git
from argv.sources.directories import read_local_project, read_project_directory, with_root_terms
from argv.sources.errors import PermanentSourceError, retry_transient_errors
from argv.sources.filters import check_project, check_repository, check_row
from argv.sources.github import GitHubClient, Repository
from argv.sources.license_overrides import LicenseOverrideResolver
from argv.sources.lock import PROJECTS_DIRECTORY, ProjectPin
from argv.sources.project import LicenseTerms, Project
from argv.sources.response_cache import ResponseCache
from argv.sources.settings import SourceSettings
from argv.sources.source_lists import SourceEntry
from argv.sources.source_spec import SourceSpec
from argv.sources.work_tree import find_work_tree_origin
from argv.tasks.licences import UNKNOWN, is_expression, normalize_expression


class PinnedProject(Struct, frozen=True):
    project: Project
    pin: ProjectPin


class ProjectFetcher:
    """Fetches each project once and gives it a unique name. Raises PermanentSourceError or
    TransientSourceError to skip a project.
    """

    def __init__(self, settings: SourceSettings, response_cache: ResponseCache) -> None:
        self._settings, self._response_cache = settings, response_cache
        self._max_bytes = settings.max_download_mb << 20
        self.override_resolver = LicenseOverrideResolver(settings.parse_license_overrides())
        self._names: set[str] = set()
        self._fetched_identities: set[tuple[str, str | None]] = set()

    @cached_property
    def github(self) -> GitHubClient:
        return GitHubClient(self._response_cache)

    def close(self) -> None:
        if "github" in vars(self):
            self.github.close()

    def fetch_project(self, entry: SourceEntry, repository: Repository | None = None) -> PinnedProject:
        """Fetch the project of `entry`. Filters do not apply to the projects of a lock file, which are
        already selected.
        """
        check_row(entry, self._settings)
        pin = entry.pin or self._create_pin(entry.source_spec, repository)
        identity = _compute_identity(entry.source_spec, pin)
        if identity in self._fetched_identities:
            raise PermanentSourceError("named twice")
        project = self._find_local_copy(entry) or self._load_project(entry.source_spec, pin)
        if entry.pin is None and pin.kind == "local":
            pin = replace(pin, **asdict(find_work_tree_origin(project)))
        project = replace(project, name=_find_unused_name(pin.name or project.name, self._names))
        project = self._add_metadata(project, entry, pin)
        overrides = pin.license_overrides | self.override_resolver.resolve_overrides(project)
        project, pin = (
            replace(project, license_overrides=overrides),
            replace(pin, license_overrides=overrides),
        )
        if entry.pin is None:
            check_project(project, entry, self._settings)
        elif project.compute_digest() != pin.sha256:
            raise InputError(f"{entry.listed_in}: the files of {pin.name} ({pin.location}) have changed")
        self._fetched_identities.add(identity)
        if pin.kind == "local":
            self._fetched_identities |= {(identity[0], None), (identity[0], project.compute_digest())}
        self._names.add(project.name.casefold())
        pin_fields = {"name": project.name, "files": len(project.files), "sha256": project.compute_digest()}
        return PinnedProject(
            project, replace(pin, license=project.license or project.assumed_license, **pin_fields)
        )

    def _create_pin(self, source_spec: SourceSpec, repository: Repository | None) -> ProjectPin:
        """Return a pin with the fields that are known before the files are read."""
        pin = ProjectPin(name="", kind="local", location=source_spec.location, files=0, sha256="")
        if source_spec.kind == "local":
            return pin
        if source_spec.kind == "git":
            return replace(
                pin,
                name=source_spec.name,
                kind="git",
                url=source_spec.web_url,
                commit=self._resolve_commit(source_spec),
            )
        repository = repository or self.github.get_repository(source_spec.location)
        check_repository(repository, self._settings)
        return replace(
            pin,
            name=repository.full_name.partition("/")[2],
            kind="github",
            location=repository.full_name,
            id=repository.id,
            url=repository.html_url or f"https://github.com/{repository.full_name}",
            commit=self.github.resolve_commit(repository, source_spec.ref),
            license=repository.spdx,
        )

    def _resolve_commit(self, source_spec: SourceSpec) -> str:
        """Resolve `source_spec` to a commit. The result is not cached for a local repository, which may be
        under development.
        """
        if source_spec.is_local:
            return git.resolve_commit(source_spec)
        return self._response_cache.get_or_fetch(
            repr(source_spec),
            str,
            lambda: retry_transient_errors(source_spec.location, lambda: git.resolve_commit(source_spec)),
            cache_errors=False,
        )

    def _load_project(self, source_spec: SourceSpec, pin: ProjectPin) -> Project:
        if pin.commit is None or pin.kind == "local":
            if not Path(source_spec.location).exists():
                raise InputError(
                    f"{source_spec.location}: no such file or directory, but the lock file names it"
                )
            return read_local_project(Path(source_spec.location))
        if pin.kind == "git":
            root = git.download_commit(source_spec, pin.commit, self._max_bytes)
        else:
            root = self.github.download_commit(pin.location, pin.id, pin.commit, self._max_bytes)
        return self._response_cache.get_or_fetch(
            f"{root} {__version__}", Project, lambda: read_project_directory(root, pin.name)
        )

    def _find_local_copy(self, entry: SourceEntry) -> Project | None:
        """Return a lock file's project from its original path, or from the copy that `crawl` wrote next to
        the lock file.
        """
        if entry.pin is None or entry.listed_in is None:
            return None
        original = Path(entry.source_spec.location)
        project = read_local_project(original) if entry.pin.kind == "local" and original.exists() else None
        copy = entry.listed_in.parent / PROJECTS_DIRECTORY / _sanitize_directory_name(entry.pin.name)
        if (project is None or project.compute_digest() != entry.pin.sha256) and copy.is_dir():
            project = read_project_directory(copy.resolve(), copy.name)
        return project if project and project.compute_digest() == entry.pin.sha256 else None

    def _add_metadata(self, project: Project, entry: SourceEntry, pin: ProjectPin) -> Project:
        """Add the URL, commit and license policy. The license in `pin` applies if the license files identify
        none.
        """
        is_local = entry.source_spec.is_local
        declared_license = (
            normalize_expression(pin.license) if pin.license and is_expression(pin.license) else UNKNOWN
        )
        assumed_license = self._settings.get_assumed_license() if is_local else None
        if project.license is None and declared_license != UNKNOWN:
            if is_local:
                assumed_license = assumed_license or declared_license
            else:
                terms = replace(
                    project.terms.get(".", LicenseTerms(declared_license)), license=declared_license
                )
                project = with_root_terms(project, terms)
        policy = self._settings.build_license_policy(local=is_local)
        return replace(
            project,
            url=pin.url,
            commit=pin.commit,
            subdirectory=pin.subdirectory,
            policy=policy,
            assumed_license=assumed_license,
        )


def allocate_project_name(requested_name: str, used_names: set[str]) -> str:
    """Return a directory name that is not among the case-folded `used_names`, and add it to them."""
    name = _find_unused_name(requested_name, used_names)
    used_names.add(name.casefold())
    return name


def _find_unused_name(requested_name: str, used_names: set[str]) -> str:
    name = stem = _sanitize_directory_name(requested_name)
    number = 1
    while name.casefold() in used_names:
        number += 1
        name = f"{stem}-{number}"
    return name


def _compute_identity(source_spec: SourceSpec, pin: ProjectPin) -> tuple[str, str | None]:
    """A lock file may list different local projects under the same relative path."""
    if pin.kind == "local":
        return str(Path(source_spec.location).resolve()), pin.sha256 or None
    return (pin.url or pin.location).casefold() if pin.id is None else str(pin.id), pin.commit


def _sanitize_directory_name(name: str) -> str:
    printable = "".join(filter(str.isprintable, name))
    return re.sub(r"[/\\]", "_", printable).lstrip(". ").encode()[:200].decode(errors="ignore") or "project"
