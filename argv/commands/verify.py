"""`argv verify`: real verifiers on tasks, under BenchExec."""

import logging
import math
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from argv.benchexec.batches import BatchStore, read_complete_runs
from argv.benchexec.definitions import PRESETS, ResourceLimits, VerificationJob, create_jobs
from argv.benchexec.results import VerifierRun
from argv.benchexec.scores import Scores, score_sets
from argv.benchexec.sets import ALL
from argv.benchexec.smoke_test import run_smoke_test
from argv.benchexec.verifiers import find_verifiers
from argv.commands.score import write_scores
from argv.core.errors import InputError, SetupError, require_at_least
from argv.core.files import StrPath, to_path_list
from argv.execution.output import OutputDirectory
from argv.tasks.reader import find_tasks
from argv.tasks.records import PROPERTIES

log = logging.getLogger(__name__)

RESULTS = "results"


def verify(
    tasks: StrPath | Iterable[StrPath],
    out: StrPath,
    tools: str | Iterable[str] = ("jbmc",),
    *,
    options: str | Iterable[str] = (),
    properties: str | Iterable[str] = PROPERTIES,
    preset: str = "study",
    seconds: int | None = None,
    gigabytes: float | None = None,
    cores: int | None = None,
    wall_time: bool = False,
    jobs: int = 1,
    exclude: Iterable[str] = (),
    sandbox: bool = True,
) -> Scores:
    """Run each tool, given as `NAME` or `NAME=DIRECTORY`, on each labelled property, and score the answers.

    Results go to `out/results/`. Runs that are already there, with the same limits, are not repeated.
    Before any run, each tool must decide a trivial task.
    The result covers these tasks and tools; `out/scores/` also covers the other runs in `out`.
    """
    require_at_least("jobs", jobs, 1)
    resources = _resolve_resources(preset, seconds, gigabytes, cores, wall_time)
    verifier_jobs = _build_jobs(tasks, exclude, to_path_list(properties))
    runs: list[VerifierRun] = []
    with OutputDirectory(out, "verify") as output:
        verifiers = find_verifiers(to_path_list(tools), to_path_list(options))
        output.publish_files({})  # marks the directory as an output directory of argv
        stores = [BatchStore(output.path.resolve() / RESULTS, v, resources, verifier_jobs) for v in verifiers]
        for verifier, batches in zip(verifiers, stores, strict=True):
            if missing := batches.get_missing_jobs():
                log_directory = output.state_directory / "smoke-test"
                run_smoke_test(verifier, missing[0].property, resources, log_directory, sandbox)
        for batches in stores:
            runs += _run_missing_jobs(batches, len(verifier_jobs), jobs, sandbox)
        other_runs = _read_other_runs(output.path.resolve() / RESULTS, runs)
    scores = score_sets({ALL: runs})
    all_runs = [*other_runs, *runs]
    write_scores(score_sets({ALL: all_runs}) if other_runs else scores, all_runs, out)
    return scores


def _read_other_runs(results_directory: Path, runs: list[VerifierRun]) -> list[VerifierRun]:
    """Return the finished runs of earlier invocations on other tools, tasks or properties than `runs`."""
    keys = {(run.setup.tool, run.location, run.property) for run in runs}
    return [
        run
        for batch_directory in sorted(results_directory.glob("*/"))
        for run in read_complete_runs(batch_directory)
        if run.status and (run.setup.tool, run.location, run.property) not in keys
    ]


def _resolve_resources(
    preset: str, seconds: int | None, gigabytes: float | None, cores: int | None, wall_time: bool
) -> ResourceLimits:
    if (base := PRESETS.get(preset.lower())) is None:
        raise InputError(f"the preset must be {' or '.join(PRESETS)}, not '{preset}'")
    if wall_time and (gigabytes, cores) != (None, None):
        raise InputError("with --wall-time, neither memory nor cores can be limited")
    limits = {"seconds": (seconds, 1), "gigabytes": (gigabytes, 0.01), "cores": (cores, 1)}
    for name, (value, minimum) in limits.items():
        if value is not None:
            require_at_least(name, value, minimum)
            if not math.isfinite(value):
                raise InputError(f"{name} must be a finite number")
            base = replace(base, **{name: value})
    return replace(base, wall_time=wall_time)


def _build_jobs(
    paths: StrPath | Iterable[StrPath], exclude: Iterable[str], names: list[str]
) -> list[VerificationJob]:
    names = [name.strip().lower() for name in names]
    if unknown := [name for name in names if name not in PROPERTIES]:
        raise InputError(f"the property must be {' or '.join(PROPERTIES)}, not '{unknown[0]}'")
    tasks = find_tasks(paths, exclude)
    if not (verifier_jobs := create_jobs(tasks, [name for name in PROPERTIES if name in names])):
        raise InputError(
            f"none of the tasks has an expected verdict for {' or '.join(names)}; see `argv label`"
        )
    if unlabeled_count := len(tasks) - len({job.task.location for job in verifier_jobs}):
        log.info("Tasks skipped because they have no expected verdict: %d.", unlabeled_count)
    return verifier_jobs


def _run_missing_jobs(batches: BatchStore, total: int, jobs: int, sandbox: bool) -> list[VerifierRun]:
    missing = batches.get_missing_jobs()
    if len(missing) < total:
        log.info("%d of %d runs are already there.", total - len(missing), total)
    if missing:
        batches.run_jobs(missing, jobs, sandbox)
    if missing := batches.get_missing_jobs():
        first = missing[0]
        raise SetupError(
            f"BenchExec gave no result for {len(missing)} of {total} runs, such as {first.task.path} "
            f"with {first.property}; see benchexec.log below {RESULTS}/"
        )
    return batches.get_finished_runs()
