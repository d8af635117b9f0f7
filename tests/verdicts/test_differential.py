"""The warm runner against the plain `java` launcher, on seeded programs built from emulated constructs."""

import random
import subprocess

import pytest

from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk
from argv.tasks.records import Input
from argv.verdicts.engine import Conditions, Trial, create_session

# `#` is the number of a class family, `@` a random digit, and `x` the input.
FAMILY = """
class Base# { static int n = Main.trace("b") + Sub#.f(); static { n /= Main.x - @; } }
class Sub# extends Base# implements Op# { static String s; static int k = Main.trace("s");
  static int f() { assert Main.trace("a") > 0; return k; } public int apply(int v) { return v; } }
interface Op# { int ID = Main.trace("o"); int[] NONE = null; int apply(int v);
  default int twice(int v) { assert Main.trace("t") > 0; return apply(apply(v)); } }
interface Mark# { int ID = Main.trace("m"); default void mark() { } }
enum E# { A, B; static int n = Main.trace("e") / (Main.x - @); }
"""
STATEMENTS = """
trace("" + Sub#.k);
trace("" + Base#.n);
Op# op = v -> v + x; trace("linked"); op.twice(1);
Op# op = (Op# & Mark#) v -> v; trace("linked");
trace("" + EnumSet.allOf(E#.class));
trace("" + Enum.valueOf(E#.class, "A"));
trace("" + new EnumMap<E#, String>(E#.class) + E#.class.getEnumConstants().length);
switch (E#.values()[x % 2]) { case A: trace("A"); break; default: trace("B"); }
Sub#.s.length();
trace("" + Op#.NONE[x]);
Object lock = x == @ ? this : null; synchronized (lock) { trace("locked"); }
Object o = new Sub#(); trace((String) o);
try { trace("" + 1 / (x - x)); } catch (ArithmeticException e) { int[][] a = {null}; a[0][x]++; }
assert trace("condition") > x : "message";
System.out.write(new byte[8], 0, x + @);
System.err.write(new byte[8], 0, @ * 1000 + 200);
System.out.print(x == @ ? new char[1] : null);
trace("" + (System.out == System.err));
if (x == @) ((Closeable) System.out).close();
""".strip().splitlines()
PADDING = "i++; " * 11500  # makes javac use far jumps
PLAIN_SUPPORT = {
    "Verifier.java": """package org.sosy_lab.sv_benchmarks;
        public class Verifier { public static int nondetInt() { return Integer.getInteger("x"); } }""",
    "Probe.java": """package org.sosy_lab.sv_benchmarks; import java.io.*;
        public class Probe { public static void note(int id, double value) throws IOException {
          try (Writer out = new FileWriter("trace", true)) { out.write((char) value); } } }""",
}


def generate_program(seed):
    generator = random.Random(seed)

    def instantiate(template, family):
        text = template.replace("#", str(family))
        return "".join(str(generator.randrange(3)) if c == "@" else c for c in text)

    statements = [instantiate(line, generator.randrange(5)) for line in generator.sample(STATEMENTS, 19)]
    statements.append(f'for (int i = 0; i < 1; i++) {{ assert trace("far") > 0; {PADDING} }}')
    methods = "".join(
        f"void step{index}() {{ try {{ {statement} }} catch (Throwable t) {{"
        ' trace(t + "/" + t.getCause()); } }\n'
        for index, statement in enumerate(statements)
    )
    calls = "".join(f"main.step{index}();" for index in range(len(statements)))
    return f"""import java.io.*; import java.util.*; import org.sosy_lab.sv_benchmarks.*;
        public class Main {{ static int x; static StringBuilder log = new StringBuilder();
        static int trace(String text) {{ log.append(text).append(';'); return 1; }}
        {methods}
        public static void main(String[] arguments) throws Exception {{
          x = Verifier.nondetInt(); Verifier.assume(x >= 0 && x < 2); Main main = new Main(); {calls}
          for (char c : log.toString().toCharArray()) Probe.note(0, c); }} }}
        {"".join(instantiate(FAMILY, family) for family in range(5))}"""


def run_plain_java(directory, major, assertions, value):
    command = [ensure_jdk(major).java, "-Xint", "-ea" if assertions else "-da", f"-Dx={value}", "Main"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True, env={})
    trace = (directory / "trace").read_text()
    (directory / "trace").unlink()
    return trace.split(";")


def decode_trace(run):
    return "".join(chr(int(value)) for _, value in run.decode_notes()).split(";")


@pytest.mark.parametrize("seed", range(2))
def test_the_runner_behaves_as_plain_java(tmp_path, seed):
    text = generate_program(seed)
    files = {**PLAIN_SUPPORT, "Main.java": text.replace("Verifier.assume(x >= 0 && x < 2);", "")}
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    javac = [ensure_jdk(OLDEST_JDK).javac, "-J-XX:TieredStopAtLevel=1"]
    subprocess.run([*javac, "-d", ".", "-sourcepath", "none", *files], cwd=tmp_path, check=True)
    trials = [Trial((Input("int", str(value)),)) for value in range(2)]
    loaded = create_session(Program.of(text), probes=True)
    for major in (OLDEST_JDK, CURRENT_JDK):
        session = loaded.with_jdk(major)
        for assertions in (True, False):
            expected = [run_plain_java(tmp_path, major, assertions, value) for value in range(2)]
            conditions = Conditions(assertions=assertions)
            for batch in (
                session.run_many(trials, conditions),
                session.run_many(trials, Conditions(assertions=assertions, coverage=True)),
                session.exhaust_paths(conditions, keep_runs=True, select_paths=True),
            ):
                for run, expected_trace in zip(batch.runs, expected, strict=True):
                    assert decode_trace(run) == expected_trace
