"""`argv compare` on one pair of versions, with a method for each kind of change."""

import json

import pytest

from argv import api
from argv.cli.compare import compare
from argv.core.errors import InputError

COMMON = """
  private static int clamp(int x) { return x < %s ? 0 : x; }
  public static int clampPositive(int x) { return x > 10 ? clamp(x) : 1; }
  public static int unchanged(int x) { %s return x + 1; }
"""
OLD = f"""import org.missing.Library;
public class Util {{ {COMMON % (0, "")}
  public static int middle(int low, int high) {{ return low < 0 || high < low ? 0 : (low + high) / 2; }}
  public static int first(int[] values) {{ return values[0]; }}
  public static void swap(int[] values) {{ if (values.length > 4) values[4] = values[0]; }}
  public static int digits(String text) {{ return text.length(); }}
  public static int lookUp(int x) {{ return x > 0 ? Library.get(x) : 0; }}
  public static int check(int x) {{ if (x < 0) throw new IllegalArgumentException(); return x; }}
  public static String describe(int x) {{ return Util.class.getName() + (x + x); }}
  public static int parse(String text) {{ return text.equals("") ? 0 : text.length(); }}
  public static int halve(int x) {{ while (x > 1) x /= 2; return 0; }}
}}
class Counter {{
  private int count;
  void add(int amount) {{ count += amount; }}
  int getCount() {{ return count; }}
}}
"""
NEW = f"""import org.missing.Library;
public class Util {{ {COMMON % (5, "/* a comment */")}
  public static int middle(int low, int up) {{ return low < 0 || up < low ? 0 : low + (up - low) / 2; }}
  public static int first(int[] values) {{ return values.length == 0 ? -1 : values[0]; }}
  public static void swap(int[] values) {{ if (values.length > 4) values[4] = values[1]; }}
  public static int digits(String text) {{ return text == null ? 0 : text.length(); }}
  public static int lookUp(int x) {{ return x <= 0 ? 0 : Library.get(x); }}
  public static int check(int x) {{ Library.checkArgument(x >= 0); return x; }}
  public static String describe(int x) {{ return Util.class.getName() + 2 * x; }}
  public static int parse(String text) {{ return text.hashCode() == {{HASH}} ? -1 : text.length(); }}
  public static int halve(int x) {{ while (x > 1 || x < 0) x >>= 1; return 0; }}
}}
class Counter {{
  private long total;
  void add(int amount) {{ total += Math.max(amount, 0); }}
  int getCount() {{ return (int) total; }}
}}
""".replace("{HASH}", str(sum(ord(c) * 31**n for n, c in enumerate(reversed("q7#Zk"))) % 2**31))
TEST = 'class UtilTest { void testParse() { assertEquals(-1, Util.parse("q7#Zk")); } }'


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("compare") / "out"


@pytest.fixture(scope="module")
def reports(output_directory):
    root = output_directory.parent
    for path, text in {"old/Util.java": OLD, "new/Util.java": NEW, "new/test/UtilTest.java": TEST}.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)
    result = api.compare(root / "old", root / "new", output_directory, jobs=1, jbmc=False, license="MIT")
    return {report.method.partition("(")[0].partition(".")[2]: report for report in result.methods}


@pytest.fixture
def read_evidence(output_directory):
    return lambda name: json.loads((output_directory / "evidence" / f"{name}.json").read_text())


def test_only_changed_methods_and_the_callers_of_private_ones_are_compared(reports):
    assert "clampPositive" in reports
    assert reports.keys().isdisjoint({"clamp", "unchanged"})


def test_an_overflow_fix_gives_an_unsafe_task_that_replays(reports, read_evidence, output_directory):
    (name,) = reports["middle"].tasks
    evidence = read_evidence(name)
    low, high = (int(value["value"]) for value in evidence["verdicts"]["valid-assert"]["inputs"])
    assert low + high >= 2**31
    assert (evidence["kind"], evidence["lineage"]["kind"]) == ("regression", "change")
    assert reports["middle"].difference.call == f"Util.middle({low}, {high})"
    assert reports["middle"].difference.new == str(low + (high - low) // 2)
    assert api.replay(output_directory / evidence["task"]).holds


def test_an_agreement_is_true_by_exhaustion_and_states_its_bounds(reports, read_evidence):
    report = reports["clampPositive"]
    verdict = read_evidence(report.tasks[0])["verdicts"]["valid-assert"]
    assert (report.status, verdict["verdict"], verdict["by"]) == ("agrees", True, "exhaustion")
    assert report.bounds


def test_an_avoided_exception_gives_a_task_for_each_version(reports, read_evidence):
    report = reports["first"]
    _, old, new = map(read_evidence, report.tasks)
    assert report.difference.old == "throws java.lang.ArrayIndexOutOfBoundsException"
    assert report.difference.new == "-1"
    assert [task["verdicts"]["no-runtime-exception"]["verdict"] for task in (old, new)] == [False, True]
    assert (old["kind"], old["origin"]["project"], new["origin"]["project"]) == ("exception", "old", "new")


def test_modified_arguments_and_getters_are_observed(reports):
    assert reports["swap"].difference.old.startswith("valuesAfter = {")
    assert reports["add"].difference.new == "counterCount = 0"


def test_null_arguments_and_the_literals_of_new_tests_are_tried(reports):
    assert reports["digits"].difference.call == "Util.digits(null)"
    assert reports["parse"].difference.new == "-1"


@pytest.mark.parametrize("method", ["lookUp", "check", "describe", "halve"])
def test_replaced_code_class_names_and_nontermination_give_no_verdict(reports, method):
    assert (reports[method].status, reports[method].tasks) == ("undecided", ())


def test_the_tasks_pass_lint(reports, output_directory):
    assert api.lint(output_directory / "java").findings == []


def test_two_files_may_name_their_class_differently(tmp_path, capsys):
    template = "public class %s { int sign(int x) { return x %s 7 ? 1 : 0; } }"
    (tmp_path / "Before.java").write_text(template % ("Before", ">"))
    (tmp_path / "After.java").write_text(template % ("after", ">="))
    compare(tmp_path / "Before.java", tmp_path / "After.java", tmp_path / "out", jobs=1)
    assert "after.sign(int) differs on after2.sign(7)\n  old: 0\n  new: 1\n" in capsys.readouterr().out


def test_a_missing_version_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        api.compare(tmp_path / "absent", tmp_path, tmp_path / "out")
