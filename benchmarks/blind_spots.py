"""How well the tasks of `argv run` fill the corpus's blind spots, beside the MHE study's tasks.

    python benchmarks/blind_spots.py OUT --study STUDY --corpus CORPUS [--projects PROJECTS]

OUT is the output directory of a run with MiniLM; with --projects, that run is made or resumed first. STUDY
holds the study's tasks, and CORPUS is the java/ directory of sv-benchmarks.
"""

import argparse
import csv
import json
import random
import statistics
from collections import Counter
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from run import find_refuted_properties

from argv import api
from argv.core.cache import get_cache_directory
from argv.core.outcome import DEFAULT_SEED, Skipped
from argv.embeddings.context import EmbeddingContext
from argv.embeddings.items import EmbeddingItem, read_items
from argv.embeddings.space import read_vectors, require_same_space
from argv.embeddings.traits import build_traits, find_task_features
from argv.execution.runner import Runner
from argv.java.program import Program
from argv.labeling.quality import measure_quality
from argv.selection import delta_energy, vendi_score
from argv.tasks.reader import find_tasks
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, TaskQuality
from argv.workflow.population import CONTROL_VECTORS_FILE_NAME
from argv.workflow.stored_run import CONTROL_SOURCES_FILE_NAME

OPTIONAL_PARTS = ("quality", "second-model", "search")
FEATURES = ("collections", "maps", "generics", "object casting", "lambdas", "streams")


def measure_item(item):
    name = VALID_ASSERT if VALID_ASSERT in item.labels else NO_RUNTIME_EXCEPTION
    return measure_quality(item.program, name, item.labels[name])


def add_quality(items, runner):
    """Return `items` with the measurements that `run` stores for its own tasks."""
    outcomes = runner.map(measure_item, items, result_type=TaskQuality, title="Measuring")
    return [
        item
        if isinstance(quality, Skipped)
        else replace(item, metadata=replace(item.metadata, quality=quality))
        for item, quality in zip(items, outcomes, strict=True)
    ]


def format_gain(energies, control_energies):
    """Return how far the mean ΔE is below the control's, and the standard error of that."""
    baseline = control_energies.mean()
    error = np.hypot(*(sample.std(ddof=1) / len(sample) ** 0.5 for sample in (energies, control_energies)))
    return f"{1 - energies.mean() / baseline:.1%} ± {error / baseline:.1%}"


def describe_distance(items, context, control_energies):
    rows = context.embedder.embed_programs([item.program for item in items])
    energies = delta_energy(rows, context.corpus.rows)
    return {
        "mean ΔE": f"{energies.mean():.0f}",
        "mean ΔE below that of random candidates": format_gain(energies, control_energies),
        "Vendi score": f"{vendi_score(rows):.1f}",
    }


def describe_composition(items):
    traits = build_traits(items, [find_task_features(item.to_record()) for item in items])
    # Other people's pairs are named like `Name_true` and `Name_false`.
    methods = {t.method_key if t.project else t.method_key.rsplit("_", 1)[0] for t in traits}
    unsafe = [task for task in traits if task.verdicts.get(VALID_ASSERT) is False]
    cells = {"tasks": len(items), "distinct methods": len(methods)}
    cells |= {name: f"{statistics.mean(name in task.features for task in traits):.3f}" for name in FEATURES}
    cells["with a valid-assert verdict"] = sum(VALID_ASSERT in task.verdicts for task in traits)
    cells["valid-assert false"] = len(unsafe)
    if any(task.project for task in traits):
        cells["of those, on unmodified code"] = sum(not task.has_injected_fault for task in unsafe)
        cells["without an acceptable licence"] = sum(not task.has_acceptable_license for task in traits)
    counts = Counter((task.kind, task.is_safe) for task in traits if task.kind)
    for kind in sorted({kind for kind, _ in counts}):
        cells[f"{kind}: safe, unsafe"] = f"{counts[kind, True]}, {counts[kind, False]}"
    return cells | describe_quality(items, traits)


