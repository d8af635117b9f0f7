"""CEGIS: filter patch candidates by the known inputs, check a survivor, add its counterexample, repeat."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from argv.mutation.grammar import PatchCandidate, generate_patch_candidates
from argv.mutation.input_suite import InputSuite, satisfies_property
from argv.mutation.schemata import Schemata
from argv.mutation.sites import MutationSite, SiteIndex
from argv.tasks.records import Input
from argv.verdicts.engine import EngineSettings, Run, Trial

_CHECK_FUEL = 400_000
_MAX_CHECKS = 30
_INITIAL_PASSING_COUNT = 8


class PatchFilter:
    """The patch candidates of the suspects that no input has ruled out yet, most plausible first."""

    def __init__(
        self,
        layout: SiteIndex,
        suite: InputSuite,
        suspects: Mapping[MutationSite, float],
        budget: int,
        settings: EngineSettings,
    ) -> None:
        candidates = [patch for site in suspects for patch in generate_patch_candidates(site, layout)]
        within_budget = sorted(candidates, key=lambda patch: patch.cost)[:budget]
        self._schemata = Schemata(layout, within_budget, settings)
        self._suite, self._suspects, self._conditions = suite, suspects, suite.build_conditions()
        self.candidate_count = len(self._schemata.patches)
        self._runs: dict[int, list[Run]] = {number: [] for number in self._schemata.patches}
        self._confirmed: dict[int, bool] = {}
        self.counterexamples: list[tuple[Input, ...]] = []
        self._baseline_runs = self._run_tests([0], [*suite.failing, *suite.passing])[0]
        self._filter_candidates()

    def iter_repairs(self) -> Iterator[PatchCandidate]:
        """Yield the survivors that cause no new exception. `add_counterexample` may be called meanwhile."""
        return self._iter_survivors(self._is_repair)

    def iter_witnesses(self) -> Iterator[PatchCandidate]:
        """Yield the best survivor of each line. One that is not a repair may still locate the fault."""
        lines: set[tuple[str, int]] = set()

        def is_new(number: int) -> bool:
            patch = self._schemata.patches[number]
            return (patch.site.file, patch.line) not in lines

        for patch in self._iter_survivors(is_new):
            lines.add((patch.site.file, patch.line))
            yield patch

    def _iter_survivors(self, predicate: Callable[[int], bool]) -> Iterator[PatchCandidate]:
        """Yield each candidate that satisfies `predicate` and for which a short search finds no failure."""
        check_count = 0
        for number in list(self._runs):
            if number not in self._runs or not predicate(number):
                continue
            if number not in self._confirmed:
                if (check_count := check_count + 1) > _MAX_CHECKS:
                    return
                self._confirmed[number] = self._check_candidate(number)
            if self._confirmed[number]:
                yield self._schemata.patches[number]

    def add_counterexample(self, inputs: tuple[Input, ...]) -> None:
        """Discard the candidates that fail on the counterexample `inputs`."""
        self.counterexamples.append(inputs)
        for number, (run,) in self._run_tests(list(self._runs), [Run("assertion", inputs, 0)]).items():
            if not satisfies_property(run, self._suite.property) and run.ending != "assume":
                del self._runs[number]

    def find_best_partial_patch(self) -> PatchCandidate | None:
        """Return the candidate that fixes the most failing inputs and changes no passing run."""
        failing = self._run_tests(list(self._schemata.patches), self._suite.failing)
        fixed_counts = {number: sum(map(self._suite.is_passing, runs)) for number, runs in failing.items()}
        partial_fixes = sorted((n for n in fixed_counts if fixed_counts[n]), key=lambda n: -fixed_counts[n])[
            :_MAX_CHECKS
        ]
        for number, runs in self._run_tests(partial_fixes, self._suite.passing).items():
            if list(map(_get_behavior, runs)) == list(
                map(_get_behavior, self._baseline_runs[len(self._suite.failing) :])
            ):
                return self._schemata.patches[number]
        return None

    def _run_tests(self, numbers: Sequence[int], tests: Sequence[Run]) -> dict[int, list[Run]]:
        settings = [self._schemata.get_patch_settings(number) if number else () for number in numbers]
        trials = [Trial(test.inputs, setting) for setting in settings for test in tests]
        runs = iter(self._schemata.session.run_many(trials, self._conditions).runs if trials else ())
        return {number: [next(runs) for _ in tests] for number in numbers}

    def _filter_candidates(self) -> None:
        """Run the tests in stages: the first input eliminates most candidates, so later ones run on few."""
        failing, passing = self._suite.failing, self._suite.passing
        for tests in (
            failing[:1],
            failing[1:],
            passing[:_INITIAL_PASSING_COUNT],
            passing[_INITIAL_PASSING_COUNT:],
        ):
            for number, runs in self._run_tests(list(self._runs), tests).items():
                self._runs[number] += runs
                if not all(map(self._preserves_property, tests, runs, strict=False)):
                    del self._runs[number]
        reached = get_reached_assertions(self._baseline_runs)
        survivors = (number for number, runs in self._runs.items() if get_reached_assertions(runs) >= reached)
        self._runs = {number: self._runs[number] for number in sorted(survivors, key=self._compute_sort_key)}

    def _preserves_property(self, before: Run, after: Run) -> bool:
        return satisfies_property(before if after.ending == "assume" else after, self._suite.property)

    def _is_repair(self, number: int) -> bool:
        """Return whether each run ends normally, as it did before, or with an explicitly thrown exception."""
        return all(
            after.ending in ("ok", "assume")
            or (after.ending, after.detail) == (before.ending, before.detail)
            or self._schemata.is_explicit_throw(after)
            for before, after in zip(self._baseline_runs, self._runs[number], strict=True)
        )

    def _compute_sort_key(self, number: int) -> tuple[int, int, float, int]:
        patch, pairs = (
            self._schemata.patches[number],
            zip(self._baseline_runs, self._runs[number], strict=True),
        )
        lost_assertion_count = sum(
            not get_reached_assertions([after]) >= get_reached_assertions([before]) for before, after in pairs
        )
        return (
            patch.cost + (not self._is_repair(number)),
            lost_assertion_count,
            -self._suspects[patch.site],
            number,
        )

    def _check_candidate(self, number: int) -> bool:
        conditions = replace(self._conditions, settings=self._schemata.get_patch_settings(number), fuel=None)
        property = self._suite.property
        failures = self._schemata.session.search_failures(
            [property], conditions, total_fuel=_CHECK_FUEL
        ).found.get(property)
        if failures:
            self.add_counterexample(failures[0].inputs)
        return not failures


def get_reached_assertions(runs: Sequence[Run]) -> set[int]:
    return {number for run in runs for number, _ in run.decode_notes()}


def _get_behavior(run: Run) -> tuple[str, bytes]:
    return run.ending, run.notes
