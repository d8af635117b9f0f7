"""The label stage: from a candidate to a task, by trying its proposals in order of preference and score."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from argv.bounds.assumptions import build_bounding_edits, find_assumed_bounds
from argv.bounds.execution_profile import ExecutionProfile, profile_candidate
from argv.bounds.preconditions import replace_with_assumption
from argv.core.outcome import Outcome, Skipped
from argv.java.assertion_sites import find_original_assertions, find_stubs
from argv.java.compiler import compile_program
from argv.java.program import MAIN
from argv.java.syntax import apply_edits, get_line_number, get_named_children, get_single_line_text, parse
from argv.jbmc.screen import find_soundness_violation
from argv.labeling.dead_statements import remove_dead_statements
from argv.labeling.finalization import TaskGoal, finalize_task
from argv.labeling.handwritten import label_handwritten_task
from argv.labeling.possible_bugs import PossibleBug, confirm_possible_bug, find_violated_statements
from argv.labeling.rare_failures import find_rarely_failing_bounds
from argv.labeling.settings import LabelSettings
from argv.oracles.candidate import get_deciding_property
from argv.oracles.context import ProgramContext
from argv.oracles.insertion import build_assertion_edits
from argv.oracles.proposals import Proposal, build_proposals, select_assertions
from argv.oracles.rejection import RejectionReason, reject
from argv.oracles.scoring import compute_score
from argv.oracles.sources.authors import AuthorStatementSource
from argv.oracles.sources.branches import BranchSource
from argv.oracles.sources.existing import ExceptionSource, OriginalAssertionSource
from argv.oracles.sources.inference import InferenceSource
from argv.oracles.sources.interface import OracleSource
from argv.oracles.sources.safety import SafetyConditionSource
from argv.tasks.records import Assertion, TaskKind, TaskRecord
from argv.verdicts.engine import create_session

DEFAULT_SOURCES: tuple[OracleSource, ...] = (
    AuthorStatementSource(),
    OriginalAssertionSource(),
    InferenceSource(),
    SafetyConditionSource(),
    BranchSource(),
    ExceptionSource(),
)

_FALLBACK_PATHS = 500  # for a second pass, if a run within the bounds does not terminate
_ACCEPTED, _NOT_TRIED = "accepted", "not tried"

type _InputWidth = Literal["unbounded", "bounded"]


class LabelJob(Struct, frozen=True):
    """With `as_written`, the record's assertions are a person's: they get a verdict, and none is added."""

    record: TaskRecord
    settings: LabelSettings = LabelSettings()
    as_written: bool = False
    preferences: tuple[tuple[TaskKind, bool], ...] = ()  # (kind, verdict) pairs to try first, in order
    extra_sources: tuple[OracleSource, ...] = ()
    prefers_proof: bool = False  # try a safe task with unbounded inputs before `preferences`


class ProposalReport(Struct, frozen=True):
    """`status` is "accepted", "not tried" or a `RejectionReason`. `line` is in the candidate."""

    kind: TaskKind
    verdict: bool
    condition: str
    line: int | None
    source: str
    score: float
    status: str
    detail: str = ""


class LabelExplanation(Struct, frozen=True):
    """Exactly one of `task` and `skip` is set."""

    proposals: list[ProposalReport]
    task: TaskRecord | None = None
    skip: Skipped | None = None


class LabelProduct(Struct, frozen=True):
    """Exactly one of `task` and `skip` is set."""

    task: TaskRecord | None
    skip: Skipped | None
    possible_bugs: list[PossibleBug]

    @property
    def outcome(self) -> Outcome[TaskRecord]:
        outcome = self.task or self.skip
        assert outcome
        return outcome


def label_candidate(job: LabelJob) -> Outcome[TaskRecord]:
    """Label one candidate. Its verdicts come only from the engine's decision on the final text."""
    return _label_candidate(job)[0]


def label_and_find_bugs(job: LabelJob) -> LabelProduct:
    """Label one candidate, and confirm each violation of its authors' statements, even without a task."""
    outcome, search = _label_candidate(job)
    bugs = search.find_possible_bugs() if search else []
    return (
        LabelProduct(None, outcome, bugs)
        if isinstance(outcome, Skipped)
        else LabelProduct(outcome, None, bugs)
    )


def explain_candidate(job: LabelJob) -> LabelExplanation:
    """Label one candidate, and report what became of each proposal."""
    outcome, search = _label_candidate(job)
    reports = search.build_reports() if search else []
    return (
        LabelExplanation(reports, skip=outcome)
        if isinstance(outcome, Skipped)
        else LabelExplanation(reports, outcome)
    )


