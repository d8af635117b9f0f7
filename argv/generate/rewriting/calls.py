"""Calls, object creations, lambdas and method references."""

from tree_sitter import Node

from argv.generate.boundary import format_type, is_external_type, is_logging_method, is_usable_member
from argv.generate.lowering.library import find_backport, lacks_backport
from argv.generate.placeholders import (
    BackportCall,
    DroppedCall,
    GenericResult,
    HashKey,
    MemberUse,
    TypeReference,
)
from argv.generate.rewriting import hashing, typed_lowering
from argv.generate.rewriting.context import find_functional_method
from argv.generate.rewriting.errors import (
    MISSING_LIBRARY,
    NEWER_THAN_JAVA_8,
    OUTSIDE_ALLOWLIST,
    UnsupportedNodeError,
)
from argv.generate.rewriting.names import build_qualifier, resolve_stub
from argv.generate.rewriting.rewriter import MemberRewriter
from argv.generate.rewriting.side_effects import extract_side_effects, format_effect_statements
from argv.generate.types import (
    OBJECT,
    format_simple_type,
    get_ancestors,
    get_class_symbol,
    get_scalar_name,
    iter_nested_types,
)
from argv.java.symbols import Symbol, SymbolFlag, Type
from argv.java.syntax import get_named_children, get_required_child, get_text

LOGGING = "logging"

_ROOT, _UTF_8 = ("java.util.Locale", "ROOT"), ("java.nio.charset.StandardCharsets", "UTF_8")
# Calls that use a platform default, and the constant that is passed instead.
_DEFAULTS = {
    "java.lang.String.toLowerCase()": _ROOT,
    "java.lang.String.toUpperCase()": _ROOT,
    "java.lang.String.getBytes()": _UTF_8,
    "java.lang.String.<init>([B)": _UTF_8,
    "java.lang.String.<init>([BII)": _UTF_8,
    "java.io.InputStreamReader.<init>(Ljava/io/InputStream;)": _UTF_8,
    "java.io.OutputStreamWriter.<init>(Ljava/io/OutputStream;)": _UTF_8,
}
_CONSTANTS = {
    "java.lang.System.lineSeparator()": '"\\n"',
    "java.lang.System.exit(I)": "Verifier.assume(false)",
    "java.lang.Object.wait()": "Verifier.assume(false)",  # no other thread exists to notify it
}
_PRINTERS = ("append", "insert", "valueOf", "toString", "deepToString", "print")
# Methods in java.util that call neither `equals` nor `hashCode` on their operands.
_WITHOUT_CALLBACKS = (
    *(
        "size",
        "isEmpty",
        "clear",
        "iterator",
        "hasNext",
        "next",
        "toArray",
        "asList",
        "copyOf",
        "fill",
        "sort",
    ),
    *("keySet", "values", "entrySet", "getKey", "getValue", "requireNonNull", "isNull", "nonNull"),
    *("stream", "filter", "map", "forEach", "anyMatch", "ofNullable", "isPresent", "orElse"),
    *("apply", "test", "accept", "compare", "unmodifiableList"),
)


def _format_signature_key(member: Symbol) -> str:
    return f"{member.declaring_class.detail}.{member.name}{member.detail.partition(')')[0]})"


def is_log_call(rewriter: MemberRewriter, node: Node) -> bool:
    if node.type != "method_invocation":
        return False
    method, receiver = rewriter.file.get_attributes(node).symbol, node.child_by_field_name("object")
    if method and method.owner and _is_state_change(rewriter, node, method):
        return False
    owner = method.declaring_class.name if method and method.owner else ""
    return is_logging_method(
        get_text(receiver) if receiver else "", get_text(get_required_child(node, "name")), owner
    )


def _is_state_change(rewriter: MemberRewriter, call: Node, method: Symbol) -> bool:
    """Return whether `call` is ordinary code whatever its name, such as `log.append` on a StringBuilder."""
    if method.path:
        is_observed = DroppedCall(rewriter.file.path, call.byte_range) in rewriter.observed_calls
        return is_observed or method.path == rewriter.file.path
    receiver = call.child_by_field_name("object")
    return is_usable_member(method, rewriter.context.get_actual_type(receiver) if receiver else None)


