"""The one table of Java's primitive types and their wrapper classes."""

from typing import NamedTuple


class PrimitiveType(NamedTuple):
    """`box_name` is the simple name of the wrapper class; `descriptor` is the letter in class files."""

    name: str
    box_name: str
    descriptor: str
    bit_count: int


PRIMITIVE_TYPE_TABLE = (
    PrimitiveType("boolean", "Boolean", "Z", 1),
    PrimitiveType("byte", "Byte", "B", 8),
    PrimitiveType("char", "Character", "C", 16),
    PrimitiveType("short", "Short", "S", 16),
    PrimitiveType("int", "Integer", "I", 32),
    PrimitiveType("long", "Long", "J", 64),
    PrimitiveType("float", "Float", "F", 32),
    PrimitiveType("double", "Double", "D", 64),
)

PRIMITIVE_TYPES = tuple(row.name for row in PRIMITIVE_TYPE_TABLE)
FLOATING_POINT_TYPES = ("float", "double")
INTEGRAL_TYPES = tuple(name for name in PRIMITIVE_TYPES if name not in ("boolean", *FLOATING_POINT_TYPES))

BOX_BY_PRIMITIVE = {row.name: row.box_name for row in PRIMITIVE_TYPE_TABLE}
PRIMITIVE_BY_BOX = {row.box_name: row.name for row in PRIMITIVE_TYPE_TABLE}
PRIMITIVE_BY_QUALIFIED_BOX = {f"java.lang.{row.box_name}": row.name for row in PRIMITIVE_TYPE_TABLE}

# A signed integral type holds the values in range(-limit, limit).
SIGNED_LIMITS = {
    row.name: 1 << (row.bit_count - 1)
    for row in PRIMITIVE_TYPE_TABLE
    if row.name in INTEGRAL_TYPES and row.name != "char"
}
