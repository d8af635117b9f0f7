"""`argv transpile` against a scripted server."""

import ast
import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.program import Program
from argv.transpile.domains import JAVA_TYPES, build_domains
from argv.transpile.python_program import PythonProgram
from argv.transpile.python_runner import Call, run_python_calls
from argv.verdicts.engine import create_session
from tests.llm.samples import PYTHON_PROGRAM

TRANSLATION = """```java
public class Main {
  static long count_candies(long n, long limit) {
    limit = Math.min(limit, n);
    long ans = 0;
    ans = 0 + 1;
    for (long i = 0; i < limit + 1; i++) {
      if (n - i > limit * 2) { continue; }
      ans += Math.min(limit, n - i) - Math.max(0, n - i - limit) + 1;
    }
    return ans;
  }
  public static void main(String[] args) { assert count_candies(5, 2) == 3; }
}
```"""


def parse_program(source):
    return PythonProgram(source, ast.parse(source))


@pytest.fixture
def transpile_source(tmp_path):
    def transpile(source, server):
        (tmp_path / "program.py").write_text(source)
        return api.transpile(tmp_path / "program.py", tmp_path / "out", **server.options, jbmc=False)

    return transpile


def test_silent_fix_is_rejected_and_the_fault_is_mapped_to_python(transpile_source, start_server, tmp_path):
    server = start_server(
        TRANSLATION.replace("Math.min(limit, n)", "min(limit, n)"),
        TRANSLATION.replace("assert count_candies(5, 2) == 3;", ""),
        TRANSLATION.replace("ans = 0 + 1;", ""),
        TRANSLATION,
    )
    result = transpile_source(PYTHON_PROGRAM, server)
    assert "cannot find symbol" in server.prompts[1]
    assert "has 0 assert statements" in server.prompts[2]
    assert "count_candies(0, 0) returns 2 in Python, but returns 1 in Java" in server.prompts[3]
    assert (result.status, result.verdicts["valid-assert"].verdict) == ("translated", False)
    assert [(location.line, location.text) for location in result.diagnoses[0]] == [(4, "ans = 0 + 1")]
    assert "about the Java translation" in result.note
    assert (tmp_path / "out" / result.task.task).is_file()


def test_function_is_checked_on_the_inputs_that_were_compared(transpile_source, start_server):
    source = (
        "def scale(values: list[int], n: int):\n    if values:\n        values[0] = n // 2\n"
        "    assert n != 777 or len(values) < 2\n"
    )
    translation = """class Main { static void scale(long[] values, long n) {
        if (values.length > 0) { values[0] = Math.floorDiv(n, 2); }
        assert n != 777 || values.length < 2; } }"""
    server = start_server(
        translation.replace("Math.floorDiv(n, 2)", "n / 2"), translation.replace("777", "7777"), translation
    )
    result = transpile_source(source, server)
    assert (
        "scale([0], -1) returns None and changes its arguments to [[-1], -1] in Python" in server.prompts[1]
    )
    assert "777) fails an assertion in Python" in server.prompts[2]
    assert result.verdicts["valid-assert"].inputs[-1].value == "777"
    assert result.verdicts["no-runtime-exception"].runs == result.compared


def test_exit_status_is_1_if_no_translation_passes(start_server, tmp_path, cli):
    (tmp_path / "program.py").write_text(PYTHON_PROGRAM)
    arguments = ["transpile", "program.py", "-o", "out", *start_server("No.").flags, "--rounds", 2, "--json"]
    document = json.loads(cli(*arguments, cwd=tmp_path, status=1).stdout)
    assert [each["outcome"] for each in document["rounds"]] == ["malformed reply"] * 2


@pytest.mark.parametrize("java_type", [types[0] for types in JAVA_TYPES.values()])
def test_assumptions_allow_exactly_the_values_of_a_domain(java_type):
    program = parse_program('f(1000, 2.5, "^]", "a longer {text}")')
    domain = build_domains([java_type, "int", "int"], program)[0]
    main = f"public static void main(String[] args) {{ {domain.format_statements('x')} }}"
    source = f"import org.sosy_lab.sv_benchmarks.Verifier; public class Main {{ {main} }}"
    runs = create_session(Program.of(source)).exhaust_paths(keep_runs=True).runs
    expected_inputs = {tuple(domain.encode_value(value)) for value in domain.values}
    assert {run.inputs for run in runs if run.ending == "ok"} == expected_inputs


def test_python_runs_in_the_sandbox_with_a_step_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGV_LLM_API_KEY", "test-key")
    (file := tmp_path / "file.txt").write_text("")
    program = parse_program(
        f"import os\ndef inspect():\n    print('noise')\n"
        f"    return os.path.exists({str(file)!r}), os.environ.get('ARGV_LLM_API_KEY')\n"
        "def spin():\n    while True:\n        pass\n"
    )
    inspection, loop = run_python_calls(program, [Call("inspect"), Call("spin")])
    assert (inspection.values, loop.ending) == ([[False, None]], "limit")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(:", "program.py:1: not valid Python"),
        ("def f(): pass", "no assert statement"),
        ("def f(n): assert n", "annotated with one of int"),
        ("import msgspec\ndef f(): assert True", "only the standard library"),
        ("import os\ndef f(): assert True\nos._exit(3)", "ended its interpreter"),
    ],
)
def test_unusable_program_is_rejected_before_any_request(transpile_source, start_server, source, message):
    with pytest.raises(InputError, match=message):
        transpile_source(source, server := start_server(""))
    assert server.requests == []