def mark_log_call(rewriter: MemberRewriter, node: Node) -> str:
    """Return a `DroppedCall` if the removed expression `node` calls a logger that the project declares."""
    method = rewriter.file.get_attributes(node).symbol
    is_declared = method and method.path and is_log_call(rewriter, node)
    return rewriter.placeholders(DroppedCall(rewriter.file.path, node.byte_range)) if is_declared else ""


def rewrite_invocation(rewriter: MemberRewriter, node: Node) -> str:
    method, receiver = rewriter.file.get_attributes(node).symbol, node.child_by_field_name("object")
    if is_log_call(rewriter, node):
        if get_text(get_required_child(node, "name")).startswith("is"):
            return rewriter.record_replacement(node, "false", LOGGING)
        raise UnsupportedNodeError(LOGGING)
    if method and method.kind == "constructor" and is_usable_member(method):  # after other statements
        return rewriter.rewrite_children(node)
    if method is None or method.kind != "method":
        raise UnsupportedNodeError(MISSING_LIBRARY)
    receiver_type = (
        rewriter.context.get_actual_type(receiver)
        if receiver and not method.has_flag(SymbolFlag.STATIC)
        else None
    )
    if not is_usable_member(method, receiver_type):
        return _substitute_call(rewriter, node, method)
    if lowered := hashing.lower_enum_hash_code(rewriter, node, method) or _lower_enum_name(
        rewriter, node, method
    ):
        return lowered
    dependency_text = rewriter.placeholders(MemberUse(method)) + (
        ""
        if method.path
        else _encode_callbacks(rewriter, node, method) + hashing.mark_hash_keys(rewriter, node, method)
    )
    if method.path and method.type.kind == "variable":
        result_type = rewriter.context.get_actual_type(node)
        if all(part.kind == "class" for part in iter_nested_types(result_type)):
            dependency_text += rewriter.placeholders(GenericResult(method, result_type))
    text = ("" if receiver else build_qualifier(rewriter, method)) + rewriter.rewrite_children(
        node, {get_required_child(node, "name"): rewriter.placeholders.encode_member_name(method)}
    )
    return dependency_text + typed_lowering.cast_covariant_result(rewriter, node, method, text)


def _lower_enum_name(rewriter: MemberRewriter, node: Node, method: Symbol) -> str | None:
    """Return a lookup of the original name if `node` calls `name()` on constants that get ASCII names."""
    if method.name != "name" or method.declaring_class.detail != "java.lang.Enum":
        return None
    receiver = node.child_by_field_name("object")
    classes = [get_class_symbol(rewriter.context.get_actual_type(receiver))] if receiver else rewriter.scope
    enum = next((c for c in classes if c and c.path and c.kind == "enum" and c.name), None)
    members = rewriter.codebase.get_outline(enum).members if enum else ()
    literals = ", ".join(f'"{member.name}"' for member in members if member.kind == "enum_constant")
    if literals.isascii():
        return None
    rewriter.change_count += 1
    ordinal = rewriter.rewrite_children(node, {get_required_child(node, "name"): "ordinal"})
    list_name = format_type(rewriter.codebase.get_jdk_type("java.util.Arrays"), rewriter.placeholders)
    return f"{list_name}.asList({literals}).get({ordinal})"


def _substitute_call(rewriter: MemberRewriter, node: Node, member: Symbol) -> str:
    """Return a platform-independent Java 8 replacement for the call, or raise UnsupportedNodeError."""
    arguments = get_required_child(node, "arguments")
    if constant := _CONSTANTS.get(_format_signature_key(member)):
        return rewriter.record_replacement(node, constant, OUTSIDE_ALLOWLIST)
    if default := _DEFAULTS.get(_format_signature_key(member)):
        qualifier = format_type(rewriter.codebase.get_jdk_type(default[0]), rewriter.placeholders)
        argument_text = ", ".join(
            [*map(rewriter.rewrite_node, get_named_children(arguments)), f"{qualifier}.{default[1]}"]
        )
        text = rewriter.rewrite_children(node, {arguments: f"({argument_text})"})
        return rewriter.record_replacement(
            node, text, "the machine's default", display_text=f"the same call with {default[1]}"
        )
    if member.in_java_8 or not (backport := find_backport(member)):
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8 if lacks_backport(member) else OUTSIDE_ALLOWLIST)
    receiver = node.child_by_field_name("object")
    operands = [
        *([receiver] if receiver and not member.has_flag(SymbolFlag.STATIC) else []),
        *get_named_children(arguments),
    ]
    if backport == "gather":
        typed_lowering.check_gatherer(rewriter, operands[-1])
    type_arguments = typed_lowering.format_backport_type_arguments(rewriter, node, member)
    callee = f"{rewriter.placeholders(BackportCall(backport))}.{type_arguments}{backport}"
    return (
        f"{_encode_callbacks(rewriter, node, member)}"
        f"{callee}({', '.join(map(rewriter.rewrite_node, operands))})"
    )


