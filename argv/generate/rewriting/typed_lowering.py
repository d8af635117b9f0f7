"""Rewrites the newer constructs whose lowering needs javac's types. `lowering.lower_slice` completes it."""

import re

from tree_sitter import Node

from argv.generate.boundary import format_type, is_external_type
from argv.generate.lowering.hoisting import find_host_statement, generate_local_name
from argv.generate.lowering.library import find_backport
from argv.generate.lowering.patterns import declares_bindings
from argv.generate.lowering.switch_labels import has_pattern_or_null
from argv.generate.lowering.switch_results import is_switch_expression
from argv.generate.lowering.switches import is_whole_result
from argv.generate.placeholders import BackportCall, MemberUse
from argv.generate.rewriting import names
from argv.generate.rewriting.errors import (
    MISSING_LIBRARY,
    NEWER_THAN_JAVA_8,
    OUTSIDE_ALLOWLIST,
    UnsupportedNodeError,
)
from argv.generate.rewriting.rewriter import MemberRewriter, NodeRewriteRule
from argv.generate.types import OBJECT, VOID, get_binary_name, get_class_symbol, is_checked, is_known
from argv.java.source_parser import COMMENT_OR_LITERAL
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import (
    BLOCKS,
    find_enclosing,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    strip_parentheses,
)

_THIS = re.compile(rf"{COMMENT_OR_LITERAL}|(?<![\w$.])(this|super)\b")
_BUFFER_METHODS = ("flip", "clear", "rewind", "mark", "reset", "position", "limit")
_STATEMENT_CONTEXTS = ("expression_statement", "lambda_expression", "for_statement")
_OBJECT_METHODS = ("equals", "hashCode", "toString", "getClass", "clone", "notify", "notifyAll", "wait")
_VARIABLE_KINDS = (
    "local_variable",
    "parameter",
    "exception_parameter",
    "resource_variable",
    "binding_variable",
)


def _format_exact_type(rewriter: MemberRewriter, type_: Type) -> str:
    return format_type(type_, rewriter.placeholders, with_outer_arguments=True)


def _rewrite_record_pattern(rewriter: MemberRewriter, node: Node) -> str:
    """Write the inferred types, and before each component a comment that names its accessor.

    The comment of an unconditional component also names the method that binds it.
    """
    type_node, body = get_named_children(node)
    record_type, components = rewriter.file.get_attributes(type_node).type, []
    if is_external_type(record_type):
        raise UnsupportedNodeError(MISSING_LIBRARY)
    for component in get_named_children(body):
        if (pattern := rewriter.file.attributes.component_patterns.get(component.end_byte)) is None:
            raise UnsupportedNodeError(MISSING_LIBRARY)
        marker = f"{rewriter.placeholders(MemberUse(pattern.accessor))}accessor {pattern.accessor.name}"
        *type_nodes, name = get_named_children(component)
        if not pattern.is_unconditional:
            if component.type != "record_pattern" and names.resolve_stub(rewriter, type_nodes[0]):
                raise UnsupportedNodeError(MISSING_LIBRARY)
            components.append(f"/*{marker}*/ {rewriter.rewrite_node(component)}")
        elif get_text(name) != "_":
            variable_type = _format_exact_type(
                rewriter, rewriter.file.attributes.declarations[name.start_byte].type
            )
            binder = f"{rewriter.placeholders(BackportCall('bind'))}.bind"
            components.append(f"/*{marker} {binder}*/ {variable_type} {get_text(name)}")
    return _format_exact_type(rewriter, record_type) + (f"({', '.join(components)})" if components else " _")


def _rewrite_type_pattern(rewriter: MemberRewriter, node: Node) -> str:
    if stub := names.resolve_stub(rewriter, get_named_children(node)[0]):
        raise UnsupportedNodeError(MISSING_LIBRARY if isinstance(stub, str) else OUTSIDE_ALLOWLIST)
    return rewriter.rewrite_children(node)


def check_pattern_position(node: Node) -> None:
    """Reject an `instanceof` pattern before which no statement can declare its variables."""
    if node.type != "instanceof_expression" or not declares_bindings(node):
        return
    host = find_host_statement(node)
    is_before_statements = host is None or host.type == "explicit_constructor_invocation"
    if is_before_statements and not find_enclosing(node, "switch_expression"):
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8)


