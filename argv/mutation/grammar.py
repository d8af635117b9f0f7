"""Patch candidates for a site, generated from syntax and declared types. javac rejects the ill-typed ones."""

from typing import NamedTuple

from tree_sitter import Node

from argv.java.syntax import (
    COMMENTS,
    Edit,
    find_nodes,
    get_line_number,
    get_single_line_text,
    get_text,
    iter_ancestors,
)
from argv.mutation.operators.table import OperatorSet, PatchCost, apply_operators, get_node_types
from argv.mutation.sites import MutationSite, SiteIndex


class PatchCandidate(NamedTuple):
    """A patch that replaces `node`, which is inside `site`, with `replacement`."""

    site: MutationSite
    node: Node
    replacement: str
    cost: PatchCost

    @property
    def line(self) -> int:
        return get_line_number(self.node)

    @property
    def edit(self) -> Edit:
        return Edit(self.node.start_byte, self.node.end_byte, self.replacement)

    @property
    def text(self) -> str:
        """The whole site after the change."""
        site_text, start = self.site.node.text or b"", self.site.node.start_byte
        before, after = site_text[: self.node.start_byte - start], site_text[self.node.end_byte - start :]
        return before.decode() + self.replacement + after.decode()


def generate_patch_candidates(site: MutationSite, layout: SiteIndex) -> list[PatchCandidate]:
    """Return the distinct patches of `site` that preserve its input calls, cheapest first."""
    inputs = [call for call in find_nodes(site.node, "method_invocation") if layout.is_input(call)]
    nodes = [
        n
        for n in find_nodes(site.node, *get_node_types(OperatorSet.REPAIR))
        if not any(call in (n, *iter_ancestors(n)) for call in inputs)
    ]
    changes = [change for node in nodes for change in apply_operators(OperatorSet.REPAIR, node)]
    if _is_condition(site):
        changes += apply_operators(OperatorSet.CONDITION_REPAIR, site.node)
    patches: dict[str, PatchCandidate] = {}
    for operator, (target, text) in sorted(changes, key=lambda change: change[0].cost):
        patch = PatchCandidate(site, target, text, operator.cost)
        keeps_inputs = all(
            get_single_line_text(call) in patch.text or get_text(call) in patch.text for call in inputs
        )
        if keeps_inputs and (text == "" or not find_nodes(target, *COMMENTS)):
            patches.setdefault(patch.text, patch)
    patches.pop(get_text(site.node), None)
    return list(patches.values())


def _is_condition(site: MutationSite) -> bool:
    parent = next(outer for outer in iter_ancestors(site.node) if outer.type != "parenthesized_expression")
    return site.form == "value" and parent.type.endswith("_statement")
