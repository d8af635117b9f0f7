"""Five semantics-preserving rewrites of Java programs.

They use syntax only, so `replay` can derive a rewrite again from a task's text. Each changes a node only if
the syntax shows that the change is safe.
"""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from argv.java.syntax import Edit, apply_edits
from argv.java.tokens import parse_unambiguous
from argv.verdicts.rewrites.branches import swap_branches
from argv.verdicts.rewrites.comparisons import mirror_comparisons
from argv.verdicts.rewrites.for_loops import convert_for_to_while
from argv.verdicts.rewrites.names import rename_variables
from argv.verdicts.rewrites.unrolling import unroll_loops

REWRITES: dict[str, Callable[[Node], list[Edit]]] = {
    "rename": rename_variables,
    "mirror": mirror_comparisons,
    "swap": swap_branches,
    "while": convert_for_to_while,
    "unroll": unroll_loops,
}


def apply_rewrites(source: str, names: Iterable[str]) -> str:
    """Apply the rewrites `names` in order to a file or a single method, wherever they are safe."""
    for name in names:
        source = apply_edits(source, REWRITES[name](parse_unambiguous(source)))
    return source
