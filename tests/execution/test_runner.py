import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from argv.core.errors import InputError, SetupError
from argv.core.outcome import Failed, Skipped
from argv.execution.partitioning import RangePartitioner
from argv.execution.runner import Runner
from tests.execution.stages import convert_to_uppercase

ROOT = Path(__file__).parents[2]


def map_words(words, directory, jobs=1, scheduler=None, journal=None):
    with Runner(jobs, scheduler, journal) as runner:
        outcomes = runner.map(
            convert_to_uppercase,
            [(word, str(directory)) for word in words],
            result_type=str,
            title="Shouting",
        )
        return [outcome.reason if isinstance(outcome, Skipped) else outcome for outcome in outcomes]


def read_attempt_pids(directory, word):
    return [int(pid) for pid in (directory / word).read_text().split()] if (directory / word).exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    status = subprocess.run(["cat", f"/proc/{pid}/status"], capture_output=True, text=True).stdout
    return bool(status) and "zombie" not in status


@pytest.mark.parametrize("jobs", [1, 2])
def test_item_failure_does_not_abort_batch(tmp_path, jobs):
    outcomes = map_words(["a", "throw", "bad", "skip", "jvm", "b"], tmp_path, jobs)
    assert outcomes == ["A", "internal error", "unreadable input", "dull", "the JVM died", "B"]


def test_worker_crash_fails_at_most_its_item(tmp_path):
    assert map_words(["a", "die", "die-once", "b"], tmp_path, jobs=2) == [
        "A",
        "its worker died",
        "DIE-ONCE",
        "B",
    ]


@pytest.mark.parametrize(("word", "error"), [("setup", SetupError), ("full", OSError)])
@pytest.mark.parametrize("jobs", [1, 2])
def test_system_error_aborts_run_and_keeps_journal(tmp_path, word, error, jobs):
    with pytest.raises(error):
        map_words(["a", word], tmp_path, jobs, journal=tmp_path / "journal")
    assert map_words(["a"], tmp_path, journal=tmp_path / "journal") == ["A"]
    assert len(read_attempt_pids(tmp_path, "a")) == 1


def test_rerun_processes_only_new_and_failed_items(tmp_path):
    map_words(["a", "skip", "throw"], tmp_path, journal=tmp_path / "journal")
    rerun_outcomes = map_words(["new", "a", "skip", "throw"], tmp_path, journal=tmp_path / "journal")
    assert rerun_outcomes == ["NEW", "A", "dull", "internal error"]
    assert [len(read_attempt_pids(tmp_path, word)) for word in ("a", "skip", "throw")] == [1, 1, 2]


@pytest.mark.parametrize("jobs", [1, 3])
def test_map_partitioned_preserves_order_and_uses_journal(tmp_path, jobs):
    words = ["a", "skip", "b", "c", "d", "throw", "e"]
    map_words(["c", "e"], tmp_path, journal=tmp_path / "journal")
    with Runner(jobs, journal=tmp_path / "journal") as runner:
        items = [(word, str(tmp_path)) for word in words]
        outcomes = runner.map_partitioned(convert_to_uppercase, items, result_type=str, title="Shouting")
    assert [getattr(outcome, "reason", outcome) for outcome in outcomes] == map_words(
        words, tmp_path, journal=tmp_path / "journal"
    )
    assert [len(read_attempt_pids(tmp_path, word)) for word in words] == [1, 1, 1, 1, 1, 2, 1]


def test_worker_takes_adjacent_indices_then_splits_longest_range():
    partitioner = RangePartitioner(9)
    assert [next(partitioner.iter_indices(worker)) for worker in (0, 1, 1, 0, 1, 1, 1)] == [
        0,
        5,
        6,
        1,
        7,
        8,
        3,
    ]
    assert list(partitioner.iter_indices(0)) == [2, 4]
    assert list(partitioner.iter_indices(1)) == []


def test_corrupt_journal_is_recreated(tmp_path):
    (tmp_path / "journal").write_bytes(b"not a database" * 100)
    assert map_words(["a"], tmp_path, journal=tmp_path / "journal") == ["A"]


def test_a_failure_keeps_its_traceback(tmp_path):
    [failure] = Runner(1).map(convert_to_uppercase, [("throw", tmp_path)], result_type=str, title="Shouting")
    assert isinstance(failure, Failed)
    assert "stages.py" in failure.detail
    assert failure.summarize_detail() == "ZeroDivisionError: oops"


def test_jobs_must_be_positive():
    with pytest.raises(InputError, match="--jobs must be at least 1, not 0"):
        Runner(0)


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_no_worker_and_resumes(tmp_path, signal_number):
    words, journal = ["a", "b", "hang", "c"], tmp_path / "journal"
    script = tmp_path / "script.py"  # with no guard on __main__, as users write them
    script.write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from pathlib import Path\nfrom tests.execution.test_runner import map_words\n"
        f"map_words({words}, {str(tmp_path)!r}, jobs=2, journal=Path({str(journal)!r}))"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    process = subprocess.Popen([sys.executable, script], env=env, stderr=subprocess.DEVNULL)
    wait_until(lambda: read_attempt_pids(tmp_path, "hang") and read_attempt_pids(tmp_path, "c"))
    time.sleep(0.5)
    process.send_signal(signal_number)
    process.wait(60)
    wait_until(lambda: not is_running(read_attempt_pids(tmp_path, "hang")[0]))
    assert map_words(words, tmp_path, journal=journal) == ["A", "B", "HANG", "C"]
    assert len(read_attempt_pids(tmp_path, "a")) == 1


def test_dask_gives_the_same_outcomes_though_a_worker_is_killed(tmp_path, dask_cluster):
    words = ["a", "throw", "die-once", "skip", *"bcdefg"]
    outcomes = map_words(words, tmp_path, scheduler=dask_cluster.address)
    assert outcomes == ["A", "internal error", "DIE-ONCE", "dull", *"BCDEFG"]
    assert len(set(read_attempt_pids(tmp_path, "die-once"))) == 2
    assert sorted(worker.poll() is None for worker in dask_cluster.workers) == [False, True]
