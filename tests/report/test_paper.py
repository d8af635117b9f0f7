"""`argv diversity` on a run's directory."""

import csv
import json

import numpy as np
import pytest
from msgspec.structs import replace

from argv import api
from argv.core.errors import InputError
from argv.core.files import format_json, write_atomically
from argv.embeddings.file_coverage import find_corpus_file_coverage
from argv.embeddings.groups import load_stored_group
from argv.features.index_statistics import BUNDLED_INDEX
from argv.java.program import Program
from argv.selection import delta_energy
from argv.tasks.records import Lineage
from argv.workflow.lock import RunLock, RunSettings
from argv.workflow.output_tree import build_task_files
from argv.workflow.stored_run import CONTROL_SOURCES_FILE_NAME, build_candidate_file, find_stored_run


def write_run(directory, task_records, corpus):
    """Three tasks, each made from a candidate that has `assert true` in place of its assertion."""
    candidates = [
        replace(
            task, program=Program.of(task.program.files["Main.java"].replace("assert n", "assert true; //"))
        )
        for task in task_records[:8]
    ]
    tasks = [task_records[3], task_records[6], task_records[8]]
    settings = RunSettings(model="MiniLM", corpus=(str(corpus),))
    files = build_task_files(tasks) | build_candidate_file(tasks, candidates)
    files[CONTROL_SOURCES_FILE_NAME] = format_json({each.name: each.program.files for each in candidates[:5]})
    files["run.lock"] = format_json(RunLock(format=1, settings=settings, tools={}, projects=[], tasks={}))
    for name, content in files.items():
        write_atomically(directory / name, content)
    return directory


@pytest.fixture(scope="module")
def study_directory(task_records, small_index, tmp_path_factory):
    root = tmp_path_factory.mktemp("paper")
    api.diversity(write_run(root / "run", task_records, small_index), root / "study")
    return root / "study"


def read_table(directory, name):
    header, *rows = csv.reader((directory / "tables" / f"{name}.csv").read_text().splitlines())
    return {
        row[0]: dict(zip(header[1:], (float(cell or "nan") for cell in row[1:]), strict=True)) for row in rows
    }


def test_the_tables_agree_with_the_exported_vectors(study_directory):
    corpus, control, before, after = (
        np.load(study_directory / "vectors" / f"{name}.npz")["vectors"].astype(float)
        for name in ("Small", "Random_candidates", "Chosen_candidates", "Tasks")
    )
    assert list(map(len, (corpus, control, before, after))) == [2, 5, 3, 3]
    similarity = read_table(study_directory, "similarity")["Random candidates"]
    assert similarity["Cosine within"] == pytest.approx(
        (control @ control.T)[np.triu_indices(5, 1)].mean(), abs=1e-3
    )
    assert similarity["Cosine to the corpus"] == pytest.approx((control @ corpus.T).mean(), abs=1e-3)
    control_energy, before_energy, after_energy = (
        delta_energy(rows, corpus).mean() for rows in (control, before, after)
    )
    expected = {
        "Chosen candidates": before_energy,
        "Tasks": after_energy,
        "Mean difference": after_energy - before_energy,
        "Random candidates": control_energy,
        "Tasks against Random candidates": after_energy / control_energy - 1,
    }
    table = read_table(study_directory, "before-after")
    assert {name: table[name]["Mean ΔE"] for name in expected} == pytest.approx(expected, abs=1e-2)


def test_the_feature_table_names_the_unit_of_each_corpus_column(study_directory):
    assert read_table(study_directory, "features")["maps"] == pytest.approx(
        {
            "Tasks": 1 / 3,
            "Chosen candidates": 1 / 3,
            "Random candidates": 1 / 5,
            "Small, per file": 0,
            "Small, per task": 0,
        }
    )
    corpus = load_stored_group(BUNDLED_INDEX)
    assert find_corpus_file_coverage(corpus, []).ratio("maps") < 0.02 < 0.1 < corpus.coverage.ratio("maps")


@pytest.mark.parametrize("name", ["similarity", "before-after", "features"])
def test_each_table_has_the_same_rows_as_markdown_and_latex(study_directory, name):
    row_count = len(read_table(study_directory, name))
    markdown, latex = (
        (study_directory / "tables" / f"{name}.{suffix}").read_text() for suffix in ("md", "tex")
    )
    assert markdown.count("\n| ") == latex.count(" \\\\\n") == row_count + 1
    assert latex.isascii() and (study_directory / "umap.pdf").is_file()


def test_a_derived_task_is_paired_with_the_candidate_of_its_ancestor(task_records):
    lineage, ancestor = Lineage("Gcd_rewritten", "bug", ""), Lineage("Gcd", "construction", "")
    task = replace(
        task_records[8], metadata=replace(task_records[8].metadata, lineage=lineage, ancestry=(ancestor,))
    )
    (text,) = build_candidate_file([task], task_records[:8]).values()
    assert json.loads(text) == {"Gcd_bug": task_records[0].program.files}


def test_only_a_complete_run_without_a_name_is_expanded(task_records, tmp_path, caplog):
    run = write_run(tmp_path, task_records, "corpus")
    assert find_stored_run([f"tasks={run}"]) is None
    (run / CONTROL_SOURCES_FILE_NAME).write_text("[]")
    with pytest.raises(InputError, match=r"control-sources\.json: not a file of `argv run`"):
        find_stored_run([str(run)])
    (run / CONTROL_SOURCES_FILE_NAME).unlink()
    assert find_stored_run([str(run)]) is None and "no random control" in caplog.text
