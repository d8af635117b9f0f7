"""Removal of statements without effect: unread variables and fields, and the building or calling of stubs."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from argv.java.assertion_sites import is_stub
from argv.java.declarations import erase_type, get_members, get_name, is_in_main_method
from argv.java.identifiers import find_all_names
from argv.java.scopes import get_declared_variables, get_fields, infer_type, resolve_local_variable
from argv.java.syntax import (
    BLOCKS,
    Edit,
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    parse,
)
from argv.java.verifier import get_verifier_method_name
from argv.oracles.class_index import ClassIndex, get_arguments
from argv.oracles.terms import COLLECTION_TYPE, MAP_TYPE

_MAX_PASSES = 8  # each pass can make the operands of a removed statement unused
_ATOMS = ("identifier", "this", "true", "false")


def remove_dead_statements(source: str, keep_results: bool = False) -> str:
    """`keep_results` is for later assertions: it keeps the unread results of calls in `main`, and the unread
    fields of the classes that `main` names.
    """
    for _ in range(_MAX_PASSES):
        root = parse(source)
        classes = ClassIndex(root)
        statements = find_nodes(root, "local_variable_declaration", "expression_statement")
        edits = [
            edit
            for statement in statements
            if statement.parent and statement.parent.type in BLOCKS
            for edit in _build_removal_edits(statement, classes, keep_results)
        ]
        if not (edits := edits or list(_build_unread_field_edits(root, classes, keep_results))):
            break
        source = apply_edits(source, edits)
    return source


def _build_statement_removal(statement: Node) -> Edit:
    previous = statement.prev_sibling
    start = previous.end_byte if previous and previous.type != "line_comment" else statement.start_byte
    return Edit(start, statement.end_byte, "")


def _build_unread_field_edits(root: Node, classes: ClassIndex, keep_results: bool) -> Iterator[Edit]:
    """Remove the assignments to fields that nothing reads. Fields of the same name count as one."""
    fields = [field for owner in classes.declarations.values() for field in get_fields(get_members(owner))]
    field_names, declarators = {field.name for field in fields}, {field.name_node for field in fields}
    if keep_results:
        main_names = find_all_names(*classes.call_graph.find_methods("main", 1))
        field_names -= {field.name for name in main_names for field in classes.get_fields(name)}
    assignments: dict[str, list[Node]] = defaultdict(list)
    for node in find_nodes(root, "identifier"):
        if (name := get_text(node)) in field_names and not (node in declarators or _is_local_name(node)):
            if statement := _find_removable_assignment(node, classes):
                assignments[name].append(statement)
            else:
                field_names.remove(name)
    for name, statements in assignments.items():
        if name in field_names:
            yield from map(_build_statement_removal, statements)


def _is_local_name(name: Node) -> bool:
    declaration = name.parent
    is_declared = declaration is not None and declaration.type in ("formal_parameter", "method_declaration")
    return is_declared or resolve_local_variable(name) is not None


def _find_removable_assignment(name: Node, classes: ClassIndex) -> Node | None:
    """Return the statement `name = value;` or `this.name = value;` if `value` has no effect."""
    target = name.parent if name.parent and get_text(name.parent) == f"this.{get_text(name)}" else name
    assignment = target.parent
    statement = assignment.parent if assignment else None
    if assignment is None or statement is None or statement.parent is None:
        return None
    is_removable = (
        (assignment.type, statement.type) == ("assignment_expression", "expression_statement")
        and statement.parent.type in BLOCKS
        and get_required_child(assignment, "left") == target
        and get_text(get_required_child(assignment, "operator")) == "="
        and _has_no_effect(get_required_child(assignment, "right"), classes)
    )
    return statement if is_removable else None


def _build_removal_edits(statement: Node, classes: ClassIndex, keep_results: bool) -> Iterator[Edit]:
    removal = _build_statement_removal(statement)
    if statement.type == "expression_statement":
        following = statement.next_named_sibling
        is_entry_call = is_in_main_method(statement) and following is not None and is_stub(following)
        if not is_entry_call and _has_no_effect(get_named_children(statement)[0], classes):
            yield removal
        return
    variable, *other_variables = get_declared_variables(statement)
    value, block = variable.value, statement.parent
    if other_variables or value is None or block is None:
        return
    scope = block.parent if block.type == "switch_block_statement_group" and block.parent else block
    names = (name for name in find_nodes(scope, "identifier") if name.start_byte >= statement.end_byte)
    if any(get_text(name) == variable.name for name in names):
        return
    if (
        value.type != "method_invocation"
        or get_verifier_method_name(value)
        or not is_in_main_method(statement)
    ):
        if _has_no_effect(value, classes):
            yield removal
    elif not keep_results:
        is_getter = not get_arguments(value) and not variable.name.startswith("result")
        is_removable = is_getter and classes.is_pure_expression(value) and not find_nodes(value, "block")
        yield removal if is_removable else Edit(statement.start_byte, value.start_byte, "")


def _has_no_effect(expression: Node, classes: ClassIndex) -> bool:
    """Return whether `expression` is an atom, a nondet call, or runs only empty methods and constructors."""
    if _is_atom(expression):
        return True
    if expression.type == "object_creation_expression":
        type_name = erase_type(get_text(get_required_child(expression, "type")))
        declaration = classes.declarations.get(type_name)
        if declaration is None and (COLLECTION_TYPE.fullmatch(type_name) or MAP_TYPE.fullmatch(type_name)):
            return not get_arguments(expression) and not find_nodes(expression, "class_body")
        is_empty = (
            declaration is not None
            and not declaration.child_by_field_name("superclass")
            and not any(field.value for field in classes.get_fields(type_name))
            and all(map(_has_empty_body, classes.call_graph.resolve_call(expression)))
            and not find_nodes(expression, "class_body")
        )
    elif expression.type == "method_invocation":
        if verifier_method := get_verifier_method_name(expression):
            return verifier_method.startswith("nondet") and not get_arguments(expression)
        if get_text(expression) == "Optional.empty()":
            return True
        receiver, targets = (
            expression.child_by_field_name("object"),
            classes.call_graph.resolve_call(expression),
        )
        is_project_call = receiver is None or any(
            get_name(method) == get_name(expression)
            for method in classes.get_methods(_get_receiver_type(receiver, classes))
        )
        is_empty = is_project_call and bool(targets) and all(map(_has_empty_body, targets))
    else:
        return False
    return is_empty and all(_has_no_effect(argument, classes) for argument in get_arguments(expression))


def _get_receiver_type(receiver: Node, classes: ClassIndex) -> str:
    """Return the type of a variable, class name or enum constant, or "" for any other expression."""
    if receiver.type == "identifier":
        return infer_type(receiver) or get_text(receiver)
    owner, _, name = get_text(receiver).rpartition(".")
    return owner if name in classes.get_enum_constants(owner) else ""


def _has_empty_body(method: Node) -> bool:
    """Return whether `method` at most returns an atom.

    A method that declares exceptions is not empty: a `catch` clause may depend on its call.
    """
    body = method.child_by_field_name("body")
    declares_exceptions = any(child.type == "throws" for child in method.children)
    return (
        body is not None
        and not declares_exceptions
        and all(
            statement.type == "return_statement" and all(map(_is_atom, get_named_children(statement)))
            for statement in get_named_children(body)
        )
    )


def _is_atom(expression: Node) -> bool:
    return expression.type in _ATOMS or expression.type.endswith("_literal")
