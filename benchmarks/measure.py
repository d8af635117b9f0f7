"""Timing functions shared by the benchmarks."""

import os
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path


def measure_baseline_seconds(folders):
    """Return Y: the CPU seconds that javalang takes to parse every Java file in the given directories."""
    import javalang

    sys.setrecursionlimit(10_000)
    texts = [file.read_text("latin-1") for root in folders for file in sorted(Path(root).rglob("*.java"))]
    start = time.process_time()
    for text in texts:
        with suppress(Exception):  # a file that it cannot parse still costs its time
            javalang.parse.parse(text)
    return time.process_time() - start


def read_cpu_seconds():
    """Return the CPU time of this process and its terminated children. A JVM counts after it is closed."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def read_machine_cpu_seconds():
    """Return the CPU time of the whole machine, including killed JVMs. The machine must be otherwise idle."""
    user, nice, system, _idle, _iowait, irq, softirq = map(int, Path("/proc/stat").read_text().split()[1:8])
    return (user + nice + system + irq + softirq) / os.sysconf("SC_CLK_TCK")
