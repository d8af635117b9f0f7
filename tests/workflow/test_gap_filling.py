"""Which task pairs a run adds to its pool, in real JVMs."""

import re

import pytest
from msgspec.structs import replace

from argv.core.funnel import Funnel
from argv.core.outcome import Failed
from argv.execution.runner import Runner
from argv.java.program import Program
from argv.labeling.finalization import format_changed_files, resolve_task_verdicts
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.tasks.records import TaskQuality, TaskRecord
from argv.verdicts.engine import create_session
from argv.workflow.gap_filling import GapFiller
from argv.workflow.pool import TaskPool, record_outcomes
from argv.workflow.population import build_population
from argv.workflow.selector import SelectionSettings, Selector

SOURCE = """import org.sosy_lab.sv_benchmarks.Verifier;
public class Main {
  public static void main(String[] args) {
    int x = Verifier.nondetInt();
    Verifier.assume(x >= -900 && x <= 900);
    int result = Ring.slot(x);
    assert %s;
  }
}
class Ring {
  static int slot(int x) {
    int slot = x < 0 ? -x : x;
    if (slot >= 777) { slot = slot - 777; }
    if (x == 40) { slot = slot + 2; }
    if (x == 50) { slot = slot + 3; }
    return slot;
  }
}"""


@pytest.fixture(scope="module")
def settings():
    return LabelSettings(resolve_engine_settings(jbmc=False))


@pytest.fixture(scope="module")
def safe_task(settings):
    program = format_changed_files(Program.of(SOURCE % "result >= 0 && result < 777"), Program({}), settings)
    return resolve_task_verdicts(TaskRecord("Ring_slot", program), settings)


def fill_gaps(tasks, candidates, k, settings):
    selector, funnel = Selector(SelectionSettings(k), model="MiniLM", jobs=1), Funnel()
    with Runner(1) as runner:
        pool = TaskPool(build_population(candidates or tasks, selector, runner), selector)
        pool.update_tasks(tasks)
        GapFiller(pool, settings, runner).fill_gaps(range(len(candidates)), funnel)
    return pool.tasks, {stage.name: stage for stage in funnel.stages}


def test_a_pool_that_lacks_unsafe_tasks_gets_a_rare_fault_in_a_safe_one(safe_task, settings):
    (safe, unsafe), stages = fill_gaps([safe_task], [], 12, settings)
    assert safe.program == safe_task.program
    assert unsafe.metadata.lineage.parent == safe.name
    assert unsafe.metadata.verdicts["valid-assert"].verdict is False
    assert all(re.fullmatch(r"Ring_slot_[0-9a-f]{6}", twin.name) for twin in (safe, unsafe))
    assert create_session(unsafe.program).sample_runs(2000).compute_rate("assertion") < 0.01
    assert (stages["injected faults"].reached, stages["with twins"].reached) == (1, 2)


def test_a_pool_without_gaps_gets_no_pairs(safe_task, settings):
    source = """import org.sosy_lab.sv_benchmarks.Verifier;
    public class Main { public static void main(String[] args) {
    String text = Verifier.nondetString();\nassert text.length() != 3; } }"""
    unsafe = resolve_task_verdicts(TaskRecord("Text", Program.of(source)), settings)
    quality = TaskQuality(score=1, executed_fraction=1, has_unbounded_input=True)
    tasks = [safe_task, replace(unsafe, metadata=replace(unsafe.metadata, quality=quality))]
    assert fill_gaps(tasks, tasks, 2, settings) == (tasks, {})


def test_a_short_pool_gets_one_equivalence_pair_of_each_method_and_counts_the_other_attempts(settings):
    empty = TaskRecord("Empty", Program.of("public class Main { public static void main(String[] args) {} }"))
    copies = [TaskRecord(name, Program.of(SOURCE % "true")) for name in ("One", "Other")]
    (safe, unsafe), stages = fill_gaps([], [empty, *copies], 12, settings)
    assert safe.metadata.verdicts["valid-assert"].by == "construction"
    assert unsafe.metadata.lineage.parent == safe.name
    assert stages["equivalence pairs"].stopped == {"no method to compare with its rewrite": 1}


def test_a_failure_is_counted_and_logged(caplog):
    funnel = Funnel()
    record_outcomes(
        funnel, "equivalence pairs", [("A_f", Failed("a method and its rewrite disagree", "A_f_1"))]
    )
    assert funnel.stages[0].stopped == {"a method and its rewrite disagree": 1}
    assert "A_f: a method and its rewrite disagree: A_f_1" in caplog.text
