"""Evidence files: `OUT/evidence/<Task>.json`."""

from pathlib import Path
from typing import Protocol

from msgspec.structs import asdict

from argv import __version__
from argv.core.files import format_json, read_versioned_json
from argv.tasks.records import TaskMetadata, TaskRecord

FORMAT = 1
EVIDENCE_DIRECTORY = "evidence"

_MAX_DEPTH = 4


class EvidenceFile(TaskMetadata, frozen=True, kw_only=True):
    """`task` is the definition's path relative to OUT; `sha256` is the digest of the
    sources at write time.
    """

    format: int
    task: str
    sha256: str

    def to_metadata(self) -> TaskMetadata:
        return TaskMetadata(**{name: getattr(self, name) for name in TaskMetadata.__struct_fields__})


class _HasDefinition(Protocol):
    @property
    def definition(self) -> Path: ...


def format_evidence(record: TaskRecord, task: str) -> str:
    header = {"format": FORMAT, "task": task, "sha256": record.program.compute_sha256()}
    metadata = {name: value for name, value in asdict(record.metadata).items() if value or name == "verdicts"}
    tools = {"argv": __version__, **record.metadata.tools}
    return format_json({**header, "tools": tools, "origin": None, **metadata} | {"tools": tools})


def find_evidence_path(task: _HasDefinition) -> Path | None:
    definition = task.definition
    candidate_paths = (
        root / EVIDENCE_DIRECTORY / f"{definition.stem}.json" for root in definition.parents[:_MAX_DEPTH]
    )
    return next((path for path in candidate_paths if path.is_file()), None)


def read_evidence(task: _HasDefinition) -> EvidenceFile | None:
    if (path := find_evidence_path(task)) is None:
        return None
    return read_versioned_json(path, EvidenceFile, FORMAT)
