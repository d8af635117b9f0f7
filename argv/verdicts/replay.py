"""Recheck stored evidence. Only its inputs and its unwinding depth are used; nothing in it is trusted."""

from msgspec import Struct
from msgspec.structs import replace

from argv.core.errors import SetupError
from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK
from argv.tasks.records import VALID_ASSERT, Evidence, Property
from argv.verdicts.confirmation import Replay, confirm_counterexample
from argv.verdicts.exhaustion import Exhaustion
from argv.verdicts.runs import NUDGES, VIOLATION, Conditions
from argv.verdicts.session import Session
lazy from argv.verdicts.construction import check_construction
lazy from argv.verdicts.proof import ProofBudget, prove_properties, prover_version

_ON_BOTH_JDKS = f"on JDK {OLDEST_JDK} and {CURRENT_JDK}"


class RecheckResult(Struct, frozen=True):
    """Whether the evidence holds, a description of the check, and the failing run of a counterexample."""

    holds: bool
    detail: str
    run: Replay | None = None


def recheck_evidence(
    program: Program, session: Session, property_name: Property, evidence: Evidence
) -> RecheckResult:
    if evidence.by == "counterexample":
        return _recheck_counterexample(session, property_name, evidence)
    if evidence.by == "exhaustion":
        return _recheck_exhaustion(session, property_name, evidence)
    check_evidence = _recheck_proof if evidence.by == "proof" else _recheck_construction
    if reason := check_evidence(program, session, property_name, evidence) or _find_refutation(
        session, property_name
    ):
        return RecheckResult(False, reason)
    summary = "JBMC proves it again" if evidence.by == "proof" else "the rewrite is derived again"
    return RecheckResult(True, f"{summary}, and a search finds nothing {_ON_BOTH_JDKS}")


def _recheck_counterexample(session: Session, property_name: Property, evidence: Evidence) -> RecheckResult:
    inputs = evidence.inputs or ()
    replay = confirm_counterexample(session, property_name, inputs)
    if isinstance(replay, str):
        return RecheckResult(False, f"the inputs do not fail {replay}")
    if len(replay.sites) != len(inputs):
        return RecheckResult(False, f"the run reads {len(replay.sites)} of the {len(inputs)} inputs", replay)
    for nudge in ("none", *NUDGES):
        run = session.run_once(inputs, Conditions(nudge=nudge))
        if run.ending == "outside":
            return RecheckResult(False, f"the run uses {run.detail}, which is off the allow-list", replay)
        if run.ending not in (VIOLATION[property_name], "limit"):
            return RecheckResult(False, "the failure goes away if Math's last bit changes", replay)
    return RecheckResult(True, f"the inputs fail in a fresh JVM {_ON_BOTH_JDKS}", replay)


def _recheck_exhaustion(session: Session, property_name: Property, evidence: Evidence) -> RecheckResult:
    settings = replace(session.settings, max_runs=max(session.settings.max_runs, evidence.runs or 0))
    exhaustion = Exhaustion(Session(session.classes, settings), [property_name])
    if property_name not in exhaustion.verdicts:
        return RecheckResult(False, (exhaustion.unfinished | exhaustion.objections)[property_name])
    if (runs := exhaustion.verdicts[property_name].runs) != evidence.runs:
        return RecheckResult(False, f"there are {runs:,} paths, not {evidence.runs or 0:,}")
    return RecheckResult(True, f"all {runs:,} paths pass {_ON_BOTH_JDKS}")


def _recheck_proof(program: Program, session: Session, property_name: Property, evidence: Evidence) -> str:
    if prover_version() is None:
        raise SetupError("this evidence is a proof by JBMC, which is not installed: see `argv doctor`")
    if not evidence.unwind or evidence.unwind < 1:
        return "the proof states no depth of unwinding"
    budget = ProofBudget(unwinds=(evidence.unwind,))
    attempt = prove_properties(
        program, [property_name], budget, sandboxed=session.settings.sandboxed, traces=False
    )[property_name]
    return "" if attempt.proof else attempt.reason


def _recheck_construction(
    program: Program, session: Session, property_name: Property, evidence: Evidence
) -> str:
    if property_name != VALID_ASSERT:
        return f"evidence by construction does not apply to {property_name}"
    derived = check_construction(program, session.classes)
    if isinstance(derived, str):
        return derived
    return "" if derived == evidence else f"the rewrite is {derived.rewrite}, not {evidence.rewrite}"


def _find_refutation(session: Session, property_name: Property) -> str:
    if session.disallowed_members:
        return f"it names {session.disallowed_members[0].partition(':')[0]}, which is off the allow-list"
    searches = (
        session.with_jdk(major).search_failures([property_name]) for major in (CURRENT_JDK, OLDEST_JDK)
    )
    return next((batch.doubts[property_name] for batch in searches if property_name in batch.doubts), "")
