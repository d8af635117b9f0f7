"""The MHE study's experiment: verifiers on a sample of the corpus and on random and selected tasks of ours.

    python benchmarks/verifiers.py -o OUT --corpus CORPUS --random POOL --selected TASKS --seconds 10

It can be interrupted and started again. It fails if a task of ours does not load.
"""

import argparse
import logging
import random
import sys
from pathlib import Path

from argv import api
from argv.cli.console import show_progress
from argv.cli.score import print_scores
from argv.core import progress
from argv.core.errors import ArgvError
from argv.core.outcome import DEFAULT_SEED
from argv.jbmc.driver import DOES_NOT_LOAD
from argv.tasks.reader import find_tasks
from argv.tasks.records import PROPERTIES

SETS = {
    "corpus": "the SV-COMP corpus",
    "random": "our tasks before selection, as `argv label` writes them",
    "selected": "the tasks that `argv run` selected",
}


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("-o", "--out", type=Path, required=True)
    for name, what in SETS.items():
        parser.add_argument(f"--{name}", nargs="+", metavar="TASKS", help=what)
        parser.add_argument(f"--{name}-size", type=int, metavar="N", help=f"instead of --size, for --{name}")
    parser.add_argument("--size", type=int, default=86, help="tasks drawn from each set (86)")
    parser.add_argument("--seed", type=int, default=DEFAULT_SEED)
    parser.add_argument("--tool", action="append", metavar="NAME[=FOLDER]", help="by default jbmc")
    parser.add_argument("--property", nargs="+", default=PROPERTIES, dest="properties", metavar="NAME")
    parser.add_argument("--seconds", type=int, help="CPU seconds a run (120)")
    parser.add_argument("--gigabytes", type=float, help="memory a run (4)")
    parser.add_argument("--cores", type=int, help="cores a run (2)")
    parser.add_argument("--wall-time", action="store_true", help="where there are no cgroups")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument("--format", default="table", choices=("table", "markdown", "latex", "csv", "json"))
    return parser.parse_args()


def sample_tasks(paths, size, seed, properties):
    tasks = sorted(task.location for task in find_tasks(paths) if task.expected.keys() & set(properties))
    random.Random(seed).shuffle(tasks)
    return sorted(tasks[:size])


def run_experiment(given):
    limits = {name: getattr(given, name) for name in ("seconds", "gigabytes", "cores", "wall_time", "jobs")}
    results = {}
    for name in filter(vars(given).get, SETS):
        size = getattr(given, f"{name}_size") or given.size
        tasks = sample_tasks(getattr(given, name), size, given.seed, given.properties)
        results[name] = given.out / f"{name}-{len(tasks)}-{given.seed}"
        api.verify(tasks, results[name], given.tool or "jbmc", properties=given.properties, **limits)
    return api.score(results, out=given.out / "comparison")


def main():
    given = parse_arguments()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    progress.display.set(show_progress)
    try:
        scores = run_experiment(given)
    except ArgvError as error:
        sys.exit(str(error))
    print_scores(scores, given.format)
    if any(DOES_NOT_LOAD in row.misses for row in scores.rows if row.set in ("random", "selected")):
        sys.exit("some of our tasks do not load")


if __name__ == "__main__":
    main()
