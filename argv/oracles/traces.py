"""Traces: the values that the terms of each program point take in runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argv.java.syntax import Edit
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS, mark_optional_code
from argv.oracles.context import ProgramContext
from argv.oracles.probes import build_pre_state_edits, build_probe_edits
from argv.oracles.program_points import ProgramPoint
from argv.oracles.terms import Term
from argv.verdicts.engine import Run

type Mask = NDArray[np.bool_]
type Values = NDArray[np.float64]

MAX_TERMS = 64  # for each program point; as many further columns hold the terms' guards


class Column(NamedTuple):
    """A term, reduced to the guards that ever held, and its value in each row where `is_defined`."""

    term: Term
    values: Values
    is_defined: Mask
    varies: bool  # between runs


class Trace(NamedTuple):
    """A row is one visit of the program point."""

    point: ProgramPoint
    columns: list[Column]
    is_bounded: Mask  # the row's run is within the bounds


def collect_traces(
    context: ProgramContext, terms_by_point: Sequence[tuple[ProgramPoint, list[Term]]]
) -> list[Trace]:
    """Return a trace for each program point that a run visits."""
    program = context.instrument_program(
        lambda omitted_keys: _build_trace_edits(terms_by_point, omitted_keys)
    )
    profile, run_count = context.profile, context.settings.trace_run_count
    probe_level = 2
    bounded = program.sample_runs(run_count, profile.bounds.domains, probe_level=probe_level, keep_runs=True)
    if "limit" in bounded.endings or "outside" in bounded.endings:  # possibly in a call that a probe made
        probe_level = 1
        bounded = program.sample_runs(
            run_count, profile.bounds.domains, probe_level=probe_level, keep_runs=True
        )
    wide = program.sample_runs(run_count, profile.profiling_domains, probe_level=probe_level, keep_runs=True)
    point_indices, run_indices, matrix, is_defined = _decode_rows([*bounded.runs, *wide.runs])
    traces = []
    for index, (point, terms) in enumerate(terms_by_point):
        if (rows := point_indices == index).any():
            is_bounded = run_indices[rows] < len(bounded.runs)
            columns = _build_columns(
                terms, matrix[rows].T.copy(), is_defined[rows].T.copy(), run_indices[rows], is_bounded
            )
            traces.append(Trace(point, _remove_unchanged_state(columns), is_bounded))
    return traces


def _get_guards(terms: Sequence[Term]) -> Mapping[str, tuple[str, ...]]:
    """Return each guard with the guards that precede it in a term."""
    guards = {guard: term.guards[:index] for term in terms for index, guard in enumerate(term.guards)}
    return dict(list(guards.items())[:MAX_TERMS])


def _build_trace_edits(
    terms_by_point: Sequence[tuple[ProgramPoint, list[Term]]], omitted_keys: set[str]
) -> list[Edit]:
    pre_state = (value for _, terms in terms_by_point for term in terms for value in term.pre_state)
    edits = build_pre_state_edits(pre_state, omitted_keys)
    for point_index, (point, terms) in enumerate(terms_by_point):
        notes = {
            index: _format_note(index, t.text, t.guards, t.calls_program) for index, t in enumerate(terms)
        }
        for index, (guard, preceding_guards) in enumerate(_get_guards(terms).items(), MAX_TERMS):
            notes[index] = _format_note(index, guard, preceding_guards, "(" in guard)
        statements = (
            mark_optional_code(key, note)
            for index, note in notes.items()
            if (key := f"t{point_index}_{index}") not in omitted_keys
        )
        edits += build_probe_edits(point.site, f"enterRow({point_index})", statements)
    return edits


def _format_note(column_index: int, expression: str, guards: Sequence[str], calls_program: bool) -> str:
    note = f"{INSTRUMENTATION_CLASS}.note({column_index}, {expression});"
    conditions = [f"{INSTRUMENTATION_CLASS}.calls()"] if calls_program else []
    if conditions := conditions + [f"!({guard})" for guard in guards]:
        note = f"if ({' && '.join(conditions)}) {note}"
    return note if expression.isidentifier() else f"try {{ {note} }} catch (Exception e$) {{}}"


def _decode_rows(runs: Sequence[Run]) -> tuple[Values, NDArray[np.intp], Values, Mask]:
    """Return each row's program point index, run index, values, and mask of defined values."""
    notes = [b"" if run.ending == "limit" else run.notes for run in runs]
    note_ids, values = np.frombuffer(b"".join(notes), "<f8").reshape(-1, 2).T
    starts_row = note_ids == 0
    run_indices = np.repeat(np.arange(len(notes)), [len(data) // 16 for data in notes])[starts_row]
    cells = ((np.cumsum(starts_row) - 1)[~starts_row], note_ids[~starts_row].astype(int) - 1)
    shape = (len(run_indices), 2 * MAX_TERMS)
    matrix, is_defined = np.zeros(shape), np.zeros(shape, bool)
    matrix[cells], is_defined[cells] = values[~starts_row], True
    return values[starts_row], run_indices, matrix, is_defined


def _build_columns(
    terms: Sequence[Term], matrix: Values, is_defined: Mask, run_indices: NDArray[np.intp], is_bounded: Mask
) -> list[Column]:
    """Return the columns of the terms that never threw within the bounds."""
    visit_indices = np.arange(len(run_indices)) - np.searchsorted(run_indices, run_indices)
    guard_masks = {guard: matrix[index] != 0 for index, guard in enumerate(_get_guards(terms), MAX_TERMS)}
    columns = []
    for term, values, defined in zip(terms, matrix, is_defined, strict=False):
        guards = tuple(guard for guard in term.guards if guard in guard_masks and guard_masks[guard].any())
        did_not_throw = np.any([defined, *(guard_masks[guard] for guard in guards)], axis=0)
        if defined.any() and did_not_throw[is_bounded].all():
            # A method that is called with one constant and then with another depends on no input.
            _, first_rows, groups = np.unique(visit_indices[defined], return_index=True, return_inverse=True)
            varies = bool((values[defined] != values[defined][first_rows][groups]).any())
            columns.append(Column(term._replace(guards=guards), values, defined, varies))
    return columns


def _remove_unchanged_state(columns: list[Column]) -> list[Column]:
    """Turn each state that always equals its pre-state value into an input, and remove that value."""
    values_by_text = {column.term.text: column.values for column in columns}
    unchanged_texts = {
        text
        for column in columns
        if (text := column.term.post_state_text) in values_by_text
        and np.array_equal(column.values, values_by_text[text], equal_nan=True)
    }
    return [
        column._replace(term=column.term._replace(role="input", is_unchanged_state=True))
        if column.term.text in unchanged_texts
        else column
        for column in columns
        if column.term.post_state_text not in unchanged_texts
    ]
