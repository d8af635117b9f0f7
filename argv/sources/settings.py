"""Project selection settings, shared by `crawl`, `generate` and `run`."""

from collections.abc import Sequence
from datetime import date
from typing import Any
lazy from difflib import get_close_matches

from msgspec import Struct

from argv.core.errors import InputError, require_at_least
from argv.core.files import to_path_list
from argv.sources.project import LicensePolicy
from argv.tasks.licences import ACCEPTABLE, is_acceptable, list_license_ids, normalize_expression

DEFAULT_MAX_DOWNLOAD_MB = 512


class SourceSettings(Struct, frozen=True, kw_only=True):
    """Sizes are GitHub's, in kilobytes. `license` names the licence of local code that states none."""

    max_projects: int | None = None
    min_stars: int = 0
    min_size: int = 0
    max_size: int | None = None
    min_loc: int = 0
    max_loc: int | None = None
    pushed_since: str | None = None
    forks: bool = False
    license: str | None = None
    override_license: Sequence[str] | None = None
    only_license: Sequence[str] | None = None
    any_license: bool = False
    max_download_mb: int = DEFAULT_MAX_DOWNLOAD_MB
    refresh: bool = False

    def __post_init__(self) -> None:
        for name in ("min_stars", "min_size", "min_loc"):
            require_at_least(_format_option_name(name), getattr(self, name), 0)
        minimums = {
            "max_projects": 1,
            "max_download_mb": 1,
            "max_size": self.min_size,
            "max_loc": self.min_loc,
        }
        for name, minimum in minimums.items():
            if getattr(self, name) is not None:
                require_at_least(_format_option_name(name), getattr(self, name), minimum)
        if self.only_license and self.any_license:
            raise InputError("--only-license and --any-license exclude each other")
        if self.license is not None:
            _validate_license("--license", self.license)
        self.build_license_policy(local=True)
        self.parse_license_overrides()
        self.parse_pushed_since()

    @classmethod
    def from_options(cls, **options: Any) -> SourceSettings:
        """Create settings from a command's keyword arguments. None selects the default."""
        if unknown := [name for name in options if name not in cls.__struct_fields__]:
            raise InputError(f"unknown option {unknown[0]!r}")
        return cls(**{name: value for name, value in options.items() if value is not None})

    def build_license_policy(self, *, local: bool) -> LicensePolicy:
        option_values = [self.only_license] if isinstance(self.only_license, str) else self.only_license or ()
        names = [
            _validate_license("--only-license", name) for text in option_values for name in text.split(",")
        ]
        only = {spdx_id for name in names for spdx_id in list_license_ids(name)}
        # GitHub and a bare license text report `-only` for projects whose files state `-or-later`.
        only |= {spdx_id.replace("-only", "-or-later") for spdx_id in only}
        return LicensePolicy(local or self.any_license, self.any_license, tuple(sorted(only)))

    def get_assumed_license(self) -> str | None:
        return normalize_expression(self.license) if self.license else None

    def parse_license_overrides(self) -> dict[str, str]:
        """Return the license for each glob of `override_license`, whose items are `GLOB=SPDX`."""
        overrides = {}
        for argument in to_path_list(self.override_license or ()):
            pattern, _, expression = argument.rpartition("=")
            if not pattern:
                raise InputError(
                    f"--override-license takes GLOB=SPDX, such as src/Hex.java=MIT, not {argument!r}"
                )
            overrides[pattern] = _validate_license("--override-license", expression)
        return overrides

    def parse_pushed_since(self) -> date | None:
        try:
            return date.fromisoformat(str(self.pushed_since)) if self.pushed_since else None
        except ValueError:
            raise InputError(
                f"--pushed-since takes a date like 2024-01-31, not {self.pushed_since!r}"
            ) from None

    def allows_line_count(self, line_count: int) -> bool:
        return self.min_loc <= line_count and (self.max_loc is None or line_count <= self.max_loc)


def _format_option_name(name: str) -> str:
    return "--" + name.replace("_", "-")


def _validate_license(option: str, expression: str) -> str:
    if not is_acceptable(expression):
        close_matches = get_close_matches(expression, ACCEPTABLE, 1, 0.5)
        hint = (
            f"did you mean {close_matches[0]}?"
            if close_matches
            else "give an SPDX identifier such as MIT or Apache-2.0"
        )
        raise InputError(f"{option}: {expression!r} is not a licence that SV-COMP is known to accept; {hint}")
    return normalize_expression(expression)
