import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from argv import api
from argv.core.errors import InputError
from argv.core.files import read_text
from argv.embeddings.groups import load_stored_group
from argv.features.codebook import NAMES
from argv.features.index_statistics import BUNDLED_INDEX, read_index_statistics
from argv.tasks.reader import find_tasks
from argv.workflow.selector import SelectionSettings, Selector
from tests.execution.samples import downgrade_to_format_1
from tests.report.conftest import use_separate_vector_cache
from tests.tasks.samples import forge_true_verdict


def read_files(directory):
    files = (file for file in directory.rglob("*") if file.is_file() and ".argv" not in file.parts)
    return {file.relative_to(directory): file.read_bytes() for file in files}


def read_selection_rows(output_directory):
    return {row["task"]: row for row in csv.DictReader((output_directory / "selection.csv").open())}


def test_the_command_writes_tasks_and_explains_each(cli, suite, task_records, tmp_path):
    printed = json.loads(cli("select", suite, "-o", tmp_path, "-k", 5, "--model", "MiniLM", "--json").stdout)
    rows, written = (
        read_selection_rows(tmp_path),
        {task.name: task.read_record() for task in find_tasks(tmp_path)},
    )
    assert (
        set(written)
        == set(printed["chosen"])
        == {name for name, row in rows.items() if row["chosen"] == "yes"}
    )
    assert len(written) == 5 and [int(row["rank"]) for row in rows.values()] == list(range(1, 11))
    assert all(
        written[d.name].metadata.verdicts == d.metadata.verdicts for d in task_records if d.name in written
    )
    assert {row["nearest_corpus_task"] for row in rows.values()} <= {
        task.name for task in read_index_statistics().tasks
    }
    assert {task.name for task in find_tasks(tmp_path / "chosen.set")} == set(written)


def test_a_short_selection_takes_task_pairs_but_no_near_duplicates(suite, small_index, tmp_path, caplog):
    chosen = set(api.select(suite, tmp_path, 50, corpus=small_index).chosen)
    (excluded_name,) = {"Queue", "Queue_renamed"} - chosen
    assert len(chosen) == 9 and read_selection_rows(tmp_path)[excluded_name]["why"].startswith(
        "near copy of Queue"
    )
    assert read_selection_rows(tmp_path)["Gcd_bug"]["why"].endswith("although Gcd has the same method")
    assert "Chose 9 of the 50" in caplog.text


def test_a_cold_run_a_warm_one_and_the_checkout_of_an_index_agree(suite, small_index, tmp_path, monkeypatch):
    use_separate_vector_cache(monkeypatch, tmp_path / "cache")
    cold = api.select(suite, tmp_path / "a", 4, corpus=small_index, jobs=2)
    api.select(suite, tmp_path / "b", 4, corpus=small_index, jobs=1)
    assert read_files(tmp_path / "a") == read_files(tmp_path / "b")
    checkout = api.select(suite, tmp_path / "c", 4, corpus=small_index.with_name("tasks"), model="MiniLM")
    assert checkout.ranking == cold.ranking


@pytest.mark.parametrize(
    ("form", "encoding"),
    [
        ("{}\n", "utf-8"),
        ('Vetoes\r\n\r\ntask;why\r\n"{}";trop tôt\r\n', "utf-16"),
        ("out/java/g/{}.yml # no", "utf-8-sig"),
    ],
)
def test_a_rejected_task_is_replaced_and_the_rest_kept(task_records, small_index, tmp_path, form, encoding):
    def select_names(**options):
        return [
            d.name
            for d in Selector(SelectionSettings(4), corpus=small_index, **options)
            .select_tasks(task_records[:8])
            .chosen
        ]

    before = select_names()
    (tmp_path / "no.csv").write_text(form.format(before[1].upper()), encoding)
    after = select_names(vetoes=read_text(tmp_path / "no.csv").splitlines())
    assert len(after) == 4 and set(before) - set(after) == {before[1]}


def test_a_quota_takes_an_alias_and_reports_a_shortfall(cli, suite, small_index, tmp_path):
    options = ("-k", 2, "--corpus", small_index, "--quota", "switch=1", "--quota", "Lambdas = 2", "--json")
    process = cli("select", suite, "-o", tmp_path, *options)
    assert sorted(json.loads(process.stdout)["chosen"]) == ["Chess", "Lambda"]
    assert "needs at least 2 with lambdas, and lacks 1" in process.stderr
    assert "at least 2 with lambdas,100.0,1.0" in (tmp_path / "requirements.csv").read_text()


