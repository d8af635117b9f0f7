"""The expected improvement of the selection from labeling each candidate."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from argv.selection.greedy import GreedySelection
from argv.selection.pool import TaskTraits, clip_outliers
from argv.selection.prediction import RidgeRegressor
from argv.selection.requirements import Weight
from argv.selection.strategies import build_similarity_penalty
from argv.selection.vectors import Matrix, RowIndices, normalize_rows
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, TaskKind
from argv.workflow.population import NO_INPUT_COLUMN, CandidatePopulation

_LABELED_KINDS: tuple[TaskKind, ...] = ("assertion", "reachability", "exception")
_PRIOR_SUCCESS_RATE, _PRIOR_SUCCESS_RATE_WITHOUT_INPUT = 0.5, 0.15
_SUCCESS_RATE_RANGE = (0.05, 0.95)
_DISTANCE_REGULARIZATION, _RESIDUAL_REGULARIZATION, _SUCCESS_REGULARIZATION = 0.05, 0.5, 0.5
_MAX_SHORTFALL_PRICE = 0.5  # of a requirement other than a quota, so that distance still ranks candidates
_BINDING_PRICE_FRACTION = 0.5  # for a requirement that is met without a surplus
_COST_UNCERTAINTY = 0.5  # of a prediction, in interquartile ranges of the predictions of all candidates
_THRESHOLD_RANK_FACTOR = 3  # a task is assumed to be selected if its cost is among the lowest 3 k


class CandidateRanker:
    """Predicts the cost of each candidate's task, and its chance of success, from those labeled so far."""

    def __init__(self, population: CandidatePopulation, k: int) -> None:
        self._population, self._k = population, k
        self._regressor = RidgeRegressor(population.columns)
        has_no_input = [bool(columns.get(NO_INPUT_COLUMN)) for columns in population.columns]
        self._prior_success_rates = np.where(
            has_no_input, _PRIOR_SUCCESS_RATE_WITHOUT_INPUT, _PRIOR_SUCCESS_RATE
        )
        self.embedded_rows = list(population.control_rows)
        self._unit_vectors = normalize_rows("control", population.control.rows)
        self._energies = population.control_energies

    def record_vectors(self, rows: Sequence[int], vectors: Matrix, energies: Matrix) -> None:
        """Replace the estimated distances of the candidates `rows` by their real ones."""
        self.embedded_rows += rows
        self._unit_vectors = np.concatenate([self._unit_vectors, normalize_rows("candidates", vectors)])
        self._energies = np.concatenate([self._energies, energies])

    def rank_candidates(
        self, task_rows: Mapping[int, int | None], selection: GreedySelection | None
    ) -> RowIndices:
        """Return all candidates in order of decreasing expected improvement per unit of work.

        `task_rows` maps each tried candidate to the row of its task in `selection`, or else to None.
        """
        tried, priors = list(task_rows), self._prior_success_rates
        residuals = [row is not None for row in task_rows.values()] - priors[tried]
        corrections = self._regressor.predict_values(tried, residuals, _SUCCESS_REGULARIZATION)
        success_rates = (priors + corrections).clip(*_SUCCESS_RATE_RANGE)
        finished = {candidate: row for candidate, row in task_rows.items() if row is not None}
        costs = self._predict_distance_costs(
            self._compute_distance_costs(self._unit_vectors, self._energies, selection)
        )
        if selection:
            costs = self._predict_task_costs(costs, finished, selection)
        threshold = np.sort(costs)[min(_THRESHOLD_RANK_FACTOR * self._k, len(costs) // 2)]
        scale = _COST_UNCERTAINTY * np.ptp(np.quantile(costs, (0.25, 0.75))) or 1.0
        improvements = success_rates * np.logaddexp(0, 2 * (threshold - costs) / scale)
        work = 1 + self._population.relative_lengths  # embedding and labeling take longer for longer code
        return np.argsort(-(improvements / work).round(9), kind="stable")

    def _predict_distance_costs(self, known_costs: Matrix) -> Matrix:
        """Extend `known_costs`, which are those of the embedded candidates, to all candidates."""
        costs = self._regressor.predict_values(
            self.embedded_rows,
            clip_outliers(known_costs),
            _DISTANCE_REGULARIZATION,
            float(np.median(known_costs)),
        )
        costs[self.embedded_rows] = known_costs
        return costs

    def _compute_distance_costs(
        self, unit_vectors: Matrix, energies: Matrix, selection: GreedySelection | None
    ) -> Matrix:
        """Return the cost of ΔE and of similarity. The control represents the tasks not yet selected."""
        _, baseline_energy, scales = self._population.reference
        penalize = build_similarity_penalty(scales.similarity_weight / self._k)
        control_vectors = self._unit_vectors[: len(self._population.control_rows)]
        selected_vectors = selection.pool.unit_vectors[selection.order] if selection else control_vectors[:0]
        return np.asarray(
            (energies - baseline_energy) / scales.energy_scale
            + penalize(unit_vectors @ selected_vectors.T).sum(axis=1)
            + penalize(unit_vectors @ control_vectors.T).mean(axis=1) * (self._k - len(selected_vectors))
        )

    def _predict_task_costs(
        self, distance_costs: Matrix, finished: Mapping[int, int], selection: GreedySelection
    ) -> Matrix:
        """Subtract the value of each candidate's traits from `distance_costs`, and correct the result by
        what labeling changed in similar candidates.
        """
        pool, plan = selection.pool, selection.plan
        candidates, rows = list(finished), list(finished.values())
        prices, contributions = _compute_prices(selection, self._k), plan.requirements.contributions[rows]
        costs = distance_costs - self._predict_contributions(candidates, contributions, selection) @ prices
        actual_costs = (
            self._compute_distance_costs(pool.unit_vectors[rows], pool.energies[rows], selection)
            + np.broadcast_to(plan.quality_costs, len(pool))[rows]
            - contributions @ prices
        )
        residuals = actual_costs - costs[candidates]
        residuals = (residuals - (np.median(residuals) if candidates else 0)).clip(-2, 2)
        return np.asarray(
            costs + self._regressor.predict_values(candidates, residuals, _RESIDUAL_REGULARIZATION)
        )

    def _predict_contributions(
        self, finished_candidates: list[int], task_contributions: Matrix, selection: GreedySelection
    ) -> Matrix:
        """Scale each candidate's contributions by the fraction that labeling has retained so far."""
        matrix = selection.plan.requirements
        is_predictable = [not requirement.depends_on_labeling for requirement in matrix.requirements]
        contributions = matrix.compute_contributions(self._population.traits) * is_predictable
        before = np.abs(contributions[finished_candidates])
        retained = (before * np.abs(task_contributions)).sum(axis=0)
        return np.asarray(contributions * (retained + 1) / (before.sum(axis=0) + 1))


def find_preferences(selection: GreedySelection, k: int) -> tuple[tuple[TaskKind, bool], ...]:
    """Return the task kinds and verdicts that `selection` lacks, the most valuable first."""
    options = list(product(_LABELED_KINDS, (False, True)))
    prototypes = [
        TaskTraits(
            kind=kind, verdicts={NO_RUNTIME_EXCEPTION if kind == "exception" else VALID_ASSERT: verdict}
        )
        for kind, verdict in options
    ]
    values = selection.plan.requirements.compute_contributions(prototypes) @ _compute_prices(selection, k)
    return tuple(
        options[index] for index in np.argsort(-values.round(6), kind="stable") if values[index] > 1e-6
    )


def _compute_prices(selection: GreedySelection, k: int) -> Matrix:
    """Return the value of a unit of contribution to each requirement.

    While fewer than `k` tasks are selected, each requirement except a quota is scaled down in proportion.
    """
    weights, minimums = selection.plan.requirements.weights, selection.plan.requirements.minimums
    is_quota = weights == Weight.QUOTA
    deficits = selection.deficits - np.where(is_quota, 0, minimums * (1 - len(selection.order) / k))
    prices = np.minimum(weights, _MAX_SHORTFALL_PRICE)
    return np.select(
        [deficits > 0, deficits > -1], [np.where(is_quota, weights, prices), _BINDING_PRICE_FRACTION * prices]
    )
