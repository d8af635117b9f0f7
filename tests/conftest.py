import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

pytest_plugins = ["tests.labeling.fixtures", "tests.llm.fixtures"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")

# No test may reach for the real corpus or for GitHub.
os.environ["ARGV_CORPUS_URL"] = Path(__file__).with_name("no-such-corpus").as_uri()
os.environ["GITHUB_API_URL"] = "http://127.0.0.1:9"
os.environ.pop("GITHUB_TOKEN", None)


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def jbmc():
    from argv.jbmc.debian import is_debian
    from argv.jbmc.installation import find_jbmc, install_jbmc

    if not is_debian() and not find_jbmc():
        pytest.skip("no JBMC, and argv installs it only on Debian")
    return install_jbmc()


@pytest.fixture(scope="session")
def cli():
    """Run the real command: `cli("lint", directory, status=1).stdout`."""

    def run(*arguments, status=0, cwd=None, env=None):
        command = [sys.executable, "-m", "argv", *map(str, arguments)]
        process = subprocess.run(
            command, capture_output=True, text=True, cwd=cwd, env=os.environ | (env or {})
        )
        assert process.returncode == status, process.stdout + process.stderr
        return process

    return run


@pytest.fixture
def write_task(tmp_path):
    """Write a task as sv-benchmarks lays it out, with no evidence, and return its definition's path."""
    from argv.tasks.layout import format_definition, render_common_files

    def write(name, main, expected=None, root=tmp_path / "suite"):
        files = {
            **render_common_files(),
            f"group/{name}.yml": format_definition(name, expected or {}),
            f"group/{name}/Main.java": main,
        }
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        return root / "group" / f"{name}.yml"

    return write


@pytest.fixture
def dask_cluster(tmp_path):
    """A real scheduler and two worker processes on loopback."""
    from distributed import Client

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", file]
        return subprocess.Popen(command, cwd=Path(__file__).parents[1], stderr=subprocess.DEVNULL)

    file = str(tmp_path / "scheduler.json")
    scheduler = start("scheduler", "--port", "0")
    workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield SimpleNamespace(address=address, workers=workers)
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()
