"""Differential test: the resolver of `features`, which needs no JDK, against javac's attribution."""

from pathlib import Path

import pytest

from argv.features.finder import analyze_file
from argv.features.resolution.library import ClassLibrary, ParsedSource
from argv.java.attribution import Attribution
from argv.java.syntax import find_nodes, get_line_number, get_required_child, get_text, parse

PROJECTS = sorted((Path(__file__).parents[2] / "examples").glob("*/src/main/java"))
METHOD_BODIES = {
    "overloads": "byte b = 1; Math.abs(b); Math.max(1, 2L); Math.min(1L, 2f); String.valueOf('c');",
    "boxing": "List<Integer> ids = null; ids.remove(1); ids.remove((Integer) 1); Math.abs(ids.get(0));",
    "generics": "Map<String, List<Long>> map = null; map.values().iterator().next().get(0).intValue();",
    "varargs": 'String.format("%d", 1).length(); Arrays.asList("a", "b").get(0).trim();',
    "lambdas": "List<String> list = null; list.forEach(x -> x.trim()); list.sort((x, y) -> x.compareTo(y));",
    "shadowing": "{ BitSet value = null; value.length(); this.value.length(); } value.length();",
    "catch": "try (Scanner value = null) { value.next(); } catch (Error value) { value.getCause(); }",
    "inheritance": "new ArrayList<String>() { int count() { return get(0).length() + size(); } }.count();",
}


def resolve_with_features(sources):
    """Return the declaring class, name and parameter types of each call, by path and offset of its name."""
    library = ClassLibrary()
    parsed_sources = {path: ParsedSource(text) for path, text in sources.items()}
    files = {path: library.add_file(parsed) for path, parsed in parsed_sources.items()}
    return {
        (path, offset): (
            call.method.owner.name.rpartition(".")[2],
            call.method.name,
            [t.cls.name if t.is_primitive else "reference" for t in call.method.parameters],
        )
        for path, file in files.items()
        for call, offsets in analyze_file(file, parsed_sources[path], library.memo).facts.calls.items()
        for offset in offsets
    }


def assert_same_call_targets(sources):
    paths_by_class = {path.removesuffix(".java").replace("/", "."): path for path in sources}
    attribution, targets = Attribution(paths_by_class, sources.__getitem__), resolve_with_features(sources)
    expected, actual = {}, {}
    for class_name, path in paths_by_class.items():
        expressions = attribution.attribute_file(class_name).expressions
        for call in find_nodes(parse(sources[path]), "method_invocation"):
            method, name = (
                expressions[call.start_byte, call.end_byte].symbol,
                get_required_child(call, "name"),
            )
            if method is None:  # a call into a library that the project does not contain
                continue
            key = (path, get_line_number(name), name.start_byte, get_text(name))
            parameters = [t.name if t.kind == "primitive" else "reference" for t in method.parameters]
            expected[key] = (method.declaring_class.name, method.name, parameters)
            actual[key] = targets.get((path, name.start_byte))
            if not method.declaring_class.name and actual[key]:  # javac gives an anonymous class no name
                actual[key] = ("", *actual[key][1:])
    assert expected
    assert actual == expected


@pytest.mark.parametrize("root", PROJECTS, ids=lambda root: root.parents[2].name)
def test_calls_in_the_examples_resolve_as_in_javac(root):
    assert_same_call_targets({p.relative_to(root).as_posix(): p.read_text() for p in root.rglob("*.java")})


@pytest.mark.parametrize("case", METHOD_BODIES)
def test_calls_in_small_programs_resolve_as_in_javac(case):
    source = f"import java.util.*; class A {{ String value; void run() {{ {METHOD_BODIES[case]} }} }}"
    assert_same_call_targets({"A.java": source})
