"""The cached SV-COMP corpus, used when the user specifies no checkout."""

import hashlib
import logging
import os
from pathlib import Path

from msgspec.structs import replace

from argv.core.cache import ensure_cached_directory
from argv.core.errors import InputError, SetupError
from argv.sources import git
from argv.sources.errors import NO_SUCH_REF, PermanentSourceError
from argv.sources.source_spec import SourceSpec, parse_git_spec

log = logging.getLogger(__name__)

CORPUS_URL = "https://gitlab.com/sosy-lab/benchmarking/sv-benchmarks.git"
CORPUS_TAG = "svcomp26"  # the revision of the bundled index
RESOLVE_TIMEOUT_SECONDS = 15


def ensure_default_corpus() -> Path:
    """Return a cached checkout of sv-benchmarks' `java/`. ARGV_CORPUS_URL overrides the repository."""
    source = os.environ.get("ARGV_CORPUS_URL") or f"{CORPUS_URL}#{CORPUS_TAG}"
    source_spec = parse_git_spec(source) or SourceSpec("git", Path(source).absolute().as_uri())
    key = hashlib.sha256(f"{source_spec!r} {CORPUS_TAG}".encode()).hexdigest()[:12]
    try:
        return ensure_cached_directory(
            f"corpus/sv-benchmarks-{key}", lambda directory: _clone_corpus(source_spec, directory)
        )
    except InputError as error:
        raise SetupError(
            f"cannot get the SV-COMP corpus from {source_spec!r}: {error}; "
            "pass --corpus with a checkout of sv-benchmarks, or set ARGV_CORPUS_URL"
        ) from error


def _clone_corpus(source_spec: SourceSpec, directory: Path) -> None:
    commit = _resolve_commit(source_spec)
    log.info("Cloning the Java tasks of %r into %s; this happens once", source_spec, directory)
    git.init_repository(directory, commit)
    info = directory / ".git" / "info"
    info.mkdir()
    (info / "attributes").write_text("* -filter -text -ident\n")
    (info / "sparse-checkout").write_text("/java/\n")
    # The remote URL is passed to each command, so that no credentials are stored.
    remote = ["-c", f"remote.origin.url={source_spec.authenticated_url or source_spec.location}"]
    git.run_git(
        *remote, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit, directory=directory
    )
    sparse = ["-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false"]
    git.run_git(*remote, *sparse, "checkout", "--quiet", "--detach", commit, directory=directory)
    if not (directory / "java").is_dir():
        raise InputError("it has no directory java/")


def _resolve_commit(source_spec: SourceSpec) -> str:
    """Resolve the ref of `source_spec`. Without a ref, use `CORPUS_TAG` if it exists, else the default
    branch.
    """
    try:
        return git.resolve_commit(
            replace(source_spec, ref=source_spec.ref or CORPUS_TAG), RESOLVE_TIMEOUT_SECONDS
        )
    except PermanentSourceError as error:
        if source_spec.ref or error.outcome.reason != NO_SUCH_REF:
            raise
        log.warning(
            "%r has no tag %s; its default branch is used, and may differ from the shipped index",
            source_spec,
            CORPUS_TAG,
        )
        return git.resolve_commit(source_spec, RESOLVE_TIMEOUT_SECONDS)
