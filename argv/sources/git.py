"""Commits from git repositories. Files are read as objects, so no hook, filter or submodule ever runs."""

import os
import re
import resource
import signal
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from argv.core.errors import SetupError
from argv.sources.downloads import create_size_error, download_cached, should_extract, write_extracted_file
from argv.sources.errors import (
    DOWNLOAD_FAILED,
    NO_SUCH_REF,
    REPOSITORY_EMPTY,
    REPOSITORY_NOT_FOUND,
    PermanentSourceError,
    TransientSourceError,
    retry_transient_errors,
)
from argv.sources.source_spec import GIT_PROTOCOLS, SourceSpec, strip_credentials

TIMEOUT_SECONDS = 1800  # per command; a stalled transfer ends much sooner

_SHA256_HEX_LENGTH = 64
_CONFIG = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "fetch.recurseSubmodules": "false",
    "fetch.unpackLimit": "1",  # one pack file, whose size can be capped
    "gc.auto": "0",
    "maintenance.auto": "false",
    "http.lowSpeedLimit": "100",
    "http.lowSpeedTime": "60",
}
_EXCLUDED_VARIABLES = re.compile(
    r"GITHUB_TOKEN|GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|TRACE\w*|CURL_VERBOSE|\w*OBJECT_DIRECTOR\w+)"
)
_TRANSIENT_ERROR_PATTERN = re.compile(
    r"error: (5\d\d|429)|HTTP (5\d\d|429)|early EOF|timed out|too slow|reset by peer|Empty reply|RPC failed"
)
_NOT_FOUND_PATTERN = re.compile(
    r"not found|not appear to be a git|could not read Username|Authentication failed|error: 40[134]"
)


def run_git(
    *arguments: str,
    directory: Path | None = None,
    timeout: float = TIMEOUT_SECONDS,
    max_bytes: int | None = None,
    stdin: bytes = b"",
    stdout: IO[bytes] | int = subprocess.PIPE,
    allow_network: bool = True,
) -> bytes:
    """Run git and return its standard output. `max_bytes` limits the size of each file that it writes."""
    options = [argument for key, value in _CONFIG.items() for argument in ("-c", f"{key}={value}")]
    try:
        process = subprocess.Popen(
            ["git", *options, *arguments],
            cwd=directory or os.sep,
            env=_build_environment(allow_network),
            stdin=subprocess.PIPE,
            stdout=stdout,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=partial(_limit_file_size, max_bytes) if max_bytes else None,
        )
    except FileNotFoundError as error:
        raise SetupError("git is not installed, and is needed for git URLs") from error
    output, stderr = _wait_for_process(process, stdin, timeout)
    if process.returncode == 0:
        return output or b""
    if max_bytes and directory and any(file.stat().st_size >= max_bytes for file in directory.rglob("*")):
        raise create_size_error(max_bytes)
    raise _classify_error(stderr.decode(errors="replace"))


def resolve_commit(source_spec: SourceSpec, timeout: float = 120) -> str:
    """Return the commit of the branch or tag of `source_spec`, or else of its default branch."""
    ref = source_spec.ref
    if ref and re.fullmatch(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}", ref):
        return ref.lower()
    names = [f"refs/tags/{ref}^{{}}", f"refs/tags/{ref}", f"refs/heads/{ref}", ref] if ref else []
    names = names or ["HEAD", "refs/heads/main", "refs/heads/master"]
    listing = run_git(
        "ls-remote", "--", source_spec.authenticated_url or source_spec.location, *names, timeout=timeout
    )
    commits = {name: commit for commit, name in re.findall(r"(\w+)\t(\S+)", listing.decode(errors="replace"))}
    if commit := next((commits[name] for name in names if name in commits), None):
        return str(commit)
    raise (
        PermanentSourceError(NO_SUCH_REF, f"{ref}; a commit needs its full hash")
        if ref
        else PermanentSourceError(REPOSITORY_EMPTY)
    )


def init_repository(directory: Path, commit: str, *options: str) -> None:
    """Create an empty repository in the object format of `commit`, regardless of the user's default."""
    object_format = "sha256" if len(commit) == _SHA256_HEX_LENGTH else "sha1"
    run_git(
        "init", "--quiet", "--template=", f"--object-format={object_format}", *options, directory=directory
    )


