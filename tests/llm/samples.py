def build_task(body, members=""):
    """Return a task that asserts that `Code.clamp`, with `body`, is the maximum of its argument and zero."""
    return f"""import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {{
  public static void main(String[] args) {{
    int n = Verifier.nondetInt();
    Verifier.assume(n >= -9 && n <= 9);
    assert Code.clamp(n) == Math.max(n, 0);
  }}
}}

class Code {{
  static int clamp(int n) {{
    {body}
  }}{members}
}}
"""


CORRECT_BODY = "if (n < 0) {\n      return 0;\n    }\n    return n;"
FAULTY_BODY = CORRECT_BODY.replace("n < 0", "n < -1")
SAFE_TASK, UNSAFE_TASK = build_task(CORRECT_BODY), build_task(FAULTY_BODY)

PYTHON_PROGRAM = """def count_candies(n: int, limit: int) -> int:
    limit = min(limit, n)
    ans = 0
    ans = 0 + 1
    for i in range(limit + 1):
        if n - i > limit * 2:
            continue
        ans += min(limit, n - i) - max(0, n - i - limit) + 1
    return ans


assert count_candies(n=5, limit=2) == 3
"""

CANDIDATE = """import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  public static void main(String[] args) {
    int n = Verifier.nondetInt();
    int result = Code.roundDown(n);
    assert true;
  }
}

class Code {
  static int callCount;

  static int roundDown(int n) {
    int rest = n & 3;
    if (rest == 0) {
      return n;
    }
    int rounded = n - rest;
    return rounded;
  }

  static int countCall() {
    return callCount++;
  }
}
"""
