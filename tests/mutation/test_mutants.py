import pytest

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.syntax import apply_edits, parse
from argv.mutation.mutants import generate_mutations, generate_perturbations


def build_class_source(body):
    return f"class A {{ int total; int f(int a, int b, String s) {{ {body} }} }}"


def list_mutations(body):
    return [(m.kind, m.replacement) for m in generate_mutations(parse(build_class_source(body)))]


@pytest.mark.parametrize(
    ("body", "kind", "replacement"),
    [
        ("return a + b;", "wrong operator", "a - b"),
        ("return a < b ? a : b;", "off by one", "a <= b"),
        ("return a * 7;", "off by one", "8"),
        ("return f(a, b, s);", "swapped arguments", "f(b, a, s)"),
        ("this.total = a; return a;", "duplicated assignment", "this.total = a; this.total = 0;"),
        ("if (s.isEmpty()) return a; return b;", "negated condition", "!(s.isEmpty())"),
        ("total++; return a;", "dropped statement", ";"),
    ],
)
def test_each_mutation_kind_is_generated(body, kind, replacement):
    assert (kind, replacement) in list_mutations(body)


@pytest.mark.parametrize(
    "body",
    [
        "assert a < b; return a;",
        "Verifier.assume(a < 3); return a;",
        'throw new Error("" + (a - 1));',
        "return (s + a).length();",
        "switch (a) { case 1: return a; } return b;",
    ],
)
def test_excluded_code_is_not_mutated(body):
    assert list_mutations(body) == []


def test_mutation_preserves_line_numbers():
    source = build_class_source("return a\n + b\n * 2;")
    for mutation in generate_mutations(parse(source)):
        assert apply_edits(source, [mutation.edit]).count("\n") == source.count("\n")


def test_nested_guarded_mutations_compile_together():
    source = build_class_source("if (a < b + 1) { total += f(a, b, s) * 2; } a = b - 1; return a;")
    mutants = generate_mutations(parse(source))
    edits = [edit for number, m in enumerate(mutants) for edit in m.build_guarded_edits(f"total == {number}")]
    assert len(mutants) > 8
    assert compile_program(Program({"A.java": apply_edits(source, edits)})).errors == []


def test_a_final_field_is_not_assigned_twice_when_a_parameter_hides_it():
    root = parse("class A { final int n; int m; A(int n, int m) { this.n = n; this.m = m; } }")
    assert [m.replacement for m in generate_mutations(root)] == ["this.m = m; this.m = 0;"]


def test_pipeline_mutants_negate_the_predicate_and_drop_the_stage():
    root = parse("class A { long f() { return items.stream().filter(s -> s.isEmpty()).count(); } }")
    replacements = {mutant.replacement for mutant in generate_perturbations(root)}
    assert replacements == {"items.stream()", "!(s.isEmpty())"}


def test_assignment_of_a_captured_variable_is_not_duplicated():
    root = parse("class A { void f(int n) { int a, b; a = n; b = n; run(() -> a); } }")
    assert [mutant.replacement for mutant in generate_mutations(root) if "= n" in mutant.replacement] == [
        "b = n; b = 0;"
    ]
