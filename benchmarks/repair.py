"""Variants, localisation and repair, measured.

python benchmarks/repair.py variants CORPUS [--audit AUDIT.json] [--every N]
python benchmarks/repair.py bugs TWINS [--count 200]

AUDIT.json is the output of `argv audit CORPUS --json`, and TWINS that of `argv mutate TASKS --bugs 2`.
"""

import argparse
import json
import os
import random
import statistics
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from measure import read_cpu_seconds
from msgspec.structs import replace

from argv.cli.console import print_table
from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.labeling.settings import LabelSettings
from argv.repair import DEFAULT_PATCH_BUDGET
from argv.repair.localization import create_localizer
from argv.repair.stage import repair_task
from argv.tasks.reader import find_tasks
from argv.tasks.records import Input
from argv.variants.fault_injection import select_target_property
from argv.variants.rewritten_tasks import rewrite_program
from argv.verdicts.engine import Conditions, EngineSettings, Trial, create_session
from argv.verdicts.rewrites import REWRITES

RANDOM_INPUTS = 40
FOREIGN = EngineSettings(foreign=True, fuel=100_000)


def read_total_cpu_seconds():
    """Return the CPU seconds so far, including those of the JVMs that are still running."""
    pending, ticks = [os.getpid()], 0
    while pending:
        for listing in Path(f"/proc/{pending.pop()}/task").glob("*/children"):
            with suppress(OSError):
                for child in listing.read_text().split():
                    pending.append(child)
                    ticks += sum(
                        map(int, Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[11:15])
                    )
    return read_cpu_seconds() + ticks / os.sysconf("SC_CLK_TCK")


def observe_behavior(session, trials, fuel=None):
    runs = session.run_many(trials, Conditions(fuel=fuel)).runs
    return [(run.ending, run.detail.partition(":")[0], run.inputs) for run in runs]


def compare_variants(task, known, counts):
    """Count the variants of `task` whose runs have the same outcomes and read the same inputs as the
    original.
    """
    program = task.read_program()
    original = create_session(program, FOREIGN)
    sampled = original.sample_runs(RANDOM_INPUTS, uniform=False, keep_runs=True, total_fuel=500_000).runs
    trials = [Trial(inputs) for inputs in (*known, *(run.inputs for run in sampled if run.ending != "limit"))]
    fuel = EngineSettings().fuel * 4
    expected = observe_behavior(original, trials, fuel) if trials else []
    for name in REWRITES:
        if (variant := rewrite_program(program, name)) == program:
            continue
        counts[name]["variants"] += 1
        try:
            found = (
                observe_behavior(session := create_session(variant, FOREIGN), trials, fuel) if trials else []
            )
        except InputError as error:
            print(f"{task.path}: {name}: {error}")
            continue
        counts[name].update(compile=1, alike=found == expected, counterexamples=len(known), runs=len(trials))
        if found != expected:
            steady = (
                observe_behavior(original, trials, fuel) == expected
                and observe_behavior(session, trials, fuel) == found
            )
            print(
                f"{task.path}: {name} behaves otherwise" + ("" if steady else ", but its runs do not repeat")
            )


def benchmark_variants(arguments):
    known = defaultdict(list)
    for row in json.loads(Path(arguments.audit).read_text())["results"] if arguments.audit else ():
        if row.get("inputs") is not None:
            known[Path(row["task"]).parts[-2:]].append(tuple(Input(**given) for given in row["inputs"]))
    counts = {name: Counter() for name in REWRITES}
    tasks = find_tasks(arguments.folder, arguments.exclude)[:: arguments.every]
    for task in tasks:
        try:
            compare_variants(task, known[Path(task.path).parts[-2:]], counts)
        except InputError as error:
            print(f"{task.path}: the original is left out: {error}")
    columns = ("variants", "compile", "alike", "counterexamples", "runs")
    counts["all"] = sum(counts.values(), Counter())
    rows = [(name, *(count[column] for column in columns)) for name, count in counts.items()]
    print_table(
        ("rewrite", *columns), rows, title=f"{len(tasks)} tasks, {read_total_cpu_seconds():.0f} CPU seconds"
    )