def download_commit(source_spec: SourceSpec, commit: str, max_bytes: int) -> Path:
    """Return the directory that holds the Java and license files of `commit`."""

    def fetch_tree(scratch: Path, tree: Path) -> None:
        init_repository(scratch, commit, "--bare")
        fetch_commit(source_spec.authenticated_url or source_spec.location, commit, scratch, max_bytes)
        _extract_files(scratch, commit, tree, max_bytes)

    return retry_transient_errors(
        source_spec.location, lambda: download_cached(f"git-{commit}", max_bytes, fetch_tree)
    )


def fetch_commit(url: str, commit: str, repository: Path, max_bytes: int, depth: int = 1) -> None:
    try:
        run_git(
            "fetch",
            "--quiet",
            "--no-tags",
            f"--depth={depth}",
            "--",
            url,
            commit,
            directory=repository,
            max_bytes=max_bytes,
        )
    except PermanentSourceError as error:
        if not re.search("unadvertised|shallow", str(error)):
            raise
        # Old servers and static HTTP servers serve only whole branches.
        branches = "+refs/heads/*:refs/heads/*"
        run_git("fetch", "--quiet", "--tags", "--", url, branches, directory=repository, max_bytes=max_bytes)


def parse_tree_listing(listing: bytes) -> list[tuple[str, int, str]]:
    """Return the blob ID, size and path of each Java and license file in the output of `ls-tree --long`."""
    blobs = re.findall(r"(?<![^\0])100\d+ blob (\w+) +(\d+)\t([^\0]+)", os.fsdecode(listing))
    return [(blob, int(size), path) for blob, size, path in blobs if should_extract(path, int(size))]


def _extract_files(repository: Path, commit: str, tree: Path, max_bytes: int) -> None:
    with (repository / "listing").open("w+b") as listing:
        run_git(
            "ls-tree", "-r", "-z", "--long", commit, directory=repository, max_bytes=max_bytes, stdout=listing
        )
        listing.seek(0)
        selected_blobs = parse_tree_listing(listing.read())
    if sum(size for _, size, _ in selected_blobs) > max_bytes:
        raise create_size_error(max_bytes)
    with (repository / "contents").open("w+b") as contents:
        request = "".join(f"{blob}\n" for blob, _, _ in selected_blobs).encode()
        run_git("cat-file", "--batch", directory=repository, stdin=request, stdout=contents)
        contents.seek(0)
        for _, size, path in selected_blobs:
            contents.readline()
            write_extracted_file(tree, path, contents.read(size + 1)[:-1])


def _build_environment(allow_network: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not _EXCLUDED_VARIABLES.fullmatch(name)}
    protocols = ":".join(GIT_PROTOCOLS) if allow_network else ""
    fixed = {"GIT_ALLOW_PROTOCOL": protocols, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    return inherited | fixed


def _limit_file_size(max_bytes: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    if soft == resource.RLIM_INFINITY or soft > max_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, hard))


def _wait_for_process(
    process: subprocess.Popen[bytes], stdin: bytes, timeout: float
) -> tuple[bytes | None, bytes]:
    try:
        return process.communicate(stdin, timeout)
    except subprocess.TimeoutExpired:
        raise TransientSourceError(f"git timed out after {timeout:.0f} s") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


def _classify_error(stderr: str) -> Exception:
    """Map git's `stderr` to an exception.

    Server messages are omitted because they may contain credentials.
    """
    client_lines = [line for line in stderr.splitlines() if line.startswith(("fatal: ", "error: ", "ssh: "))]
    cause = strip_credentials(client_lines[0].partition(": ")[2])[:300] if client_lines else "git failed"
    if re.search("No space left|quota exceeded|died of signal 25", stderr):
        return SetupError("the disk that holds argv's cache is full; free some space or set ARGV_CACHE")
    if re.search("not our ref|not a tree object|couldn't find remote ref", stderr):
        return PermanentSourceError(NO_SUCH_REF)
    if _TRANSIENT_ERROR_PATTERN.search(stderr):
        return TransientSourceError(cause)
    return PermanentSourceError(
        REPOSITORY_NOT_FOUND if _NOT_FOUND_PATTERN.search(stderr) else DOWNLOAD_FAILED, cause
    )
