import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.features.index_statistics import BUNDLED_INDEX
from argv.features.report import format_features_csv, format_features_markdown
from argv.tasks.layout import SET_FILE

HEADER = (
    "filename,loops,nested loops,conditionals,switch statements,recursion,exception-based control flow,"
    "arrays,collections,maps,recursive data structures,integers,floats,boolean,enumerations,strings,"
    "inheritance,interfaces,anonymous classes,abstract classes,polymorphism,generics,raw types,"
    "object casting,primitive casting,instance methods,static methods,threads,synchronization,interleavings,"
    "lambdas,Network and File I/O,GUI,RE Pattern Syntax,streams,reflection,Math"
)
PLAIN = "public class Main { public static void main(String[] args) {} }"
LOOP = "public class Main { public static void main(String[] args) { for (;;) {} } }"
DEAD_LAMBDA = (
    "public class Main { public static void main(String[] args) {} void f() { Runnable r = () -> {}; } }"
)


@pytest.fixture
def suite(write_task, tmp_path):
    for name, text in (("Plain", PLAIN), ("Loop", LOOP), ("Lambda", DEAD_LAMBDA), ("Again", LOOP)):
        write_task(name, text)
    return tmp_path / "suite"


@pytest.fixture
def check_file(tmp_path):
    def write_check_file(text, encoding="utf-8"):
        (tmp_path / "léast check.yml").write_bytes(text.encode(encoding))
        return tmp_path / "léast check.yml"

    return write_check_file


def test_csv_matches_the_feature_finder_format(cli, tmp_path):
    (tmp_path / "Main.java").write_text(LOOP)
    assert (
        cli("features", ".", "--format", "csv", cwd=tmp_path).stdout
        == f"{HEADER}\n./Main.java,YES{',NO' * 35}\n"
    )


def test_csv_options_add_extended_columns_and_counts(suite):
    header, *rows = format_features_csv(
        api.features(suite / "group/Loop.yml"), all_features=True, counts=True
    ).splitlines()
    assert header.startswith(f"{HEADER},bit operations,")
    assert rows == [f"{suite}/group/Loop.yml,1" + ",0" * (header.count(",") - 1)]


def test_verifier_is_excluded_per_task_and_included_per_file(suite):
    (tasks,) = api.features(suite).groups
    assert (tasks.size, tasks.having["loops"], tasks.ratio("floats")) == (4, 2, 0)
    assert api.features(suite, per="file").groups[0].having["floats"] == 1
    assert "lambdas" not in api.features(suite, reachable=True).groups[0].having


def test_file_features_do_not_depend_on_the_path_argument(tmp_path):
    package = tmp_path / "src/game/levels"
    package.mkdir(parents=True)
    (package.parent / "Bag.java").write_text("package game; public class Bag extends java.util.Stack<Bag> {}")
    (package / "One.java").write_text("package game.levels; class One { game.Bag bag; }")
    for path in (tmp_path, package, package / "One.java"):
        assert api.features(path).results[-1].counts == {"collections": 1}


def test_locations_are_printed_in_compiler_format(cli, suite):
    output = cli("features", "suite/group/Loop.yml", "--show", "Loops", cwd=suite.parent).stdout
    assert output == f"suite/group/Loop/Main.java:1:62: loops: {LOOP}\n"


def test_an_enclosing_group_excludes_members_of_the_smaller_group(suite):
    report = api.features([f"rest={suite}", f"ours={suite}/group/Loop.yml"])
    assert [(group.name, group.size) for group in report.groups] == [("rest", 3), ("ours", 1)]
    assert "| loops | 0.333 | 1.000 |" in format_features_markdown(report)


def test_with_corpus_adds_the_bundled_corpus_groups(cli, suite):
    report = json.loads(cli("features", f"ours={suite}", "--with-corpus", "--json").stdout)
    assert [group["size"] for group in report["groups"]] == [4, 70, 963]


