"""Which values each input needs so that the conditions of the original code go both ways."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from argv.bounds.domains import InputRequirements
from argv.java.nondet_calls import Domain, Value
from argv.java.program import MAIN
from argv.mutation.instrumented_program import RUN_FUEL, InstrumentedProgram, decode_nondet_choices
from argv.verdicts.engine import Ending

_RUNS = 500
_MAX_ROUNDS = 24
_MIN_SAMPLE_SIZE = 5  # runs
_MAX_LIMIT = 100
# entries for accepted values, and the stride at which the other values are kept
_ACCEPTED_VALUE_COUNT, _OTHER_VALUE_STRIDE = 120, 7


class ProfiledRun(NamedTuple):
    """One profiling run."""

    ending: Ending
    fuel: int
    edges: frozenset[int]
    lines: tuple[int, ...]
    values: tuple[tuple[int, Value], ...]  # keyed by the index of their nondet call
    strings: tuple[tuple[int, str], ...]  # whole, where `values` has their parts
    counts: Counter[int]  # how often each nondet call was made

    @property
    def is_complete(self) -> bool:
        return self.ending in ("ok", "assertion")


def sample_profiled_runs(instrumented: InstrumentedProgram, domains: Sequence[Domain]) -> list[ProfiledRun]:
    conditions = instrumented.build_conditions(domains, coverage=True)
    profiled_runs = []
    for run in instrumented.session.sample_runs(
        _RUNS, conditions, keep_runs=True, total_fuel=_RUNS * RUN_FUEL // 4
    ).runs:
        if run.ending != "assume":
            choices = decode_nondet_choices(run)
            values = dict.fromkeys(
                (call_index, domains[call_index].get_value(index))
                for call_index, index in choices
                if index >= 0
            )
            counts = Counter(
                call_index
                for call_index, index in choices
                if index < 0 or domains[call_index].max_parts is None
            )
            lines = run.lines.get(MAIN, ())
            edges, strings = frozenset(run.edges), tuple(_join_string_parts(choices, domains))
            profiled_runs.append(
                ProfiledRun(run.ending, run.fuel, edges, lines, tuple(values), strings, counts)
            )
    return profiled_runs


def _join_string_parts(
    choices: Sequence[tuple[int, int]], domains: Sequence[Domain]
) -> list[tuple[int, str]]:
    strings = []
    for call_index, index in choices:
        if index < 0:
            strings.append((call_index, ""))
        elif domains[call_index].max_parts is not None:
            strings[-1] = (call_index, f"{strings[-1][1]}{domains[call_index].get_value(index)}")
    return strings


def focus_domains(domains: Sequence[Domain], profiled_runs: Sequence[ProfiledRun]) -> list[Domain]:
    """Return domains of mostly the values of completed runs, for a program that rejects nearly all others."""
    accepted: list[list[Value]] = [[] for _ in domains]
    for profiled_run in (profiled_run for profiled_run in profiled_runs if profiled_run.is_complete):
        for call_index, value in (
            *(pair for pair in profiled_run.values if not isinstance(pair[1], str)),
            *profiled_run.strings,
        ):
            accepted[call_index] += [value] * (value != "")
    return [
        Domain(
            points=(*islice(cycle(values), _ACCEPTED_VALUE_COUNT), *old.points[::_OTHER_VALUE_STRIDE]),
            max_parts=old.max_parts and 1,
        )
        if values and old.points
        else old
        for old, values in zip(domains, accepted, strict=True)
    ]


def derive_requirements(profiled_runs: Sequence[ProfiledRun], call_count: int) -> list[InputRequirements]:
    covering = _select_covering_values(
        [profiled_run for profiled_run in profiled_runs if profiled_run.ending not in ("limit", "outside")]
    )
    numbers: list[list[tuple[float, ProfiledRun]]] = [[] for _ in range(call_count)]
    for profiled_run in profiled_runs:
        for call_index, value in profiled_run.values:
            if not isinstance(value, str):
                numbers[call_index].append((value, profiled_run))
    return [
        InputRequirements(
            tuple(v for d, v in covering if d == call_index),
            _find_lower_limit(observations),
            _find_upper_limit(observations),
            _is_costly(observations),
        )
        for call_index, observations in enumerate(numbers)
    ]


def _select_covering_values(profiled_runs: Sequence[ProfiledRun]) -> list[tuple[int, Value]]:
    """Greedily select the values of the runs that add the most branches with the fewest and
    simplest values.
    """
    chosen: dict[tuple[int, Value], None] = {}
    covered: set[int] = set()

    def compute_gain(profiled_run: ProfiledRun) -> float:
        cost = sum(_get_value_cost(value[1]) for value in profiled_run.values if value not in chosen)
        return math.sqrt(len(profiled_run.edges - covered)) / (0.2 + cost)

    for _ in range(_MAX_ROUNDS):
        if not (
            profiled_runs := [
                profiled_run for profiled_run in profiled_runs if not profiled_run.edges <= covered
            ]
        ):
            break
        best = max(profiled_runs, key=compute_gain)
        chosen |= dict.fromkeys(best.values)
        covered |= best.edges
    return list(chosen)


def _get_value_cost(value: Value) -> float:
    if isinstance(value, str):
        return 1 + len(value) / 8
    return 0.05 if value in (0, 1) else 0.3 if value in (-1, 2, 3) else 1 if abs(value) < 1000 else 3


def _compute_fraction(
    observations: Sequence[tuple[float, ProfiledRun]],
    includes_value: Callable[[float], bool],
    matches_run: Callable[[ProfiledRun], bool],
) -> float:
    outcomes = [matches_run(profiled_run) for value, profiled_run in observations if includes_value(value)]
    return sum(outcomes) / len(outcomes) if len(outcomes) >= _MIN_SAMPLE_SIZE else 0.0


def _find_lower_limit(observations: Sequence[tuple[float, ProfiledRun]]) -> int | None:
    def causes_nontermination(includes_value: Callable[[float], bool]) -> bool:
        def reached_limit(profiled_run: ProfiledRun) -> bool:
            return profiled_run.ending == "limit"

        return _compute_fraction(observations, includes_value, reached_limit) > 0.15 + 2 * _compute_fraction(
            observations, lambda v: 0 < v <= 10, reached_limit
        )

    if causes_nontermination(lambda value: value == 0):
        return 1
    if causes_nontermination(lambda value: -10 <= value < 0):
        return 0
    minimum = _find_minimum_accepted(observations)
    return None if minimum is None else minimum - 1


def _find_upper_limit(observations: Sequence[tuple[float, ProfiledRun]]) -> int | None:
    minimum = _find_minimum_accepted([(-value, profiled_run) for value, profiled_run in observations])
    return None if minimum is None or minimum > 0 else 1 - minimum


def _find_minimum_accepted(observations: Sequence[tuple[float, ProfiledRun]]) -> int | None:
    """Return a small value below which all runs threw, if they are too many for chance."""
    accepted = [
        value for value, profiled_run in observations if profiled_run.is_complete and not math.isnan(value)
    ]
    if not accepted or abs(minimum := min(accepted)) > _MAX_LIMIT:
        return None
    below = sum(value < minimum for value, _ in observations)
    return (
        math.floor(minimum)
        if below * len(accepted) / (len(observations) - below) >= _MIN_SAMPLE_SIZE
        else None
    )


def _is_costly(observations: Sequence[tuple[float, ProfiledRun]]) -> bool:
    small = sorted(profiled_run.fuel for value, profiled_run in observations if abs(value) <= 10)
    typical_fuel = small[len(small) * 3 // 4] if small else 0

    def is_slow(profiled_run: ProfiledRun) -> bool:
        """Throwing costs fuel too, but an input that throws is worth keeping."""
        return profiled_run.ending == "limit" or (
            profiled_run.ending != "exception" and profiled_run.fuel > 4 * typical_fuel + 200
        )

    return (
        _compute_fraction(observations, lambda v: v >= 300, is_slow) > 0.25
        or _compute_fraction(observations, lambda v: v <= -300, is_slow) > 0.25
    )
