"""Differential testing of a translation against the Python program."""

import itertools
import json
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from argv.java.program import Program
from argv.transpile.python_program import PythonProgram
from argv.transpile.python_runner import Call, CallResult, run_python_calls
from argv.transpile.translation import Translation
from argv.verdicts.engine import EngineSettings, Run, Trial, create_session

_RELATIVE_TOLERANCE = 1e-9


class DifferentialResult(NamedTuple):
    """A call is skipped if the Python exceeds the step limit or returns an integer beyond 64 bits."""

    compared_count: int
    skipped_count: int
    difference: str | None


def compare_translation(
    translation: Translation, program: PythonProgram, engine: EngineSettings
) -> DifferentialResult:
    """Compare the whole module, and each function on every combination of its parameters' values."""
    calls, trials = [], []
    for index, (name, function) in enumerate(translation.functions.items()):
        for arguments in itertools.product(*(domain.values for domain in function.domains)):
            pairs = zip(function.domains, arguments, strict=True)
            calls.append(Call(name, arguments))
            trials.append(
                Trial(tuple(i for domain, value in pairs for i in domain.encode_value(value)), (index,))
            )
    module_session = (
        create_session(Program.of(translation.source), engine) if program.module_statements else None
    )
    session = create_session(translation.build_test_program(), engine, probes=True)
    python_results = run_python_calls(program, [*calls, Call(None)])
    module_result = python_results.pop()
    cases = [case for case in zip(calls, python_results, trials, strict=True) if case[1].ending != "limit"]
    runs = session.run_many(trial for _, _, trial in cases).runs if cases else ()
    comparisons = [
        (call, expected, _decode_run(run)) for (call, expected, _), run in zip(cases, runs, strict=True)
    ]
    if module_session and module_result.ending != "limit":
        run = module_session.run_once()
        comparisons.append((Call(None), module_result, CallResult(run.ending, run.detail, [None])))
    skipped_count = len(calls) + bool(module_session) - len(comparisons)
    return DifferentialResult(len(comparisons), skipped_count, next(_iter_differences(comparisons), None))


def _decode_run(run: Run) -> CallResult:
    values = None
    with suppress(ValueError):
        units = "".join(chr(int(unit)) for _, unit in run.decode_notes())
        values = json.loads(units.encode("utf-16", "surrogatepass").decode("utf-16"), strict=False)
    return CallResult("exception" if run.ending == "other" else run.ending, run.detail, values)


def _iter_differences(comparisons: list[tuple[Call, CallResult, CallResult]]) -> Iterator[str]:
    for call, expected, actual in comparisons:
        has_equal_values = expected.values is None or _are_equal(expected.values, actual.values)
        if expected.ending != actual.ending or not has_equal_values:
            python, java = (_describe_result(call, result) for result in (expected, actual))
            yield f"{call} {python} in Python, but {java} in Java"


def _are_equal(expected: Any, actual: Any) -> bool:
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(_are_equal, expected, actual, strict=True))
    if isinstance(expected, float) and isinstance(actual, int | float):
        both_nan = math.isnan(expected) and math.isnan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=_RELATIVE_TOLERANCE)
    return bool(expected == actual)


def _describe_result(call: Call, result: CallResult) -> str:
    match result.ending:
        case "ok" if call.function and result.values:
            value, *arguments = result.values
            is_unchanged = _are_equal(list(call.arguments), arguments)
            return f"returns {value!r}" + (
                "" if is_unchanged else f" and changes its arguments to {arguments!r}"
            )
        case "ok":
            return "ends normally"
        case "assertion":
            return "fails an assertion"
        case "limit":
            return f"exceeds the limit on {result.detail}"
        case "outside":
            return f"uses the nondeterministic or unsupported {result.detail}"
    return f"throws {result.detail}"
