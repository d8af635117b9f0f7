"""Reachability: `assert false` in a branch behind several conditions."""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.assertion_sites import AssertionSite, is_stub
from argv.java.declarations import CALLABLES
from argv.java.syntax import find_enclosing, find_nodes, get_named_children, get_required_child, get_text
from argv.oracles.candidate import AssertionCandidate
from argv.oracles.context import ProgramContext

_BRANCHING = (
    "if_statement",
    "switch_expression",
    "for_statement",
    "enhanced_for_statement",
    "while_statement",
)
_BASE_PRIORITY, _PRIORITY_PER_CONDITION, _MAX_PRIORITY = 0.25, 0.06, 0.55


class BranchSource:
    """The branches whose guard executes. The priority grows with the number of preceding conditions."""

    def generate_candidates(self, context: ProgramContext) -> list[AssertionCandidate]:
        candidates = []
        for method in context.executed_methods:
            condition_count = int(not context.is_entry_method(method))
            for node in find_nodes(method, *_BRANCHING):
                guard = node.child_by_field_name("condition") or node.child_by_field_name("value")
                if (
                    guard is None
                    or not context.profile.is_executed(guard)
                    or find_enclosing(node, *CALLABLES) != method
                ):
                    continue
                condition_count += 1 + get_text(guard).count("&&")
                priority = min(_BASE_PRIORITY + _PRIORITY_PER_CONDITION * condition_count, _MAX_PRIORITY)
                candidates += [
                    AssertionCandidate(site, "false", "the branch is unreachable", priority, "reachability")
                    for statement in _find_branch_entries(node)
                    if (site := AssertionSite.from_statement(statement))
                ]
        return sorted(candidates, key=lambda candidate: -candidate.priority)


def _find_branch_entries(node: Node) -> Iterator[Node]:
    """Yield the first statement of each branch of an `if` or `switch`."""
    if node.type == "if_statement":
        branches = [
            branch for name in ("consequence", "alternative") if (branch := node.child_by_field_name(name))
        ]
    elif node.type == "switch_expression":
        branches = get_named_children(get_required_child(node, "body"))
    else:
        return
    for branch in (branch for branch in branches if branch.type != "if_statement"):
        statements = [branch] if branch.type.endswith("_statement") else get_named_children(branch)
        yield from [s for s in statements if s.type != "switch_label" and not is_stub(s)][:1]
