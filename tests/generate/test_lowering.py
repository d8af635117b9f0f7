"""Constructs that cannot be lowered equivalently are replaced and recorded. test_fidelity.py covers the
others.
"""

import pytest

from argv.generate.lowering import lower_source


def wrap_in_method(statement):
    return f"class A {{ int total; final int base = 1; int f(int n, int[] a) {{ {statement} }} }}"


@pytest.mark.parametrize(
    "statement",
    [
        "return total + switch (n) { case 0 -> bump(); default -> 1; };",
        "return bump() + switch (n) { case 0 -> total; default -> 1; };",
        "return n++ + switch (n) { case 0 -> 2; default -> 1; };",
        "return a[0] + switch (n) { case 0 -> a[0]++; default -> 1; };",
        "return n == 0 ? 0 : switch (9 / n) { case 0 -> 2; default -> 1; };",
        "while (switch (n) { case 0 -> false; default -> true; }) n--;",
    ],
)
def test_switch_is_not_hoisted_if_reordering_is_observable(statement):
    assert lower_source(wrap_in_method(statement)) == wrap_in_method(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "return total + switch (n) { case 0 -> total; default -> throw new Error(); };",
        "return n + base + switch (n) { case 0 -> bump(); default -> 1; };",
        "return bump() + switch (n) { case 0 -> 2; default -> n; };",
    ],
)
def test_switch_is_hoisted_if_reordering_is_unobservable(statement):
    assert "var selected = switch" in lower_source(wrap_in_method(statement))


def test_java_8_source_is_unchanged():
    text = wrap_in_method('String record = "case a -> b"; switch (n) { case 1: case 2: return 0; } return 1;')
    assert lower_source(text) == text


def test_switch_that_cannot_be_moved_becomes_nondet_value(generate):
    generated = generate({"A": """class A { int f(int n) {
        if (n > 9) return 0;
        return n == 0 ? 0 : switch (9 / n) { case 0 -> hashCode(); default -> 1; };
    } }"""})  # fmt: skip
    assert "return n == 0 ? 0 : Verifier.nondetInt();" in generated.get_code("A_f")
    assert list(generated.read_replacements("A_f").values()) == ["newer than Java 8"]


def test_underscore_that_is_read_keeps_its_name():
    text = wrap_in_method("int _ = n; return _;")
    assert lower_source(text) == text


def test_annotations_of_other_libraries_are_not_expanded():
    text = "import lombok.Getter;\nimport org.example.Value;\n@Value class A { int size; }"
    assert lower_source(text) == text


def test_lombok_keeps_a_declared_accessor():
    text = lower_source("@lombok.Getter class A { int size, count; int getSize() { return 1; } }")
    assert (text.count("getSize()"), text.count("getCount()")) == (1, 1)


def test_lombok_logger_and_early_field_assignment(generate):
    generated = generate({
        "Logged": """@lombok.extern.slf4j.Slf4j class Logged { static int f(int n) {
            log.info("value {}", n);
            return n > 9 ? 0 : n;
        } }""",
        "Early": "class Early { int size; Early(int n) { this.size = n; super(); if (size > 9) size = 0; } }",
    })  # fmt: skip
    assert list(generated.read_replacements("Logged_f").values()) == ["logging"]
    assert "Early" in generated.skipped


def test_input_for_a_record_bound_implements_the_other_bound(generate):
    generated = generate({"A": """class A<T extends Record & A.Sized> {
        interface Sized { int size(); }
        int f(T value) { return value.size() > 9 ? 0 : 1; }
    }"""})  # fmt: skip
    assert "A<A.Sized>" in generated.get_code("A_f")


def test_custom_gatherer_is_replaced_as_newer_java(generate):
    generated = generate({"A": """import java.util.stream.*;
    class A { static long f(int n) {
        if (n > 9) return 0;
        return Stream.of(n).gather(Gatherer.of((_, value, sink) -> sink.push(value))).count();
    } }"""})  # fmt: skip
    assert set(generated.read_replacements("A_f").values()) == {"newer than Java 8"}
