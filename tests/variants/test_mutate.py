"""Rewrites, injected faults and equivalence tasks as labeled tasks."""

import re

import pytest

from argv import api
from argv.core.errors import InputError
from argv.core.outcome import Failed, Skipped
from argv.java.program import Program
from argv.java.syntax import find_nodes, replace_node
from argv.labeling.pruning import prune_declarations
from argv.tasks.reader import find_tasks
from argv.tasks.records import TaskRecord
from argv.variants.equivalence import EquivalenceJob, build_equivalence_task
from argv.verdicts.rewrites import REWRITES

SAFE = """import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  public static void main(String[] args) {
    int n = Verifier.nondetInt();
    Verifier.assume(n >= 0 && n <= 9);
    int balance = Code.balance(n);
    assert balance == n % 2;
  }
}

class Code {
  static int minus(int a, int b) {
    return a - b;
  }

  static int balance(int n) {
    int even = 0;
    int odd = 0;
    for (int i = 0; i < n && i < 50; i++) {
      if (i % 2 == 0) {
        even = even + 1;
      } else {
        odd = odd + 1;
      }
    }
    return minus(even, odd);
  }
}
"""
CANDIDATE = SAFE.replace("assert balance == n % 2;", "assert true;")


def read_task_records(directory):
    return [task.read_record() for task in find_tasks(directory)]


def test_each_rewrite_gives_a_variant_with_its_own_evidence(write_task, tmp_path):
    api.mutate(write_task("Unsafe", SAFE.replace("n % 2;", "n % 2 && n != 7;")), tmp_path / "out", jobs=1)
    original, *variants = read_task_records(tmp_path / "out")
    assert original.metadata.lineage is None
    assert sorted(v.metadata.lineage.change for v in variants) == [
        "mirror",
        "rename",
        "swap",
        "unroll",
        "while",
    ]
    for variant in variants:
        assert variant.metadata.lineage.parent == "Unsafe"
        assert [input_value.value for input_value in variant.metadata.verdicts["valid-assert"].inputs] == [
            "7"
        ]
        assert variant.metadata.verdicts["no-runtime-exception"].by == "exhaustion"


def test_each_fault_kind_is_injected_outside_harness_at_recorded_line(write_task, tmp_path):
    api.mutate(write_task("Safe", SAFE), tmp_path / "out", bugs=4, jobs=1)
    _, *variants = read_task_records(tmp_path / "out")
    kinds = {variant.metadata.lineage.change.partition(":")[0] for variant in variants}
    assert kinds == {"wrong operator", "duplicated assignment", "swapped arguments", "off by one"}
    for variant in variants:
        lines = zip(SAFE.split("\n"), variant.program.files["Main.java"].split("\n"), strict=False)
        first_changed = next(n for n, (old, new) in enumerate(lines, 1) if old != new)
        assert variant.metadata.lineage.line == first_changed > 12
        assert variant.metadata.verdicts["valid-assert"].by == "counterexample"


def test_skipped_variants_are_reported(write_task, cli, tmp_path):
    definition = write_task("Plain", "public class Main { public static void main(String[] args) {} }\n")
    output = cli(
        "mutate", definition, "-o", tmp_path / "out", "--rewrite", "Swap", "--bugs", "1", status=1
    ).stdout
    assert "swap: the rewrite applies nowhere" in output
    assert "bug: no planted bug breaks the task" in output


def test_unknown_rewrite_is_rejected(write_task, tmp_path):
    with pytest.raises(InputError, match="must be rename, mirror, swap, while, unroll or all, not 'inline'"):
        api.mutate(write_task("Safe", SAFE), tmp_path / "out", rewrites="inline")


@pytest.fixture(scope="module")
def task_pair():
    return build_equivalence_task(EquivalenceJob(TaskRecord("Code_balance", Program.of(CANDIDATE))))


def test_equivalence_task_is_safe_without_bounds_and_its_variant_is_unsafe(task_pair):
    safe, unsafe = task_pair.safe, task_pair.unsafe
    assert safe.metadata.verdicts["valid-assert"].by == "construction"
    assert "assume" not in safe.program.files["Main.java"]
    assert unsafe.metadata.verdicts["valid-assert"].by == "counterexample"
    assert unsafe.metadata.lineage.parent == safe.name


