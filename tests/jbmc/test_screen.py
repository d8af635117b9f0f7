"""The screen against the JVM. `ARGV_SCREEN_ROUNDS=50` makes a long campaign of the generated cases."""

import os
import re

import pytest

from argv.jbmc.screen import find_soundness_violation
from argv.jbmc.screen.library import build_library_source
from tests.jbmc.arithmetic import OPERATIONS, find_mismatch
from tests.jbmc.differential import INPUT, build_program, compare_with_jvm, compile_classes, run_on_jvm
from tests.jbmc.edge_cases import ACCEPTED_CASES, REJECTED_CASES
from tests.jbmc.generated import VALUES, RandomProgramGenerator

ROUNDS = int(os.environ.get("ARGV_SCREEN_ROUNDS", "0"))


@pytest.mark.parametrize("symbolic", [True, False] if ROUNDS else [True])
@pytest.mark.parametrize("name", ACCEPTED_CASES)
def test_jbmc_agrees_with_jvm_on_accepted_programs(name, symbolic):
    members, classes, calls = ACCEPTED_CASES[name]
    assert compare_with_jvm("static long h;" + members, classes, calls, symbolic=symbolic) == "agrees"


def test_comparison_detects_wrong_jbmc_result():
    members, classes, calls = ACCEPTED_CASES["read before call"]
    assert compare_with_jvm("static long h;" + members, classes, calls, screened=False) == "WRONG"


@pytest.mark.parametrize("expected_message", REJECTED_CASES)
def test_screen_rejects_unsound_constructs(expected_message):
    members, classes, calls = REJECTED_CASES[expected_message]
    assert expected_message in find_soundness_violation(
        compile_classes(
            build_program(INPUT.sub(r"Integer.valueOf((int) \2)", calls), "static long h;" + members, classes)
        )
    )


@pytest.mark.parametrize("symbolic", [True, False])
@pytest.mark.parametrize("seed", range(1, 2 + 4 * ROUNDS))
def test_generated_programs(seed, symbolic):
    assert compare_with_jvm(*RandomProgramGenerator(seed).generate_program(), symbolic=symbolic) == "agrees"


@pytest.mark.parametrize("seed", range(1 + ROUNDS))
def test_generated_expressions(seed):
    assert compare_with_jvm(*RandomProgramGenerator(seed).generate_algebraic_program()) == "agrees"


@pytest.mark.parametrize("symbolic", [True, False] if ROUNDS else [True])
@pytest.mark.parametrize(
    "operation",
    OPERATIONS if ROUNDS else [("float", "float", "a * b"), ("double", "long", "(long) a")],
    ids=str,
)
def test_arithmetic_is_exact(operation, symbolic):
    cases = 8 if "/" in operation[2] else 150 if ROUNDS else 30
    assert find_mismatch(*operation, cases, ROUNDS, symbolic) is None


COMPARE_MODELS = """
static Object[] values(Class<?> type) {
  if (type == int.class) return new Object[] {%(int)s, 4, -4, 7};
  if (type == long.class) return new Object[] {%(long)s, 1L << 40, -6L};
  if (type == float.class) return new Object[] {%(float)s};
  if (type == double.class) return new Object[] {%(double)s, -0.5, 0.5, 4503599627370495.5, -1e300};
  if (type == int[].class) return new Object[] {null, new int[0], new int[] {1, 2}, new int[] {1, 3}};
  return null;
}
static String outcome(java.lang.reflect.Method method, Object... given) throws Exception {
  Object[] own = given.clone();
  for (int i = 0; i < own.length; i++) if (own[i] instanceof int[]) own[i] = ((int[]) own[i]).clone();
  try { return Arrays.deepToString(new Object[] {method.invoke(null, own), own}); }
  catch (java.lang.reflect.InvocationTargetException e) { return e.getCause().getClass().getName(); }
}
static void agree(java.lang.reflect.Method model, java.lang.reflect.Method real, Object... given)
    throws Exception {
  if (!outcome(model, given).equals(outcome(real, given))) System.out.println("differs " + real
      + Arrays.deepToString(given));
}
"""
COMPARE_MAIN = """
for (java.lang.reflect.Method model : ArgvLibrary.class.getDeclaredMethods()) {
  String[] name = model.getName().split("_");
  Class<?>[] types = model.getParameterTypes();
  if (name.length < 2 || types.length == 0 || Arrays.stream(types).anyMatch(type -> values(type)
      == null)) continue;
  java.lang.reflect.Method real = Class.forName((name[0].equals("Arrays") ? "java.util." : "java.lang.")
      + name[0]).getMethod(name[1], types);
  System.out.println("compared");
  for (Object a : values(types[0])) {
    if (types.length == 1) agree(model, real, a);
    else for (Object b : values(types[1])) if (!name[1].equals("copyOf") || a != null && (int) b < 99)
        agree(model, real, a, b);
  }
}
Class<?>[] types = {Object.class, int.class, Object.class, int.class, int.class};
for (int n = 0; n < 216; n++) {
  agree(ArgvLibrary.class.getDeclaredMethod("System_arraycopy", types),
      System.class.getMethod("arraycopy", types),
      new int[] {1, 2, 3}, n % 6 - 1, new int[4], n / 6 % 6 - 1, n / 36 - 1);
}
"""


@pytest.mark.parametrize("major", [8, 21])
def test_library_models_match_the_jdk(major):
    models = re.sub(r"import .*|.*CProver.assume.*", "", build_library_source()).replace(
        "CProver.nondetBoolean()", "isSubnormal"
    )
    members = COMPARE_MODELS % {kind: ", ".join(values) for kind, values in VALUES.items()}
    source = build_program(COMPARE_MAIN, members, models)
    lines = run_on_jvm(
        source.with_file("Main.java", "import java.io.*;" + source.files["Main.java"]), major
    ).splitlines()
    assert set(lines) == {"compared"}
    assert len(lines) > 50
