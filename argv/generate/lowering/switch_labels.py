"""The arms and labels of a switch."""

from tree_sitter import Node

from argv.generate.lowering.hoisting import generate_local_name
from argv.java.syntax import COMMENTS, Edit, get_named_children, get_required_child, get_text


def get_arms(switch: Node) -> list[Node]:
    return get_named_children(get_required_child(switch, "body"))


def get_labels(arm: Node) -> list[Node]:
    return [part for part in get_named_children(arm) if part.type == "switch_label"]


def get_all_labels(switch: Node) -> list[Node]:
    return [label for arm in get_arms(switch) for label in get_labels(arm)]


def has_pattern_or_null(switch: Node) -> bool:
    parts = (part for label in get_all_labels(switch) for part in get_named_children(label))
    return any(part.type in ("pattern", "null_literal") for part in parts)


def normalize_label(label: Node) -> list[Edit]:
    """Rewrite the pattern labels that the grammar misreads: `case Empty()`, and lists of patterns."""
    parts, arm = get_named_children(label), label.parent
    if not parts or parts[0].type not in ("pattern", "method_invocation") or arm is None:
        return []
    guard = parts[-1] if parts[-1].type == "guard" else None
    terminator = next(c for c in arm.children if c.start_byte >= label.end_byte and c.type not in COMMENTS)
    start, end = parts[0].start_byte, (guard or terminator).start_byte
    patterns = split_top_level((arm.text or b"")[start - arm.start_byte : end - arm.start_byte].decode())
    if len(patterns) == 1:
        is_empty_record = parts[0].type == "method_invocation"
        return [Edit(start, end, f"{patterns[0].rpartition('(')[0]} _ ")] if is_empty_record else []
    name = generate_local_name(label, "selected")
    test = " || ".join(f"{name} instanceof {pattern}" for pattern in patterns)
    if guard:
        test = f"({test}) && ({get_text(get_named_children(guard)[0])})"
    return [Edit(start, terminator.start_byte, f"Object {name} when {test} ")]


def split_top_level(text: str) -> list[str]:
    """Split `text` at the commas outside parentheses and angle brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "(<") - (character in ")>")
        if character == "," and not depth:
            items.append("")
        else:
            items[-1] += character
    return [item.strip(" ") for item in items]
