"""Predicates that are too long to inline in a feature definition."""

from tree_sitter import Node

from argv.features.resolution.declarations import CONSTRUCTOR
from argv.features.resolution.primitives import unbox_type
from argv.features.resolution.symbols import UNKNOWN, ClassSymbol, MethodSymbol, ResolvedType

LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
_STATEMENT_PARENT_TYPES = (
    *LOOPS,
    "block",
    "constructor_body",
    "if_statement",
    "labeled_statement",
    "switch_block_statement_group",
)


def is_raw(type_: ResolvedType) -> bool:
    return bool(type_.cls.variables) and not type_.arguments


def has_supertype(cls: ClassSymbol) -> bool:
    return bool(cls.declaration.supers) and cls.kind != "anonymous"


def is_or_implements_interface(cls: ClassSymbol) -> bool:
    if cls.kind == "anonymous":
        return bool(cls.ancestors) and cls.supertypes[0].cls.is_interface
    return cls.kind == "interface" or any(
        "implements" in supertype.modifiers for supertype in cls.declaration.supers
    )


def is_regular_method(method: MethodSymbol) -> bool:
    return method.name != CONSTRUCTOR and not method.is_main


def is_primitive_conversion(source: ResolvedType, target: ResolvedType) -> bool:
    """Return whether `source` is converted to another primitive type at run time. Literals are converted by
    the compiler.
    """
    source_primitive = source if source.is_primitive else unbox_type(source)
    return (
        source_primitive is not None
        and target.is_primitive
        and source_primitive.cls is not target.cls
        and not source.constant
    )


def is_reference_cast(source: ResolvedType, target: ResolvedType) -> bool:
    if target.is_primitive:  # `(int) object` first checks for an Integer
        return not source.is_primitive and source is not UNKNOWN and unbox_type(source) is None
    return not source.is_primitive


def is_boxing_conversion(source: ResolvedType, target: ResolvedType) -> bool:
    return source.is_primitive != target.is_primitive and not any(
        type_.cls.kind in ("unknown", "void", "foreign") or type_.dimensions for type_ in (source, target)
    )


def has_label(jump: Node) -> bool:
    return any(child.type == "identifier" for child in jump.named_children)


def is_inner_class(cls: ClassSymbol) -> bool:
    enclosing_scope = cls.scope.parent
    if cls.kind != "class" or enclosing_scope is None or enclosing_scope.parent is None:
        return False
    return "static" not in cls.declaration.modifiers and not (
        enclosing_scope.owner and enclosing_scope.owner.is_interface
    )


def is_switch_expression(switch: Node) -> bool:
    """Return whether `switch` is used as a value. The grammar has one node type for switch statements and
    expressions.
    """
    parent = switch.parent
    if parent is not None and parent.type == "expression_statement":
        parent = parent.parent
        return parent is not None and parent.type == "switch_rule"
    return parent is not None and parent.type not in _STATEMENT_PARENT_TYPES
