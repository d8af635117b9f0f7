"""A candidate keeps methods by which an assertion can check its entry, though `main` does not call them."""

import pytest

from argv import api

LOGIC = "if (n < 0) { n = 0; } if (n > 999) { n = 999; } if (n == 13) { n = 14; }"
FILES = {
    "Codec": f"""class Codec {{
        static String encode(int n) {{ {LOGIC} return Integer.toString(n, 7); }}
        static int decode(String s) {{ return Integer.parseInt(s, 7); }}
        static int width(long n) {{ return 3; }} }}""",
    "Bag": f"""class Bag {{
        private long bits;
        void add(int n) {{ {LOGIC} bits |= 1L << n; }}
        boolean contains(int n) {{ return (bits & 1L << n) != 0; }}
        boolean isLucky(int n) {{ return new java.util.Random().nextInt() > n; }} }}""",
    "Span": """class Span {
        private final int low, high;
        Span(int low, int high) { this.low = low; this.high = high; }
        Span union(Span other) {
            int from = low; if (other.low < from) { from = other.low; }
            int to = high; if (other.high > to) { to = other.high; }
            if (from == low && to == high) { return this; }
            return new Span(from, to); }
        boolean contains(Span other) { return low <= other.low && other.high <= high; }
        boolean precedes(Span other) { return high < other.low; } }""",
    "Shift": """class Shift {
        static int wrap(int n) { if (n < -9) { return n - 3; } if (n > 9) { return n + 3; }
            if (n == 0) { return 0; } return -n; }
        static int unwrap(int m) { return Math.abs(m) <= 9 ? -m : m - 3 * Integer.signum(m); } }""",
}


@pytest.fixture(scope="module")
def generated(generate):
    return generate(FILES)


@pytest.mark.parametrize(
    ("name", "kept", "left"), [("Codec_encode", "decode(", "width("), ("Bag_add", "contains(", "isLucky(")]
)
def test_inverse_or_query_is_retained_unless_it_needs_havoc(generated, name, kept, left):
    assert generated.get_code(name).count(kept) == 1
    assert left not in generated.get_code(name)


def test_an_inverse_gives_a_round_trip(generated, tmp_path):
    (task,) = api.label(generated.out / "java/argv-mhe/Shift_wrap.yml", tmp_path, jobs=1, jbmc=False).tasks
    assert "n == Shift.unwrap(result)" in task.assertions


def test_a_union_is_asserted_to_contain_its_operands(generated, tmp_path):
    assert "precedes" not in generated.get_code("Span_union")
    (task,) = api.label(generated.out / "java/argv-mhe/Span_union.yml", tmp_path, jobs=1, jbmc=False).tasks
    assert {"result.contains(span)", "result.contains(other)"} & set(task.assertions)
