"""`argv history`, and `argv compare` on revisions, with a small repository."""

import json
from types import SimpleNamespace

import pytest

from argv import api
from argv.sources.history import Commit
from tests.sources.samples import MIT, commit_files, read_tree, run_git_command

URL = "https://git.example/ada/calendar"
SOURCE = """package dates;
public class Years {
  %s
  public static boolean isLeap(int year) {
    if (year %% 4 != 0) return false;
    return year %% 100 != 0%s;
  }
}
"""
FIX = " || year > 1582 && year % 400 == 0"
PATH = "src/dates/Years.java"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    root = tmp_path_factory.mktemp("history")
    repository = root / "calendar"
    commit_files(repository, {PATH: SOURCE % ("", ""), "LICENSE": MIT})
    old = commit_files(repository, {PATH: SOURCE % ("/** A comment. */", "")}, "Fix the Javadoc")
    relicensed_source = "// SPDX-License-Identifier: Apache-2.0\n" + SOURCE % ("", FIX)
    fix = commit_files(repository, {PATH: relicensed_source}, "Fix the year 2000 | *again*")
    commit_files(repository, {"README": "Dates"})
    run_git_command(repository, "remote", "add", "origin", f"{URL}.git")
    (repository / ".git/info/attributes").write_text("*.java diff=java filter=java\n")
    for key in ("diff.external", "diff.java.textconv", "filter.java.smudge", "filter.java.clean"):
        run_git_command(repository, "config", key, f"touch {root}/executed")
    result = api.history(repository, root / "out", jobs=1, jbmc=False)
    return SimpleNamespace(
        root=root, repository=repository, out=root / "out", old=old, fix=fix, result=result
    )


def test_a_fix_gives_an_unsafe_task_with_its_commit(history):
    (report,) = history.result.methods
    evidence = json.loads((history.out / "evidence" / f"{report.tasks[0]}.json").read_text())
    assert (report.difference.old, report.difference.new) == ("false", "true")
    assert int(evidence["verdicts"]["valid-assert"]["inputs"][0]["value"]) % 400 == 0
    assert evidence["kind"] == "regression"
    assert [evidence["lineage"][key] for key in ("kind", "commit", "parent")] == [
        "fix",
        history.fix,
        history.old,
    ]


def test_other_commits_are_ruled_out_by_their_diff(history):
    stage = next(stage for stage in history.result.funnel if stage.name == "commits that change a method")
    assert stage.stopped == {
        "no Java file outside tests was edited": 1,
        "only comments or layout changed": 1,
        "it has no parent": 1,
    }


def test_the_sheet_and_the_readme_link_the_commit(history):
    (name,) = history.result.methods[0].tasks
    for path in (f"review/{name}.md", "java/argv-mhe/README.md"):
        assert (
            f"({URL}/commit/{history.fix}): Fix the year 2000 \\| \\*again\\*"
            in (history.out / path).read_text()
        )


def test_each_version_keeps_its_license(history):
    (task,) = history.result.tasks
    header = (history.out / task.task.removesuffix(".yml") / "Main.java").read_text().partition("*/")[0]
    assert task.origin.license in ("Apache-2.0 AND MIT", "MIT AND Apache-2.0")
    assert all(f"{URL}/blob/{commit}/{PATH}" in header for commit in (history.old, history.fix))


def test_no_configured_command_runs(history):
    assert not (history.root / "executed").exists()


def test_a_second_run_resumes_without_a_jvm(history, monkeypatch):
    files = read_tree(history.out / "java")
    monkeypatch.setattr("argv.variants.regression.stage.VersionReader", None)
    assert api.history(history.repository, history.out, jobs=1, jbmc=False) == history.result
    assert read_tree(history.out / "java") == files


def test_revisions_give_the_same_task(history, tmp_path, monkeypatch):
    monkeypatch.chdir(history.repository)
    (task,) = api.compare("HEAD~2", f"{history.repository}#HEAD~1", tmp_path, jobs=1, jbmc=False).tasks
    assert (task.task, task.verdicts) == (history.result.tasks[0].task, history.result.tasks[0].verdicts)
    assert task.lineage.commit == history.fix


def test_run_adds_the_fix_to_its_pool(history, tmp_path):
    result = api.run(
        history.repository, tmp_path, 2, history=True, twins=False, model="MiniLM", jbmc=False, jobs=1
    )
    assert history.fix in [task.lineage and task.lineage.commit for task in result.tasks]
    assert json.loads((tmp_path / "run.lock").read_text())["settings"]["history"]


def test_max_commits_limits_the_history(history, cli, tmp_path):
    process = cli(
        "history", history.repository, "-o", tmp_path / "out", "--max-commits", 1, "--json", status=1
    )
    assert json.loads(process.stdout)["methods"] == []


def test_a_shallow_clone_and_a_plain_directory_are_reported(history, tmp_path, caplog):
    run_git_command(tmp_path, "clone", "--quiet", "--depth=1", history.repository.as_uri(), "shallow")
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/Years.java").write_text(SOURCE % ("", ""))
    result = api.history([tmp_path / "shallow", tmp_path / "plain"], tmp_path / "out", jobs=1)
    assert result.funnel[0].stopped == {"no git history": 2}
    assert "shallow: no git history (it is a shallow clone)" in caplog.messages
    assert "plain: no git history (it is not in a git repository)" in caplog.messages


@pytest.mark.parametrize(
    ("subject", "is_fix"),
    [
        ("Fix the sign of negative zero", True),
        ("Avoid an overflow in mean()", True),
        ("parse() throws StringIndexOutOfBoundsException", True),
        ("Fix a typo", False),
        ("Fix Checkstyle warnings", False),
        ("Add a prefix option", False),
    ],
)
def test_the_subject_tells_a_fix(subject, is_fix):
    assert Commit("", None, subject, ()).is_fix == is_fix
