"""The classes of a program: their members, and a syntactic estimate of which methods are pure."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from argv.java.call_graph import CallGraph, find_calls
from argv.java.declarations import (
    CALLABLES,
    TYPE_DECLARATIONS,
    erase_type,
    get_members,
    get_name,
    get_top_level_class_name,
    has_modifier,
)
from argv.java.primitives import PRIMITIVE_BY_BOX
from argv.java.scopes import Variable, get_fields, resolve_variable
from argv.java.syntax import (
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_single_line_text,
    get_text,
    strip_parentheses,
)
from argv.java.verifier import get_verifier_method_name

_READ_ONLY_NAME = re.compile(
    r"(get(?!Chars|And)|is|has|contains|compar|equals|to|parse|\w+Value$)\w*|size|length|hashCode|valueOf"
    r"|charAt|codePoint\w+|(last)?[iI]ndexOf|(starts|ends)With|substring|subSequence|trim|split|matches|concat"
    r"|regionMatches|name|ordinal|values|keySet|entrySet|peek\w*|first|last|clone|iterator|signum|format"
    r"|copyOf\w*|asList|binarySearch|deepEquals|hash|requireNonNull|empty\w*|unmodifiable\w+|singleton\w*"
    r"|stream|chars|range\w*|filter|(flatM|m)ap(To\w+)?|collect|reduce|(any|all|none)Match|find(First|Any)|orElse\w*"
    r"|of(Nullable)?|join(ing)?|groupingBy|count(ing)?|sum|min|max|sorted|distinct|boxed|subList|nonNull"
)
_IMMUTABLE_TYPES = {*PRIMITIVE_BY_BOX, "Math", "StrictMath", "String", "BigInteger", "BigDecimal", "Pattern"}
_MODIFIED_ARGUMENT_INDEX = {"arraycopy": 2, "fill": 0, "sort": 0, "reverse": 0, "getChars": 2}


def is_accessible(member: Node, location: Node) -> bool:
    is_same_class = get_top_level_class_name(location) == get_top_level_class_name(member)
    return is_same_class or not has_modifier(member, "private")


def find_assignment_targets(root: Node) -> list[Node]:
    """Return the target of each assignment, increment and decrement in `root`."""
    assignments = find_nodes(root, "assignment_expression", "update_expression")
    return [strip_parentheses(get_named_children(node)[0]) for node in assignments]


def get_return_type(method: Node) -> str:
    return get_single_line_text(get_required_child(method, "type"))


def get_arguments(call: Node) -> list[Node]:
    return get_named_children(get_required_child(call, "arguments"))


class ClassIndex:
    """No verdict depends on the purity estimate: it only selects the methods that assertions may call."""

    def __init__(self, root: Node) -> None:
        self.call_graph = CallGraph(root)
        self.declarations = {get_name(node): node for node in find_nodes(root, *TYPE_DECLARATIONS)}
        self._has_side_effect: dict[Node, bool] = {}

    def get_fields(self, type_name: str) -> list[Variable]:
        return get_fields(self._iter_members(type_name))

    def get_methods(self, type_name: str) -> list[Node]:
        return [member for member in self._iter_members(type_name) if member.type == "method_declaration"]

    def get_enum_constants(self, type_name: str) -> list[str]:
        return [get_name(node) for node in self._iter_members(type_name) if node.type == "enum_constant"]

    def resolve_member_type(self, owner_type: str, declared_type: str) -> str:
        """Substitute the type arguments of `owner_type`: `Integer` for the `L` of `Pair<Integer, R>`."""
        owner = self.declarations.get(erase_type(owner_type))
        parameters = owner.child_by_field_name("type_parameters") if owner else None
        names = [get_text(node).split()[0] for node in get_named_children(parameters)] if parameters else []
        arguments = re.findall(r"[\w.$]+", owner_type.partition("<")[2])
        bindings = dict(zip(names, arguments, strict=True)) if len(names) == len(arguments) else {}
        return re.sub(r"[\w$]+", lambda name: bindings.get(name[0], name[0]), declared_type)

    def has_pure_method(self, type_name: str, method_name: str) -> bool:
        return any(get_name(m) == method_name and self.is_pure(m) for m in self.get_methods(type_name))

    def find_queries(self, type_name: str, location: Node) -> list[Node]:
        """Return the methods of `type_name` that an assertion at `location` may call for their value."""
        may_throw = "Exception" in _get_thrown_types(find_enclosing(location, *CALLABLES) or location)
        return [
            method
            for method in self.get_methods(type_name)
            if get_return_type(method) != "void" and (may_throw or not _get_thrown_types(method))
            if is_accessible(method, location) and self.is_pure(method)
        ]

    def is_pure(self, method: Node) -> bool:
        """Return whether `method` makes no nondet call and modifies nothing that existed before the call."""
        callees = self.call_graph.find_reachable(method)
        for callee in callees:
            if callee not in self._has_side_effect:
                self._has_side_effect[callee] = not all(
                    map(_is_local_target, find_assignment_targets(callee))
                ) or any(self._is_mutating_call(call) for call in find_nodes(callee, "method_invocation"))
        return not any(self._has_side_effect[callee] for callee in callees)

    def is_pure_expression(self, expression: Node) -> bool:
        invocations = find_nodes(expression, "method_invocation")
        return (
            not find_assignment_targets(expression)
            and not any(self._is_mutating_call(call, ignore_new_objects=False) for call in invocations)
            and all(
                self.is_pure(m) for call in find_calls(expression) for m in self.call_graph.resolve_call(call)
            )
        )

    def _iter_members(self, type_name: str) -> Iterator[Node]:
        """Yield the members of the class and of those superclasses that the program declares."""
        visited, declaration = [], self.declarations.get(erase_type(type_name))
        while declaration is not None and declaration not in visited:
            visited.append(declaration)
            yield from get_members(declaration)
            clause = declaration.child_by_field_name("superclass")
            superclass_name = erase_type(get_text(get_named_children(clause)[0])) if clause else ""
            declaration = self.declarations.get(superclass_name)

    def _is_mutating_call(self, call: Node, ignore_new_objects: bool = True) -> bool:
        """Return whether `call` may have a side effect other than those of the program's own methods."""
        name, receiver = get_name(call), call.child_by_field_name("object")
        if get_verifier_method_name(call):
            return True
        is_declared = bool(self.call_graph.resolve_call(call))
        if name in _MODIFIED_ARGUMENT_INDEX and not is_declared:
            modified_arguments = get_arguments(call)[_MODIFIED_ARGUMENT_INDEX[name] :][:1]
            return not (ignore_new_objects and all(map(_is_new_object, modified_arguments)))
        if (
            receiver is None
            or _READ_ONLY_NAME.fullmatch(name)
            or (ignore_new_objects and _is_new_object(receiver))
        ):
            return False
        variable = resolve_variable(receiver)
        type_name = erase_type(variable.type if variable else get_text(receiver))
        is_project_call = is_declared and type_name in (*self.declarations, "this", "super")
        return not (type_name in _IMMUTABLE_TYPES or is_project_call)


def _get_thrown_types(method: Node) -> list[str]:
    clauses = (child for child in method.children if child.type == "throws")
    return [get_text(node) for clause in clauses for node in get_named_children(clause)]


def _is_local_target(target: Node) -> bool:
    """Return whether callers cannot observe a write to `target`: a local, or a part of a new object."""
    method = find_enclosing(target, *CALLABLES)
    in_constructor = method is not None and method.type == "constructor_declaration"
    if target.type == "identifier":
        variable = resolve_variable(target)
        return variable is not None and (
            variable.kind != "field" or (in_constructor and not has_modifier(variable.declaration, "static"))
        )
    owner = next(iter(get_named_children(target)), target)
    return _is_new_object(owner) or (in_constructor and owner.type == "this")


def _is_new_object(node: Node) -> bool:
    while node.type in ("method_invocation", "array_access") and node.children[0].type != "type_arguments":
        node = node.children[0]
    variable = resolve_variable(node)
    value = variable.value if variable and variable.kind == "local" and variable.value else node
    return value.type.endswith("creation_expression") or get_text(value).endswith(
        (".toCharArray()", ".clone()")
    )
