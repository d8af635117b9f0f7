"""Labeling of one candidate, in real JVMs."""

import re

import pytest
from msgspec import Struct
from msgspec.structs import replace

from argv.java.assertion_sites import AssertionSite, find_stubs
from argv.java.program import Program
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.labeling.stage import LabelJob, explain_candidate, label_candidate
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.rejection import RejectionReason
from argv.tasks.records import Slice, TaskMetadata, TaskRecord
from argv.verdicts.engine import create_session

CALL = "int x = Verifier.nondetInt();\nint result = A.f(x);\nassert true;"
VOID_CALL = "int x = Verifier.nondetInt();\nA.f(x);\nassert true;"
CLAMP = "static int f(int x) { if (x < 0) { return 0; } if (x > 99) { return 99; } return x; }"
ABS = "static int f(int x) { if (x < 0) { return -x; } return x; }"
SAFE, UNSAFE = (("assertion", True),), (("assertion", False),)


class FixedSource(Struct, frozen=True):
    """Proposes `conditions` at the stub in `main`, in order of priority."""

    conditions: tuple[str, ...]

    def generate_candidates(self, context):
        site = AssertionSite.from_stub(find_stubs(context.root)[0])
        for index, condition in enumerate(self.conditions):
            yield AssertionCandidate(site, condition, "a test", 1 - index / 100, authority=Authority.AUTHOR)


def get_verdicts(task):
    assert isinstance(task, TaskRecord), task
    return {name: evidence.verdict for name, evidence in task.metadata.verdicts.items()}


def get_conditions(task):
    assert isinstance(task, TaskRecord), task
    return [assertion.text for assertion in task.metadata.assertions]


def test_safe_task_has_a_kind_and_a_mutation_score(label_source):
    task = label_source(CALL, CLAMP, preferences=SAFE)
    assert get_verdicts(task) == {"valid-assert": True, "no-runtime-exception": True}
    assert task.metadata.verdicts["valid-assert"].by == "exhaustion"
    assert task.metadata.kind == "assertion"
    assert task.metadata.quality.mutation_score > 0.5
    assert not task.metadata.quality.has_unbounded_input
    for assertion in task.metadata.assertions:
        assert re.search(r"such as (.+) to ", assertion.source)[1] in CLAMP


def test_unsafe_task_is_unbounded_fails_rarely_and_passes_on_zero(label_source):
    task = label_source(CALL, ABS, preferences=UNSAFE)
    assert [value.value for value in task.metadata.verdicts["valid-assert"].inputs] == ["-2147483648"]
    assert (task.metadata.bounds, task.metadata.quality.has_unbounded_input) == ((), True)
    session = create_session(task.program)
    assert session.run_once().ending == "ok"
    assert session.sample_runs(2000).compute_rate("assertion") < 0.01


@pytest.mark.parametrize("options", [{"preferences": SAFE}, {"preferences": UNSAFE, "prefers_proof": True}])
def test_proof_is_tried_before_bounding(candidate, options):
    settings = LabelSettings(resolve_engine_settings(), paths=2000)
    if not settings.engine.jbmc:
        pytest.skip("JBMC is not installed")
    task = label_candidate(LabelJob(candidate(CALL, f"class A {{ {CLAMP} }}"), settings, **options))
    assert task.metadata.verdicts["valid-assert"].by == "proof"
    assert (task.metadata.bounds, task.metadata.quality.has_unbounded_input) == ((), True)


@pytest.mark.parametrize(
    ("kind", "verdict", "body"),
    [
        ("exception", True, 'if (x >= 0 && x < 3) { "abc".charAt(x); }'),
        ("exception", False, "int gap = x - 17;\nx = 9 / gap;"),
        ("reachability", True, "int y = x & 7;\ny += 2;\nif (x > 0) {\nif (y > 9) {\ny = 0; } }"),
        ("reachability", False, "if (x > 5) {\nif (x % 50 == 27) {\nx = 0; } }"),
    ],
)
def test_preferred_kind_and_verdict_are_produced(label_source, kind, verdict, body):
    task = label_source(VOID_CALL, f"static void f(int x) {{ {body} }}", preferences=((kind, verdict),))
    assert get_conditions(task) == (["false"] if kind == "reachability" else [])
    assert task.metadata.kind == kind
    assert get_verdicts(task)["no-runtime-exception" if kind == "exception" else "valid-assert"] is verdict


