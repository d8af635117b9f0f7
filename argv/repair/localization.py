"""Fault localization: by MaxSAT where JBMC is sound, and otherwise by execution."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import Literal, NamedTuple

from argv.core.outcome import Skipped
from argv.jbmc.installation import find_jbmc
from argv.jbmc.screen import find_soundness_violation
from argv.mutation.grammar import PatchCandidate
from argv.mutation.input_suite import InputSuite, collect_input_suite
from argv.mutation.sites import MutationSite, SiteIndex
from argv.repair import DEFAULT_PATCH_BUDGET
from argv.repair.angelic import FailureTraces
from argv.repair.cegis import PatchFilter
from argv.repair.formula import build_formula, build_relaxed_program
from argv.repair.maxsat import find_minimum_diagnoses
from argv.tasks.records import Input, TaskRecord
from argv.variants.derivation import get_counterexamples
from argv.verdicts.engine import EngineSettings, Session, create_session

type LocalizationMethod = Literal["maxsat", "execution"]

_MAX_FORMULAS, _MAX_UNWIND = 3, 12
_MAX_ANGELIC_INPUTS = 4
_MAX_WITNESSES = 5
_MAX_PAIRED_SITES = 40


class Diagnosis(NamedTuple):
    """Sites that together explain every failing input. `witness` is a patch that fixes all those inputs."""

    sites: tuple[MutationSite, ...]
    witness: PatchCandidate | None = None

    @property
    def lines(self) -> tuple[tuple[str, int], ...]:
        if self.witness:
            return ((self.witness.site.file, self.witness.line),)
        return tuple(dict.fromkeys((site.file, site.line) for site in self.sites))


class FaultLocalizer:
    """A task with a violation, and the cached analyses of it."""

    def __init__(self, layout: SiteIndex, session: Session, suite: InputSuite, budget: int) -> None:
        self.layout, self.suite, self._session, self._budget = layout, suite, session, budget
        scores = suite.compute_suspiciousness(self.layout.sites)
        self.mutable_sites = {site: score for site, score in scores.items() if not site.in_harness}
        self.suspects = self.mutable_sites or scores  # if all code is in `main`, its lines are the suspects

    @cached_property
    def patch_filter(self) -> PatchFilter:
        return PatchFilter(self.layout, self.suite, self.suspects, self._budget, self._session.settings)

    @cached_property
    def _traces(self) -> FailureTraces:
        return FailureTraces(self.layout, self.suite, self._session.settings)

    def find_diagnoses(self) -> tuple[LocalizationMethod, list[Diagnosis]]:
        """Return the minimum sets of sites whose relaxation fixes the failing inputs,
        most suspicious first.
        """
        maxsat_diagnoses = self._localize_by_maxsat() if self.suspects else None
        diagnoses = self._localize_by_execution() if maxsat_diagnoses is None else maxsat_diagnoses
        ordered = sorted(diagnoses, key=lambda sites: [(-self.suspects[site], site.number) for site in sites])
        return "execution" if maxsat_diagnoses is None else "maxsat", [Diagnosis(sites) for sites in ordered]

    def rank_diagnoses(self, candidates: list[Diagnosis]) -> list[Diagnosis]:
        """Order `candidates` so that sites with a small working patch come first."""
        patched = [
            Diagnosis((v.site,), v) for v in islice(self.patch_filter.iter_witnesses(), _MAX_WITNESSES)
        ]
        rest = [
            other for other in candidates if other.sites not in {diagnosis.sites for diagnosis in patched}
        ]
        by_lines: dict[tuple[tuple[str, int], ...], Diagnosis] = {}
        for diagnosis in (*patched, *rest):
            by_lines.setdefault(diagnosis.lines, diagnosis)
        return list(by_lines.values())

    def _localize_by_execution(self) -> list[tuple[MutationSite, ...]]:
        inputs = range(min(len(self.suite.failing), _MAX_ANGELIC_INPUTS))
        sites_per_input = [
            angelic_sites
            for n in inputs
            if (angelic_sites := self._traces.find_angelic_sites(list(self.suspects), n))
        ]
        sites = [
            site for site in self.suspects if any(site in angelic_sites for angelic_sites in sites_per_input)
        ]
        for size, pool in ((1, sites), (2, sites[:_MAX_PAIRED_SITES])):
            if hitting_sets := [
                s
                for s in combinations(pool, size)
                if all(angelic_sites.intersection(s) for angelic_sites in sites_per_input)
            ]:
                return hitting_sets
        return []

    def _localize_by_maxsat(self) -> list[tuple[MutationSite, ...]] | None:
        settings = self._session.settings
        jbmc = find_jbmc() if settings.jbmc else None
        if jbmc is None or not self._can_encode_as_formula():
            return None
        points = {n: point for n, point in self._traces.points.items() if point.site in self.suspects}
        by_number = {point.site.number: point.site for point in points.values()}
        relaxed_program, formulas = build_relaxed_program(self.layout, points), []
        for index, run in enumerate(self.suite.failing[:_MAX_FORMULAS]):
            if (unwind := self._traces.get_max_visit_count(index) + 2) > _MAX_UNWIND:
                continue
            if (
                formula := build_formula(
                    relaxed_program, list(by_number), run.inputs, unwind, jbmc, settings.sandboxed
                )
            ) is None:
                break
            formulas.append(formula)
        diagnoses = find_minimum_diagnoses(formulas, list(by_number)) if formulas else None
        return (
            None
            if diagnoses is None
            else [tuple(by_number[number] for number in sites) for sites in diagnoses]
        )

    def _can_encode_as_formula(self) -> bool:
        """A formula has no string constraints, and only `assert` can be turned into an assumption."""
        has_string_input = any(
            input_value.type == "String" for run in self.suite.failing for input_value in run.inputs
        )
        uses_assertion_error = any("AssertionError" in text for text in self.layout.program.files.values())
        return not (
            has_string_input or uses_assertion_error or find_soundness_violation(self._session.classes)
        )


def create_localizer(
    task: TaskRecord,
    settings: EngineSettings,
    budget: int = DEFAULT_PATCH_BUDGET,
    hints: Iterable[Sequence[Input]] = (),
    protected_classes: Collection[str] = (),
) -> FaultLocalizer | Skipped:
    """Search for a violation and return its localizer. `budget` limits the number of patch candidates."""
    session = create_session(task.program, settings)
    suite = collect_input_suite(session, settings.properties, [*hints, *get_counterexamples(task)])
    if suite is None:
        return Skipped("no violation found")
    return FaultLocalizer(SiteIndex(task, protected_classes), session, suite, budget)
