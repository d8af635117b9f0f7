"""`argv score`: metrics from BenchExec result files."""

import logging
from collections.abc import Iterable, Mapping

from argv.benchexec.results import VerifierRun
from argv.benchexec.scores import Scores, score_sets
from argv.benchexec.sets import read_sets
from argv.core.files import StrPath, to_path_list
lazy from argv.benchexec.score_directory import publish_scores
lazy from argv.execution.output import OutputDirectory
lazy from argv.report.page import with_verifier_results

log = logging.getLogger(__name__)


def score(
    results: StrPath | Iterable[StrPath] | Mapping[str, StrPath], *, out: StrPath | None = None
) -> Scores:
    """Score result files and directories, each given as `PATH` or `NAME=PATH`, or as a dict by name.

    With `out`, the tables are also written to `out/scores/`. Scores of other result files that are there
    move to `out/scores/earlier-<n>/`.
    """
    if isinstance(results, Mapping):
        results = [f"{name}={path}" for name, paths in results.items() for path in to_path_list(paths)]
    sets = read_sets(to_path_list(results))
    scores = score_sets(sets)
    if out is not None:
        write_scores(scores, [run for runs in sets.values() for run in runs], out)
    return scores


def write_scores(scores: Scores, runs: Iterable[VerifierRun], out: StrPath) -> None:
    """Write the `scores` of `runs` to `out/scores/`, and show the tables in the report if `out` has one."""
    with OutputDirectory(out, "score") as output:
        publish_scores(output, scores, runs)
        if (report := output.path / "report.html").is_file():
            page = with_verifier_results(report.read_bytes().decode(errors="replace"), output.path)
            if not output.update_file(report.name, page):
                log.warning("%s was edited, so the scores were not added to it.", report)
