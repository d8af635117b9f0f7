import pytest

from argv.core.errors import InputError
from argv.features.files import FileFeatureFinder
from argv.features.finder import FeatureLocation, ProgramFeatureFinder, features_of
from argv.java.program import Program


def write_files(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def test_occurrences_are_counted_and_columns_are_in_characters():
    text = 'class A {\n  String é = "ü"; void f() { for (;;) while (true) {} }\n}'
    occurrences = ProgramFeatureFinder().find_features(Program.of(text))
    assert occurrences.count_occurrences()["loops"] == 2
    assert occurrences.find_locations("nested loops") == [
        FeatureLocation("Main.java", 2, 39, text.splitlines()[1].strip())
    ]


def test_features_span_all_files_of_a_task():
    files = {
        "A.java": "class A extends Thread { B b; void f() { b.g(); } }",
        "B.java": "class B { A a; synchronized void g() { a.f(); } }",
    }
    assert {"recursion", "recursive data structures", "interleavings"} <= set(features_of(Program(files)))


def test_the_verifier_gives_types_but_no_features_of_its_own():
    text = "import org.sosy_lab.sv_benchmarks.*; class Main { Object o = Verifier.nondetFloat(); }"
    assert set(features_of(Program.of(text))) == {"floats", "boxing"}


def test_cached_helper_analysis_matches_independent_analysis():
    helper = {"Helper.java": "import java.util.*; class Helper { Map m; void f() {} void g() { f(); } }"}
    programs = [
        Program(helper | {"Main.java": main})
        for main in (
            "class Main {}",
            "class Main extends Helper { void f() { g(); } }",
            "class Main { int x; }",
            "class Main {} class Map {}",
            "class Main { long x; }",
        )
    ]
    finder = ProgramFeatureFinder()
    cached_counts = [finder.find_features(program).count_occurrences() for program in programs]
    assert cached_counts == [features_of(program) for program in programs]
    assert ["recursion" in counts for counts in cached_counts] == [False, True, False, False, False]
    assert ["maps" in counts for counts in cached_counts] == [True, True, True, False, True]


def test_names_resolve_against_other_project_files(tmp_path):
    write_files(
        tmp_path,
        {
            "core/src/main/java/game/Map.java": "package game; public class Map {}",
            "core/src/main/java/game/Level.java": "package game; import java.util.*; class Level { Map m; }",
            "core/src/main/java/game/Bag.java": (
                "package game; public class Bag extends java.util.Stack<Map> {}"
            ),
            "app/src/test/java/app/Use.java": "package app; import game.*; class Use { Bag b; }",
        },
    )
    assert (
        FileFeatureFinder()
        .find_features(str(tmp_path / "core/src/main/java/game/Level.java"))
        .count_occurrences()
        == {}
    )
    assert FileFeatureFinder().find_features(
        str(tmp_path / "app/src/test/java/app/Use.java")
    ).count_occurrences() == {"collections": 1}


def test_a_syntax_error_in_a_referenced_file_is_ignored(tmp_path):
    write_files(tmp_path, {"A.java": "class A { B b; int x; }", "B.java": "class B {"})
    assert FileFeatureFinder().find_features(str(tmp_path / "A.java")).count_occurrences() == {"integers": 1}


@pytest.mark.parametrize(
    ("main", "others", "reached"),
    [
        ("f();", "class B {}", True),
        ("", "class B {}", False),
        ("Runnable r = Main::f;", "", True),
        ("Runnable r = () -> f();", "", True),
        ("new B();", "class B { { Main.f(); } }", True),
        ("B.g();", "class B { static void g() {} { Main.f(); } }", False),
        ("int x = B.x;", "class B { static int x; static { Main.f(); } }", True),
        ("new C();", "class B { B() { Main.f(); } } class C extends B {}", True),
        ("C.g();", "class B { B() { Main.f(); } } class C extends B { static void g() {} }", False),
        (
            "B b = new C(); b.g();",
            "class B { void g() {} } class C extends B { void g() { Main.f(); } }",
            True,
        ),
        (
            "B b = new B(); b.g();",
            "class B { void g() {} } class C extends B { void g() { Main.f(); } }",
            False,
        ),
        (
            "B b = new C(); b.g();",
            "class B { void g() { Main.f(); } } class C extends B { void g() {} }",
            False,
        ),
        (
            "new Thread(new B()).start();",
            "class B implements Runnable { public void run() { Main.f(); } }",
            True,
        ),
        ("new java.util.Comparator<>() { public int compare(Main a, Main b) { f(); return 0; } };", "", True),
        ("new Object() { void g() { f(); } };", "", False),
        ("new B();", "class B extends Missing { void g() { Main.f(); } }", True),
        ("", "class B { public static void main(String[] a) { Main.f(); } }", False),
    ],
)
def test_reachability_from_main(main, others, reached):
    text = (
        f"class Main {{ public static void main(String[] a) {{ {main} }} static void f() {{ for (;;); }} }}"
    )
    assert ("loops" in features_of(Program.of(text + others), reachable=True)) == reached


@pytest.mark.parametrize(
    "text",
    [
        "class A extends B {} class B extends A { void f() { for (;;) g(); } }",
        "class A<T extends U, U extends T> extends A.B { void f(T t) { for (;;) f(t); } }",
        "import static a.A.B; class A extends B { void f() { for (;;); } }",
        "class A { void \\u0066() { for (char c = '\\u0041';;); } }",
        "class A { void f(/* a */ int /* b */ x) { for (;;)"
        " this /* c */ . /* d */ f(/* e */ - /* f */ x /* g */ + 1); } }",
        "int n; void main() { for (;;) n++; }",
        "class A { String s = " + '"a" + ' * 20_000 + '"b"; { for (;;); } }',
        "class A { void f(int x) { " + "if (x > 0) {} else " * 2000 + "for (;;); } }",
    ],
    ids=lambda text: text[:40],
)
def test_unusual_code_is_analyzed(text):
    assert features_of(Program.of(text))["loops"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class A {\n void f( }", "syntax error at line"),
        ("for (;;) {}", "code outside a class"),
        ("int x = 1;", "code outside a class"),
        ("class A { int x = " + "(" * 30_000 + "1" + ")" * 30_000 + "; }", "nested too deeply"),
        ("class A {" * 101 + "}" * 101, "nested more than 100"),
        ("".join(f"class C{n} extends C{n + 1} {{}}" for n in range(300)), "more than 200 supertypes"),
        ("class A {" + "".join(f"void f(C{n} c) {{}}" for n in range(501)) + "}", "more than 500 overloads"),
        ("class A {}" + " " * (2 << 20), "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_unsupported_source_is_rejected(text, message):
    with pytest.raises(InputError, match=f"Main.java: .*{message}"):
        features_of(Program.of(text))
