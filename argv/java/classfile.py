"""A parser for class files: their declarations, references and instructions."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

ACC_STATIC, ACC_FINAL, ACC_NATIVE, ACC_ABSTRACT, ACC_SYNTHETIC = 0x0008, 0x0010, 0x0100, 0x0400, 0x1000
ACC_INTERFACE = 0x0200

_OBJECT = "java.lang.Object"
_OBJECT_METHODS = (
    "equals",
    "hashCode",
    "toString",
    "getClass",
    "clone",
    "finalize",
    "wait",
    "notify",
    "notifyAll",
)
_UTF8, _LONG, _DOUBLE, _CLASS, _STRING = 1, 5, 6, 7, 8
_NUMBERS, _REFERENCES = (3, 4, 5, 6), (9, 10, 11)
_LAYOUTS = {3: "i", 4: "f", 5: "q", 6: "d", 7: "H", 8: "H", 15: "BH", 16: "H"}  # the others hold two indices
_TABLESWITCH, _LOOKUPSWITCH, _WIDE, _IINC, _LDC = 170, 171, 196, 132, 18
_OPERAND_BYTES = {
    **dict.fromkeys((16, 18, *range(21, 26), *range(54, 59), 169, 188), 1),
    **dict.fromkeys((17, 19, 20, 132, *range(153, 169), *range(178, 185), 187, 189, 192, 193, 198, 199), 2),
    197: 3,
    **dict.fromkeys((185, 186, 200, 201), 4),
}
_POOL_OPERAND = (19, 20, *range(178, 186), 187, 189, 192, 193, 197)


class MemberReference(NamedTuple):
    """A symbolic reference to a field or method. `owner` is a dotted binary name, or a descriptor such as
    `[I`.
    """

    owner: str
    name: str
    descriptor: str


class Instruction(NamedTuple):
    """`operand` is the resolved constant pool entry, or else the immediate: a constant or a local's slot."""

    opcode: int
    operand: MemberReference | str | int | float | None
    offset: int
    targets: tuple[int, ...]  # the offsets of its jump targets


class ExceptionHandler(NamedTuple):
    """A row of the exception table. `catch_type` is None for `finally`."""

    start: int
    end: int
    target: int
    catch_type: str | None


class LocalVariable(NamedTuple):
    """A row of the local variable table. `slot` holds the variable from offset `start` up to `end`."""

    start: int
    end: int
    name: str
    descriptor: str
    slot: int


class ClassMember(NamedTuple):
    name: str
    descriptor: str
    access: int
    code: bytes
    handlers: tuple[ExceptionHandler, ...]
    attributes: bytes = b""  # those of its Code attribute, not decoded


