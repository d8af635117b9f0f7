"""The commits of a git repository. Only plumbing commands run, so no hook, filter or diff driver does."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from argv.core.cache import ensure_cached_directory
from argv.core.errors import InputError
from argv.sources import git
from argv.sources.directories import find_work_tree_root, is_project_file
from argv.sources.errors import PermanentSourceError, retry_transient_errors
from argv.sources.project import Project
from argv.sources.source_spec import SourceSpec
from argv.sources.work_tree import find_web_url, query_repository

NO_HISTORY = "no git history"

_MAX_SUBJECT_LENGTH = 200
_MODIFIED_FILE = re.compile(r":100\d+ 100\d+ (\w+) (\w+) [MR]\d*")
_ADDED_FILE = re.compile(r":0+ 100\d+ (0+) (\w+) A")
_FIX_WORDS = re.compile(
    r"\b(fix(e[sd]|ing)?|bug(s|fix)?|defect|incorrect(ly)?|wrong(ly)?|broken|crash(es)?|fail(s|ed|ure)?"
    r"|(over|under)flows?|off.by.one|infinite loop|NPE|AIOOBE|IOOBE|[A-Z]\w+(Bounds|Pointer|Size)Exception"
    r"|(does|do) ?n[o']t (handle|work|return|accept|check))\b",
    re.IGNORECASE,
)
_COSMETIC_FIX = re.compile(
    r"\bfix\w* (\S+ ){0,2}(typos?|spelling|grammar|java ?docs?|docs?|documentation|comments?|formatting"
    r"|indentation|whitespace|style|checkstyle|pmd|(find|spot)bugs|sonar\w*|lint|warnings?|build|tests?)\b",
    re.IGNORECASE,
)


class ChangedFile(Struct, frozen=True):
    """A Java file that a commit modified or renamed. `old_blob` is None if the commit added it."""

    old_path: str
    new_path: str
    old_blob: str | None
    new_blob: str


class Commit(Struct, frozen=True):
    """`parent` is None for a root commit, and at the boundary of a shallow clone."""

    id: str
    parent: str | None
    subject: str
    files: tuple[ChangedFile, ...]

    @property
    def is_fix(self) -> bool:
        """Whether the subject reads as the correction of a defect."""
        return bool(_FIX_WORDS.search(_COSMETIC_FIX.sub("", self.subject)))


def open_repository(project: Project, source_spec: SourceSpec, depth: int, max_bytes: int) -> Project:
    """Return `project` with a git repository as its `root`, the newest `commit`, and no files.

    Of a remote repository, `depth` generations of commits are downloaded. Raises PermanentSourceError if the
    source has no history.
    """
    project = replace(project, files={}, legal_files={}, terms={}, license=None)
    if source_spec.kind == "local":
        return open_work_tree(project, project.commit or "HEAD")
    if source_spec.is_local:
        return replace(project, root=unquote(urlsplit(source_spec.location).path))
    commit = project.commit or "HEAD"
    url = (
        project.url or ""
        if source_spec.kind == "github"
        else source_spec.authenticated_url or source_spec.location
    )

    def fetch_commits(directory: Path) -> None:
        git.init_repository(directory, commit, "--bare")
        git.fetch_commit(url, commit, directory, max_bytes, depth)

    directory = retry_transient_errors(
        source_spec.location,
        lambda: ensure_cached_directory(f"projects/history-{commit}-{depth}", fetch_commits),
    )
    return replace(project, root=str(directory))


def open_work_tree(project: Project, revision: str) -> Project:
    """Return `project`, whose `root` is in a git work tree, at `revision` and with the work tree's root."""
    directory = Path(project.root)
    if (root := find_work_tree_root(directory)) is None:
        raise PermanentSourceError(NO_HISTORY, "it is not in a git repository")
    try:
        commit = resolve_revision(root, revision)
    except InputError as error:
        raise PermanentSourceError(NO_HISTORY, str(error)) from error
    subdirectory = "/".join(directory.relative_to(root).parts)
    return replace(project, root=str(root), commit=commit, url=find_web_url(root), subdirectory=subdirectory)


def resolve_revision(directory: Path, revision: str) -> str:
    """Return the full hash of the commit `revision`, such as `HEAD~2`, in the repository at `directory`."""
    try:
        arguments = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        return query_repository(directory, *arguments).strip()
    except PermanentSourceError as error:
        raise InputError(f"git cannot resolve {revision!r} in {directory}: {error.outcome.detail}") from error


def is_shallow_repository(repository: Project) -> bool:
    return query_repository(Path(repository.root), "rev-parse", "--is-shallow-repository").strip() == "true"


def list_commits(repository: Project, max_count: int) -> list[Commit]:
    """Return the newest `max_count` commits that are not merges, newest first."""
    root, prefix = Path(repository.root), f"{repository.subdirectory}/".lstrip("/")
    listing = git.run_git(
        *("rev-list", "--no-merges", f"--max-count={max_count}", "--encoding=UTF-8", "--format=%P%x00%s"),
        *(repository.commit or "HEAD", "--", *([f":(literal){prefix}"] if prefix else [])),
        directory=root,
        allow_network=False,
    )
    rows = re.findall(r"(?m)^commit (\w+)\n(\w*)\0(.*)$", listing.decode(errors="replace"))
    files = _list_changed_files(root, prefix, (commit for commit, _, _ in rows))
    return [
        Commit(commit, parent or None, subject[:_MAX_SUBJECT_LENGTH], tuple(files.get(commit, ())))
        for commit, parent, subject in rows
    ]


def _list_changed_files(root: Path, prefix: str, commits: Iterable[str]) -> dict[str, list[ChangedFile]]:
    output = git.run_git(
        *("diff-tree", "--stdin", "-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv"),
        *("--find-renames", "-l100", f"--relative={prefix}", "--", "*.java"),
        directory=root,
        stdin="".join(f"{commit}\n" for commit in commits).encode(),
        allow_network=False,
    )
    files_by_commit: dict[str, list[ChangedFile]] = {}
    files: list[ChangedFile] = []
    fields = iter(os.fsdecode(output).split("\0"))
    for field in fields:
        if not field.startswith(":"):
            files = files_by_commit.setdefault(field, [])
            continue
        old_path = next(fields)
        new_path = next(fields) if field.rpartition(" ")[2].startswith("R") else old_path
        match = _MODIFIED_FILE.fullmatch(field) or _ADDED_FILE.fullmatch(field)
        if match and match[1] != match[2] and is_project_file(old_path) and is_project_file(new_path):
            files.append(ChangedFile(old_path, new_path, match[1] if match[1].strip("0") else None, match[2]))
    return files_by_commit


def read_blobs(root: str, blob_ids: Iterable[str]) -> dict[str, bytes]:
    """Return the content of each blob. Raises InputError if one is absent, as in a partial clone."""
    if not (unique_ids := list(dict.fromkeys(blob_ids))):
        return {}
    request = "".join(f"{blob_id}\n" for blob_id in unique_ids).encode()
    output = git.run_git("cat-file", "--batch", directory=Path(root), stdin=request, allow_network=False)
    contents, offset = {}, 0
    for blob_id in unique_ids:
        start = output.index(b"\n", offset) + 1
        if not (size := output[offset:start].split()[-1]).isdigit():
            raise InputError(f"the repository lacks the git object {blob_id}")
        contents[blob_id], offset = output[start : start + int(size)], start + int(size) + 1
    return contents
