"""`argv replay`: whether a task's evidence still shows its verdicts."""

from collections.abc import Iterator

from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import StrPath
from argv.core.outcome import DEFAULT_SEED
from argv.tasks.evidence import EvidenceFile, read_evidence
from argv.tasks.reader import Task, find_tasks
from argv.tasks.records import PROPERTIES, Evidence, EvidenceKind, Input, Property
from argv.tasks.verifier_files import find_edited_verifier_files
from argv.verdicts.replay import RecheckResult, recheck_evidence
from argv.verdicts.reproducer import build_reproducer
from argv.verdicts.runs import EngineSettings
from argv.verdicts.session import create_session
from argv.workflow.evidence_replay import create_replay_settings


class PropertyCheck(Struct, frozen=True):
    """One property. `inputs` to `reproducer` are those of a counterexample; `sites` read the inputs."""

    property: Property
    expected: bool | None
    by: EvidenceKind | None
    holds: bool
    detail: str
    inputs: tuple[Input, ...] | None = None
    sites: tuple[str, ...] = ()
    failure: str | None = None
    frames: tuple[str, ...] = ()
    reproducer: str | None = None


class ReplayResult(Struct, frozen=True):
    """`edited`: the sources differ from those that the evidence was made for, so none of it holds.

    `edited_verifier_files` lists the non-standard copies of `Verifier` and `ObjectFactory` among them.
    """

    task: str
    holds: bool
    edited: bool
    checks: list[PropertyCheck]
    edited_verifier_files: tuple[str, ...] = ()


def replay(task: StrPath, *, seed: int = DEFAULT_SEED, sandbox: bool = True) -> ReplayResult:
    """Check the evidence of one task again, against its text and its expected verdicts as they are now."""
    source_task, *others = find_tasks(task)
    if others:
        raise InputError(
            f"{task}: holds {len(others) + 1:,} tasks; name one, or check them with `argv audit`"
        )
    if (stored := read_evidence(source_task)) is None:
        raise InputError(
            f"{source_task.path}: no evidence/{source_task.name}.json above it; `argv audit` needs none"
        )
    verifier_files = tuple(map(source_task.format_source_path, find_edited_verifier_files(source_task)))
    if verifier_files or stored.sha256 != source_task.read_program().compute_sha256():
        return ReplayResult(source_task.path, False, True, [], verifier_files)
    if not stored.verdicts and not source_task.expected:
        raise InputError(
            f"{source_task.path}: a candidate, with no verdict to replay; `argv label` finishes it"
        )
    checks = list(_check_properties(source_task, stored, create_replay_settings(seed, sandbox)))
    return ReplayResult(source_task.path, all(check.holds for check in checks), False, checks)


def _check_properties(task: Task, stored: EvidenceFile, settings: EngineSettings) -> Iterator[PropertyCheck]:
    program = task.read_program()
    session = create_session(program, settings)
    for name in PROPERTIES:
        expected, evidence = task.expected.get(name), stored.verdicts.get(name)
        if evidence is None:
            if expected is not None:
                yield PropertyCheck(name, expected, None, False, "there is no evidence for this verdict")
        elif expected is not None and expected != evidence.verdict:
            yield PropertyCheck(
                name, expected, evidence.by, False, "the evidence is for the opposite verdict"
            )
        else:
            yield _build_check(task, name, evidence, recheck_evidence(program, session, name, evidence))


def _build_check(task: Task, name: Property, evidence: Evidence, result: RecheckResult) -> PropertyCheck:
    head = (name, task.expected.get(name), evidence.by, result.holds, result.detail, evidence.inputs)
    if (run := result.run) is None:
        return PropertyCheck(*head)
    script = build_reproducer(
        evidence.inputs or (), map(task.format_source_path, task.find_sources().values())
    )
    return PropertyCheck(*head, run.sites, run.exception_text, run.frames, script)