def cast_covariant_result(rewriter: MemberRewriter, call: Node, method: Symbol, text: str) -> str:
    """Java 8 declares methods such as `ByteBuffer.flip` only in `Buffer`, which is also their result type."""
    is_covariant = method.name in _BUFFER_METHODS and get_binary_name(method.type).startswith("java.nio.")
    if method.path or not is_covariant or (call.parent and call.parent.type in _STATEMENT_CONTEXTS):
        return text
    return f"(({_format_exact_type(rewriter, method.type)}) {text})"


def check_gatherer(rewriter: MemberRewriter, argument: Node) -> None:
    """Reject an `argument` of `Stream.gather` that is not a call of a backported method of `Gatherers`."""
    factory = rewriter.file.get_attributes(argument).symbol
    if factory is None or factory.kind != "method" or not find_backport(factory):
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8)


def format_backport_type_arguments(rewriter: MemberRewriter, call: Node, method: Symbol) -> str:
    """The backport of an instance method takes the receiver's type arguments before the explicit ones."""
    if (clause := call.child_by_field_name("type_arguments")) is None:
        return ""
    is_static = method.has_flag(SymbolFlag.STATIC)
    receiver_type = rewriter.context.get_actual_type(get_required_child(call, "object"))
    arguments = [_format_exact_type(rewriter, type_) for type_ in receiver_type.arguments if not is_static]
    return f"<{', '.join([*arguments, *map(rewriter.rewrite_node, get_named_children(clause))])}>"


def format_backport_reference(rewriter: MemberRewriter, node: Node, method: Symbol, backport: str) -> str:
    """Replace the method reference `node`. A lambda captures its receiver, if that is a local variable."""
    qualifier, owner = get_named_children(node)[0], rewriter.placeholders(BackportCall(backport))
    symbol = rewriter.file.get_attributes(qualifier).symbol
    if qualifier.type == "generic_type" or (symbol and symbol.is_class):
        return f"{owner}::{backport}"
    if symbol is None or symbol.kind not in _VARIABLE_KINDS:
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8)
    parameters = [generate_local_name(node, f"argument{index}") for index in range(len(method.parameters))]
    return f"({', '.join(parameters)}) -> {owner}.{backport}({', '.join([symbol.name, *parameters])})"


def needs_statement_body(rewriter: MemberRewriter, body: Node) -> bool:
    """Return whether the expression `body` of a void lambda has a construct that is lowered to statements."""
    if body.type == "block" or not (b"switch" in (text := body.text or b"") or b"instanceof" in text):
        return False
    return rewriter.context.infer_expected_type(body) == VOID


def with_switch_lowering(rule: NodeRewriteRule) -> NodeRewriteRule:
    """Extend `rule`, which rewrites a switch statement, to the switches that `lower_source` left."""

    def rewrite_switch(rewriter: MemberRewriter, node: Node) -> str:
        try:
            text = (
                _rewrite_pattern_switch(rewriter, node) if has_pattern_or_null(node) else rule(rewriter, node)
            )
            if is_switch_expression(node) and not is_whole_result(node):
                return _wrap_in_method(rewriter, node, text)
        except UnsupportedNodeError as error:
            if not is_switch_expression(node):
                raise
            return rewriter.havoc_expression(node, error.reason)
        return text

    return rewrite_switch


def _rewrite_pattern_switch(rewriter: MemberRewriter, node: Node) -> str:
    """Cast the selector, so that the variable that holds it can be declared without `var`."""
    selector = get_required_child(node, "condition")
    selector_type = rewriter.context.get_actual_type(selector)
    if is_external_type(selector_type):
        raise UnsupportedNodeError(MISSING_LIBRARY)
    cast = f"(({_format_exact_type(rewriter, selector_type)}) {rewriter.rewrite_node(selector)})"
    return rewriter.rewrite_children(node, {selector: cast})


