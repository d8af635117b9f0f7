import bz2
import csv
import io
import json
import os
from xml.sax.saxutils import quoteattr

import pytest

from argv import api
from argv.benchexec.tables import build_tables, format_csv, format_latex, format_markdown
from argv.core.errors import InputError
from argv.java.program import Program
from argv.tasks.records import Evidence, Input, Lineage, TaskMetadata, TaskRecord
from argv.workflow.output_tree import build_task_files


def build_run_xml(name, expected, status, seconds=1, property="valid-assert", **columns):
    columns = {"status": status, "cputime": f"{seconds}s", "walltime": "7s", **columns}
    cells = "".join(f'<column title="{title}" value="{value}"/>' for title, value in columns.items() if value)
    verdict = f' expectedVerdict="{expected}"' if expected else ""
    return f'<run name={quoteattr(name)} properties="{property}"{verdict}>{cells}</run>'


def build_runs_xml(**counts):
    """`true_false=2` is two runs that expect true and answer false."""
    return [
        build_run_xml(f"../{key}{n}.yml", *key.split("_"), seconds=100 if "TIMEOUT" in key else 2)
        for key, count in counts.items()
        for n in range(count)
    ]


@pytest.fixture
def write_results(tmp_path):
    def write_file(name, runs, tool="T", **attributes):
        attribute_text = " ".join(
            f"{key}={quoteattr(value)}" for key, value in {"tool": tool, **attributes}.items()
        )
        data = f'<?xml version="1.0"?><result {attribute_text}>{"".join(runs)}</result>'.encode()
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(bz2.compress(data) if name.endswith("bz2") else data)
        return tmp_path / name

    return write_file


def find_row(scores, set="all", tool="all", property="all"):
    return next(r for r in scores.rows if (r.set, r.tool, r.property) == (set, tool, property))


def test_metrics_take_true_as_the_positive_class(write_results):
    mixed = build_runs_xml(
        true_true=6, true_false=2, false_true=1, false_false=4, true_unknown=4, false_TIMEOUT=3
    )
    actual = find_row(api.score(write_results("r.xml.bz2", mixed)))
    assert (actual.tp, actual.fn, actual.fp, actual.tn, actual.undecided) == (6, 2, 1, 4, 7)
    assert (actual.accuracy, actual.precision, actual.recall, actual.specificity) == (
        10 / 13,
        6 / 7,
        6 / 8,
        4 / 5,
    )
    assert (actual.ui_accuracy, actual.ui_recall, actual.ui_specificity) == (10 / 20, 6 / 12, 4 / 8)
    assert (actual.f1, actual.ui_f1) == pytest.approx((12 / 15, 12 / 19))
    assert (actual.runtime, actual.runtime_without_timeouts) == pytest.approx((334 / 20, 2))
    assert actual.score == 6 * 2 + 4 - 2 * 16 - 32
    assert actual.undecided_by == {"unknown": 4, "error": 0, "timeout": 3, "out of memory": 0}
    assert actual.intervals["ui_accuracy"] == pytest.approx((0.2993, 0.7007), abs=1e-4)


@pytest.mark.parametrize(
    ("status", "category", "reason", "points"),
    [
        ("false(unreach-call)", "correct", None, 1),
        ("false", "correct-unconfirmed", None, 0),
        ("TIMEOUT (false)", "error", "timeout", 0),
        ("OUT OF MEMORY", "error", "out of memory", 0),
        ("ERROR (1)", "error", "error", 0),
        ("witness invalid (false)", "error", "error", 0),
        ("unknown", "unknown", "unknown", 0),
    ],
)
def test_statuses(write_results, status, category, reason, points):
    actual = find_row(
        api.score(write_results("r.xml", [build_run_xml("a.yml", "false", status, category=category)]))
    )
    assert [cause for cause, count in actual.undecided_by.items() if count] == ([reason] if reason else [])
    assert (actual.tn, actual.score) == (reason is None, points)


def test_results_before_benchexec_3_take_the_expected_verdict_from_the_category(write_results):
    answers = [
        ("true", "correct"),
        ("true", "wrong"),
        ("false(reach)", "wrong"),
        ("false", "correct-unconfirmed"),
    ]
    runs = [build_run_xml(f"{n}.yml", None, s, category=c) for n, (s, c) in enumerate(answers)]
    actual = find_row(api.score(write_results("r.xml", runs)))
    assert (actual.tp, actual.fp, actual.fn, actual.tn, actual.score, actual.ui_recall) == (
        1,
        1,
        1,
        1,
        -46,
        0.5,
    )
    runs += [build_run_xml("t.yml", None, "TIMEOUT", category="error")]
    runs += [build_run_xml("m.yml", None, "true", category="missing")]
    scores = api.score(write_results("r.xml", runs, generator="BenchExec 2.7"))
    actual = find_row(scores)
    assert (actual.runs, actual.undecided, actual.ui_accuracy, actual.recall) == (5, 1, 2 / 5, 1 / 2)
    assert (actual.ui_recall, actual.ui_specificity, actual.ui_f1) == (None, None, None)
    assert "predates expected verdicts: 1" in scores.notes[-1]
    assert find_row(api.score(write_results("r.xml", runs, generator="BenchExec 3.38"))).runs == 4


