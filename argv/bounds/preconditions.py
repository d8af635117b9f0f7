"""The source's own assertions that the harness violates at once. They are preconditions, which it must
assume.
"""

from collections import Counter

from tree_sitter import Node

from argv.bounds.fitting import InputBounds
from argv.java.assertion_sites import find_original_assertions
from argv.java.declarations import CALLABLES
from argv.java.syntax import Edit, get_line_range, get_named_children, get_text, replace_node
from argv.mutation.instrumented_program import InstrumentedProgram

_RUNS = 1000
_MAX_FAILURE_RATE = 0.02


def find_violated_preconditions(
    instrumented: InstrumentedProgram, root: Node, bounds: InputBounds
) -> list[Node]:
    """Return the assertions that fail on the all-zero input, in many runs within `bounds`, or on entry to a
    method.
    """
    if not (assertions := find_original_assertions(root)):
        return []
    runs = instrumented.sample_runs(_RUNS, bounds.domains, keep_runs=True).runs
    failures = Counter(run.line for run in runs if run.ending == "assertion")
    failures.update(
        dict.fromkeys(
            (r.line for r in instrumented.run_zero_inputs(bounds.domains).runs if r.ending == "assertion"),
            _RUNS,
        )
    )

    def is_violated(assertion: Node) -> bool:
        count = sum(failures[line] for line in get_line_range(assertion))
        return count > (0 if _is_on_entry(assertion) else _MAX_FAILURE_RATE * len(runs))

    return list(filter(is_violated, assertions))


def _is_on_entry(assertion: Node) -> bool:
    body = assertion.parent
    if body is None or body.parent is None or body.parent.type not in CALLABLES:
        return False
    return all(
        node.type == assertion.type
        for node in get_named_children(body)
        if node.end_byte <= assertion.start_byte
    )


def replace_with_assumption(assertion: Node) -> Edit:
    return replace_node(assertion, f"Verifier.assume({get_text(get_named_children(assertion)[0])});")
