"""Scope analysis of Java 8: where each variable is visible, and which variable a name denotes.

Types are those written in the declarations. Inherited and statically imported fields are not resolved.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from argv.java.declarations import FIELD_DECLARATIONS, has_modifier
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    iter_ancestors,
)

type VariableKind = Literal["local", "parameter", "field"]

_KIND_BY_DECLARATION: dict[str, VariableKind] = {
    "local_variable_declaration": "local",
    "enhanced_for_statement": "local",
    "resource": "local",
    "formal_parameter": "parameter",
    "spread_parameter": "parameter",
    "catch_formal_parameter": "parameter",
    "lambda_expression": "parameter",
    **dict.fromkeys(FIELD_DECLARATIONS, "field"),
}
_LOCAL_SCOPES = ("block", "constructor_body", "switch_block", "for_statement")
_DECLARATION_LISTS = ("formal_parameters", "resource_specification", "enum_body_declarations")
_NON_VARIABLE_CONTEXTS = (
    "labeled_statement",
    "break_statement",
    "continue_statement",
    "scoped_identifier",
    "inferred_parameters",
)


class Variable(NamedTuple):
    """A local variable, a parameter of a method, lambda or catch clause, or a field."""

    name: str
    name_node: Node
    type: str  # as written, with any brackets; empty for a catch parameter or an untyped lambda parameter
    kind: VariableKind
    declaration: Node  # the statement, parameter or field, with its modifiers
    value: Node | None  # the initializer
    scope: range  # the byte offsets at which it is in scope

    @property
    def is_final(self) -> bool:
        """Whether the declaration has the modifier `final`."""
        return has_modifier(self.declaration, "final")

    def is_in_scope(self, node: Node) -> bool:
        return node.start_byte in self.scope

    def is_usable_at(self, node: Node) -> bool:
        """Return whether generated code at `node` should refer to this variable, given that it is in scope.

        The type must be known. A local has no value yet in its own initializer or under a later `case` label.
        """
        if self.kind != "local":
            return bool(self.type)
        if self.value is not None and node.start_byte < self.value.end_byte:
            return False
        parent = self.declaration.parent
        if parent is not None and parent.type == "switch_block_statement_group":
            return node.start_byte < parent.end_byte
        return True


def get_declared_variables(declaration: Node) -> list[Variable]:
    """Return the variables that `declaration` introduces; none if it is another type of node."""
    kind = _KIND_BY_DECLARATION.get(declaration.type)
    if kind is None:
        return []
    if declaration.type == "lambda_expression":
        parameters, scope = (
            get_required_child(declaration, "parameters"),
            _get_byte_range(get_required_child(declaration, "body")),
        )
        names = [] if parameters.type == "formal_parameters" else find_nodes(parameters, "identifier")
        return [Variable(get_text(name), name, "", kind, declaration, None, scope) for name in names]
    declarators = [child for child in declaration.children if child.type == "variable_declarator"]
    variables = []
    for declarator in declarators or [declaration]:
        if name := declarator.child_by_field_name("name"):
            value = (
                None
                if declarator.type == "enhanced_for_statement"
                else declarator.child_by_field_name("value")
            )
            type_name, scope = _get_declared_type(declaration, declarator), _compute_scope(declaration, name)
            variables.append(Variable(get_text(name), name, type_name, kind, declaration, value, scope))
    return variables


def get_parameters(method: Node) -> list[Variable]:
    """Return the parameters of a method or constructor."""
    return [
        variable
        for node in get_named_children(get_required_child(method, "parameters"))
        for variable in get_declared_variables(node)
    ]


def get_fields(members: Iterable[Node]) -> list[Variable]:
    """Return the variables of the field declarations among `members`."""
    declarations = (member for member in members if member.type in FIELD_DECLARATIONS)
    return [variable for declaration in declarations for variable in get_declared_variables(declaration)]


def find_local_variables(root: Node) -> list[Variable]:
    """Return the locals and parameters declared in `root`, in source order."""
    return [variable for variable in _find_variables(root) if variable.kind != "field"]


def find_visible_variables(node: Node) -> dict[str, Variable]:
    """Return the variables in scope at `node` that no other shadows, by name and innermost first."""
    visible: dict[str, Variable] = {}
    for variable in _get_index(node).variables:
        if variable.is_in_scope(node):
            visible.setdefault(variable.name, variable)
    return visible


def resolve_variable(expression: Node) -> Variable | None:
    """Return the variable that `expression` denotes if it has the form `name` or `this.name`."""
    is_field = expression.type == "field_access" and get_required_child(expression, "object").type == "this"
    if not is_field and expression.type != "identifier":
        return None
    name = get_text(get_required_child(expression, "field") if is_field else expression)
    for variable in _get_index(expression).variables_by_name.get(name, ()):
        if variable.is_in_scope(expression) and (variable.kind == "field" or not is_field):
            return variable
    return None


def resolve_local_variable(name: Node) -> Variable | None:
    """Return the local or parameter that `name` certainly denotes.

    A variable captured by an inner class is not certain, because an inherited field may shadow it.
    """
    variable = resolve_variable(name) if is_reference(name) else None
    if variable is None or variable.kind == "field":
        return None
    return (
        variable
        if find_enclosing(name, "class_body") == find_enclosing(variable.name_node, "class_body")
        else None
    )


def get_local_type(expression: Node) -> str:
    """Return the declared type of the local or parameter that `expression` certainly denotes, or ""."""
    variable = resolve_local_variable(expression)
    return variable.type if variable else ""


def infer_type(expression: Node) -> str:
    """Return the type of a variable, a cast, a string literal or an integer literal; otherwise ""."""
    if expression.type == "cast_expression":
        return get_single_line_text(get_required_child(expression, "type"))
    if expression.type == "string_literal":
        return "String"
    if expression.type.endswith("integer_literal"):
        return "long" if get_text(expression)[-1] in "lL" else "int"
    variable = resolve_variable(expression)
    return variable.type if variable else ""


def is_reference(name: Node) -> bool:
    """Return whether the identifier `name` is in a position where a variable can be read or written."""
    parent = name.parent
    if parent is None or parent.type in _NON_VARIABLE_CONTEXTS:
        return False
    if parent.type == "method_reference":
        return name == parent.children[0]
    if parent.type == "field_access" and get_required_child(parent, "field").type == "this":
        return False
    return all(parent.child_by_field_name(role) != name for role in ("name", "field", "key", "parameters"))


class _VariableIndex(NamedTuple):
    """All variables of a syntax tree. Among those in scope at one offset, the innermost comes first."""

    variables: list[Variable]
    variables_by_name: dict[str, list[Variable]]


def _get_index(node: Node) -> _VariableIndex:
    *_, root = node, *iter_ancestors(node)
    return _build_index(root)


@lru_cache(maxsize=8)
def _build_index(root: Node) -> _VariableIndex:
    variables = sorted(_find_variables(root), key=_get_declaration_offset, reverse=True)
    variables_by_name = defaultdict(list)
    for variable in variables:
        variables_by_name[variable.name].append(variable)
    return _VariableIndex(variables, dict(variables_by_name))


def _get_declaration_offset(variable: Variable) -> int:
    """Return an offset shared by the variables of one statement, parameter list or class body."""
    is_statement = variable.declaration.type == "local_variable_declaration"
    return variable.declaration.start_byte if is_statement else variable.scope.start


def _find_variables(root: Node) -> list[Variable]:
    declarations = find_nodes(root, *_KIND_BY_DECLARATION)
    return [variable for declaration in declarations for variable in get_declared_variables(declaration)]


def _get_declared_type(declaration: Node, declarator: Node) -> str:
    if declaration.type == "spread_parameter":
        return (
            get_text(next(child for child in get_named_children(declaration) if child.type != "modifiers"))
            + "[]"
        )
    nodes = (declaration.child_by_field_name("type"), declarator.child_by_field_name("dimensions"))
    return " ".join("".join(get_text(node) for node in nodes if node is not None).split())


def _compute_scope(declaration: Node, name: Node) -> range:
    """Return the scope of the variable `name`, following section 6.3 of the Java Language Specification."""
    if declaration.type == "local_variable_declaration":
        return range(name.end_byte, (find_enclosing(declaration, *_LOCAL_SCOPES) or declaration).end_byte)
    owner = declaration
    if declaration.type != "enhanced_for_statement":
        owner = next(node for node in iter_ancestors(declaration) if node.type not in _DECLARATION_LISTS)
    body = owner if declaration.type in FIELD_DECLARATIONS else owner.child_by_field_name("body")
    if body is None:
        return range(0)
    return range(name.end_byte, body.end_byte) if declaration.type == "resource" else _get_byte_range(body)


def _get_byte_range(node: Node) -> range:
    return range(node.start_byte, node.end_byte)
