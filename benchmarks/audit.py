"""How many of a corpus's labels `argv audit` reproduces or refutes, and at what cost.

python benchmarks/audit.py SV_BENCHMARKS/java [--effort X] [--no-jbmc] [--exclude GLOB] [--save FILE]

CPU time is that of the whole machine, so that it includes the sandbox. Run nothing else meanwhile.
"""

import argparse
from collections import Counter
from pathlib import Path

from measure import read_machine_cpu_seconds

from argv import api
from argv.core.files import format_json
from argv.java.service import close_services


def print_report(results, seconds):
    tasks = len({result.task for result in results})
    counts = Counter((result.expected, result.found) for result in results)
    unsafe = sum(not result.expected for result in results)
    print(f"{tasks:,} tasks, {seconds / tasks:.2f} CPU seconds each (target: at most 1.5)")
    print(f"false labels reproduced: {counts[False, False]} of {unsafe} (target: 725 of 740)")
    print(f"false labels called true: {counts[False, True]} (target: 0)")
    print(f"true labels refuted: {counts[True, False]} (target: at least 6)")
    print(f"true labels confirmed: {counts[True, True]} of {len(results) - unsafe}")
    print("confirmed by:", dict(Counter(result.by for result in results if result.status == "confirmed")))
    for result in results:
        if result.found != result.expected and (result.status == "refuted" or not result.expected):
            values = [given.value for given in result.inputs or ()]
            print(f"{result.status}: {result.task} {result.property}: {values} {result.detail}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--no-jbmc", action="store_true")
    parser.add_argument("--exclude", action="append", default=[])
    parser.add_argument("--save", type=Path, help="where to write the audit's JSON")
    given = parser.parse_args()
    start = read_machine_cpu_seconds()
    audited = api.audit(
        given.tasks, exclude=given.exclude, effort=given.effort, jbmc=not given.no_jbmc, jobs=1
    )
    close_services()
    print_report(audited.results, read_machine_cpu_seconds() - start)
    if given.save:
        given.save.write_text(format_json(audited))


if __name__ == "__main__":
    main()
