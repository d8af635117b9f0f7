"""From oracle sources to ranked proposals: a property, the verdict to try for, and a score."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from argv.core.outcome import Skipped
from argv.java.assertion_sites import AssertionSite
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.conditions import is_null_check
from argv.oracles.context import ProgramContext
from argv.oracles.evaluation import CandidateEvaluation, evaluate_candidates
from argv.oracles.filters import apply_filters
from argv.oracles.scoring import ScoreTerms, compute_score
from argv.oracles.settings import OracleSettings
from argv.oracles.sources.interface import OracleSource


class Proposal(NamedTuple):
    """A candidate that fails only beyond the bounds has two proposals, one for each verdict."""

    evaluation: CandidateEvaluation
    verdict: bool
    terms: ScoreTerms
    rejection: Skipped | None  # by a filter

    @property
    def candidate(self) -> AssertionCandidate:
        return self.evaluation.candidate


def build_proposals(context: ProgramContext, sources: Iterable[OracleSource]) -> list[Proposal]:
    """Return the proposals for all candidates of `sources`, including rejected ones, by descending score."""
    candidates: dict[object, AssertionCandidate] = {}
    for source in sources:
        for candidate in list(source.generate_candidates(context))[
            : context.settings.max_candidates_per_source
        ]:
            key = (candidate.site, candidate.condition, candidate.kind)
            candidates[key] = max(candidates.get(key, candidate), candidate, key=lambda c: c.authority)
    proposals = [
        Proposal(
            evaluation,
            verdict,
            _build_terms(evaluation, verdict),
            apply_filters(evaluation, verdict, context.settings),
        )
        for evaluation in map(
            _demote_refuted_conjecture, evaluate_candidates(context, list(candidates.values()))
        )
        for verdict in (True, False)
        if (not evaluation.bounded_failure_rate if verdict else evaluation.failure_rate)
    ]
    return sorted(proposals, key=lambda proposal: -compute_score(proposal.terms))


def select_assertions(
    lead: Proposal, proposals: Sequence[Proposal], settings: OracleSettings
) -> list[Proposal]:
    """Return `lead`, then assertions that never failed and that kill the most mutants that it misses.

    Safe and unsafe tasks get further assertions by the same rule, so their number reveals no verdict. A near
    miss is not paired with its true counterpart.
    """
    selection, killed_mutants = [lead], set(lead.evaluation.killed_mutants)
    options = [
        proposal
        for proposal in proposals
        if lead.candidate.kind == proposal.candidate.kind == "assertion" and proposal.candidate.site
        if not (proposal.rejection or proposal.evaluation.failure_rate)
        if lead.verdict or _get_subject(proposal.candidate) != _get_subject(lead.candidate)
        if proposal.candidate.priority >= settings.min_added_priority
    ]

    def compute_gain(proposal: Proposal) -> float:
        new_mutants = set(proposal.evaluation.killed_mutants) - killed_mutants
        return len(new_mutants) / proposal.evaluation.mutant_count

    while len(selection) < settings.max_assertions and (
        options := [option for option in options if compute_gain(option) >= settings.min_added_mutation_score]
    ):
        best = max(options, key=lambda p: compute_score(p.terms._replace(mutation_score=compute_gain(p))))
        selection.append(best)
        killed_mutants.update(best.evaluation.killed_mutants)
    return selection


def _demote_refuted_conjecture(evaluation: CandidateEvaluation) -> CandidateEvaluation:
    """A test that does not generalize states nothing about other inputs: its condition is inferred."""
    candidate = evaluation.candidate
    if not (candidate.statement and candidate.statement.is_conjecture and evaluation.failure_rate):
        return evaluation
    description = f"suggested by the test at {candidate.statement.location}, which does not state it"
    return evaluation._replace(
        candidate=candidate._replace(
            description=description,
            priority=ScoreTerms().priority,
            authority=Authority.INFERRED,
            statement=None,
        )
    )


def _get_subject(candidate: AssertionCandidate) -> tuple[AssertionSite | None, frozenset[str]]:
    return candidate.site, frozenset(re.findall(r"[A-Za-z_][\w$]*", candidate.readable_condition))


def _build_terms(evaluation: CandidateEvaluation, verdict: bool) -> ScoreTerms:
    candidate = evaluation.candidate
    return ScoreTerms(
        candidate.priority,
        candidate.authority,
        evaluation.mutation_score,
        failure_rate=None if verdict else evaluation.failure_rate,
        fails_on_ordinary_input=evaluation.fails_on_ordinary_input,
        fails_beyond_bounds=evaluation.wide_failure_rate > 0,
        reach_rate=evaluation.reach_rate,
        depends_on_havoc=evaluation.depends_on_havoc,
        is_null_check=candidate.site is not None and is_null_check(candidate.condition, candidate.site.stub),
        has_unbounded_input=not verdict,
        condition_length=len(candidate.readable_condition),
    )
