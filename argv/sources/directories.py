"""Projects from directories and single files."""

import hashlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from argv.sources.license_files import is_legal_file, read_directory_terms
from argv.sources.project import LicenseTerms, Project
from argv.tasks.licences import UNKNOWN

log = logging.getLogger(__name__)


def is_project_file(path: str) -> bool:
    """Return whether the relative `path` is a Java or license file that is inside its project and not
    hidden.
    """
    parts = path.split("/")
    is_plain = path.isprintable() and "\\" not in path and all(part and part[0] != "." for part in parts)
    return is_plain and (path.endswith(".java") or is_legal_file(parts[-1]))


def read_project_directory(root: Path, name: str) -> Project:
    """Read the project in `root`, skipping symbolic links, hidden directories and argv's
    output directories.
    """
    digests = {path: compute_file_digest(root / path) for path in sorted(_walk_project_files(root))}
    files = {path: digest for path, digest in digests.items() if path.endswith(".java")}
    legal_files = {path: digest for path, digest in digests.items() if path not in files}
    files_by_directory: dict[str, list[Path]] = {}
    for path in legal_files:
        files_by_directory.setdefault(str(PurePosixPath(path).parent), []).append(root / path)
    terms = {
        directory: directory_terms
        for directory, group in files_by_directory.items()
        if (directory_terms := read_directory_terms(group))
    }
    project = Project(name, str(root), files, legal_files=legal_files, terms=terms)
    return with_root_terms(project, terms.get("."))


def read_local_project(path: Path) -> Project:
    """Read a local directory or file. Inside a git work tree, the license files of its parent directories
    apply too.
    """
    path = path.resolve()
    if path.is_dir():
        project = read_project_directory(path, path.name)
    else:
        project = Project(path.stem, str(path.parent), {path.name: compute_file_digest(path)})
    return with_root_terms(project, project.terms.get(".") or _find_inherited_terms(Path(project.root)))


def with_root_terms(project: Project, terms: LicenseTerms | None) -> Project:
    if terms is None:
        return project
    license_expression = None if terms.license == UNKNOWN else terms.license
    return replace(project, license=license_expression, terms={**project.terms, ".": terms})


def find_work_tree_root(directory: Path) -> Path | None:
    return next((path for path in (directory, *directory.parents) if os.path.lexists(path / ".git")), None)


def _find_inherited_terms(root: Path) -> LicenseTerms | None:
    ancestors = [root, *root.parents]
    for directory in ancestors[: ancestors.index(find_work_tree_root(root) or root) + 1]:
        if terms := read_directory_terms([file for file in directory.glob("*") if is_legal_file(file.name)]):
            return terms
    return None


def _walk_project_files(root: Path) -> Iterator[str]:
    pending = [""]
    while pending:
        prefix = pending.pop()
        for entry in _list_entries(root / prefix):
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                if not entry.name.startswith(".") and not os.path.lexists(f"{entry.path}/.argv"):
                    pending.append(f"{path}/")
            elif is_project_file(path) and entry.is_file(follow_symlinks=False):
                yield path
            elif path.endswith(".java") and not entry.name.startswith("."):
                log.warning("%r is skipped: it is a link, or has an unsupported name", entry.path)


def _list_entries(directory: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(directory))
    except OSError as error:
        log.warning("%s is skipped: %s", directory, error.strerror)
        return []


def compute_file_digest(file: Path) -> str:
    """Return the SHA-256 of `file`, or "" if it is unreadable; the stage that reads the file reports the
    error.
    """
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""
