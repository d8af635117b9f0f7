"""The one evaluation of assertion candidates: reach, failure rates and killed mutants."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node

from argv.java.syntax import Edit
from argv.mutation.analysis import (
    build_mutant_edits,
    find_restated_code,
    is_mutant_within,
    iter_compiled_mutants,
    select_mutants,
)
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS, mark_optional_code
from argv.mutation.mutants import Mutation
from argv.oracles.candidate import AssertionCandidate, PreStateValue, get_deciding_property
from argv.oracles.context import ProgramContext
from argv.oracles.probes import build_pre_state_edits, build_probe_edits
from argv.verdicts.engine import Batch, CheckCounts
from argv.verdicts.runs import VIOLATION

_MUTANT_FUEL = 150_000
_KILL_FACTOR = 1.5  # a mutant must multiply the failures of a candidate that already fails


class _Counter(IntEnum):
    """The counters of each candidate, in the order in which the instrumentation class numbers them."""

    ALL_RUNS = 0
    RUNS_WITHOUT_HAVOC = 1
    ORDINARY_RUNS = 2
    EXCEPTIONS = 3


class CandidateEvaluation(NamedTuple):
    """Rates are fractions of the runs that satisfy their assumptions."""

    candidate: AssertionCandidate
    reach_rate: float
    bounded_failure_rate: float  # zero only if no run within the bounds failed
    wide_failure_rate: float  # on the profiling domains, which extend beyond the bounds
    fails_on_zero_input: bool
    fails_on_ordinary_input: bool  # one in which no value is zero, negative, empty or above 1,000
    throws: bool  # evaluating the condition threw an exception
    depends_on_havoc: bool  # it is reached, or it fails, only after a havoc value is read
    killed_mutants: tuple[Mutation, ...]
    mutant_count: int
    kills_only_restated_code: bool  # no killed mutant is outside `find_restated_code`
    is_exhaustible: bool  # every path within the bounds ran to its end

    @property
    def failure_rate(self) -> float:
        return max(self.bounded_failure_rate, self.wide_failure_rate)

    @property
    def mutation_score(self) -> float:
        return len(self.killed_mutants) / max(self.mutant_count, 1)


def evaluate_candidates(
    context: ProgramContext, candidates: Sequence[AssertionCandidate]
) -> list[CandidateEvaluation]:
    """Evaluate all `candidates` in one instrumented program. One that javac rejects is never reached."""
    profile, settings, bounds = context.profile, context.settings, context.profile.bounds
    mutants = select_mutants(context.executed_methods, profile.is_executed, settings.max_mutants)
    program = context.instrument_program(
        lambda omitted_keys: (
            build_check_edits(candidates, omitted_keys) + build_mutant_edits(mutants, omitted_keys)
        )
    )
    bounded, wide = (
        program.sample_runs(settings.evaluation_run_count, domains, probe_level=2)
        for domains in (bounds.domains, profile.profiling_domains)
    )
    exhaustive = bounded
    if bounds.max_runs:
        conditions = program.build_conditions(bounds.domains, probe_level=2)
        exhaustive = program.session.exhaust_paths(conditions, max_runs=bounds.max_runs)
    zero = program.run_zero_inputs(bounds.domains, probe_level=2)

    def run_mutant(number: int) -> Batch:
        return program.sample_runs(
            settings.mutant_run_count, bounds.core, probe_level=2, mutant=number, fuel=_MUTANT_FUEL
        )

    baseline = run_mutant(0)
    mutant_batches = [
        (mutant, run_mutant(n)) for n, mutant in iter_compiled_mutants(mutants, program.dropped_keys)
    ]

    def evaluate_candidate(index: int, candidate: AssertionCandidate) -> CandidateEvaluation:
        def get_counts(batch: Batch, counter: _Counter = _Counter.ALL_RUNS) -> CheckCounts:
            if candidate.site:
                return batch.tallies.get(len(_Counter) * index + counter, CheckCounts(0, 0))
            violation_count = batch.endings.get(VIOLATION[get_deciding_property(candidate.kind)], 0)
            return CheckCounts(
                _count_valid_runs(batch), 0 if counter == _Counter.EXCEPTIONS else violation_count
            )

        def has_failure(counter: _Counter) -> bool:
            return any(get_counts(batch, counter).failed for batch in (bounded, exhaustive, wide))

        def compute_failure_rate(batch: Batch) -> float:
            return get_counts(batch).failed / _count_valid_runs(batch)

        kill_threshold = _KILL_FACTOR * get_counts(baseline).failed
        killed_mutants = tuple(m for m, batch in mutant_batches if get_counts(batch).failed > kill_threshold)
        restated_code = _find_restated_code(candidate)
        # The sources of unreached branches propose only those whose guard executes.
        reach_rate = (
            1.0 if candidate.kind == "reachability" and f"c{index}" not in program.dropped_keys else 0.0
        )
        return CandidateEvaluation(
            candidate,
            reach_rate=max(
                reach_rate, *(get_counts(b).reached / _count_valid_runs(b) for b in (bounded, wide))
            ),
            bounded_failure_rate=max(map(compute_failure_rate, (bounded, exhaustive))),
            wide_failure_rate=compute_failure_rate(wide),
            fails_on_zero_input=get_counts(zero).failed > 0,
            fails_on_ordinary_input=has_failure(_Counter.ORDINARY_RUNS),
            throws=any(get_counts(batch, _Counter.EXCEPTIONS).failed for batch in (bounded, exhaustive)),
            depends_on_havoc=not has_failure(_Counter.RUNS_WITHOUT_HAVOC)
            if has_failure(_Counter.ALL_RUNS)
            else get_counts(bounded, _Counter.RUNS_WITHOUT_HAVOC).reached == 0 < get_counts(bounded).reached,
            killed_mutants=killed_mutants,
            mutant_count=len(mutant_batches),
            kills_only_restated_code=all(
                is_mutant_within(mutant, restated_code) for mutant in killed_mutants
            ),
            is_exhaustible=exhaustive.complete,
        )

    return [evaluate_candidate(index, candidate) for index, candidate in enumerate(candidates)]


def _count_valid_runs(batch: Batch) -> int:
    return max(batch.count - batch.endings.get("assume", 0), 1)


def _find_restated_code(candidate: AssertionCandidate) -> list[Node]:
    if (site := candidate.site) is None:
        return []
    restated_code = find_restated_code(site.stub, candidate.condition)
    if site.return_statement and site.result_name and site.result_name in candidate.condition:
        restated_code.append(site.return_statement)
    return restated_code


def build_check_edits(candidates: Sequence[AssertionCandidate], omitted_keys: set[str]) -> list[Edit]:
    def build_handler(value: PreStateValue) -> str:
        indices = (index for index, candidate in enumerate(candidates) if value in candidate.pre_state)
        return " ".join(f"{INSTRUMENTATION_CLASS}.threw({index});" for index in indices)

    pre_state = (value for candidate in candidates for value in candidate.pre_state)
    edits = build_pre_state_edits(pre_state, omitted_keys, build_handler)
    for site in dict.fromkeys(candidate.site for candidate in candidates if candidate.site):
        checks = (
            mark_optional_code(
                f"c{index}",
                f"try {{ {INSTRUMENTATION_CLASS}.check({index}, {candidate.condition}); }} "
                f"catch (Exception e$) {{ {INSTRUMENTATION_CLASS}.threw({index}); }}",
            )
            for index, candidate in enumerate(candidates)
            if candidate.site == site and f"c{index}" not in omitted_keys
        )
        edits += build_probe_edits(site, "enter()", checks)
    return edits
