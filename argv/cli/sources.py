"""The SOURCE argument and the options that choose projects, for every command that takes them."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument

from argv.cli.option_tables import with_options

SOURCES_HELP = (
    "Directories, .java files, git URLs, owner/repo, github:QUERY, lists, CSV files and lock files."
)
Sources = Annotated[list[str], Argument(metavar="SOURCE...", help=SOURCES_HELP)]

# The fields of argv.sources.settings.SourceSettings, which has the defaults: type, metavar and help.
_OPTIONS: dict[str, tuple[type, str | None, str]] = {
    "max_projects": (int, "N", "The maximum number of projects."),
    "min_stars": (int, "N", "GitHub: the minimum number of stars."),
    "min_size": (int, "KB", "GitHub: the minimum size of a repository."),
    "max_size": (int, "KB", "GitHub: the maximum size of a repository."),
    "pushed_since": (str, "YYYY-MM-DD", "GitHub: only repositories with a push on or after this day."),
    "forks": (bool, None, "GitHub: include forks."),
    "min_loc": (int, "N", "The minimum lines of code in a project."),
    "max_loc": (int, "N", "The maximum lines of code in a project."),
    "license": (str, "SPDX", "The license of local code for which none is recognized."),
    "override_license": (
        list[str],
        "GLOB=SPDX",
        "Replace the recognized license of these files. May be repeated.",
    ),
    "only_license": (list[str], "SPDX", "Use only code under this license. May be repeated."),
    "any_license": (bool, None, "Also use code that SV-COMP cannot accept. Its tasks are marked."),
    "max_download_mb": (int, "MB", "Skip a repository that is larger, packed or unpacked; 512 by default."),
    "refresh": (bool, None, "Search and pin commits again, ignoring an earlier run into this directory."),
}


def with_source_options[Command: Callable[..., None]](command: Command) -> Command:
    """Give a typer command these options. It takes them as `**source_options`; one not given is None."""
    return with_options(command, _OPTIONS)


def with_license_options[Command: Callable[..., None]](command: Command) -> Command:
    """Give a typer command only the options about licenses."""
    return with_options(command, {name: option for name, option in _OPTIONS.items() if "license" in name})
