"""The primitive types, their boxes, and the conversions between them."""

from argv.features.resolution.symbols import UNKNOWN, ResolvedType, create_marker_type
from argv.java.primitives import BOX_BY_PRIMITIVE, PRIMITIVE_BY_QUALIFIED_BOX

PRIMITIVES: dict[str, ResolvedType] = {
    name: create_marker_type(name, "primitive") for name in BOX_BY_PRIMITIVE
}
CONSTANTS = {name: ResolvedType(type_.cls, constant=True) for name, type_ in PRIMITIVES.items()}
BOXES = {PRIMITIVES[name].cls: box for name, box in BOX_BY_PRIMITIVE.items()}
BOOLEAN, INT = PRIMITIVES["boolean"], PRIMITIVES["int"]

_UNBOXED = {box: PRIMITIVES[name] for box, name in PRIMITIVE_BY_QUALIFIED_BOX.items()}
_RANKS = {"byte": 1, "short": 2, "char": 2, "int": 3, "long": 4, "float": 5, "double": 6}


def unbox_type(type_: ResolvedType) -> ResolvedType | None:
    """Return the primitive type of a boxed type, or None."""
    return None if type_.dimensions else _UNBOXED.get(type_.cls.name)


def is_widening(source: ResolvedType, target: ResolvedType) -> bool:
    if source.cls is target.cls:
        return True
    return target.cls.name != "char" and _RANKS.get(source.cls.name, 9) < _RANKS.get(target.cls.name, 0)


def promote_types(left: ResolvedType, right: ResolvedType) -> ResolvedType:
    """Return the result type of arithmetic on `left` and `right`, by numeric promotion."""
    if not (left.cls.primitive and right.cls.primitive):
        return UNKNOWN
    name = left.cls.name
    if name != "boolean":
        name = max("int", name, right.cls.name, key=lambda name: _RANKS.get(name, 0))
    return (CONSTANTS if left.constant and right.constant else PRIMITIVES)[name]
