"""`argv label` as a user runs it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.toolchain import OLDEST_JDK, ensure_jdk
from argv.workflow.output_tree import build_task_files

CALL = "int x = Verifier.nondetInt();\nint result = A.f(x);\nassert true;"
BODIES = {
    "Clamp": "if (x < 0) { return 0; } if (x > 99) { return 99; } assert true; return x;",
    "Magnitude": "if (x < 0) { return -x; } assert true; return x;",
    "Seven": "assert true; return 7;",
}


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file() and ".argv" not in path.parts)
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


@pytest.fixture(scope="module")
def candidates(candidate, tmp_path_factory):
    directory = tmp_path_factory.mktemp("candidates")
    drafts = [candidate(CALL, f"class A {{ static int f(int x) {{ {b} }} }}", n) for n, b in BODIES.items()]
    for path, text in build_task_files(drafts).items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)
    return directory


@pytest.fixture(scope="module")
def labelled(candidates, cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    options = ("--paths", 2000, "--no-jbmc", "--jobs", 1, "--json")
    return out, json.loads(cli("label", candidates, "-o", out, *options).stdout)


def test_each_candidate_is_finished_or_has_a_reason(labelled):
    _, report = labelled
    found = {Path(task["task"]).stem: task["verdicts"]["valid-assert"]["verdict"] for task in report["tasks"]}
    assert found == {"Clamp": True, "Magnitude": False}
    assert [(Path(lost["candidate"]).stem, lost["reason"]) for lost in report["unfinished"]] == [
        ("Seven", "the property does not depend on the inputs")
    ]


def test_the_tasks_have_no_stub_and_pass_lint_and_replay(labelled):
    out, report = labelled
    assert api.lint(out, jobs=1).findings == []
    for definition in (out / task["task"] for task in report["tasks"]):
        assert "assert true" not in (definition.with_suffix("") / "Main.java").read_text()
        assert api.replay(definition).holds


def test_another_process_writes_the_same_bytes(candidates, labelled, tmp_path):
    api.label(candidates, tmp_path, paths=2000, jbmc=False, jobs=1)
    assert read_files(tmp_path) == read_files(labelled[0])


def test_the_sheets_reproducer_needs_only_a_jdk(labelled, tmp_path):
    out, _ = labelled
    script = re.search(r"```sh\n(.*)```", (out / "review/Magnitude.md").read_text(), re.DOTALL)[1]
    path = os.pathsep.join([str(Path(ensure_jdk(OLDEST_JDK).java).parent), os.defpath])
    done = subprocess.run(
        ["sh", "-c", script],
        cwd=out / "java/argv-mhe",
        env={"PATH": path, "TMPDIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "java.lang.AssertionError" in done.stderr
    assert "```" not in (out / "review/Clamp.md").read_text()


def test_an_edited_task_is_taken_as_its_editor_wrote_it(labelled, tmp_path):
    for path, data in read_files(labelled[0]).items():
        (tmp_path / "copy" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "copy" / path).write_bytes(data.replace(b"result == 99;", b"result == 98;"))
    (task,) = api.label(tmp_path / "copy/java/argv-mhe/Clamp.yml", tmp_path / "out", jbmc=False, jobs=1).tasks
    assert "x <= 99 || result == 98" in task.assertions
    assert task.verdicts["valid-assert"].verdict is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("public class Main { void f( }", "syntax error at line 1"),
        (
            "public class Main { Missing m; void f() { assert true; } }",
            "does not compile as Java 8: Main.java:1",
        ),
        ("public class Main { void f() { assert true; } }", "it has no class Main with `public static void"),
    ],
)
def test_a_broken_candidate_is_reported_with_its_cause(write_task, tmp_path, text, cause):
    result = api.label(write_task("Broken", text), tmp_path / "out", jbmc=False, jobs=1)
    assert result.tasks == []
    assert cause in result.unfinished[0].detail


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"paths": 1}, "--paths"), ({"paths": 10**9}, "--paths"), ({"group": "../x"}, "group")],
)
def test_a_bad_setting_is_refused_before_any_work(candidates, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        api.label(candidates, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_the_exit_status_tells_no_task_from_no_input(candidates, cli, tmp_path):
    seven = candidates / "java/argv-mhe/Seven.yml"
    assert (
        "the property does not depend on the inputs"
        in cli("label", seven, "-o", tmp_path / "a", "--jobs", 1, status=1).stdout
    )
    assert "nowhere" in cli("label", tmp_path / "nowhere", "-o", tmp_path / "b", status=2).stderr


def test_explain_lists_each_proposal_with_its_status(candidates, cli):
    seven = candidates / "java/argv-mhe/Seven.yml"
    output = cli("label", seven, "--explain", "--jobs", 1).stdout
    assert re.search(r"exception +true .*no mutant violates the property", output)
    with pytest.raises(InputError, match="either --out or --explain"):
        api.label(seven)


def test_evidence_and_sheet_state_the_kind_and_the_mutation_score(labelled):
    out, _ = labelled
    evidence = json.loads((out / "evidence/Clamp.json").read_text())
    assert evidence["kind"] == "assertion"
    assert (
        f"mutation score: {evidence['quality']['mutation_score']:.0%}"
        in (out / "review/Clamp.md").read_text()
    )
