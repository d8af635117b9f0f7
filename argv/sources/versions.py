"""One version of a project: files on disk, or a commit that is read without a checkout."""

import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import InputError
from argv.core.files import StrPath, decode_text, read_bytes
from argv.java.syntax import MAX_SOURCE_BYTES
from argv.sources.directories import find_work_tree_root, read_local_project
from argv.sources.downloads import write_extracted_file
from argv.sources.git import parse_tree_listing, run_git
from argv.sources.history import open_work_tree, read_blobs, resolve_revision
from argv.sources.license_overrides import LicenseOverrideResolver
from argv.sources.project import Project
from argv.sources.resolution import open_projects
from argv.sources.settings import SourceSettings
from argv.sources.source_spec import parse_git_spec


class SourceVersion(Struct, frozen=True):
    """With `is_commit`, the files are those of `project.commit` in the repository at `project.root`."""

    project: Project
    is_commit: bool = False


class VersionReader:
    """Reads the files of a version. `project` lists them, and has the license terms of that version."""

    def __init__(self, version: SourceVersion) -> None:
        self._is_commit = version.is_commit
        self.project = _read_commit(version.project) if version.is_commit else version.project

    def read_texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the text of each of `paths`, except the files that are too large or not text."""
        root, digests = self.project.root, {path: self.project.files[path] for path in paths}
        blobs = read_blobs(root, digests.values()) if self._is_commit else {}
        texts = {}
        for path, digest in digests.items():
            with suppress(InputError):
                texts[path] = decode_source(blobs[digest] if blobs else read_bytes(Path(root, path)))
        return texts

    def read_text(self, path: str) -> str:
        if path not in self.project.files or (text := self.read_texts([path]).get(path)) is None:
            raise InputError(f"{path}: not a text file of at most {MAX_SOURCE_BYTES:,} bytes")
        return text


def decode_source(content: bytes) -> str:
    if len(content) > MAX_SOURCE_BYTES:
        raise InputError(f"too large ({len(content):,} bytes; the limit is {MAX_SOURCE_BYTES:,})")
    return decode_text(content)


def resolve_version(argument: StrPath, settings: SourceSettings) -> SourceVersion:
    """Resolve a file, a directory, a git URL, `DIRECTORY#REVISION`, or a revision in the current one."""
    text = str(argument)
    if not Path(text).exists() and not parse_git_spec(text):
        for match in re.finditer("[#@]", text):
            if match.start() and (directory := Path(text[: match.start()])).is_dir():
                return _resolve_commit_version(directory.resolve(), text[match.end() :], settings)
        if root := find_work_tree_root(Path.cwd()):
            with suppress(InputError):
                return _resolve_commit_version(root, text, settings)
    project, *other_projects = open_projects([text], settings)
    if other_projects:
        raise InputError(f"{text}: a version must be one project, not a list")
    return SourceVersion(project)


def _resolve_commit_version(directory: Path, revision: str, settings: SourceSettings) -> SourceVersion:
    project = Project(
        directory.name.removesuffix(".git"),
        str(directory),
        {},
        commit=resolve_revision(directory, revision),
        policy=settings.build_license_policy(local=True),
        assumed_license=settings.get_assumed_license(),
    )
    if not (directory / "objects").is_dir() or not (directory / "HEAD").is_file():
        project = open_work_tree(project, revision)
    resolver = LicenseOverrideResolver(settings.parse_license_overrides())
    overrides = resolver.resolve_overrides(_read_commit(project))
    return SourceVersion(replace(project, license_overrides=overrides), is_commit=True)


def _read_commit(project: Project) -> Project:
    """Return `project` with the files and license terms of its commit. A file's digest is its blob ID."""
    listing = run_git(
        *("ls-tree", "-r", "-z", "--long", "--full-tree", project.commit or "HEAD"),
        directory=Path(project.root),
        allow_network=False,
    )
    blob_ids = {path: blob_id for blob_id, _, path in parse_tree_listing(listing)}
    prefix = f"{project.subdirectory}/".lstrip("/")
    files = {
        path.removeprefix(prefix): blob_id
        for path, blob_id in blob_ids.items()
        if path.endswith(".java") and path.startswith(prefix)
    }
    legal_blob_ids = tuple(item for item in blob_ids.items() if not item[0].endswith(".java"))
    licensed = _read_license_files(project.root, project.subdirectory, legal_blob_ids)
    return replace(project, files=files, license=licensed.license, terms=licensed.terms)


@lru_cache(16)
def _read_license_files(root: str, subdirectory: str, blob_ids: tuple[tuple[str, str], ...]) -> Project:
    """Return a project with only the license terms of `blob_ids`, which pairs paths with blob IDs."""
    contents = read_blobs(root, (blob_id for _, blob_id in blob_ids))
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        (tree / ".git").mkdir()  # a subdirectory inherits license files only within a work tree
        (tree / subdirectory).mkdir(parents=True, exist_ok=True)
        for path, blob_id in blob_ids:
            write_extracted_file(tree, path, contents[blob_id])
        return read_local_project(tree / subdirectory)
