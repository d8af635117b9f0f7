import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from argv import api
from argv.core.errors import InputError
from argv.report.layout import project_vectors


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr("argv.commands.diversity.render_plot_files", lambda study: {})


def save_vectors(directory, name, rows, **more):
    np.savez(directory / f"{name}.npz", vectors=np.array(rows, float), **more)
    return f"{name}={directory / name}.npz"


def test_statistics_of_known_vectors(cli, tmp_path):
    groups = [
        save_vectors(tmp_path, "corpus", [[1, 0, 0]]),
        save_vectors(tmp_path, "before", [[0, 1, 0], [0, 0, 1]], names=["a", "b"]),
        save_vectors(tmp_path, "$after_", [[1, 0, 1], [0, 1, 0]], names=["b", "a"]),
    ]
    result = json.loads(cli("diversity", *groups, "-o", tmp_path / "out", "--json").stdout)
    right, half = (np.pi / 2) ** -2, (np.pi / 4) ** -2
    assert [(g["size"], g["cosine"]) for g in result["groups"]] == [
        (1, None),
        (2, 0),
        (2, pytest.approx(0, abs=1e-9)),
    ]
    assert [pair["cosine"] for pair in result["across"]] == pytest.approx([0, 0.5**1.5, (1 + 0.5**0.5) / 4])
    (drift,) = result["drifts"]
    assert list(drift["delta_energy"].values()) == pytest.approx(
        [right, (right + half) / 2, (half - right) / 2, 1.5]
    )
    assert drift["self_similarity"]["least"] == pytest.approx(0.5**0.5)
    assert result == json.loads((tmp_path / "out" / "diversity.json").read_text())
    assert len(list(csv.DictReader((tmp_path / "out" / "items.csv").open()))) == 5
    for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        assert all(
            (tmp_path / "out" / f"{name}.{suffix}").read_bytes().startswith(start)
            for name in ("umap", "energy")
        )
    assert "$after_ (2)" in (tmp_path / "out" / "umap.svg").read_text()


def test_variants_are_paired_by_rewrite_and_exported_vectors_round_trip(
    suite, small_index, tmp_path, no_plots
):
    result = api.diversity({"tasks": suite}, tmp_path / "a", corpus=small_index)
    (drift,) = result.drifts
    assert (drift.rewrite, drift.pairs) == ("rename", 1) and 0.5 < drift.self_similarity.mean < 0.999
    reloaded_result = api.diversity(
        {"tasks": tmp_path / "a" / "vectors" / "tasks.npz"}, tmp_path / "b", corpus=small_index
    )
    assert reloaded_result.groups == result.groups


def test_files_and_tasks_with_helpers(write_task, small_index, tmp_path, no_plots):
    definition = write_task("T", "class Main { int x; }")
    (definition.with_suffix("") / "Helper.java").write_text("class Helper { long y; }")
    groups = {"tasks": definition, "loose": definition.with_suffix("")}
    for unit, sizes in (("task", [1, 2]), ("file", [2, 2])):
        result = api.diversity(groups, tmp_path / unit, against="tasks", unit=unit, model="MiniLM")
        assert [group.size for group in result.groups] == sizes


@pytest.mark.parametrize(
    ("rows", "more", "cause"),
    [
        (np.zeros((0, 2)), {}, "empty"),
        ([[0, 0]], {}, "row 0 is a zero vector"),
        ([[1, np.nan]], {}, "row 0 holds NaN"),
        ([[1, 2, 3]], {}, "3 dimensions"),
        ([[1, 2]], {"names": ["a", "b"]}, "2 names for 1 vectors"),
        ([[1, 2]], {"model": "other"}, "cannot be mixed"),
        ([[1, 2]], {"names": np.array([{}])}, "plain numbers and strings"),
    ],
)
def test_invalid_vectors_report_their_cause(tmp_path, rows, more, cause):
    with pytest.raises(InputError, match=cause):
        api.diversity(
            [save_vectors(tmp_path, "corpus", [[1, 0]]), save_vectors(tmp_path, "bad", rows, **more)],
            tmp_path / "out",
        )


def test_an_empty_group_is_rejected(tmp_path):
    with pytest.raises(InputError, match="holds no Java file"):
        api.diversity({"nothing": tmp_path}, tmp_path / "out")


def generate_clusters(size):
    random = np.random.default_rng(1)
    return np.repeat(random.normal(size=(6, 40)), size, axis=0) + 0.5 * random.normal(size=(6 * size, 40))


def test_projection_preserves_clusters_and_is_deterministic():
    vectors = np.vstack([generate_clusters(100), generate_clusters(100)[:1]])
    coordinates, method = project_vectors(vectors, 1)
    nearest = np.linalg.norm(coordinates[:600, None] - coordinates[:600], axis=2).argsort(axis=1)[:, 1:20]
    assert method == "UMAP" and (nearest // 100 == np.arange(600)[:, None] // 100).all()
    assert (coordinates[0] == coordinates[-1]).all() and (coordinates == project_vectors(vectors, 1)[0]).all()


@pytest.mark.parametrize("vectors", [[[1.0]], [[1.0, 0], [0, 1]], [[1.0, 2]] * 50])
def test_few_points_are_projected_with_pca(vectors):
    coordinates, method = project_vectors(np.array(vectors), 1)
    assert method == "PCA" and coordinates.shape == (len(vectors), 2) and np.isfinite(coordinates).all()


def test_umap_learn_draws_a_map(tmp_path):
    np.save(tmp_path / "vectors.npy", generate_clusters(5))
    script = "import numpy; from argv.report.layout import project_vectors\n"
    script += "numpy.save('map', project_vectors(numpy.load('vectors.npy'), 1, 'umap-learn')[0])"
    no_jit_environment = os.environ | {
        "NUMBA_DISABLE_JIT": "1"
    }  # compiling takes far longer than thirty points do
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=no_jit_environment, check=True)
    assert len(np.unique(np.load(tmp_path / "map.npy"), axis=0)) == 30
