"""Bounds that turn a frequent violation of an author's statement into an acceptable unsafe task."""

from collections.abc import Sequence
from functools import cache

from argv.bounds.fitting import InputBounds
from argv.java.nondet_calls import Domain, find_nondet_calls
from argv.oracles.context import ProgramContext
from argv.oracles.evaluation import CandidateEvaluation, build_check_edits
from argv.verdicts.engine import CheckCounts

_MAX_TESTED_INPUTS = 2  # the last ones, which are the arguments of the harness's call
_MAX_TESTED_PARTS = 60
_MAX_FAILING_PARTS = 4
_MAX_PASSING_PARTS = 19
_RUNS_PER_PART = 24
_PADDING_PARTS = tuple("bcdefghijklmnopqrstuvwxy")


def find_rarely_failing_bounds(
    context: ProgramContext, evaluation: CandidateEvaluation
) -> InputBounds | None:
    """Return bounds under which a statement that often fails does so rarely, or None if none are found.

    They confine one string input to many parts that satisfy the statement and one that violates it.
    """
    domains, calls = context.profile.bounds.domains, find_nondet_calls(context.root)
    indices = [i for i, call in enumerate(calls) if call.type == "String" and not call.is_havoc]
    widest_domains = [*context.profile.profiling_domains, Domain(points=_PADDING_PARTS)]
    program = context.instrument_program(
        lambda omitted_keys: build_check_edits([evaluation.candidate], omitted_keys), widest_domains
    )

    def count_checks(index: int, parts: Sequence[str]) -> CheckCounts:
        part_domains = _replace_domain(domains, index, Domain(points=tuple(parts), max_parts=2))
        batch = program.sample_runs(_RUNS_PER_PART * len(parts), part_domains, probe_level=2)
        return batch.tallies.get(0, CheckCounts(0, 0))

    @cache
    def is_passing(index: int, part: str) -> bool:
        counts = count_checks(index, [part, _PADDING_PARTS[0]])
        return counts.reached > 0 and not counts.failed

    for index in indices[-_MAX_TESTED_INPUTS:]:
        points = dict.fromkeys(map(str, (*widest_domains[index].points, *_PADDING_PARTS)))
        parts = sorted(points, key=len)[:_MAX_TESTED_PARTS]
        passing = [part for part in parts if is_passing(index, part)]
        passing = passing[:_MAX_PASSING_PARTS]
        for part in [part for part in parts if passing and not is_passing(index, part)][:_MAX_FAILING_PARTS]:
            middle = len(passing) // 2  # sampling favors the ends of a range
            domain = Domain(points=(*passing[:middle], part, *passing[middle:]), max_parts=2)
            counts = count_checks(index, list(map(str, domain.points)))
            if 0 < counts.failed <= context.settings.max_failure_rate * counts.reached:
                narrowed_domains = _replace_domain(domains, index, domain)
                return InputBounds(narrowed_domains, narrowed_domains, max_runs=0)
    return None


def _replace_domain(domains: Sequence[Domain], index: int, domain: Domain) -> list[Domain]:
    return [*domains[:index], domain, *domains[index + 1 :]]
