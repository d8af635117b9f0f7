import pytest

from argv.java.scopes import find_visible_variables, infer_type, resolve_local_variable
from argv.java.syntax import find_nodes, get_named_children, get_text, parse


def parse_probe_argument(body):
    """Return the argument of the call `probe(...)` in a method with this body."""
    root = parse(f"class A {{ char x; void f(int... rest) {{ {body} }} }}")
    (call,) = (node for node in find_nodes(root, "method_invocation") if get_text(node).startswith("probe("))
    return get_named_children(get_named_children(call)[-1])[0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("probe(x); int x;", ("field", "char")),
        ("{ int x; } probe(x);", ("field", "char")),
        ("int x[] = {}, y = probe(x);", ("local", "int[]")),
        ("for (long x = 0; ; probe(x)) { }", ("local", "long")),
        ("for (long x : all) probe(x);", ("local", "long")),
        ("for (long x : probe(x)) { }", ("field", "char")),
        ("run(x -> probe(x));", ("parameter", "")),
        ("run((x, y) -> probe(x));", ("parameter", "")),
        ("run((String x) -> probe(x));", ("parameter", "String")),
        ("try { } catch (E | F x) { probe(x); }", ("parameter", "")),
        ("try (R x = open(); R y = probe(x)) { }", ("local", "R")),
        ("try (R x = open()) { } finally { probe(x); }", ("field", "char")),
        ("switch (k) { case 0: int x; break; default: probe(x); }", ("local", "int")),
        ("int x; new B() { long x; void g() { probe(x); } };", ("field", "long")),
    ],
)
def test_a_name_resolves_to_the_innermost_declaration_in_scope(body, expected):
    name = parse_probe_argument(body)
    variable = find_visible_variables(name)["x"]
    assert (variable.kind, variable.type) == expected
    assert infer_type(name) == variable.type
    assert resolve_local_variable(name) == (None if variable.kind == "field" else variable)


def test_a_local_does_not_shadow_a_field_qualified_with_this():
    assert infer_type(parse_probe_argument("int x; probe(this.x);")) == "char"


def test_a_captured_local_may_be_shadowed_by_an_inherited_field():
    name = parse_probe_argument("int y = 0; new B() { void g() { probe(y); } };")
    assert "y" in find_visible_variables(name)
    assert resolve_local_variable(name) is None


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("int a = 0, b = 0; long c = 0; probe(0);", ["c", "a", "b", "rest", "x"]),
        ("int a = 0, b = probe(0);", ["a", "rest", "x"]),
        ("switch (k) { case 0: int a = 0; default: int b = 0; probe(0); }", ["b", "rest", "x"]),
        ("run(a -> probe(0));", ["rest", "x"]),
    ],
)
def test_usable_variables_have_a_type_and_an_executed_declaration(body, expected):
    node = parse_probe_argument(body)
    assert [name for name, v in find_visible_variables(node).items() if v.is_usable_at(node)] == expected
