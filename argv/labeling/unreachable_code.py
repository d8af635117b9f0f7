"""Removal of blocks that no input within a task's assumptions executes, as shown by running every path."""

import textwrap
from collections.abc import Sequence

from tree_sitter import Node

from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.program import MAIN, Program
from argv.java.scopes import resolve_local_variable
from argv.java.syntax import (
    apply_edits,
    find_nodes,
    get_single_line_text,
    insert_text,
    iter_ancestors,
    parse,
    replace_node,
)
from argv.labeling.quality import TaskMeasurements, find_executable_statements
from argv.oracles.class_index import find_assignment_targets, get_return_type
from argv.tasks.records import Replacement
from argv.verdicts.engine import PROBE, Conditions, EngineSettings, create_session

_REASON = "no input within the bounds reaches it"
_COMMENT = "// Omitted: no input within the bounds reaches this code."
_BLOCK_OWNERS = (
    *("if_statement", "for_statement", "enhanced_for_statement", "while_statement"),
    *("catch_clause", "method_declaration"),
)
_TARGET_EXECUTED_FRACTION = 0.8
_MAX_QUOTE_LENGTH = 160


def remove_unreachable_blocks(
    program: Program, measurements: TaskMeasurements, engine: EngineSettings
) -> tuple[Program, list[Replacement]]:
    """Empty the largest unreachable blocks until most statements execute. javac must check the result.

    Conditions and assertions are retained. If the paths cannot be exhausted, nothing is removed.
    """
    source = program.files[MAIN]
    root = parse(source)
    blocks = [] if measurements.has_unbounded_input else _find_unexecuted_blocks(root, measurements)
    blocks = _select_unreachable_blocks(program, blocks, engine) if blocks else []
    statement_count = len(find_executable_statements(root))
    excess_count = statement_count * (1 - measurements.executed_fraction / _TARGET_EXECUTED_FRACTION)
    edits, replacements = [], []
    for block in sorted(blocks, key=lambda block: -_count_removable_statements(block)):
        if excess_count > 0:
            excess_count -= _count_removable_statements(block)
            edits.append(replace_node(block, f"{{\n{_COMMENT}\n{_format_final_statement(block)}}}"))
            quote = textwrap.shorten(get_single_line_text(block), _MAX_QUOTE_LENGTH)
            replacements.append(Replacement(quote, _format_final_statement(block), _REASON))
    return program.with_file(MAIN, apply_edits(source, edits)), replacements


def _find_unexecuted_blocks(root: Node, measurements: TaskMeasurements) -> list[Node]:
    """Return the outermost blocks without an assertion of which no sampled run executes a statement."""
    blocks = dict.fromkeys(
        block
        for block in find_nodes(root, "block")
        if block.parent and block.parent.type in _BLOCK_OWNERS and not find_nodes(block, "assert_statement")
        if not any(map(measurements.is_executed, find_executable_statements(block)))
        if _count_removable_statements(block) > 0
    )
    return [block for block in blocks if not any(ancestor in blocks for ancestor in iter_ancestors(block))]


def _select_unreachable_blocks(
    program: Program, blocks: Sequence[Node], engine: EngineSettings
) -> list[Node]:
    """Return those of `blocks` that no path enters, with assertions on or off."""
    probes = (
        insert_text(block.start_byte + 1, f"{PROBE}.check({index}, true);")
        for index, block in enumerate(blocks)
    )
    probed_program = program.with_file(MAIN, apply_edits(program.files[MAIN], probes))
    session = create_session(probed_program, engine, probes=True)
    batches = [session.exhaust_paths()]
    if batches[0].complete and batches[0].assertions_matter:
        batches.append(session.exhaust_paths(Conditions(assertions=False)))
    if not all(batch.complete for batch in batches):
        return []
    reached_indices = {
        index for batch in batches for index, counts in batch.tallies.items() if counts.reached
    }
    return [block for index, block in enumerate(blocks) if index not in reached_indices]


def _count_removable_statements(block: Node) -> int:
    return len(find_executable_statements(block)) - bool(_format_final_statement(block))


def _format_final_statement(block: Node) -> str:
    """Return the statement that javac requires in the emptied `block`, or ""."""
    owner = block.parent
    if owner is None or owner.type != "method_declaration":
        variables = filter(None, map(resolve_local_variable, find_assignment_targets(block)))
        initializes_variable = any(
            v.kind == "local" and v.value is None and v.name_node.start_byte < block.start_byte
            for v in variables
        )
        return "throw new IllegalStateException();" if initializes_variable else ""
    if (type_name := get_return_type(owner)) == "void":
        return ""
    return f"return {'false' if type_name == 'boolean' else '0' if type_name in PRIMITIVE_TYPES else 'null'};"