@pytest.mark.parametrize(
    ("main", "members", "reason"),
    [
        pytest.param(CALL, "static int f(int x) { return 7; }", "INPUT_INDEPENDENT", id="constant"),
        pytest.param(
            CALL, "static int f(int x) { return Verifier.nondetInt(); }", "NO_MUTANT_KILLED", id="havoc"
        ),
        pytest.param(
            VOID_CALL,
            "static void f(int x) { int y = x & 7;\nassert true; }",
            "NO_MUTANT_KILLED",
            id="restates the previous statement",
        ),
        pytest.param(
            VOID_CALL,
            "static void f(int x) { int[] a = new int[4]; int i = 1;\ni += 2;\na[0] = 1;\na[i] = 1; }",
            "INPUT_INDEPENDENT",
            id="ignores its input",
        ),
        pytest.param(
            CALL,
            CLAMP.replace("{ if", "{ switch (x * 0) {\ncase 1:\n" + "x++;\n" * 12 + "}\nif", 1),
            "LOW_COVERAGE",
            id="mostly dead code",
        ),
    ],
)
def test_unacceptable_candidate_is_skipped_with_its_reason(label_source, main, members, reason):
    assert label_source(main, members).reason == RejectionReason[reason]


def test_unreachable_block_is_omitted_and_recorded_but_a_rare_one_is_retained(candidate):
    main = CALL.replace("\n", "\nVerifier.assume(x >= -20000 && x <= 20000);\n", 1)
    rare_block = "if (x * 3 % 38611 == 20011) {\n" + "x--;\n" * 2 + "}\n"
    dead_block = "if (x * 0 == 1) {\n" + "x++;\n" * 12 + "}\n"
    record = candidate(
        main, f"class A {{ {CLAMP.replace('{ if', '{' + rare_block + dead_block + 'if', 1)} }}"
    )
    record = replace(record, metadata=TaskMetadata(slice=Slice((), (), ())))
    task = label_candidate(
        LabelJob(record, LabelSettings(resolve_engine_settings(jbmc=False)), preferences=SAFE)
    )
    assert get_verdicts(task)["valid-assert"] is True
    text = task.program.files["Main.java"]
    assert (text.count("x--;"), text.count("x++;"), text.count("x * 0 == 1")) == (2, 0, 1)
    assert [replacement.original[:6] for replacement in task.metadata.slice.replaced] == ["{ x++;"]


def test_exception_in_the_harness_makes_no_task(label_source):
    main = "int x = Verifier.nondetInt();\nint y = 9 / (x - 17);\nA.f(y);\nassert true;"
    assert label_source(main, "static void f(int x) { x++; }").reason == RejectionReason.FAILS_IN_HARNESS


def test_fifth_assertion_is_tried_when_four_are_rejected(candidate):
    # These pass the evaluation and fail finalization: only the instrumented program has that class.
    source = FixedSource(
        tuple(f"result >= 0 && result <= 99 + {n} && {INSTRUMENTATION_CLASS}.calls()" for n in range(4))
    )
    settings = LabelSettings(resolve_engine_settings(jbmc=False), paths=2000)
    record = candidate(
        CALL, "class A { static int f(int x) { x &= 127;\nif (x > 99) { x = 99; }\nreturn x; } }"
    )
    explanation = explain_candidate(LabelJob(record, settings, preferences=SAFE, extra_sources=(source,)))
    statuses = [proposal.status for proposal in explanation.proposals if proposal.source == "a test"]
    assert statuses[:4] == [RejectionReason.COMPILE_ERROR] * 4
    assert isinstance(explanation.task, TaskRecord)


def test_property_of_an_author_outranks_inferred_ones(label_source):
    condition = "result == Math.max(0, Math.min(x, 99))"
    task = label_source(CALL, CLAMP, extra_sources=(FixedSource(("undeclared == 1", condition)),))
    assert get_conditions(task) == [condition]
    assert task.metadata.assertions[0].source.startswith("a test; kills")


def test_callee_gets_the_assertion_if_the_entry_has_no_output(label_source):
    members = """static void f(int x) { g(x); assert true; }
    static int g(int x) { int digit = 0; for (int i = x; i > 0; i /= 2) {
    digit++; if (digit > 3) { digit = 0; } }
    return digit; }"""
    text = label_source(VOID_CALL, members, preferences=SAFE).program.files["Main.java"]
    assert text.index("static int g") < text.index("assert ")
    assert "assert true" not in text


