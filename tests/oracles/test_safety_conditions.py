import pytest

from argv.java.syntax import apply_edits, find_nodes, parse
from argv.oracles.class_index import ClassIndex
from argv.oracles.sources.safety import find_safety_conditions

PREFIX = "class A { int i; int[] xs; List<String> list; Deque<String> stack; int f(int p, String s) { "


def find_candidates(body):
    root = parse(f"{PREFIX}{body} }} }}")
    return find_safety_conditions(find_nodes(root, "method_declaration")[0], ClassIndex(root))


@pytest.mark.parametrize(
    ("body", "condition"),
    [
        ("xs[i++] = p;", "i >= 0 && i < xs.length"),
        ("return xs[i & p];", "(i & p) >= 0 && (i & p) < xs.length"),
        ("if (s.charAt(i + 1) == 'a' && p > 0) {}", "i + 1 >= 0 && i + 1 < s.length()"),
        ("list.get(i);", "i >= 0 && i < list.size()"),
        ("String t = (String) list.get(0);", "list.get(0) instanceof String"),
        ("s.substring(0, i);", "i >= 0 && i <= s.length()"),
        ("p /= i;", "i != 0"),
        ("xs = new int[i - 1];", "i - 1 >= 0"),
        ("p %= (long) (i - p);", "i - p != 0"),
        ("return xs[i >> 3];", "(i >> 3) >= 0 && (i >> 3) < xs.length"),
        ("double root = Math.sqrt(i - p);", "i - p >= 0"),
        ("stack.pop();", "!stack.isEmpty()"),
        ("String t = find(); t.trim();", "t != null"),
    ],
)
def test_safety_condition_of_each_operation(body, condition):
    assert [candidate.condition for candidate in find_candidates(body)] == [condition]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("return xs[0] + xs[xs.length - 1];", id="an end of the array"),
        pytest.param("return p > 0 ? xs[i] : 0;", id="one branch of a conditional"),
        pytest.param("if (p > 0 && xs[i] > 0) {}", id="after a short circuit"),
        pytest.param("while (xs[i] > 0) {}", id="evaluated again"),
        pytest.param("return xs[++i];", id="a side effect"),
        pytest.param("return i++ + xs[i];", id="changed earlier in the statement"),
        pytest.param("if (p > 0) {} else if (xs[i] > 0) {}", id="else-if"),
        pytest.param("run(() -> xs[i]);", id="evaluated later"),
        pytest.param("try { xs[i] = 0; } catch (Throwable t) {}", id="its failure would be caught"),
    ],
)
def test_no_condition_where_a_preceding_assertion_would_differ(body):
    assert find_candidates(body) == []


def test_unmodified_parameter_has_a_lower_priority_than_a_field():
    parameter, field = find_candidates("return xs[p] + xs[i];")
    assert 0 < parameter.priority < field.priority


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("xs[i] = p;", "assert ok;\nxs[i] = p;"),
        ("if (p > 0) xs[i] = p; else i++;", "if (p > 0) {\nassert ok;\nxs[i] = p;\n} else i++;"),
    ],
)
def test_condition_is_inserted_before_its_statement(body, expected):
    (candidate,) = find_candidates(body)
    text = apply_edits(
        f"{PREFIX}{body} }} }}", candidate.site.build_insertion("assert ok;", after_result=False)
    )
    assert text == f"{PREFIX}{expected} }} }}"
