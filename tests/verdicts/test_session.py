import socket

import pytest

from argv.core.errors import InputError
from argv.tasks.records import Input
from argv.verdicts.confirmation import confirm_counterexample
from argv.verdicts.engine import Conditions, Trial

ASSERT = "valid-assert"

CLASSES = """
    static String log = "";
    static int note(String what) { log += what; return 1; }
    interface Plain { int P = note("p"); }
    interface WithDefault { int D = note("d"); default void m() { } }
    static class Base { static int early = Heir.late, count; static { note("b" + early); } }
    static class Heir extends Base implements Plain, WithDefault {
      static int late = note("h"); static final int CONSTANT = 3; Heir(int x) { } }
    static class Lazy { static { note("l"); } static void call() { } }
    static class Made { static { note("m"); } }
    static class Broken { static int x = note("x") / Base.early; }
    enum Colour { RED { }, BLUE; int uses; static { note("e"); } }
"""
INITIALIZATION = """
    boolean b = nondetBoolean(); int c = Heir.CONSTANT; Object[] none = new Lazy[1]; Class<?> k = Lazy.class;
    note("0"); new Heir(note("a")); note("" + ++Heir.count); c = Heir.P;
    Runnable call = Lazy::call; Supplier<Made> make = Made::new; note("r"); call.run(); make.get();
    for (int i = 0; i < 2; i++) try { c = Broken.x; } catch (Error e) { note(e.getClass().getSimpleName()); }
    note("" + ++EnumSet.allOf(Colour.class).iterator().next().uses
        + ++Colour.valueOf("RED").uses + Colour.RED.uses);
    assert !log.equals("0b0dha1prlmxExceptionInInitializerErrorNoClassDefFoundErrore122") : log;"""


def test_every_run_initializes_classes_like_a_fresh_jvm(session):
    program_session = session(INITIALIZATION, CLASSES)
    assert confirm_counterexample(program_session, ASSERT, [Input("boolean", "true")]).message.startswith(
        "0b0dha"
    )
    for major in (8, 21):
        assert program_session.with_jdk(major).exhaust_paths().endings == {"assertion": 2}


def test_exceptions_keep_their_messages_when_the_jvm_is_warm(session):
    main = """nondetShort();
        try { int q = 1 / arguments.length; } catch (Exception e) { assert e.getMessage() != null; }"""
    assert session(main).exhaust_paths().endings == {"ok": 65536}


def test_run_reports_failure_location_and_coverage(session):
    program_session = session("int x = nondetInt();\nif (x > 3)\nx = 1 / (x - 5);\nProbe.note(7, x);")
    failing, passing = program_session.run_many(
        [Trial((Input("int", "5"),)), Trial()], Conditions(coverage=True)
    ).runs
    assert (failing.ending, failing.detail) == ("exception", "java.lang.ArithmeticException")
    assert (failing.file, failing.line, failing.lines) == ("Main.java", 8, {"Main.java": (6, 7, 8)})
    assert (passing.inputs, passing.decode_notes()) == ((Input("int", "0"),), [(7, 0.0)])
    assert passing.lines == {"Main.java": (6, 7, 9, 10)}
    assert set(failing.edges).isdisjoint(passing.edges)


def test_checks_are_counted_by_run_under_the_settings_given(session):
    program_session = session(
        "byte b = nondetByte(); for (int i = 0; i < 3; i++) Probe.check(1, b < Probe.setting(0));"
    )
    counts = program_session.exhaust_paths(Conditions(settings=(100,))).tallies[1]
    assert (counts.reached, counts.failed, counts.first_failure) == (256, 28, (Input("byte", "100"),))


def test_a_sample_is_uniform_within_the_assumptions_and_repeatable(session):
    program_session = session(
        "long x = nondetLong(); assume(x >= 1000 && x < 1100); nondetBoolean(); assert x >= 1010;"
    )
    batch = program_session.sample_runs(4000, keep_runs=True)
    assert batch.space == 200
    assert batch.compute_rate("assertion") == pytest.approx(0.1, abs=0.02)
    assert (
        program_session.with_jdk(8).sample_runs(4000, keep_runs=True).runs
        == batch.runs
        != program_session.sample_runs(4000, seed=1, keep_runs=True).runs
    )


