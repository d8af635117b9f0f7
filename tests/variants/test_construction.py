"""Evidence by construction. A wrong `true` is the worst result, so most cases test rejections."""

import pytest

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.tasks.records import Evidence
from argv.verdicts.construction import check_construction

CALLS = "int first = A.f(x); int second = A.g(x); assert first == second;"


def check_program(
    value="n", members="", *, calls=CALLS, copy=None, signature="static int NAME(int n)", other_classes=""
):
    """Check a program in which `f` and its mirrored copy `g` both return `value`."""
    program = Program.of(f"""
        import java.util.*;
        import org.sosy_lab.sv_benchmarks.Verifier;
        public class Main {{
          public static void main(String[] args) {{ int x = Verifier.nondetInt(); {calls} }}
        }}
        class A {{
          {members}
          {signature.replace("NAME", "f")} {{ if (n < 0) throw new RuntimeException(); return {value}; }}
          {signature.replace("NAME", "g")} {{
            if (0 > n) throw new RuntimeException(); return {copy or value}; }}
        }}
        {other_classes}""")
    compiled = compile_program(program)
    assert not compiled.errors, compiled.errors
    return check_construction(program, compiled.classes)


@pytest.mark.parametrize(
    ("value", "members"),
    [
        ("n * 2", ""),
        ("T[n & 1] + T.length", "static final int[] T = {4, 5};"),
        ("A.T[0][n & 1]", "static int[][] T; static { T = new int[2][2]; T[0][1] = 3; }"),
        ("h(n)", "static int h(int n) { List<Integer> l = new ArrayList<>(); l.add(n); return l.get(0); }"),
        ('("" + n).length() + Math.abs(n)', ""),
        ("B.h(n)", "private static int[] T = {4}; static class B { static int h(int n) { return T[n]; } }"),
        ("T.clone()[0]++", "static final int[] T = {4};"),
        (
            "h()",
            "static long[][] T = {{4}}; static { T[0][0] += 2; }"
            " static int h() { int s = 0; for (long[] row : T) for (long v : row) s += v; return s; }",
        ),
        ("h(E.P)", "enum E { P } static int h(E e) { switch (e) { case P: return 1; default: return 0; } }"),
        ("h(n)", "static int h(int n) { synchronized (new A()) { return n; } }"),
        ("2 * (n) - 1 + -n++ + (int) n-- + (int) Double.NaN", ""),
        ("E.values()[n & 1].weight", "enum E { P, Q; final int weight = ordinal(); }"),
        ("h(n)", "static int h(int n) { try { return 1 / n; } catch (ArithmeticException e) { return 0; } }"),
    ],
)
def test_pure_methods_agree_with_their_rewrites(value, members):
    assert check_program(value, members) == Evidence(True, "construction", rewrite="mirror")


@pytest.mark.parametrize(
    ("value", "members", "reason"),
    [
        ("calls++", "static int calls;", "writes calls"),
        ("T[0]++", "static final int[] T = {0};", "change or share"),
        ("-T[0]++", "static final int[] T = {0};", "change or share"),
        ("(int) T[0]--", "static final long[] T = {0};", "change or share"),
        ("(n > 0 ? new int[1] : T)[0]++", "static final int[] T = {0};", "change or share"),
        ("T.clone()[0][0]++", "static final int[][] T = {{0}};", "change or share"),
        (
            "B.h()",
            "private static int[] T = {0}; static class B { static int h() { return ~T[0]++; } }",
            "share",
        ),
        ("h()[0]++", "static int[] T = {0}; static int[] h() { return T; }", "change or share"),
        ("new int[][] {T}[0][0]++", "static int[] T = {0};", "change or share"),
        (
            "h(n)",
            "static int[] T = {0}; static int h(int n) { int[] t = null;"
            " try { t = T; n /= n; t = null; } catch (ArithmeticException e) { return t[0]++; } return 0; }",
            "change or share",
        ),
        ("(T[0])++", "static final int[] T = {0};", "change or share"),
        ("h(A.T)", "static final int[] T = {0}; static int h(int[] t) { return t[0]++; }", "change or share"),
        ("h(T[0])", "static final int[][] T = {{0}}; static int h(int[] t) { return t[0]++; }", "share"),
        (
            "T[0] + B.K",
            "static int[] T = {0}; static class B { static int K; static { T[0] = 1; } }",
            "share",
        ),
        ("k + B.K", "static int k; static class B { static int K; static { k = 1; } }", "writes k"),
        ("S.append(1).length()", "static final StringBuilder S = new StringBuilder();", "change or share"),
        ("ONE.k++", "int k; static final A ONE = new A();", "change or share"),
        (
            "ONE.h()",
            "int h() { return 0; } static A ONE = new A() { int k; int h() { return k++; } };",
            "share",
        ),
        ("E.values()[0].k++", "enum E { P; int k; }", "may change"),
        ("h()", "static int h() { return Verifier.nondetInt(); }", "Verifier"),
        ("h()", "static int h() { Main.main(null); return 0; }", "calls main"),
        ("new A().hashCode()", "", "hashCode"),
        ('("" + new int[0]).length()', "", "append"),
        ("Arrays.asList(new A()).toString().length()", "", "toString"),
        (
            "((H) new B()).hashCode()",
            "interface H { int hashCode(); } static class B implements H {}",
            "hashCode",
        ),
        ("new HashSet<A>().size()", "", "HashSet"),
        ('("" + n).intern().length()', "", "intern"),
        ("(int) Math.random()", "", "random"),
        ("(int) Math.sin(n)", "", "sin"),
        ("Float.floatToRawIntBits(0f / n)", "", "Raw"),
        ("(int) System.nanoTime()", "", "nanoTime"),
        ("new Exception().getStackTrace().length", "", "getStackTrace"),
        ("h(0)", "static int h(int d) { try { return h(d + 1); } catch (Error e) { return d; } }", "error"),
        ("h(0)", "static int h(int d) { try { h(d + 1); } finally { return d; } }", "error"),
        ("h()", "static int h() { throw new AssertionError(); }", "AssertionError"),
        ("n", "protected void finalize() {}", "finalizer"),
        ("n", "static class B extends Thread {}", "inherits"),
        ("h()", "static int h() { assert false; return 0; }", "only assertion"),
    ],
)
def test_impure_methods_are_rejected(value, members, reason):
    assert reason in check_program(value, members)


