"""The widest bounds whose input space can still be exhausted."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from argv.bounds.domains import InputRequirements, build_constant_domain, build_domain_sequence
from argv.bounds.profiling import ProfiledRun, derive_requirements
from argv.java.nondet_calls import Domain, NondetCall
from argv.mutation.instrumented_program import InstrumentedProgram

FUEL_PER_RUN = 150  # the assumed cost of one run; more expensive runs count as several

_CORE_RUNS = 1500
_ATTEMPTS = 5
_SAMPLE = 200
_MAX_BUDGET_FACTOR = 10  # the narrowest bounds may exceed the budget by this factor
_ESTIMATE_MARGIN = 5  # of the budget: sampling underestimates an unbalanced tree of paths
_MAX_REPEATS = 40
_MIN_FREE = 2  # nondet calls that are never replaced by a constant
_MAX_MATCHED = 4  # more strings than these are a record's fields, and should differ

type DomainSequences = list[list[Domain]]  # indexed by nondet call
# runs, by how often they made each nondet call
type CallCountHistogram = Counter[tuple[tuple[int, int], ...]]


class InputBounds(NamedTuple):
    """`core` lies within `domains`, around the values that matter most."""

    domains: list[Domain]
    core: list[Domain]
    max_runs: int  # that exhaustion may take; 0 if the space is too large to try


def fit_bounds(
    instrumented: InstrumentedProgram, profiled_runs: Sequence[ProfiledRun], runs: int
) -> InputBounds:
    """Bounds that give at most about `runs` paths, if there are any."""
    requirements = _add_common_string_part(
        instrumented.nondet_calls, derive_requirements(profiled_runs, len(instrumented.nondet_calls))
    )
    sequences = [
        _get_domain_sequence(call, requirement)
        for call, requirement in zip(instrumented.nondet_calls, requirements, strict=True)
    ]
    histogram = Counter(tuple(sorted(v.counts.items())) for v in profiled_runs if v.ending != "limit")
    for fixed_sequences in islice(
        _fix_calls_progressively(instrumented.nondet_calls, sequences, histogram, runs), _ATTEMPTS
    ):
        if bounds := _fit_to_budget(instrumented, fixed_sequences, histogram, runs):
            return bounds
    small_domains = [next((d for d in sequence if d.size >= 5), sequence[-1]) for sequence in sequences]
    return InputBounds(small_domains, small_domains, max_runs=0)


def _fix_calls_progressively(
    nondet_calls: Sequence[NondetCall], sequences: DomainSequences, histogram: CallCountHistogram, runs: int
) -> Iterator[DomainSequences]:
    """Yield `sequences` unchanged, then with more and more nondet calls fixed to a constant.

    Havoc values go first, the most frequent before the others; then the harness's inputs in order, because
    its last ones are the arguments of the call under test.
    """
    yield sequences
    call_frequency = Counter[int]()
    for call_counts, count in histogram.items():
        call_frequency.update({call: times * count for call, times in call_counts})
    free = [call for call in sorted(call_frequency) if nondet_calls[call].may_be_constant]
    order = sorted(free, key=lambda call: -call_frequency[call] if nondet_calls[call].is_havoc else 0)
    fixed_sequences, budget = list(sequences), float(runs)
    for call in order[:-_MIN_FREE]:
        fixed_sequences[call] = [build_constant_domain(nondet_calls[call], sequences[call][0])]
        if (
            space := _estimate_path_count([sequence[0].size for sequence in fixed_sequences], histogram)
        ) <= budget:
            yield list(fixed_sequences)
            budget = space / 4


def _fit_to_budget(
    instrumented: InstrumentedProgram, sequences: DomainSequences, histogram: CallCountHistogram, runs: int
) -> InputBounds | None:
    narrowest, budget = [sequence[0] for sequence in sequences], float(runs)
    for attempt in range(_ATTEMPTS):
        domains = _widen_domains(instrumented.nondet_calls, sequences, histogram, budget)
        batch = instrumented.sample_runs(_SAMPLE, domains)
        cost = batch.space * max(batch.fuel / max(batch.count, 1) / FUEL_PER_RUN, 1)
        reached_limit = "limit" in batch.endings
        if not reached_limit and cost <= runs * (_MAX_BUDGET_FACTOR if domains == narrowest else 1.3):
            if (
                attempt == 0
                and cost < runs / 4
                and _widen_domains(instrumented.nondet_calls, sequences, histogram, 4 * budget) != domains
            ):
                budget *= runs / max(cost, 1) / 2
                continue
            core = _widen_domains(
                instrumented.nondet_calls, sequences, histogram, min(budget, _CORE_RUNS * budget / runs)
            )
            return InputBounds(domains, core, max_runs=int(max(_ESTIMATE_MARGIN * runs, 2 * cost)))
        if domains == narrowest:
            break
        reached = _estimate_path_count([domain.size for domain in domains], histogram)
        budget = min(budget, reached) * (0.1 if reached_limit else max(min(runs / cost, 0.7), 1e-4))
    return None


def _add_common_string_part(
    nondet_calls: Sequence[NondetCall], requirements: Sequence[InputRequirements]
) -> list[InputRequirements]:
    """Give the string inputs one part in common, without which they would never be equal."""
    texts = [i for i, call in enumerate(nondet_calls) if call.type == "String" and not call.is_havoc]
    common = [value for i in texts for value in requirements[i].values][: len(texts) <= _MAX_MATCHED]
    return [
        requirement._replace(values=(*dict.fromkeys([*common, *requirement.values]),))
        if i in texts
        else requirement
        for i, requirement in enumerate(requirements)
    ]


def _get_domain_sequence(call: NondetCall, requirements: InputRequirements) -> list[Domain]:
    return [Domain(0, 0)] if call.assumption else build_domain_sequence(call, requirements)


def _estimate_path_count(sizes: Sequence[int], histogram: CallCountHistogram) -> float:
    """Return Knuth's estimate of the number of paths, from how often each run made each nondet call."""
    logs = [math.log(size) for size in sizes]
    paths = (
        runs * math.exp(min(sum(logs[call] * min(times, _MAX_REPEATS) for call, times in call_counts), 200))
        for call_counts, runs in histogram.items()
    )
    return sum(paths) / max(histogram.total(), 1)


def _widen_domains(
    nondet_calls: Sequence[NondetCall],
    sequences: DomainSequences,
    histogram: CallCountHistogram,
    budget: float,
) -> list[Domain]:
    """Widen the narrowest domain first, while the path count is within `budget`. Strings are widened most.

    A nondet call in a loop multiplies the paths in each iteration, so it is widened after the others.
    """
    repeated = {call for call_counts in histogram for call, times in call_counts if times > 1}

    def get_weighted_size(call: int) -> float:
        domain = sequences[call][levels[call]]
        is_expensive = call in repeated and nondet_calls[call].type != "String"
        power = (
            1.3 if nondet_calls[call].is_havoc else 0.55 if domain.max_parts else 1.6 if is_expensive else 1
        )
        return float(domain.size**power)

    levels, widening = [0] * len(sequences), list(range(len(sequences)))
    while widening := [call for call in widening if levels[call] + 1 < len(sequences[call])]:
        call = min(widening, key=get_weighted_size)
        levels[call] += 1
        if (
            _estimate_path_count(
                [sequence[level].size for sequence, level in zip(sequences, levels, strict=True)], histogram
            )
            > budget
        ):
            levels[call] -= 1
            widening.remove(call)
    return [sequence[level] for sequence, level in zip(sequences, levels, strict=True)]
