"""The repository and commit of a local project that is a clean git checkout."""

import hashlib
import logging
import os
import re
import shutil
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError
from argv.sources.directories import find_work_tree_root
from argv.sources.git import run_git
from argv.sources.project import Project
from argv.sources.source_spec import parse_git_spec

log = logging.getLogger(__name__)


class WorkTreeOrigin(Struct, frozen=True):
    """`subdirectory` is the project's root, relative to the repository's."""

    url: str | None = None
    commit: str | None = None
    subdirectory: str = ""


def find_work_tree_origin(project: Project) -> WorkTreeOrigin:
    """Return the origin of `project`. It is empty unless every Java and license file equals that of HEAD.

    The files are hashed here, because `git status` would run the filters that the repository configures.
    """
    root = Path(project.root)
    work_tree_root = find_work_tree_root(root)
    if work_tree_root is None or not shutil.which("git"):
        return WorkTreeOrigin()
    try:
        commit = query_repository(root, "rev-parse", "--verify", "HEAD").strip()
        listing = query_repository(root, "ls-tree", "-r", "-z", commit)
        url = find_web_url(root)
    except InputError as error:
        log.info("%s: no commit is recorded, because git cannot read HEAD: %s", project.name, error)
        return WorkTreeOrigin()
    blob_ids = {path: blob for blob, path in re.findall(r"(?<![^\0])\d+ blob (\w+)\t([^\0]+)", listing)}
    for path in project.files | project.legal_files:
        if path not in blob_ids or not _has_blob_id(root / path, blob_ids[path]):
            log.info("%s: no commit is recorded, because %s differs from HEAD", project.name, path)
            return WorkTreeOrigin()
    return WorkTreeOrigin(url, commit, "/".join(root.relative_to(work_tree_root).parts))


def query_repository(directory: Path, *arguments: str) -> str:
    return os.fsdecode(run_git(*arguments, directory=directory, allow_network=False))


def _has_blob_id(file: Path, blob_id: str) -> bool:
    """Return whether `file` has the git object ID `blob_id`, as it is or with LF line endings."""
    try:
        content = file.read_bytes()
    except OSError:
        return False
    algorithm = "sha1" if len(blob_id) == 2 * hashlib.sha1().digest_size else "sha256"
    return any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest() == blob_id
        for data in (content, content.replace(b"\r\n", b"\n"))
    )


def find_web_url(directory: Path) -> str | None:
    """Return the web URL of the remote `origin`, or else of the first remote, without credentials."""
    configuration = query_repository(directory, "config", "--local", "--list")
    urls = dict(re.findall(r"(?m)^remote\.(.+?)\.url=(.+)$", configuration))
    try:
        source_spec = parse_git_spec(urls.get("origin") or next(iter(urls.values()), ""))
    except InputError:
        return None
    return source_spec.web_url if source_spec else None
