"""The failing and passing inputs for fault localization and repair."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from argv.java.syntax import find_enclosing
from argv.mutation.sites import MutationSite
from argv.tasks.records import VALID_ASSERT, Input, Property
from argv.verdicts.engine import Conditions, Run, Session, Trial
from argv.verdicts.runs import VIOLATION

_SAMPLE_COUNT, _MAX_FAILING, _MAX_PASSING = 400, 8, 80
_SAMPLE_FUEL = 2_000_000
_EXTRA_FUEL, _FUEL_FACTOR = 5_000, 10


class InputSuite(NamedTuple):
    """Runs of the unmodified task. `failing` starts with the runs that the search has shrunk."""

    property: Property
    failing: list[Run]
    passing: list[Run]

    def build_conditions(self) -> Conditions:
        """Return conditions with a fuel limit for mutants, many of which do not terminate."""
        max_fuel = max(run.fuel for run in (*self.failing, *self.passing))
        return Conditions(fuel=_FUEL_FACTOR * max_fuel + _EXTRA_FUEL)

    def is_passing(self, run: Run) -> bool:
        return satisfies_property(run, self.property) and run.ending == "ok"

    def compute_suspiciousness(self, sites: Iterable[MutationSite]) -> dict[MutationSite, float]:
        """Return the Ochiai score of each site that a failing input reaches, highest first."""
        scores = {}
        for site in sites:
            if failed := sum(_covers_site(run, site) for run in self.failing):
                passed = sum(_covers_site(run, site) for run in self.passing)
                scores[site] = failed / math.sqrt(len(self.failing) * (failed + passed))
        return dict(sorted(scores.items(), key=lambda score: -score[1]))


def get_covered_lines(run: Run, path: str) -> list[int]:
    """Return the lines of `path` that `run` executed. The JVM may report the file in another directory."""
    name = path.rpartition("/")[2]
    return [line for file, lines in run.lines.items() if file.rpartition("/")[2] == name for line in lines]


def _covers_site(run: Run, site: MutationSite) -> bool:
    """Return whether `run` covers `site`. Constants always count: javac inlines them, so their lines never
    run.
    """
    lines = get_covered_lines(run, site.file)
    is_constant = (
        site.is_final and site.node.type.endswith("_literal") and not find_enclosing(site.node, "block")
    )
    return is_constant or any(site.line <= line <= site.node.end_point[0] + 1 for line in lines)


def violates_property(run: Run, property: Property) -> bool:
    return run.ending == VIOLATION[property]


def satisfies_property(run: Run, property: Property) -> bool:
    """Return whether `run` terminated by itself and satisfied `property`."""
    terminated = run.ending in ("ok", "assertion", "exception", "other")
    return (
        terminated
        and not violates_property(run, property)
        and not (property == VALID_ASSERT and run.assertion_failed)
    )


def collect_input_suite(
    session: Session, properties: Sequence[Property], hints: Iterable[Sequence[Input]]
) -> InputSuite | None:
    """Return a suite for the first of `properties` for which a search finds a failure, or None."""
    failures = session.search_failures(properties, hints=hints).found
    property = next((property for property in properties if failures.get(property)), None)
    if property is None:
        return None
    conditions = Conditions(coverage=True)
    sampled = session.sample_runs(
        _SAMPLE_COUNT, conditions, uniform=False, keep_runs=True, total_fuel=_SAMPLE_FUEL
    )
    shrunk = session.run_many([Trial(run.inputs) for run in failures[property]], conditions).runs
    failing = [
        *shrunk,
        *_prioritize_distinct_paths([run for run in sampled.runs if violates_property(run, property)]),
    ]
    passing = _prioritize_distinct_paths([run for run in sampled.runs if satisfies_property(run, property)])
    return InputSuite(
        property,
        _deduplicate_by_inputs(failing)[:_MAX_FAILING],
        _deduplicate_by_inputs(passing)[:_MAX_PASSING],
    )


def _prioritize_distinct_paths(runs: list[Run]) -> list[Run]:
    """Return `runs`, preceded by the shortest run of each path."""
    shortest_by_path: dict[tuple[int, ...], Run] = {}
    for run in sorted(runs, key=lambda run: run.fuel):
        shortest_by_path.setdefault(run.edges, run)
    return [*shortest_by_path.values(), *runs]


def _deduplicate_by_inputs(runs: list[Run]) -> list[Run]:
    return list({run.inputs: run for run in runs}.values())
