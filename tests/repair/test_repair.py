"""Fault localization and repair, from a refuted label to a repaired task."""

import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.program import Program
from argv.jbmc.installation import find_jbmc
from argv.mutation.sites import SiteIndex
from argv.tasks.reader import find_tasks
from argv.tasks.records import TaskRecord


def build_source(main, members):
    return f"""import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {{
  public static void main(String[] args) {{
    {main}
  }}
}}

class Code {{
  {members}
}}
"""


def find_line_number(text, source):
    return next(n for n, line in enumerate(source.split("\n"), 1) if text in line)


SMALL_INPUT = "int n = Verifier.nondetInt();\n    Verifier.assume(n >= -20 && n <= 20);\n    "
SUM = build_source(
    "int n = Verifier.nondetInt();\n    Verifier.assume(n >= 0 && n <= 5);\n    "
    "int sum = Code.upTo(n);\n    assert 2 * sum == n * (n + 1);",
    """static int upTo(int n) {
    int sum = 0;
    int unused = n + 1;
    for (int i = 0; i < n; i++) {
      sum += i;
    }
    return sum;
  }""",
)
TWO_FAULTS = build_source(
    SMALL_INPUT + "int size = Code.size(n);\n    assert size == Math.abs(n);",
    """static int size(int n) {
    if (n < 0) {
      return 1 - n;
    }
    if (n > 9) {
      return n + 7;
    }
    return n;
  }""",
)
needs_jbmc = pytest.mark.skipif(find_jbmc() is None, reason="JBMC is not installed")
METHODS = [pytest.param("maxsat", marks=needs_jbmc), "execution"]


def get_diagnosis_lines(result):
    return [[location.line for location in diagnosis] for diagnosis in result.diagnoses]


@pytest.mark.parametrize("method", METHODS)
def test_faulty_line_ranks_first_and_unrelated_line_is_not_reported(write_task, method):
    result = api.localize(write_task("Sum", SUM), jbmc=method == "maxsat", top=20)
    assert (result.method, result.property) == (method, "valid-assert")
    assert get_diagnosis_lines(result)[0] == [find_line_number("for (", SUM)]
    assert [find_line_number("return sum", SUM)] in get_diagnosis_lines(result)
    assert [find_line_number("unused", SUM)] not in get_diagnosis_lines(result)


@pytest.mark.parametrize("method", METHODS)
def test_faults_on_different_paths_make_one_diagnosis(write_task, method):
    result = api.localize(write_task("Two", TWO_FAULTS), jbmc=method == "maxsat", top=20)
    assert [find_line_number("1 - n", TWO_FAULTS), find_line_number("n + 7", TWO_FAULTS)] in map(
        sorted, get_diagnosis_lines(result)
    )


def test_main_is_reported_only_without_other_code_and_is_never_patched(write_task, tmp_path):
    source = build_source(SMALL_INPUT + "int twice = n + 2;\n    assert twice == 2 * n;", "")
    definition = write_task("Flat", source)
    assert get_diagnosis_lines(api.localize(definition, jbmc=False)) == [[find_line_number("n + 2", source)]]
    assert "only the harness" in api.repair(definition, tmp_path / "out").note


def test_repair_writes_original_and_repaired_task(write_task, cli, tmp_path):
    definition, output_directory = write_task("Sum", SUM, {"valid-assert": True}), tmp_path / "out"
    output = cli("repair", definition, "-o", output_directory, "--no-jbmc").stdout
    assert "+    for (int i = 0; i <= n; i++) {" in output
    original, repaired = find_tasks(output_directory)
    assert (original.name, original.expected["valid-assert"]) == ("Sum", False)
    assert repaired.expected == {"valid-assert": True, "no-runtime-exception": True}
    assert repaired.read_program() == Program.of(SUM.replace("i < n", "i <= n"))
    lineage = repaired.read_record().metadata.lineage
    assert (lineage.parent, lineage.kind, lineage.line) == ("Sum", "repair", find_line_number("for (", SUM))


def test_localize_json_output(write_task, cli):
    document = json.loads(cli("localize", write_task("Sum", SUM), "--no-jbmc", "--json").stdout)
    first = document["diagnoses"][0][0]
    assert (first["file"], first["line"]) == ("Main.java", find_line_number("for (", SUM))


def test_two_faults_are_repaired_one_after_the_other(write_task, tmp_path):
    result = api.repair(write_task("Two", TWO_FAULTS), tmp_path / "out", jbmc=False)
    assert result.status == "repaired"
    assert result.diff.count("\n+ ") == 2