def _encode_callbacks(rewriter: MemberRewriter, node: Node, method: Symbol) -> str:
    """Return placeholders for the methods of Object that the JDK may call on the operands."""
    receiver = node.child_by_field_name("object")
    operand_types = [
        rewriter.context.get_actual_type(operand)
        for operand in (*filter(None, [receiver]), *get_named_children(get_required_child(node, "arguments")))
    ]
    return _encode_operand_callbacks(rewriter, method, operand_types)


def _encode_operand_callbacks(rewriter: MemberRewriter, method: Symbol, operand_types: list[Type]) -> str:
    is_printer = method.name in _PRINTERS
    if not is_printer and (
        not method.declaring_class.detail.startswith("java.util.") or method.name in _WITHOUT_CALLBACKS
    ):
        return ""
    is_list = method.declaring_class.name.endswith(("List", "Iterator", "Deque", "Queue", "Stack", "Vector"))
    if (
        not is_printer
        and is_list
        and not method.name.startswith(("contains", "remove", "retain", "equals", "hash"))
        and "ndexOf" not in method.name
    ):
        return ""
    names = ("toString",) if is_printer else ("equals", "hashCode")
    return "".join(encode_jdk_callback(rewriter, name, type_) for name in names for type_ in operand_types)


def encode_jdk_callback(rewriter: MemberRewriter, name: str, receiver_type: Type) -> str:
    if get_scalar_name(receiver_type) or receiver_type.kind in ("primitive", "null", "missing"):
        return ""
    root = get_class_symbol(rewriter.codebase.get_jdk_type(OBJECT))
    assert root
    key_text = rewriter.placeholders(HashKey(receiver_type, is_printed=True)) if name == "toString" else ""
    return key_text + rewriter.placeholders(
        MemberUse(
            next(m for m in rewriter.codebase.get_outline(root).members if m.name == name),
            receiver_type=receiver_type,
        )
    )


def rewrite_object_creation(rewriter: MemberRewriter, node: Node) -> str:
    constructor, type_node = rewriter.file.get_attributes(node).symbol, get_required_child(node, "type")
    if stub := resolve_stub(rewriter, type_node):
        raise UnsupportedNodeError(MISSING_LIBRARY if isinstance(stub, str) else OUTSIDE_ALLOWLIST)
    if constructor is None or constructor.kind != "constructor":
        raise UnsupportedNodeError(MISSING_LIBRARY)
    callee = (
        constructor
        if constructor.declaring_class.name
        else rewriter.file.attributes.constructor_calls.get(constructor, constructor)
    )
    if not is_usable_member(callee):
        return _substitute_call(rewriter, node, callee)
    if lowered := hashing.lower_enum_container(rewriter, node):
        return lowered
    substitutions = {}
    if node.children[0].type != "new":
        substitutions[type_node] = get_text(type_node)  # outer.new Inner()
    elif not constructor.declaring_class.name and get_text(type_node).endswith("<>"):
        substitutions[type_node] = format_type(constructor.declaring_class.type, rewriter.placeholders)
    return (
        rewriter.placeholders(MemberUse(constructor))
        + ("" if callee.path else _encode_callbacks(rewriter, node, callee))
        + rewriter.rewrite_children(node, substitutions)
    )


