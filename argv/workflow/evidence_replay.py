"""Replay of stored evidence, for the commands that copy verdicts which they did not decide."""

from collections.abc import Sequence

from msgspec import Struct

from argv.core.outcome import Skipped
from argv.execution.runner import Runner
from argv.java.program import Program
from argv.tasks.records import Evidence, Property, TaskRecord
from argv.verdicts.replay import recheck_evidence
from argv.verdicts.runs import EngineSettings
from argv.verdicts.session import create_session

# More than labeling allows, so that evidence made with larger budgets can be checked too.
_RUN_FUEL, _EXHAUSTION_FUEL = 50_000_000, 20_000_000_000


class ReplayJob(Struct, frozen=True):
    program: Program
    verdicts: dict[Property, Evidence]
    settings: EngineSettings


def create_replay_settings(seed: int, sandbox: bool) -> EngineSettings:
    return EngineSettings(seed, fuel=_RUN_FUEL, exhaustion_fuel=_EXHAUSTION_FUEL, sandboxed=sandbox)


def find_replay_failures(
    tasks: Sequence[TaskRecord], settings: EngineSettings, runner: Runner
) -> list[dict[Property, str]]:
    """Return, for each task, the reason for each verdict that its evidence does not establish."""
    jobs = [ReplayJob(task.program, task.metadata.verdicts, settings) for task in tasks]
    outcomes = runner.map(replay_verdicts, jobs, result_type=dict[Property, str], title="Replaying evidence")
    return [
        dict.fromkeys(job.verdicts, f"{outcome.reason}: {outcome.summarize_detail()}")
        if isinstance(outcome, Skipped)
        else outcome
        for job, outcome in zip(jobs, outcomes, strict=True)
    ]


def replay_verdicts(job: ReplayJob) -> dict[Property, str]:
    session = create_session(job.program, job.settings)
    results = {
        name: recheck_evidence(job.program, session, name, evidence)
        for name, evidence in job.verdicts.items()
    }
    return {name: result.detail for name, result in results.items() if not result.holds}