def test_blind_spots_are_common_in_real_code_and_rare_in_the_corpus(suite):
    report = api.features([f"real={suite}", f"corpus={suite}/group/Loop.yml"], blind_spots=True)
    assert [spot.feature for spot in report.blind_spots] == ["instance methods", "lambdas", "threads"]
    assert "lambdas" in [spot.feature for spot in api.features(suite, blind_spots=True).blind_spots]


def test_result_does_not_depend_on_the_job_count(suite):
    assert api.features(suite, jobs=2, show="all") == api.features(suite, show="all")


def test_default_parallelism_matches_a_single_process(tmp_path):
    for number in range(1000):
        body = "while (true) {}" if number % 4 == 0 else ""
        (tmp_path / f"C{number}.java").write_text(f"class C{number} {{ void f() {{ {body} }} }}")
    report = api.features(tmp_path)
    assert report == api.features(tmp_path, jobs=1)
    assert report.groups[0].ratio("loops") == 0.25


def test_the_gate_reports_unmet_requirements(cli, suite, check_file):
    file = check_file("ratios: {loops: 50%, lambdas: 0.3}\ncounts: {loops: 2, maps: 1}")
    result = cli("features", suite, "--check", file, "--format", "markdown", status=1)
    assert result.stdout.startswith("### Feature check failed: 2 of 4 requirements fell short")
    assert "| maps | least count | 1 | 0 |\n| lambdas | least ratio | 0.3 | 0.25 |" in result.stdout
    assert "maps: 0, below the least count of 1" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_check_file_accepts_common_encodings_and_spellings(suite, check_file, encoding):
    file = check_file(
        "# Qualité\r\n\r\nRatios:\r\n  LOOPS: 0,5\r\n\r\n  Instance-Methods: 25 %\r\n", encoding
    )
    gate = api.features(suite, check=file).gate
    assert gate.passed
    assert [(check.feature, check.least) for check in gate.checks] == [
        ("loops", 0.5),
        ("instance methods", 0.25),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("counts: {lamdas: 1}", "did you mean 'lambdas'"),
        ("", "requires nothing"),
        ("loops: 1", "features belong under"),
        ("ratios: {loops: 5}", "from 0 to 1"),
        ("ratios: {loops: .nan}", "from 0 to 1"),
        ("counts: {loops: 0.5}", "whole number"),
        ("counts: {loops: yes}", "whole number"),
        ("counts: [loops]", "must hold lines"),
        ("counts: {loops: 9}\ncounts: {maps: 0}", "twice"),
        ("per: file\ncounts: {loops: 1}", "per file, not per task"),
    ],
)
def test_an_invalid_check_file_is_rejected(suite, check_file, text, message):
    with pytest.raises(InputError, match=message):
        api.features(suite, per="task", check=check_file(text))


def test_baseline_passes_with_added_tasks_and_fails_with_removed_tasks(suite, write_task, tmp_path):
    baseline = tmp_path / "baseline.yml"
    api.features(suite, reachable=True, write_baseline=baseline)
    original_text = baseline.read_text()
    write_task("More", PLAIN)
    report = api.features(suite, check=baseline)
    assert report.gate.passed and report.reachable
    (suite / "group/Again.yml").unlink()
    gate = api.features(suite, check=baseline, write_baseline=baseline).gate
    assert [(check.feature, check.least, check.found) for check in gate.checks if not check.met] == [
        ("loops", 2, 1)
    ]
    assert baseline.read_text() == original_text


def test_baseline_does_not_overwrite_another_file(suite, check_file):
    with pytest.raises(InputError, match="is not a baseline"):
        api.features(suite, write_baseline=check_file("counts: {loops: 1}"))


def test_a_file_that_cannot_be_parsed_fails_the_gate(suite, write_task, check_file, tmp_path):
    broken = write_task("Broken", "class Main {")
    report = api.features(suite, check=check_file("counts: {loops: 1}"))
    assert not report.gate.passed
    assert [result.path for result in report.unreadable] == [str(broken)]
    assert "Broken" not in format_features_csv(report)
    assert "Main.java: syntax error" in format_features_markdown(report)
    with pytest.raises(InputError, match="no baseline was written"):
        api.features(suite, write_baseline=tmp_path / "baseline.yml")


