import pytest

from argv.java.program import Program
from argv.mutation.grammar import generate_patch_candidates
from argv.mutation.sites import SiteIndex
from argv.tasks.records import TaskRecord


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("return text + n;", "return n + text;"),
        ("if (n == 3) return 0;", "n <= 4"),
        ("if (n != 0) return 0;", "n < -1"),
        ("return 2 * first(n + 1);", "return 2 * (n + 1);"),
        ("return first(n);", "return last(n);"),
        ("return items[0];", "return n;"),
        ("return 2 * n;", "return 2 * (n - best);"),
        ("best = n;", "best = Math.min(best, n);"),
        ("return true;", "return text.isEmpty();"),
        ("if (n < 0) return 0;", "items.length == 0 || (n < 0)"),
    ],
)
def test_fix_pattern_is_a_patch_candidate(statement, expected):
    source = f"""class Code {{
      Object run(int n, int best, String text, int[] items) {{ {statement} }}
      abstract int first(int n);
      abstract int last(int n);
      abstract int other(long n);
    }}"""
    layout = SiteIndex(TaskRecord("Code", Program.of(source)))
    patches = [patch.text for patch in generate_patch_candidates(layout.sites[0], layout)]
    assert expected in patches
    assert not any("other" in patch for patch in patches)