def _label_candidate(job: LabelJob) -> tuple[Outcome[TaskRecord], _ProposalSearch | None]:
    program = job.record.program
    if MAIN not in program.files:
        return Skipped("it has no Main.java"), None
    root = parse(program.files[MAIN])
    is_handwritten = not find_stubs(root) or (job.as_written and find_original_assertions(root))
    if not is_handwritten:
        reduced_program = program.with_file(
            MAIN, remove_dead_statements(program.files[MAIN], keep_results=True)
        )
        program = program if compile_program(reduced_program).errors else reduced_program
    create_session(program, job.settings.engine)  # raises InputError if it does not compile or has no `main`
    if is_handwritten:
        return label_handwritten_task(job.record, job.settings), None
    return _label_generated_candidate(replace(job, record=replace(job.record, program=program)))


def _label_generated_candidate(job: LabelJob) -> tuple[Outcome[TaskRecord], _ProposalSearch | None]:
    record, settings = job.record, job.settings
    profile = profile_candidate(
        record.program,
        parse(record.program.files[MAIN]),
        settings.engine,
        settings.paths,
        record.metadata.examples,
    )
    if isinstance(profile, Skipped):
        return profile, None
    if profile.violated_preconditions:
        return _label_generated_candidate(replace(job, record=_assume_preconditions(record, profile)))
    context = ProgramContext(record, profile, settings.engine, settings.oracles)
    search = _ProposalSearch(job, context, (*job.extra_sources, *DEFAULT_SOURCES))
    if search.needs_tighter_bounds and settings.paths > _FALLBACK_PATHS:
        return _label_generated_candidate(replace(job, settings=replace(settings, paths=_FALLBACK_PATHS)))
    return search.find_task(), search


def _assume_preconditions(record: TaskRecord, profile: ExecutionProfile) -> TaskRecord:
    assertions = profile.violated_preconditions
    source = apply_edits(record.program.files[MAIN], map(replace_with_assumption, assertions))
    assumptions = (
        f"{get_single_line_text(get_named_children(node)[0])} /* the original code asserts this */"
        for node in assertions
    )
    metadata = replace(record.metadata, bounds=(*record.metadata.bounds, *assumptions))
    return TaskRecord(record.name, record.program.with_file(MAIN, source), metadata)


