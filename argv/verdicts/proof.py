"""Proofs by JBMC, for programs that pass the soundness screen, and its traces for any program."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.jbmc.installation import Jbmc, find_jbmc, get_jbmc_version
from argv.jbmc.invocation import DEFAULT_LIMITS, JbmcLimits, check_property
from argv.jbmc.output_parser import JbmcResult
from argv.jbmc.screen import TESTED_JBMC, find_soundness_violation, prepare_classes_for_proof
from argv.tasks.records import NO_RUNTIME_EXCEPTION, PROPERTIES, Evidence, Input, Property

prover_version = get_jbmc_version


class ProofBudget(Struct, frozen=True):
    """The depths to which loops and recursion are unwound, in turn, and the limits of each run of JBMC."""

    unwinds: tuple[int, ...] = (8, 34, 130)
    limits: JbmcLimits = DEFAULT_LIMITS


class ProofAttempt(Struct, frozen=True):
    """A proof, or the `reason` why there is none.

    `inputs` fail in JBMC's model; they are a counterexample only after a replay.
    """

    proof: Evidence | None = None
    inputs: tuple[Input, ...] | None = None
    reason: str = ""


def prove_properties(
    program: Program,
    properties: Iterable[Property] = PROPERTIES,
    budget: ProofBudget = ProofBudget(),  # noqa: B008 (frozen)
    *,
    sandboxed: bool = True,
    traces: bool = True,
) -> dict[Property, ProofAttempt]:
    """Run JBMC, if installed, on each property. Without `traces`, run it only where a proof is possible.

    A proof of valid-assert covers failures that are caught, and one of no-runtime-exception holds with
    assertions on and off.
    """
    if (jbmc := find_jbmc()) is None:
        return dict.fromkeys(properties, ProofAttempt(reason="JBMC is not installed"))
    classes, errors, _ = compile_program(program)
    if errors:
        return dict.fromkeys(properties, ProofAttempt(reason=f"it does not compile: {errors[0]}"))
    prover = _Prover(jbmc, budget, sandboxed)
    if (rejection_reason := _find_rejection_reason(jbmc, classes)) is None:
        return {property: prover.attempt_proof(classes, property) for property in properties}
    return {
        p: ProofAttempt(
            inputs=prover.find_trace_inputs(classes, p) if traces else None, reason=rejection_reason
        )
        for p in properties
    }


def _find_rejection_reason(jbmc: Jbmc, classes: Mapping[str, bytes]) -> str | None:
    if jbmc.version != TESTED_JBMC:
        return f"proofs need JBMC {TESTED_JBMC}, not {jbmc.version}"
    violation = find_soundness_violation(classes)
    return violation and f"JBMC cannot be trusted on it: {violation}"


class _Prover(Struct, frozen=True):
    jbmc: Jbmc
    budget: ProofBudget
    sandboxed: bool

    def attempt_proof(self, classes: Mapping[str, bytes], property: Property) -> ProofAttempt:
        assertions_on = prepare_classes_for_proof(classes)
        assertions_off = (
            prepare_classes_for_proof(classes, assertions=False)
            if property == NO_RUNTIME_EXCEPTION
            else assertions_on
        )
        max_depth = 0
        for variant in (
            [assertions_on] if assertions_on == assertions_off else [assertions_on, assertions_off]
        ):
            max_depth, result = self._check_increasing_depths(variant, property, max_depth)
            if result.outcome == "violation":
                return ProofAttempt(inputs=result.inputs, reason="JBMC finds a violation")
            if result.outcome != "success":
                reason = result.reason or f"a loop or a recursion goes deeper than {max_depth}"
                return ProofAttempt(
                    inputs=self.find_trace_inputs(assertions_on, property)
                    if max_depth > self.budget.unwinds[0]
                    else None,
                    reason=reason,
                )
        return ProofAttempt(Evidence(True, "proof", unwind=max_depth))

    def _check_increasing_depths(
        self, classes: Mapping[str, bytes], property: Property, min_depth: int
    ) -> tuple[int, JbmcResult]:
        for unwind in (depth for depth in self.budget.unwinds if depth >= min_depth):
            result = self._check_property(classes, property, unwind, complete=True)
            if result.outcome != "unwinding":
                break
        return unwind, result

    def find_trace_inputs(self, classes: Mapping[str, bytes], property: Property) -> tuple[Input, ...] | None:
        return self._check_property(classes, property, self.budget.unwinds[0], complete=False).inputs

    def _check_property(
        self, classes: Mapping[str, bytes], property: Property, unwind: int, complete: bool
    ) -> JbmcResult:
        limits = self.budget.limits
        return check_property(
            self.jbmc, classes, property, unwind, complete=complete, limits=limits, sandboxed=self.sandboxed
        )
