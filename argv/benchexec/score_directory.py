"""`OUT/scores/`. New scores replace earlier ones only if they cover the same result files."""

import itertools
import logging
import os
from collections.abc import Iterable

from msgspec import Struct

from argv.benchexec.results import VerifierRun
from argv.benchexec.scores import Scores
from argv.benchexec.tables import build_score_files
from argv.core.files import format_json, read_versioned_json, write_atomically
from argv.execution.output import OutputDirectory

log = logging.getLogger(__name__)

FORMAT = 1

_INPUTS_FILE = "scores/inputs.json"


class _ScoreInputs(Struct):
    """`result_files` are relative to the output directory."""

    format: int
    result_files: list[str]


def publish_scores(output: OutputDirectory, scores: Scores, runs: Iterable[VerifierRun]) -> None:
    root = output.path.resolve()
    result_files = sorted(os.path.relpath(file, root) for file in {run.result_file for run in runs})
    if _has_other_scores(output, result_files):
        _archive_scores(output)
    output.publish_files(
        build_score_files(scores) | {_INPUTS_FILE: format_json(_ScoreInputs(FORMAT, result_files))}
    )


def _has_other_scores(output: OutputDirectory, result_files: list[str]) -> bool:
    published_files = output.get_published_files()
    if _INPUTS_FILE not in published_files:  # version 0.3.0 recorded no inputs
        return bool(published_files)
    earlier_inputs = read_versioned_json(output.path / _INPUTS_FILE, _ScoreInputs, FORMAT)
    return not set(earlier_inputs.result_files) <= set(result_files)


def _archive_scores(output: OutputDirectory) -> None:
    """Copy the published files to a new directory, which no command changes afterwards."""
    candidates = (output.path / "scores" / f"earlier-{number}" for number in itertools.count(1))
    archive = next(directory for directory in candidates if not directory.exists())
    for file in (output.path / name for name in output.get_published_files()):
        write_atomically(archive / file.name, file.read_bytes())
    log.warning("The earlier scores, which may cover other result files, were moved to %s.", archive)
