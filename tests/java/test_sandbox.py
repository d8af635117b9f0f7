import socket
import subprocess
import time
from pathlib import Path

import pytest

from argv.java.sandbox import SCRATCH_BYTES, build_sandbox_command


def run_shell(script, **options):
    return subprocess.run(
        build_sandbox_command(["bash", "-c", script], **options), capture_output=True, text=True
    )


def test_only_mounted_directories_are_readable_and_none_is_writable(tmp_path):
    for name in ("shown", "hidden"):
        (tmp_path / name).mkdir(mode=0o777)
        (tmp_path / name).chmod(0o777)
        (tmp_path / name / "file").write_text(name)
    result = run_shell(f"cd {tmp_path}; cat */file; touch shown/new", readable=[tmp_path / "shown"])
    assert result.stdout == "shown"
    assert not (tmp_path / "shown" / "new").exists()


def test_environment_and_home_directory_are_hidden(monkeypatch):
    monkeypatch.setenv("SECRET_OF_THE_TEST", "value")
    assert "SECRET_OF_THE_TEST" not in run_shell("env; cat /proc/*/environ").stdout
    assert run_shell(f"ls -A {Path.home()}").stdout == ""


def test_a_loopback_listener_cannot_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}"
        assert subprocess.run(["bash", "-c", script]).returncode == 0
        assert run_shell(script).returncode != 0


def test_code_never_runs_as_root_or_with_capabilities():
    user, capabilities = run_shell("id -u; grep CapEff /proc/self/status").stdout.splitlines()
    assert user != "0"
    assert int(capabilities.split()[1], 16) == 0


def test_scratch_space_is_capped():
    assert "No space left" in run_shell(f"head -c {SCRATCH_BYTES + 1} /dev/zero > /tmp/flood").stderr


def test_killing_the_sandbox_leaves_no_process():
    process = subprocess.Popen(
        build_sandbox_command(["sh", "-c", "sleep 600 & echo up; wait"]), stdout=subprocess.PIPE
    )
    assert process.stdout.readline() == b"up\n"
    process.kill()
    start = time.monotonic()
    assert process.communicate(timeout=60)[0] == b""  # the pipe closes only once `sleep` has ended
    assert time.monotonic() - start < 60


@pytest.mark.parametrize("command", ["label", "audit"])
def test_unavailable_sandbox_requires_no_sandbox_flag(cli, write_task, tmp_path, command):
    failing_bwrap = tmp_path / "bin" / "bwrap"
    failing_bwrap.parent.mkdir()
    failing_bwrap.write_text(
        '#!/bin/sh\necho --size\necho "bwrap: no permission for a namespace" >&2\nexit 1\n'
    )
    failing_bwrap.chmod(0o755)
    main = """import org.sosy_lab.sv_benchmarks.Verifier;
    public class Main {
      public static void main(String[] a) { byte b = Verifier.nondetByte(); assert b != 7; }
    }"""
    arguments = [command, write_task("T", main, {"valid-assert": False})]
    arguments += ["-o", tmp_path / "out"] if command == "label" else []
    env = {"PATH": f"{failing_bwrap.parent}:/usr/bin:/bin"}
    error_line = cli(*arguments, env=env, status=2).stderr.splitlines()[-1]
    assert "no permission for a namespace" in error_line
    assert "--no-sandbox" in error_line
    cli(*arguments, "--no-sandbox", env=env)
