"""`--override-license`: the licenses that the user sets in place of the recognized ones."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from argv.core.errors import InputError
from argv.core.files import read_text
from argv.sources.license_files import recognize_file_license
from argv.sources.project import Project
from argv.tasks.licences import RESTRICTED
from argv.tasks.reader import is_excluded as matches_glob

log = logging.getLogger(__name__)


class LicenseOverrideResolver:
    """Applies `licenses_by_pattern`, whose globs match `PROJECT/PATH`. A later pattern takes precedence."""

    def __init__(self, licenses_by_pattern: Mapping[str, str]) -> None:
        self._licenses_by_pattern = licenses_by_pattern
        self._matched_patterns: set[str] = set()

    def resolve_overrides(self, project: Project) -> dict[str, str]:
        """Return the license of each file of `project` that a pattern matches."""
        overrides: dict[str, str] = {}
        for pattern, license_expression in self._licenses_by_pattern.items():
            paths = [path for path in project.files if matches_glob(f"{project.name}/{path}", [pattern])]
            if paths:
                self._matched_patterns.add(pattern)
            overrides |= dict.fromkeys(_filter_overridable(project, paths, pattern), license_expression)
        return dict(sorted(overrides.items()))

    def require_matches(self) -> None:
        for pattern in self._licenses_by_pattern:
            if pattern not in self._matched_patterns:
                raise InputError(f"--override-license: {pattern!r} matches no Java file as PROJECT/PATH")


def _filter_overridable(project: Project, paths: Iterable[str], pattern: str) -> Iterable[str]:
    """Yield `paths`, except the files whose terms restrict use and that `pattern` does not name."""
    for path in paths:
        if f"/{project.name}/{path}".endswith(f"/{pattern}") or not _is_restricted(project, path):
            yield path
        else:
            log.warning("%s/%s restricts its use; to override that, name the file itself", project.name, path)


def _is_restricted(project: Project, path: str) -> bool:
    try:
        return recognize_file_license(project, path, read_text(Path(project.root, path))) == RESTRICTED
    except InputError:  # the stage that reads the file reports the error
        return False
