"""Project filters. Each check raises PermanentSourceError to reject a project."""

from contextlib import suppress
from pathlib import Path

from argv.core.errors import InputError
from argv.core.files import read_bytes, read_text
from argv.core.outcome import Skipped
from argv.sources.errors import REPOSITORY_BLOCKED, PermanentSourceError
from argv.sources.github import Repository
from argv.sources.notices import check_file_license, create_license_skip
from argv.sources.project import Project
from argv.sources.settings import SourceSettings
from argv.sources.source_lists import SourceEntry
from argv.tasks.licences import UNKNOWN

NO_JAVA = "no Java files"
TOO_FEW_STARS = "too few stars"
LINE_COUNT_OUT_OF_RANGE = "outside the bounds on lines of code"


def check_row(entry: SourceEntry, settings: SourceSettings) -> None:
    """Check the values from a CSV row first, to save API requests."""
    if entry.line_count is not None and not settings.allows_line_count(entry.line_count):
        raise PermanentSourceError(LINE_COUNT_OUT_OF_RANGE, f"{entry.line_count} lines")
    if entry.stars is not None and entry.stars < settings.min_stars:
        raise PermanentSourceError(TOO_FEW_STARS, str(entry.stars))


def check_repository(repository: Repository, settings: SourceSettings) -> None:
    size, last_push_date, min_push_date = (
        repository.size,
        (repository.pushed_at or "")[:10],
        settings.parse_pushed_since(),
    )
    if repository.disabled:
        raise PermanentSourceError(REPOSITORY_BLOCKED, "disabled")
    if repository.fork and not settings.forks:
        raise PermanentSourceError("repository is a fork", "--forks takes it")
    if repository.stargazers_count < settings.min_stars:
        raise PermanentSourceError(TOO_FEW_STARS, str(repository.stargazers_count))
    if size < settings.min_size or (settings.max_size is not None and size > settings.max_size):
        raise PermanentSourceError("outside the bounds on size", f"{size} kB")
    if min_push_date and last_push_date < min_push_date.isoformat():
        raise PermanentSourceError("no recent activity", f"last push: {last_push_date or 'never'}")
    if not settings.build_license_policy(local=False).filter_expression(repository.spdx):
        raise _create_license_error(repository.spdx, settings)


def check_project(project: Project, entry: SourceEntry, settings: SourceSettings) -> None:
    if not project.files:
        raise PermanentSourceError(NO_JAVA)
    is_bounded = entry.line_count is None and (settings.min_loc or settings.max_loc is not None)
    if is_bounded and not settings.allows_line_count(line_count := _count_lines_of_code(project)):
        raise PermanentSourceError(LINE_COUNT_OUT_OF_RANGE, f"{line_count} lines")
    if not entry.source_spec.is_local and not _has_usable_code(project):
        raise _create_license_error(project.license or UNKNOWN, settings)


def _create_license_error(license_expression: str, settings: SourceSettings) -> PermanentSourceError:
    skip = create_license_skip(
        license_expression, "not in --only-license" if settings.only_license else "--any-license takes it"
    )
    return PermanentSourceError(skip.reason, skip.detail)


def _has_usable_code(project: Project) -> bool:
    if project.policy.filter_expression(project.license or UNKNOWN):
        return True
    for path in project.files:
        with suppress(InputError):
            if not isinstance(
                check_file_license(project, path, read_text(Path(project.root, path))), Skipped
            ):
                return True
    return False


def _count_lines_of_code(project: Project) -> int:
    """Count the non-blank lines of the project's Java files."""
    count = 0
    for path in project.files:
        with suppress(InputError):
            count += sum(bool(line.strip()) for line in read_bytes(Path(project.root, path)).splitlines())
    return count
