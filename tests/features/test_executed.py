import pytest

from argv.features.executed import find_executed_features
from argv.java.input_helpers import INPUT_HELPERS
from argv.java.program import Program

PROGRAM = Program.of("""import java.util.*;
public class Main {
  static Map<String, String> declared;
  public static void main(String[] args) {
    Runnable action = () -> {
      Math.abs(1);
    };
    if (args.length > 0) {
      Object value = args;
      String text = (String) value;
    }
  }
  static void unreachable() { synchronized (Main.class) {} }
}""")
FEATURES = {"maps", "lambdas", "Math", "object casting", "synchronization"}


@pytest.mark.parametrize(
    ("executed_lines", "expected"),
    [
        ((), {"maps", "lambdas", "Math", "object casting"}),
        ((5, 8), {"maps"}),
        ((5, 6, 8), {"maps", "lambdas", "Math"}),
        ((5, 8, 9, 10), {"maps", "object casting"}),
    ],
)
def test_features_count_only_in_code_that_ran(executed_lines, expected):
    assert find_executed_features(PROGRAM, executed_lines) & FEATURES == expected


def test_an_input_helper_adds_no_feature():
    main = 'public static void main(String[] a) { anyString(1, "x"); }'
    source = f"class Main {{\n{main}{INPUT_HELPERS['anyInt']}{INPUT_HELPERS['anyString']}\n}}"
    assert "varargs" not in find_executed_features(Program.of(source), range(1, 30))
    assert "varargs" in find_executed_features(Program.of(source.replace("text", "word")), range(1, 30))
