"""Wall-clock seconds of each command from the shell, and of its API function in an initialized process.

python benchmarks/commands.py SOURCE [--skip COMMAND...]

Each command processes the output of the previous ones for SOURCE. The vector cache is not cleared.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from argv import api
from argv.tasks.reader import find_tasks

MODEL = {"model": "MiniLM"}


def iter_commands(source):
    """Yield each command with its argument and options. The caller sets the value of "out"."""
    yield "doctor", None, {}
    yield "crawl", source, {"out": None}
    yield "features", source, {}
    yield "generate", source, {"out": None}
    yield "label", "generate", {"out": None}
    for name in ("select", "diversity", "index"):
        yield name, "label", {"out": None, **MODEL}
    yield from (("lint", "label", {}), ("audit", "label", {}), ("mutate", "label", {"out": None}))
    if unsafe := [task.path for task in find_tasks("label") if False in task.expected.values()]:
        yield from (("replay", unsafe[0], {}), ("localize", unsafe[0], {}))
        yield "repair", unsafe[0], {"out": None}
    yield "run", source, {"out": None, **MODEL}


def measure_wall_seconds(work, *arguments, **options):
    start = time.monotonic()
    work(*arguments, **options)
    return time.monotonic() - start


def run_cli(*words):
    done = subprocess.run([sys.executable, "-m", "argv", *words], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--skip", nargs="+", default=(), metavar="COMMAND")
    given = parser.parse_args()
    source = str(given.source.resolve())
    print(
        f"{'':10} command  function\n{'--help':10} "
        f"{min(measure_wall_seconds(run_cli, '--help') for _ in range(5)):7.2f}"
    )
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, argument, options in iter_commands(source):
            if name not in given.skip:
                arguments, function = [argument] if argument else [], getattr(api, name)
                flags = [f"--{option}={value or name}" for option, value in options.items()]
                keywords = {option: value or f"{name}-again" for option, value in options.items()}
                seconds = (
                    measure_wall_seconds(run_cli, name, *arguments, *flags),
                    measure_wall_seconds(function, *arguments, **keywords),
                )
                print(f"{name:10} {seconds[0]:7.2f} {seconds[1]:9.2f}", flush=True)


if __name__ == "__main__":
    main()