def test_out_of_range_input_is_rejected(session):
    with pytest.raises(InputError, match="not a value of its type: 300"):
        session("nondetByte();").run_once([Input("byte", "300")])


# main, and the shrunk inputs where only one answer is smallest
SEARCH_CASES = {
    "a magic number": ("assert nondetInt() != 73194021;", ["73194021"]),
    "the least int": ("assert Math.abs(nondetInt()) >= 0;", ["-2147483648"]),
    "NaN": ("double d = nondetDouble(); assert d < 0 || d >= 0;", ["NaN"]),
    "a string": ('assert !nondetString().equals("open sesame");', ["open sesame"]),
    "a product that overflows": (
        "assert nondetLong() * 0x9E3779B97F4A7C15L != 0x9E3779B97F4A7C15L * 8675309123456789L;",
        ["8675309123456789"]),
    "an effect of the library": (
        "int[] a = {1}; if (nondetLong() * 31 == 31 * 918273645546372819L) Arrays.fill(a, 0);"
        "assert a[0] == 1;",
        ["918273645546372819"]),
    "a threshold": ("int x = nondetInt(); nondetDouble(); assert x < 123456;", ["123456", "0.0"]),
    "a root": ("double x = nondetDouble(); assert Math.abs(x * x * x - 77777) > 1e-9;", None),
    "mixed bits": ("int x = nondetInt(); assert Integer.reverse(x ^ 0x5a5a1234) != 987654321;", None),
    "letter by letter": (
        "String s = nondetString();"
        "assert !(s.length() == 3 && s.charAt(0) + 1 == 'r' && s.charAt(2) * 2 == 244);",
        ["qaz"]),
    "past assumptions": (
        "int x = nondetInt(), y = nondetInt(); assume(x - y == 100003); assume(y / 1000 == 777);"
        "assert false;", None),
    "expensive runs": (
        "for (int i = 0; i < 100000; i++) { } assert nondetInt() * 7 + 1 != 700000008;", ["100000001"]),
    "a sequence": (
        "int n = 0; for (int i = 0; i < 12; i++) if (nondetByte() == i * 7) n++; assert n < 12;", None),
}  # fmt: skip


@pytest.mark.parametrize("case", SEARCH_CASES)
def test_search_finds_and_shrinks_counterexample(session, case):
    main, smallest = SEARCH_CASES[case]
    run = session(main).search_failures([ASSERT]).found[ASSERT][0]
    assert run.ending == "assertion"
    assert smallest in (None, [input_value.value for input_value in run.inputs])


def test_hang_in_jdk_affects_only_that_run(session):
    program_session = session("if (nondetBoolean()) Thread.sleep(1000000);", foreign=True)
    runs = program_session.run_many([Trial((Input("boolean", "true"),)), Trial()]).runs
    assert [(run.ending, run.detail) for run in runs] == [("limit", "time"), ("ok", "")]


def test_exits_and_stray_threads_do_not_end_the_session(session):
    main = "new Thread(() -> { while (true) { } }).start(); if (nondetBoolean()) System.exit(3);"
    runs = session(main, foreign=True).run_many([Trial((Input("boolean", "true"),))]).runs
    assert runs[0].ending in ("other", "limit")
    assert session("assert System.nanoTime() == 0;", foreign=True).run_once().ending == "assertion"


def test_a_foreign_task_reaches_neither_files_nor_the_network(session, tmp_path):
    (tmp_path / "secret").write_text("x")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        main = f"""assert !new java.io.File("{tmp_path}/secret").exists();
            try {{ new java.io.FileWriter("{tmp_path}/new").close(); }} catch (java.io.IOException e) {{ }}
            new java.net.Socket("127.0.0.1", {listener.getsockname()[1]});"""
        loaded = session(main, foreign=True)
        assert loaded.run_once().ending == "outside"
        reason = confirm_counterexample(loaded, ASSERT, [])
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "java.net." in reason
    assert not (tmp_path / "new").exists()