def describe_quality(items, traits):
    measured = [(i.metadata.quality, t) for i, t in zip(items, traits, strict=True) if i.metadata.quality]
    if not measured:
        return {}
    fractions = [quality.executed_fraction for quality, _ in measured]
    scores = [quality.mutation_score for quality, _ in measured if quality.mutation_score is not None]
    unbounded = Counter(task.is_safe for quality, task in measured if quality.has_unbounded_input)
    return {
        "tasks whose quality was measured": len(measured),
        "executed fraction: least, median": f"{min(fractions):.2f}, {statistics.median(fractions):.2f}",
        "resting on a null check alone": sum(quality.is_null_check for quality, _ in measured),
        "with an unbounded input: safe, unsafe": f"{unbounded[True]}, {unbounded[False]}",
        "median mutation score of safe tasks": f"{statistics.median(scores):.2f}" if scores else "",
    }


def describe_yield(out):
    with (out / "funnel.csv").open(encoding="utf-8-sig", newline="") as table:
        reached = {
            row["stage"]: int(row["count"]) for row in csv.DictReader(table) if row["outcome"] == "reached"
        }
    finished, tried = reached["finished tasks"], reached["candidates tried"]
    return {
        "candidates tried that give an acceptable task": f"{finished} of {tried} ({finished / tried:.0%})"
    }


def describe_second_model(groups, options):
    """Return each group's gain against a random sample of the corpus, under `options.second_model`."""
    embedder = EmbeddingContext(options.second_model, jobs=options.jobs).embedder
    sources = json.loads((options.out / CONTROL_SOURCES_FILE_NAME).read_text())
    control = [EmbeddingItem(name, program=Program(files)) for name, files in sources.items()]

    def embed_sample(items):
        sample = random.Random(DEFAULT_SEED).sample(items, min(options.sample, len(items)))
        return embedder.embed_programs([item.program for item in sample])

    corpus_rows = embed_sample(read_items([str(options.corpus)]))
    control_energies = delta_energy(embed_sample(control), corpus_rows)
    return {
        name: {
            f"ΔE below random under {options.second_model}": format_gain(
                delta_energy(embed_sample(items), corpus_rows), control_energies
            )
        }
        for name, items in groups.items()
    }


def describe_long_search(out, runner):
    tasks = [task for task in find_tasks(out) if any(task.expected.values())]
    outcomes = runner.map(find_refuted_properties, tasks, result_type=list[str], title="Searching")
    problems = {task.name: outcome for task, outcome in zip(tasks, outcomes, strict=True) if outcome}
    return {"refuted by a search ten times as long": f"{len(problems)} of {len(tasks)} {problems or ''}"}


def build_columns(options, runner):
    groups = {"ours": read_items([str(options.out)]), "the study's": read_items([str(options.study)])}
    if "quality" not in options.skip:
        groups["the study's"] = add_quality(groups["the study's"], runner)
    context, control = (
        EmbeddingContext("MiniLM", jobs=options.jobs),
        read_vectors(options.out / CONTROL_VECTORS_FILE_NAME),
    )
    require_same_space(str(options.out), control.space, "this benchmark", context.corpus.space)
    control_energies = delta_energy(control.rows, context.corpus.rows)
    columns = {
        name: describe_distance(items, context, control_energies) | describe_composition(items)
        for name, items in groups.items()
    }
    columns["ours"] |= describe_yield(options.out)
    if "quality" not in options.skip:
        columns["ARG-V's"] = describe_composition(
            add_quality(read_items([str(options.corpus / "argv-tasks")]), runner)
        )
    if "second-model" not in options.skip:
        for name, cells in describe_second_model(groups, options).items():
            columns[name] |= cells
    if "search" not in options.skip:
        columns["ours"] |= describe_long_search(options.out, runner)
    return columns


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--study", type=Path, required=True)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--projects", type=Path, help="one project in each subdirectory")
    parser.add_argument("-k", type=int, default=86)
    parser.add_argument("--skip", nargs="*", choices=OPTIONAL_PARTS, default=())
    parser.add_argument("--second-model", default="intfloat/e5-small-v2")
    parser.add_argument(
        "--sample", type=int, default=100, help="the size of each group under the second model"
    )
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.projects:
        api.run(sorted(options.projects.iterdir()), options.out, options.k, model="MiniLM", jobs=options.jobs)
    with Runner(options.jobs, journal=get_cache_directory() / "blind_spots.sqlite") as runner:
        columns = build_columns(options, runner)
    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in dict.fromkeys(row for cells in columns.values() for row in cells):
        print(f"| {row} | {' | '.join(str(cells.get(row, '')) for cells in columns.values())} |")


if __name__ == "__main__":
    main()
