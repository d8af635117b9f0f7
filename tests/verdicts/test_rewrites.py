import pytest

from argv.core.errors import InputError
from argv.java.program import Program
from argv.java.syntax import parse
from argv.java.tokens import get_token_texts
from argv.verdicts.engine import create_session
from argv.verdicts.rewrites import REWRITES, apply_rewrites


def build_method(body):
    return f"void f(int a, double d, int[] xs, Integer box) {{ {body} }}"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("mirror", "g(a < 3);", "g(3 > a);"),
        ("mirror", "g(d <= h());", "g(h() >= d);"),
        ("mirror", "g(a == 1 == p);", "g(p == (1 == a));"),
        ("swap", "if (d < 0) g(); else h();", "if (!(d < 0)) { h(); } else { g(); }"),
        ("swap", "if (p) g(); else if (q) h();", "if (!p) { if (q) h(); } else { g(); }"),
        ("swap", "g(a == 0 ? 1 : 2);", "g(a != 0 ? 2 : 1);"),
        ("while", "for (int i = 0; i < a; i++) g();", "{ int i = 0; while (i < a) { g(); i++; } }"),
        ("while", "for (;;) { if (p) continue; }", "while (true) { if (p) continue; }"),
        (
            "while",
            "for (; a > 0; a--) { if (p) continue; g(); }",
            "while (a > 0) { step1: { if (p) break step1; g(); } a--; }",
        ),
        ("while", "for (; p; n++) { int n = 0; }", "while (p) { { int n = 0; } n++; }"),
        ("unroll", "while (a > 0) a--;", "while (a > 0) { a--; if (!(a > 0)) { break; } a--; }"),
        ("unroll", "while (true) g();", "while (true) { g(); g(); }"),
    ],
)
def test_rewrites(name, before, after):
    assert get_token_texts(parse(apply_rewrites(build_method(before), [name]))) == get_token_texts(
        parse(build_method(after))
    )


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("mirror", "g(h() < k());"),
        ("mirror", "g(a < a++);"),
        ("mirror", "g(a < (a = 2));"),
        ("mirror", "g(field < h());"),
        ("mirror", "g(box < xs[0]);"),
        ("mirror", "g(1 / a < xs[0]);"),
        ("mirror", "Verifier.assume(a < 3);"),
        ("mirror", "new Base() { boolean p = a < h(); };"),
        ("swap", "if (p) g();"),
        ("while", "for (; p; a++) return;"),
        ("while", "for (int x : list) g();"),
        ("unroll", "while (a > 0) { g(); break; }"),
        ("unroll", "while (MAY_BE_CONSTANT) g();"),
        ("unroll", "while (a > 0) g(() -> 1);"),
    ],
)
def test_unsafe_rewrite_is_not_applied(name, body):
    assert apply_rewrites(build_method(body), [name]) == build_method(body)


def test_rename_skips_fields_methods_labels_and_possibly_shadowed_names():
    before = "void f(int a, int b, int v1) { this.a = a(a); a: g(o.a, new Base() { int c = b; }); }"
    after = "void f(int v2, int b, int v3) { this.a = a(v2); a: g(o.a, new Base() { int c = b; }); }"
    assert apply_rewrites(before, ["rename"]) == after


def test_a_name_is_renamed_only_within_its_scope():
    before = "void f() { x = 1; { int x = 2; x++; } x = 3; for (int x : x()) g(x); }"
    after = "void f() { x = 1; { int v1 = 2; v1++; } x = 3; for (int v2 : x()) g(v2); }"
    assert apply_rewrites(before, ["rename"]) == after


@pytest.mark.parametrize("hiding", ["// \\u000a a++;\n", "// \r a++;\n", "a\u200d++;"])
def test_text_that_javac_tokenizes_differently_is_rejected(hiding):
    with pytest.raises(InputError):
        apply_rewrites(build_method(hiding), ["rename"])


def test_deep_nesting_is_rejected():
    with pytest.raises(InputError, match="nested deeper"):
        apply_rewrites(build_method("if (p) g(); else " * 300 + "h();"), ["swap"])


def test_nesting_within_the_limit_is_rewritten():
    assert apply_rewrites(build_method("if (p) g(); else " * 90 + "h();"), ["swap"]).count("!p") == 90


EDGE_CASE_PROGRAM = """
import org.sosy_lab.sv_benchmarks.*;
public class Main {
  enum Side { LEFT, RIGHT }
  static class Base { int n = 7; int get() { return 0; } }
  static int count, i = 100;
  static int note(double value) { Probe.note(count++, value); return count; }
  public static void main(String[] args) {
    int n = Verifier.nondetInt();
    Verifier.assume(n >= -1 && n <= 6);
    double d = Verifier.nondetBoolean() ? Double.NaN : n;
    if (d < 2) note(1); else if (d != d) note(2); else note(3);
    note(d >= 3 ? count : 'c');
    if (note(4) < note(5)) note(count < note(6) ? 7 : 8);
    int[] xs = {3, n, 1};
    outer:
    for (int i = 0, j = n; i < note(j) && i < n; i++, j--) {
      for (final int x : xs) {
        if (x == i) continue outer;
        if (x > 4) continue;
        xs = new int[] {x, j};
        note(x);
      }
      try { if (i % 2 == 0) continue; } finally { note(-i); }
      note(i);
    }
    for (int k = 0; k < n; k++, i++) {
      int i = k;
      switch (i) { case 1: continue; case 2: break; default: note(i); }
      if (i == 4) break;
    }
    int left = n, LEFT = 1;
    do { if (left == 3) continue; note(left); } while (left-- > LEFT);
    switch (Side.LEFT) { case LEFT: note(i); }
    int get = n;
    note(new Base() { int get() { return n + get; } }.get());
  }
}
"""


def record_behavior(source):
    batch = create_session(Program.of(source), probes=True).exhaust_paths(keep_runs=True)
    assert batch.complete
    return [(run.inputs, run.ending, run.notes) for run in batch.runs]


@pytest.mark.parametrize("names", [*([name] for name in REWRITES), list(REWRITES)], ids="+".join)
def test_rewrites_preserve_behavior_of_edge_case_program(names):
    changed = apply_rewrites(EDGE_CASE_PROGRAM, names)
    assert changed != EDGE_CASE_PROGRAM
    assert record_behavior(changed) == record_behavior(EDGE_CASE_PROGRAM)
