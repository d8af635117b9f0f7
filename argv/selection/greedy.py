"""The search that all strategies share: add the task with the lowest marginal cost, then try exchanges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from argv.selection.pool import SelectionPool
from argv.selection.requirements import RequirementMatrix
from argv.selection.vectors import Matrix

_MAX_EXCHANGE_PASSES = 8
_WEIGHT_FACTORS = (0.01, 0.03, 0.1, 0.3, 1.0)
_MIN_IMPROVEMENT = 1e-6  # above the rounding error of the running sums


@dataclass(frozen=True)
class SelectionPlan:
    """The cost of a selection: the sum of its rows' costs, of its pairs' penalties and of its shortfalls."""

    energy_costs: Matrix
    requirements: RequirementMatrix
    energy_scale: float = 1.0  # the difference in ΔE that costs 1
    quality_costs: Matrix | float = 0.0
    similarity_penalty: Callable[[Matrix], Matrix] | None = None  # of the cosines to one selected row
    same_method_penalty: float = 0.0
    avoids_duplicates: bool = False
    exchanges_rows: bool = False


class MarginalCosts(NamedTuple):
    """The terms of the cost that each row would add to a selection."""

    energy: Matrix
    quality: Matrix
    similarity: Matrix
    same_method: Matrix
    requirements: Matrix  # one column per requirement

    def compute_totals(self) -> Matrix:
        return np.asarray(
            self.energy + self.quality + self.similarity + self.same_method + self.requirements.sum(axis=1)
        )


class GreedySelection:
    """A selection in progress."""

    def __init__(
        self,
        pool: SelectionPool,
        plan: SelectionPlan,
        selected: Sequence[int] = (),
        rejected: Sequence[int] = (),
    ) -> None:
        self.pool, self.plan = pool, plan
        self.order: list[int] = []
        self.selected, self.rejected = np.zeros(len(pool), bool), np.zeros(len(pool), bool)
        self.rejected[list(rejected)] = True
        self.replacements: dict[int, int] = {}  # for a rejected row, the row that was selected instead
        self.deficits = plan.requirements.compute_deficits(())
        self._similarity_costs, self._same_method_costs = np.zeros(len(pool)), np.zeros(len(pool))
        self._duplicate_counts = np.zeros(len(pool), np.intp)
        for row in selected:
            self.select_row(row)

    def select_row(self, row: int) -> None:
        self.order.append(row)
        self._update_sums(row, 1)

    def select_up_to(self, k: int) -> list[int]:
        """Add rows until there are `k` or none remains."""
        while len(self.order) < k and self.get_available_mask().any():
            self.select_row(int(self._compute_available_costs().argmin()))
        return self.order

    def optimize(self, k: int) -> list[int]:
        """Select up to `k` rows. If the plan allows it, exchange single rows while that lowers the cost."""
        self.select_up_to(k)
        for _ in range(_MAX_EXCHANGE_PASSES if self.plan.exchanges_rows else 0):
            previous_order = self.order.copy()
            for index, row in enumerate(self.iter_removals()):
                costs = self._compute_available_costs()
                if costs.min() < costs[row] - _MIN_IMPROVEMENT:
                    self.order[index] = int(costs.argmin())
            if self.select_up_to(k) == previous_order:
                break
        return self.order

    def iter_removals(self) -> Iterator[int]:
        """Yield each selected row. Until the next step, costs and masks are those of the other rows."""
        for index in range(len(self.order)):
            self._update_sums(self.order[index], -1)
            try:
                yield self.order[index]
            finally:
                self._update_sums(self.order[index], 1)

    def get_available_mask(self) -> Matrix:
        """Return a mask of the rows that are not selected, rejected or near duplicates of a selected row."""
        return np.asarray(~self.selected & ~self.rejected & (self._duplicate_counts == 0))

    def compute_marginal_costs(self) -> MarginalCosts:
        requirements = self.plan.requirements
        return MarginalCosts(
            self.plan.energy_costs,
            np.broadcast_to(self.plan.quality_costs, len(self.pool)),
            self._similarity_costs.copy(),
            self._same_method_costs.copy(),
            requirements.compute_penalty_changes(self.deficits, requirements.contributions),
        )

    def _compute_available_costs(self) -> Matrix:
        return np.where(self.get_available_mask(), self.compute_marginal_costs().compute_totals(), np.inf)

    def _update_sums(self, row: int, sign: int) -> None:
        """Add `row` to the running sums if `sign` is 1, or remove it if `sign` is -1."""
        pool, plan = self.pool, self.plan
        self.selected[row] = sign > 0
        self.deficits = (self.deficits - sign * plan.requirements.contributions[row]).round(12)
        if plan.similarity_penalty:
            self._similarity_costs += sign * plan.similarity_penalty(pool.get_cosines(row))
        if plan.same_method_penalty:
            self._same_method_costs[pool.method_ids == pool.method_ids[row]] += (
                sign * plan.same_method_penalty
            )
        if plan.avoids_duplicates:
            self._duplicate_counts += sign * pool.get_duplicates(row)


def search_with_rising_weights(pool: SelectionPool, plan: SelectionPlan, k: int) -> list[int]:
    """Select `k` rows under weak requirements first, and then raise their weights in steps.

    At full weight, a limit on the fraction of one verdict penalizes the first task of its kind, whichever
    verdict that has, so single additions and exchanges can leave out the whole kind.
    """
    rows: list[int] = []
    for factor in _WEIGHT_FACTORS:
        step_plan = replace(plan, requirements=plan.requirements.with_scaled_weights(factor))
        rows = GreedySelection(pool, step_plan, rows).optimize(k)
    return rows


def compute_total_cost(pool: SelectionPool, plan: SelectionPlan, rows: Sequence[int]) -> float:
    """Return the cost of the selection `rows`, relative to the empty selection."""
    selection, total = GreedySelection(pool, plan), 0.0
    for row in rows:
        total += float(selection.compute_marginal_costs().compute_totals()[row])
        selection.select_row(row)
    return total
