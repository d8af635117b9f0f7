"""Properties that need no new assertion."""

from collections.abc import Iterator

from argv.java.assertion_sites import find_original_assertions
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.context import ProgramContext

ORIGINAL_ASSERTION = "an assertion of the original code"


class OriginalAssertionSource:
    """The assertions that the project's authors wrote."""

    def generate_candidates(self, context: ProgramContext) -> Iterator[AssertionCandidate]:
        if any(map(context.profile.is_executed, find_original_assertions(context.root))):
            yield AssertionCandidate(None, "", ORIGINAL_ASSERTION, 0.8, authority=Authority.AUTHOR)


class ExceptionSource:
    """The absence of runtime exceptions."""

    def generate_candidates(self, context: ProgramContext) -> Iterator[AssertionCandidate]:
        yield AssertionCandidate(None, "", "no runtime exception", 0.33, kind="exception")
