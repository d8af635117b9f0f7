"""The selection strategies, and selection on user-supplied vectors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from argv.core.errors import InputError, require_at_least
from argv.core.outcome import DEFAULT_SEED
from argv.selection.energy import compute_pair_energies, delta_energy, require_exponent
from argv.selection.greedy import GreedySelection, SelectionPlan
from argv.selection.pool import SelectionPool, TaskTraits, clip_outliers, compute_baseline_energy
from argv.selection.requirements import Requirement, RequirementMatrix
from argv.selection.vectors import Matrix, RowIndices, normalize_rows, to_comparable_matrices

STRATEGIES = ("balanced", "rank", "greedy", "random")
MIN_RETAINED_GAIN = 0.87  # fraction of the ΔE reduction from `random` to `rank` that `balanced` retains

_PENALTY_WEIGHT_RANGE = (0.25, 1024.0)  # search range of the similarity penalty, relative to ΔE
_MAX_CONSTRAINED_PENALTY_WEIGHT = 64.0  # a higher one would outweigh the requirements
_FALLBACK_PENALTY_WEIGHT = 16.0  # used if no weight retains MIN_RETAINED_GAIN
_MAX_ESTIMATED_PENALTY_WEIGHT = 20.0  # if similarities hardly vary, a higher one would amplify their noise
_BISECTION_STEPS = 8
_QUALITY_WEIGHT = 2.0  # the cost of the lowest quality score; the maximum ΔE gain is 1
_DERIVED_TASK_COST = 1.0  # of an injected fault or an equivalence task, so that these only fill gaps
_SAME_METHOD_PENALTY = 6.0  # only a requirement of `Weight.BALANCE` or more outweighs it
_SHORTLIST_ELEMENT_COUNT = 16_000_000
_MIN_SHORTLIST_SIZE = 20_000
_ENERGY_SCALE_DEVIATIONS = 1.5  # the mean of the lowest sixth of a normal distribution
_RELATIVE_SIMILARITY_DEVIATION = 1.5  # of the similarity costs of a sample, relative to that of its ΔE costs


class CostScales(NamedTuple):
    """A fixed exchange rate between ΔE and spread, which keeps costs comparable while a pool grows."""

    energy_scale: float  # the difference in ΔE that costs 1
    similarity_weight: float


def select(
    candidates: ArrayLike,
    corpus: ArrayLike,
    k: int,
    strategy: str = "balanced",
    *,
    s: float = 2.0,
    seed: int = DEFAULT_SEED,
) -> RowIndices:
    """Return the row indices of `k` candidates, or of all if there are fewer, in selection order."""
    check_request(k, strategy, s, seed)
    candidate_rows, corpus_rows = to_comparable_matrices(candidates, corpus)
    energies, k = delta_energy(candidate_rows, corpus_rows, s), min(k, len(candidate_rows))
    if strategy in ("rank", "random"):
        return np.argsort(
            energies if strategy == "rank" else _generate_random_costs(len(candidate_rows), seed),
            kind="stable",
        )[:k]
    size = max(_MIN_SHORTLIST_SIZE, _SHORTLIST_ELEMENT_COUNT // candidate_rows.shape[1], 4 * k)
    rows = _build_shortlist(energies, size, sample_remainder=strategy == "balanced")
    pool = SelectionPool(
        candidate_rows[rows], energies[rows], baseline_energy=compute_baseline_energy(energies)
    )
    plan = build_plan(strategy, pool, k, s, seed)
    order = GreedySelection(pool, plan).select_up_to(k)
    if len(order) < k:  # only near duplicates remain
        order = GreedySelection(pool, replace(plan, avoids_duplicates=False), order).select_up_to(k)
    return rows[order]


def check_request(k: int, strategy: str, s: float, seed: int) -> None:
    if not isinstance(k, Integral):
        raise InputError(f"k must be a whole number, not {k!r}")
    require_at_least("k", k, 1)
    require_at_least("seed", seed, 0)
    require_exponent(s)
    if strategy not in STRATEGIES:
        raise InputError(f"strategy must be one of {', '.join(STRATEGIES)}, not {strategy!r}")


def build_plan(
    strategy: str,
    pool: SelectionPool,
    k: int,
    s: float = 2.0,
    seed: int = DEFAULT_SEED,
    requirements: Sequence[Requirement] = (),
    scales: CostScales | None = None,
) -> SelectionPlan:
    """Return the costs of `strategy`, scaled to about 1, as the weights of `requirements` assume.

    Without `scales`, they are calibrated on `pool`.
    """
    k, matrix = min(k, len(pool)), RequirementMatrix(requirements, pool.traits)
    max_gain = scales.energy_scale if scales else _compute_max_gain(pool, k)
    plan = SelectionPlan((pool.energies - pool.baseline_energy) / max_gain, matrix, max_gain)
    if strategy == "random":
        return replace(plan, energy_costs=_generate_random_costs(len(pool), seed))
    if strategy == "rank":
        return plan
    if strategy == "greedy":
        return replace(
            plan,
            similarity_penalty=lambda cosines: (
                compute_pair_energies(cosines.astype(np.float64), s) / max_gain
            ),
        )
    weight = scales.similarity_weight if scales else _calibrate_similarity_weight(pool, plan.energy_costs, k)
    if requirements:
        weight = min(weight, _MAX_CONSTRAINED_PENALTY_WEIGHT)
    return replace(
        plan,
        quality_costs=np.array([_compute_quality_cost(traits) for traits in pool.traits]),
        similarity_penalty=build_similarity_penalty(weight / k),
        same_method_penalty=_SAME_METHOD_PENALTY,
        avoids_duplicates=True,
        exchanges_rows=bool(requirements),
    )


def estimate_cost_scales(vectors: Matrix, energies: Matrix) -> CostScales:
    """Derive the scales from the variation within a random sample of candidates."""
    unit_vectors = normalize_rows("sample", vectors)
    penalties = build_similarity_penalty(1)(unit_vectors @ unit_vectors.T)
    similarity_deviation = float((penalties.sum(axis=1) / len(penalties)).std())
    energy_deviation = float(clip_outliers(energies).std())
    if min(similarity_deviation, energy_deviation) < 1e-6:  # a sample of one or two, or of equal vectors
        return CostScales(1.0, _FALLBACK_PENALTY_WEIGHT)
    weight = _RELATIVE_SIMILARITY_DEVIATION / (_ENERGY_SCALE_DEVIATIONS * similarity_deviation)
    return CostScales(_ENERGY_SCALE_DEVIATIONS * energy_deviation, min(weight, _MAX_ESTIMATED_PENALTY_WEIGHT))


def compute_retained_gain(pool: SelectionPool, rows: Sequence[int]) -> float:
    """Return the fraction of the maximum gain that `rows` retain: 1 for the rows of lowest ΔE, about 0 for
    random rows.
    """
    return float(
        (pool.baseline_energy - pool.energies[list(rows)].mean()) / _compute_max_gain(pool, len(rows))
    )


def _compute_quality_cost(traits: TaskTraits) -> float:
    is_derived = traits.has_injected_fault or traits.kind == "equivalence"
    return _QUALITY_WEIGHT * (1 - traits.quality) + _DERIVED_TASK_COST * is_derived


def _calibrate_similarity_weight(pool: SelectionPool, energy_costs: Matrix, k: int) -> float:
    """Return the largest weight that retains `MIN_RETAINED_GAIN` without requirements, by bisection."""
    plan = SelectionPlan(energy_costs, RequirementMatrix((), pool.traits), avoids_duplicates=True)
    low, high = _PENALTY_WEIGHT_RANGE
    for _ in range(_BISECTION_STEPS):
        weight = (low * high) ** 0.5
        rows = GreedySelection(
            pool, replace(plan, similarity_penalty=build_similarity_penalty(weight / k))
        ).select_up_to(k)
        low, high = (
            (weight, high) if compute_retained_gain(pool, rows) >= MIN_RETAINED_GAIN else (low, weight)
        )
    return low if low > _PENALTY_WEIGHT_RANGE[0] else _FALLBACK_PENALTY_WEIGHT


def build_similarity_penalty(weight: float) -> Callable[[Matrix], Matrix]:
    """Return a penalty on cubed cosines, which raises the Vendi score more than the energy terms do for the
    same loss in ΔE.
    """
    return lambda cosines: weight * cosines * cosines * np.maximum(cosines, 0)


def _compute_max_gain(pool: SelectionPool, k: int) -> float:
    """Return the baseline energy minus the mean of the `k` lowest ΔE, or minus the lowest ΔE if that
    difference is zero.
    """
    gain = pool.baseline_energy - float(np.partition(pool.energies, k - 1)[:k].mean())
    if gain <= 1e-9 * abs(pool.baseline_energy):
        gain = pool.baseline_energy - float(pool.energies.min())
    return gain if gain > 1e-9 * abs(pool.baseline_energy) else 1.0


def _build_shortlist(energies: Matrix, size: int, sample_remainder: bool) -> RowIndices:
    """Return the `size` rows of lowest ΔE. These may all be similar, so `sample_remainder` draws a quarter
    from the other rows.
    """
    if len(energies) <= size:
        return np.arange(len(energies))
    ranked, lowest_count = np.argsort(energies, kind="stable"), size * 3 // 4 if sample_remainder else size
    others = np.linspace(lowest_count, len(ranked) - 1, size - lowest_count).astype(np.intp)
    return np.sort(np.concatenate([ranked[:lowest_count], ranked[others]]))


def _generate_random_costs(count: int, seed: int) -> Matrix:
    return np.random.default_rng(seed).random(count)
