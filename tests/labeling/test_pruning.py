"""Removal of unreachable declarations and of statements without effect."""

import pytest

from argv.labeling.dead_statements import remove_dead_statements
from argv.labeling.pruning import prune_declarations, remove_unused_interfaces

CLASSES = """class A { int n = 1; int getN() { return n; } int next() { return ++n; }
    int f(int x) { next(); return x; } void add(Object o) {}
    void close() throws Exception {} } class Stub {}"""


def build_program(body, classes=CLASSES):
    return f"class Main {{ public static void main(String[] args) {{ A a = new A(); {body} }} }} {classes}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int result = a.f(1); int n = a.getN();", "a.f(1);"),
        ("int result = a.f(1); int n = a.getN(); assert n > 0;", "a.f(1); int n = a.getN(); assert n > 0;"),
        ("int result = a.next();", "a.next();"),
        ("a.next(); a.getN();", "a.next();"),
        ("int next = a.next();", "a.next();"),
        ("{ int r = a.f(1); } { int r = a.f(2); g(r); }", "{ a.f(1); } { int r = a.f(2); g(r); }"),
        (
            "a.next(); int x = Verifier.nondetInt(); Stub stub = new Stub(); a.add(stub); a.add(x);",
            "a.next();",
        ),
        ("a.add(a.next());", "a.add(a.next());"),
        ("a.close();", "a.close();"),
        ("List<A> list = new ArrayList<>(); list.add(a);", "List<A> list = new ArrayList<>(); list.add(a);"),
    ],
)
def test_only_statements_without_effect_are_removed(before, after):
    assert remove_dead_statements(build_program(before)) == build_program(after)


@pytest.mark.parametrize(
    ("members", "is_retained"),
    [
        ("B(int v) { this.v = v; }", False),
        ("void f() { v = Verifier.nondetInt(); }", False),
        ("B(int v) { this.v = v; } int get() { return v; }", True),
        ("B(int v) { this.v = v; } int get(B other) { return other.v; }", True),
        ("void f(A a) { v = a.next(); }", True),
        ("void f(A a) { v = 0; } void g(A a) { v = a.next(); }", True),
        ("int f() { return v = 1; }", True),
    ],
)
def test_assignments_are_removed_only_if_nothing_reads_the_field(members, is_retained):
    source = build_program("a.next();", f"{CLASSES} class B {{ int v; {members} }}")
    assert (remove_dead_statements(source) == source) is is_retained


def test_unread_fields_of_the_classes_in_main_remain_available_to_assertions():
    source = build_program("a.set(1);", "class A { int v; void set(int x) { v = x; } }")
    assert remove_dead_statements(source, keep_results=True) == source != remove_dead_statements(source)


@pytest.mark.parametrize(
    ("body", "classes", "is_retained"),
    [
        ("", "class A { int member() { return 1; } }", False),
        ("", "class A { int member; }", False),
        ("", "class A {} class member {}", False),
        ("run(a::member);", "class A { int member() { return 1; } }", True),
        ("", "class A { public int hashCode() { return member; } int member; }", True),
        ("", "class A extends B { public void member() {} } abstract class B implements Runnable {}", True),
        ("F f = () -> {};", "class A {} interface F { void member(); }", True),
    ],
)
def test_declarations_are_retained_only_if_they_can_run(body, classes, is_retained):
    assert ("member" in prune_declarations(build_program(body, classes)).partition("} }")[2]) is is_retained


@pytest.mark.parametrize(("body", "is_retained"), [("", False), ("new TreeSet<A>().add(a);", True)])
def test_comparable_is_retained_only_if_something_sorts(body, is_retained):
    classes = "class A implements Cloneable, Comparable<A> { public int compareTo(A other) { return 0; } }"
    text = prune_declarations(remove_unused_interfaces(build_program(body, classes)))
    assert ("Comparable" in text, "compareTo" in text, "Cloneable" in text) == (
        is_retained,
        is_retained,
        True,
    )
