import json

import pytest

from argv import api
from argv.tasks.spdx import OVERRIDE_TITLE
from tests.tasks.samples import MAIN, make_record


def find_violated_rules(out):
    return {finding.rule for finding in api.lint(out).findings}


def test_valid_task_passes(write_output):
    result = api.lint(write_output())
    assert (result.tasks, result.findings) == (1, [])


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("byte x", "var x", "compile"),
        ("byte x =", "byte _ = 0;\n    byte x =", "compile"),
        ("void main", "void start", "entry"),
        ("x != 7", "x != System.nanoTime()", "system-call"),
        ("x != 7", 'new java.io.File("f").exists()', "system-call"),
        ("x != 7", "x != Math.random()", "nondeterminism"),
        ("x != 7", "org.omg.CORBA.ORB.init() == null", "library"),
        ("x != 7", "true", "stub"),
        ("x != 7", "Verifier.nondetInt() != Verifier.nondetLong()", "javalang"),
        ("byte x", "byte  x", "format"),
        ("FileCopyrightText", "Nothing", "spdx"),
        ("MIT", "LicenseRef-Unknown", "licence"),
        ("MIT", "CC-BY-NC-4.0", "licence"),
        ("MIT\n", "MIT\n// Copyright 2004 A. Teacher. Do not redistribute.\n", "licence"),
        ("argv authors", "argv authors, José", "encoding"),
    ],
)
def test_each_source_defect_violates_its_rule(write_output, old, new, rule):
    assert find_violated_rules(write_output(make_record(text=MAIN.replace(old, new)))) == {rule}


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        ("argv-mhe/Sample.yml", '"2.0"', '"1.0"', "definition"),
        ("argv-mhe/Sample.yml", "Java", "Kotlin", "definition"),
        ("argv-mhe/Sample.yml", "  - ../common/\n", "", "definition"),
        ("argv-mhe/Sample.yml", "Sample/", "Gone/", "definition"),
        ("argv-mhe/Sample.yml", "verdict: false", "verdict: true", "verdict"),
        ("argv-mhe/Sample/Main.java", "7", "8", "verdict"),
        ("argv-mhe/Sample/Main.java", "// SPDX-File", "\ufeff// SPDX-File", "encoding"),
        ("ReachSafety-Java.set", "argv-mhe", "other", "set"),
        ("argv-mhe/README.md", None, None, "readme"),
        ("LICENSES/MIT.txt", None, None, "spdx"),
    ],
)
def test_each_layout_defect_violates_its_rule(write_output, file, old, new, rule):
    out = write_output()
    path = out / "java" / file
    if old:
        path.write_text(path.read_text().replace(old, new))
    else:
        path.unlink()
    assert find_violated_rules(out) == {rule}


def test_two_tasks_may_not_share_a_name(write_output):
    assert find_violated_rules([write_output(name="one"), write_output(name="two")]) == {"name"}


def test_the_command_exits_1_unless_the_finding_is_known(cli, write_output):
    out = write_output(make_record(text=MAIN.replace("MIT", "LicenseRef-Unknown")))
    [finding] = json.loads(cli("lint", "java", "--json", cwd=out, status=1).stdout)["findings"]
    assert finding["file"] == "java/argv-mhe/Sample/Main.java"
    assert "--license" in finding["message"]
    (out / "known.txt").write_text("Sample licence\n")
    assert api.lint(out, known=out / "known.txt").findings == []


def test_a_recorded_override_permits_a_restrictive_notice(write_output):
    text = MAIN.replace("MIT\n", f"MIT\n// {OVERRIDE_TITLE}\n// Do not redistribute.\n")
    assert find_violated_rules(write_output(make_record(text=text))) == set()
