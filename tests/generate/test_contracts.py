"""Havoc values keep obvious contracts, so correct code neither throws nor loops forever."""

import pytest

# Method bodies that call a missing library through `source`, or the abstract types below.
BODIES = {
    "Size": "int[] values = new int[source.size() % 9];",
    "Position": "int start = source.indexOf(n); int[] values = new int[start % 9 + 1];",
    "Index": "int[] values = {1, 2}; n += values[source.pick()];",
    "ListIndex": "java.util.List<Integer> list = java.util.Arrays.asList(1); n += list.get(source.pick());",
    "RandomIndex": "int[] values = {1, 2}; int i = new java.util.Random().nextInt(2); n += values[i];",
    "Fraction": "int[] values = {1, 2}; n += values[(int) (Math.random() * 2)];",
    "Getter": "if (source.getLevel() > 3 && source.getLevel() < 3) throw new IllegalStateException();",
    "Iteration": "int count = 0; while (source.next()) if (++count > 3) throw new IllegalStateException();",
    "Polling": "int count = 0; while (!source.poll()) if (++count > 3) throw new IllegalStateException();",
    "Lines": """int count = 0; String line;
        while ((line = source.readLine()) != null) if (++count > 3) throw new IllegalStateException();""",
    "Abstract": "if (table.size() < 0 || table.getId() != table.getId()) throw new IllegalStateException();",
    "GenericResult": "String name = registry.lookUp(); n += name.length();",
}
MODEL = {
    "Table": "interface Table { int size(); long getId(); }",
    "Registry": "class Registry { native <T> T lookUp(); }",
}


@pytest.fixture(scope="module")
def generated(generate):
    header = "static int f(org.acme.Source source, Table table, Registry registry, int n)"
    return generate(
        MODEL
        | {
            name: f"class {name} {{ {header} {{\n{body}\nreturn n > 0 ? 1 : 0; }} }}"
            for name, body in BODIES.items()
        }
    )


@pytest.mark.parametrize("name", BODIES)
def test_correct_code_completes(generated, name):
    assert "does not compile without its library" not in generated.read_replacements(f"{name}_f").values()
    assert generated.sample_outcomes(f"{name}_f") == {"ok"}


def test_getter_of_modified_receiver_may_change(generate):
    source = """class A { static int f(org.acme.Source source, int n) {
        int before = source.getLevel();
        source.raise();
        int after = source.getLevel();
        if (before != after) throw new IllegalStateException();
        return n; } }"""
    assert generate({"A": source}).sample_outcomes("A_f") == {"ok", "IllegalStateException"}
