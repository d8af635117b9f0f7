from argv.java.call_graph import CallGraph
from argv.java.syntax import find_nodes, get_line_number, get_text, parse

SOURCE = """class A {
  void start() { add(1); new p.A<String>(1, 2); }
  void add(int a) { log(); start(); }
  void add(int a, int b) { }
  void log(Object... values) { }
  A(int a, int b) { add(3); }
  A() { }
}"""


def test_reachable_declarations_match_by_name_and_argument_count_in_breadth_first_order():
    root = parse(SOURCE)
    start = find_nodes(root, "method_declaration")[0]
    assert [get_line_number(node) for node in CallGraph(root).find_reachable(start)] == [2, 3, 6, 5]


def test_call_sites_are_listed_for_the_matching_overload_only():
    graph = CallGraph(parse(SOURCE))
    (unary,), (binary,) = graph.find_methods("add", 1), graph.find_methods("add", 2)
    assert [get_text(call) for call in graph.get_call_sites(unary)] == ["add(1)", "add(3)"]
    assert graph.get_call_sites(binary) == []
