"""The translation of Javadoc sentences and test assertions into conditions."""

import pytest

from argv.generate.specifications.javadoc import Signature, translate_javadoc
from argv.generate.specifications.unit_tests import parse_unit_test

PARAMETERS = {"text": "String", "count": "int", "values": "array", "ratio": "double"}


def format_expression(expression):
    if isinstance(expression, str):
        return expression
    operands = ", ".join(map(format_expression, expression.operands))
    return f"{expression.text}({operands})" if operands else expression.text


@pytest.mark.parametrize(
    ("result_type", "sentence", "expected"),
    [
        ("void", "@throws IllegalArgumentException if {@code count} is negative", ["$1 >= 0"]),
        ("void", "@throws E if text is {@code null} or empty", ["!$0.isEmpty()"]),
        ("void", "@throws E if count is less than 1 or greater than\n * 9.", ["$1 >= 1 && $1 <= 9"]),
        ("void", "@throws E if {@code count + 1 &gt; values.length}", ["$1 + 1 <= $2.length"]),
        ("void", "@throws E if ratio is not positive", ["!($3 <= 0)"]),
        ("void", "@throws E if count is negative and the mode is strict", []),
        ("void", "@throws E if count is negative in strict mode", []),
        ("void", "@throws E if text is null or the file is empty", []),
        ("void", "@throws E if count < exit(1)", []),
        ("int", "@return the hour, between 0 and 23", ["$result >= 0 && $result <= 23"]),
        ("int", "@return the hour, between 0 and 23, or -1 if unknown", []),
        ("int", "@return the first index, or -1 if not found", ["$result >= -1"]),
        ("int", "@return the sum, 0 if values is empty", ["$2.length != 0 || $result == 0"]),
        ("String", "@return the name, never {@code null}", ["$result != null"]),
        ("String", "@return the name, never null if text is set", []),
        ("String", '<pre>\n * A.f(*, 0, null, *) = ""\n', ['equals(f(A, $0, 0, null, $3), "")']),
        ("String", "<pre>\n * A.f(*, 0, null, 1.5) = *\n", ["equals(f(A, $0, 0, null, 1.5), $0)"]),
        ("String", '<pre>\n * A.f("*", 0, null, 1.5) = "*"\n', []),
        ("String", '<pre>\n * A.f(*, exit(), null, 1.5) = ""\n', []),
    ],
)
def test_javadoc_is_translated_only_if_the_whole_sentence_is_understood(result_type, sentence, expected):
    sentences = translate_javadoc(f"/**\n * {sentence}\n */", Signature("A", "f", PARAMETERS, result_type))
    assert [format_expression(item.condition) for item in sentences] == expected


@pytest.mark.parametrize(
    ("body", "key", "expected"),
    [
        (
            'assertEquals("ab", decode(encode("ab")));',
            "A.encode/1",
            [("equals($0, decode(A, $result))", False)],
        ),
        (
            "assertEquals(s, A.decode(A.encode(s)), s);",
            "A.encode/1",
            [("equals($0, decode(A, $result))", False)],
        ),
        (
            "assertEquals(A.gcd(4, 6), A.gcd(6, 4));",
            "A.gcd/2",
            [("equals($result, gcd(A, $1, $0))", False), ("equals(gcd(A, $1, $0), $result)", False)],
        ),
        ('assertEquals("a", A.trim("a"));', "A.trim/1", [("equals($0, $result)", True)]),
        ('assertEquals("a", A.cut("a", 0));', "A.cut/2", [("equals($0, cut(A, $0, 0))", True)]),
        ("A a = new A(); a.add(3); assertTrue(a.has(3));", "A.add/1", [("has($this, $0)", True)]),
        ("A a = new A(7); assertEquals(7, a.size());", "A.<init>/1", [("equals($0, size($result))", True)]),
        ("assertEquals(A.of(1), A.of(1));", "A.of/1", []),
        ("A a = A.of(1), b = A.of(1); assertEquals(a, b);", "A.of/1", []),
        ('assertEquals(2, A.count("ab"));', "A.count/1", []),
        ('assertEquals(load(), A.decode(A.encode("ab")));', "A.encode/1", []),
    ],
)
def test_an_assertion_is_generalized_only_if_an_operand_recurs(body, key, expected):
    file = parse_unit_test("ATest.java", "", f"class ATest {{ void test(String s) {{ {body} }} }}")
    relations = file.methods[key].relations
    assert [(format_expression(r.condition), r.is_conjecture) for r in relations] == expected