def test_unrecognized_statuses_are_named(write_results):
    runs = [
        build_run_xml("a.yml", "true", "SAFE", category="correct"),
        build_run_xml("b.yml", "true", "NO LICENSE", category="error"),
        build_run_xml("c.yml", "true", "ERROR (1)", category="error"),
    ]
    scores = api.score(write_results("r.xml", runs))
    assert (find_row(scores).runs, find_row(scores).undecided_by["error"]) == (2, 2)
    assert scores.notes == [
        "Runs left out (unrecognized status 'SAFE'): 1.",
        "Runs counted as errors by their category alone (unrecognized status 'NO LICENSE'): 1.",
    ]
    with pytest.raises(InputError, match="unrecognized status 'SAFE'"):
        api.score(write_results("r.xml", runs[:1]))


@pytest.mark.parametrize("module", ["argv.benchexec.adapter", "benchexec.tools.jbmc"])
def test_every_table_states_its_caveats(write_results, module):
    scores = api.score(write_results("r.xml", build_runs_xml(true_true=1, true_unknown=1), toolmodule=module))
    is_adapter, titles = module.startswith("argv"), [table.title for table in build_tables(scores)]
    assert ["not normalized" in title for title in titles] == [True] * 3
    assert ["not the competition's wrapper" in title for title in titles] == [is_adapter] * 3
    row = next(csv.DictReader(io.StringIO(format_csv(scores))))
    assert (row["argv_adapter"], row["score_normalized"]) == (str(is_adapter).lower(), "false")


def test_scores_of_other_results_are_archived(write_results, tmp_path):
    first, second = (write_results(f"{tool}.xml", build_runs_xml(true_true=1), tool) for tool in "AB")
    directory = tmp_path / "out/scores"
    for results in ([first], [first], [first, second]):
        api.score(results, out=directory.parent)
    earlier_files = {file.name: file.read_bytes() for file in directory.iterdir()}
    for _ in range(2):
        api.score(second, out=directory.parent)
    assert {file.name: file.read_bytes() for file in directory.glob("earlier-*/*")} == earlier_files
    assert {row["tool"] for row in json.loads((directory / "scores.json").read_text())["rows"]} == {
        "B",
        "all",
    }
    (directory / "inputs.json").unlink()  # as in version 0.3.0
    api.score(first, out=directory.parent)
    assert sorted(path.name for path in directory.glob("earlier-*")) == ["earlier-1", "earlier-2"]


def test_an_empty_denominator_is_an_empty_cell(write_results):
    scores = api.score(write_results("r.xml", build_runs_xml(true_unknown=2)))
    assert (find_row(scores).accuracy, find_row(scores).ui_specificity, find_row(scores).ui_f1) == (
        None,
        None,
        None,
    )
    assert next(csv.DictReader(io.StringIO(format_csv(scores))))["precision"] == ""
    assert "| Precision |  |  |" in format_markdown(scores)


def test_duplicate_runs_are_reduced_to_the_newest(write_results, tmp_path):
    write_results("set.xml", build_runs_xml(true_true=3), starttime="2026-01")
    write_results("deep/er/block.xml.bz2", build_runs_xml(true_true=2), starttime="2026-01")
    (tmp_path / "definition.xml").write_text("<benchmark/>")
    assert (find_row(api.score(tmp_path)).tp, api.score(tmp_path).notes) == (3, [])
    write_results(
        "again.xml", [build_run_xml("../../true_true0.yml", "true", "unknown")], starttime="2026-02"
    )
    scores = api.score(tmp_path)
    assert (find_row(scores).tp, find_row(scores).runs, scores.notes) == (
        2,
        3,
        ["Runs left out (repeated later): 1."],
    )


def test_two_versions_on_the_same_tasks_are_two_tools(write_results):
    scores = api.score([write_results(f"{v}.xml", build_runs_xml(true_true=1), version=v) for v in "12"])
    assert {r.tool: r.runs for r in scores.rows} == {"T 1": 1, "T 2": 1, "all": 2}


