"""The execution profile of a candidate: whether it runs, which lines execute, and how to bound its inputs."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from argv.bounds.domains import ProgramConstants, build_profiling_domain
from argv.bounds.examples import add_example_values, find_example_values, restrict_to_examples
from argv.bounds.fitting import InputBounds, fit_bounds
from argv.bounds.preconditions import find_violated_preconditions
from argv.bounds.profiling import ProfiledRun, focus_domains, sample_profiled_runs
from argv.core.outcome import Skipped
from argv.java.nondet_calls import Domain, find_nondet_calls
from argv.java.program import Program
from argv.java.syntax import get_line_range
from argv.mutation.instrumented_program import InstrumentedProgram
from argv.tasks.records import InputExamples
from argv.verdicts.engine import EngineSettings

_LOW_COMPLETION_RATE = 0.12  # below this rate, profiling is repeated with the values of the completed runs
_MIN_COMPLETED_RUNS = 5  # with fewer runs, assertions would describe only those values
_SKIP_REASONS = {"outside": "it uses more of the JDK than a task may", "limit": "no run ends in time"}


class ExecutionProfile(NamedTuple):
    """Also valid for any copy of the candidate that has the same nondet calls and line numbers."""

    bounds: InputBounds
    profiling_domains: list[Domain]  # these extend beyond the bounds
    lines: frozenset[int]  # the lines of runs that reached the end of `main`
    violated_preconditions: list[Node]  # the source's assertions that the harness violates

    def is_executed(self, node: Node) -> bool:
        return not self.lines.isdisjoint(get_line_range(node))


def profile_candidate(
    program: Program, root: Node, settings: EngineSettings, paths: int, examples: Sequence[InputExamples] = ()
) -> ExecutionProfile | Skipped:
    """Profile `program`, and bound its inputs to about `paths` combinations."""
    nondet_calls, constants = find_nondet_calls(root), ProgramConstants.from_tree(root)
    example_values = [find_example_values(nondet_call, examples) for nondet_call in nondet_calls]
    profiling_domains = [
        add_example_values(build_profiling_domain(nondet_call, constants), values)
        for nondet_call, values in zip(nondet_calls, example_values, strict=True)
    ]
    instrumented = InstrumentedProgram(program, nondet_calls, profiling_domains, settings)
    runs = sample_profiled_runs(instrumented, profiling_domains)
    if any(example_values) and sum(profiled_run.is_complete for profiled_run in runs) < _MIN_COMPLETED_RUNS:
        example_domains = list(map(restrict_to_examples, profiling_domains, example_values, strict=True))
        example_runs = sample_profiled_runs(instrumented, example_domains)
        if sum(profiled_run.is_complete for profiled_run in example_runs) >= _MIN_COMPLETED_RUNS:
            profiling_domains, runs = example_domains, example_runs
    if not any(profiled_run.is_complete for profiled_run in runs):
        return _explain_no_completed_run(instrumented, profiling_domains, runs)
    if (
        _MIN_COMPLETED_RUNS
        <= sum(profiled_run.is_complete for profiled_run in runs)
        < _LOW_COMPLETION_RATE * len(runs)
    ):
        profiling_domains = focus_domains(profiling_domains, runs)
        instrumented = InstrumentedProgram(program, nondet_calls, profiling_domains, settings)
        runs = sample_profiled_runs(instrumented, profiling_domains)
    bounds = fit_bounds(instrumented, runs, paths)
    runs += sample_profiled_runs(instrumented, bounds.domains)  # where values are few, they coincide
    lines = frozenset(
        line for profiled_run in runs if profiled_run.is_complete for line in profiled_run.lines
    )
    return ExecutionProfile(
        bounds, profiling_domains, lines, find_violated_preconditions(instrumented, root, bounds)
    )


def _explain_no_completed_run(
    instrumented: InstrumentedProgram, profiling_domains: Sequence[Domain], runs: Sequence[ProfiledRun]
) -> Skipped:
    if not (endings := [profiled_run.ending for profiled_run in runs]):
        return Skipped("no run meets its assumptions")
    ending = max(endings, key=endings.count)
    examples = instrumented.sample_runs(20, profiling_domains).examples.get(ending, ())
    detail = next((run.detail + (f" at line {run.line}" if run.line else "") for run in examples), "")
    return Skipped(_SKIP_REASONS.get(ending, "every run throws"), detail)
