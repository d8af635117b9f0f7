"""The SAT solver that JBMC calls when its effort must not depend on the clock: `solver.py BUDGET... FILE`.

JBMC's built-in solver can be stopped only by time. This one gives up on a formula that is too large, or
after a number of conflicts, so it answers the same on every machine. It runs as a script, in the sandbox.
"""

import sys
from pathlib import Path

lazy from pysat.solvers import Cadical195

TOO_LARGE = "the formula is too large"
TOO_HARD = "the formula is too hard"

# A conflict costs more in a larger formula, so fewer are allowed past this size.
_SMALL_FORMULA = 20_000


def solve_formula(formula: Path, max_clauses: int, max_conflicts: int) -> str:
    """Return the result in the output format of the SAT competition."""
    with formula.open() as lines, Cadical195() as solver:
        variable_count, clause_count = map(int, next(lines).split()[2:])
        if clause_count > max_clauses:
            return _report_abort(TOO_LARGE)
        for line in lines:
            solver.add_clause([*map(int, line.split()[:-1])])
        solver.conf_budget(max(1, int(max_conflicts * min(1, _SMALL_FORMULA / max(clause_count, 1)) ** 0.5)))
        satisfiable = solver.solve_limited()
        if satisfiable is None:
            return _report_abort(TOO_HARD)
        if not satisfiable:
            return "s UNSATISFIABLE\n"
        model = solver.get_model()
    unused = range(-len(model) - 1, -variable_count - 1, -1)
    return f"s SATISFIABLE\nv {' '.join(map(str, [*model, *unused]))}\n"


def _report_abort(reason: str) -> str:
    sys.stderr.write(f"{reason}\n")
    return "s TIMEOUT\n"


if __name__ == "__main__":
    sys.stdout.write(solve_formula(Path(sys.argv[3]), int(sys.argv[1]), int(sys.argv[2])))
