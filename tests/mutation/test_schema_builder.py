import pytest

from argv.core.errors import InputError
from argv.java.program import Program
from argv.java.syntax import apply_edits, find_nodes, parse
from argv.mutation.schema_builder import Alternative, build_switch, compile_schema, format_marker

SOURCE = "class Main { static int selected; static int f(int a) { return a + 1; } }"
REPLACEMENTS = {"difference": "a - 1", "undefined": "missing", "product": "a * 2"}


def build_program(omitted_keys):
    (node,) = find_nodes(parse(SOURCE), "binary_expression")
    alternatives = [
        Alternative(f"\n{format_marker(key)}selected == {index}", code)
        for index, (key, code) in enumerate(REPLACEMENTS.items())
        if key not in omitted_keys
    ]
    return Program.of(apply_edits(SOURCE, build_switch(node, alternatives)))


def test_only_the_alternative_that_javac_rejects_is_omitted():
    schema = compile_schema(build_program, max_attempts=2)
    assert schema.omitted_keys == {"undefined"}
    assert "Main" in schema.classes


def test_an_error_without_a_marker_is_reported():
    with pytest.raises(InputError, match="does not compile: cannot find symbol"):
        compile_schema(lambda omitted_keys: Program.of("class Main { Missing value; }"), max_attempts=2)
