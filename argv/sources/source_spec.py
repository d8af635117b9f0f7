"""Parses a SOURCE argument: a local path, a git repository, a GitHub repository or a search."""

import os
import re
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from argv.core.errors import InputError

type SourceKind = Literal["local", "git", "github"]

REPOSITORY_PATTERN = r"[A-Za-z0-9][\w-]{0,38}/(?!\.\.?(?:$|[@#]))[\w.-]{1,100}"
GIT_PROTOCOLS = ("file", "git", "http", "https", "ssh")

_GITHUB_SOURCE = re.compile(rf"({REPOSITORY_PATTERN})/?(?:[@#](\S+))?", re.ASCII)
_URL = re.compile(r"(?:git\+)?([a-z][a-z0-9+.-]*://.*)", re.IGNORECASE)
_SCP = re.compile(r"(\w[\w.-]*@)(\w[\w.-]*):(?!-)(\S+)")
_REF = re.compile(r"\w[\w./+-]{0,200}", re.ASCII)
_FILE_SUFFIXES = (".java", ".txt", ".csv", ".tsv", ".lock", ".json")


class SourceSpec(Struct, frozen=True):
    """`location` is safe to display and store. `authenticated_url` contains the credentials and is passed
    only to git.
    """

    kind: SourceKind | Literal["search"]
    location: str
    ref: str | None = None
    authenticated_url: str | None = None

    def __repr__(self) -> str:
        return f"{self.location}#{self.ref}" if self.ref else self.location

    @property
    def is_local(self) -> bool:
        return self.kind == "local" or (self.kind == "git" and self.location.startswith("file:"))

    @property
    def name(self) -> str:
        path = unquote(self.location).rstrip("/").removesuffix(".git").rstrip("/")
        return re.split("[/:]", path)[-1]

    @property
    def web_url(self) -> str | None:
        """The probable web URL of a git repository, or None for a local one."""
        if self.is_local:
            return None
        scp = _SCP.fullmatch(self.location)
        parts = urlsplit(f"ssh://{scp[2]}/{scp[3].lstrip('/')}" if scp else self.location)
        origin = f"{parts.scheme}://{parts.netloc}" if "http" in parts.scheme else f"https://{parts.hostname}"
        return origin + parts.path.rstrip("/").removesuffix(".git")


def parse_source_spec(source: str, base: Path | None = None) -> SourceSpec:
    """Parse `source`. A path is resolved against the directory `base`, then against the working directory."""
    if source[:7].lower() == "github:":
        if not source[7:].strip():
            raise InputError("github: needs a query, such as 'github:topic:algorithms stars:>100'")
        return SourceSpec("search", source[7:].strip())
    if source_spec := parse_git_spec(source):
        return source_spec
    paths = [os.path.expanduser(source)] if source else []  # noqa: PTH111 (Path raises on an unknown user)
    paths = [str(base / path) for path in paths if base] + paths
    if existing_path := next(filter(os.path.exists, paths), None):
        if re.search(r"[\ud800-\udfff]", os.path.realpath(existing_path)):
            raise InputError(
                f"{existing_path!r}: the path is not UTF-8, so no lock file can hold it; rename it"
            )
        is_bare = all(Path(existing_path, part).exists() for part in ("HEAD", "objects", "refs"))
        return (
            SourceSpec("git", Path(existing_path).resolve().as_uri())
            if is_bare
            else SourceSpec("local", existing_path)
        )
    github_match = _GITHUB_SOURCE.fullmatch(source)
    if github_match and not source.endswith(_FILE_SUFFIXES) and not Path(source.partition("/")[0]).is_dir():
        return SourceSpec("github", github_match[1].removesuffix(".git"), _validate_ref(github_match[2]))
    raise InputError(f"{strip_credentials(source)[:300] or repr(source)}: no such file or directory")


def parse_git_spec(source: str) -> SourceSpec | None:
    """Parse a git URL with an optional branch, tag or commit after `#` or `@`. Return None if `source` is
    not a URL.
    """
    url = _URL.fullmatch(source)
    if not url and not _SCP.fullmatch(source):
        return None
    full_url, _, ref = (url[1] if url else source).partition("#")
    if not ref and (
        ref_match := re.fullmatch(r"(.*?[^/:][/:][^@]*?\.git|.+://[^/]*/.*?[^/])@([^/@]+)", full_url)
    ):
        full_url, ref = ref_match.groups()
    location = _build_public_url(full_url) if url else full_url
    return SourceSpec("git", location, _validate_ref(ref), full_url if full_url != location else None)


def strip_credentials(text: str) -> str:
    """Remove the user, password and query from every URL in `text`."""
    return re.sub(r"(?<=://)\S*@|\S+:\S+@|(?<=\w)\?\S+", "", text)


def _build_public_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme == "file" or (
            parts.hostname and parts.port != 0 and "@" not in parts.path + parts.query
        )
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable():
        raise InputError("a git URL is malformed; write special characters in its password as %XX")
    if parts.scheme not in GIT_PROTOCOLS:
        raise InputError(
            f"{parts.scheme}:// is not a protocol for git; use one of {', '.join(GIT_PROTOCOLS)}"
        )
    user = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    return f"{parts.scheme}://{user}{parts.netloc.rpartition('@')[2]}{parts.path}"


def _validate_ref(ref: str | None) -> str | None:
    if ref and (not _REF.fullmatch(ref) or ".." in ref):
        raise InputError("what follows # or @ in a source must be a branch, a tag or a commit")
    return ref or None
