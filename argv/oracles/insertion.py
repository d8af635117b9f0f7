"""Insertion of the selected assertions into a program, and the description of their provenance."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Node

from argv.java.assertion_sites import AssertionSite, build_stub_removal, find_stubs
from argv.java.identifiers import create_fresh_name, find_identifiers
from argv.java.syntax import Edit, get_named_children, get_single_line_text, insert_text
from argv.oracles.context import ProgramContext
from argv.oracles.evaluation import CandidateEvaluation

_MAX_EXAMPLE_LENGTH = 120


def build_assertion_edits(
    context: ProgramContext, evaluations: Sequence[CandidateEvaluation]
) -> tuple[list[Edit], dict[str, str]]:
    """Return the edits that insert the assertions and remove all stubs, and each condition's provenance."""
    edits, variable_names, provenance = [], dict[str, str](), dict[str, str]()
    used_names: dict[Node, set[str]] = {}
    conditions_by_site: dict[AssertionSite, list[str]] = defaultdict(list)
    for evaluation in sorted(evaluations, key=lambda evaluation: evaluation.candidate.condition):
        site, condition = evaluation.candidate.site, evaluation.candidate.condition
        if site is None:
            continue
        names_in_method = used_names.setdefault(site.method, find_identifiers(site.method))
        for value in evaluation.candidate.pre_state:
            if value.placeholder not in variable_names:
                name = variable_names[value.placeholder] = create_fresh_name(
                    value.preferred_name, names_in_method
                )
                names_in_method.add(name)
                declaration = f"{value.type} {name} = {value.expression};"
                edits.append(
                    insert_text(value.offset, f"{declaration}\n" if site.in_main else f"\n{declaration}")
                )
            condition = condition.replace(value.placeholder, variable_names[value.placeholder])
        conditions_by_site[site].append(condition)
        provenance[condition] = _describe_provenance(evaluation)
    for site, conditions in conditions_by_site.items():
        statements = "\n".join(f"assert {condition};" for condition in conditions)
        after_result = site.return_statement is not None and (
            str(site.result_name) in statements
            or not context.classes.is_pure_expression(get_named_children(site.return_statement)[0])
        )
        edits += site.build_insertion(statements, after_result)
    used_stubs = {site.stub for site in conditions_by_site}
    edits += [
        edit
        for stub in find_stubs(context.root)
        if stub not in used_stubs
        for edit in build_stub_removal(stub)
    ]
    return edits, provenance


def _describe_provenance(evaluation: CandidateEvaluation) -> str:
    if not evaluation.killed_mutants:
        return evaluation.candidate.description
    mutant = max(evaluation.killed_mutants, key=lambda mutant: mutant.changes_logic)
    change = f"{get_single_line_text(mutant.node)} to {mutant.replacement.strip(';') or 'nothing'}"
    return (
        f"{evaluation.candidate.description}; kills {len(evaluation.killed_mutants)} of "
        f"{evaluation.mutant_count} mutants, such as {textwrap.shorten(change, _MAX_EXAMPLE_LENGTH)}"
    )
