import bz2
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from argv import api
from argv.benchexec import execution, jbmc_archive
from argv.benchexec.execution import describe_failure
from argv.benchexec.verifiers import find_verifiers
from argv.commands import verify as verify_command
from argv.core.errors import InputError, SetupError
from argv.jbmc import installation
from argv.jbmc.screen import TESTED_JBMC
from tests.jbmc.differential import build_program

ASSERT, EXCEPTION = "valid-assert", "no-runtime-exception"

# BenchExec's own module for SWAT drives this.
TOOL = """#!/bin/sh
[ "$1" = -v ] && exec echo 1.0
case "$*" in *Slow*) sleep 987.654 & sleep 987.654;; *--flip*) echo "== ERROR";; *) echo "== OK";; esac
"""


LATIN_1_NAME = os.fsdecode(b"caf\xe9 %41")


def write_tool(executable, script):
    executable.parent.mkdir(parents=True)
    executable.write_text(script)
    executable.chmod(0o755)
    return executable.parent


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    """One directory for all tests, so that its container is probed once."""
    return f"swat={write_tool(tmp_path_factory.mktemp('tools') / 'my tool/run-swat.sh', TOOL)}"


@pytest.fixture
def no_smoke_test(monkeypatch):
    monkeypatch.setattr(verify_command, "run_smoke_test", lambda *arguments: None)


def build_source(main):
    return build_program(main).files["Main.java"]


def test_builtin_jbmc_runs_and_reports_miss_causes(jbmc, write_task, tmp_path):
    """Python is reached through a link, and the paths are not UTF-8."""
    root = tmp_path / LATIN_1_NAME / "tâches & co"
    write_task(
        "Divide",
        build_source("int q = 7 / Verifier.nondetInt(); assert q < 8;"),
        {ASSERT: True, EXCEPTION: False},
        root,
    )
    write_task(
        "Stub", build_source("int[] a = {1}; Arrays.fill(a, 0); assert a[0] == 1;"), {ASSERT: False}, root
    )
    write_task("Broken", "class Main {", {ASSERT: True}, root)
    write_task("Unlabelled", build_source(""), {}, root)
    output_directory = tmp_path / LATIN_1_NAME / "out"
    (tmp_path / "alias").symlink_to(sys.prefix)
    python = tmp_path / "alias" / os.path.relpath(sys.executable, sys.prefix)
    command = [python, "-m", "argv", "verify", root, "-o", output_directory, "--wall-time", "--json"]
    environment = os.environ | {"SECRET_TOKEN": "hunter2", "TZ": "hunter2"}
    total = json.loads(subprocess.check_output(command, env=environment))["rows"][-1]
    assert total["argv_adapter"]
    assert (total["tp"], total["tn"], total["fp"], total["undecided"], total["wall_time"]) == (
        1,
        1,
        1,
        1,
        True,
    )
    assert total["misses"] == {"does not load": 1, "missing library model": 1}
    files = list(output_directory.glob("results/*/*.xml.bz2"))
    assert len(files) == 2
    assert not any(b"hunter2" in bz2.decompress(file.read_bytes()) for file in files)
    assert api.score(output_directory).rows == api.verify(root, output_directory, wall_time=True).rows
    assert len(list(output_directory.glob("results/*"))) == 1


def test_install_hint_names_the_version_that_proofs_accept(monkeypatch):
    monkeypatch.setattr(installation, "find_jbmc", lambda: None)
    monkeypatch.setattr(installation.debian, "is_debian", lambda: False)
    with pytest.raises(SetupError, match=f"releases/tag/cbmc-{TESTED_JBMC}"):
        installation.install_jbmc()


