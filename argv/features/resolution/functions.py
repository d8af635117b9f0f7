"""Expressions whose meaning depends on the target type: lambdas, method references and array initializers."""

from tree_sitter import Node

from argv.features.resolution.declarations import CONSTRUCTOR, get_source_text, read_parameters
from argv.features.resolution.members import find_functional_method, find_overloads, get_owner_bindings
from argv.features.resolution.names import resolve_qualifier
from argv.features.resolution.overloading import ResolvedCall, get_function_type, infer_bindings, resolve_call
from argv.features.resolution.symbols import UNKNOWN, VOID, ClassSymbol, ResolvedType
from argv.features.resolution.walker import VISITORS, WalkState, get_kind_ids, get_operands, register_visitor
from argv.java.syntax import get_required_child

FUNCTIONS = get_kind_ids("lambda_expression", "method_reference")
_ARRAY_INITIALIZER = get_kind_ids("array_initializer")
_TARGET_TYPED = FUNCTIONS | _ARRAY_INITIALIZER
_TYPES = get_kind_ids("type_identifier", "scoped_type_identifier", "generic_type", "array_type")
_DEFERRED_INTERFACES = ("java.lang.Runnable", "java.util.concurrent.Callable", "java.util.EventListener")


def visit_with_target_type(node: Node, target: ResolvedType, walk: WalkState) -> ResolvedType:
    """Visit an expression whose value must have the type `target`, and return its own type."""
    kind = node.kind_id
    if kind not in _TARGET_TYPED:
        source = VISITORS[kind](node, walk)
        if source.cls is not target.cls:
            walk.record_conversion(source, target, node)
        return source
    if kind in _ARRAY_INITIALIZER:
        element = target.add_dimensions(-1)
        for child in node.named_children:
            visit_with_target_type(child, element, walk)
    else:
        is_deferred = (
            any(ancestor.name in _DEFERRED_INTERFACES for ancestor in target.cls.ancestors)
            or target.cls.is_open
        )
        _visit_function(node, target, (), {}, is_deferred, walk)
    return target


@register_visitor("lambda_expression", "method_reference", "array_initializer", record_nodes=False)
def _visit_without_target_type(node: Node, walk: WalkState) -> ResolvedType:
    return visit_with_target_type(node, UNKNOWN, walk)


def create_placeholder_type(function: Node) -> ResolvedType:
    parameters = function.child_by_field_name("parameters")
    if parameters is None:
        return get_function_type(None)
    return get_function_type(1 if parameters.type == "identifier" else len(get_operands(parameters)))


def visit_function_arguments(
    call: ResolvedCall | None, arguments: list[Node], walk: WalkState
) -> ResolvedType:
    """Visit the lambdas and method references among a call's arguments, and return the call's type."""
    bindings: dict[ClassSymbol, ResolvedType] = {}
    owner = call.method.owner.name if call else ""
    is_immediate = owner.startswith(("java.util.", "java.lang.Iterable")) and ".concurrent." not in owner
    for index, argument in enumerate(arguments):
        if argument.kind_id in FUNCTIONS:
            target = call.parameters[index] if call else UNKNOWN
            _visit_function(argument, target, call.unbound if call else (), bindings, not is_immediate, walk)
    if call is None:
        return UNKNOWN
    return call.generic_result.substitute_variables(dict.fromkeys(call.unbound, UNKNOWN) | bindings)


def _visit_function(
    node: Node,
    target: ResolvedType,
    unbound: tuple[ClassSymbol, ...],
    bindings: dict[ClassSymbol, ResolvedType],
    is_deferred: bool,
    walk: WalkState,
) -> None:
    """Visit a lambda or method reference. If `is_deferred`, as for a listener, its calls are not attributed
    to the enclosing method.
    """
    walk.facts.nodes[node.type].append(node)
    parameters, returns = None, UNKNOWN
    if method := find_functional_method(target.cls):
        target_bindings, inferred_bindings = (
            get_owner_bindings(target, method.owner),
            dict.fromkeys(unbound, UNKNOWN) | bindings,
        )
        parameters = tuple(
            parameter.substitute_variables(target_bindings).substitute_variables(inferred_bindings)
            for parameter in method.parameters
        )
        returns = method.returns.substitute_variables(target_bindings)
    callees = walk.callees
    if is_deferred:
        walk.callees = []
    if node.type == "lambda_expression":
        result = _visit_lambda(node, parameters or (), returns, walk)
    else:
        result = _visit_method_reference(node, parameters, walk)
    walk.callees = callees
    infer_bindings(returns, result, unbound, bindings)


def _visit_lambda(
    node: Node, expected: tuple[ResolvedType, ...], returns: ResolvedType, walk: WalkState
) -> ResolvedType:
    saved_state = walk.variables, walk.returns, walk.yields
    walk.variables, walk.returns, walk.yields = walk.variables.copy(), returns, UNKNOWN
    parameters, body = get_required_child(node, "parameters"), get_required_child(node, "body")
    names = [parameters] if parameters.type == "identifier" else get_operands(parameters)
    for index, name in enumerate(names):
        name = name.child_by_field_name("name") or name
        walk.variables[get_source_text(name, walk.text)] = (
            expected[index] if index < len(expected) else UNKNOWN
        )
    for parameter in read_parameters(parameters, walk.text):
        if parameter.type != "var":
            walk.variables[parameter.name] = type_ = walk.scope.resolve_type(parameter.type)
            walk.facts.declared_types[type_].append(parameter.at)
    result = visit_with_target_type(body, UNKNOWN if returns is VOID else returns, walk)
    if body.type == "block":
        result = walk.yields
    walk.variables, walk.returns, walk.yields = saved_state
    return result


def _visit_method_reference(
    node: Node, parameters: tuple[ResolvedType, ...] | None, walk: WalkState
) -> ResolvedType:
    target, last = node.children[0], node.children[-1]
    qualifier_symbol = (
        walk.scope.resolve_type(get_source_text(target, walk.text))
        if target.kind_id in _TYPES
        else resolve_qualifier(target, walk)
    )
    if isinstance(qualifier_symbol, str):
        return UNKNOWN
    receiver = qualifier_symbol.type if isinstance(qualifier_symbol, ClassSymbol) else qualifier_symbol
    name = CONSTRUCTOR if last.type == "new" else get_source_text(last, walk.text)
    if names_class := isinstance(qualifier_symbol, ClassSymbol) or target.kind_id in _TYPES:
        walk.facts.value_types[receiver].append(target.start_byte)
    if parameters is None:
        methods = find_overloads(receiver.cls, name)
        parameters = (UNKNOWN,) * len(methods[0].parameters) if methods else ()
    elif names_class and parameters and name != CONSTRUCTOR and _takes_receiver(receiver, name, parameters):
        receiver = parameters[0] if receiver.cls in parameters[0].cls.ancestors else receiver
        parameters = parameters[1:]
    call = walk.record_call(receiver, name, parameters, last.start_byte, target.type != "super")
    return receiver if name == CONSTRUCTOR else call.result if call else UNKNOWN


def _takes_receiver(receiver: ResolvedType, name: str, parameters: tuple[ResolvedType, ...]) -> bool:
    """Return whether `Type::name` is an instance method of its first argument."""
    as_static = resolve_call(receiver, name, parameters)
    return as_static is None or "static" not in as_static.method.modifiers
