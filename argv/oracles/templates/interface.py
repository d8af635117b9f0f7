"""The two kinds of template, and the likely invariants that they produce."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np

from argv.oracles.program_points import ProgramPoint
from argv.oracles.terms import Term
from argv.oracles.traces import Column, Mask


class LikelyInvariant(NamedTuple):
    """A condition and its value in each row of a trace. It is about the first of `columns`."""

    text: str
    holds: Mask
    columns: tuple[Column, ...]
    priority: float  # as an unconditional assertion; zero if it needs a premise
    template_name: str
    conditional_priority: float = 0.0  # as the consequence of an implication
    support: Mask | None = None  # the rows in which it is tight or non-trivial, if not all
    direction: int = 0  # -1 for a lower bound, 1 for an upper bound

    @property
    def subject(self) -> Term:
        return self.columns[0].term

    @property
    def is_defined(self) -> Mask:
        return reduce(np.logical_and, (column.is_defined for column in self.columns))

    @property
    def is_supported(self) -> Mask:
        return self.is_defined & self.holds & (True if self.support is None else self.support)


class PredicateTemplate(Protocol):
    """A template for conditions on objects, which the JVM evaluates while it traces."""

    def generate_predicates(self, point: ProgramPoint) -> Iterator[Term]: ...


class NumericTemplate(Protocol):
    """A template for conditions on numbers, which are evaluated on the columns of a trace."""

    def generate_invariants(
        self, output: Column, operands: Sequence[Column], point: ProgramPoint
    ) -> Iterator[LikelyInvariant]:
        """Yield conditions on `output`, whether or not they hold."""
