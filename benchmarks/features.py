"""CPU time of `argv features` in multiples of Y, and on one file: python benchmarks/features.py FOLDER..."""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from measure import measure_baseline_seconds, read_cpu_seconds

from argv.core.files import read_text
from argv.java.syntax import parse_leniently

PEER = 1.9  # feature-finder at commit 02a9ef8, in Y


def time_features_command(*paths):
    """Return the CPU seconds of the whole command, including interpreter startup, and its JSON output."""
    start = read_cpu_seconds()
    command = [sys.executable, "-m", "argv", "features", "--per=file", "--jobs=1", "--json", *map(str, paths)]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    return read_cpu_seconds() - start, json.loads(output)


def measure_parse_time(files):
    """Return the CPU seconds for reading and parsing `files` without any analysis."""
    start = read_cpu_seconds()
    for file in files:
        parse_leniently(read_text(file))
    return read_cpu_seconds() - start


def main(folders):
    y = measure_baseline_seconds(folders)
    seconds, report = time_features_command(*folders)
    print(f"files: {len(report['results']):,} read, {len(report['unreadable']):,} not")
    print(f"Y: {y:.1f} s")
    print(f"argv features: {seconds:.1f} s, {seconds / y:.2f} Y (feature-finder: {PEER} Y)")
    files = sorted(
        (Path(result["path"]) for result in report["results"]), key=lambda file: file.stat().st_size
    )
    print(f"reading and parsing alone: {measure_parse_time(files) / y:.2f} Y")
    alone = [time_features_command(files[(len(files) - 1) * tenth // 10])[0] for tenth in range(11)]
    print(
        f"one file, at each tenth of size: median {statistics.median(alone):.2f} s, worst {max(alone):.2f} s"
    )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
