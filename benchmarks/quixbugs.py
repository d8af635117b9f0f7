"""Tasks from the Java programs and JUnit tests of a checkout of jkoppel/QuixBugs.

A task's input selects one test, and its assertion is that the test passes. Tests that the correct version
does not pass within `MAX_TEST_FUEL` are left out. If the faulty version fails only by not terminating, the
tests' timeout becomes an assertion on a step counter.
"""

import re
from pathlib import Path

from argv.core.outcome import Skipped
from argv.java.program import Program
from argv.java.syntax import (
    apply_edits,
    find_nodes,
    get_required_child,
    get_text,
    insert_text,
    parse,
    replace_node,
)
from argv.tasks.records import Input
from argv.verdicts.engine import Conditions, Trial, create_session

HARNESS_CLASSES = ("Check", "QuixFixOracleHelper")
MAX_TEST_FUEL, MAX_STEPS = 50_000, 500

_DATA_CLASSES = ("Node", "WeightedEdge")
_PACKAGE_SYNTAX = re.compile(
    r"^(?:package|import (?:static )?(?:org\.junit|(?:correct_)?java_))[^;]*;"
    r"|\b(?:(?:correct_)?java_programs|java_testcases\.junit)\.",
    re.MULTILINE,
)
_LOOPS_AND_METHODS = ("for_statement", "enhanced_for_statement", "while_statement", "method_declaration")
_CHECK_CLASS = """class Check {
  static int steps;

  static void assertEquals(Object expected, Object actual) {
    if (!java.util.Objects.equals(expected, actual)) throw new IllegalStateException();
  }

  static void assertEquals(double expected, double actual, double delta) {
    if (!(Math.abs(expected - actual) <= delta)) throw new IllegalStateException();
  }
}
"""
_MAIN_CLASS = """import java.util.*;
import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {{
  public static void main(String[] args) {{
    int test = Verifier.nondetInt();
    Verifier.assume(test >= 0 && test < {count});
    boolean passed = true;
    try {{
{tests}
    }} catch (RuntimeException exception) {{
      passed = false;
    }}
    assert passed;
  }}
}}
"""


def list_program_names(checkout):
    return sorted(
        path.stem.removesuffix("_TEST") for path in Path(checkout).glob("java_testcases/junit/*_TEST.java")
    )


def read_source(checkout, directory, name):
    """Return the text of a class, moved to the default package."""
    return _PACKAGE_SYNTAX.sub("", Path(checkout, directory, f"{name}.java").read_text())


def read_version(checkout, directory, name):
    """Return the files of one version of a program, with the data classes that it uses."""
    text = read_source(checkout, directory, name)
    data_classes = _DATA_CLASSES if "WeightedEdge" in text else _DATA_CLASSES[: "Node" in text]
    return {f"{name}.java": text} | {
        f"{n}.java": read_source(checkout, "java_programs", n) for n in data_classes
    }


def remove_step_assertions(text):
    return apply_edits(text, (replace_node(node, "") for node in find_nodes(parse(text), "assert_statement")))


def build_task_program(checkout, name):
    """Return the task of the faulty version of `name`, or the reason why there is none."""
    faulty_files, correct_files = (
        read_version(checkout, d, name) for d in ("java_programs", "correct_java_programs")
    )
    tests = _read_tests(checkout, name)
    for counts_steps in (False, True):
        if counts_steps:
            for files in (faulty_files, correct_files):
                files[f"{name}.java"] = _insert_step_assertions(files[f"{name}.java"])
        endings = _run_tests(_assemble_program(checkout, faulty_files | correct_files, tests), len(tests))
        if not (tests := [test for test, ending in zip(tests, endings, strict=True) if ending == "ok"]):
            return Skipped("the correct version passes no test", endings[0])
        program = _assemble_program(checkout, faulty_files, tests)
        if "assertion" in (endings := _run_tests(program, len(tests))):
            return program
    return Skipped("the faulty version fails no test", ", ".join(sorted(set(endings))))


def _read_tests(checkout, name):
    """Return each test's body, preceded by the fields and initializers of its class."""
    root = parse(read_source(checkout, "java_testcases/junit", f"{name}_TEST"))
    setup = [
        get_text(node).removeprefix("static")
        for node in find_nodes(root, "field_declaration", "static_initializer")
    ]
    setup += [
        get_text(get_required_child(node, "body")) for node in find_nodes(root, "constructor_declaration")
    ]
    methods = (m for m in find_nodes(root, "method_declaration") if re.search(r"@\S*Test", get_text(m)))
    bodies = (get_text(get_required_child(m, "body")) for m in methods if "Ignore" not in get_text(m))
    bodies = (f"{{ {' '.join(setup)} {body} }}" if setup else body for body in bodies)
    bodies = (re.sub(r"(org\.junit\.Assert\.)?assertEquals", "Check.assertEquals", body) for body in bodies)
    return [re.sub(r"java\.(util|lang)\.", "", body) for body in bodies]


def _assemble_program(checkout, files, tests):
    cases = "\n".join(f"    if (test == {index}) {body}" for index, body in enumerate(tests))
    helper = read_source(checkout, "java_testcases/junit", "QuixFixOracleHelper")
    harness = {"Main.java": _MAIN_CLASS.format(count=len(tests), tests=cases), "Check.java": _CHECK_CLASS}
    return Program(files | harness | {"QuixFixOracleHelper.java": helper})


def _run_tests(program, count):
    trials = [Trial((Input("int", str(index)),)) for index in range(count)]
    return [
        run.ending for run in create_session(program).run_many(trials, Conditions(fuel=MAX_TEST_FUEL)).runs
    ]


def _insert_step_assertions(text):
    bodies = (node.child_by_field_name("body") for node in find_nodes(parse(text), *_LOOPS_AND_METHODS))
    assertion = f" assert ++Check.steps < {MAX_STEPS};"
    return apply_edits(
        text, (insert_text(b.start_byte + 1, assertion) for b in bodies if b and b.type == "block")
    )
