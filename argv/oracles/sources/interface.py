"""The interface of all oracle sources."""

from collections.abc import Iterable
from typing import Protocol

from argv.oracles.candidate import AssertionCandidate
from argv.oracles.context import ProgramContext


class OracleSource(Protocol):
    """A source in `LabelJob.extra_sources` must be a frozen `msgspec.Struct`, because jobs are hashed."""

    def generate_candidates(self, context: ProgramContext) -> Iterable[AssertionCandidate]:
        """Return side-effect-free conditions at sites in `context.root`, the most promising first.

        The caller compiles, evaluates, filters and scores them, so they need not be valid or true.
        """
