"""What the projects' tests and Javadoc contribute to tasks.

python benchmarks/authors.py tasks OUT
python benchmarks/authors.py throws CANDIDATES BASELINE [--sample N]

OUT is the output of `argv run`. CANDIDATES is that of `argv generate`, and BASELINE is the same for copies
of the projects without their tests. `throws` samples the candidates that both have.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from argv.bounds.execution_profile import profile_candidate
from argv.core.outcome import Skipped
from argv.java.program import MAIN
from argv.java.syntax import parse
from argv.labeling.settings import resolve_engine_settings
from argv.tasks.evidence import read_evidence
from argv.tasks.reader import find_definitions, read_task
from argv.workflow.manual_edits import read_record_for_labeling

PATHS = 500  # bounds do not affect whether every run throws
SOURCE_PREFIXES = {"test": "generalized from", "Javadoc": "stated by the Javadoc"}


def print_author_fraction(out):
    tasks = [read_evidence(read_task(path)) for path in find_definitions(out)]
    stated = [task for task in tasks if task.quality and task.quality.has_author_property]
    print(f"tasks with an author's property: {len(stated)} of {len(tasks)} ({len(stated) / len(tasks):.0%})")
    for name, prefix in SOURCE_PREFIXES.items():
        count = sum(any(a.source.startswith(prefix) for a in task.assertions) for task in stated)
        print(f"{count:6}  from a {name}")
    print(f"possible bugs: {len(list(Path(out).glob('possible-bugs/*.md')))}")


def throws_in_every_run(path, engine):
    record = read_record_for_labeling(read_task(path))
    root = parse(record.program.files[MAIN])
    outcome = profile_candidate(record.program, root, engine, PATHS, record.metadata.examples)
    return isinstance(outcome, Skipped) and outcome.reason == "every run throws"


def print_throw_counts(candidates, baseline, sample_size):
    with_tests, without_tests = (
        {Path(path).stem: path for path in find_definitions(directory)}
        for directory in (candidates, baseline)
    )
    names = sorted(with_tests.keys() & without_tests.keys())
    sample, engine = random.Random(1).sample(names, min(sample_size, len(names))), resolve_engine_settings()
    counts = Counter(
        (throws_in_every_run(without_tests[name], engine), throws_in_every_run(with_tests[name], engine))
        for name in sample
    )
    print(f"every run throws, of {len(sample)} candidates:")
    print(f"{counts[True, True] + counts[True, False]:6}  without tests")
    print(f"{counts[True, True] + counts[False, True]:6}  with tests, of which {counts[False, True]} are new")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("tasks").add_argument("out")
    throws = commands.add_parser("throws")
    throws.add_argument("candidates")
    throws.add_argument("baseline")
    throws.add_argument("--sample", type=int, default=200)
    arguments = parser.parse_args()
    if arguments.command == "tasks":
        print_author_fraction(arguments.out)
    else:
        print_throw_counts(arguments.candidates, arguments.baseline, arguments.sample)


if __name__ == "__main__":
    main()
