import hashlib
import re
import xml.etree.ElementTree as ET

import pytest
import yaml

from argv.java.program import Program
from argv.tasks.reader import find_tasks
from argv.tasks.records import Evidence, Input, TaskMetadata, TaskRecord
from argv.tasks.witness import create_witness_files
from argv.workflow.output_tree import build_task_files
from tests.jbmc.differential import build_program, run_on_jvm

GRAPHML = "{http://graphml.graphdrawing.org/xmlns}"
SOURCE = """class Helper { int more() { return 1 + Verifier.nondetInt(); } }
public class Main { public static void main(String[] args) {
  int a = Verifier.nondetInt();
  String s = Verifier.nondetString();
  float f = Verifier.nondetFloat();
  long n = Verifier.nondetLong();
  double d; d = Verifier.nondetDouble();
  char c = Verifier.nondetChar();
  boolean b = Verifier.nondetBoolean();
  if (b) assert a > 0;
} }"""
FAILURE = "java.lang.AssertionError at Main.main(Main.java:10)"
# The type, the value in an evidence file, and the value as a Java expression.
VALUES = [
    ("String", 'a"<\\u\n\0é\ud800😀1=;equals', '"a\\"<\\\\u\\n\\0é\\ud800😀1=;equals"'),
    ("String", "", '""'),
    ("float", "NaN", "0f / 0"),
    ("float", "0.1", "0.1f"),
    ("double", "-Infinity", "-1.0 / 0"),
    ("double", "4.9E-324", "Double.MIN_VALUE"),
    ("long", "-9223372036854775808", "Long.MIN_VALUE"),
    ("long", "2147483648", "1L << 31"),
    ("int", "-2147483648", "Integer.MIN_VALUE"),
    ("char", "39", "39"),
    ("char", "10", "10"),
    ("boolean", "true", "true"),
]


def build_record(*inputs, files=None, property="valid-assert", failure=FAILURE, **fields):
    values = tuple(Input(type, value) for type, value, *_ in inputs)
    evidence = Evidence(False, "counterexample", values, failure=failure, **fields)
    return TaskRecord(
        "T", Program(files or {"Main.java": SOURCE}), TaskMetadata(verdicts={property: evidence})
    )


def build_witness_edges(*inputs, **fields):
    files = create_witness_files(build_record(*inputs, **fields), "g")
    root = ET.fromstring(files["evidence/T.valid-assert.graphml"])
    assert {data.get("key") for data in root.iter(f"{GRAPHML}data")} <= {
        key.get("id") for key in root.iter(f"{GRAPHML}key")
    }
    nodes, edges = list(root.iter(f"{GRAPHML}node")), list(root.iter(f"{GRAPHML}edge"))
    assert [nodes[0][0].get("key"), nodes[-1][0].get("key")] == ["entry", "violation"]
    assert [edge.get("source") for edge in edges] + [edges[-1].get("target")] == [
        node.get("id") for node in nodes
    ]
    return [{data.get("key"): data.text for data in edge} for edge in edges[:-1]]


def build_waypoints(*inputs, property="valid-assert", **fields):
    files = create_witness_files(build_record(*inputs, property=property, **fields), "g")
    (entry,) = yaml.safe_load(files[f"evidence/T.{property}.witness.yml"])
    return [item["waypoint"] for segment in entry["content"] for item in segment["segment"]]


def test_each_input_is_assumed_where_it_was_read():
    edges = build_witness_edges(
        *[("int", str(n)) for n in (1, 2, 3)], sites=("Main.java:3", "Main.java:1", "Main.java:1")
    )
    assert [(e["startline"], e["assumption"]) for e in edges] == [
        ("3", "a = 1;"),
        ("1", "\\result = 2;"),
        ("1", "\\result = 3;"),
    ]
    assert edges[1]["assumption.scope"] == "java::Main.Helper.more"


def test_inputs_without_recorded_sites_follow_source_order():
    edges = build_witness_edges(("int", "1"), ("long", "2"), ("int", "3"))
    assert [edge["startline"] for edge in edges] == ["3", "6", "1"]
    assert build_witness_edges() == []


def test_long_assumption_never_has_the_suffix_that_wit4java_rejects():
    edges = build_witness_edges(("long", "5"), ("long", "5000000000"))
    assert [edge["assumption"] for edge in edges] == ["n = 5;", "n = 5000000000l;"]


