"""The thresholds and budgets of oracle generation and of task acceptance."""

from msgspec import Struct


class OracleSettings(Struct, frozen=True):
    """Only the first three fields can reject a task. The others limit what is proposed, and at what cost."""

    # Task acceptance
    max_failure_rate: float = 0.1  # of an unsafe task's random runs
    min_executed_fraction: float = 0.7  # of a task's statements
    allows_zero_input_failure: bool = False

    # Invariant inference
    min_sample_count: int = 12  # trace rows to which an invariant applies
    max_violation_rate: float = 0.15  # of those rows, for a near miss
    min_case_fraction: float = 0.05  # of the rows, for each side of an implication's premise
    max_condition_length: int = 110  # characters

    # Budgets
    max_program_points: int = 8
    max_invariants_per_point: int = 12  # that always held, and as many near misses
    max_candidates_per_source: int = 56
    max_mutants: int = 40
    trace_run_count: int = 300  # within the bounds, and as many beyond them
    evaluation_run_count: int = 800  # likewise
    mutant_run_count: int = 120  # for each mutant
    quality_run_count: int = 400  # on the final text
    max_attempts: int = 6  # proposals of one kind and verdict that are finalized for a candidate

    # Further assertions in one task
    max_assertions: int = 4
    min_added_mutation_score: float = 0.025
    min_added_priority: float = 0.14
