"""Counterexamples are displayed as the values that the program receives."""

import pytest
from msgspec.structs import replace

from argv.bounds.assumptions import build_bounding_edits, find_all_bounds
from argv.java.nondet_calls import Domain
from argv.java.program import Program
from argv.java.syntax import apply_edits, parse
from argv.report.counterexample import decode_inputs
from argv.tasks.records import Input
from argv.verdicts.confirmation import confirm_counterexample
from argv.verdicts.runs import EngineSettings
from argv.verdicts.session import create_session

SOURCE = r"""import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  static int anyInt(int unrelated) { return unrelated; }

  public static void main(String[] args) {
    String text = Verifier.nondetString();
    String pair = Verifier.nondetString() + Verifier.nondetString();
    double ratio = Verifier.nondetDouble();
    boolean flag = Verifier.nondetBoolean();
    String branch = flag ? Verifier.nondetString() : Verifier.nondetString();
    assert !(text.equals("  a") && pair.equals("\nz") && ratio != ratio && branch.equals("q"));
  }
}
"""


@pytest.fixture(scope="module")
def counterexample():
    strings = [
        Domain(points=parts, max_parts=3) for parts in (("a", " "), ("x", "\n"), ("z",), ("p",), ("q",))
    ]
    domains = [*strings[:3], Domain(points=(0.0, float("nan"))), Domain(low=0, high=1), *strings[3:]]
    program = Program.of(apply_edits(SOURCE, build_bounding_edits(parse(SOURCE), domains)[0]))
    inputs = [Input("int", str(value)) for value in (3, 1, 1, 0, 1, 1, 1, 0, 1, 1, 0)]
    inputs.insert(9, Input("boolean", "false"))
    replay = confirm_counterexample(create_session(program, EngineSettings()), "valid-assert", inputs)
    return program, replay.to_evidence(inputs)


def test_helper_results_replace_their_indices(counterexample):
    assert decode_inputs(*counterexample)[:5] == [
        ("text", '"  a"', 7),
        ("anyString(…)", r'"\n"', 8),
        ("anyString(…)", '"z"', 8),
        ("ratio", "Double.NaN", 9),
        ("flag", "false", 10),
    ]


def test_indices_remain_if_the_executed_call_is_ambiguous(counterexample):
    assert [value[:2] for value in decode_inputs(*counterexample)[5:]] == [
        ("nondetInt()", "1"),
        ("nondetInt()", "0"),
    ]


def test_indices_remain_if_the_helper_was_edited(counterexample):
    program, evidence = counterexample
    edited = Program.of(program.files["Main.java"].replace('String text = "";', 'String text = "#";'))
    assert [value.literal for value in decode_inputs(edited, evidence)[:4]] == ["3", "1", "1", "0"]


@pytest.mark.parametrize("missing_fields", [{"callers": None}, {"callers": None, "sites": None}])
def test_evidence_without_stack_frames_shows_every_input(counterexample, missing_fields):
    program, evidence = counterexample
    values = decode_inputs(program, replace(evidence, **missing_fields))
    assert [value.literal for value in values] == [entry.value for entry in evidence.inputs]


def test_the_bounds_of_an_edited_text_are_those_that_it_now_has(counterexample):
    source = counterexample[0].files["Main.java"].replace('(3, "a", " ")', '(4, "a")')
    source = source.replace("assert", "int n = 0, m = 10; Verifier.assume(n <= 50); assert")
    recorded = ['text = anyString(3, "a", " ")', "n <= 5", "n = 0", "m = 1"]
    bounds = find_all_bounds(parse(source), recorded)
    assert (bounds[0], bounds[-2:]) == ('text = anyString(4, "a")', ["n <= 50", "n = 0"])
    assert set(bounds) & set(recorded) == {"n = 0"}
