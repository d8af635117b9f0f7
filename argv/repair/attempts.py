"""The record of a model's attempt at a repair."""

from typing import NamedTuple

from argv.llm.messages import Exchange
from argv.repair.stage import RepairOutcome
from argv.repair.validation import PatchRejection

REPAIRED, SUGGESTED = "repaired", "suggested"


class RepairAttempt(NamedTuple):
    """`outcome` is the repair, or else the first suggestion, or else None."""

    name: str
    transcript: list[Exchange]
    outcome: RepairOutcome | None

    @property
    def is_repaired(self) -> bool:
        return self.outcome is not None and self.outcome.unverified_reason is None


def describe_validation(result: RepairOutcome | PatchRejection) -> PatchRejection:
    """Return the outcome of a validation in the form of a rejection, for transcripts and feedback."""
    if isinstance(result, PatchRejection):
        return result
    if result.unverified_reason:
        return PatchRejection(
            SUGGESTED, f"no failure was found, but there is no proof: {result.unverified_reason}"
        )
    return PatchRejection(REPAIRED, "")