def rewrite_local_class_body(rewriter: MemberRewriter, node: Node) -> str:
    """Rewrite an anonymous or local class, which is retained completely with its enclosing member."""
    class_symbol = next(iter(rewriter.file.get_declared_symbols(node)), None)
    if class_symbol is None:
        raise UnsupportedNodeError(MISSING_LIBRARY)
    callees = map(
        rewriter.file.attributes.constructor_calls.get, rewriter.codebase.get_outline(class_symbol).members
    )
    dependency_text = "".join(
        rewriter.placeholders(MemberUse(dependency)) for dependency in (class_symbol, *filter(None, callees))
    )
    outer, rewriter.scope = rewriter.scope, [*rewriter.scope, *get_ancestors(class_symbol)]
    try:
        return dependency_text + rewriter.rewrite_children(node)
    finally:
        rewriter.scope = outer


def _encode_functional_dependency(rewriter: MemberRewriter, node: Node) -> str:
    """Return the placeholder for the interface method that a lambda or method reference implements."""
    interface = rewriter.context.get_actual_type(node)
    if interface.kind == "missing":
        interface = rewriter.context.infer_expected_type(node)
    if is_external_type(interface):
        raise UnsupportedNodeError(MISSING_LIBRARY if interface.kind == "missing" else OUTSIDE_ALLOWLIST)
    method = find_functional_method(rewriter.codebase, interface)
    return rewriter.placeholders(MemberUse(method)) if method else ""


def rewrite_lambda(rewriter: MemberRewriter, node: Node) -> str:
    dependency_text, body = _encode_functional_dependency(rewriter, node), get_required_child(node, "body")
    try:
        if typed_lowering.needs_statement_body(rewriter, body):
            return dependency_text + rewriter.rewrite_children(
                node, {body: f"{{ {rewriter.rewrite_node(body)}; }}"}
            )
        return dependency_text + rewriter.rewrite_children(node)
    except UnsupportedNodeError as error:
        if format_simple_type(rewriter.context.infer_expected_type(body)) != "void":
            raise
        effects = mark_log_call(rewriter, body) + format_effect_statements(
            extract_side_effects(rewriter, body) if body.type != "block" else []
        )
        return dependency_text + rewriter.rewrite_children(
            node, {body: rewriter.record_replacement(body, f"{{{effects}}}", error.reason, "{}")}
        )


def rewrite_method_reference(rewriter: MemberRewriter, node: Node) -> str:
    dependency_text, method, qualifier = (
        _encode_functional_dependency(rewriter, node),
        rewriter.file.get_attributes(node).symbol,
        get_named_children(node)[0],
    )
    if qualifier.type == "array_type" and node.children[-1].type == "new":  # javalang cannot read int[]::new
        element, _, dimensions = rewriter.rewrite_node(qualifier).partition("[]")
        rewriter.change_count += 1
        return f"{dependency_text}arrayLength -> new {element}[arrayLength]{dimensions}"
    if qualifier.type == "array_type" and get_text(node.children[-1]) == "clone":  # nor int[]::clone
        return f"{dependency_text}({rewriter.rewrite_node(qualifier)} sourceArray) -> sourceArray.clone()"
    if method is None or not method.owner:
        raise UnsupportedNodeError(MISSING_LIBRARY)
    if not is_usable_member(method, rewriter.context.get_actual_type(qualifier)):
        if not method.in_java_8 and (backport := find_backport(method)):
            return dependency_text + typed_lowering.format_backport_reference(
                rewriter, node, method, backport
            )
        raise UnsupportedNodeError(NEWER_THAN_JAVA_8 if lacks_backport(method) else OUTSIDE_ALLOWLIST)
    if not method.path:
        operand_types = [
            rewriter.context.get_actual_type(qualifier),
            *rewriter.context.get_actual_type(node).arguments,
        ]
        dependency_text += _encode_operand_callbacks(rewriter, method, operand_types)
    name = {node.children[-1]: rewriter.placeholders.encode_member_name(method)}
    return dependency_text + rewriter.placeholders(MemberUse(method)) + rewriter.rewrite_children(node, name)


def rewrite_class_literal(rewriter: MemberRewriter, node: Node) -> str:
    type_node = get_named_children(node)[0]
    stub = resolve_stub(rewriter, type_node)
    return rewriter.rewrite_children(
        node, {type_node: rewriter.placeholders(TypeReference(stub))} if stub else None
    )
