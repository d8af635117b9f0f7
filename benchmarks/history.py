"""Regression tasks from real commits and from EqBench's pairs.

    python benchmarks/history.py commits REPOSITORY [--max-commits N] [--all-methods]
    python benchmarks/history.py pairs EQBENCH {Eq,Neq} [--count N]

EQBENCH is a checkout of shrBadihi/EqBench. Both print their figures so far after each step.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from measure import read_machine_cpu_seconds

from argv import api

COMMITS_PER_STEP = 250


def measure_commits(arguments, output_directory, read_seconds):
    """Each step reads more commits, and resumes from the journal of the last."""
    start, unsafe_commits = read_seconds(), set()
    for limit in range(COMMITS_PER_STEP, arguments.max_commits + COMMITS_PER_STEP, COMMITS_PER_STEP):
        result = api.history(
            arguments.repository, output_directory, max_commits=min(limit, arguments.max_commits),
            fixes_only=True, static_only=not arguments.all_methods, jobs=1, jbmc=False,
        )  # fmt: skip
        for report in result.methods:
            if report.difference and report.lineage.commit not in unsafe_commits:
                unsafe_commits.add(report.lineage.commit)
                print(f"  {report.lineage.commit[:12]} {report.lineage.change}: {report.difference}")
        counts = {stage.name: stage.reached for stage in result.funnel}
        print(
            f"{counts['commits']} commits; {counts['commits that change a method']} fixes compared; "
            f"{len(unsafe_commits)} gave an unsafe task; {read_seconds() - start:.0f} CPU s",
            flush=True,
        )
        if counts["commits"] < limit:
            break


def measure_pairs(arguments, output_directory, read_seconds):
    """The order is random, so that any prefix is a sample."""
    pairs = sorted(
        file.parent for file in arguments.eqbench.glob(f"benchmarks/*/*/{arguments.label}/oldV.java")
    )
    random.Random(0).shuffle(pairs)
    start, counts = read_seconds(), Counter()
    for index, pair in enumerate(pairs[: arguments.count]):
        result = api.compare(pair / "oldV.java", pair / "newV.java", output_directory / str(index), jobs=1)
        statuses = {report.status for report in result.methods}
        status = next((name for name in ("differs", "agrees") if name in statuses), "undecided")
        counts[status] += 1
        details = [report.difference or report.reason or report.status for report in result.methods]
        print(f"  {pair.parent.parent.name}/{pair.parent.name} {status}: {details}")
        print(
            f"{index + 1} of {len(pairs)} pairs: {dict(counts)}; {read_seconds() - start:.0f} CPU s",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--out", type=Path, help="keep the tasks in this directory")
    parser.add_argument(
        "--cpuacct", type=Path, help="this process's cpuacct.usage, if the machine is not idle"
    )
    commands = parser.add_subparsers(required=True)
    commits = commands.add_parser("commits")
    commits.add_argument("repository")
    commits.add_argument("--max-commits", type=int, default=20_000)
    commits.add_argument("--all-methods", action="store_true", help="not only static methods over scalars")
    commits.set_defaults(measure=measure_commits)
    pairs = commands.add_parser("pairs")
    pairs.add_argument("eqbench", type=Path)
    pairs.add_argument("label", choices=("Eq", "Neq"))
    pairs.add_argument("--count", type=int)
    pairs.set_defaults(measure=measure_pairs)
    arguments = parser.parse_args()

    def read_seconds():
        return int(arguments.cpuacct.read_text()) / 1e9 if arguments.cpuacct else read_machine_cpu_seconds()

    with tempfile.TemporaryDirectory() as scratch:
        arguments.measure(arguments, arguments.out or Path(scratch), read_seconds)


if __name__ == "__main__":
    main()
