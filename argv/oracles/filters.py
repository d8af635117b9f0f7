"""The conditions of task acceptance, applied to evaluations before any task is built.

Finalization checks the same conditions again on the final text.
"""

from argv.core.outcome import Skipped
from argv.oracles.evaluation import CandidateEvaluation
from argv.oracles.rejection import RejectionReason, reject
from argv.oracles.settings import OracleSettings


def check_reach(evaluation: CandidateEvaluation, settings: OracleSettings) -> Skipped | None:
    return None if evaluation.reach_rate else reject(RejectionReason.NOT_REACHED)


def check_exceptions(evaluation: CandidateEvaluation, settings: OracleSettings) -> Skipped | None:
    """A violated statement of an author is kept, because faulty code often throws on other inputs too."""
    if evaluation.candidate.statement and evaluation.bounded_failure_rate:
        return None
    return reject(RejectionReason.CONDITION_THROWS) if evaluation.throws else None


def check_killed_mutants(evaluation: CandidateEvaluation, settings: OracleSettings) -> Skipped | None:
    if not evaluation.kills_only_restated_code:
        return None
    detail = (
        "only mutants of its guard or of the statement that it restates" if evaluation.killed_mutants else ""
    )
    return reject(RejectionReason.NO_MUTANT_KILLED, detail)


def check_zero_input(evaluation: CandidateEvaluation, settings: OracleSettings) -> Skipped | None:
    return reject(RejectionReason.FAILS_ON_ZERO_INPUT) if evaluation.fails_on_zero_input else None


def check_failure_rate(evaluation: CandidateEvaluation, settings: OracleSettings) -> Skipped | None:
    """The rate beyond the bounds counts too, so that a failure is not rare merely because of the bounds."""
    if evaluation.failure_rate <= settings.max_failure_rate:
        return None
    return reject(RejectionReason.FREQUENT_FAILURE, f"failure_rate={evaluation.failure_rate:.2f}")


_FILTERS_BY_VERDICT = {
    True: (check_reach, check_exceptions, check_killed_mutants),
    False: (check_exceptions, check_zero_input, check_failure_rate),
}


def apply_filters(evaluation: CandidateEvaluation, verdict: bool, settings: OracleSettings) -> Skipped | None:
    """Return the first rejection of `evaluation` as the property of a task with `verdict`, or None."""
    return next(filter(None, (check(evaluation, settings) for check in _FILTERS_BY_VERDICT[verdict])), None)
