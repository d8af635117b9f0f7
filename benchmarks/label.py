"""How many candidates `argv label` finishes, with which verdicts, and at what cost.

python benchmarks/label.py CANDIDATES [--sample N] [--seed S] [-o OUT]

CANDIDATES is the output of `argv generate`. With -o the finished tasks are kept, to be read.
"""

import argparse
import random
import tempfile
from collections import Counter

from measure import read_cpu_seconds

from argv import api
from argv.java.service import close_services
from argv.tasks.reader import find_definitions


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("candidates")
    parser.add_argument("--sample", type=int, help="label only this many, chosen at random")
    parser.add_argument("--seed", type=int, default=1, help="of that choice")
    parser.add_argument("-o", "--out")
    arguments = parser.parse_args()
    paths = find_definitions(arguments.candidates)
    chosen = random.Random(arguments.seed).sample(paths, min(arguments.sample or len(paths), len(paths)))
    with tempfile.TemporaryDirectory() as scratch:
        start = read_cpu_seconds()
        result = api.label(chosen, arguments.out or scratch)
        close_services()
        seconds = read_cpu_seconds() - start
    print_report(result, len(chosen), len(paths), seconds)


def print_report(result, tried, existing, seconds):
    finished = len(result.tasks)
    print(f"finished {finished} of {tried} candidates ({finished / tried:.0%}); there are {existing}")
    asserted = [task.verdicts["valid-assert"] for task in result.tasks if "valid-assert" in task.verdicts]
    unsafe = sum(not evidence.verdict for evidence in asserted)
    print(f"with a verdict for valid-assert: {len(asserted)} ({len(asserted) / tried:.0%} of the candidates)")
    print(f"unsafe for valid-assert: {unsafe} ({unsafe / max(finished, 1):.0%} of the finished tasks)")
    print(f"CPU: {seconds / tried:.2f} s a candidate, {seconds / max(finished, 1):.2f} s a finished task")
    print(f"assertions a task: {sum(len(task.assertions) for task in result.tasks) / max(finished, 1):.2f}")
    verdicts = Counter(
        f"{name} {str(evidence.verdict).lower()} by {evidence.by}"
        for task in result.tasks
        for name, evidence in task.verdicts.items()
    )
    for line, count in [*sorted(verdicts.items()), *result.funnel[-1].stopped.items()]:
        print(f"{count:6}  {line}")


if __name__ == "__main__":
    main()
