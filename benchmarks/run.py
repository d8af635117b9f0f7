"""`argv run` from cold: its CPU time in Y, its tasks, and whether a longer search refutes any.

    python benchmarks/run.py PROJECTS OUT [-k 86]

PROJECTS holds one project in each directory. The run has one job, and a new vector cache in OUT-cache.
CPU time is that of the whole machine, so that it includes the sandbox. Run nothing else meanwhile.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from measure import measure_baseline_seconds, read_machine_cpu_seconds

from argv.core.cache import get_cache_directory
from argv.execution.runner import Runner
from argv.tasks.reader import find_tasks
from argv.verdicts.engine import EngineSettings, create_session


def time_command(arguments, env):
    start, cpu = time.monotonic(), read_machine_cpu_seconds()
    done = subprocess.run(
        [sys.executable, "-m", "argv", *arguments], stdout=subprocess.PIPE, env=env, check=True
    )
    return json.loads(done.stdout), read_machine_cpu_seconds() - cpu, time.monotonic() - start


def create_cold_cache_environment(folder):
    """Return an environment whose cache has the installed tools and no vectors."""
    folder.mkdir()
    for name in ("tools", "classes"):
        (folder / name).symlink_to(get_cache_directory() / name)
    return os.environ | {"ARGV_CACHE": str(folder)}


def find_refuted_properties(task):
    """Return the properties labeled true that a search with ten times the fuel and another seed violates."""
    usual = EngineSettings()
    settings = EngineSettings(seed=usual.seed + 1, search_fuel=10 * usual.search_fuel)
    found = create_session(task.read_program(), settings).search_failures().found
    return [name for name, verdict in task.expected.items() if verdict and found.get(name)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("-k", default="86")
    parser.add_argument("--y", type=float, help="Y of the benchmark set; by default that of PROJECTS")
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists, so the run would not be cold")
    y = options.y or measure_baseline_seconds([options.projects])
    command = ["run", *sorted(options.projects.iterdir()), "-o", options.out, "-k", options.k]
    command += ["--model", "MiniLM", "--jobs", "1", "--json"]
    env = create_cold_cache_environment(Path(f"{options.out}-cache"))
    (result, cpu, wall), (_, repeat, _) = time_command(command, env), time_command(command, env)
    print(
        f"Y = {y:.1f} s; run: {cpu:.0f} CPU s = {cpu / y:.1f} Y in {wall:.0f} s; repeat: {repeat / cpu:.1%}"
    )
    print("funnel:", ", ".join(f"{stage['name']} {stage['reached']}" for stage in result["funnel"]))
    kinds = Counter(
        (name, e["verdict"], e["by"]) for t in result["tasks"] for name, e in t["verdicts"].items()
    )
    for (name, verdict, by), count in sorted(kinds.items()):
        print(f"{name} {str(verdict).lower()} by {by}: {count}")
    tasks = [task for task in find_tasks(options.out) if any(task.expected.values())]
    with Runner(1) as runner:
        outcomes = zip(
            tasks,
            runner.map(find_refuted_properties, tasks, result_type=list[str], title="Searching"),
            strict=True,
        )
        print(f"refuted, of {len(tasks)} searched:", {task.name: o for task, o in outcomes if o} or "none")


if __name__ == "__main__":
    main()
