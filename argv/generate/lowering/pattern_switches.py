"""Lowers a switch with patterns or `case null` to a chain of `if` statements."""

from typing import NamedTuple

from tree_sitter import Node

from argv.generate.lowering.completion import cannot_complete_normally, find_breaks
from argv.generate.lowering.hoisting import collect_stable_names, format_line_break, generate_local_name
from argv.generate.lowering.switch_labels import get_all_labels, get_arms, get_labels
from argv.generate.lowering.switch_results import NO_MATCH, ResultTarget, build_yield_edits, get_edited_text
from argv.java.syntax import (
    Edit,
    get_named_children,
    get_required_child,
    get_text,
    replace_node,
    strip_parentheses,
)

_TESTED_DIRECTLY = ("pattern", "null_literal", "string_literal", "field_access", "guard")


class _Branch(NamedTuple):
    labels: list[Node]
    body: str


def lower_to_if_chain(switch: Node, target: ResultTarget | None) -> str:
    """Each branch starts on the line of its label if possible, so that compile errors can be mapped back."""
    label_name = generate_local_name(switch, "choice")
    subject, text = _declare_subject(switch)
    constants = [
        part
        for label in get_all_labels(switch)
        for part in get_named_children(label)
        if part.type not in _TESTED_DIRECTLY and get_text(part) != "default"
    ]
    index_name = generate_local_name(switch, "constantIndex")
    constant_tests = {constant: f"{index_name} == {index}" for index, constant in enumerate(constants)}
    if (
        constants
    ):  # only a switch resolves an enum constant's name and converts a number to the selector's type
        cases = (f"case {get_text(c)}: {index_name} = {index}; break;" for index, c in enumerate(constants))
        text += f" int {index_name} = -1; if ({subject} != null) switch ({subject}) {{ {' '.join(cases)} }}"

    def format_separator(row: int) -> str:
        missing_lines = row - switch.start_point[0] - text.count("\n")
        return "\n" * (missing_lines - 1) + format_line_break(switch) if missing_lines > 0 else " "

    default_body, else_keyword = f"{{ {NO_MATCH} }}", ""
    for labels, body in _collect_branches(switch, target, label_name):
        if any(map(_is_default, labels)):
            default_body = body
            continue
        condition = " || ".join(_format_condition(label, subject, constant_tests) for label in labels)
        text += f"{format_separator(labels[0].start_point[0])}{else_keyword}if ({condition}) {body}"
        else_keyword = "else "
    text += format_separator(switch.end_point[0] - 1 - default_body.count("\n")) + else_keyword + default_body
    text = f"{{ {text}{format_separator(switch.end_point[0])}}}"
    return f"{label_name}: {text}" if f"break {label_name};" in text else text


def _is_default(label: Node) -> bool:
    return get_text(label.children[-1]) == "default"


def _declare_subject(switch: Node) -> tuple[str, str]:
    """Return the name of the selector's value, and the statement that evaluates the selector."""
    selector = strip_parentheses(get_required_child(switch, "condition"))
    parts = (part for label in get_all_labels(switch) for part in get_named_children(label))
    accepts_null = any(part.type == "null_literal" for part in parts)
    value = get_text(selector) if accepts_null else f"java.util.Objects.requireNonNull({get_text(selector)})"
    if selector.type == "this":
        return "this", ""
    if get_text(selector) in collect_stable_names(switch):
        return get_text(selector), "" if accepts_null else f"{value};"
    type_text = (
        get_text(get_required_child(selector, "type")) if selector.type == "cast_expression" else "var"
    )
    subject = generate_local_name(switch, "subject")
    return subject, f"{type_text} {subject} = {value};"


def _collect_branches(switch: Node, target: ResultTarget | None, label_name: str) -> list[_Branch]:
    """An arm that falls through includes a copy of the statements that it reaches."""
    exit_statement = f"break {label_name};"
    edits = (
        build_yield_edits(switch, target, label_name, exit_statement)
        if target
        else [replace_node(jump, exit_statement) for jump in find_breaks(switch)]
    )
    branches: list[_Branch] = []
    following_text = ""
    for arm in reversed(get_arms(switch)):
        labels, action = get_labels(arm), get_named_children(arm)[-1]
        if action.type == "switch_label" and branches:
            branches[-1].labels[:0] = labels
            continue
        if arm.type == "switch_rule" and action.type == "expression_statement" and target:
            text = f" {target.format_statement(get_named_children(action)[0])} "
        else:
            text = _format_statements(arm, edits, exit_statement)
        if arm.type != "switch_rule" and not cannot_complete_normally(arm):
            text += following_text
        branches.append(_Branch(labels, f"{{{text}}}"))
        following_text = text
    return branches[::-1]


def _format_statements(arm: Node, edits: list[Edit], exit_statement: str) -> str:
    """Return the statements of `arm`, without a final `exit_statement`."""
    statements = [child for child in get_named_children(arm) if child.type != "switch_label"]
    if not statements:
        return ""
    start = max(child.end_byte for child in arm.children if child.type in (":", "->"))
    suffix = " "
    if arm.type == "switch_rule" and statements[0].type == "block":
        block = statements[0]
        start, statements = block.start_byte + 1, get_named_children(block)
        suffix = get_edited_text(
            arm, statements[-1].end_byte if statements else start, block.end_byte - 1, []
        )
    text = get_edited_text(arm, start, statements[-1].end_byte if statements else start, edits)
    if statements and statements[-1].type in ("break_statement", "yield_statement"):
        text = text.removesuffix(exit_statement)
    return text + suffix


def _format_condition(label: Node, subject: str, constant_tests: dict[Node, str]) -> str:
    tests, guard = [], ""
    for part in get_named_children(label):
        if part.type == "guard":
            guard = f" && ({get_text(get_named_children(part)[0])})"
        elif part.type in ("pattern", "null_literal"):
            tests.append(f"{subject} {'instanceof' if part.type == 'pattern' else '=='} {get_text(part)}")
        else:
            tests.append(constant_tests.get(part, f"java.util.Objects.equals({subject}, {get_text(part)})"))
    return " || ".join(tests) + guard