class _ProposalSearch:
    """Finalizes one proposal after another, each with the widest inputs that its evidence may allow."""

    def __init__(self, job: LabelJob, context: ProgramContext, sources: Sequence[OracleSource]) -> None:
        self._job, self._context = job, context

        def get_preference_rank(proposal: Proposal) -> int:
            """An author's statement comes first, and its violation before all else."""
            if (statement := proposal.candidate.statement) and not statement.mentions_null:
                return -1 if proposal.verdict else -2
            key = (proposal.candidate.kind, proposal.verdict)
            return job.preferences.index(key) if key in job.preferences else len(job.preferences)

        self.proposals = sorted(build_proposals(context, sources), key=get_preference_rank)
        self._outcomes: list[Outcome[TaskRecord] | None] = [proposal.rejection for proposal in self.proposals]
        self._coverage_rejections: dict[_InputWidth, Skipped] = {}
        self._has_tried_proof = False

    @property
    def needs_tighter_bounds(self) -> bool:
        """Whether the best proposal is safe, and the exhaustion that the bounds were fitted for failed."""
        best = next((proposal for proposal in self.proposals if not proposal.rejection), None)
        is_fitted = self._context.profile.bounds.max_runs > 0
        return best is not None and best.verdict and is_fitted and not best.evaluation.is_exhaustible

    def find_task(self, may_narrow_bounds: bool = True) -> Outcome[TaskRecord]:
        prefers_proof = self._job.prefers_proof and not any(find_violated_statements(self.proposals))
        if prefers_proof and (task := self._find_proven_task()):
            return task
        attempt_counts = Counter[tuple[TaskKind, bool]]()
        for index, proposal in enumerate(self.proposals):
            key = (proposal.candidate.kind, proposal.verdict)
            if not proposal.rejection and attempt_counts[key] < self._job.settings.oracles.max_attempts:
                attempt_counts[key] += 1
                self._outcomes[index] = self._try_proposal(proposal)
            if may_narrow_bounds and index == 0 and (task := self._try_rare_violation(proposal)):
                self._outcomes[index] = task
            if isinstance(outcome := self._outcomes[index], TaskRecord):
                return outcome
        return self._summarize_rejections()

    def find_possible_bugs(self) -> list[PossibleBug]:
        bugs = (
            confirm_possible_bug(self._context, evaluation, self._job.settings)
            for evaluation in find_violated_statements(self.proposals)
        )
        return list(filter(None, bugs))

    def _try_rare_violation(self, proposal: Proposal) -> TaskRecord | None:
        """If `proposal` is an author's statement that fails too often, try bounds that make that rare."""
        outcome, context = self._outcomes[0], self._context
        is_frequent = isinstance(outcome, Skipped) and outcome.reason == RejectionReason.FREQUENT_FAILURE
        if not (is_frequent and find_violated_statements([proposal])):
            return None
        if (bounds := find_rarely_failing_bounds(context, proposal.evaluation)) is None:
            return None
        profile = context.profile._replace(bounds=bounds, profiling_domains=bounds.domains)
        context = ProgramContext(self._job.record, profile, context.engine, context.settings)
        outcome = _ProposalSearch(self._job, context, [AuthorStatementSource()]).find_task(
            may_narrow_bounds=False
        )
        return outcome if isinstance(outcome, TaskRecord) else None

    def _find_proven_task(self) -> TaskRecord | None:
        proposals = (
            proposal for proposal in self.proposals if not proposal.rejection and self._is_provable(proposal)
        )
        if (best := max(proposals, key=lambda proposal: compute_score(proposal.terms), default=None)) is None:
            return None
        self._has_tried_proof = True
        selection = select_assertions(best, self.proposals, self._job.settings.oracles)
        if isinstance(outcome := self._finalize_selection(selection, "unbounded"), Skipped):
            return None
        self._outcomes[self.proposals.index(best)] = outcome
        return outcome

    def _is_provable(self, proposal: Proposal) -> bool:
        return proposal.verdict and not proposal.evaluation.wide_failure_rate and self._may_have_proof

    def build_reports(self) -> list[ProposalReport]:
        return [
            ProposalReport(
                proposal.candidate.kind,
                proposal.verdict,
                proposal.candidate.readable_condition,
                get_line_number(site.stub) if (site := proposal.candidate.site) else None,
                proposal.candidate.description,
                round(compute_score(proposal.terms), 4),
                outcome.reason if isinstance(outcome, Skipped) else _ACCEPTED if outcome else _NOT_TRIED,
                outcome.summarize_detail() if isinstance(outcome, Skipped) else "",
            )
            for proposal, outcome in zip(self.proposals, self._outcomes, strict=True)
        ]

    def _summarize_rejections(self) -> Skipped:
        """Return the rejection of the best proposal that got furthest, with the count of every reason."""
        pairs = sorted(
            zip(self.proposals, self._outcomes, strict=True), key=lambda pair: bool(pair[0].rejection)
        )
        if not (rejections := [outcome for _, outcome in pairs if isinstance(outcome, Skipped)]):
            return reject(RejectionReason.NO_PROPOSAL)
        counts = ", ".join(
            f"{count} x {reason}" for reason, count in Counter(r.reason for r in rejections).most_common()
        )
        return Skipped(rejections[0].reason, f"{rejections[0].detail} (rejected proposals: {counts})".strip())

    def _try_proposal(self, proposal: Proposal) -> Outcome[TaskRecord]:
        outcome: Outcome[TaskRecord] = reject(RejectionReason.NO_EVIDENCE, "the inputs cannot be exhausted")
        selection = select_assertions(proposal, self.proposals, self._job.settings.oracles)
        for width in self._iter_input_widths(proposal):
            outcome = self._coverage_rejections.get(width) or self._finalize_selection(selection, width)
            if isinstance(outcome, TaskRecord):
                break
            if outcome.reason == RejectionReason.LOW_COVERAGE:
                self._coverage_rejections[width] = outcome
            elif width == "bounded" and len(selection) > 1:
                outcome = self._finalize_selection([proposal], width)
        return outcome

    def _iter_input_widths(self, proposal: Proposal) -> Iterator[_InputWidth]:
        evaluation = proposal.evaluation
        if not proposal.verdict:
            yield "unbounded"
        elif not self._has_tried_proof and self._is_provable(proposal):
            self._has_tried_proof = True
            yield "unbounded"
        if evaluation.is_exhaustible if proposal.verdict else evaluation.bounded_failure_rate:
            yield "bounded"

    @cached_property
    def _may_have_proof(self) -> bool:
        classes = (
            compile_program(self._job.record.program).classes if self._job.settings.engine.jbmc else None
        )
        return classes is not None and find_soundness_violation(classes) is None

    def _finalize_selection(self, selection: Sequence[Proposal], width: _InputWidth) -> Outcome[TaskRecord]:
        context, record, lead = self._context, self._job.record, selection[0]
        edits, provenance = build_assertion_edits(context, [proposal.evaluation for proposal in selection])
        bounds = find_assumed_bounds(context.root)
        if width == "bounded":
            bounding_edits, bounds = build_bounding_edits(context.root, context.profile.bounds.domains)
            edits = [*bounding_edits, *edits]
        program = context.program.with_file(MAIN, apply_edits(context.program.files[MAIN], edits))
        metadata = replace(
            record.metadata,
            bounds=tuple(dict.fromkeys([*record.metadata.bounds, *bounds])),
            assertions=tuple(Assertion(0, condition, source) for condition, source in provenance.items()),
        )
        engine = replace(self._job.settings.engine, jbmc=False)
        if lead.verdict and width == "unbounded":  # a proof of the other property would triple the JBMC runs
            properties = (get_deciding_property(lead.candidate.kind),)
            engine = replace(engine, jbmc=True, brief_jbmc=True, properties=properties)
        goal = TaskGoal(lead.candidate.kind, lead.verdict, lead.terms)
        return finalize_task(
            TaskRecord(record.name, program, metadata), goal, replace(self._job.settings, engine=engine)
        )
