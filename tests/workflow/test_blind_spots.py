"""The yield and the feature coverage of `argv run` on the object-oriented example project."""

import csv
from collections import Counter

import pytest

from argv import api
from argv.embeddings.space import read_vectors
from argv.embeddings.traits import find_task_features
from argv.tasks.reader import find_tasks

K = 5


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


@pytest.fixture(scope="module")
def library_run(examples, tmp_path_factory):
    out = tmp_path_factory.mktemp("blind-spots") / "out"
    result = api.run(examples / "library", out, K, model="MiniLM", jbmc=False, quota=["streams=1"], jobs=1)
    return out, result, [task.read_record() for task in find_tasks(out)]


def test_at_least_two_fifths_of_the_tried_candidates_give_a_task(library_run):
    reached = {stage.name: stage.reached for stage in library_run[1].funnel}
    assert reached["finished tasks"] >= 0.4 * reached["candidates tried"]
    assert reached["chosen"] == K


def test_the_tasks_execute_the_features_that_the_corpus_lacks(library_run):
    counts = Counter(feature for task in library_run[2] for feature in find_task_features(task))
    assert all(task.metadata.quality.executed_fraction >= 0.7 for task in library_run[2])
    assert min(counts["collections"], counts["generics"]) >= K / 2
    assert all(counts[feature] for feature in ("maps", "lambdas", "streams", "object casting"))


def test_both_verdicts_occur_and_no_method_is_repeated(library_run):
    out, _, tasks = library_run
    verdicts = {
        task.metadata.verdicts["valid-assert"].verdict for task in tasks if task.metadata.kind != "exception"
    }
    assert verdicts == {True, False}
    assert not [row for row in read_rows(out / "selection.csv") if row["why"].count("fills a gap")]


def test_the_random_control_is_kept(library_run):
    rows, vectors = read_rows(library_run[0] / "control.csv"), read_vectors(library_run[0] / "control.npz")
    assert vectors.names == tuple(row["candidate"] for row in rows) and len(rows) >= K
    assert all(float(row["delta_energy"]) > 0 and row["features"] for row in rows)
