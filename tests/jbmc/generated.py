"""Random Java programs that hash all computed values into one number."""

import random

VALUES = {
    "int": [
        "0",
        "1",
        "-1",
        "2",
        "3",
        "5",
        "31",
        "32",
        "33",
        "64",
        "-7",
        "255",
        "65536",
        "16777217",
        "2147483647",
        "-2147483648",
        "123456789",
    ],
    "long": [
        "0L",
        "1L",
        "-1L",
        "2L",
        "63L",
        "64L",
        "4294967296L",
        "9007199254740993L",
        "Long.MAX_VALUE",
        "Long.MIN_VALUE",
        "-987654321987L",
    ],
    "float": [
        "0f",
        "-0f",
        "1f",
        "-1.5f",
        "0.1f",
        "3e9f",
        "-3e19f",
        "1e-45f",
        "3e-39f",
        "1.1754944e-38f",
        "3.4e38f",
        "Float.NaN",
        "(1/0f)",
        "(-1/0f)",
    ],
    "double": [
        "0d",
        "-0d",
        "1d",
        "-2.5",
        "0.1",
        "3e9",
        "1e19",
        "4.9e-324",
        "1e-310",
        "1e-40",
        "1.7e308",
        "Double.NaN",
        "(1/0d)",
        "(-1/0d)",
    ],
}
LVALUES = {
    "int": ["i", "j", "si", "box.i", "other.i", "((Base) box).i", "ints[{index}]", "bytes[{index}]",
            "box.c", "sh",
            "grid[{index}][{index}]"],
    "long": ["k", "sk", "box.k", "longs[{index}]"],
    "float": ["f", "box.f"],
    "double": ["d", "doubles[{index}]"],
}  # fmt: skip
CAUGHT_EXCEPTIONS = [
    "Arithmetic",
    "ArrayIndexOutOfBounds",
    "IndexOutOfBounds",
    "NullPointer",
    "ClassCast",
    "NegativeArraySize",
    "Runtime",
    "Own",
]

CLASSES = """
class OwnException extends IllegalStateException { OwnException(int n) { super("n" + n); } }
interface Shape { int size(int n); }
enum Colour { RED, GREEN { int code() { return 9; } }, BLUE; int code() { return ordinal() + 3; } }
abstract class Base { int i = 4; public int size(int n) { return n + hidden(); }
    private int hidden() { return i; }
  abstract int kind(); static int shared() { return 1; } }
class Box extends Base implements Shape { int i; long k; float f; char c; int kind() { return i++; }
  private int hidden() { return 77; } }
class Crate extends Box { public int size(int n) { return super.size(n) * 2 + kind(); }
    int kind() { return -i; }
  static int shared() { return 2; } }
"""
MEMBERS = """
static long h, sk; static int si; static short sh; static Box box, other; static Object any;
    static Shape shape;
static int[] ints; static byte[] bytes; static long[] longs; static double[] doubles; static int[][] grid;
static boolean[] flags; static Box[] boxes;
static void mix(long value) { h = (h << 7 | h >>> 57) ^ value; }
static void mix(double v) { mix(v != v ? 7 : v == 0 ? (1 / v > 0 ? 1 : 2) : (long) v + (long) (v * 0x1p30)); }
static int touch(int n) { si += n + 1; sk--; box.i ^= 5; box.k++; ints[0]++; longs[1] += n; mix(n);
    return si; }
static int swap() { Box was = box; box = other == null ? box : other; other = was; ints = ints.clone();
    return 1; }
static int refuse(int n) { if ((n & 3) == 1) throw new OwnException(n); return n; }
static int caught(RuntimeException e) {
  return e instanceof ArithmeticException ? 1 : e instanceof IndexOutOfBoundsException ? 2
      : e instanceof NullPointerException ? 3 : e instanceof ClassCastException ? 4
          : e instanceof OwnException ? 5 : 6;
}
static void reset(int n) {
  si = n; box = new Box(); other = (n & 2) == 0 ? new Crate() : null; any = (n & 1) == 0 ? box : "text";
  shape = n > 2 ? box : other; ints = new int[] {1, n, -3}; bytes = new byte[3]; longs = new long[] {5, n, 0};
  doubles = new double[3]; grid = new int[3][3]; flags = new boolean[3]; boxes = new Box[] {box, null, other};
}
"""


class RandomProgramGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = ["int", "int", "long", *(["float", "double"] if seed % 3 == 0 else [])]
        self.variable_count = 0

    def choose_one(self, *choices):
        return self.random.choice(choices)

    def expand_template(self, template, depth, kind="int"):
        """Replace each `{...}` in `template` with a separately generated value."""
        generators = {
            "same": lambda: self.generate_expression(kind, depth),
            "any": lambda: self.generate_expression(self.choose_one(*self.types), depth),
            "int": lambda: self.generate_expression("int", depth),
            "test": lambda: self.generate_condition(depth),
            "place": lambda: self.expand_template(self.choose_one(*LVALUES[kind]), depth),
            "index": lambda: self.choose_one(
                "0", "1", "2", "2", "i & 1", f"{self.generate_expression('int', min(depth, 1) - 1)} & 3"
            ),
            "block": lambda: (
                "{ " + " ".join(self.generate_statement(depth) for _ in range(self.choose_one(1, 2))) + " }"
            ),
            "caught": lambda: self.choose_one(*CAUGHT_EXCEPTIONS) + "Exception",
            "kind": lambda: kind,
        }
        head, *rest = template.split("{")
        for part in rest:
            name, _, text = part.partition("}")
            head += generators[name]() + text if name in generators else "{" + part
        return head

    def generate_expression(self, kind, depth):
        if depth <= 0:
            simple = [lvalue for lvalue in LVALUES[kind] if depth == 0 or "{" not in lvalue]
            return self.choose_one(
                f"({self.choose_one(*VALUES[kind])})",
                *[self.expand_template(self.choose_one(*simple), -1)] * 3,
            )
        templates = ["{same} " + self.choose_one(*"++--*/") + " {same}"] * 4
        templates += ["({kind}) {any}", "-({same})", "{test} ? {same} : {same}", "{place}++", "--{place}"]
        templates += [
            "{place} " + self.choose_one(*"+-*") + "= {same}",
            "Math.abs({same})",
            "Math.min({same}, {same})",
        ]
        if kind in ("int", "long"):
            templates += [
                "{same} " + self.choose_one(*"%&|^") + " {same}",
                "{same} " + self.choose_one("<<", ">>", ">>>") + " {int}",
            ] * 2
            templates += [
                "{place} + touch({int})",
                "refuse({int})",
                "{place} - swap()",
                "Math.floorMod({same}, {same})",
            ]
        if kind == "int":
            templates += [
                f"({self.choose_one('byte', 'char', 'short')}) {{any}}",
                "shape.size({int})",
                "((Base) any).kind()",
            ]
            templates += [
                "boxes[{index}].size({int})",
                "new int[{int} % 3][{int} % 2].length",
                "Crate.shared()",
            ]
            templates += ["Colour.values()[{index}].code()", "other.kind()"]
        return f"(({kind}) ({self.expand_template(self.choose_one(*templates), depth - 1, kind)}))"

    def generate_condition(self, depth):
        templates = ["{any} " + self.choose_one("<", "<=", "==", "!=", ">=", ">") + " {any}"] * 4
        templates += ["any instanceof Shape", "other == null", "flags[{index}]", "(flags[{index}] ^= true)"]
        templates += ["!({test})", "{test} && {test}", "{test} || {test}"] if depth > 0 else []
        return f"({self.expand_template(self.choose_one(*templates), depth - 1)})"

    def generate_statement(self, depth):
        self.variable_count += 1
        name = f"v{self.variable_count}"
        templates = [
            "mix({same});",
            "{place} += {same};",
            "if ({test}) return {int};",
            "other = boxes[{index}];",
        ]
        templates += ["mix({same});", "boxes[{index}] = other;", f"{{kind}} {name} = {{same}}; mix({name});"]
        nested = [
            "if ({test}) {block} else {block}",
            f"for (int {name} = {{int}} & 1; {name} < 2; {name}++) {{ {{block}} if ({{test}}) break;"
            f" mix({name}); }}",
            f"try {{block}} catch ({{caught}} {name}) {{ mix(caught({name})); {{block}} }}",
            "try {block} finally { h = h * 31 + 5; }",
            f"try {{block}} catch (NullPointerException | OwnException {name}) {{block}}"
            " finally { h ^= 9; }",
            "switch ({int}) { case 0: {block} case 1: case 2: mix(3); break; case -1: {block}"
            " default: mix(4); }",
            "switch ({int}) { case 5: {block} break; case -2147483648: case 65536: {block} }",
            "switch (Colour.values()[{index}]) { case RED: {block} break; case BLUE: mix(8); }",
        ]
        if depth > 0 and self.random.random() < 0.6:
            return self.expand_template(self.choose_one(*nested), depth - 1)
        return self.expand_template(
            self.choose_one(*templates), self.choose_one(1, 2), self.choose_one(*self.types)
        )

    def generate_term(self, kind, depth):
        """Generate a term with few variables and small constants, to exercise JBMC's simplifier."""
        if depth == 0:
            small = self.choose_one(
                "i", "i", "j", "k", "0", "1", "2", "-1", "8", "31", self.choose_one(*VALUES["int"])
            )
            return f"(({kind}) {small})"
        a, b = (
            self.generate_term(self.choose_one(kind, kind, "int", "long"), self.choose_one(0, depth - 1))
            for _ in range(2)
        )
        templates = [f"{a} {self.choose_one(*'++--&|^', '<<', '>>', '>>>')} {b}"] * 3
        templates += [
            f"{self.choose_one('-', '~', '(byte) ', '(char) ', '(short) ')}{a}",
            f"{a} {self.choose_one(*'*/%')} {self.choose_one(1, -1, 2, 4)}",
        ]
        templates += [
            f"{a} {self.choose_one('<', '<=', '==', '!=', '>')} {b} ? {self.choose_one(a, 1)} : "
            f"{self.choose_one(b, 0)}"
        ] * 2
        return f"(({kind}) ({self.choose_one(*templates)}))"

    def generate_algebraic_program(self):
        terms = " ".join(f"mix({self.generate_term(self.choose_one('int', 'long'), 3)});" for _ in range(40))
        calls = (
            f"run({', '.join(f'IN({k}, {self.choose_one(*VALUES[k])})' for k in ('int', 'int', 'long'))});"
            for _ in range(3)
        )
        members = "static long h; static void mix(long value) { h = (h << 7 | h >>> 57) ^ value; }"
        return f"{members} static void run(int i, int j, long k) {{ {terms} }}", "", " ".join(calls)

    def generate_program(self):
        """Members, classes, and statements that leave their result in `h`. `IN(type, value)` is an input."""
        guarded = (
            f"try {{ {self.generate_statement(2)} }} catch (RuntimeException e) {{ mix(caught(e)); }}"
            for _ in range(4)
        )
        run = f"static int run(int i, int j, long k, float f, double d) {{\n{chr(10).join(guarded)}\n"
        run += (
            "mix(i); mix(j); mix(k); mix(si); mix(sk); mix(box.i); mix(ints[0]); mix(bytes[1]); return 0; }"
        )
        calls = ""
        for _ in range(2):
            kinds = ("int", "int", "int", "long", "float", "double")
            start, *inputs = (f"IN({kind}, {self.choose_one(*VALUES[kind])})" for kind in kinds)
            calls += f"reset({start}); mix(run({', '.join(inputs)}));\n"
        return MEMBERS + run, CLASSES, calls
