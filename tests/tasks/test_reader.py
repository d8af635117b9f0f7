import json
import subprocess
import sys

import pytest
from benchexec.model import load_task_definition_file

from argv.core.errors import InputError
from argv.tasks.findings import KnownFindings, filter_changed_tasks
from argv.tasks.reader import find_tasks
from tests.tasks.samples import MAIN, make_record

EXPECTED_VERDICTS = {"valid-assert": False, "no-runtime-exception": True}


def test_written_task_round_trips(write_output):
    [task] = find_tasks(write_output())
    assert task.expected == EXPECTED_VERDICTS
    assert task.read_record().program == make_record().program
    assert task.read_record().metadata.verdicts == make_record().metadata.verdicts
    assert task.find_unsupported_verdicts() == []


def test_evidence_file_has_documented_schema(write_output):
    stored = json.loads((write_output() / "evidence/Sample.json").read_text())
    assert (stored["format"], stored["task"]) == (1, "java/argv-mhe/Sample.yml")
    assert stored["verdicts"]["valid-assert"]["inputs"] == [{"type": "byte", "value": "7"}]
    assert stored["verdicts"]["no-runtime-exception"] == {"verdict": True, "by": "exhaustion", "runs": 256}


@pytest.mark.parametrize("name", ["Sample", "true", "1e3", "Größe: #1", "../up"])
def test_benchexec_and_reuse_accept_any_task_name(write_output, name):
    out = write_output(make_record(name, project="<b>|"))
    [task] = find_tasks(out / "java/ReachSafety-Java.set")
    assert load_task_definition_file(task.path)["input_files"] == ["../common/", f"{task.name}/"]
    if name == "Sample":
        result = subprocess.run(
            [sys.executable, "-m", "reuse", "--root", out / "java", "lint"], capture_output=True
        )
        assert result.returncode == 0, result.stdout


def test_names_are_unique_case_insensitively(write_output):
    assert [task.name for task in find_tasks(write_output(make_record("Sum"), make_record("sum")))] == [
        "Sum",
        "sum_2",
    ]


def test_an_edited_task_keeps_its_origin_and_loses_its_verdicts(write_output):
    [task] = find_tasks(write_output())
    task.find_sources()["Main.java"].write_text(MAIN.replace("7", "300"))
    assert task.read_record().metadata.verdicts == {}
    assert task.read_record().metadata.origin.project == "demo"
    assert task.find_unsupported_verdicts() == list(EXPECTED_VERDICTS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_encodings_and_line_endings_do_not_change_task(write_output, encoding):
    out = write_output(name="é dossier [1]")
    for file in (*out.rglob("*.yml"), *out.rglob("*.set"), *out.rglob("*.prp"), *out.rglob("Main.java")):
        file.write_text(file.read_text(), encoding, newline="\r\n")
    [task] = find_tasks(out / "java/ReachSafety-Java.set")
    assert (task.expected, task.find_unsupported_verdicts()) == (EXPECTED_VERDICTS, [])


def test_property_is_identified_by_content_and_second_common_directory_is_read(write_task):
    definition = write_task("T", MAIN, EXPECTED_VERDICTS)
    root = definition.parents[1]
    (root / "properties/valid-assert.prp").rename(root / "properties/assert_java.prp")
    (root / "group/common").mkdir()
    (root / "group/common/Helper.java").write_text("class Helper {}")
    text = (
        definition.read_text().replace("valid-assert", "assert_java").replace("  - T/", "  - T\n  - common/")
    )
    definition.write_text(text)
    [task] = find_tasks(definition)
    assert (task.expected, list(task.find_sources())) == (EXPECTED_VERDICTS, ["Helper.java", "Main.java"])


def test_paths_keep_their_prefix_and_tasks_are_deduplicated(write_output, monkeypatch):
    monkeypatch.chdir(write_output(make_record("A"), make_record("B")))
    tasks = find_tasks(["./java", "java/argv-mhe/A.yml"])
    assert [task.path for task in tasks] == ["./java/argv-mhe/A.yml", "./java/argv-mhe/B.yml"]
    assert [task.name for task in find_tasks("java", exclude=["A"])] == ["B"]
    with pytest.raises(InputError, match="--exclude"):
        find_tasks("java", exclude=["argv-*"])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("T/", "Gone/", "input Gone/ does not exist"),
        ("valid-assert.prp", "gone.prp", "gone.prp does not exist"),
        ("verdict: false", "verdict: maybe", "expected_verdict"),
        ("input_files:", "input_files: [", "not valid YAML"),
    ],
)
def test_malformed_definition_raises_instead_of_being_skipped(write_task, old, new, cause):
    definition = write_task("T", MAIN, EXPECTED_VERDICTS)
    definition.write_text(definition.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        find_tasks(definition.parent)


def test_known_findings_match_by_task_and_kind(tmp_path):
    (tmp_path / "known").write_text("Known findings\n\n# old\nPie;Valid-Assert\nmy group/*.yml # all\n")
    known = KnownFindings(tmp_path / "known", EXPECTED_VERDICTS)
    assert known.is_known("java/g/Pie.yml", "valid-assert")
    assert known.is_known("java/my group/Any.yml", "no-runtime-exception")
    assert not known.is_known("java/g/Pie.yml", "no-runtime-exception")
    assert not known.is_known("java/g/PieChart.yml", "valid-assert")


def test_changed_since_finds_edited_and_new_tasks(write_task):
    write_task("Same", MAIN, EXPECTED_VERDICTS)
    root = write_task("Edited", MAIN, EXPECTED_VERDICTS).parents[1]
    git = ["git", "-C", root, "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "base"]):
        subprocess.run(git + arguments, check=True, capture_output=True)
    write_task("Edited", MAIN + "\n", EXPECTED_VERDICTS)
    write_task("New", MAIN, EXPECTED_VERDICTS)
    assert [task.name for task in filter_changed_tasks(find_tasks(root), "HEAD")] == ["Edited", "New"]
    with pytest.raises(InputError, match="no such revision"):
        filter_changed_tasks(find_tasks(root), "--output=x")
