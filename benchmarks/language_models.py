"""Repair of real faults by the grammar and by a language model, and the model's predictions.

python benchmarks/language_models.py quixbugs CHECKOUT -o OUT [--llm MODEL --llm-url URL] [--shortest N]
python benchmarks/language_models.py fixes HISTORY -o OUT [--llm MODEL --llm-url URL] [--shortest N]
python benchmarks/language_models.py predict TASKS -o OUT --llm MODEL --llm-url URL [--max-questions N]

CHECKOUT is one of jkoppel/QuixBugs, and HISTORY is the output of `argv history`. Without --llm the grammar
repairs; with it, each of --methods does. OUT caches the replies, so a second run sends no request.
"""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import quixbugs
from repair import read_total_cpu_seconds

from argv import api
from argv.cli.console import print_table
from argv.cli.llm import print_usage
from argv.core.files import write_atomically
from argv.core.outcome import Skipped
from argv.execution.runner import run_stage
from argv.java.declarations import TYPE_DECLARATIONS, get_name
from argv.java.syntax import parse
from argv.oracles.rejection import RejectionReason
from argv.prediction.tables import ACCURACY_HEADER, ACCURACY_TITLE, format_accuracy_cells
from argv.tasks.layout import render_common_files, render_task_files
from argv.tasks.reader import find_tasks, read_task
from argv.tasks.records import VALID_ASSERT, TaskRecord

EQUAL = "equal"
SEARCHED_WITHOUT_TASK = [f"no difference found, but {reason}" for reason in RejectionReason]


def write_files(directory, files):
    for path, text in files.items():
        write_atomically(Path(directory, path), text)


def get_llm_options(arguments):
    return {name: getattr(arguments, name) for name in ("llm", "llm_url", "llm_max_tokens")}


def select_shortest(tasks, count):
    """Return the `count` tasks with the least text, or all if `count` is None."""
    return (
        sorted(tasks, key=lambda task: sum(map(len, task.read_program().files.values())))[:count]
        if count
        else tasks
    )


def measure_repairs(tasks, arguments, get_protected_classes, check_repair=None):
    """Print each task's outcome under each method, and then the totals."""
    methods = arguments.methods.split(",") if arguments.llm else ["grammar"]
    counts, repaired_names, outcomes = Counter(), set(), {method: Counter() for method in methods}
    for task in select_shortest(tasks, arguments.shortest):
        counts["tasks"] += 1
        for method in methods:
            options = {"agent": True} if method == "agent" else {"prompts": method}
            options = (
                options | get_llm_options(arguments) | {"rounds": arguments.rounds} if arguments.llm else {}
            )
            directory = Path(arguments.out, method, task.name)
            result = api.repair(
                task.path,
                directory,
                property=VALID_ASSERT,
                protect=get_protected_classes(task),
                jbmc=False,
                **options,
            )
            outcomes[method].update(outcome for attempt in result.attempts for outcome in attempt.outcomes)
            comparison = ""
            if result.status == "repaired":
                repaired_names.add(task.name)
                repaired = read_task(str(directory / result.tasks[1].task))
                comparison = check_repair(task.name, repaired.read_program()) if check_repair else ""
            counts.update([(method, result.status), (method, comparison)])
            change = result.tasks[1].lineage.change if result.tasks else result.note
            print(task.name, method, result.status, comparison, change, sep=" | ", flush=True)
    rows = [
        (
            *(method, counts["tasks"], counts[method, "repaired"], counts[method, "suggested"]),
            counts[method, EQUAL] if check_repair else None,
            ", ".join(f"{count} {outcome}" for outcome, count in outcomes[method].most_common()),
        )
        for method in methods
    ]
    rows.append(("portfolio", counts["tasks"], len(repaired_names), None, None, None))
    print_table(
        ("Method", "Tasks", "Repaired", "Suggested", "Equal to the correct version", "Requests"), rows
    )


def compare_with_correct_version(checkout, name, program):
    """Return EQUAL if `argv compare` searches every changed method and finds no difference."""
    correct_files = quixbugs.read_version(checkout, "correct_java_programs", name)
    with TemporaryDirectory() as directory:
        write_files(
            f"{directory}/old", {p: quixbugs.remove_step_assertions(program.files[p]) for p in correct_files}
        )
        write_files(f"{directory}/new", correct_files)
        methods = api.compare(
            f"{directory}/old", f"{directory}/new", f"{directory}/out", jbmc=False, jobs=1
        ).methods
    for method in methods:
        if method.difference:
            return f"differs: {method.difference}"
        if method.status != "agrees" and method.reason not in SEARCHED_WITHOUT_TASK:
            return f"undecided: {method.reason} {method.detail}"
    return EQUAL


def measure_quixbugs(arguments):
    directory = Path(arguments.out, "tasks")
    write_files(directory, render_common_files())
    names = arguments.only.split(",") if arguments.only else quixbugs.list_program_names(arguments.path)
    for name in (name for name in names if not (directory / "quixbugs" / f"{name}.yml").exists()):
        program = run_stage(partial(quixbugs.build_task_program, arguments.path), name)
        if isinstance(program, Skipped):
            print(name, "no task", program.reason, program.detail, sep=" | ", flush=True)
        else:
            write_files(
                directory, render_task_files(TaskRecord(name, program), "quixbugs", {VALID_ASSERT: False})
            )
    measure_repairs(
        [task for task in find_tasks(directory) if task.name in names],
        arguments,
        lambda task: quixbugs.HARNESS_CLASSES,
        lambda name, program: compare_with_correct_version(arguments.path, name, program),
    )


def measure_fixes(arguments):
    """Repair the old version in each unsafe task of a fix. The new version is its hidden specification."""

    def get_protected_classes(task):
        roots = map(parse, task.read_program().files.values())
        names = (get_name(node) for root in roots for node in root.children if node.type in TYPE_DECLARATIONS)
        return [name for name in names if name != "Main" and not name.startswith("Old")]

    tasks = [
        task
        for task in find_tasks(arguments.path)
        if task.expected.get(VALID_ASSERT) is False and task.read_record().metadata.lineage.kind == "fix"
    ]
    measure_repairs(tasks, arguments, get_protected_classes)


def measure_predictions(arguments):
    options = get_llm_options(arguments) | {
        "question": arguments.question,
        "max_questions": arguments.max_questions,
    }
    paths = [task.path for task in select_shortest(find_tasks(arguments.path), arguments.shortest)]
    result = api.predict(paths, arguments.out, jbmc=False, jobs=1, **options)
    print_table(ACCURACY_HEADER, map(format_accuracy_cells, result.rows), ACCURACY_TITLE)
    for usage in result.usage:
        print_usage(usage)


if __name__ == "__main__":
    measurements = {"quixbugs": measure_quixbugs, "fixes": measure_fixes, "predict": measure_predictions}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("path")
    parser.add_argument("-o", "--out", required=True)
    parser.add_argument("--llm")
    parser.add_argument("--llm-url")
    parser.add_argument("--llm-max-tokens", type=int)
    parser.add_argument("--methods", default="sketch-ce,agent", help="prompt configurations, or agent")
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--shortest", type=int, help="use only this many tasks, those with the least text")
    parser.add_argument("--only", help="use only these QuixBugs programs, separated by commas")
    parser.add_argument("--question", default="outcome")
    parser.add_argument("--max-questions", type=int)
    parsed_arguments = parser.parse_args()
    measurements[parsed_arguments.measurement](parsed_arguments)
    print(f"CPU seconds, without the model's server: {read_total_cpu_seconds():.0f}")
