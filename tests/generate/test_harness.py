"""`main` builds every kind of input, so that runs cover a branch that requires a specific value."""

import pytest

# Parameters, and a condition that only a fully initialized argument can satisfy.
INPUTS = {
    "Scalars": (
        "byte b, char c, double d, Long boxed, String s",
        "b < 0 && d > 0 && boxed != 0 && !s.isEmpty()",
    ),
    "Enums": ("Colour colour", "colour == Colour.BLUE"),
    "Grids": ("int[][] grid", "grid.length > 1 && grid[1].length > 0 && grid[1][0] != 0"),
    "Varargs": ("String... words", "words.length == 2 && !words[1].isEmpty()"),
    "Lists": ("List<? extends Point> points", "points.size() == 2 && points.get(1).x != 0"),
    "Sets": ("Set<Character> letters, Iterator<Long> more", "letters.size() > 1 && more.hasNext()"),
    "Maps": ("Map<String, List<Integer>> map", "map.values().stream().anyMatch(v -> !v.isEmpty())"),
    "Functions": ("IntPredicate test, Function<String, Point> find", 'test.test(1) && find.apply("").x > 0'),
    "Orders": ("Comparator<Integer> order", "order.compare(1, 2) > 0"),
    "Optionals": ("Optional<String> name", "name.isPresent() && !name.get().isEmpty()"),
    "Readers": ("java.io.Reader reader", "reader.read() >= 0"),
    "Paths": ("Spot[] path", "path.length == 2 && path[0].x != path[1].x"),
    "Sizes": ("Frame frame", "frame.width.bits > 0"),
    "Factories": ("Money money", "money.cents > 0"),
    "Interfaces": ("Sensor sensor", "sensor.isOn() && sensor.level() > 0"),
    "Heirs": ("Shape shape", "shape.area() > 0"),
    "Chains": ("Link link", "link.next != null && link.next.value != 0"),
    "Casts": ("Shape shape", "((Square) shape).side > 0"),
    "Kinds": ("Object any", "any instanceof Point && ((Point) any).x > 0"),
    "Predicates": ("Predicate<Integer> test, int n", "test.test(n) != test.test(-n)"),
    "Mappers": ("Function<String, Long> size, String s", 'size.apply(s) > size.apply("")'),
    "Operators": ("BinaryOperator<Integer> op, int n", "op.apply(n, 1) > op.apply(0, 1)"),
    "Consumers": (
        "Consumer<Point> sink, Point p",
        "Optional.of(p).filter(q -> { sink.accept(q); return q.x > 0; }).isPresent()",
    ),
    "RawLists": ("List items", "!items.isEmpty() && ((Point) items.get(0)).x > 0"),
    "Properties": (
        "Map<Boolean, Object> map",
        "map.get(true) instanceof String || map.get(true) instanceof Spot",
    ),
    "ObjectKeys": ("Set<Point> points", "points.size() > 1"),
    "Printed": ("Sensor sensor, Point p", "(sensor.toString() + p).length() > 0 && p.x > 0"),
    "EnumKeys": ("Map<Colour, Integer> map", "map.containsKey(Colour.RED)"),
    "Beans": ("Route route", "route.getStops().size() > 1"),
}
MODEL = {
    "Colour": "enum Colour { RED, GREEN, BLUE }",
    "Point": "class Point { final int x; Point(int x) { this.x = x; } }",
    "Spot": "class Spot { int x, y; Spot() {} Spot(int x, int y) { this.x = x; this.y = y; } }",
    "Width": """class Width {
        static final Width NONE = new Width(0);
        final int bits; private Width(int bits) { this.bits = bits; }
        static Width of(int bits) { return new Width(bits); } }""",
    "Frame": "class Frame { final Width width; Frame(Width width) { this.width = width; } }",
    "Money": """class Money {
        final long cents;
        private Money(long cents) { this.cents = cents; }
        static Money parse(String text) { return new Money(Long.parseLong(text)); }
        static Money of(long cents) { return new Money(cents); } }""",
    "Sensor": "interface Sensor { boolean isOn(); int level(); }",
    "Shape": "abstract class Shape { abstract int area(); }",
    "Disc": "class Disc extends Shape { int r; Disc(int r) { this.r = r; } int area() { return 3 * r; } }",
    "Square": """class Square extends Shape {
        int side; Square(int side) { this.side = side; } int area() { return side * side; } }""",
    "Link": "class Link { int value; Link next; Link(int value) { this.value = value; } }",
    "Route": """class Route {
        private java.util.List<Integer> stops;
        java.util.List<Integer> getStops() { return stops; }
        void plan(java.util.List<Integer> stops) { this.stops = stops; } }""",
    "Settings": """class Settings {
        private static Settings instance = null;
        private int limit;
        Settings(int limit) { this.limit = limit; }
        static int limit() { return instance.limit; } }""",
}
RECEIVERS = {
    "Generic": """class Generic {
        static <T extends Comparable<T>> int f(T a, T b) { if (a.compareTo(b) > 0) {HIT} } }""",
    "Stateful": """class Stateful {
        private int count;
        void add(boolean twice) { count += 1; }
        int f() { if (count == 2) {HIT} } }""",
    "Filled": """class Filled {
        private int count;
        void clear() { count = 0; }
        void removeOne(boolean b) { count--; }
        void removeTwo(boolean b) { count -= 2; }
        void removeTen(boolean b) { count -= 10; }
        void add(int a, int b) { count++; }
        int f() { if (count > 0) {HIT} } }""",
    "Peer": """class Peer {
        private int rank;
        void raise() { rank++; }
        int f(Peer other) { if (other.rank > rank) {HIT} } }""",
    "Abstract": "abstract class Abstract { abstract int size(); int f() { if (size() > 0) {HIT} } }",
    "Inner": """class Outer {
        int n; Outer(int n) { this.n = n; }
        class Inner { int f() { if (n > 0) {HIT} } } }""",
    "Constant": "enum Constant { A, B; int f() { if (this == B) {HIT} } }",
    "Container": "class Container extends java.util.ArrayList<Integer> { int f() { if (size() > 1) {HIT} } }",
    "Counter": """class Counter {
        private final java.util.Map<Colour, Integer> counts = new java.util.HashMap<>();
        void record(Colour colour) { counts.merge(colour, 1, Integer::sum); }
        int f() { if (counts.size() > 1) {HIT} } }""",
    "Visited": """class Visited {
        static int f(Square a, Disc b, Colour c) {
            java.util.Set<Shape> seen = new java.util.HashSet<>();
            int hash = c.hashCode();
            if (seen.add(a) && seen.add(b) && !seen.add(a) && hash > 0) {HIT} } }""",
    "Closure": """class Closure {
        static <T extends Comparable<T>> java.util.function.ToIntFunction<T> f(T limit) {
            return value -> { if (value.compareTo(limit) > 0) {HIT}}; } }""",
    "Lazy": """class Lazy {
        static java.util.stream.Stream<Integer> f(java.util.List<Long> values) {
            return values.stream().map(value -> { if (value > 0) {HIT}}); } }""",
    "Singleton": "class Singleton { static int f() { if (Settings.limit() > 0) {HIT} } }",
}
HIT = "\n return 42;\n }\n return 0;\n"