class Outcome(NamedTuple):
    kind: str
    property: str
    method: str
    rank: int | None  # of the faulty line among the diagnoses, from 1
    plain_rank: int | None  # the same before the variations reorder them
    evidence: str | None
    restored: bool  # whether the repair is the parent, to the letter
    seconds: float


def find_fault_rank(diagnoses, lineage):
    return next(
        (n for n, found in enumerate(diagnoses, 1) if (lineage.file, lineage.line) in found.lines), None
    )


def localize_and_repair(twin, parent, engine):
    """Localize and repair one faulty variant, given the violated property but neither its lineage nor
    `parent`.
    """
    start, lineage = read_total_cpu_seconds(), twin.metadata.lineage
    twin = replace(twin, metadata=replace(twin.metadata, lineage=None))
    broken = select_target_property(parent)
    method, ranks, evidence, restored = "none", (None, None), None, False
    try:
        case = create_localizer(twin, replace(engine, properties=(broken,)))
        if isinstance(case, Skipped):
            raise InputError(case.reason)
        method, candidates = case.find_diagnoses()
        ranks = (
            find_fault_rank(case.rank_diagnoses(candidates), lineage),
            find_fault_rank(candidates, lineage),
        )
        fixed = repair_task(twin, case, LabelSettings(engine), DEFAULT_PATCH_BUDGET)
        if not isinstance(fixed, Skipped) and not fixed.unverified_reason:
            evidence, restored = (
                fixed.task.metadata.verdicts[broken].by,
                fixed.task.program == parent.program,
            )
    except InputError as error:
        print(f"{twin.name} counts as a miss: {error}")
    kind = lineage.change.partition(":")[0]
    return Outcome(kind, broken, method, *ranks, evidence, restored, read_total_cpu_seconds() - start)


def summarize_outcomes(name, outcomes):
    def format_percentage(holds):
        return f"{sum(map(bool, map(holds, outcomes))) / len(outcomes):.1%}"

    return (
        name,
        len(outcomes),
        format_percentage(lambda o: o.rank == 1),
        format_percentage(lambda o: o.rank and o.rank <= 3),
        format_percentage(lambda o: o.plain_rank and o.plain_rank <= 3),
        format_percentage(lambda o: o.evidence),
        format_percentage(lambda o: o.restored),
        f"{statistics.median(o.seconds for o in outcomes):.2f}",
    )


def benchmark_bugs(arguments):
    drafts = {task.name: task.read_record() for task in find_tasks(arguments.folder)}
    twins = [
        draft for draft in drafts.values() if draft.metadata.lineage and draft.metadata.lineage.kind == "bug"
    ]
    random.Random(0).shuffle(twins)
    groups = defaultdict(list)
    for twin in twins[: arguments.count]:
        outcome = localize_and_repair(
            twin, drafts[twin.metadata.lineage.parent], EngineSettings(jbmc=not arguments.no_jbmc)
        )
        if arguments.verbose:
            print(twin.name, *outcome[:-1], f"{outcome.seconds:.1f}", sep="\t", flush=True)
        for group in ("all", f"by {outcome.method}", f"of {outcome.property}", f"with {outcome.kind}"):
            groups[group].append(outcome)
    header = (
        "bugs",
        "count",
        "first",
        "in first 3",
        "same, unranked",
        "repaired",
        "as it was",
        "median CPU s",
    )
    print_table(header, [summarize_outcomes(name, outcomes) for name, outcomes in sorted(groups.items())])
    print("Evidence of the repairs:", dict(Counter(o.evidence for o in groups["all"] if o.evidence)))
    print(
        f"{read_total_cpu_seconds():.0f} CPU seconds in all. "
        "Times are for localising and repairing, with warm JVMs."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("variants", "bugs"))
    parser.add_argument("folder")
    parser.add_argument("--audit")
    parser.add_argument("--exclude", action="append", default=[], help="variants: tasks to leave out")
    parser.add_argument("--every", type=int, default=1, help="variants: take every N-th task")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--no-jbmc", action="store_true")
    parser.add_argument("--verbose", action="store_true")
    given = parser.parse_args()
    {"variants": benchmark_variants, "bugs": benchmark_bugs}[given.part](given)
