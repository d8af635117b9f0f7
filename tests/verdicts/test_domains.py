"""Which values of a nondet call are run: all that can pass its assumptions, and few others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

# main, members, and the number of runs, all of which pass their assumptions
CONSTRAINED_CASES = {
    "range": ("int x = nondetInt(); assume(x >= -2 && x < 5);", "", 7),
    "two statements": ("long x = nondetLong(); assume(0 < x); assume(x <= 3);", "", 3),
    "points and ranges": (
        "int x = nondetInt(); assume(x == 9 || x > 0 && x < 4 || x == Integer.MAX_VALUE);", "", 5),
    "the top of a long": (
        "long x = nondetLong(); assume(x > Long.MAX_VALUE - 2 || x == Long.MIN_VALUE);", "", 3),
    "abs keeps the least int": ("int x = nondetInt(); assume(Math.abs(x) < 2);", "", 4),
    "a widened int": ("int x = nondetInt(); assume(x > 0.5 && x < 3L);", "", 2),
    "rounding in a conversion": ("int x = nondetInt(); assume(x == 0x1p25f);", "", 4),
    "floats by ulp": ("float x = nondetFloat(); assume(x >= 1f && x <= 1.000001f);", "", 9),
    "both zeros": ("double x = nondetDouble(); assume(x == 0 || x == 0.5);", "", 3),
    "infinities": ("double x = nondetDouble(); assume(Double.isInfinite(x));", "", 2),
    "an earlier input": (
        "int n = nondetInt(); assume(n >= 0 && n <= 3); int i = nondetInt(); assume(i >= 0 && i < n + 1);",
        "", 10),
    "inputs first": (
        "int a = nondetInt(), b = nondetInt(); assume(a > 0 && a < 3 && b > 0 && b < 4);", "", 6),
    "parameters": (
        "pick(1, 2); pick(5, 7);",
        "static int pick(int lo, int hi) { int v = nondetInt(); assume(v >= lo && v <= hi); return v; }", 6),
    "lengths": (
        'int[] a = new int[2]; String s = "abcde";'
        "int i = nondetInt(); assume(i >= a.length && i < s.length());",
        "", 3),
    "elements": (
        "char[] a = new char[2]; for (int i = 0; i < 2; i++) { a[i] = nondetChar(); assume(a[i] < 3); }",
        "", 9),
    "statics": ("x = nondetInt(); assume(x >= 0 && x < n);", "static int x, n = 4;", 4),
    "a field": ("new Main();", "int x; Main() { x = nondetInt(); assume(x >= 0 && x < 4); }", 4),
    "strings": ('String s = nondetString(); assume(s.equals("a") || "bc".equals(s) || s.isEmpty());', "", 3),
    "a pattern": ('String s = nondetString(); assume(s.matches("-?[a-c]{0,2}\\\\d"));', "", 260),
}  # fmt: skip

# Assumptions that do not constrain the value: an effect can precede them, or they allow too many values.
UNCONSTRAINED_CASES = {
    "an assertion before it": "int x = nondetInt(); assert x != 1 << 30; assume(x == 0);",
    "a division before it": "int x = nondetInt(); int q = 1 / (x - 77777); assume(x == 0);",
    "a call in it": "int x = nondetInt(); assume(seen(x) && x == 0);",
    "it is not certain to run": "int x = nondetInt(); if (x != 1 << 30) assume(x == 0 || x > 9);",
    "it is about an overwritten value": "int x = nondetInt(); int y = x; x = 0; assume(x == 0);",
    "it is about a part of the value": "int x = nondetInt(); assume((byte) x == 0);",
    "it is about another element": "int[] a = {0, 0}; int i = 0; a[i] = nondetInt(); i = 1;"
    "assume(a[i] == 0);",
    "it is about another variable": "int y = 0; int x = nondetInt(); assume(y == 0);",
    "an alternative is unknown": "int x = nondetInt(); assume(x == 0 || x % 2 == 1);",
    "NaN passes it": "float x = nondetFloat(); assume(!(x < 1 || x > 1));",
    "a short string is still many": "String s = nondetString(); assume(s.length() < 3);",
    "a negated class": 'String s = nondetString(); assume(s.matches("[^a]"));',
    "an endless pattern": 'String s = nondetString(); assume(s.matches("a+"));',
    "any letter case": 'String s = nondetString(); assume(s.equalsIgnoreCase("k"));',
    "a method reference": "IntSupplier s = Verifier::nondetInt; int x = s.getAsInt(); assume(x == 0);",
}


@pytest.mark.parametrize("case", CONSTRAINED_CASES)
def test_exactly_the_allowed_values_are_run(session, case):
    main, members, runs = CONSTRAINED_CASES[case]
    batch = session(main, members).exhaust_paths(keep_runs=True)
    assert (batch.complete, batch.endings) == (True, {"ok": runs})
    assert len({run.inputs for run in batch.runs}) == runs


@pytest.mark.parametrize("case", UNCONSTRAINED_CASES)
def test_unconstrained_call_ranges_over_its_type(session, case):
    batch = session(UNCONSTRAINED_CASES[case], "static boolean seen(int x) { return true; }").exhaust_paths()
    assert (batch.complete, batch.stopped) == (False, "too many inputs to exhaust")


def test_unsatisfiable_assumption_takes_one_run(session):
    assert session("int x = nondetInt(); assume(x > 1 && x < 1);").exhaust_paths().endings == {"assume": 1}


_limits = st.sampled_from(["0", "7", "-128", "127", "n", "-n", "n * 2 - 1", "2.5", "-3f", "9L", "Float.NaN"])
_terms = st.sampled_from(
    ["x", "Math.abs(x)", "(long) x", "x + 1", "x % 3", "Math.abs((double) x)", "(char) x"]
)
_comparisons = st.builds(
    lambda term, operator, limit, turned: (
        f"{limit} {operator} {term}" if turned else f"{term} {operator} {limit}"
    ),
    *(_terms, st.sampled_from(["<", "<=", "==", "!=", ">=", ">"]), _limits, st.booleans()),
)
_conditions = st.recursive(
    _comparisons,
    lambda inner: st.builds(
        "{}({} {} {})".format, st.sampled_from(["", "!"]), inner, st.sampled_from(["&&", "||", "^"]), inner
    ),
    max_leaves=5,
)


@settings(max_examples=12)
@given(st.lists(_conditions, min_size=12, max_size=12))
def test_domain_contains_every_satisfying_value(session, conditions):
    """The JVM itself counts the values that pass, where no assumption hides any."""
    cases = "".join(
        f"if (k == {k}) {{ byte x = nondetByte(); if (hidden) Probe.check({k}, !({condition})); "
        f"else {{ assume({condition}); Probe.check({k} + 100, false); }} }}"
        for k, condition in enumerate(conditions)
    )
    main = f"int n = 20, k = nondetInt(); assume(k >= 0 && k < 12); boolean hidden = nondetBoolean(); {cases}"
    tallies = session(main).exhaust_paths().tallies
    for k, condition in enumerate(conditions):
        assert tallies[k].reached == 256
        assert tallies[k].failed == (tallies[k + 100].failed if k + 100 in tallies else 0), condition
