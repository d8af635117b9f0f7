"""JVMs that die, do not start, or lose their client."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from argv import api
from argv.core.cache import get_cache_directory
from argv.core.errors import SetupError
from argv.core.outcome import Failed
from argv.execution.runner import run_stage
from argv.java.formatter import ensure_formatter_jar
from argv.java.sandbox import find_bubblewrap
from argv.java.service import JavaService
from argv.java.toolchain import ensure_jdk
from argv.verdicts.jvm import RunnerCrashError
from tests.execution.test_runner import is_running, wait_until

MAIN = """public class Main { public static void main(String[] arguments) {
  assert org.sosy_lab.sv_benchmarks.Verifier.nondetByte() != 77; } }"""
AUDIT_FLAGS = ("--effort=0.01", "--no-jbmc", "-j1")

# A "text" request that javac did not ask for blocks the handler forever. The client dies after sending it.
BUSY_CLIENT = """
import os, signal
from argv.java import attribution, service
javac = attribution._get_javac_service()
javac.send_request("open")
print(javac._process.pid, flush=True)
service._ReplyReader.read_bytes = lambda reader, count: os.kill(os.getpid(), signal.SIGKILL)
javac.send_request("text", "")
"""


@pytest.fixture
def kill_runner(monkeypatch):
    """Send `signal_number` to the warm runner before each of its next `count` searches or exhaustions."""
    original_call = JavaService.send_request

    def install(count, signal_number):
        def call(service, *fields, **options):
            nonlocal count
            if count and service._process and fields[0] in ("search", "exhaust"):
                count -= 1
                service._process.send_signal(signal_number)
                service._process.wait()
            return original_call(service, *fields, **options)

        monkeypatch.setattr(JavaService, "send_request", call)

    return install


@pytest.mark.parametrize(
    ("kill_count", "signal_number", "expected_status"),
    [(1, signal.SIGKILL, "refuted"), (1, signal.SIGUSR1, "refuted"), (2, signal.SIGKILL, "open")],
)
def test_dead_runner_is_retried_once(write_task, kill_runner, kill_count, signal_number, expected_status):
    task = write_task("T", MAIN, {"valid-assert": True})
    kill_runner(kill_count, signal_number)
    result = api.audit(task, effort=0.01, jbmc=False, jobs=1)
    assert [label.status for label in result.results] == [expected_status]
    assert result.failed == ([str(task)] if expected_status == "open" else [])


def test_dead_runner_is_a_failure_and_not_unreadable_input():
    def raise_error(item):
        raise RunnerCrashError("gone")

    assert run_stage(raise_error, None) == Failed("the JVM died", "gone")


def test_jvm_that_does_not_start_is_a_setup_error():
    with pytest.raises(SetupError, match=r"does not start.*argv\.Missing.*argv doctor"):
        JavaService("compiler", "argv.Missing", ensure_jdk(8)).send_request("-g")


def test_busy_jvm_does_not_survive_its_client():
    client = subprocess.run([sys.executable, "-c", BUSY_CLIENT], stdout=subprocess.PIPE)
    jvm_pid = int(client.stdout)
    try:
        assert client.returncode == -signal.SIGKILL
        wait_until(lambda: not is_running(jvm_pid))
    finally:
        if is_running(jvm_pid):
            os.kill(jvm_pid, signal.SIGKILL)


def test_truncated_class_file_is_reported_and_rebuilt(write_task, cli, tmp_path):
    def get_cache_check():
        checks = json.loads(cli("doctor", "--json", env=env).stdout)["checks"]
        return next(check for check in checks if check["name"] == "cache")

    task = write_task("T", MAIN, {"valid-assert": True})
    api.audit(task, effort=0.01, jbmc=False, jobs=1)
    shutil.copytree(get_cache_directory() / "classes", tmp_path / "cache/classes")
    env = {
        "ARGV_CACHE": str(tmp_path / "cache"),
        "PATH": f"{Path(find_bubblewrap()).parent}:{os.environ['PATH']}",
        **{f"ARGV_JDK{major}": str(ensure_jdk(major).home) for major in (8, 21, 25)},
    }
    for class_file in (tmp_path / "cache").glob("classes/compiler-8-*/argv/compiler/Compiler.class"):
        os.truncate(class_file, 100)
    check = get_cache_check()
    assert check["state"] == "broken"
    assert "Compiler.class" in check["detail"]
    assert "1 refuted" in cli("audit", task, *AUDIT_FLAGS, env=env, status=1).stdout
    cli("doctor", "--install", env=env | {"ARGV_FORMATTER_JAR": str(ensure_formatter_jar())})
    assert get_cache_check()["state"] == "ok"