@pytest.mark.parametrize(
    ("calls", "reason"),
    [
        ("int first = A.f(x); int second = A.g(x); assert first != second;", "does not end"),
        ("int first = A.f(x); int second = A.g(x); second++; assert first == second;", "does not end"),
        ("int first = A.f(x); x++; int second = A.g(x); assert first == second;", "does not end"),
        ("double first = A.f(x); double second = A.g(x); assert first == second;", "does not end"),
        ("float first = A.f(x); int second = A.g(x); assert first == second;", "does not end"),
        ("int first = A.f(x); int second = A.g(-x); assert first == second;", "differ"),
        ("int y = 1; int first = A.f(x); int second = A.f(y); assert first == second;", "differ"),
        (CALLS.replace("(x)", "(x++)"), "side effects"),
        (CALLS.replace("(x)", "(Verifier.nondetInt())"), "inputs of its own"),
        ("int[] a = {0}; class L { int k = a[0]++; }" + CALLS.replace("(x)", "(new L().k)"), "share a"),
        ("Iterator<Integer> it = null;" + CALLS.replace("(x)", "(it.next())"), "share it"),
    ],
)
def test_the_calls_must_get_equal_arguments_and_be_compared_exactly(calls, reason):
    assert reason in check_program(calls=calls)


def test_an_array_may_be_passed_only_as_a_copy():
    signature, calls = "static int NAME(int n, int[] t)", "int[] a = {x};" + CALLS
    assert "share a" in check_program("t[0]++", signature=signature, calls=calls.replace("(x)", "(x, a)"))
    assert check_program("t[0]++", signature=signature, calls=calls.replace("(x)", "(x, a.clone())")).verdict


def test_an_instance_method_needs_a_fresh_receiver_of_its_own_class():
    signature = "int NAME(int n)"
    assert check_program("k++", "int k;", signature=signature, calls=CALLS.replace("A.", "new A().")).verdict
    factory = "static A make() { return new A() { int f(int n) { return 1; } }; }"
    assert "overridden" in check_program(
        "n", factory, signature=signature, calls=CALLS.replace("A.", "A.make().")
    )


def test_the_first_call_must_reach_the_method_that_was_rewritten():
    assert "overloads" in check_program(
        "0", "static int f(int n) { return 1; }", signature="static int NAME(long n)"
    )


def test_inherited_overloads_are_not_taken_for_the_rewritten_methods():
    other_classes = """
        class Base { static int f(int a) { return 0; } static int g(int a) { return a; } }
        class Sub extends Base {
          static int f(String s) { return s.length() < 5 ? 1 : 2; }
          static int g(String s) { return 5 > s.length() ? 1 : 2; }
        }"""
    assert "Sub does not declare" in check_program(
        calls=CALLS.replace("A.", "Sub."), other_classes=other_classes
    )


def test_earlier_calls_are_not_taken_for_the_compared_calls():
    local_class = "class L { private int f(int a) { return 0; } private int g(int a) { return a; } }"
    calls = f"A.f(x); A.g(x); {local_class}" + CALLS.replace("A.", "new L().")
    assert "not a single method of a top-level class" in check_program(calls=calls)


def test_the_called_overload_is_found_among_several():
    assert check_program("n", "static int f(String s) { return 7; }").verdict


def test_a_rewrite_of_a_misparsed_expression_is_refused():
    """tree-sitter reads `(a.k)++ - n` as a cast of `++(-n)`."""
    signature, calls = "static int NAME(int n, A a)", CALLS.replace("(x)", "(x, new A())")
    reason = check_program(
        "(a.k)++ - n < 1 ? 1 : 0", "int k;", copy="1 > (a.k)++ - n ? 1 : 0", signature=signature, calls=calls
    )
    assert "javac parses g differently" in reason


def test_copy_with_a_bug_is_not_a_rewrite():
    assert check_program("n + 1", copy="n - 1") == "g is not a rewrite of f"


def test_comparison_must_use_jdk_class():
    calls = "float first = A.f(x); float second = A.g(x); assert Float.compare(first, second) == 0;"
    assert check_program(calls=calls).verdict
    shadowing_class = "class Float { static int compare(float a, float b) { return 1; } }"
    assert "its own Float" in check_program(calls=calls, other_classes=shadowing_class)