def test_broken_tool_stops_every_run_with_the_cause(write_task, tool, tmp_path):
    script = "#!/bin/sh\necho 'libz3.so: cannot open shared object file'; exit 127"
    broken_tool = f"gdart={write_tool(tmp_path / 'gdart/run-gdart.sh', script)}"
    task = write_task("Quick", build_source(""), {ASSERT: True})
    with pytest.raises(SetupError, match=r"gdart cannot .*ERROR \(127\).* ends with: libz3.so: cannot open"):
        api.verify(task, tmp_path / "out", [tool, broken_tool], wall_time=True, sandbox=False)
    assert not (tmp_path / "out/results").exists()


@pytest.mark.parametrize(
    ("help_text", "argument_pattern"),
    [("-i --inputs TEXT", "'check --inputs /'*' --property /'*.prp"), ("INPUTS...", "'check --property /'*")],
)
def test_jlisa_gets_the_command_line_of_its_version(
    no_smoke_test, write_task, tmp_path, help_text, argument_pattern
):
    script = f"""#!/bin/sh
    case "$*" in version) echo 1;; *--help) echo '{help_text}';; {argument_pattern}) echo TRUE;; esac"""
    tool = f"jlisa={write_tool(tmp_path / 'archive/jlisa', script)}"
    task = write_task("Quick", build_source(""), {ASSERT: True})
    assert api.verify(task, tmp_path / "out", tool, wall_time=True, sandbox=False).rows[-1].tp == 1


def test_jbmc_archive_gets_jdk_8(write_task, tmp_path, monkeypatch):
    """The tool only refutes, so the smoke test needs its second task."""
    monkeypatch.setattr(jbmc_archive, "WRAPPER_JDK_HOME", tmp_path / "no-jdk")
    script = f"""#!/bin/sh
    [ "$1" = --version ] && exec echo 6.8.0
    case "$*" in *Safe*) exec echo UNKNOWN;; esac
    {tmp_path}/no-jdk/bin/javac -version 2>&1 | grep 1.8.0 && cat lib/result.txt"""
    archive = write_tool(tmp_path / "archive/jbmc", script)
    (archive / "lib").mkdir()
    (archive / "lib/result.txt").write_text("FALSE")
    task = write_task("Quick", build_source("assert false;"), {ASSERT: False})
    row = api.verify(task, tmp_path / "out", f"jbmc={archive}", wall_time=True).rows[-1]
    assert (row.tn, row.argv_adapter, (archive / "jbmc").read_text()) == (1, False, script)


def test_tool_in_latin_1_directory_runs_and_its_witness_is_collected(no_smoke_test, write_task, tmp_path):
    script = '#!/bin/sh\n[ "$1" = -v ] && exec echo 1.0\ntouch witness.yml notes.txt; cat "$1"'
    directory = write_tool(tmp_path / LATIN_1_NAME / "run-swat.sh", script)
    (directory / "result.txt").write_text("== OK")
    task = write_task("Quick", build_source(""), {ASSERT: True})
    options = f"swat='{directory}/result.txt'"
    assert (
        api.verify(task, tmp_path / "out", f"swat={directory}", options=options, wall_time=True).rows[-1].tp
        == 1
    )
    if execution._probe_tool_mount_mode(*find_verifiers([f"swat={directory}"], [options])) == "--overlay-dir":
        assert [f.name for f in tmp_path.glob("out/results/*/*.files/**/*") if f.is_file()] == ["witness.yml"]


def test_limits_are_set_or_the_lack_of_cgroups_is_explained(no_smoke_test, write_task, tool, tmp_path):
    task = write_task("Quick", build_source(""), {ASSERT: True})
    try:
        scores = api.verify(task, tmp_path / "out", tool, options="swat=--flip", gigabytes=0.5, cores=1)
    except SetupError as error:
        assert "--wall-time" in str(error)
    else:
        assert (scores.rows[0].tool, scores.rows[0].fn, scores.rows[0].wall_time) == ("SWAT", 1, False)
        (file,) = tmp_path.glob("out/results/*/*.xml.bz2")
        assert b'memlimit="500000000B" timelimit="120s" cpuCores="1"' in bz2.decompress(file.read_bytes())
    assert "systemd-run" in describe_failure(
        "ERROR - Cgroup subsystem memory is required for memory limit.", tmp_path
    )