@pytest.mark.parametrize(
    ("quota", "cause"),
    [
        ("regex", "must be FEATURE=N"),
        ("regex=-1", "RE Pattern Syntax must be at least 0"),
        ({"regex": 4}, "exceeds -k 3"),
        (["lamdas=1"], "did you mean 'lambdas'"),
    ],
)
def test_an_invalid_quota_is_rejected(suite, tmp_path, quota, cause):
    with pytest.raises(InputError, match=cause):
        api.select(suite, tmp_path / "out", 3, quota=quota)


def test_user_supplied_vectors_need_no_model(suite, task_records, tmp_path):
    angles = np.linspace(0.2, 3, len(task_records))
    names = [record.name for record in task_records]
    np.savez(tmp_path / "ours.npz", names=names, vectors=np.c_[np.cos(angles), np.sin(angles)])
    np.save(tmp_path / "theirs.npy", [[-1.0, 0.0]])
    options = {"vectors": tmp_path / "ours.npz", "strategy": "rank"}
    result = api.select(
        suite, tmp_path / "out", 3, corpus=tmp_path / "theirs.npy", exclude=["Gcd_bug"], **options
    )
    assert list(result.chosen) == names[:3]
    with pytest.raises(InputError, match="names no model"):
        api.select(suite, tmp_path / "other", 3, **options)
    assert not (tmp_path / "other").exists()


def test_a_broken_task_is_skipped_and_a_foreign_label_is_not_copied(
    write_task, small_index, tmp_path, caplog
):
    good = write_task("Good", "class Main { int x; }", {"valid-assert": True})
    good.with_name("Broken.yml").write_text("format_version: '2.0'\ninput_files: [gone]")
    assert api.select(good.parent, tmp_path / "out", 1, corpus=small_index).chosen == ("Good",)
    assert "Broken.yml" in (tmp_path / "out" / "skipped.csv").read_text()
    assert find_tasks(tmp_path / "out")[0].expected == {} and "without evidence" in caplog.text


def test_a_verdict_flipped_in_definition_and_evidence_is_not_written(suite, small_index, tmp_path, caplog):
    tasks, output_directory = shutil.copytree(suite, tmp_path / "tasks"), tmp_path / "out"
    forge_true_verdict(tasks, "Colour")
    api.select(
        [tasks / f"java/argv-mhe/{name}.yml" for name in ("Colour", "Queue")],
        output_directory,
        2,
        corpus=small_index,
    )
    assert {task.name: task.expected for task in find_tasks(output_directory)} == {
        "Colour": {},
        "Queue": {"valid-assert": True},
    }
    assert json.loads((output_directory / "evidence/Colour.json").read_text())["verdicts"] == {}
    assert read_selection_rows(output_directory)["Colour"]["valid-assert"] == ""
    assert "Colour.yml: valid-assert is omitted" in caplog.text


def test_the_report_shows_only_replayed_evidence(suite, small_index, tmp_path):
    tasks = [suite / f"java/argv-mhe/{name}.yml" for name in ("Calendar", "Queue")]
    api.select(tasks, tmp_path, 1, corpus=small_index)
    assert (tmp_path / "report.html").read_text().count("exhaustion: 256 runs") == 1


@pytest.mark.parametrize("command", ["select", "index", "diversity"])
def test_a_result_is_not_replaced_by_that_of_another_input(write_task, small_index, tmp_path, command):
    first, second = (write_task("A", f"class Main {{ int {name}; }}", root=tmp_path / name) for name in "xy")
    out, options = tmp_path / "out", {} if command == "index" else {"corpus": small_index}

    def run_command(path):
        getattr(api, command)(path, out, **options)

    run_command(first)
    before = read_files(out)
    for is_format_1 in (False, True):
        if is_format_1:
            downgrade_to_format_1(out)
        with pytest.raises(InputError, match=f"holds the result of `argv {command}`"):
            run_command(second)
        assert read_files(out) == before
    run_command(first)
    assert read_files(out).keys() == before.keys()


def test_the_bundled_index_contains_only_vectors_and_statistics():
    group, statistics = load_stored_group(BUNDLED_INDEX), read_index_statistics()
    assert group.rows.shape == (len(statistics.tasks), 384) and group.coverage.size == len(statistics.tasks)
    assert set(group.coverage.having) <= set(NAMES)
    assert sum(file.stat().st_size for file in BUNDLED_INDEX.iterdir()) < 1_000_000


def test_index_statistics_are_read_without_numpy():
    script = (
        "import sys, argv.features.index_statistics as f; f.read_index_statistics(); "
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