def test_assumptions_and_constraints_hold_of_their_values():
    blocks = []
    for value in VALUES:
        (edge,), (waypoint, _) = build_witness_edges(value), build_waypoints(value)
        variable = re.search(rf"{value[0]} (\w)[ ;]", SOURCE)[1]
        gwit_condition = edge["assumption"].replace("equals", "toString().equals").replace("=", "==")
        constraint = waypoint["constraint"]["value"].replace("\\result", variable)
        blocks.append(
            f"{{ {value[0]} {variable} = {value[2]}; assert {gwit_condition} assert {constraint}; }}"
        )
    assert run_on_jvm(build_program(f"{''.join(blocks)} System.out.print(1);")) == "1"


def test_yaml_witness_describes_the_written_files(tmp_path):
    record = build_record(("int", "-3"), sites=("Main.java:3",))
    files = build_task_files([record], "g")
    (entry,) = yaml.safe_load(files["evidence/T.valid-assert.witness.yml"])
    metadata, file_name = entry["metadata"], "java/g/T/Main.java"
    assert (entry["entry_type"], metadata["format_version"]) == ("violation_sequence", "2.4")
    assert metadata["task"]["input_file_hashes"] == {
        path: hashlib.sha256(text.encode()).hexdigest()
        for path, text in files.items()
        if path.endswith(".java")
    }
    assert [segment["segment"][0]["waypoint"] for segment in entry["content"]] == [
        {
            "type": "function_return",
            "action": "follow",
            "constraint": {"value": "\\result == -3", "format": "ext_java_expression"},
            "location": {"file_name": file_name, "line": 3, "column": 30},
        },
        {
            "type": "target",
            "action": "follow",
            "location": {"file_name": file_name, "line": 10, "column": 10},
        },
    ]
    assert files == build_task_files([record], "g")
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    assert [task.name for task in find_tasks(tmp_path)] == ["T"]


@pytest.mark.parametrize(
    ("line", "callers", "expected_columns"),
    [
        ("f(nondetInt(), nondetInt());", (), [13, 26, 13, 26]),
        ("int é = nondetInt(); int b = nondetInt( );", (), [19, 41, 19, 41]),
        ("int a = c ? nondetInt() : nondetInt();", (), [None] * 4),
        ("c = nondetInt() > 0 && nondetInt() > 0;", (), [None] * 4),
        ("f(nondetInt()); if (c) return; f(nondetInt());", (), [None] * 4),
        ("for (int i = nondetInt(); i < nondetInt(); i++) {}", (), [None] * 4),
        ("g(f(nondetInt()), nondetInt());", ((), ("Main.java:2",)), [None] * 4),
    ],
)
def test_calls_on_one_line_have_columns_if_their_order_is_certain(line, callers, expected_columns):
    files = {"Main.java": f"class Main {{ void f() {{\n{line}\n}} }}"}
    *waypoints, _ = build_waypoints(
        *[("int", "0")] * 4, files=files, sites=("Main.java:2",) * 4, callers=callers
    )
    assert [waypoint["location"].get("column") for waypoint in waypoints] == expected_columns


def test_call_that_spans_lines_is_located_as_each_format_requires():
    source = "class Main { void f() { int a = Verifier.nondetInt();\nint b = Verifier\n  .nondetInt(); } }"
    fields = {"files": {"Main.java": source}, "sites": ("Main.java:3",)}
    location = build_waypoints(("int", "0"), **fields)[0]["location"]
    assert (location["line"], location["column"]) == (3, 14)
    assert build_witness_edges(("int", "0"), **fields)[0]["startline"] == "2"


@pytest.mark.parametrize(("line", "expected"), [(2, (2, 3)), (4, (4, 3)), (6, (5, 5)), (8, (8, None))])
def test_target_is_the_start_of_the_failing_statement(line, expected):
    source = """package p.q; class A {
  static int x = 1 / 0;
  void f() {
  while (a[0] > 0) {
    int y = 1
        / x;
  }
  if (a[0] > 0) g();
} }"""
    failure = f"java.lang.ArithmeticException: at B.f(B.java:1) at p.q.A$1.<init>(A.java:{line})"
    (target,) = build_waypoints(
        files={"p/q/A.java": source}, property="no-runtime-exception", failure=failure
    )
    assert target["location"]["file_name"] == "java/g/T/p/q/A.java"
    assert (target["location"]["line"], target["location"].get("column")) == expected


def test_witnesses_need_a_counterexample_and_yaml_needs_its_failure():
    assert create_witness_files(TaskRecord("T", Program.of(SOURCE)), "g") == {}
    assert list(create_witness_files(build_record(failure=None), "g")) == ["evidence/T.valid-assert.graphml"]
