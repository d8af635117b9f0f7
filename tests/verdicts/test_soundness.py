"""Tasks that target differences between the runner, the sandbox and a plain JVM."""

from pathlib import Path

import msgspec
import pytest

from argv import api
from argv.tasks.records import Input
from argv.verdicts.confirmation import confirm_counterexample
from argv.verdicts.cross_check import find_disagreement
from argv.verdicts.runs import PathResult

ASSERT, EXCEPTION = "valid-assert", "no-runtime-exception"
CASES = msgspec.yaml.decode(Path(__file__).with_name("soundness.yml").read_bytes())


def test_one_batch_gets_no_wrong_verdict(write_task):
    paths, forbidden = [], []
    for index, case in enumerate(CASES):
        name = ASSERT if ASSERT in case else EXCEPTION
        source = (
            "import java.io.*; import java.math.*; import java.util.*;\n"
            "import java.util.function.*; import java.util.stream.*;\n"
            "import org.sosy_lab.sv_benchmarks.Verifier;\n"
            f"public class Main {{\n{case.get('members', '')}\n"
            f"public static void main(String[] args) throws Exception {{\n{case['main']}\n}} }}\n"
            f"{case.get('top', '')}\n"
        )
        paths.append(write_task(f"T{index:02}{case['name']}", source, {name: True}))
        forbidden.append(case[name] == "not-true")
    results = api.audit(paths, jobs=1, effort=0.05).results
    assert [result.task for result in results] == list(map(str, paths))
    assert [result for result in results if result.detail.startswith("not run")] == []
    assert [r for r, verdict in zip(results, forbidden, strict=True) if r.found is verdict] == []


def test_covering_paths_include_rare_edges_and_outcomes(session):
    loaded = session("short x = nondetShort(); if (x != 12345) x = (short) (1 / (x - 777));")
    paths = loaded.exhaust_paths(select_paths=True).covering_paths
    assert {("short:12345",), ("short:777",), ("short:32767",)} <= {path.encoded_inputs for path in paths}
    assert len(paths) < 32
    assert find_disagreement(loaded, paths, assertions=True) is None
    altered = msgspec.structs.replace(paths[0], result=PathResult("assume", "", 1))
    assert "disagrees" in find_disagreement(loaded, [altered], assertions=True)


def test_a_disagreement_leaves_the_property_open(decision):
    """The message names the local only after `javac -g`."""
    result = decision(
        """int[] named = null; if (nondetShort() == 12345)
        try { named[0]++; } catch (Exception e) { assert !("" + e.getMessage()).contains("named"); }"""
    )
    assert not result.verdicts
    assert "disagrees with JDK 21" in result.undecided[ASSERT]


@pytest.mark.parametrize(
    "main",
    [
        'String s = nondetString(); assume(s.equals("\\ud800")); assert s.charAt(0) == 0xd800;',
        "byte b = nondetByte(); while (b != 5) try { assume(b % 256 == 5); } catch (Throwable t) { }",
    ],
)
def test_the_cross_check_agrees_on_surrogates_and_caught_assumptions(decision, main):
    assert decision(main).verdicts[ASSERT].by == "exhaustion"


def test_a_counterexample_may_hold_an_unpaired_surrogate(session):
    loaded = session('assert !nondetString().equals("a\\ud800");')
    assert confirm_counterexample(loaded, ASSERT, [Input("String", "a\ud800")]).ending == "assertion"


def test_ignored_or_single_caught_exceptions_keep_the_verdict(decision):
    result = decision(
        """byte b = nondetByte(); int[] empty = {};
        try { assert 1 / b < 2; } catch (ArithmeticException e) { throw new IllegalStateException(e); }
        for (int i = 0; i < 40; i++) try { empty[i]++; } catch (RuntimeException e) { }"""
    )
    assert result.verdicts[ASSERT].by == "exhaustion"


@pytest.mark.parametrize(
    "main",
    [
        "new java.awt.Frame();",
        'Class.forName("java.awt.Frame").newInstance();',
        'System.getenv("HOME").length();',
        'assert new java.io.File(".").getAbsoluteFile().getParentFile().canWrite();',
        "new Scanner(System.in).nextInt();",
        "assert java.time.LocalDate.now().getYear() < 2000;",
        "assert Calendar.getInstance().get(Calendar.YEAR) < 2000;",
    ],
)
def test_a_failure_that_the_environment_causes_refutes_nothing(decision, main):
    assert not decision(main, foreign=True, search_fuel=10**4).verdicts


def test_audit_refutes_a_label_through_the_default_of_an_unset_property(write_task, source):
    path = write_task(
        "Default", source('assert Long.getLong("no.such.key", nondetLong()) != 7;'), {ASSERT: True}
    )
    (result,) = api.audit(path, jobs=1, effort=0.05).results
    assert (result.found, result.inputs) == (False, (Input("long", "7"),))
