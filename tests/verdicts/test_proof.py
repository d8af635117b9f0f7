import zipfile

import pytest

from argv.jbmc import debian
from argv.jbmc.installation import find_jbmc
from argv.jbmc.invocation import JbmcLimits, check_property
from argv.jbmc.models import find_unmodeled_calls
from argv.jbmc.screen import find_soundness_violation
from argv.tasks.records import Evidence, Input
from argv.verdicts.proof import ProofBudget, prove_properties
from tests.jbmc.differential import build_program, compile_classes

ASSERT, EXCEPTION = "valid-assert", "no-runtime-exception"

pytestmark = pytest.mark.usefixtures("jbmc")


def attempt_proof(main, property=ASSERT, members="", **budget):
    return prove_properties(build_program(main, members), [property], ProofBudget(**budget))[property]


def test_unbounded_inputs_are_proved_at_the_depth_that_their_loop_needs():
    main = (
        'int n = 0; for (int x = Verifier.nondetInt(); x != 0; x >>>= 2) n++; assert n <= 16 : "n is " + n;'
    )
    assert attempt_proof(main).proof == Evidence(True, "proof", unwind=34)
    assert attempt_proof(main, unwinds=(3,)).reason == "a loop or a recursion goes deeper than 3"


def test_no_proof_if_only_an_assertion_prevents_the_exception():
    result = attempt_proof("int x = Verifier.nondetInt(); assert x != 0; x = 1 / x;", EXCEPTION)
    assert (result.proof, result.inputs) == (None, (Input("int", "0"),))
    assert attempt_proof("assert Verifier.nondetInt() > 0; throw new Exception();", EXCEPTION).proof


def test_swallowed_assertion_failure_is_a_violation():
    members = (
        "static int f(long x) { try { assert x * 31 != 31 * 918273645546372819L; } finally { return 0; } }"
    )
    assert attempt_proof("f(Verifier.nondetLong());", members=members).inputs == (
        Input("long", "918273645546372819"),
    )


@pytest.mark.parametrize(
    "main",
    [
        "long[] a = null; try { a = new long[x & Integer.MAX_VALUE]; } finally { assert a != null; }",
        "int done = 0; try { done = recurse(x); } finally { x /= done; }",
        "int done = 0; do try { done = recurse(x); } finally { break; } while (true); assert done == 1;",
        "boolean done = false; try { recurse(x); done = true; } finally { if (!done) fail(); }",
        "Exception e = new RuntimeException(); try { x = recurse(x); } finally { if (x > 1) throw e; }",
    ],
)
def test_a_finally_block_that_can_observe_an_error_is_no_proof(main):
    members = "static int recurse(int n) { return n < 1 ? 1 : recurse(n - 1); } static void fail() {}"
    classes = compile_classes(build_program(f"int x = Verifier.nondetInt(); {main}", members))
    assert "a finally block that can observe" in find_soundness_violation(classes)


def test_a_finally_block_that_only_assigns_is_proved():
    main = "try { depth += Verifier.nondetInt() & 1; } finally { if (depth > 0) depth--; } assert depth == 0;"
    assert attempt_proof(main, members="static int depth;").proof


def test_no_proof_if_static_initializer_throws():
    members = "static class T { static int[] t = {1}; static { t[1] = 1; } }"
    assert (
        attempt_proof("assert Verifier.nondetInt() != 5 || T.t[0] == 1;", members=members, unwinds=(3,)).proof
        is None
    )


def test_rejected_program_gives_traces_but_no_proof():
    assert (
        "java.util.Arrays.sort" in attempt_proof("int[] a = {2, 1}; Arrays.sort(a); assert a[0] == 2;").reason
    )
    main = """Arrays.sort(new int[0]); char c = Verifier.nondetChar(); float f = Verifier.nondetFloat();
        double d = Verifier.nondetDouble(); byte b = Verifier.nondetByte();
            boolean z = Verifier.nondetBoolean();
        assert c != 40000 || f != 0.1f || d == d || b != -3 || !z || !Verifier.nondetString().equals("é;");"""
    result = attempt_proof(main, limits=JbmcLimits(conflicts=None))
    assert [input_value.value for input_value in result.inputs] == [
        "40000",
        "0.100000001",
        "NaN",
        "-3",
        "true",
        "é;",
    ]


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        (JbmcLimits(conflicts=50), "the formula is too hard"),
        (JbmcLimits(clauses=99), "the formula is too large"),
    ],
)
def test_solver_limits_are_deterministic(limits, reason):
    result = attempt_proof(
        "int x = Verifier.nondetInt(), y = Verifier.nondetInt(); assert x * (y + 1) == x * y + x;",
        limits=limits,
    )
    assert (result.proof, result.reason) == (None, reason)


def test_proof_attempt_does_not_install_jbmc(monkeypatch, tmp_path):
    monkeypatch.setenv("ARGV_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert attempt_proof("").reason == "JBMC is not installed"
    assert not any(tmp_path.iterdir())


def test_a_jbmc_on_the_path_is_used_with_the_models_beside_it(jbmc, monkeypatch, tmp_path):
    classes = compile_classes(
        build_program("assert Math.abs(Verifier.nondetInt()) >= 0; Arrays.sort(new int[0]);")
    )
    check_property(jbmc, classes, ASSERT, 2)  # so that the cache has the harness
    (tmp_path / "jbmc").write_text(f'#!/bin/sh\nexec {" ".join(jbmc.command)} "$@"\n')
    (tmp_path / "jbmc").chmod(0o755)
    with zipfile.ZipFile(tmp_path / "core-models.jar", "w") as jar:
        for file in jbmc.models[0].rglob("*.class"):
            jar.write(file, file.relative_to(jbmc.models[0]))
    monkeypatch.setattr("argv.jbmc.installation.find_installed_prefix", lambda name: None)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    path_jbmc = find_jbmc()
    assert (path_jbmc.version, path_jbmc.packaged) == (jbmc.version, False)
    assert check_property(path_jbmc, classes, ASSERT, 2, sandboxed=False).inputs == (
        Input("int", "-2147483648"),
    )
    assert find_unmodeled_calls(path_jbmc, classes) == ["java.util.Arrays.sort"]


def test_mirror_is_read_from_apt_sources():
    sources = "file:/vendor/ nodistro\nfile:/security/ bookworm-security\n" + "file:/mirror/ bookworm\n" * 2
    assert debian.find_mirrors(sources, "bookworm") == ["file:/mirror/"]
