"""Checks that tree-sitter, on which the rewrites rely, reads a method as javac does.

tree-sitter has no symbol table and errs on precedence: it reads `(a.b)++ - c` as a cast, `-a++` as `(-a)++`.
So each construct that a rewrite moves is put in parentheses or braces, at the boundaries that tree-sitter
gives. If javac then reports an error or writes other bytecode, the parsers disagree.
"""

from collections.abc import Iterator

from tree_sitter import Node

from argv.java.classfile import read_classes
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.syntax import (
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    insert_text,
    parse,
)
from argv.verdicts.rewrites.comparisons import MIRRORED_OPERATORS
from argv.verdicts.rewrites.control_flow import LOOP_TYPES


def add_explicit_grouping(source: str) -> str:
    """Add parentheses and braces to `source` that keep its meaning if tree-sitter parses it correctly."""
    root = parse(source)
    groups = [(node, "()") for node in _find_expressions(root)]
    groups += [(node, "{}") for node in _find_substatements(root) if node.type != "block"]
    closing_edits = [insert_text(node.end_byte, brackets[1]) for node, brackets in groups]
    opening_edits = [insert_text(node.start_byte, brackets[0]) for node, brackets in groups]
    return apply_edits(source, [*closing_edits, *opening_edits])


def have_same_bytecode(first_source: str, second_source: str) -> bool:
    """Whether both texts of Main.java compile, and to the same code in each method of each class."""
    first_code = _compile_methods(first_source)
    return bool(first_code) and first_code == _compile_methods(second_source)


def _compile_methods(source: str) -> list[str]:
    """Return the code of each method as text, in which a NaN operand equals itself."""
    classes = read_classes(compile_program(Program.of(source)).classes.values())
    return [
        repr((name, method._replace(attributes=b""), list(file.decode_instructions(method))))
        for name, file in classes.items()
        for method in file.methods
    ]


def _find_expressions(root: Node) -> Iterator[Node]:
    """Yield comparisons, negations and conditionals with their operands, and expressions that assign."""
    for node in find_nodes(root, "binary_expression", "unary_expression", "ternary_expression"):
        if node.type == "ternary_expression" or get_text(get_required_child(node, "operator")) in (
            *MIRRORED_OPERATORS,
            "!",
        ):
            # javac compiles `x == (null)` differently from `x == null`.
            yield from (part for part in (node, *get_named_children(node)) if part.type != "null_literal")
    for node in find_nodes(root, "assignment_expression", "update_expression"):
        if node.parent is not None and node.parent.type not in ("expression_statement", "for_statement"):
            yield node


def _find_substatements(root: Node) -> Iterator[Node]:
    for statement in find_nodes(root, "if_statement", *LOOP_TYPES):
        for role in ("consequence", "alternative", "body"):
            yield from statement.children_by_field_name(role)
