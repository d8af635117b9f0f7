"""Writing class files that hold only what JBMC reads."""

import struct
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from argv.java import opcodes as op
from argv.java.classfile import ClassFile, ClassMember, ExceptionHandler, MemberReference

_MAGIC_AND_VERSION = bytes.fromhex("cafebabe00000034")
_UTF8, _INTEGER, _FLOAT, _LONG, _DOUBLE, _CLASS, _STRING, _FIELD, _METHOD, _INTERFACE, _NAME = (
    1,
    *range(3, 13),
)


class Jump(NamedTuple):
    """A branch or, with `keys`, a switch whose first target is the default. Targets are labels."""

    opcode: int
    targets: tuple[int, ...]
    keys: tuple[int, ...] = ()


class MethodBody(NamedTuple):
    """The bytecode fragments of a method, each with its label, and handlers in terms of labels."""

    fragments: list[tuple[int, bytes | Jump]]
    handlers: Sequence[ExceptionHandler]
    slot_count: int


class ConstantPoolBuilder:
    """A constant pool. Each `add_` method returns the entry's index as two bytes."""

    def __init__(self) -> None:
        self._indices: dict[bytes, bytes] = {}
        self._size = 1

    def _add_entry(self, tag: int, content: bytes) -> bytes:
        entry = bytes([tag]) + content
        if entry not in self._indices:
            self._indices[entry] = self._size.to_bytes(2)
            self._size += 2 if tag in (_LONG, _DOUBLE) else 1
        return self._indices[entry]

    def add_utf8(self, text: str) -> bytes:
        data = text.encode(errors="surrogatepass")
        return self._add_entry(_UTF8, len(data).to_bytes(2) + data)

    def add_class(self, name: str) -> bytes:
        return self._add_entry(_CLASS, self.add_utf8(name.replace(".", "/")))

    def add_member(self, member: MemberReference, interface: bool = False) -> bytes:
        tag = _FIELD if not member.descriptor.startswith("(") else _INTERFACE if interface else _METHOD
        name = self._add_entry(_NAME, self.add_utf8(member.name) + self.add_utf8(member.descriptor))
        return self._add_entry(tag, self.add_class(member.owner) + name)

    def add_constant(self, value: str | int | float, wide: bool) -> bytes:
        if isinstance(value, str):
            return self._add_entry(_STRING, self.add_utf8(value))
        if isinstance(value, int):
            return self._add_entry(_LONG if wide else _INTEGER, struct.pack(">q" if wide else ">i", value))
        return self._add_entry(_DOUBLE if wide else _FLOAT, struct.pack(">d" if wide else ">f", value))

    def __bytes__(self) -> bytes:
        return self._size.to_bytes(2) + b"".join(self._indices)


def assemble_class_file(
    original: ClassFile, methods: Sequence[tuple[ClassMember, MethodBody | None]], pool: ConstantPoolBuilder
) -> bytes:
    """Return the class file of `original` with `methods`, whose bodies refer to `pool`."""

    def encode_member(declaration: ClassMember, body: MethodBody | None = None) -> bytes:
        header = (
            declaration.access.to_bytes(2)
            + pool.add_utf8(declaration.name)
            + pool.add_utf8(declaration.descriptor)
        )
        return header + _prefix_with_count([_encode_code_attribute(body, pool)] if body else [])

    content: bytes = (
        original.access.to_bytes(2)
        + pool.add_class(original.name)
        + pool.add_class(original.superclass or "")
    )
    content += _prefix_with_count([pool.add_class(name) for name in original.interfaces])
    content += _prefix_with_count([encode_member(field) for field in original.fields])
    content += _prefix_with_count([encode_member(*method) for method in methods]) + _prefix_with_count([])
    return _MAGIC_AND_VERSION + bytes(pool) + content


def _prefix_with_count(items: Sequence[bytes]) -> bytes:
    return len(items).to_bytes(2) + b"".join(items)


def _encode_code_attribute(body: MethodBody, pool: ConstantPoolBuilder) -> bytes:
    offsets, size = {}, 0
    for label, fragment in body.fragments:
        offsets[label] = size
        size += len(_encode_fragment(fragment, size, None))
    code = b"".join(_encode_fragment(fragment, offsets[label], offsets) for label, fragment in body.fragments)
    table = [
        struct.pack(">HHH", offsets[h.start], offsets[h.end], offsets[h.target])
        + (pool.add_class(h.catch_type) if h.catch_type else bytes(2))
        for h in _split_nested_handlers(body.handlers)
    ]
    content = (
        struct.pack(">HHI", 0xFFFF, body.slot_count, len(code))
        + code
        + _prefix_with_count(table)
        + _prefix_with_count([])
    )
    return pool.add_utf8("Code") + len(content).to_bytes(4) + content


def _encode_fragment(fragment: bytes | Jump, offset: int, offsets: dict[int, int] | None) -> bytes:
    if isinstance(fragment, bytes):
        return fragment
    first, *cases = (offsets[target] - offset if offsets else 0 for target in fragment.targets)
    if fragment.opcode != op.LOOKUPSWITCH:
        return struct.pack(">Bh", fragment.opcode, first)
    pairs = b"".join(struct.pack(">ii", *pair) for pair in zip(fragment.keys, cases, strict=True))
    return bytes([fragment.opcode]) + bytes(3 - offset % 4) + struct.pack(">ii", first, len(cases)) + pairs


def _split_nested_handlers(handlers: Sequence[ExceptionHandler]) -> list[ExceptionHandler]:
    """Return an equivalent table without nested ranges: JBMC's stack of ranges can misorder them."""
    bounds = sorted({bound for handler in handlers for bound in handler[:2]})
    return [
        handler._replace(start=start, end=end)
        for start, end in pairwise(bounds)
        for handler in handlers
        if handler.start <= start and end <= handler.end
    ]
