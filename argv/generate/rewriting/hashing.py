"""Avoids identity hashes, which differ between runs: marks hashed types, and lowers containers of enums."""

from tree_sitter import Node

from argv.generate.boundary import format_type
from argv.generate.placeholders import HashKey
from argv.generate.rewriting.rewriter import MemberRewriter
from argv.generate.types import get_binary_name, inherits_from, is_enum
from argv.java.declarations import get_name
from argv.java.symbols import Symbol
from argv.java.syntax import find_enclosing, get_named_children, get_required_child

IDENTITY_HASH = "identity hashes are not deterministic"

_KEYED_METHODS = (
    "put",
    "putIfAbsent",
    "get",
    "getOrDefault",
    "add",
    "merge",
    "computeIfAbsent",
    "containsKey",
    "contains",
)
_ENUM_CONTAINERS = {
    "java.util.HashMap": ("java.util.EnumMap", "new {}<>({}.class)", ("java.util.Map",)),
    "java.util.HashSet": (
        "java.util.EnumSet",
        "{}.noneOf({}.class)",
        ("java.util.Set", "java.util.Collection"),
    ),
}


def mark_hash_keys(rewriter: MemberRewriter, node: Node, method: Symbol) -> str:
    """Return placeholders for the operands that the call `node` of the JDK's `method` may hash."""
    owner, operands = method.declaring_class, get_named_children(get_required_child(node, "arguments"))
    if method.name in ("hashCode", "hash"):
        operands = operands or list(filter(None, [node.child_by_field_name("object")]))
    elif (
        method.name in _KEYED_METHODS
        and any(inherits_from(owner, f"java.util.{name}") for name in ("Map", "Set"))
        and not owner.name.startswith(("Tree", "Sorted", "Navigable"))
    ):
        operands = operands[:1]
    else:
        return ""
    return "".join(
        rewriter.placeholders(HashKey(rewriter.context.get_actual_type(part))) for part in operands
    )


def lower_enum_hash_code(rewriter: MemberRewriter, node: Node, method: Symbol) -> str | None:
    """Return `ordinal()` for the call `node` if `method` is the `hashCode` of an enum."""
    if method.name != "hashCode" or method.declaring_class.detail != "java.lang.Enum":
        return None
    text = rewriter.rewrite_children(node, {get_required_child(node, "name"): "ordinal"})
    return rewriter.record_replacement(node, text, IDENTITY_HASH)


def lower_enum_container(rewriter: MemberRewriter, node: Node) -> str | None:
    """Return an EnumMap or EnumSet if `node` creates an empty hash container with enum keys."""
    created_type = rewriter.context.get_actual_type(node)
    replacement = _ENUM_CONTAINERS.get(get_binary_name(created_type))
    if not replacement or not created_type.arguments or not is_enum(created_type.arguments[0]):
        return None
    class_name, template, interfaces = replacement
    arguments = get_named_children(get_required_child(node, "arguments"))
    if get_binary_name(rewriter.context.infer_expected_type(node)) not in interfaces or any(
        rewriter.context.get_actual_type(argument).kind != "primitive" for argument in arguments
    ):
        return None
    owner = find_enclosing(node, "enum_declaration")
    if owner and (key_class := created_type.arguments[0].symbol) and get_name(owner) == key_class.name:
        # EnumSet and EnumMap call `values()`, which throws while the enum's constants are constructed.
        class_name, template = class_name.replace("Enum", "Tree"), "new {}<>()"
    types = (rewriter.codebase.get_jdk_type(class_name), created_type.arguments[0])
    text = template.format(*(format_type(type_, rewriter.placeholders) for type_ in types))
    return rewriter.record_replacement(node, text, IDENTITY_HASH)
