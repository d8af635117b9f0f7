"""Task selection with user rejections, and the reason for each decision."""

from collections.abc import Sequence

import numpy as np

from argv.selection.greedy import (
    GreedySelection,
    MarginalCosts,
    SelectionPlan,
    compute_total_cost,
    search_with_rising_weights,
)
from argv.selection.pool import SelectionPool

_SELECTION_REASONS = {
    "rank": "among the lowest ΔE",
    "greedy": "lowest ΔE to the corpus and the tasks chosen before it",
    "random": "drawn at random",
}
_MAX_REQUIREMENTS_SHOWN = 3
_MIN_PENALTY = 1e-6


def select_rows(
    pool: SelectionPool, plan: SelectionPlan, k: int, rejected: Sequence[int] = (), *, thorough: bool = True
) -> GreedySelection:
    """Select `k` rows. Apply `rejected` in order, each to the previous result, so that a longer list
    preserves the other choices. If `thorough`, a second, slower search competes with the greedy one.
    """
    results = [GreedySelection(pool, plan).optimize(k)]
    if thorough and plan.exchanges_rows:
        results.append(search_with_rising_weights(pool, plan, k))
    best_rows = min(results, key=lambda rows: (-len(rows), compute_total_cost(pool, plan, rows)))
    selection = GreedySelection(pool, plan, best_rows)
    replacements = {}
    for count, row in enumerate(rejected, 1):
        if selection.selected[row]:
            retained_rows = [selected_row for selected_row in selection.order if selected_row != row]
            selection = GreedySelection(pool, plan, retained_rows, rejected[:count])
            if new_rows := selection.select_up_to(k)[len(retained_rows) :]:
                replacements[row] = new_rows[0]
        selection.rejected[row] = True
    selection.replacements = replacements
    return selection


def explain_decisions(selection: GreedySelection, strategy: str, names: Sequence[str]) -> list[str]:
    """Return the reason why each row was selected or excluded.

    An excluded row is compared with the selected row that it could replace at the lowest cost.
    """
    explainer = _DecisionExplainer(selection, strategy, names)
    explanations = ["rejected"] * len(names)
    best_losses = np.where(selection.get_available_mask(), np.inf, -np.inf)
    for row in selection.iter_removals():
        costs = selection.compute_marginal_costs()
        explanations[row] = explainer.explain_selection(row, costs)
        totals = costs.compute_totals()
        for other in np.flatnonzero(totals - totals[row] < best_losses):
            best_losses[other] = totals[other] - totals[row]
            explanations[other] = explainer.explain_exclusion(int(other), row, costs)
    for row in reversed(selection.order) if selection.plan.avoids_duplicates else ():
        for other in np.flatnonzero(
            selection.pool.get_duplicates(row) & ~selection.selected & ~selection.rejected
        ):
            explanations[other] = f"near copy of {names[row]}"
    for row, replacement in selection.replacements.items():
        explanations[row] += f"; replaced by {names[replacement]}"
        if selection.selected[replacement]:
            explanations[replacement] += f"; replaces {names[row]}"
    return explanations


class _DecisionExplainer:
    def __init__(self, selection: GreedySelection, strategy: str, names: Sequence[str]) -> None:
        self._pool, self._order = selection.pool, np.array(selection.order, np.intp)
        self._strategy, self._names = strategy, names
        self._requirements = selection.plan.requirements.requirements

    def explain_selection(self, row: int, costs: MarginalCosts) -> str:
        """`costs` are relative to the selection without `row`."""
        penalties = costs.requirements[row]
        needs = [
            self._requirements[column].name
            for column in np.argsort(penalties, kind="stable")[:_MAX_REQUIREMENTS_SHOWN]
            if penalties[column] < -_MIN_PENALTY
        ]
        reasons = [_SELECTION_REASONS.get(self._strategy) or self._describe_energy(row)]
        if needs:
            reasons.append(f"needed for {', '.join(needs)}")
        elif self._strategy == "balanced" and self._pool.energies[row] >= self._pool.baseline_energy:
            reasons.append("the best of the remaining tasks")
        if costs.same_method[row] > _MIN_PENALTY:
            reasons.append(f"fills a gap, although {self._find_same_method(row)} has the same method")
        return "; ".join(reasons)

    def explain_exclusion(self, row: int, competitor: int, costs: MarginalCosts) -> str:
        """Name the term in which `row` loses most to the selected row `competitor`."""
        energy, quality, similarity, same_method, requirements = (
            term[row] - term[competitor] for term in costs
        )
        loss = max(energy, quality, similarity, same_method, requirements.sum())
        if loss == same_method > 0 or self._has_same_method(row, competitor):
            return f"{self._find_same_method(row)} has the same method"
        if loss <= 0:
            return f"no better than {self._names[competitor]}"
        if loss == energy:
            return "not drawn" if self._strategy == "random" else "its ΔE is too high"
        if loss == quality:
            return "its quality score is too low"
        if loss == similarity:
            others = self._order[self._order != competitor]
            cosines = self._pool.unit_vectors[others] @ self._pool.unit_vectors[row]
            return f"too similar to {self._names[others[cosines.argmax()]]}"
        return f"the selection needs {self._requirements[requirements.argmax()].name}"

    def _describe_energy(self, row: int) -> str:
        difference = self._pool.energies[row] - self._pool.baseline_energy
        amount = abs(difference / self._pool.baseline_energy) if self._pool.baseline_energy else 0
        return f"ΔE is {amount:.0%} {'below' if difference < 0 else 'above'} that of a random candidate"

    def _has_same_method(self, row: int, other: int) -> bool:
        return self._strategy == "balanced" and self._pool.method_ids[row] == self._pool.method_ids[other]

    def _find_same_method(self, row: int) -> str:
        method_ids = self._pool.method_ids
        others = self._order[(self._order != row) & (method_ids[self._order] == method_ids[row])]
        return self._names[int(others[0])]
