"""Measurements of the final text of any task: coverage, failure rate and mutation score."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from tree_sitter import Node

from argv.core.errors import InputError
from argv.java.assertion_sites import find_original_assertions
from argv.java.declarations import get_name
from argv.java.nondet_calls import find_nondet_calls
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_line_range,
    get_named_children,
    get_single_line_text,
    parse,
)
from argv.mutation.analysis import (
    build_mutant_edits,
    find_project_methods,
    find_restated_code,
    is_mutant_within,
    iter_compiled_mutants,
    select_mutants,
)
from argv.mutation.input_suite import get_covered_lines
from argv.mutation.instrumented_program import RUN_FUEL, InstrumentedProgram
from argv.mutation.mutants import Mutation
from argv.oracles.candidate import Authority
from argv.oracles.conditions import is_null_check
from argv.oracles.scoring import ScoreTerms, compute_score
from argv.oracles.settings import OracleSettings
from argv.tasks.records import VALID_ASSERT, Input, Property, TaskQuality
from argv.verdicts.engine import Batch, Conditions, EngineSettings, Session, Trial, create_session
from argv.verdicts.runs import DEFAULT_SETTINGS, VIOLATION

_SIMPLE_STATEMENTS = (
    "expression_statement",
    "local_variable_declaration",
    "return_statement",
    "throw_statement",
)
_COMPOUND_STATEMENTS = (
    *("if_statement", "switch_expression"),
    *("for_statement", "enhanced_for_statement", "while_statement", "do_statement"),
)
_WIDE_TYPES = ("int", "long", "float", "double", "String")
_SAMPLE_FUEL, _MUTANT_FUEL = 2_000_000, 200_000


class MutationResult(NamedTuple):
    score: float  # the fraction of the mutants that violate the property
    has_nontrivial_kill: bool  # of a mutant outside the code that the failing assertion restates
    has_partial_kill: bool  # of a mutant that passes on other inputs


class TaskMeasurements:
    """Measurements of `Main.java`, on random inputs of which most are small, boundary or likely values."""

    def __init__(
        self,
        program: Program,
        session: Session,
        settings: OracleSettings,
        hints: Iterable[Sequence[Input]] = (),
    ) -> None:
        self._program, self._session, self._settings = program, session, settings
        self._root = parse(program.files.get(MAIN, ""))
        self._assertions = find_original_assertions(self._root)
        self._project_methods = find_project_methods(self._root)
        conditions = Conditions(fuel=RUN_FUEL, coverage=True)
        self._sample = session.sample_runs(
            settings.quality_run_count, conditions, uniform=False, keep_runs=True, total_fuel=_SAMPLE_FUEL
        )
        self._uniform_sample = session.sample_runs(
            settings.quality_run_count, Conditions(fuel=RUN_FUEL), total_fuel=_SAMPLE_FUEL // 4
        )
        self._zero_run, *hint_runs = session.run_many(
            [Trial(), *(Trial(tuple(hint)) for hint in hints)], conditions
        ).runs
        runs = (*self._sample.runs, self._zero_run, *hint_runs)
        self._paths = {frozenset(get_covered_lines(run, MAIN)) for run in runs if run.ending != "assume"}
        self.executed_lines = frozenset[int]().union(*self._paths)

    def is_executed(self, node: Node) -> bool:
        return not self.executed_lines.isdisjoint(get_line_range(node))

    @cached_property
    def executed_fraction(self) -> float:
        statements = find_executable_statements(self._root)
        return sum(map(self.is_executed, statements)) / len(statements) if statements else 1.0

    @property
    def is_assertion_reached(self) -> bool:
        """For `assert false`, it is enough that the enclosing branch statement executes."""
        return any(
            self.is_executed(
                find_enclosing(node, *_COMPOUND_STATEMENTS) or node
                if _get_condition(node) == "false"
                else node
            )
            for node in self._assertions
        )

    @property
    def has_input_dependent_path(self) -> bool:
        """Whether two runs execute different lines of the project's code."""
        project_lines = {line for method in self._project_methods for line in get_line_range(method)}
        return len({path & project_lines for path in self._paths}) > 1

    @cached_property
    def has_unbounded_input(self) -> bool:
        calls = find_nondet_calls(self._root)
        return any(
            call.type in _WIDE_TYPES and not call.assumption and self.is_executed(call.call) for call in calls
        )

    def compute_failure_rate(self, property_name: Property) -> float:
        """Return the mean rate of two samples: one favors special values, and one is uniform."""
        return fmean(
            sample.compute_rate(VIOLATION[property_name]) for sample in (self._sample, self._uniform_sample)
        )

    def fails_on_zero_input(self, property_name: Property) -> bool:
        return self._zero_run.ending == VIOLATION[property_name] and bool(self._zero_run.inputs)

    def is_harness_failure(self, failure: str) -> bool:
        """Return whether the location in `failure`, the text of a counterexample, is in the harness."""
        if (match := re.search(r"\(Main\.java:(\d+)\)", failure)) is None:
            return False
        main_classes = (
            node for node in find_nodes(self._root, "class_declaration") if get_name(node) == "Main"
        )
        return any(int(match[1]) in get_line_range(node) for node in main_classes) and not any(
            int(match[1]) in get_line_range(method) for method in self._project_methods
        )

    def analyze_mutants(self, property_name: Property) -> MutationResult:
        """Run mutants of the project's executed code. Only violations of `property_name` kill a mutant."""
        mutants = select_mutants(self._project_methods, self.is_executed, self._settings.max_mutants)
        batches, ending = self._run_mutants(mutants) if mutants else {}, VIOLATION[property_name]
        kills = {mutant: batch for mutant, batch in batches.items() if ending in batch.endings}
        restated_code = {
            line: find_restated_code(node, _get_condition(node))
            for node in (self._assertions if property_name == VALID_ASSERT else ())
            for line in get_line_range(node)
        }
        # Mutants keep every line at its number.
        has_nontrivial_kill = any(
            not is_mutant_within(mutant, restated_code.get(run.line or 0, ()))
            for mutant, batch in kills.items()
            for run in batch.examples[ending]
        )
        has_partial_kill = any("ok" in batch.endings for batch in kills.values())
        return MutationResult(len(kills) / max(len(batches), 1), has_nontrivial_kill, has_partial_kill)

    def build_quality(
        self, property_name: Property, mutation_score: float | None, terms: ScoreTerms
    ) -> TaskQuality:
        """`mutation_score` is None for an unsafe task. `terms` supplies what the text does not show."""
        failure_rate = self.compute_failure_rate(property_name) if mutation_score is None else None
        has_only_null_checks = (
            property_name == VALID_ASSERT
            and bool(self._assertions)
            and all(is_null_check(_get_condition(node), node) for node in self._assertions)
        )
        terms = terms._replace(
            mutation_score=terms.mutation_score if mutation_score is None else mutation_score,
            failure_rate=failure_rate,
            is_null_check=has_only_null_checks,
            has_unbounded_input=self.has_unbounded_input,
            executed_fraction=self.executed_fraction,
        )
        return TaskQuality(
            score=round(compute_score(terms), 4),
            executed_fraction=round(self.executed_fraction, 4),
            executed_lines=tuple(sorted(self.executed_lines)),
            mutation_score=None if mutation_score is None else round(mutation_score, 4),
            failure_rate=None if failure_rate is None else round(failure_rate, 4),
            has_unbounded_input=self.has_unbounded_input,
            is_null_check=has_only_null_checks,
            has_author_property=terms.authority == Authority.AUTHOR,
        )

    def _run_mutants(self, mutants: Sequence[Mutation]) -> dict[Mutation, Batch]:
        try:
            schema = InstrumentedProgram(
                self._program,
                (),
                (),
                self._session.settings,
                lambda omitted: build_mutant_edits(mutants, omitted),
            )
        except InputError:  # javac rejects a mutant and reports the error on another line
            return {}
        return {
            mutant: schema.session.sample_runs(
                self._settings.mutant_run_count,
                Conditions(fuel=RUN_FUEL, settings=(number,)),
                uniform=False,
                total_fuel=_MUTANT_FUEL,
            )
            for number, mutant in iter_compiled_mutants(mutants, schema.dropped_keys)
        }


def measure_quality(
    program: Program,
    property_name: Property,
    verdict: bool,
    engine: EngineSettings = DEFAULT_SETTINGS,
    settings: OracleSettings = OracleSettings(),  # noqa: B008 (frozen)
) -> TaskQuality:
    """Measure any task whose `property_name` has `verdict`. Raises InputError if it does not compile."""
    measurements = TaskMeasurements(program, create_session(program, engine), settings)
    mutation_score = measurements.analyze_mutants(property_name).score if verdict else None
    return measurements.build_quality(property_name, mutation_score, ScoreTerms())


def find_executable_statements(root: Node) -> list[Node]:
    """Return the simple statements that have bytecode, and the head of each branch and loop."""
    statements = [
        node
        for node in find_nodes(root, *_SIMPLE_STATEMENTS)
        if node.type != "local_variable_declaration"
        or any(child.type == "=" for d in node.children for child in d.children)
    ]
    heads = (
        node.child_by_field_name("condition") or node.child_by_field_name("value")
        for node in find_nodes(root, *_COMPOUND_STATEMENTS)
    )
    return statements + [head for head in heads if head and get_single_line_text(head) != "(true)"]


def _get_condition(assertion: Node) -> str:
    return get_single_line_text(get_named_children(assertion)[0])
