"""How `argv generate` scales. Each FOLDER holds one project in each of its folders.

python benchmarks/scale.py jobs FOLDER                 --jobs 2 beside --jobs 1, on an idle machine
python benchmarks/scale.py files SMALL LARGE           time per file, and the coordinator's memory
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import read_machine_cpu_seconds

from argv import api
from argv.core.files import find_files


def measure_generate(folder, jobs, options):
    """Return wall seconds, CPU seconds, the coordinator's peak memory in MB, and the number of candidates."""
    with tempfile.TemporaryDirectory() as out:
        start, cpu = time.monotonic(), read_machine_cpu_seconds()
        result = api.generate(sorted(folder.iterdir()), out, jobs=jobs, **options)
        wall, cpu = time.monotonic() - start, read_machine_cpu_seconds() - cpu
    return wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, len(result.candidates)


def measure_in_subprocess(*arguments):
    with ProcessPoolExecutor(1) as process:
        return process.submit(measure_generate, *arguments).result()


def benchmark_job_scaling(folders, options):
    walls = []
    for jobs in (1, 2):
        wall, cpu, _, _ = measure_in_subprocess(folders[0], jobs, options)
        walls.append(wall)
        print(f"--jobs {jobs}: {wall:.1f} s, with {cpu / wall:.2f} cores busy")
    print(f"{walls[0] / walls[1]:.2f} times as fast")


def benchmark_file_scaling(folders, options):
    costs = []
    for folder in folders:
        sizes = [file.stat().st_size for file in find_files(folder, ".java")]
        wall, _, memory, candidates = measure_in_subprocess(folder, 2, options)
        costs.append((wall / len(sizes), wall / sum(sizes)))
        print(f"{len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB, {candidates:,} candidates: {wall:.0f} s")
        print(f"  {1000 * wall / len(sizes):.1f} ms a file; coordinator {memory:.0f} MB")
    per_file, per_byte = (last / first for first, last in zip(costs[0], costs[-1], strict=True))
    print(f"the last takes {per_file:.2f} times as long a file as the first, and {per_byte:.2f} times a byte")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("jobs", "files"))
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--min-conditions", type=int, metavar="N", help="slice fewer files, to save time")
    given = parser.parse_args()
    chosen = {"min_conditions": given.min_conditions} if given.min_conditions else {}
    {"jobs": benchmark_job_scaling, "files": benchmark_file_scaling}[given.what](given.folders, chosen)