def find_sleep_processes():
    return [p for p in psutil.process_iter(["cmdline"]) if "987.654" in (p.info["cmdline"] or ())]


def test_orphaned_benchexec_process_is_killed(no_smoke_test, write_task, tool, tmp_path, monkeypatch):
    original_builder, orphan_wrapper = (
        execution._build_module_command,
        ["sh", "-c", 'sleep 987.654 <&- >&- 2>&- & exec "$@"', "sh"],
    )
    monkeypatch.setattr(
        execution,
        "_build_module_command",
        lambda *arguments: (
            orphan_wrapper * ("benchexec.benchexec" in arguments) + original_builder(*arguments)
        ),
    )
    task = write_task("Quick", build_source(""), {ASSERT: True})
    assert api.verify(task, tmp_path / "out", tool, wall_time=True).rows[-1].tp == 1
    assert not psutil.wait_procs(find_sleep_processes(), timeout=2)[1]


def test_an_interrupt_keeps_finished_runs_and_leaves_no_process(no_smoke_test, write_task, tool, tmp_path):
    tasks = [write_task(name, build_source(""), {ASSERT: True}) for name in ("Quick", "Slow")]
    output_directory = tmp_path / "out"
    command = [
        sys.executable,
        "-m",
        "argv",
        "verify",
        *tasks,
        "-o",
        output_directory,
        "--tool",
        tool,
        "--wall-time",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not find_sleep_processes():
            assert process.poll() is None
            time.sleep(0.2)
        os.kill(process.pid, signal.SIGTERM)
    assert process.returncode and not find_sleep_processes()
    assert api.score(output_directory).rows[-1].tp == 1
    assert api.verify(tasks[0], output_directory, tool, wall_time=True).rows[-1].tp == 1
    assert len(list(output_directory.glob("results/*"))) == 1
    (tasks[0].parent / "Quick/Main.java").write_text(build_source("int edited;"))
    api.verify(tasks[0], output_directory, tool, wall_time=True)
    assert len(list(output_directory.glob("results/*"))) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tools": "gdrat"}, "did you mean gdart"),
        ({"tools": "GDart"}, "--tool gdart=DIRECTORY"),
        ({"tools": "jlisa=/no/such/folder"}, "not a directory"),
        ({"options": "swat=-x"}, "must begin with the name of a --tool"),
        ({"options": f"jbmc={LATIN_1_NAME}"}, "must be UTF-8 or an existing absolute path"),
        ({"seconds": 0}, "seconds must be at least 1"),
        ({"wall_time": True, "cores": 1}, "neither memory nor cores"),
        ({"properties": "no-deadlock"}, "not 'no-deadlock'"),
        ({"properties": EXCEPTION}, "none of the tasks has an expected verdict"),
    ],
)
def test_invalid_arguments_are_rejected_without_output(write_task, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        api.verify(write_task("Quick", build_source(""), {ASSERT: True}), tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


def test_path_with_glob_characters_is_rejected(write_task, tmp_path):
    with pytest.raises(InputError, match="in its path"):
        api.verify(write_task("Quick", build_source(""), {ASSERT: True}, tmp_path / "[1]"), tmp_path / "out")


def test_the_written_scores_cover_earlier_tasks_too(no_smoke_test, write_task, tool, tmp_path):
    for name in ("Quick", "Second", "Quick"):
        scores = api.verify(
            write_task(name, build_source(""), {ASSERT: True}),
            tmp_path / "out",
            tool,
            wall_time=True,
            sandbox=False,
        )
        assert scores.rows[-1].tp == 1
    assert json.loads((tmp_path / "out/scores/scores.json").read_text())["rows"][-1]["tp"] == 2
    assert not list(tmp_path.glob("out/scores/earlier-*"))
