import pytest

from argv.java.source_parser import parse_source
from argv.java.syntax import JavaSyntaxError, find_nodes, get_text


def wrap_in_method(statement):
    return f"class A {{ void f() {{ {statement} }} }}"


@pytest.mark.parametrize(
    "source",
    [
        wrap_in_method("if (o instanceof a.P(var x, Q.R(int _, final String s), _)) {}"),
        wrap_in_method("switch (o) { case final S s -> f(); case A(_), B _ when x -> f(); }"),
        wrap_in_method("int \\u0061 = 1__0 + 0_7; char c = '\\s'; String s = \"\\uu0041\"; double d = 09.5;"),
        "class A { void f(String @a.Ok(1) @B... parts) {} }",
        "class A { A() { int x = 1; /* even */ super(x); } }",
        "import module java.base; void main() {}",
        "class A { // \\u000A }",
    ],
)
def test_valid_source_keeps_its_text(source):
    assert get_text(parse_source(source)) == source


def test_masked_record_name_keeps_its_qualifier():
    root = parse_source(wrap_in_method("if (o instanceof Shape.Circle(int radius)) {}"))
    assert get_text(find_nodes(root, "record_pattern")[0].children[0]) == "Shape.Circle"


@pytest.mark.parametrize(
    "source",
    [
        wrap_in_method("int x = ;"),
        wrap_in_method("if (o instanceof P(int x) {}"),
        "f();",
        "int x;",
        '"""\\' * 99,
    ],
)
def test_invalid_source_is_rejected(source):
    with pytest.raises(JavaSyntaxError, match="line 1"):
        parse_source(source)
