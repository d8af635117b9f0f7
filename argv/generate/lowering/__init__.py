"""Lowers newer Java to equivalent Java 8, in two stages.

`lower_source` runs before javac attributes a file. It leaves the constructs that need types to the rewriter
(`rewriting/typed_lowering.py`), which writes those types into the text. `lower_slice` then lowers them in the
assembled candidate.
"""

import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from argv.generate.lowering.declarations import (
    extract_field_initializer,
    hoist_local_type,
    name_unnamed_variables,
    wrap_compact_source,
)
from argv.generate.lowering.hoisting import (
    find_enclosing_member,
    find_host_statement,
    may_be_void_lambda_body,
)
from argv.generate.lowering.literals import decode_structural_escapes, lower_literal, normalize_numbers
from argv.generate.lowering.lombok import expand_lombok
from argv.generate.lowering.patterns import declares_bindings, lower_pattern
from argv.generate.lowering.prologues import lower_prologue
from argv.generate.lowering.records import lower_record
from argv.generate.lowering.switch_labels import normalize_label
from argv.generate.lowering.switch_results import is_switch_expression
from argv.generate.lowering.switches import lower_switch
from argv.java.source_parser import find_masked_modifiers, parse_source_leniently
from argv.java.syntax import Edit, apply_edits, find_nodes, iter_ancestors

type LoweringRule = Callable[[Node], list[Edit]]

MAX_PASSES = 400

# A text without a match needs no lowering and is not parsed.
_EXPRESSION_HINT = (
    r"\byield\b[^.(]|\bdefault\s*->|\bcase\b(?!\s*(?!null\b)(?:[\w.$-]+|'\\?.'|\"[^\"\n]*\")\s*:)"
    r"|\binstanceof\s+(?:@|[\w.$]++\s*(?:<[^;{]*?>)?(?:\[\])*\s*[\w$(/]|[\w.$]++\s*<)|\byield\s+\("
)
_SOURCE_HINT = re.compile(
    _EXPRESSION_HINT + r'|"""|\\s|\brecord\s+[\w$]+\s*[(<]|\b_\b|\n[ \t]{4,}(?:enum|interface)\s'
    r"|[{;]\s*(?:enum|interface)\s|@[\w.]+(?:\([^()]*\))?\s*\.\.\.|\bvoid\s+main\s*\("
)
_SLICE_HINT = re.compile(_EXPRESSION_HINT + r"|[;}/]\s*(?:[\w$.]+\.)?(?:super|this)\s*\(")
_LITERALS = ("string_literal", "character_literal")


def lower_source(text: str, path: str = "Main.java") -> str:
    """Lower the file `path` as far as is possible without types."""
    text = normalize_numbers(decode_structural_escapes(text))
    if "lombok" not in text and not _SOURCE_HINT.search(text):
        return text
    if "..." in text or "final" in text or "@" in text:
        text = apply_edits(text, find_masked_modifiers(text))
    text = expand_lombok(wrap_compact_source(text, path))
    text = _apply_rules(text, {"switch_label": normalize_label}) if "case" in text else text
    return _apply_rules(name_unnamed_variables(text), _SOURCE_RULES)


def lower_slice(text: str) -> str:
    """Lower the constructs that remain in the assembled candidate `text`."""
    return _apply_rules(text, _SLICE_RULES) if _SLICE_HINT.search(text) else text


def _apply_rules(text: str, rules: Mapping[str, LoweringRule]) -> str:
    """Each pass lowers only the first construct of each member, so that new names stay unique."""
    for _ in range(MAX_PASSES):
        edits, last_end = [], -1
        for node in find_nodes(parse_source_leniently(text), *rules):
            node_edits = rules[node.type](node) if node.start_byte >= last_end else []
            if node_edits and min(edit.start for edit in node_edits) >= last_end:
                edits += node_edits
                last_end = (node if node.type in _LITERALS else find_enclosing_member(node)).end_byte
        if not edits:
            break
        text = apply_edits(text, edits)
    return text


def _lower_untyped_expression(node: Node) -> list[Edit]:
    """Lower a switch or pattern, unless that needs a type or it lies in a switch expression that remains."""
    is_switch = node.type == "switch_expression"
    if not (is_switch or declares_bindings(node)) or any(map(is_switch_expression, iter_ancestors(node))):
        return []
    if (host := find_host_statement(node)) is None:
        return extract_field_initializer(node)
    if may_be_void_lambda_body(host):
        return []
    return lower_switch(node) if is_switch else lower_pattern(node)


_SOURCE_RULES: dict[str, LoweringRule] = {
    **dict.fromkeys(_LITERALS, lower_literal),
    **dict.fromkeys(("enum_declaration", "interface_declaration"), hoist_local_type),
    **dict.fromkeys(("switch_expression", "instanceof_expression"), _lower_untyped_expression),
    "record_declaration": lambda node: hoist_local_type(node) or lower_record(node),
}
_SLICE_RULES: dict[str, LoweringRule] = {
    "switch_expression": lower_switch,
    "instanceof_expression": lambda node: lower_pattern(node, separator=" "),
    "constructor_body": lower_prologue,
}