@pytest.fixture(scope="module")
def generated(generate):
    imports = "import java.util.*;\nimport java.util.function.*;\n"
    users = {
        name: f"{imports}class {name} {{ static int f({inputs}) throws Exception {{ if ({test}) {{{HIT}}} }}"
        for name, (inputs, test) in INPUTS.items()
    }
    receivers = {name: text.replace("HIT}", HIT) for name, text in RECEIVERS.items()}
    return generate(MODEL | users | receivers)


@pytest.mark.parametrize("name", [*INPUTS, *RECEIVERS])
def test_runs_cover_both_branches_without_failure(generated, name):
    reached = generated.sample_covered_lines(f"{name}_f")
    assert "return 42;" in reached
    assert "return 0;" in reached
    assert generated.sample_outcomes(f"{name}_f") == {"ok"}


def test_null_is_passed_only_to_terminate_linked_list(generated):
    harnesses = {name: generated.get_code(name).partition("\n}\n")[0] for name in generated.texts}
    assert [name for name, text in harnesses.items() if "null" in text] == ["Chains_f"]


def test_removal_of_private_modifier_is_recorded(generate):
    generated = generate({"A": "class A { private static int f(int n) { return n > 0 ? 1 : 0; } }"})
    assert generated.read_replacements("A_f") == {"A.f(int)": "the harness calls it"}


def test_non_mutating_methods_are_not_called_on_receiver(generate):
    source = """class A {
        private int n, cached;
        A(int n) { this.n = n; }
        A negate() { return new A(-n); }
        int getCached() { return cached = n; }
        int f() { return n > cached ? 1 : 0; } }"""
    code = generate({"A": source}).get_code("A_f")
    assert "negate" not in code
    assert "getCached" not in code


def test_identity_hash_replacements_are_recorded(generated):
    reason = "identity hashes are not deterministic"
    replacements = generated.read_replacements("Visited_f")
    assert [text for text in replacements if replacements[text] == reason] == [
        "c.hashCode()",
        "Square.hashCode()",
        "Disc.hashCode()",
    ]
    assert generated.read_replacements("Counter_f") == {"new java.util.HashMap<>()": reason}


def test_stub_argument_has_no_statement(generate):
    generated = generate({"A": "class A { static int f(org.acme.Job job, int n) { return n > 0 ? 1 : 0; } }"})
    assert "A.f(new Job(), n);" in generated.get_code("A_f")


def test_methods_with_lambdas_maps_or_casts_get_candidates(generate):
    files = {
        "Pipeline": """class Pipeline { static long f(java.util.List<Integer> values) {
            return values.stream()
                .filter(value -> value > 3)
                .count(); } }""",
        "Listener": "class Listener { void f(org.acme.Button ok) { ok.onClick(() -> ok.hide()); } }",
        "Mixed": """class Mixed {
            static int f(int n) { return n > 1 ? 1 : n < -1 ? 2 : n % 7 == 1 ? 3 : 4; }
            static int plain(int n) { return n > 5 ? 1 : 0; }
            static int map(java.util.Map<Long, Long> map) { return map.containsKey(1L) ? 1 : 0; }
            static int cast(Object value) { return value instanceof Byte ? (Byte) value : 0; }
            static void sort(java.util.List<Long> values) { values.sort(Long::compare); } }""",
    }
    generated = generate(files)
    assert list(generated.texts) == ["Mixed_cast", "Mixed_f", "Mixed_map", "Mixed_sort", "Pipeline_f"]
    assert generated.sample_outcomes("Pipeline_f") == {"ok"}
    assert generated.skipped == {"Listener": "no suitable method"}
