"""Each case covers one kind of labeling error."""

import pytest

from argv.core.errors import InputError
from argv.java.program import Program
from argv.tasks.records import Input
from argv.verdicts.engine import resolve_verdicts

ASSERT, EXCEPTION = "valid-assert", "no-runtime-exception"


def get_verdicts(decision):
    return tuple(
        decision.verdicts[p].verdict if p in decision.verdicts else None for p in (ASSERT, EXCEPTION)
    )


# main, members, valid-assert, no-runtime-exception
SEMANTICS_CASES = {
    "bounded map": (
        """int a = nondetInt(); assume(a >= 0 && a < 20); int b = nondetInt(); assume(b >= 0 && b < 20);
        Map<Integer, Integer> m = new TreeMap<>(); m.put(a, 1); m.put(b, 2);
        assert m.size() == (a == b ? 1 : 2);""", "", True, True),
    "an exception is no assertion": (
        "byte b = nondetByte(); int q = 100 / b; assert q <= 100;", "", True, False),
    "a checked exception does not count": ("if (nondetBoolean()) throw new Exception();", "", True, True),
    "an error does not count": ("if (nondetBoolean()) throw new Error();", "", True, True),
    "an initialiser's exception is an error": (
        "int x = T.x;", "static class T { static int x = 1 / nondetByte(); }", True, True),
    "a failed assume cannot be caught": (
        "boolean b = nondetBoolean(); try { assume(b || !yes()); } catch (Throwable t) { } assert b;",
        "static boolean yes() { return true; }", True, True),
    "a failed assume runs no finally block": (
        "byte b = nondetByte(); try { assume(b % 2 == 0); } finally { assert b % 2 == 0; }", "", True, True),
    "safe only with assertions on": ("byte b = nondetByte(); assert b != 0; int q = 1 / b;", "", False, None),
    "safe only with assertions off": ("byte b = nondetByte(); assert 1000 / b != 0;", "", True, None),
    "an assertion with an effect": (
        "assert set(); int q = 1 / n;", "static int n; static boolean set() { return ++n > 0; }", True, None),
    "an assertion that initialises a class": (
        "assert T.on; int q = 1 / n;",
        "static int n; static class T { static boolean on = ++n > 0; }", True, None),
    "an assertion whose exception is caught": (
        """int[] a = {}; try { assert a[0] == 0; } catch (RuntimeException e) { return; }
        throw new RuntimeException();""", "", True, None),
    "a caught failure": ("try { assert nondetBoolean(); } catch (AssertionError e) { }", "", None, True),
    "a failure that finally swallows": (
        "try { assert nondetBoolean(); } finally { return; }", "", None, True),
    "a failure whose message throws": ("String s = null; assert false : s.length();", "", None, None),
    "an AssertionError of no assert": ("if (nondetBoolean()) throw new AssertionError();", "", None, True),
    "an input string is no literal": (
        'String s = nondetString(); assume(s.equals("a")); assert s != "a";', "", True, True),
    "the JDKs differ": ("assert Character.isLetter('\\u0560');", "", None, True),
    "safe only by the last bit": (
        "assert Math.sin(1) == StrictMath.sin(1) || nondetByte() != 5;", "", None, True),
    "unsafe only by the last bit": ("assert Math.exp(0.5) != 1.6487212707001282;", "", None, True),
    "the last bit through a reference": (
        "DoubleUnaryOperator f = Math::exp; assert f.applyAsDouble(0.5) == 1.6487212707001282;",
        "", None, True),
    "exact cases of Math": (
        "assert Math.pow(3, 4) == 81 && Math.log10(1000) == 3 && Math.sqrt(2) < 1.5 && Math.sin(0.3) < 1;",
        "", True, True),
    "a call off the list that no run reaches": (
        "if (nondetByte() > 200) System.nanoTime();", "", True, True),
}  # fmt: skip


@pytest.mark.parametrize("case", SEMANTICS_CASES)
def test_verdict_holds_under_every_rule_interpretation(decision, case):
    main, members, *expected = SEMANTICS_CASES[case]
    result = decision(main, members)
    assert get_verdicts(result) == tuple(expected), result
    assert len(result.verdicts) + len(result.undecided) == 2


KEY_TYPES = "static class K {} enum E { A, B }"
NONDETERMINISTIC_CASES = {
    "the clock": "assert System.currentTimeMillis() < 9000000000000L;",
    "Random": "assert new Random().nextLong() != 1;",
    "a method reference": "LongSupplier s = System::nanoTime; assert s.getAsLong() != 1;",
    "an inherited member": "new ArrayList<String>() {{ parallelStream(); }};",
    "the locale": 'assert "I".toLowerCase().equals("i");',
    "the charset": 'assert "a".getBytes().length == 1;',
    "intern": 'assert "a".intern() == "a";',
    "a thread": "new Thread().start();",
    "an exit": "System.exit(0);",
    "a finaliser": "new Object() { protected void finalize() { } };",
    "whether assertions are on": "assert Main.class.desiredAssertionStatus();",
    "an identity hash": "assert new K().hashCode() != 5;",
    "the hash of an array": "assert Objects.hash(1, new int[0]) != 5;",
    "the hash of an enum": "assert E.A.hashCode() != 5;",
    "the hash of a lambda": "Runnable r = () -> {}; assert r.hashCode() != 5;",
    "the hash of a class": "assert Objects.hash(new K().getClass()) != 5;",
    "the hash of the JDK's enum": "Object o = RoundingMode.UP; assert o.hashCode() != 5;",
    "the order of a HashSet": "assert new HashSet<>(Arrays.asList(E.values())).iterator().next() == E.A;",
    "the order of the JDK's enums": "Stream.of(1).map(java.time.Month::of).collect(Collectors.toSet());",
    "default toString": 'assert ("" + Arrays.asList(new K())).length() < 99;',
    "toString of a singleton": 'assert ("" + System.out).length() < 99;',
}