def test_name_and_harness_do_not_reveal_the_verdict(task_pair):
    variants = (task_pair.safe, task_pair.unsafe)
    assert all(re.fullmatch("Code_balance_[0-9a-f]{6}", variant.name) for variant in variants)
    assert len({variant.program.files["Main.java"].partition("balance2(int")[0] for variant in variants}) == 1


def test_equivalence_task_replays_and_unsafe_variant_is_repairable(write_task, tmp_path):
    result = api.mutate(write_task("Candidate", CANDIDATE), tmp_path / "out", construction=True, jobs=1)
    safe, unsafe = (tmp_path / "out" / written.task for written in result.tasks)
    assert api.replay(safe).holds
    repaired = api.repair(unsafe, tmp_path / "repaired", jbmc=False)
    assert repaired.tasks[1].verdicts["valid-assert"].by == "construction"


def build_task_pair(body, max_failure_fraction):
    source = f"""public class Main {{ public static void main(String[] args) {{ Code.f(0); }} }}
        class Code {{ static int f(int n) {{ {body} }} }}"""
    return build_equivalence_task(
        EquivalenceJob(TaskRecord("Code_f", Program.of(source)), max_failure_fraction=max_failure_fraction)
    )


def test_injected_fault_has_lowest_failure_fraction():
    pair = build_task_pair("int m = n * 3 + 1; if (n < 48151) { return m - n; } return m + n * 2;", 0.04)
    assert pair.unsafe.metadata.lineage.change.startswith("off by one")
    assert [input_value.value for input_value in pair.unsafe.metadata.verdicts["valid-assert"].inputs] == [
        "48151"
    ]


def test_mostly_dead_method_gives_no_equivalence_task():
    dead_code = "if (new int[n & 3].length > 16) {\n" + "n += 2;\n" * 9 + "}\n"
    assert isinstance(
        build_task_pair(f"{dead_code}if (n < 48151) {{ return 1 - n; }} return n * 2;", 0.04), Skipped
    )


def test_exception_on_the_zero_input_gives_no_verdict_in_either_task():
    pair = build_task_pair("int m = 90 / n + 1; if (n < 48151) { return m - n; } return m + n * 2;", 0.04)
    for task in (pair.safe, pair.unsafe):
        assert (task.metadata.kind, list(task.metadata.verdicts)) == ("equivalence", ["valid-assert"])


def test_rewrite_that_changes_behavior_is_a_failure(monkeypatch):
    """The defect is in a rewrite, so the construction check, which repeats the rewrite, accepts it."""
    monkeypatch.setitem(
        REWRITES,
        "mirror",
        lambda root: [
            replace_node(node, "(48152 - 0)")
            for node in find_nodes(root, "decimal_integer_literal")
            if node.text == b"48151"
        ],
    )
    outcome = build_task_pair("int m = n * 3 + 1; if (n < 48151) { return m - n; } return m + n * 2;", 0.04)
    assert (type(outcome), outcome.reason) == (Failed, "a method and its rewrite disagree")


def test_fault_above_max_failure_fraction_is_not_injected():
    body = "int m = n + n + 1; if (m == n + n) { return n; } int k = m + n; return k + m + n;"
    assert isinstance(build_task_pair(body, 0.04), Skipped)
    assert not isinstance(build_task_pair(body, 1.0), Skipped)


def test_an_impure_method_gives_no_construction():
    impure_source = CANDIDATE.replace("return minus(even, odd);", "return calls++;\n}\nstatic int calls;\n{")
    outcome = build_equivalence_task(EquivalenceJob(TaskRecord("Counting", Program.of(impure_source))))
    assert isinstance(outcome, Skipped)
    assert "writes calls" in outcome.detail


def test_pruning_keeps_reachable_members_and_license_notice():
    source = """// Notice
        import java.util.List;
        public class Main { public static void main(String[] a) { A.f(1); } }
        /** Gone. */
        class Unused {}
        class A implements Runnable {
          static int[] table; static int idle;
          static { table = new int[1]; }
          A() {}
          static int f(int n) { return table[n]; }
          static int f() { return idle; }
          @Override public void run() {}
        }"""
    assert " ".join(prune_declarations(source, is_aggressive=True).split()) == (
        "// Notice import java.util.List; "
        "public class Main { public static void main(String[] a) { A.f(1); } } "
        "class A { static int[] table; static { table = new int[1]; } "
        "static int f(int n) { return table[n]; } }"
    )
