"""Rejecting, editing, relabeling and exporting tasks in one output directory."""

import re
import shlex
import shutil

import numpy as np
import pytest

from argv import api
from argv.core.errors import InputError
from argv.core.files import write_atomically
from argv.tasks.layout import render_common_files
from argv.tasks.reader import find_tasks
from argv.workflow.output_tree import build_task_files, get_task_name
from tests.tasks.samples import MAIN, make_record

NAMES = ["A", "B", "C"]


def select_tasks(root, rejected_names=(), k=2):
    """Choose the first `k` of NAMES that are not rejected."""
    (root / "reject.txt").write_text("\n".join(rejected_names))
    options = {"vectors": root / "vectors.npz", "corpus": root / "corpus.npy", "strategy": "rank"}
    return api.select(root / "pool", root / "out", k, reject=root / "reject.txt", jobs=1, **options)


def edit_task(root, name, old, new):
    main = root / f"out/java/argv-mhe/{name}/Main.java"
    assert old in main.read_text()
    main.write_text(main.read_text().replace(old, new))
    return main.read_text()


def read_task_files(directory, name):
    paths = (file.relative_to(directory).as_posix() for file in directory.rglob("*") if file.is_file())
    return {path: (directory / path).read_text() for path in paths if get_task_name(path) == name}


def read_verdicts(directory):
    return {task.name: task.expected["valid-assert"] for task in find_tasks(directory)}