def test_an_exception_is_repaired_too(write_task, tmp_path):
    members = "static int at(int n) {\n    int[] days = {1, 2, 3};\n    return days[n % 3];\n  }"
    result = api.repair(
        write_task("At", build_source(SMALL_INPUT + "Code.at(n);", members)), tmp_path / "out", jbmc=False
    )
    assert (result.status, result.property) == ("repaired", "no-runtime-exception")


@pytest.mark.parametrize(
    "body",
    [
        "int twice = n + 2; return twice;",
        "int m, k = 0; m = n; return m + 2;",
        "final int one = 1; int m = n + 2; switch (Verifier.nondetByte()) { case one: } return m;",
    ],
    ids=["a wider type", "a variable left without a value", "a constant that is needed"],
)
def test_uncompilable_patch_does_not_discard_other_patches(write_task, body):
    source = build_source(
        SMALL_INPUT + "assert Code.twice(n) == 2 * n;", f"static int twice(int n) {{ {body} }}"
    )
    assert "* 2" in api.localize(write_task("Twice", source), jbmc=False).diagnoses[0][0].cure


UNBOUNDED = build_source(
    "long n = Verifier.nondetLong();\n    assert Code.low(n) < 8;",
    "static long low(long n) {\n    return n & 8;\n  }",
)


def test_without_evidence_a_repair_is_a_suggestion_and_nothing_is_written(write_task, tmp_path):
    result = api.repair(write_task("Low", UNBOUNDED), tmp_path / "out", jbmc=False)
    assert (result.status, result.tasks) == ("suggested", [])
    assert "n & 7" in result.diff
    assert not (tmp_path / "out").exists()


@needs_jbmc
def test_a_proof_is_evidence_for_a_repair(write_task, tmp_path):
    result = api.repair(write_task("Low", UNBOUNDED), tmp_path / "out")
    assert result.tasks[1].verdicts["valid-assert"].by == "proof"


@pytest.mark.parametrize(
    "members",
    [
        "static void f(int n) {\n    if (n >= 20) {\n      assert n < 0;\n    }\n  }",
        "static void f(int n) {\n    int unused = 1 / (n - 21);\n    assert n != 20;\n  }",
    ],
    ids=["by a branch", "by an exception"],
)
def test_patch_that_skips_the_assertion_is_not_a_repair(write_task, tmp_path, members):
    result = api.repair(
        write_task("Hide", build_source(SMALL_INPUT + "Code.f(n);", members)), tmp_path / "out", jbmc=False
    )
    assert result.status == "not repaired"
    assert "no repair within the budget" in result.note


def test_rejected_patch_can_still_locate_the_fault(write_task):
    members = "static void f(int n) {\n    int unused = 1 / (n - 21);\n    assert n != 20;\n  }"
    result = api.localize(write_task("Hide", build_source(SMALL_INPUT + "Code.f(n);", members)), jbmc=False)
    assert result.diagnoses[0][0].cure == "1 / (n - 20)"


def test_task_without_violation_is_reported_in_note(write_task, tmp_path):
    definition = write_task("Fine", SUM.replace("i < n", "i <= n"))
    assert (
        api.localize(definition).note == api.repair(definition, tmp_path / "out").note == "no violation found"
    )


def test_sites_exclude_specification_and_input_code():
    members = """
      static int anyDigit() { int v = Verifier.nondetInt(); Verifier.assume(v >= 0 && v < 10); return v; }
      static boolean isValid(int n) { return n > 0; }
      static int f(int n) {
        int before = n;
        int digit = anyDigit();
        n += digit;
        assert isValid(n) && n >= before;
        return n;
      }"""
    sites = SiteIndex(TaskRecord("Sites", Program.of(build_source("Code.f(1);", members)))).sites
    assert [site.node.text for site in sites if not site.in_harness] == [b"n += digit;", b"return n;"]


def test_errors_name_the_invalid_argument(write_task, tmp_path):
    definition = write_task("One", SUM)
    write_task("Other", SUM)
    with pytest.raises(InputError, match="holds 2 tasks"):
        api.localize(definition.parent)
    with pytest.raises(InputError, match="property must be"):
        api.repair(definition, tmp_path / "out", property="no-deadlock")
    with pytest.raises(InputError, match="--budget must be at least 1"):
        api.localize(definition, budget=0)
    with pytest.raises(InputError, match="does not compile"):
        api.localize(write_task("Broken", SUM.replace("int sum = 0", "int sum = true")))
