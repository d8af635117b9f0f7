"""A Java project on disk."""

import hashlib

from msgspec import Struct

from argv.tasks.licences import ACCEPTABLE, UNKNOWN, filter_acceptable_choices


class LicenseTerms(Struct, frozen=True):
    """The license and copyrights that a directory's license files declare for the code below it."""

    license: str
    copyrights: tuple[str, ...] = ()


class LicensePolicy(Struct, frozen=True):
    """Which licences a project's files may have. The default is the one for local code."""

    unknown: bool = True
    unacceptable: bool = False
    only: tuple[str, ...] = ()

    def filter_expression(self, expression: str) -> str | None:
        """Return the license expression for the header of a task under `expression`, or None if the policy
        rejects it.
        """
        if self.only:
            return filter_acceptable_choices(expression, self.only)
        part_with_unknown = (
            filter_acceptable_choices(expression, (*ACCEPTABLE, UNKNOWN)) if self.unknown else None
        )
        return (
            filter_acceptable_choices(expression)
            or part_with_unknown
            or (expression if self.unacceptable else None)
        )


class Project(Struct, frozen=True):
    """`files` maps each Java file's path, relative to the directory `root`, to the digest of its bytes."""

    name: str
    root: str
    files: dict[str, str]
    url: str | None = None  # a web address, never a local path
    commit: str | None = None
    license: str | None = None  # SPDX; a file's own header overrules it
    legal_files: dict[str, str] = {}  # licence and NOTICE files, with their digests
    terms: dict[str, LicenseTerms] = {}  # by directory; the root is "."
    policy: LicensePolicy = LicensePolicy()
    assumed_license: str | None = None  # for code whose licence is not recognised
    license_overrides: dict[str, str] = {}  # by path; these take precedence over a file's own header
    subdirectory: str = ""  # `root`, relative to the root of the repository at `url`

    def compute_digest(self) -> str:
        return compute_tree_digest(self.files)


def compute_tree_digest(files: dict[str, str]) -> str:
    """Return the SHA-256 of the paths and digests in `files`."""
    parts = (f"{path}\0{digest}\0" for path, digest in sorted(files.items()))
    return hashlib.sha256("".join(parts).encode(errors="surrogateescape")).hexdigest()
