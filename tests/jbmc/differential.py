"""Compare JBMC with the JVM: if a run ends with `h == N` on the JVM, JBMC must not prove `h != N`."""

import re
import subprocess
import tempfile
from pathlib import Path

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.toolchain import ensure_jdk
from argv.jbmc.installation import install_jbmc
from argv.jbmc.invocation import JbmcLimits, check_property
from argv.jbmc.screen import find_soundness_violation, prepare_classes_for_proof

INPUT = re.compile(r"IN\((\w+), ((?:[^()]|\([^()]*\))*)\)")
HIGH_LIMITS = JbmcLimits(memory=2 << 30, clauses=4_000_000, conflicts=10**7, seconds=60)

# An input has one value. JBMC folds a `known` one into a constant; it leaves a `pinned` one to its solver.
_INTEGER = "x >= v && x <= v"
_FLOATING = "v != v ? x != x : x >= v && x <= v && (v != 0 || 1 / v == 1 / x)"
INPUTS = "".join(
    f"static {kind} known_{kind}({kind} v) {{ return v; }}\n"
    f"static {kind} pinned_{kind}({kind} v) {{ {kind} x = Verifier.nondet{kind.capitalize()}();"
    f" Verifier.assume({same}); return x; }}\n"
    for kind, same in {"int": _INTEGER, "long": _INTEGER, "float": _FLOATING, "double": _FLOATING}.items()
)


def build_program(main, members="", classes=""):
    return Program.of(
        "import java.util.*; import org.sosy_lab.sv_benchmarks.Verifier;\n"
        f"public class Main {{\n{members}\n"
        f"public static void main(String[] args) throws Exception {{\n{main}\n}}}}\n" + classes
    )


def compile_classes(source):
    compiled = compile_program(source)
    assert not compiled.errors, compiled.errors[0]
    return compiled.classes


def run_on_jvm(source, major=8):
    with tempfile.TemporaryDirectory() as directory:
        for name, code in compile_classes(source).items():
            Path(directory, f"{name}.class").write_bytes(code)
        command = [
            ensure_jdk(major).java,
            "-ea",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            directory,
            "Main",
        ]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def compare_with_jvm(members, classes, calls, *, symbolic=True, screened=True, unwind=12):
    """Return `agrees`, `refused`, `undecided` or `WRONG`."""
    constant = INPUT.sub(r"known_\1(\2)", calls)
    members += INPUTS
    result = run_on_jvm(build_program(constant + "System.out.println(h);", members, classes)).split()[-1]
    calls = INPUT.sub(r"pinned_\1(\2)", calls) if symbolic else constant
    compiled = compile_classes(build_program(f"{calls} assert h != {result}L;", members, classes))
    if screened and find_soundness_violation(compiled):
        return "refused"
    jbmc_classes = prepare_classes_for_proof(compiled) if screened else compiled
    answer = check_property(install_jbmc(), jbmc_classes, "valid-assert", unwind, limits=HIGH_LIMITS)
    return {"violation": "agrees", "success": "WRONG"}.get(answer.outcome, "undecided")
