"""`instanceof` patterns as a test and an assignment.

`o instanceof T t` becomes `T t; ... (o instanceof T && (t = (T) o) != null)`. The variable is definitely
assigned exactly where the pattern's would be in scope.
"""

import re

from tree_sitter import Node

from argv.generate.lowering.completion import cannot_complete_normally
from argv.generate.lowering.hoisting import (
    find_host_statement,
    format_line_break,
    generate_local_name,
    is_variable,
    prepend_statements,
)
from argv.java.syntax import (
    Edit,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    replace_node,
)

_COMPONENT_MARKER = re.compile(r"/\*accessor ([\w$]+)(?: (\w+\.bind))?\*/")
_BINDER = re.compile(r"/\*(\w+\.bind)\*/")


def declares_bindings(node: Node) -> bool:
    """Return whether the `instanceof` expression `node` has a pattern."""
    return node.child_by_field_name("name") is not None or node.child_by_field_name("pattern") is not None


def lower_pattern(node: Node, separator: str | None = None) -> list[Edit]:
    """Lower an `instanceof`. `separator` follows the hoisted declarations; the default is a line break."""
    if not declares_bindings(node):
        type_node = get_required_child(node, "right")
        is_reifiable = re.fullmatch(r"[^<]*(<[?,\s]*>[^<]*)*", get_text(type_node))
        return [] if is_reifiable else [replace_node(type_node, _erase_type_text(get_text(type_node)))]
    if pattern := node.child_by_field_name("pattern"):
        return _expand_record_pattern(node, pattern)
    binding, host = get_required_child(node, "name"), find_host_statement(node)
    if host is None:
        return []
    operand, declarations = get_text(get_required_child(node, "left")), []
    type_, name = get_text(get_required_child(node, "right")), get_text(binding)
    raw = _erase_type_text(type_)
    if name == "_":
        return [replace_node(node, f"{operand} instanceof {raw}")]
    renames = _build_rename_edits(node, host, name)
    name = renames[0].text if renames else name
    if binder := next(filter(None, (_BINDER.fullmatch(get_text(child)) for child in node.children)), None):
        test = f"{binder[1]}({name} = {operand})"
    else:
        subject = operand
        if get_required_child(node, "left").type not in ("identifier", "this"):
            subject = generate_local_name(node, "matched")
            declarations.append(f"Object {subject};")
            operand = f"({subject} = {operand})"
        test = f"({operand} instanceof {raw} && ({name} = ({type_}) {subject}) != null)"
    before, after = prepend_statements(
        host, " ".join([*declarations, f"{type_} {name};"]), separator or format_line_break(host)
    )
    return [before, replace_node(node, test), *renames[1:], after]


def _erase_type_text(text: str) -> str:
    while (erased_text := re.sub(r"<[^<>]*>", "", text)) != text:
        text = erased_text
    return text


def _expand_record_pattern(node: Node, pattern: Node) -> list[Edit]:
    """Replace a record pattern with a type pattern and one `instanceof` for each component.

    This needs the comments in which the rewriter names each accessor (see `rewriting/typed_lowering.py`).
    """
    type_node, body = get_named_children(pattern)
    components = get_named_children(body)
    markers = [_COMPONENT_MARKER.fullmatch(get_text(c.prev_sibling or c)) for c in components]
    if not components or not all(markers):
        return []
    type_text = get_text(type_node)
    name = generate_local_name(node, f"matched{type_text.partition('<')[0].rpartition('.')[2]}")
    tests = [f"{get_text(get_required_child(node, 'left'))} instanceof {type_text} {name}"]
    for marker, component in zip(filter(None, markers), components, strict=True):
        binder = f"/*{marker[2]}*/ " if marker[2] else ""
        tests.append(f"{name}.{marker[1]}() instanceof {binder}{get_text(component)}")
    return [replace_node(node, f"({' && '.join(tests)})")]


def _build_rename_edits(node: Node, host: Node, name: str) -> list[Edit]:
    """Return edits that rename the binding if the wider scope of its hoisted declaration
    causes a conflict.
    """
    block = host.parent if host.parent and host.type.endswith(("_statement", "_declaration")) else host
    if block.type == "switch_block_statement_group" and block.parent:
        block = block.parent
    regions, binding = _compute_pattern_scope(node), get_required_child(node, "name")
    names = [
        n for n in find_nodes(block, "identifier") if get_text(n) == name and n != binding and is_variable(n)
    ]
    bound = [n for n in names if any(start <= n.start_byte < end for start, end in regions)]
    if len(bound) == len(names):
        return []
    new_name = generate_local_name(node, name)
    return [replace_node(use, new_name) for use in (binding, *bound)]


def _compute_pattern_scope(node: Node) -> list[tuple[int, int]]:
    """Return the byte ranges in which the pattern variable is in scope (JLS 6.3.1 and 6.3.2)."""
    regions, match_value = [], True
    while (parent := node.parent) is not None:
        operator = parent.child_by_field_name("operator")
        if parent.type == "unary_expression":
            match_value = not match_value
        elif (
            parent.type == "binary_expression"
            and operator
            and operator.type == ("&&" if match_value else "||")
        ):
            regions.append((node.end_byte, parent.end_byte))
        elif parent.type != "parenthesized_expression":
            is_condition = node == parent.child_by_field_name("condition")
            return regions + (_find_guarded_ranges(parent, node, match_value) if is_condition else [])
        node = parent
    return regions


def _find_guarded_ranges(branch: Node, condition: Node, match_value: bool) -> list[tuple[int, int]]:
    assert branch.parent
    after = (branch.end_byte, branch.parent.end_byte)
    if branch.type in ("while_statement", "for_statement", "do_statement"):
        return [(condition.end_byte, branch.end_byte) if match_value else after]
    arms = [branch.child_by_field_name(name) for name in ("consequence", "alternative")]
    matched, other = arms if match_value else reversed(arms)
    return [
        *([matched.byte_range] if matched else []),
        *([after] if other and cannot_complete_normally(other) else []),
    ]
