"""MaxSAT fault localization, as in CFaults: the fewest sites to relax so that every failing input passes.

Each input has its own copy of the formula, and all copies share one selector for each site.
"""

from collections.abc import Iterator, Sequence

from pysat.card import ITotalizer
from pysat.solvers import Solver

from argv.repair.formula import Formula

_MAX_SIZE, _MAX_DIAGNOSES = 3, 60
_MAX_CONFLICTS = 20_000


def find_minimum_diagnoses(formulas: Sequence[Formula], sites: Sequence[int]) -> list[tuple[int, ...]] | None:
    """Return every minimum set of site numbers.

    Return None if the solver exceeds its budget, or if the formulas do not reproduce the failure.
    """
    selectors = list(range(1, len(sites) + 1))
    with Solver("glucose4") as solver:
        max_variable = len(sites)
        for formula in formulas:
            solver.append_formula(_shift_and_link_clauses(formula, sites, max_variable))
            max_variable += formula.variable_count
        if _solve_with_budget(solver, [-selector for selector in selectors]) is not False:
            return None
        with ITotalizer(selectors, ubound=_MAX_SIZE, top_id=max_variable) as counter:
            solver.append_formula(counter.cnf.clauses)
            for size in range(1, min(_MAX_SIZE, len(sites)) + 1):
                at_most = [-literal for literal in counter.rhs[size : size + 1]]
                if (models := _enumerate_models(solver, at_most, len(sites))) != []:
                    return sorted(tuple(sites[s - 1] for s in model) for model in models) if models else None
    return None


def _shift_and_link_clauses(formula: Formula, sites: Sequence[int], shift: int) -> Iterator[list[int]]:
    def shift_literal(literal: int) -> int:
        return literal + shift if literal > 0 else literal - shift

    yield from (list(map(shift_literal, clause)) for clause in formula.clauses)
    for selector, site in enumerate(sites, 1):
        if (site_literal := formula.selectors.get(site)) is not None:
            yield from ([selector, -shift_literal(site_literal)], [-selector, shift_literal(site_literal)])


def _solve_with_budget(solver: Solver, assumptions: list[int]) -> bool | None:
    solver.conf_budget(_MAX_CONFLICTS)
    answer: bool | None = solver.solve_limited(assumptions)
    return answer


def _enumerate_models(solver: Solver, assumptions: list[int], selector_count: int) -> list[list[int]] | None:
    """Return the true selectors of each model. Models found before the budget ran out are still diagnoses."""
    models: list[list[int]] = []
    while len(models) < _MAX_DIAGNOSES and (answer := _solve_with_budget(solver, assumptions)):
        models.append([literal for literal in solver.get_model()[:selector_count] if literal > 0])
        solver.add_clause([-literal for literal in models[-1]])
    return None if answer is None and not models else models
