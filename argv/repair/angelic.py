"""Angelic fault localization, as in Leon: can an arbitrary value at one site make a failing input pass?"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from argv.java.syntax import find_nodes, get_text
from argv.mutation.input_suite import InputSuite
from argv.mutation.instrumented_copies import apply_file_edits, compile_valid_items, with_choice
from argv.mutation.sites import MutationSite, SiteIndex
from argv.repair.choice_points import find_choice_points, wrap_choice_points
from argv.tasks.records import Input
from argv.verdicts.engine import EngineSettings, Run, Session, Trial

_OTHER, _BOOLEAN, _INTEGER, _REAL, _KIND_COUNT = range(5)  # as in Choice.java
_EVERY_VISIT = -1
_MAX_VALUES, _MAX_STEPS, _MAX_FLIPPED_VISITS, _MAX_POINTS = 16, 6, 6, 150

# For Choice's settings 1 to 3: the visits to change, a factor and a summand.
type _Choice = tuple[int, int, float]


class _Visits(NamedTuple):
    kind: int
    values: list[float]


type _Trace = dict[int, _Visits]  # by point, in order of first visit


class FailureTraces:
    """The values that each failing input of a suite produces at every site."""

    def __init__(self, layout: SiteIndex, suite: InputSuite, settings: EngineSettings) -> None:
        self._layout, self._suite = layout, suite
        self.points, _, classes = compile_valid_items(
            [point for site in layout.sites for point in find_choice_points(site, layout)],
            lambda active_points: with_choice(
                apply_file_edits(
                    layout.program, wrap_choice_points(active_points, lambda number, _: str(number))
                )
            ),
        )
        self._session = Session(classes, settings)
        trials = [Trial(run.inputs) for run in suite.failing]
        self._failing_traces = [
            _decode_trace(run) for run in self._session.run_many(trials, suite.build_conditions()).runs
        ]

    def get_max_visit_count(self, index: int) -> int:
        """Return the highest visit count of any point for the failing input at `index`."""
        return max((len(visits.values) for visits in self._failing_traces[index].values()), default=0)

    def find_angelic_sites(self, suspects: list[MutationSite], index: int) -> set[MutationSite]:
        """Return the `suspects` at which some choice makes the failing input at `index` pass."""
        trace, inputs = self._failing_traces[index], self._suite.failing[index].inputs
        values, rank = (
            self._collect_likely_values(trace, inputs),
            {site: position for position, site in enumerate(suspects)},
        )
        point_numbers = sorted(
            (n for n in trace if self.points[n].site in rank), key=lambda n: rank[self.points[n].site]
        )
        experiments = [
            (n, choice) for n in point_numbers[:_MAX_POINTS] for choice in _generate_choices(trace[n], values)
        ]
        trials = [Trial(inputs, (n, *_encode_choice(choice, trace[n].kind))) for n, choice in experiments]
        runs = self._session.run_many(trials, self._suite.build_conditions()).runs if trials else ()
        return {
            self.points[n].site
            for (n, _), run in zip(experiments, runs, strict=True)
            if self._suite.is_passing(run)
        }

    def _collect_likely_values(self, trace: _Trace, inputs: tuple[Input, ...]) -> list[float]:
        """Return candidate values: the assertions' constants, `inputs`, and the last computed values."""
        literals = (n for _, a in self._layout.assertions for n in find_nodes(a, "decimal_integer_literal"))
        constants = [float(get_text(literal).rstrip("lL")) for literal in literals][: _MAX_VALUES // 3]
        input_values = [float(i.value) for i in inputs if i.type not in ("boolean", "String")][
            : _MAX_VALUES // 4
        ]
        computed_values = [
            visits.values[-1] for visits in reversed(trace.values()) if visits.kind >= _INTEGER
        ]
        return list(
            dict.fromkeys(v for v in (0.0, 1.0, -1.0, *constants, *input_values, *computed_values) if v == v)
        )[:_MAX_VALUES]


def _decode_trace(run: Run) -> _Trace:
    values: dict[int, list[float]] = defaultdict(list)
    for key, value in run.decode_notes():
        values[key].append(value)
    return {
        key // _KIND_COUNT: _Visits(key % _KIND_COUNT, observed_values)
        for key, observed_values in values.items()
    }


def _generate_choices(visits: _Visits, values: list[float]) -> Iterator[_Choice]:
    count = len(visits.values)
    if visits.kind == _BOOLEAN:
        bits = sorted({1 << n for n in (*range(min(count, _MAX_FLIPPED_VISITS)), count - 1, count)})
        masks = [*bits, *map(sum, combinations(bits, 2)), _EVERY_VISIT] if count > 1 else [1, _EVERY_VISIT]
        yield from ((mask, 1, 1) for mask in masks)
        yield from ((_EVERY_VISIT, 0, constant) for constant in (0, 1) if count > 1)
    elif visits.kind != _OTHER:
        values = [value for value in values if visits.kind == _REAL or abs(value) < 2**63]
        steps = list(dict.fromkeys(abs(value) for value in (2, *values) if value))[:_MAX_STEPS]
        for mask in (_EVERY_VISIT, 1 << count - 1) if count > 1 else (_EVERY_VISIT,):
            yield from ((mask, 1, sign * step) for step in steps for sign in (1, -1))
            yield mask, -1, 0
            yield from ((mask, 0, value) for value in values)


def _encode_choice(choice: _Choice, kind: int) -> tuple[int, int, int]:
    mask, factor, summand = choice
    return mask, factor, struct.unpack("q", struct.pack("d", summand))[0] if kind == _REAL else int(summand)