@pytest.fixture(scope="module")
def selected_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("selected")
    records = [make_record(name, re.sub(r"\bx\b", f"x{name}", MAIN)) for name in NAMES]
    for path, content in build_task_files(records).items():
        write_atomically(root / "pool" / path, content)
    np.savez(root / "vectors.npz", names=NAMES, vectors=[[-1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    np.save(root / "corpus.npy", [[1.0, 0.0]])
    select_tasks(root)
    return root


@pytest.fixture(scope="module")
def relabeled_root(selected_root, tmp_path_factory):
    """A, which was unsafe, has a new assumption and a new assertion."""
    root = shutil.copytree(selected_root, tmp_path_factory.mktemp("relabeled") / "root")
    edit_task(
        root, "A", "assert xA != 7;", "int y = xA + 1;\n    Verifier.assume(y > 20);\n    assert xA  != 8;"
    )
    (root / "out/review/A.md").write_text("my notes")
    result = api.label(root / "out", root / "out", jbmc=False, jobs=1)
    assert [task.task for task in result.tasks] == ["java/argv-mhe/A.yml"]
    return root


@pytest.fixture
def checkout(tmp_path):
    for path, text in (render_common_files() | {"ReachSafety-Java.set": ""}).items():
        write_atomically(tmp_path / "checkout/java" / path, text)
    return tmp_path / "checkout"


def test_rejecting_one_task_retains_the_edit_of_another(selected_root, tmp_path, caplog):
    root = shutil.copytree(selected_root, tmp_path / "root")
    edit_task(root, "A", "!= 7;", "!= 7 // does not compile")
    (root / "out/review/notes.md").write_text("mine")
    files = read_task_files(root / "out", "A")
    with caplog.at_level("INFO"):
        select_tasks(root, ["B"])
    assert read_verdicts(root / "out").keys() == {"A", "C"} and read_task_files(root / "out", "A") == files
    assert "Rejected B, and chose C in its place" in caplog.text
    assert "rejected; replaced by C" in (root / "out/selection.csv").read_text()
    assert "does not compile" in (root / "out/report.html").read_text()
    assert (root / "out/review/notes.md").read_text() == "mine" and not (root / "out/edits").exists()
    assert api.label(root / "out", root / "out", jbmc=False, jobs=1).unfinished
    assert read_task_files(root / "out", "A") == files


@pytest.mark.parametrize("is_rejected", [True, False])
def test_an_edited_task_that_is_rejected_or_deleted_has_a_backup(selected_root, tmp_path, is_rejected):
    root = shutil.copytree(selected_root, tmp_path / "root")
    edited_text = edit_task(root, "A", "!= 7", "!= 8")
    if not is_rejected:
        (root / "out/java/argv-mhe/A.yml").unlink()
    select_tasks(root, ["A"] * is_rejected)
    assert (root / "out/edits/A/1/java/argv-mhe/A/Main.java.bak").read_text() == edited_text
    expected_files = {} if is_rejected else read_task_files(selected_root / "out", "A")
    assert read_task_files(root / "out", "A") == expected_files


def test_an_edited_task_remains_when_it_is_no_longer_chosen(selected_root, tmp_path, caplog):
    root = shutil.copytree(selected_root, tmp_path / "root")
    (root / "out/java/argv-mhe/B/Helper.java").write_text("class Helper {}")
    select_tasks(root, k=1)
    assert read_verdicts(root / "out").keys() == {"A", "B"} and "B is not chosen, but remains" in caplog.text


def test_an_edited_file_of_no_task_is_still_refused(selected_root, tmp_path):
    root = shutil.copytree(selected_root, tmp_path / "root")
    (root / "out/selection.csv").write_text("mine")
    with pytest.raises(InputError, match=r"selection\.csv was edited"):
        select_tasks(root)


def test_relabeling_in_place_states_the_edit_and_the_present_bounds(relabeled_root):
    out = relabeled_root / "out"
    assert read_verdicts(out) == {"A": True, "B": False} and not list(out.glob("evidence/A.*.*"))
    sheet = (out / "review/A.md").read_text()
    assert "-    assert xA != 7;\n+    int y = xA + 1;\n" in sheet
    assert "**Bounds**\n\n- `y > 20`\n" in sheet and "`xA != 8`: written by hand" in sheet
    assert "Edited by hand" in (out / "java/argv-mhe/README.md").read_text()
    assert "Verifier.assume(y > 20)" in (out / "report.html").read_text()
    assert (out / "edits/A/1/review/A.md.bak").read_text() == "my notes"
    assert "xA  != 8" in (out / "edits/A/1/java/argv-mhe/A/Main.java.bak").read_text()


def test_a_relabeled_task_survives_a_selection_and_is_exported_once(relabeled_root, tmp_path, checkout, cli):
    root = shutil.copytree(relabeled_root, tmp_path / "root")
    select_tasks(root, ["B"])
    assert read_task_files(root / "out", "A") == read_task_files(relabeled_root / "out", "A")
    write_atomically(checkout / "c/A.yml", "")
    api.export(
        [root / "out", root / "pool/java/argv-mhe/A.yml"], checkout, jobs=1, sheets=tmp_path / "sheets.md"
    )
    assert read_verdicts(checkout / "java") == {"A_2": True, "C": False}
    for sheet in (tmp_path / "sheets.md", root / "out/review/C.md"):
        command = re.search(r"`argv (audit [^`]+)`", sheet.read_text())[1]
        cli(*shlex.split(command), cwd=checkout)


def test_a_task_relabeled_elsewhere_replaces_the_edited_one_on_export(selected_root, tmp_path, checkout):
    root = shutil.copytree(selected_root, tmp_path / "root")
    edit_task(root, "A", "!= 7", "!= 300")
    shutil.rmtree(root / "out/.argv/sources")  # version 0.3.0 did not store them
    api.label(root / "out/java/argv-mhe/A.yml", root / "mine", jbmc=False, jobs=1)
    assert "the earlier text was not stored" in (root / "mine/review/A.md").read_text()
    api.export([root / "out", root / "mine"], checkout, jobs=1)
    assert read_verdicts(checkout / "java") == {"A": True, "B": False}


def test_tasks_from_outside_are_not_mixed_into_a_relabeling(selected_root):
    with pytest.raises(InputError, match="is outside"):
        api.label([selected_root / "out", selected_root / "pool"], selected_root / "out", jbmc=False)
