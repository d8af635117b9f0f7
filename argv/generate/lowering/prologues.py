"""Lowers statements before `super(...)` or `this(...)`.

They move into a method that the constructor calls in the arguments of `this(...)`. A private constructor
receives the variables that they produce, and runs the original call and the rest of the body.
"""

from tree_sitter import Node

from argv.generate.lowering.declarations import get_parameter_type_and_name, get_parameters, get_variable_type
from argv.generate.lowering.hoisting import generate_local_name
from argv.java.identifiers import find_identifiers
from argv.java.syntax import (
    Edit,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    insert_text,
    strip_parentheses,
)


def is_constructor_call(node: Node) -> bool:
    """Return whether `node` is a constructor call after other statements (see `source_parser`)."""
    return node.type == "method_invocation" and get_text(get_required_child(node, "name")) in (
        "super",
        "this",
    )


def lower_prologue(body: Node) -> list[Edit]:
    """The edits add no lines, so that compile errors can be mapped back."""
    statements, constructor = get_named_children(body), body.parent
    index = next((i for i, s in enumerate(statements) if i and is_constructor_call(s.children[0])), None)
    if index is None or constructor is None:
        return []
    prologue, remainder = statements[:index], statements[index:]
    parameters = list(map(get_parameter_type_and_name, get_parameters(constructor)))
    local_variables = _find_live_variables(prologue, remainder)
    assigned_names = _collect_assigned_names(prologue)
    results = [*local_variables, *((type_, name) for type_, name in parameters if name in assigned_names)]
    declarations = [get_single_line_text(parameter) for parameter in get_parameters(constructor)]
    names = [name for _, name in parameters]
    clauses = {child.type: get_single_line_text(child) for child in constructor.children if child != body}
    throws, result_name = clauses.get("throws", ""), generate_local_name(body, "prologue")

    def format_constructor_header(*leading_parameters: str) -> str:
        parameter_list = ", ".join([*leading_parameters, *declarations])
        type_parameters = clauses.get("type_parameters", "")
        return f"private {type_parameters} {clauses['identifier']}({parameter_list}) {throws} {{"

    result_type = "Object[]" if results else "Void"
    result = f"new Object[] {{{', '.join(name for _, name in results)}}}" if results else "null"
    opening = f" this(new Object() {{ {result_type} runPrologue({', '.join(declarations)}) {throws} {{"
    closing = (
        f"return {result}; }} }}.runPrologue({', '.join(names)}){''.join(f', {n}' for n in names)}); }} "
    )
    if results:
        values = {name: f"({type_}) {result_name}[{i}]" for i, (type_, name) in enumerate(results)}
        arguments = (values.get(name, name) for _, name in (*local_variables, *parameters))
        closing += format_constructor_header(f"Object[] {result_name}")
        closing += f" this((Void) null, {', '.join(arguments)}); }} "
    closing += format_constructor_header(f"Void {result_name}", *map(" ".join, local_variables)) + " "
    return [insert_text(body.start_byte + 1, opening), insert_text(remainder[0].start_byte, closing)]


def _find_live_variables(prologue: list[Node], remainder: list[Node]) -> list[tuple[str, str]]:
    """Return the type and name of each variable that `prologue` declares and `remainder` uses."""
    used_names = set().union(*map(find_identifiers, remainder))
    return [
        (get_variable_type(statement, declarator), name)
        for statement in prologue
        for declarator in statement.children_by_field_name("declarator")
        if (name := get_text(get_required_child(declarator, "name"))) in used_names
    ]


def _collect_assigned_names(statements: list[Node]) -> set[str]:
    return {
        get_text(strip_parentheses(get_named_children(write)[0]))
        for statement in statements
        for write in find_nodes(statement, "assignment_expression", "update_expression")
    }
