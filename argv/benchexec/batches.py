"""Stored results of `argv verify`: one directory for each BenchExec invocation, with its metadata."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from argv.benchexec.definitions import ResourceLimits, VerificationJob
from argv.benchexec.execution import run_benchexec
from argv.benchexec.results import SUFFIXES, VerifierRun, read_runs
from argv.benchexec.verifiers import Verifier
from argv.core.errors import InputError
from argv.core.files import find_files, format_json, read_bytes, read_versioned_json, write_atomically

FORMAT = 1

_METADATA_FILE = "batch.json"


class _BatchMetadata(Struct):
    """A run is reused only if its verifier, its limits and its task are unchanged."""

    format: int
    setup: str
    tasks: dict[str, str]


class BatchStore:
    def __init__(
        self, directory: Path, verifier: Verifier, resources: ResourceLimits, jobs: Sequence[VerificationJob]
    ) -> None:
        self._directory, self._verifier, self._resources, self._jobs = directory, verifier, resources, jobs
        setup = hashlib.sha256(
            msgspec.json.encode([verifier.module, verifier.options, verifier.fingerprint, resources])
        )
        self._metadata = _BatchMetadata(
            FORMAT, setup.hexdigest(), {job.task.location: _compute_fingerprint(job) for job in jobs}
        )

    def get_finished_runs(self) -> list[VerifierRun]:
        requested = {(job.task.location, job.property_file): job.property for job in self._jobs}
        by_stem = {(task, Path(file).stem): property for (task, file), property in requested.items()}
        by_stem |= {(task, property): property for (task, _), property in requested.items()}
        return [
            msgspec.structs.replace(run, property=by_stem[run.location, run.property])
            for run in self._find_reusable_runs()
            if run.status and (run.location, run.property) in by_stem
        ]

    def get_missing_jobs(self) -> list[VerificationJob]:
        finished_keys = {(run.location, run.property) for run in self.get_finished_runs()}
        return [job for job in self._jobs if (job.task.location, job.property) not in finished_keys]

    def run_jobs(self, jobs: Sequence[VerificationJob], parallel: int, sandboxed: bool) -> None:
        names = (self._directory / f"{self._verifier.name}-{number}" for number in itertools.count(1))
        batch_directory = next(name for name in names if not name.exists())
        write_atomically(batch_directory / _METADATA_FILE, format_json(self._metadata))
        label = f"Running {self._verifier.name}"
        run_benchexec(
            self._verifier,
            jobs,
            self._resources,
            batch_directory,
            parallel=parallel,
            sandboxed=sandboxed,
            label=label,
        )

    def _find_reusable_runs(self) -> Iterator[VerifierRun]:
        for path in sorted(self._directory.glob(f"{self._verifier.name}-*/{_METADATA_FILE}")):
            metadata = read_versioned_json(path, _BatchMetadata, FORMAT)
            if metadata.setup == self._metadata.setup:
                runs = read_complete_runs(path.parent)
                yield from (
                    r for r in runs if metadata.tasks.get(r.location) == self._metadata.tasks.get(r.location)
                )


def read_complete_runs(batch_directory: Path) -> Iterator[VerifierRun]:
    """What a crash cut short is simply run again."""
    for file in find_files(batch_directory, *SUFFIXES):
        try:
            yield from read_runs(file) if file.parent == batch_directory else ()
        except InputError:
            continue


def _compute_fingerprint(job: VerificationJob) -> str:
    files = [job.task.definition, *job.task.find_sources().values()]
    return hashlib.sha256(b"\0".join(map(read_bytes, files))).hexdigest()
