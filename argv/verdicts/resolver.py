"""Search for evidence for one program, trying the cheapest kinds first."""

from collections.abc import Iterable, Sequence

from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK
from argv.jbmc.invocation import JbmcLimits
from argv.tasks.records import VALID_ASSERT, Evidence, Input, Property
from argv.verdicts.confirmation import confirm_counterexample
from argv.verdicts.exhaustion import Exhaustion
from argv.verdicts.runs import VIOLATION, Batch
from argv.verdicts.session import Session
lazy from argv.verdicts.construction import check_construction
lazy from argv.verdicts.proof import ProofBudget, prove_properties

_SAMPLE_RUNS, _SAMPLE_FUEL = 100, 2_000_000
_SMALL_SPACE = 100_000  # exhausting this many runs costs less than a search
_ESTIMATE_MARGIN = 4
_RETRY_JDKS = (OLDEST_JDK, CURRENT_JDK)  # used if the first search's failures do not replay on every JDK
_BRIEF_UNWINDS = (8, 34)
_BRIEF_LIMITS = JbmcLimits(memory=256 << 20, clauses=200_000, conflicts=10_000, seconds=10)


class VerdictResolver:
    """`objections` holds observations that rule out `true`; `undecided_reasons` says why it
    has no evidence.
    """

    def __init__(self, program: Program, session: Session, hints: Iterable[Sequence[Input]]) -> None:
        self.verdicts: dict[Property, Evidence] = {}
        self.objections: dict[Property, str] = {}
        self.undecided_reasons: dict[Property, list[str]] = {name: [] for name in session.settings.properties}
        self._program, self._session, self._settings = program, session, session.settings
        self._hints = list(hints)

    def resolve_properties(self) -> None:
        sample = self._session.sample_runs(_SAMPLE_RUNS, total_fuel=_SAMPLE_FUEL)
        self._record_batch(sample)
        is_small_space = sample.space <= _SMALL_SPACE
        if is_small_space:
            self._try_exhaustion(sample)
        self._search_counterexamples()
        self._try_construction()
        if not is_small_space:
            self._try_exhaustion(sample)
        if self._settings.jbmc:
            self._try_jbmc()

    def _get_undecided(self) -> list[Property]:
        return [name for name in self._settings.properties if name not in self.verdicts]

    def _get_possibly_true(self) -> list[Property]:
        return [name for name in self._get_undecided() if name not in self.objections]

    def _record_batch(self, batch: Batch) -> None:
        self.objections = batch.doubts | self.objections
        self._hints += [
            run.inputs for name in self._get_undecided() for run in batch.examples.get(VIOLATION[name], ())
        ]

    def _try_exhaustion(self, sample: Batch) -> None:
        if not (names := self._get_possibly_true()):
            return
        estimated_fuel = sample.space * sample.fuel / max(sample.count, 1)
        if sample.space > _ESTIMATE_MARGIN * self._settings.max_runs:
            unfinished = dict.fromkeys(names, "too many inputs to exhaust")
        elif estimated_fuel > _ESTIMATE_MARGIN * self._settings.exhaustion_fuel:
            unfinished = dict.fromkeys(names, "too much work to exhaust")
        else:
            exhaustion = Exhaustion(self._session, names)
            self.verdicts |= exhaustion.verdicts
            self.objections |= exhaustion.objections
            unfinished = exhaustion.unfinished
            if exhaustion.failing_inputs and sample.space > _SMALL_SPACE:
                self._search_from_hints(list(exhaustion.objections), exhaustion.failing_inputs)
            self._hints += exhaustion.failing_inputs
        for name, reason in unfinished.items():
            self.undecided_reasons[name].append(reason)

    def _search_counterexamples(self) -> None:
        if not (names := self._get_undecided()):
            return
        batch = self._session.search_failures(names, hints=self._hints)
        unconfirmed = self._confirm_counterexamples(batch)
        for attempt, major in enumerate(_RETRY_JDKS, 1):
            if unconfirmed:
                seed, fuel = self._settings.seed + attempt, self._settings.search_fuel // 4
                self._confirm_counterexamples(
                    self._session.with_jdk(major).search_failures(unconfirmed, seed=seed, total_fuel=fuel)
                )
                unconfirmed = [name for name in unconfirmed if name not in self.verdicts]

    def _search_from_hints(self, names: Sequence[Property], hints: Sequence[Sequence[Input]]) -> None:
        """Run a short search that starts from the inputs in `hints`."""
        self._confirm_counterexamples(
            self._session.search_failures(names, hints=hints, total_fuel=_SAMPLE_FUEL)
        )

    def _confirm_counterexamples(self, batch: Batch) -> list[Property]:
        """Accept the counterexamples that replay, and return the properties for which none does."""
        self.objections = batch.doubts | self.objections
        for name, runs in batch.found.items():
            for run in runs:
                replay = confirm_counterexample(
                    self._session, name, run.inputs, repeat=run.outside is not None
                )
                if not isinstance(replay, str):
                    self.verdicts[name] = replay.to_evidence(run.inputs)
                    break
                self.objections[name] = f"a failure does not replay {replay}"
        return [name for name in batch.found if name not in self.verdicts]

    def _try_construction(self) -> None:
        if VALID_ASSERT in self._get_possibly_true() and not self._session.disallowed_members:
            evidence = check_construction(self._program, self._session.classes)
            if not isinstance(evidence, str):
                self._accept_unless_refuted({VALID_ASSERT: evidence})

    def _try_jbmc(self) -> None:
        brief, provable = self._settings.brief_jbmc, self._get_possibly_true()
        if not (names := provable if brief else self._get_undecided()):
            return
        budget = ProofBudget(_BRIEF_UNWINDS, _BRIEF_LIMITS) if brief else ProofBudget()
        if not provable:  # only a trace can help, which needs no deep unwinding
            budget = ProofBudget(budget.unwinds[:1])
        attempts = prove_properties(
            self._program, names, budget, sandboxed=self._settings.sandboxed, traces=not brief
        )
        if traces := {
            name: attempt.inputs for name, attempt in attempts.items() if attempt.inputs is not None
        }:
            self._search_from_hints(list(traces), list(traces.values()))
        for name, attempt in attempts.items():
            self.undecided_reasons[name] += [attempt.reason] if attempt.reason else []
        proofs = {name: attempt.proof for name, attempt in attempts.items() if attempt.proof}
        if not self._session.disallowed_members:
            self._accept_unless_refuted(proofs)

    def _accept_unless_refuted(self, evidence_by_property: dict[Property, Evidence]) -> None:
        """Accept the evidence only if a search on the oldest JDK also finds no failure."""
        if names := [name for name in self._get_possibly_true() if name in evidence_by_property]:
            fuel = min(self._settings.search_fuel // 4, _SAMPLE_FUEL)
            self._confirm_counterexamples(
                self._session.with_allow_list().with_jdk(OLDEST_JDK).search_failures(names, total_fuel=fuel)
            )
        self.verdicts |= {
            name: evidence_by_property[name]
            for name in self._get_possibly_true()
            if name in evidence_by_property
        }