class ClassFile:
    """A parsed class file. `references` lists every referenced field and method, including method
    references.
    """

    def __init__(self, data: bytes) -> None:
        self._data, self._offset = data, 8
        self._pool = self._read_pool()
        self.access, this, parent = self._read_struct("HHH")
        self.name: str = self._resolve_constant(this)
        self.superclass: str | None = self._resolve_constant(parent) if parent else None
        self.interfaces: list[str] = [self._resolve_constant(self._read_u2()) for _ in range(self._read_u2())]
        self.fields = [self._read_member() for _ in range(self._read_u2())]
        self.methods = [self._read_member() for _ in range(self._read_u2())]
        self.references: list[MemberReference] = self._resolve_constants(_REFERENCES)

    @property
    def supertypes(self) -> list[str]:
        return [*filter(None, [self.superclass]), *self.interfaces]

    def find_member(self, name: str, descriptor: str) -> ClassMember | None:
        return next((m for m in self.fields + self.methods if m[:2] == (name, descriptor)), None)

    def decode_instructions(self, method: ClassMember) -> Iterator[Instruction]:
        code, offset = method.code, 0
        while offset < len(code):
            opcode = code[offset]
            index = int.from_bytes(code[offset + 1 : offset + 3]) if opcode in _POOL_OPERAND else 0
            index = code[offset + 1] if opcode == _LDC else index
            operand = self._resolve_constant(index) if index else _decode_immediate(code, offset)
            yield Instruction(
                opcode, operand, offset, tuple(offset + step for step in _decode_jump_offsets(code, offset))
            )
            offset = _compute_next_offset(code, offset)

    def read_local_variables(self, method: ClassMember) -> Iterator[LocalVariable]:
        """Yield the rows of the local variable table of `method`, which `javac -g` writes."""
        remaining = method.attributes
        while remaining:
            kind, size = struct.unpack_from(">HI", remaining)
            rows, remaining = remaining[8 : 6 + size], remaining[6 + size :]
            if self._resolve_constant(kind) == "LocalVariableTable":
                for start, length, name, descriptor, slot in struct.iter_unpack(">5H", rows):
                    yield LocalVariable(
                        start,
                        start + length,
                        self._resolve_constant(name),
                        self._resolve_constant(descriptor),
                        slot,
                    )

    def _read_struct(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from(">" + layout, self._data, self._offset)
        self._offset += struct.calcsize(">" + layout)
        return values

    def _read_u2(self) -> int:
        return int(self._read_struct("H")[0])

    def _read_pool(self) -> list[tuple[Any, ...]]:
        pool: list[tuple[Any, ...]] = [(0,)]
        size = self._read_u2()
        while len(pool) < size:
            (tag,) = self._read_struct("B")
            pool.append(
                (tag, *self._read_struct(f"{self._read_u2()}s" if tag == _UTF8 else _LAYOUTS.get(tag, "HH")))
            )
            if tag in (_LONG, _DOUBLE):
                pool.append((0,))
        return pool

    def _read_member(self) -> ClassMember:
        access, name, descriptor, attributes = self._read_struct("HHHH")
        code, rows, code_attributes = b"", b"", b""
        for _ in range(attributes):
            kind, size = self._read_struct("HI")
            (body,) = self._read_struct(f"{size}s")
            if self._resolve_constant(kind) == "Code":
                end = 8 + int.from_bytes(body[4:8])
                code, rows = body[8:end], body[end + 2 :][: 8 * int.from_bytes(body[end : end + 2])]
                code_attributes = body[end + 4 + len(rows) :]
        table = struct.iter_unpack(">HHHH", rows)
        handlers = tuple(
            ExceptionHandler(start, end, to, self._resolve_constant(kind)) for start, end, to, kind in table
        )
        return ClassMember(
            self._resolve_constant(name),
            self._resolve_constant(descriptor),
            access,
            code,
            handlers,
            code_attributes,
        )

    def _resolve_constants(self, tags: tuple[int, ...]) -> list[Any]:
        return [self._resolve_constant(index) for index, entry in enumerate(self._pool) if entry[0] in tags]

    def _resolve_constant(self, index: int) -> Any:
        tag, *values = self._pool[index]
        if tag == _UTF8:
            code_units = values[0].replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
            return code_units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        if tag == _CLASS:
            return self._resolve_constant(values[0]).replace("/", ".")
        if tag in _REFERENCES:
            return MemberReference(
                self._resolve_constant(values[0]), *map(self._resolve_constant, self._pool[values[1]][1:])
            )
        if tag == _STRING:
            return self._resolve_constant(values[0])
        return values[0] if tag in _NUMBERS else None


def _decode_immediate(code: bytes, offset: int) -> int | None:
    opcode = code[offset]
    if 2 <= opcode <= 8:  # iconst_m1 to iconst_5
        return opcode - 3
    if opcode in (16, 17):  # bipush, sipush
        return int.from_bytes(code[offset + 1 : offset + opcode - 14], signed=True)
    return code[offset + 1] if _OPERAND_BYTES.get(opcode) == 1 or opcode == _IINC else None


def _decode_jump_offsets(code: bytes, offset: int) -> tuple[int, ...]:
    opcode, aligned = code[offset], (offset + 4) & ~3
    if opcode in (_TABLESWITCH, _LOOKUPSWITCH):
        words = struct.unpack_from(f">{(_compute_next_offset(code, offset) - aligned) // 4}i", code, aligned)
        return words[:1] + words[3 :: 1 if opcode == _TABLESWITCH else 2]
    if 153 <= opcode <= 168 or 198 <= opcode <= 201:
        return (int.from_bytes(code[offset + 1 : _compute_next_offset(code, offset)], signed=True),)
    return ()


def _compute_next_offset(code: bytes, offset: int) -> int:
    opcode, aligned = code[offset], (offset + 4) & ~3
    if opcode == _TABLESWITCH:
        low, high = struct.unpack_from(">ii", code, aligned + 4)
        return int(aligned + 12 + 4 * (high - low + 1))
    if opcode == _LOOKUPSWITCH:
        return aligned + 8 + 8 * int.from_bytes(code[aligned + 4 : aligned + 8])
    if opcode == _WIDE:
        return offset + (6 if code[offset + 1] == _IINC else 4)
    return offset + 1 + _OPERAND_BYTES.get(opcode, 0)


def read_classes(classes: Iterable[bytes]) -> dict[str, ClassFile]:
    return {file.name: file for file in map(_parse_class_file, classes)}


@lru_cache(maxsize=512)  # the versions of one program share most of their classes
def _parse_class_file(data: bytes) -> ClassFile:
    return ClassFile(data)


def resolve_library_references(
    classes: Mapping[str, ClassFile],
) -> dict[MemberReference, tuple[MemberReference, ...]]:
    """Map each reference that may resolve outside `classes` to its possible library targets.

    A reference to a member inherited from a library names the subclass, so it is mapped to all library
    supertypes, one of which declares it. Members of arrays resolve to Object.
    """
    references = sorted({reference for file in classes.values() for reference in file.references})
    resolved = {
        ref: tuple(ref._replace(owner=o) for o in _find_library_owners(classes, ref)) for ref in references
    }
    return {reference: targets for reference, targets in resolved.items() if targets}


def _find_library_owners(classes: Mapping[str, ClassFile], reference: MemberReference) -> list[str]:
    if reference.owner not in classes:
        return [_OBJECT if reference.owner.startswith("[") else reference.owner]
    hierarchy = _collect_supertypes(classes, reference.owner)
    declarations = find_declarations(classes, hierarchy, reference)
    if not declarations:
        return _filter_possible_owners(reference, (name for name in hierarchy if name not in classes))
    if any(map(_overrides_library, declarations)):
        return []
    # A `super` call can name an abstract class, and then bypasses the overrides in its subclasses.
    is_class = not classes[reference.owner].access & ACC_INTERFACE
    is_inherited = is_class and all(file.access & ACC_INTERFACE for file, _ in declarations)
    owners = [_find_library_superclass(classes, reference.owner)] if is_inherited else []
    for name in (name for name, file in classes.items() if not file.access & ACC_ABSTRACT):
        supertypes = _collect_supertypes(classes, name)
        declarations = find_declarations(classes, supertypes, reference)
        if reference.owner not in supertypes or any(map(_overrides_library, declarations)):
            continue
        if all(member.access & ACC_ABSTRACT for _, member in declarations):
            owners += [supertype for supertype in supertypes if supertype not in classes]
        else:
            owners.append(_find_library_superclass(classes, name))
    return _filter_possible_owners(reference, owners)


def _find_library_superclass(classes: Mapping[str, ClassFile], name: str) -> str:
    while name in classes:
        name = classes[name].superclass or _OBJECT
    return name


def _filter_possible_owners(reference: MemberReference, owners: Iterable[str]) -> list[str]:
    return sorted({owner for owner in owners if owner != _OBJECT or reference.name in _OBJECT_METHODS})


def _collect_supertypes(classes: Mapping[str, ClassFile], name: str) -> list[str]:
    hierarchy = [name]
    for class_name in hierarchy:
        hierarchy += [
            s for s in (classes[class_name].supertypes if class_name in classes else ()) if s not in hierarchy
        ]
    return hierarchy


def find_declarations(
    classes: Mapping[str, ClassFile], names: Iterable[str], reference: MemberReference
) -> list[tuple[ClassFile, ClassMember]]:
    """Return the declarations of `reference` in the types `names`, as far as its owner can inherit them."""
    return [
        (file, member)
        for file in (classes[name] for name in names if name in classes)
        if (member := file.find_member(*reference[1:]))
        and not (
            file.access & ACC_INTERFACE
            and member.code
            and member.access & ACC_STATIC
            and file.name != reference.owner
        )
    ]


def _overrides_library(declaration: tuple[ClassFile, ClassMember]) -> bool:
    """A method of a library superclass takes precedence over an abstract or a default method."""
    file, member = declaration
    is_default = file.access & ACC_INTERFACE and not member.access & ACC_STATIC
    return not (is_default or member.access & ACC_ABSTRACT)