def test_invalid_paths_give_a_one_line_error(cli, tmp_path):
    assert cli("features", tmp_path, status=2).stderr == f"argv: {tmp_path}: holds no Java file\n"
    with pytest.raises(InputError, match="no such file"):
        api.features(tmp_path / "missing")


def test_a_failed_gate_starts_with_the_largest_fall_and_names_the_lost_tasks(
    cli, suite, write_task, tmp_path
):
    baseline = tmp_path / "baseline.yml"
    api.features(suite, write_baseline=baseline)
    (suite / "group/Lambda.yml").unlink()
    (suite / "group/Again/Main.java").write_text(PLAIN)
    lines = cli("features", "suite", "--check", baseline, cwd=tmp_path, status=1).stdout.splitlines()
    assert lines[0].startswith("Feature check failed")
    rows = [line.split() for line in lines]
    assert rows.index(["lambdas", "baseline", "1", "0"]) < rows.index(["loops", "baseline", "2", "1"])
    assert ["group/Again.yml", "changed", "loops"] in rows
    lost_tasks = api.features(suite, check=baseline).gate.lost_tasks
    assert [(task.task, task.reason) for task in lost_tasks] == [
        ("group/Lambda.yml", "removed"),
        ("group/Again.yml", "changed"),
    ]


@pytest.mark.parametrize(("argument", "cause"), [("", "taken out of the set file"), (SET_FILE, "removed")])
def test_tasks_taken_out_of_the_set_file_fail_the_gate(suite, tmp_path, argument, cause):
    baseline = tmp_path / "baseline.yml"
    (suite / SET_FILE).write_text("group/L*.yml\ngroup/Again.yml\n")
    api.features(suite / argument, write_baseline=baseline)
    assert api.features(suite / argument, check=baseline, write_baseline=baseline).gate.passed
    (suite / SET_FILE).write_text("group/L*.yml\n")
    report = api.features(suite / argument, check=baseline)
    assert not report.gate.passed
    assert f"| group/Again.yml | {cause} |" in format_features_markdown(report)


def test_a_baseline_without_tasks_is_still_checked(suite, check_file):
    gate = api.features(suite, check=check_file("per: task\nreachable: false\nbaseline:\n  loops: 3\n")).gate
    assert (gate.passed, gate.lost_tasks) == (False, ())


def test_groups_may_be_a_dict_and_an_index(suite):
    tasks = [suite / "group/Loop.yml", suite / "group/Plain.yml"]
    report = api.features({"corpus": BUNDLED_INDEX, "ours": tasks})
    assert [(group.name, group.size) for group in report.groups] == [("corpus", 1033), ("ours", 2)]


def test_the_corpus_is_counted_per_file_on_request(suite):
    for options in ({"corpus_per": "file"}, {"per": "file"}):
        report = api.features(suite, with_corpus=True, blind_spots=True, **options)
        assert [group.size for group in report.groups[1:]] == [70, 1426]
        markdown = format_features_markdown(report)
        assert "rest (1,426 files)" in markdown and "Corpus (per file)" in markdown
    with pytest.raises(InputError, match="per task, not per file"):
        api.features(suite, with_corpus=True, corpus_per="file", reachable=True)


def test_an_index_without_file_figures_opens_per_task(tmp_path):
    figures = json.loads((BUNDLED_INDEX / "figures.json").read_text())
    del figures["file_coverage"]
    (tmp_path / "figures.json").write_text(json.dumps(figures))
    assert api.features(tmp_path).groups[0].size == 1033
    with pytest.raises(InputError, match="no figures per file"):
        api.features(tmp_path, per="file")


def test_an_index_counts_a_shared_file_once(suite, tmp_path):
    (suite / "group/Copy.yml").write_text((suite / "group/Loop.yml").read_text())
    api.index(suite, tmp_path / "index")
    per_task, per_file = (api.features(tmp_path / "index", per=per).groups[0] for per in ("task", "file"))
    assert (per_task.size, per_task.having["loops"], per_file.size, per_file.having["loops"]) == (5, 3, 4, 2)
