"""Finds the hashed classes that would inherit the identity hash. They get a constant `hashCode`.

A JVM may give all objects the same identity hash, so the constant adds no behavior.
"""

from argv.generate.boundary import get_retained_ancestors, get_stub_name, is_stub_class
from argv.generate.placeholders import TypeName
from argv.generate.slicing.state import SliceContents
from argv.generate.types import OBJECT, get_binary_name, get_class_symbol, get_superclass
from argv.java.symbols import Symbol

CONSTANT_HASH_CODE = "public int hashCode() { return 0; }"


def is_hashed(contents: SliceContents, type_name: TypeName) -> bool:
    """Return whether `type_name` or one of its supertypes other than Object is the type of a hash key."""
    supertypes = [type_name] if isinstance(type_name, str) else get_retained_ancestors(type_name)
    keys = [
        key
        for key in contents.hash_keys
        if (get_stub_name(key.type) or get_class_symbol(key.type)) in supertypes
        and get_binary_name(key.type) != OBJECT
    ]
    return any(
        not key.is_printed or isinstance(type_name, str) or not _has_override(contents, type_name, "toString")
        for key in keys
    )


def needs_hash_code(contents: SliceContents, type_name: TypeName) -> bool:
    """Return whether the project class or stub `type_name` must declare `CONSTANT_HASH_CODE`."""
    if not is_hashed(contents, type_name):
        return False
    if isinstance(type_name, str) or is_stub_class(type_name):
        return True
    is_instantiated = type_name in contents.constructed or type_name in contents.uninitialized
    parent = get_superclass(type_name)
    return (
        type_name.kind == "class"
        and is_instantiated
        and not _has_override(contents, type_name, "hashCode")
        and not (parent and parent.path and is_hashed(contents, parent))
    )


def _has_override(contents: SliceContents, class_symbol: Symbol, name: str) -> bool:
    """Return whether `class_symbol` overrides Object's method `name` in the slice, or may in the JDK."""
    superclasses = [
        parent
        for parent in get_retained_ancestors(class_symbol)
        if parent.kind == "class" and not is_stub_class(parent)
    ]
    return any(not parent.path and parent.detail != OBJECT for parent in superclasses) or any(
        member.name == name and not member.parameters and member.owner in superclasses
        for member in (*contents.retained, *contents.havoc_members)
    )
