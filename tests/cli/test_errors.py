"""Exit statuses after internal errors, and paths that are not UTF-8."""

import json
import os
import subprocess
import sys

import pytest

from argv.core.files import format_json, read_versioned_json
from argv.core.tables import format_csv_table

LATIN1_NAME = os.fsdecode(b"caf\xe9")
MAIN = """public class Main { public static void main(String[] arguments) {
  assert org.sosy_lab.sv_benchmarks.Verifier.nondetByte() != 77; } }"""


def run_with_fault(function, exception, *arguments):
    """Run the command with `function` replaced by one that raises `exception`."""
    script = (
        "from unittest.mock import patch\nfrom argv.cli.main import main\n"
        f"with patch({function!r}, side_effect={exception}): main()"
    )
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("exception", ["KeyError('x')", "EOFError()", "BrokenPipeError()"])
def test_internal_error_exits_2_without_a_traceback(exception):
    result = run_with_fault("argv.commands.doctor.find_damaged_entries", exception, "doctor")
    assert result.returncode == 2
    assert result.stderr.startswith("argv: ")
    assert "Traceback" not in result.stderr


def test_verbose_shows_the_traceback():
    assert (
        "Traceback"
        in run_with_fault("argv.commands.audit.find_definitions", "KeyError()", "-v", "audit", ".").stderr
    )


@pytest.mark.parametrize(
    ("command", "function"),
    [
        ("audit", "argv.commands.audit.resolve_verdicts"),
        ("lint", "argv.java.service.JavaService.send_request"),
    ],
)
def test_failed_item_exits_2(write_task, command, function):
    result = run_with_fault(function, "KeyError('x')", command, write_task("T", MAIN, {"valid-assert": True}))
    assert result.returncode == 2
    assert "internal error: KeyError: 'x'" in result.stderr


def test_closed_standard_output_exits_2(write_task):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [sys.executable, "-m", "argv", "features", write_task("T", MAIN), "--json"]
    result = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert result.returncode == 2
    assert result.stderr.endswith("argv: Broken pipe\n")


def test_json_and_csv_are_utf8_for_any_path(tmp_path):
    (tmp_path / "stored.json").write_bytes(format_json({LATIN1_NAME: float("nan")}).encode())
    assert read_versioned_json(tmp_path / "stored.json", dict, 1) == {LATIN1_NAME: None}
    assert format_csv_table(["path"], [[LATIN1_NAME]]) == "path\ncaf\\udce9\n"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["audit", "--effort=0.01", "--no-jbmc"], 1), (["lint"], 1), (["features"], 0)],
)
def test_json_reports_a_latin1_path(write_task, cli, tmp_path, arguments, status):
    task = write_task("T", MAIN, {"valid-assert": True}, root=tmp_path / LATIN1_NAME)
    result = cli(*arguments, task, "--json", status=status)
    assert LATIN1_NAME in json.dumps(json.loads(result.stdout), ensure_ascii=False)
    assert "failed" not in result.stderr