def _wrap_in_method(rewriter: MemberRewriter, node: Node, text: str) -> str:
    """Evaluate the switch `text` in a method of an anonymous class, with the local variables as arguments."""
    result_type, variables = rewriter.context.get_actual_type(node), _find_free_variables(rewriter, node)
    writes = find_nodes(node, "assignment_expression", "update_expression")
    assigned = (
        rewriter.file.get_attributes(strip_parentheses(get_named_children(w)[0])).symbol for w in writes
    )
    calls = find_nodes(node, "method_invocation", "object_creation_expression")
    uses_this = any(match[1] for match in _THIS.finditer(text))
    if (
        not is_known(result_type)
        or any(symbol in variables for symbol in assigned)
        or any(get_text(call.children[0]) in _OBJECT_METHODS for call in calls)
        or (uses_this and (find_nodes(node, "class_body") or not _is_in_member_class(rewriter, node)))
    ):
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8)
    if uses_this:
        owner = _format_exact_type(rewriter, Type("class", "", rewriter.member.declaring_class))
        text = _THIS.sub(lambda match: f"{owner}.{match[0]}" if match[1] else match[0], text)
    callees = filter(None, (rewriter.file.get_attributes(call).symbol for call in calls))
    exceptions = [type_ for callee in callees for type_ in callee.related_types]
    exceptions += (
        rewriter.context.get_actual_type(t.named_children[0]) for t in find_nodes(node, "throw_statement")
    )
    throws = ", ".join(dict.fromkeys(_format_exact_type(rewriter, e) for e in exceptions if is_checked(e)))
    parameters = ", ".join(f"{_format_exact_type(rewriter, v.type)} {v.name}" for v in variables)
    name = generate_local_name(node, "evaluateSwitch")
    header = (
        f"{_format_exact_type(rewriter, result_type)} {name}({parameters}){throws and f' throws {throws}'}"
    )
    return f"new Object() {{ {header} {{ return {text}; }} }}.{name}({', '.join(v.name for v in variables)})"


def _is_in_member_class(rewriter: MemberRewriter, node: Node) -> bool:
    body = find_enclosing(node, "class_body", "enum_body", "interface_body")
    return body is not None and body.parent == rewriter.codebase.find_declaration(
        rewriter.member.declaring_class
    )


def _find_free_variables(rewriter: MemberRewriter, node: Node) -> list[Symbol]:
    """Return the local variables that `node` uses and does not declare, except constants."""
    identifiers = find_nodes(node, "identifier")
    declared = {rewriter.file.attributes.declarations.get(name.start_byte) for name in identifiers}
    symbols = dict.fromkeys(rewriter.file.get_attributes(name).symbol for name in identifiers)
    return [s for s in symbols if s and s.kind in _VARIABLE_KINDS and not s.detail and s not in declared]


def rewrite_local_declaration(rewriter: MemberRewriter, node: Node) -> str:
    """Give the anonymous class of a `var` a name, because the variable's type has that class's members."""
    declarator = get_required_child(node, "declarator")
    creation = declarator.child_by_field_name("value")
    if (
        get_text(get_required_child(node, "type")) != "var"
        or creation is None
        or (body := creation.children[-1] if creation.children else creation).type != "class_body"
        or creation.children[0].type != "new"
        or node.parent is None
        or node.parent.type not in BLOCKS
        or node.start_byte in rewriter.error_counts
        or not (class_symbols := rewriter.file.get_declared_symbols(body))
        or not (constructor := rewriter.file.get_attributes(creation).symbol)
        or is_external_type(supertype := class_symbols[0].related_types[-1])
    ):
        return rewriter.rewrite_children(node)
    variable, parent = get_text(get_required_child(declarator, "name")), get_class_symbol(supertype)
    name = generate_local_name(node, f"{variable[0].upper()}{variable[1:]}Class")
    keyword = "implements" if parent and parent.has_flag(SymbolFlag.INTERFACE) else "extends"
    clause = (
        ""
        if get_binary_name(supertype) == OBJECT
        else f"{keyword} {_format_exact_type(rewriter, supertype)} "
    )
    parameters = {
        f"argument{i}": _format_exact_type(rewriter, t) for i, t in enumerate(constructor.parameters)
    }
    declarations = ", ".join(f"{type_} {parameter}" for parameter, type_ in parameters.items())
    constructor_text = f" {name}({declarations}) {{ super({', '.join(parameters)}); }}" if parameters else ""
    members = rewriter.rewrite_node(body).replace("{", "{" + constructor_text, 1)
    arguments = rewriter.rewrite_node(get_required_child(creation, "arguments"))
    return f"class {name} {clause}{members} {name} {variable} = new {name}{arguments};"


RULES: dict[str, NodeRewriteRule] = {
    "record_pattern": _rewrite_record_pattern,
    "type_pattern": _rewrite_type_pattern,
}
