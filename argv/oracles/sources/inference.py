"""Likely invariants and their near misses, inferred from traces as Daikon does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from argv.java.assertion_sites import AssertionSite, find_stubs
from argv.java.primitives import PRIMITIVE_TYPES
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.conditions import join_conditions
from argv.oracles.context import ProgramContext
from argv.oracles.program_points import ProgramPoint, build_program_point
from argv.oracles.settings import OracleSettings
from argv.oracles.templates.composite import Implication, Range, generate_boolean_invariants
from argv.oracles.templates.interface import LikelyInvariant
from argv.oracles.templates.metamorphic import METAMORPHIC_TEMPLATES
from argv.oracles.templates.numeric import NUMERIC_TEMPLATES, ConstantValue
from argv.oracles.templates.objects import OBJECT_TEMPLATES
from argv.oracles.terms import PredicateInfo, Term
from argv.oracles.traces import MAX_TERMS, Column, Trace, collect_traces

_MAX_OUTPUTS, _MAX_OPERANDS = 6, 8  # numeric columns
_MIN_SUPPORT_PER_VIOLATION = 3
_GUARD_FACTOR = 0.88  # of the priority, for each null guard
_CALLEE_FACTOR = 0.8  # of the priority, outside `main` and the methods that it calls directly
_REPETITION_FACTOR = 0.85  # of the rank, for each better invariant about the same term


class InferenceSource:
    def generate_candidates(self, context: ProgramContext) -> list[AssertionCandidate]:
        points = (build_program_point(site, context.classes) for site in _find_sites(context))
        points_with_outputs = islice(
            (p for p in points if p.output_terms), context.settings.max_program_points
        )
        if not (terms_by_point := [(point, _select_traced_terms(point)) for point in points_with_outputs]):
            return []
        with np.errstate(all="ignore"):
            candidates = [
                candidate
                for trace in collect_traces(context, terms_by_point)
                for candidate in _select_candidates(trace, context)
            ]
        return sorted(candidates, key=lambda candidate: -candidate.priority)


def _find_sites(context: ProgramContext) -> list[AssertionSite]:
    """Return the sites of the stubs that runs reach, the nearest to `main` first."""
    distances = {method: index for index, method in enumerate(context.executed_methods)}
    sites = [
        site
        for site in map(AssertionSite.from_stub, find_stubs(context.root))
        if site and context.profile.is_executed(site.return_statement or site.method)
    ]
    return sorted(sites, key=lambda site: (distances.get(site.method, -1), -site.stub.start_byte))


def _select_traced_terms(point: ProgramPoint) -> list[Term]:
    terms = [term for term in point.terms if term.type in PRIMITIVE_TYPES][: MAX_TERMS // 2]
    for template in (*METAMORPHIC_TEMPLATES, *OBJECT_TEMPLATES):
        for predicate in template.generate_predicates(point):
            terms.append(predicate)
            if predicate.predicate and (text := predicate.predicate.vacuity_condition):
                terms.append(
                    predicate._replace(
                        text=text, role="input", predicate=PredicateInfo("", 0, is_premise=False)
                    )
                )
    distinct_terms: dict[str, Term] = {}
    for term in terms:
        distinct_terms.setdefault(term.text, term)
    return list(distinct_terms.values())[:MAX_TERMS]


def _instantiate_templates(trace: Trace) -> Iterator[LikelyInvariant]:
    for column in trace.columns:
        if column.term.type == "boolean" and column.term.role != "input":
            yield from generate_boolean_invariants(column, trace)
        if column.term.predicate is None and (column.term.role != "input" or column.term.is_unchanged_state):
            yield from ConstantValue().generate_invariants(column)
    numbers = sorted((c for c in trace.columns if c.term.type != "boolean"), key=lambda c: -c.term.weight)
    outputs = _remove_duplicate_columns([c for c in numbers if c.term.role != "input" and c.varies])[
        :_MAX_OUTPUTS
    ]
    inputs = [column for column in numbers if column.term.role == "input"]
    for index, output in enumerate(outputs):
        operands = [column for column in inputs if column.term.post_state_text == output.term.text]
        operands += [column for column in inputs if column.varies and not column.term.pre_state]
        operands = _remove_duplicate_columns(operands)[:_MAX_OPERANDS] + outputs[index + 1 :]
        for template in NUMERIC_TEMPLATES:
            yield from template.generate_invariants(output, operands, trace.point)


def _remove_duplicate_columns(columns: Sequence[Column]) -> list[Column]:
    distinct_columns: dict[bytes, Column] = {}
    for column in columns:
        distinct_columns.setdefault(column.values.tobytes(), column)
    return list(distinct_columns.values())


def _is_likely(invariant: LikelyInvariant, trace: Trace, settings: OracleSettings) -> bool:
    """Return whether `invariant` holds in nearly all rows, both within the bounds and in total."""
    is_defined = invariant.is_defined
    is_violated, row_count = is_defined & ~invariant.holds, np.count_nonzero(is_defined)
    bounded_violation_count = np.count_nonzero(is_violated & trace.is_bounded)
    return bool(
        row_count >= settings.min_sample_count
        and np.count_nonzero(is_violated) <= settings.max_violation_rate * row_count
        and np.count_nonzero(invariant.is_supported) > _MIN_SUPPORT_PER_VIOLATION * bounded_violation_count
    )


def _is_violated(invariant: LikelyInvariant) -> bool:
    return bool((invariant.is_defined & ~invariant.holds).any())


def _select_candidates(trace: Trace, context: ProgramContext) -> Iterator[AssertionCandidate]:
    """Yield the best invariants that always held, and the best near misses."""
    settings, invariants = context.settings, list(_instantiate_templates(trace))
    likely = [i for i in invariants if i.priority and _is_likely(i, trace, settings)]
    composites = [
        *Range().combine_invariants(likely),
        *Implication(trace, settings).combine_invariants(list(filter(_is_violated, invariants))),
    ]
    likely += [invariant for invariant in composites if _is_likely(invariant, trace, settings)]
    likely.sort(key=lambda invariant: -invariant.priority * invariant.subject.weight)
    ranks, repetition_counts = [], Counter[tuple[bool, str]]()
    for invariant in likely:
        is_near_miss = _is_violated(invariant)
        repetition_counts[is_near_miss, invariant.subject.text] += 1
        factor = _REPETITION_FACTOR ** repetition_counts[is_near_miss, invariant.subject.text]
        ranks.append((is_near_miss, invariant.priority * invariant.subject.weight * factor, invariant))
    ranks.sort(key=lambda entry: -entry[1])
    for selects_near_misses in (False, True):
        candidates = (
            _build_candidate(i, trace, context) for is_miss, _, i in ranks if is_miss == selects_near_misses
        )
        yield from islice(
            (c for c in candidates if len(c.readable_condition) <= settings.max_condition_length),
            settings.max_invariants_per_point,
        )


def _build_candidate(invariant: LikelyInvariant, trace: Trace, context: ProgramContext) -> AssertionCandidate:
    site, terms, info = (
        trace.point.site,
        [column.term for column in invariant.columns],
        invariant.subject.predicate,
    )
    guards = dict.fromkeys(guard for term in terms for guard in term.guards)
    priority = invariant.priority * invariant.subject.weight * _GUARD_FACTOR ** len(guards)
    return AssertionCandidate(
        site,
        join_conditions("||", *guards, invariant.text),
        f"inferred from runs ({invariant.template_name})",
        min(
            priority if site.in_main or context.is_entry_method(site.method) else _CALLEE_FACTOR * priority,
            1.0,
        ),
        authority=info.authority if info and len(terms) == 1 else Authority.INFERRED,
        pre_state=tuple(dict.fromkeys(value for term in terms for value in term.pre_state)),
    )