def test_runs_that_cannot_be_scored_are_reported(write_results):
    unscorable = [build_run_xml("a.yml", None, "true"), build_run_xml("b.yml", "true", "")]
    scores = api.score(
        write_results("r.xml", [*unscorable, build_run_xml("c.yml", "true", "true", property="assert_java")])
    )
    assert find_row(scores, property="valid-assert").runs == 1
    assert scores.notes == ["Runs left out (never ended): 1.", "Runs left out (no expected verdict): 1."]
    with pytest.raises(InputError, match="no run has both"):
        api.score(write_results("r.xml", unscorable))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-20], "truncated or invalid"),
        (lambda data: bz2.compress(data)[:-20], "truncated or invalid"),
        (lambda data: b"", "truncated or invalid"),
        (lambda data: b"<html><body/></html>", "root is <html>"),
        (lambda data: b'<result tool="T">' + b"<a>" * 10_000, "nested deeper"),
        (lambda data: b'<?xml version="1.0" encoding="shift_jis"?><result/>', "truncated or invalid"),
    ],
)
def test_corrupt_result_file_is_rejected(write_results, damage, message):
    file = write_results("r.xml", build_runs_xml(true_true=3))
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=message):
        api.score(file)


def test_two_sets_are_compared_by_property_and_by_verifier(write_results, cli, tmp_path):
    old = write_results("old/r.xml", build_runs_xml(true_true=3, false_false=1), timelimit="9s")
    new = write_results(os.fsdecode(b"n\xe9 w/r.xml"), [build_run_xml("n.yml", "true", "true", cputime="")])
    process = cli("score", f"old={old}", f"A_1&%={new.parent}", "--json", "-o", tmp_path / "out")
    assert {r["set"] for r in json.loads(process.stdout)["rows"]} == {"old", "A_1&%", "all"}
    assert "different limits" in process.stderr
    scores = api.score({"old": old, "A_1&%": new})
    _, by_property, by_tool = build_tables(scores)
    assert by_property.header[1:3] == ["valid-assert: old", "valid-assert: A_1&% (wall time)"]
    assert by_tool.rows[0] == ["Accuracy", "1.00 (0.51–1.00)", "1.00 (0.21–1.00)"]
    assert all("wall time" in table.title for table in build_tables(scores))
    assert r"A\_1\&\%" in format_latex(scores)
    assert (tmp_path / "out/scores/tables.tex").read_text() == format_latex(scores)


@pytest.fixture
def suite(tmp_path):
    failing = {"valid-assert": Evidence(False, "counterexample", (Input("int", "3"),))}
    source = "class Main { int x = Verifier.nondetInt(); }"
    lineages = {
        "A": None,
        "A_m": ("A", "mirror"),
        "A_u": ("A", "unroll"),
        "A_r": ("A", "rename"),
        "B_m": ("B", "mirror"),
    }
    drafts = [
        TaskRecord(
            name,
            Program.of(source),
            TaskMetadata(
                verdicts=failing,
                lineage=parent_and_rewrite
                and Lineage(parent_and_rewrite[0], "rewrite", parent_and_rewrite[1]),
            ),
        )
        for name, parent_and_rewrite in lineages.items()
    ]
    for path, content in build_task_files(drafts, group="g").items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content.encode() if isinstance(content, str) else content)
    answers = {"A": "false", "A_m": "true", "A_u": "TIMEOUT", "A_r": "false", "B_m": "false"}
    return [
        build_run_xml(f"java/g/{name}.yml", "false", status, seconds=len(name))
        for name, status in answers.items()
    ]


def test_variants_are_paired_with_their_originals(write_results, suite):
    scores = api.score(write_results("r.xml", suite))
    effects = {e.rewrite: (e.pairs, e.unchanged, e.flipped, e.lost, e.time_ratio) for e in scores.rewrites}
    assert effects == {"mirror": (1, 0, 1, 0, 3), "rename": (1, 1, 0, 0, 3), "unroll": (1, 0, 0, 1, None)}
    assert scores.notes == ["Runs of variants whose originals are not among the results: 1."]


def test_contradiction_links_evidence_only_for_unchanged_task(write_results, suite, tmp_path):
    (actual,) = api.score(write_results("r.xml", suite)).contradictions
    assert (actual.answer, actual.inputs) == (True, (Input("int", "3"),))
    assert actual.evidence == str(tmp_path / "evidence/A_m.json")
    (tmp_path / "java/g/A_m/Main.java").write_text("class Main {}")
    assert api.score(tmp_path / "r.xml").contradictions == []
