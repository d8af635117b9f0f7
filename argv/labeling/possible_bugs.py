"""Statements of a project's authors that its own code violates."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from argv.bounds.assumptions import build_bounding_edits
from argv.core.outcome import Skipped
from argv.java.nondet_calls import find_nondet_calls
from argv.java.program import MAIN, Program
from argv.java.syntax import apply_edits, get_line_number, parse
from argv.labeling.finalization import format_changed_files
from argv.labeling.settings import LabelSettings
from argv.oracles.context import ProgramContext
from argv.oracles.evaluation import CandidateEvaluation
from argv.oracles.insertion import build_assertion_edits
from argv.oracles.proposals import Proposal
from argv.tasks.records import VALID_ASSERT, AuthorStatement, Evidence, Origin
from argv.verdicts.engine import resolve_verdicts

_MAX_BUGS = 2  # of one candidate


class PossibleBug(Struct, frozen=True):
    """`program` asserts `statement` alone, and `evidence` is a counterexample that reads no havoc value."""

    origin: Origin | None
    statement: AuthorStatement
    program: Program
    evidence: Evidence


def find_violated_statements(proposals: Sequence[Proposal]) -> list[CandidateEvaluation]:
    return [
        proposal.evaluation
        for proposal in proposals
        if proposal.candidate.statement and not proposal.verdict and not proposal.evaluation.depends_on_havoc
    ][:_MAX_BUGS]


def confirm_possible_bug(
    context: ProgramContext, evaluation: CandidateEvaluation, settings: LabelSettings
) -> PossibleBug | None:
    """Return the bug if the engine finds and replays a violation of the evaluated statement."""
    engine = replace(settings.engine, jbmc=False, properties=(VALID_ASSERT,))
    statement = evaluation.candidate.statement
    assert statement
    for program in _iter_programs(context, evaluation, settings):
        evidence = resolve_verdicts(program, engine).verdicts.get(VALID_ASSERT)
        if evidence and not evidence.verdict and _is_statement_violation(program, evidence):
            return PossibleBug(context.metadata.origin, statement, program, evidence)
    return None


def _iter_programs(
    context: ProgramContext, evaluation: CandidateEvaluation, settings: LabelSettings
) -> Iterator[Program]:
    """Yield the program that asserts the statement, first without bounds and then with them."""
    edits = build_assertion_edits(context, [evaluation])[0]
    for is_bounded in (False, True) if evaluation.bounded_failure_rate else (False,):
        bounding_edits = build_bounding_edits(context.root, context.profile.bounds.domains)[0] * is_bounded
        source = apply_edits(context.program.files[MAIN], [*bounding_edits, *edits])
        program = format_changed_files(context.program.with_file(MAIN, source), context.program, settings)
        if not isinstance(program, Skipped):
            yield program


def _is_statement_violation(program: Program, evidence: Evidence) -> bool:
    """Return whether the assertion in `main` failed, in a run that read no havoc value."""
    calls = find_nondet_calls(parse(program.files[MAIN]))
    havoc_sites = {f"{MAIN}:{get_line_number(call.call)}" for call in calls if call.is_havoc}
    return "Main.main(" in (evidence.failure or "") and havoc_sites.isdisjoint(evidence.sites or ())
