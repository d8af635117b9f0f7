import json
import os
import subprocess

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.program import Program
from argv.java.toolchain import ensure_jdk
from argv.tasks.evidence import format_evidence
from argv.tasks.records import Evidence, Input, TaskMetadata, TaskRecord

ASSERT, EXCEPTION = "valid-assert", "no-runtime-exception"
RARE_FAILURE = 'byte b = nondetByte(); assert b != 77 : "rare";'
QUICK_OPTIONS = {"effort": 0.01, "jobs": 1, "jbmc": False}
COUNTEREXAMPLE = Evidence(False, "counterexample", (Input("byte", "77"),))


@pytest.fixture
def write_labeled_task(write_task, source, tmp_path):
    """A function that writes a task and an evidence file with the given verdicts."""

    def write_files(main, verdicts, expected=None):
        task = write_task("T", source(main), expected or {name: e.verdict for name, e in verdicts.items()})
        draft = TaskRecord("T", Program.of(source(main)), TaskMetadata(verdicts=verdicts))
        (tmp_path / "evidence").mkdir(exist_ok=True)
        (tmp_path / "evidence/T.json").write_text(format_evidence(draft, "suite/group/T.yml"))
        return task

    return write_files


def test_audit_confirms_refutes_and_leaves_open(write_task, source, cli, tmp_path):
    write_task("Wrong", source(RARE_FAILURE), {ASSERT: True, EXCEPTION: True})
    write_task("Safe", source("assert nondetByte() < 200;"), {ASSERT: False})
    write_task("Wide", source("nondetLong();"), {ASSERT: True})
    write_task("Broken", "class {", {ASSERT: True})
    process = cli("audit", "suite", "--json", "--effort=0.01", "--no-jbmc", "-j1", status=1, cwd=tmp_path)
    results = json.loads(process.stdout)["results"]
    assert [(r["task"], r["expected"], r["found"], r["by"], r["status"]) for r in results] == [
        ("suite/group/Broken.yml", True, None, None, "open"),
        ("suite/group/Safe.yml", False, True, "exhaustion", "refuted"),
        ("suite/group/Wide.yml", True, None, None, "open"),
        ("suite/group/Wrong.yml", True, False, "counterexample", "refuted"),
        ("suite/group/Wrong.yml", True, True, "exhaustion", "confirmed"),
    ]
    assert results[3]["inputs"] == [{"type": "byte", "value": "77"}]
    assert "does not compile" in results[0]["detail"]


def test_audit_extends_search_for_unconfirmed_false_label(write_task, source):
    text = source("for (int i = 0; i < 100000; i++) { } assert nondetInt() * 7 + 1 != 700000008;")
    tasks = [write_task(name, text, {ASSERT: name == "A"}) for name in "AB"]
    assert [result.status for result in api.audit(tasks, **QUICK_OPTIONS).results] == ["open", "confirmed"]


def test_the_reproducer_needs_only_a_jdk(write_task, source, tmp_path):
    main = r'assert !nondetString().equals("\nEND\n$(x) \"\\u0041 é") || nondetFloat() != 0.1f : "found";'
    task = write_task("T", source(main), {ASSERT: True}, root=tmp_path / "it's here")
    (result,) = api.audit(task, **QUICK_OPTIONS).refuted
    env = {"PATH": f"{ensure_jdk(8).home}/bin:{os.defpath}", "TMPDIR": str(tmp_path)}
    process = subprocess.run(["sh"], input=result.reproducer, env=env, capture_output=True, text=True)
    assert "java.lang.AssertionError: found" in process.stderr


def test_audit_narrows_to_changed_tasks_and_new_findings(write_task, source, tmp_path):
    safe = source("assert nondetByte() < 200;")
    write_task("Old", safe, {ASSERT: False})
    for command in ("init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm start"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True)
    write_task("New", safe, {ASSERT: False})
    (tmp_path / "known.txt").write_text("# reported\nNew valid-assert\n")
    changed = api.audit(
        tmp_path / "suite", changed_since="HEAD", known=tmp_path / "known.txt", **QUICK_OPTIONS
    )
    assert [(r.task[-7:], r.status, r.known) for r in changed.results] == [("New.yml", "refuted", True)]
    assert not changed.refuted


def test_audit_continues_after_unreadable_definition(write_task, source, tmp_path):
    write_task("Good", source(""), {ASSERT: True})
    bad = tmp_path / "suite/group/Bad.yml"
    bad.write_text("format_version: '2.0'\ninput_files: Missing/\n")
    audit_result = api.audit(tmp_path / "suite", **QUICK_OPTIONS)
    assert ([r.status for r in audit_result.results], len(audit_result.unreadable)) == (["confirmed"], 1)
    with pytest.raises(InputError, match="Missing/ does not exist"):
        api.audit(bad, **QUICK_OPTIONS)


def test_replay_shows_the_failing_run(write_labeled_task, cli):
    task = write_labeled_task(
        RARE_FAILURE, {ASSERT: COUNTEREXAMPLE, EXCEPTION: Evidence(True, "exhaustion", runs=256)}
    )
    output = cli("replay", task).stdout
    assert "Main.java:6: nondetByte() = 77" in output
    assert "java.lang.AssertionError: rare\n      at Main.main(Main.java:6)" in output
    assert "all 256 paths pass" in output


def test_replay_detects_edited_source(write_labeled_task, cli):
    task = write_labeled_task(RARE_FAILURE, {ASSERT: COUNTEREXAMPLE})
    with (task.parent / "T/Main.java").open("a") as main:
        main.write("// edited\n")
    assert "edited after its evidence was made" in cli("replay", task, status=1).stdout


@pytest.mark.parametrize(
    ("main", "evidence", "label", "flaw"),
    [
        (RARE_FAILURE, COUNTEREXAMPLE, True, "opposite verdict"),
        (RARE_FAILURE, Evidence(False, "counterexample", (Input("byte", "1"),)), False, "main returns"),
        (RARE_FAILURE, Evidence(False, "counterexample", (Input("int", "77"),)), False, "asks for a byte"),
        (RARE_FAILURE, Evidence(True, "exhaustion", runs=256), True, "an assertion can fail"),
        (RARE_FAILURE, Evidence(True, "construction", rewrite="none"), True, ""),
        ("nondetByte();", Evidence(True, "exhaustion", runs=2), True, "256 paths, not 2"),
        ("System.nanoTime();" + RARE_FAILURE, COUNTEREXAMPLE, False, "allow-list"),
    ],
)
def test_replay_rejects_invalid_evidence(write_labeled_task, main, evidence, label, flaw):
    result = api.replay(write_labeled_task(main, {ASSERT: evidence}, {ASSERT: label}))
    assert not result.holds
    assert flaw in result.checks[0].detail


def test_replay_rejects_task_without_evidence(write_task, source):
    with pytest.raises(InputError, match=r"no evidence/T\.json"):
        api.replay(write_task("T", source(RARE_FAILURE), {ASSERT: False}))
