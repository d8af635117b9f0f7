"""Selection beside its peers.

python benchmarks/selection.py quality OUT             the strategies and pyversity on the pool of a run
python benchmarks/selection.py speed                   delta_energy and the formula in plain numpy
python benchmarks/selection.py memory                  1,000 of a million vectors
"""

import argparse
import csv
import resource
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from argv.embeddings.groups import VECTORS_FILE_NAME, load_stored_group
from argv.embeddings.space import read_vectors
from argv.features.index_statistics import BUNDLED_INDEX
from argv.selection import delta_energy, select, vendi_score

RANDOM = np.random.default_rng(1)


def benchmark_quality(out):
    """`out` is from `argv run` or `argv select`, with MiniLM and the shipped corpus."""
    pool = read_vectors(out / VECTORS_FILE_NAME)
    with (out / "selection.csv").open(encoding="utf-8-sig", newline="") as table:
        chosen = [pool.names.index(row["task"]) for row in csv.DictReader(table) if row["chosen"] == "yes"]
    rows, corpus, k = pool.rows.astype(np.float32), load_stored_group(BUNDLED_INDEX).rows, len(chosen)
    energies = delta_energy(rows, corpus)
    ways = {name: select(rows, corpus, k, name) for name in ("rank", "greedy", "balanced")}
    ways["as chosen: twins and quotas"] = chosen
    ways |= select_with_pyversity(rows, energies, k)
    chance = np.mean([vendi_score(rows[select(rows, corpus, k, "random", seed=seed)]) for seed in range(20)])
    gain, base = energies.mean() - energies[ways["rank"]].mean(), vendi_score(rows[ways["rank"]])
    print(f"{k} of {len(rows):,}\n{'':28}  mean ΔE  gain kept  Vendi  of rank's")
    print(f"{'random, on average':28} {energies.mean():8.1f} {0:10.1%} {chance:6.1f} {chance / base:10.2f}")
    for name, taken in ways.items():
        mean, vendi = energies[taken].mean(), vendi_score(rows[taken])
        print(
            f"{name:28} {mean:8.1f} {(energies.mean() - mean) / gain:10.1%} {vendi:6.1f} {vendi / base:10.2f}"
        )


def select_with_pyversity(rows, energies, k):
    """Run each strategy at its default, and at the setting with the best Vendi score that keeps 85% of the
    gain.
    """
    from pyversity import diversify

    relevance = (energies.max() - energies) / np.ptp(energies)
    most = 0.15 * energies.mean() + 0.85 * np.sort(energies)[:k].mean()
    ways = {}
    for name in ("mmr", "dpp"):
        tried = {step / 20: diversify(rows, relevance, k, name, step / 20).indices for step in range(21)}
        ways[f"pyversity {name}, default"] = tried[0.5]
        if keeping := [setting for setting, taken in tried.items() if energies[taken].mean() <= most]:
            best = max(keeping, key=lambda setting: vendi_score(rows[tried[setting]]))
            ways[f"pyversity {name}, tuned: {best}"] = tried[best]
    return ways


def compute_reference_energy(candidates, corpus):
    a, b = candidates.astype(np.float64), corpus.astype(np.float64)
    a, b = a / np.linalg.norm(a, axis=1, keepdims=True), b / np.linalg.norm(b, axis=1, keepdims=True)
    return (np.arccos(np.clip(a @ b.T, -1, 1)) ** -2.0).sum(axis=1)


def benchmark_speed():
    for count, dimensions in ((5100, 384), (5100, 768), (50_000, 384), (50_000, 768)):
        candidates, corpus = (RANDOM.random((n, dimensions), np.float32) - 0.3 for n in (count, 1033))
        times = {delta_energy: [], compute_reference_energy: []}
        for function in [*times] * 5:
            start = time.process_time()
            function(candidates, corpus)
            times[function].append(time.process_time() - start)
        ours, plain = map(min, times.values())
        error = np.abs(
            delta_energy(candidates, corpus) / compute_reference_energy(candidates, corpus) - 1
        ).max()
        figures = f"{ours:.3f} CPU s, plain {plain:.3f}: {plain / ours:.2f} times as fast; error {error:.0e}"
        print(f"{count:,} × 1,033 in {dimensions} dimensions: {figures}")


def benchmark_memory():
    candidates, corpus = (RANDOM.standard_normal((n, 768), np.float32) for n in (1_000_000, 1033))
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    taken = select(candidates, corpus, 1000)
    beyond = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    seconds = time.process_time() - start
    print(f"{len(set(taken)):,} of a million: {beyond:.0f} MB beyond the input, {seconds:.0f} CPU s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("quality", "speed", "memory"))
    parser.add_argument("out", nargs="?", type=Path, default=Path("out"))
    arguments = parser.parse_args()
    with threadpool_limits(1):
        {
            "quality": lambda: benchmark_quality(arguments.out),
            "speed": benchmark_speed,
            "memory": benchmark_memory,
        }[arguments.what]()
