"""The whole job, through the command, on one of the example projects."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from benchexec.model import load_task_definition_file

from argv import api
from argv.core.errors import InputError
from argv.tasks.reader import find_tasks
from argv.workflow.stored_run import find_stored_run
from tests.execution.samples import downgrade_to_format_1

OPTIONS = ("-k", "3", "--model", "MiniLM", "--no-jbmc")


def read_files(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".argv" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def project(tmp_path_factory, examples):
    """An example project with the kinds of file that must not end a run, in an awkward directory."""
    root = shutil.copytree(examples / "textkit", tmp_path_factory.mktemp("run") / "mes projets é" / "textkit")
    (root / "Broken.java").write_text("class Broken { void f( { if (")
    (root / "Huge.java").write_text("class Huge {}" + " " * (9 << 20))
    (root / "Binary.java").write_bytes(bytes(range(256)))
    return root


@pytest.fixture(scope="module")
def first_run(project, cli):
    out = project.parent / "first"
    return out, json.loads(cli("run", project, "-o", out, *OPTIONS, "--jobs", "1", "--json").stdout)


def test_the_tasks_pass_lint_and_benchexec_reads_them(first_run):
    out, result = first_run
    tasks = find_tasks(out / "java/ReachSafety-Java.set")
    assert len(tasks) == len(result["tasks"]) == 3
    assert all(load_task_definition_file(task.path)["properties"] for task in tasks)
    assert api.lint(out).findings == []
    assert {"selection.csv", "funnel.csv", "report.html", "run.lock", "control.npz"} <= read_files(out).keys()


def test_the_report_and_the_paper_compare_with_random_candidates(first_run):
    out, result = first_run
    assert "a random sample of all candidates" in (out / "report.html").read_text()
    candidate_names = {item.name for item in find_stored_run([str(out)]).candidates}
    assert candidate_names == {task.name for task in find_tasks(out)} and len(result["tasks"]) == 3


def test_every_verdict_has_evidence_that_replays(first_run, cli):
    tasks = find_tasks(first_run[0])
    assert {task.expected["valid-assert"] for task in tasks} == {True, False}
    for task in tasks:
        assert task.find_unsupported_verdicts() == []
        assert "assert true" not in task.read_program().files["Main.java"]
        cli("replay", task.path)


def test_bad_files_are_skipped_with_their_reasons(first_run):
    skipped = (first_run[0] / "skipped.csv").read_text()
    for name, cause in (("Broken", "syntax error"), ("Huge", "too large"), ("Binary", "not a text file")):
        assert cause in next(line for line in skipped.splitlines() if f"{name}.java" in line)


def test_a_run_that_is_killed_twice_ends_with_the_same_bytes(first_run, project, cli):
    arguments = ["run", project, "-o", project.parent / "killed", *OPTIONS, "--jobs", "2"]
    for stage, how in (("Labelling", signal.SIGKILL), ("Labelling", signal.SIGINT)):
        command = [sys.executable, "-m", "argv", *arguments]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
        ) as process:
            assert any(line.startswith(stage) for line in process.stderr)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(how)
            assert "Traceback" not in process.stderr.read()
    cli(*arguments)
    assert read_files(project.parent / "killed") == read_files(first_run[0])


def test_the_lock_repeats_the_run_on_dask_with_the_same_bytes(first_run, tmp_path, dask_cluster):
    result = api.run(out=tmp_path / "out", locked=first_run[0] / "run.lock", scheduler=dask_cluster.address)
    assert result.differences == []
    assert read_files(tmp_path / "out") == read_files(first_run[0])


def test_a_vetoed_task_is_replaced_and_the_rest_stay(first_run, project, tmp_path):
    out = shutil.copytree(first_run[0], tmp_path / "out")
    before = {task.name: task for task in find_tasks(out)}
    vetoed, edited_source = min(before), before[max(before)].find_sources()["Main.java"]
    edited_source.write_text(edited_source.read_text() + "// mine\n")
    downgrade_to_format_1(out)
    (tmp_path / "vetoes.txt").write_text(f"{vetoed}\n")
    api.run(project, out, 3, model="MiniLM", jbmc=False, reject=tmp_path / "vetoes.txt", jobs=1)
    after = {task.name for task in find_tasks(out)}
    assert len(after) == 3
    assert before.keys() - after == {vetoed}
    assert edited_source.read_text().endswith("// mine\n")


@pytest.mark.parametrize("is_format_1", [False, True])
def test_a_run_on_another_project_does_not_replace_the_result(first_run, examples, tmp_path, is_format_1):
    out = shutil.copytree(first_run[0], tmp_path / "out")
    if is_format_1:
        downgrade_to_format_1(out)
    with pytest.raises(InputError, match="holds the result of `argv run`"):
        api.run(examples / "shop", out, 3, model="MiniLM", jbmc=False, jobs=1)
    assert read_files(out) == read_files(first_run[0])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"argv": "', '"argv": "9', r"argv: 9\S+ in the lock"), ('"format": 1', '"format": 2', "newer argv")],
)
def test_a_lock_that_cannot_be_repeated_names_what_differs(first_run, tmp_path, old, new, cause):
    (tmp_path / "run.lock").write_text((first_run[0] / "run.lock").read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        api.run(out=tmp_path / "out", locked=tmp_path / "run.lock")


def test_a_lock_refuses_other_settings_and_other_files(first_run, examples, tmp_path):
    with pytest.raises(InputError, match="`k` differs"):
        api.run(out=tmp_path / "a", k=5, locked=first_run[0] / "run.lock")
    with pytest.raises(InputError, match=r"project textkit: \d+ files"):
        api.run(examples / "textkit", tmp_path / "b", locked=first_run[0] / "run.lock")


def test_a_project_with_nothing_to_give_exits_1_and_says_why(cli, tmp_path):
    (tmp_path / "Plain.java").write_text("class Plain { int x; }")
    process = cli("run", tmp_path / "Plain.java", "-o", tmp_path / "out", *OPTIONS, status=1)
    assert "no task could be made" in process.stderr
    assert "Plain.java" in (tmp_path / "out/skipped.csv").read_text()


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [("./gone", "out", "gone"), ("empty", "out", "no Java"), ("empty", "theirs", "did not write")],
)
def test_bad_input_gets_one_line_and_changes_nothing(cli, tmp_path, source, out, cause):
    for directory in ("empty", "theirs"):
        (tmp_path / directory).mkdir()
    (tmp_path / "theirs/notes.txt").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    [line] = cli("run", source, "-o", out, cwd=tmp_path, status=2).stderr.splitlines()
    assert cause in line
    assert sorted(tmp_path.rglob("*")) == before