@pytest.mark.parametrize("case", NONDETERMINISTIC_CASES)
def test_no_verdict_if_program_depends_on_more_than_its_inputs(decision, case):
    result = decision(NONDETERMINISTIC_CASES[case], KEY_TYPES)
    assert get_verdicts(result) == (None, None)
    assert "allow-list" in result.undecided[ASSERT]


def test_ordinary_library_use_is_not_identity_dependent(decision):
    main = """byte b = nondetByte(); Set<P> set = new HashSet<>(); set.add(new P(b)); set.add(new P(b));
        Map<E, Integer> counts = new EnumMap<>(E.class); counts.merge(E.valueOf("A"), 1, Integer::sum);
        String text = IntStream.of(b).mapToObj(i -> "n" + i).collect(Collectors.joining());
        System.out.println(new BigDecimal(b).setScale(1, RoundingMode.UP));
        assert set.size() == 1 && counts.keySet().iterator().next() == E.A && text.matches("n-?\\\\d+");"""
    members = """enum E { A, B }
        static class P { int x; P(int x) { this.x = x; } public int hashCode() { return Objects.hash(x); }
        public boolean equals(Object o) { return getClass() == o.getClass() && x == ((P) o).x; } }"""
    result = decision(main, members)
    assert get_verdicts(result) == (True, True), result


LIMIT_CASES = {
    "a long loop": "long i = 0; while (i < 900000000000L) i += 1; assert i == 0;",
    "a loop that catches": "while (true) try { while (true) { } } catch (Throwable t) { }",
    "a loop under a lock": "synchronized (arguments) { while (true) { } }",
    "caught recursion": "try { deep(); } catch (StackOverflowError e) { }",
    "caught allocation": "try { long[][] a = new long[1 << 20][1 << 20]; } catch (Throwable t) { }",
    "the JDK's stack": "List<Object> a = new ArrayList<>(); a.add(Arrays.asList(a));"
    "try { a.hashCode(); } catch (Error e) { }",
    "the JDK's memory": "try { new StringBuilder(Integer.MAX_VALUE); } catch (Error e) { }",
    "a huge power": "BigInteger.TEN.pow(100000000);",
    "a flood of output": 'while (true) System.out.println("flood");',
    "endless inputs": "while (nondetBoolean()) { }",
}


@pytest.mark.parametrize("case", LIMIT_CASES)
def test_no_true_verdict_if_a_run_exceeds_a_limit(decision, case):
    result = decision(LIMIT_CASES[case], "static void deep() { deep(); }")
    assert get_verdicts(result) == (None, None), result


def test_counterexample_records_input_sites_and_failure(decision):
    main = 'char c = nondetChar();\nString s = nondetString();\nassert c != 955 || !s.equals("é\\n") : "no";'
    evidence = decision(main, properties=(ASSERT,)).verdicts[ASSERT]
    assert evidence.inputs == (Input("char", "955"), Input("String", "é\n"))
    assert evidence.sites == ("Main.java:6", "Main.java:7")
    assert evidence.failure == "java.lang.AssertionError: no at Main.main(Main.java:8)"


def test_exhaustion_finds_failure_that_search_misses(decision):
    main = """int x = nondetInt(); assume(x >= 0 && x < 300000);
        assert !Collections.singleton(x * 31).contains(Integer.valueOf("07654303"));"""
    result = decision(main, properties=(ASSERT,), search_fuel=1000)
    assert result.verdicts[ASSERT].inputs == (Input("int", "246913"),)


def test_input_space_above_max_runs_is_not_exhausted(decision):
    result = decision("short s = nondetShort(); assert s < 40000;", max_runs=65535)
    assert result.undecided[ASSERT] == "no failure found; too many inputs to exhaust"
    assert decision("short s = nondetShort(); assert s < 40000;").verdicts[ASSERT].runs == 65536


def test_foreign_failure_outside_allow_list_must_be_reproducible(decision):
    options = {"foreign": True, "properties": (ASSERT,)}
    assert (
        get_verdicts(decision('assert !String.format("%d", nondetInt()).equals("7");', **options))[0] is False
    )
    assert get_verdicts(decision("assert new Random().nextInt(8) != 0;", **options))[0] is None
    assert get_verdicts(decision("assert System.nanoTime() != 0;", **options))[0] is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("public class Main { int x = ; }", "does not compile"),
        ("public class Main { }", "no class Main with"),
    ],
)
def test_unrunnable_program_is_rejected(text, cause):
    with pytest.raises(InputError, match=cause):
        resolve_verdicts(Program.of(text))
