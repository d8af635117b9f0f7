"""The one score, which ranks the proposals for a candidate and breaks ties between tasks."""

import math
from typing import NamedTuple

from argv.oracles.candidate import Authority

_AUTHORITY_FACTORS = {
    Authority.INFERRED: 0.7,
    Authority.MODEL: 0.8,
    Authority.CONVENTION: 0.9,
    Authority.AUTHOR: 1.0,
}
_SHORT_CONDITION_LENGTH = 50


class ScoreTerms(NamedTuple):
    """The defaults are neutral, except that an unknown property has a medium priority."""

    priority: float = 0.6
    authority: Authority = Authority.INFERRED
    mutation_score: float = 1.0
    failure_rate: float | None = None  # None for a safe task
    fails_on_ordinary_input: bool = False  # safe: beyond the bounds; unsafe: tests would have found it
    fails_beyond_bounds: bool = False  # safe only
    reach_rate: float = 1.0
    depends_on_havoc: bool = False
    is_null_check: bool = False
    has_unbounded_input: bool = True
    condition_length: int = 0
    executed_fraction: float = 1.0


def compute_score(terms: ScoreTerms) -> float:
    """Return a product of factors, each from 0 to 1."""
    if terms.failure_rate is None:
        strength = min(0.08 + 2.5 * terms.mutation_score, 0.25 + 0.75 * math.sqrt(terms.mutation_score))
        generality = 0.45 if terms.fails_on_ordinary_input else 0.85 if terms.fails_beyond_bounds else 1.0
    else:
        strength = (0.75 + 0.25 * math.sqrt(terms.mutation_score)) / (1 + 5 * terms.failure_rate)
        generality = 0.6 if terms.fails_on_ordinary_input else 1.0
    factors = (
        terms.priority,
        _AUTHORITY_FACTORS[terms.authority],
        strength,
        generality,
        math.pow(terms.reach_rate, 0.1),
        0.7 if terms.depends_on_havoc else 1.0,
        0.4 if terms.is_null_check else 1.0,
        1.0 if terms.has_unbounded_input else 0.9,
        1 / (1 + max(terms.condition_length - _SHORT_CONDITION_LENGTH, 0) / 150),
        terms.executed_fraction,
    )
    return float(math.prod(factors))  # a numpy scalar cannot be stored in the journal