def test_original_assertion_is_kept_and_its_precondition_is_assumed(label_source):
    body = "assert x > 0;\nint y = x % 9; if (y >= 7) { y -= 7; }\nassert y < 7; return y;"
    task = label_source(CALL, f"static int f(int x) {{ {body} }}")
    sources = {assertion.text: assertion.source for assertion in task.metadata.assertions}
    assert sources["y < 7"] == "the original code"
    assert "x > 0" not in sources
    assert "Verifier.assume(x > 0);" in task.program.files["Main.java"]
    assert "x > 0 /* the original code asserts this */" in task.metadata.bounds


def test_surplus_inputs_become_constants(label_source):
    main = "".join(f"int v{n} = Verifier.nondetInt();\nA.total += v{n};\n" for n in range(20))
    task = label_source(main + CALL, f"static int total;\n{CLAMP}", preferences=SAFE)
    assert get_verdicts(task)["valid-assert"] is True
    assert "int v0 = 1;" in task.program.files["Main.java"]
    assert "int x = Verifier.nondetInt();" in task.program.files["Main.java"]


def test_final_text_has_no_unused_member_or_stub(label_source):
    main = "Log log = new Log();\nlog.write(3);\n" + CALL
    task = label_source(main, f"{CLAMP}\nint unused() {{ return 1; }}", "class Log { void write(int n) {} }")
    assert not re.search("Log|unused", task.program.files["Main.java"])
    assert task.metadata.quality.executed_fraction > 0.9


def test_equals_is_removed_only_if_it_never_executes(label_source):
    classes = "".join(
        f"class {name} {{\npublic boolean equals(Object other) {{\nreturn other instanceof {name};\n}}\n}}\n"
        for name in ("Used", "Unused")
    )
    main = "java.util.Arrays.asList(new Unused(), new Used()).contains(new Used());\n" + CALL
    text = label_source(main, CLAMP, classes).program.files["Main.java"]
    assert re.findall(r"instanceof (\w+)", text) == ["Used"]


def test_an_exception_on_all_zeros_gives_no_verdict(label_source):
    task = label_source(CALL, CLAMP.replace("{ if", "{ int q = 1 / x; if", 1))
    assert list(get_verdicts(task)) == ["valid-assert"]


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ("static int f(int x) { throw new IllegalStateException(); }", "every run throws"),
        ("static int f(int x) { while (x == x) { x++; } return x; }", "no run ends in time"),
        (
            "static int f(int x) { return (int) System.nanoTime(); }",
            "it uses more of the JDK than a task may",
        ),
    ],
)
def test_candidate_without_a_completed_run_is_skipped_with_the_cause(label_source, members, reason):
    assert label_source(CALL, members).reason == reason


@pytest.mark.parametrize(("condition", "verdict"), [("result <= 99", True), ("result != 42", False)])
def test_handwritten_assertion_is_decided_and_none_is_added(label_source, condition, verdict):
    task = label_source(
        CALL.replace("assert true;", f"assert {condition};\nassert true;"), CLAMP, as_written=True
    )
    assert get_verdicts(task)["valid-assert"] is verdict
    assert [(a.text, a.source) for a in task.metadata.assertions] == [(condition, "given with the candidate")]
    assert bool(task.metadata.bounds) is verdict  # a counterexample needs none


def test_handwritten_bounds_are_preserved(label_source):
    main = "int x = Verifier.nondetInt();\nVerifier.assume(x > 3 && x < 9);\nassert A.f(x) == x;"
    task = label_source(main, CLAMP, as_written=True)
    assert task.metadata.verdicts["valid-assert"].runs == 5
    assert task.program.files["Main.java"].count("assume") == 1
    assert task.metadata.bounds == ("x > 3 && x < 9",)


def test_a_bound_that_was_edited_is_reported_as_it_now_reads(label_source):
    task = label_source(CALL, CLAMP, preferences=SAFE)
    (old,) = task.metadata.bounds
    text = re.sub(r"assume\(.*?\);", "assume(x >= 0 && x <= 3);", task.program.files["Main.java"], flags=re.S)
    edited = label_candidate(
        LabelJob(TaskRecord(task.name, Program.of(text), task.metadata), as_written=True)
    )
    assert edited.metadata.bounds == ("x >= 0 && x <= 3",) != (old,)
    assert edited.metadata.assertions[0].source == task.metadata.assertions[0].source


def test_bounds_are_tightened_if_a_run_within_them_does_not_terminate(candidate):
    members = CLAMP.replace("{ if", "{ while (x == 283 * 3) { }\nif", 1)
    settings = LabelSettings(resolve_engine_settings(jbmc=False), paths=2500)
    task = label_candidate(
        LabelJob(candidate(CALL, f"class A {{\n{members}\n}}"), settings, preferences=SAFE)
    )
    assert task.metadata.verdicts["valid-assert"].runs < 849
