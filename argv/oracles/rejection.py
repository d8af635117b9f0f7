"""The reasons for which a proposed property or a task is rejected."""

from enum import StrEnum

from argv.core.outcome import Skipped


class RejectionReason(StrEnum):
    """The value is the text in the funnel and in `label --explain`."""

    NO_PROPOSAL = "no oracle source proposes a property"
    # The four conditions of task acceptance
    NOT_REACHED = "the property is not reached"
    INPUT_INDEPENDENT = "the property does not depend on the inputs"
    NO_MUTANT_KILLED = "no mutant violates the property"
    FREQUENT_FAILURE = "the property fails too often"
    FAILS_ON_ZERO_INPUT = "the property fails on the all-zero input"
    FAILS_IN_HARNESS = "the harness throws the exception"
    LOW_COVERAGE = "too few statements execute"
    # Well-formedness and evidence
    CONDITION_THROWS = "the asserted condition throws"
    COMPILE_ERROR = "javac rejects the final text"
    VALIDATOR_ERROR = "the witness validator cannot read it"
    UNEXPECTED_VERDICT = "the verdict is not the expected one"
    NO_EVIDENCE = "no evidence for a verdict"


def reject(reason: RejectionReason, detail: str = "") -> Skipped:
    return Skipped(reason.value, detail)
