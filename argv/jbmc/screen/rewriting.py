"""Bytecode with the same meaning, which JBMC reads as the JVM does.

| JBMC's fault | the rewrite |
|---|---|
| reads and divisions are put off until their values are used, past calls | each value goes into a variable |
| `>>` and `>>>` do not mask their count | the mask is written out |
| NaN does not become the integer 0 | the test is written out |
| only an array's first dimension is checked | each is tried alone first |
| an exception in a static initialiser is not wrapped | all run first, and one that throws never ends |
"""

import hashlib
import struct
from collections import defaultdict

from argv.java import opcodes as op
from argv.java.classfile import ClassMember, ExceptionHandler, Instruction, MemberReference
from argv.java.control_flow import parse_parameter_types
from argv.jbmc.screen import library
from argv.jbmc.screen.assembly import ConstantPoolBuilder, Jump, MethodBody, assemble_class_file
from argv.jbmc.screen.reachability import (
    ASSERTIONS_OFF,
    ENTRY,
    STATIC_INITIALIZER,
    BytecodeMethod,
    ProgramBytecode,
)
from argv.jbmc.screen.rules import MAX_SLOT

_DEFERRED_OPCODES = {
    **{op.IALOAD + place: kind for place, kind in enumerate(op.KINDS + "III")},
    **{op.IDIV: "I", op.IREM: "I", op.LDIV: "J", op.LREM: "J", op.ARRAYLENGTH: "I"},
}
_SHIFT_MASKS = {op.ISHR: 31, op.IUSHR: 31, op.LSHR: 63, op.LUSHR: 63}
_TO_INTEGER = {op.F2I: ("F", "I"), op.F2L: ("F", "J"), op.D2I: ("D", "I"), op.D2L: ("D", "J")}
_BOOLEAN_ARRAY = 4
_PROLOGUE = -1


def rewrite_classes(code: ProgramBytecode, assertions: bool) -> dict[str, bytes]:
    """Rewrite the reachable methods of a program that passed the rules, and add the library
    that they need.
    """
    pools: dict[str, ConstantPoolBuilder] = defaultdict(ConstantPoolBuilder)
    methods: dict[str, list[tuple[ClassMember, MethodBody | None]]] = defaultdict(list)
    for method in code.reachable_methods:
        name = method.owner.name
        body = (
            _MethodRewriter(code, method, pools[name], assertions).build_body()
            if method.instructions
            else None
        )
        methods[name].append((method.member, body))
    class_files = {
        name: assemble_class_file(file, methods[name], pools[name]) for name, file in code.classes.items()
    }
    return {**library.get_added_exceptions(), **class_files}


class _MethodRewriter:
    """Labels are the offsets of the original code."""

    def __init__(
        self, code: ProgramBytecode, method: BytecodeMethod, pool: ConstantPoolBuilder, assertions: bool
    ) -> None:
        self._code, self._method, self._pool, self._assertions = code, method, pool, assertions
        self._slot_count = MAX_SLOT + 3

    def build_body(self) -> MethodBody:
        owner, member, instructions = self._method
        end, handlers = len(member.code), list(member.handlers)
        ends = [*(instruction.offset for instruction in instructions[1:]), end]
        fragments = [
            (i.offset, self._rewrite_instruction(i, member.code[i.offset : end_offset]))
            for i, end_offset in zip(instructions, ends, strict=True)
        ]
        if (owner.name, *member[:2]) == ENTRY:
            class_indices = (
                self._pool.add_class(initializer.owner) for initializer in self._code.initializers
            )
            fragments.insert(
                0, (_PROLOGUE, b"".join(bytes([op.NEW, *index, op.POP]) for index in class_indices))
            )
        if member.name == STATIC_INITIALIZER:
            handlers.append(ExceptionHandler(0, end, end, None))
            fragments += [(end, bytes([op.POP])), (end + 1, Jump(op.GOTO, (end + 1,)))]
        return MethodBody(fragments, handlers, self._slot_count)

    def _rewrite_instruction(self, instruction: Instruction, raw: bytes) -> bytes | Jump:
        opcode, operand = instruction.opcode, instruction.operand
        if opcode in (op.TABLESWITCH, op.LOOKUPSWITCH):
            return _rewrite_switch(instruction, raw)
        if instruction.targets:
            return Jump(opcode, instruction.targets)
        if isinstance(operand, MemberReference):
            return self._rewrite_member_access(opcode, operand, raw)
        if opcode in op.CONSTANTS and operand is not None:
            return self._rewrite_constant(operand, wide=opcode == op.LDC2_W)
        if isinstance(operand, str):
            checks = self._emit_dimension_checks(raw[3]) if opcode == op.MULTIANEWARRAY else b""
            return checks + bytes([opcode]) + self._pool.add_class(operand) + raw[3:]
        return self._rewrite_arithmetic(opcode, raw) if opcode == raw[0] else bytes([opcode])

    def _rewrite_arithmetic(self, opcode: int, raw: bytes) -> bytes:
        if opcode in _DEFERRED_OPCODES:
            return raw + self._emit_store_and_load(_DEFERRED_OPCODES[opcode])
        if opcode in _SHIFT_MASKS:
            return bytes([op.BIPUSH, _SHIFT_MASKS[opcode], op.IAND]) + raw
        if opcode not in _TO_INTEGER:
            return raw
        source, target = _TO_INTEGER[opcode]
        store, load = self._allocate_variable(source)
        ones_unless_nan = bytes([op.FCMPL if source == "F" else op.DCMPL, op.ICONST_M1, op.IXOR])
        mask = bytes([op.IAND] if target == "I" else [op.I2L, op.LAND])
        return store + load + raw + load + load + ones_unless_nan + mask

    def _rewrite_member_access(self, opcode: int, member: MemberReference, raw: bytes) -> bytes:
        if member.name == ASSERTIONS_OFF:
            return bytes(
                [op.POP if opcode == op.PUTSTATIC else op.ICONST_0 if self._assertions else op.ICONST_1]
            )
        if member.name == "desiredAssertionStatus" and member.owner not in self._code.program_classes:
            return b""
        if (
            member.name == "<init>"
            and member.owner not in self._code.program_classes
            and not library.has_exact_jbmc_model(member)
        ):
            parameters = parse_parameter_types(member.descriptor)
            return bytes(
                [*(op.POP2 if kind in ("J", "D") else op.POP for kind in reversed(parameters)), op.POP]
            )
        access = (
            bytes([opcode]) + self._pool.add_member(member, interface=opcode == op.INVOKEINTERFACE) + raw[3:]
        )
        kind = member.descriptor[0].replace("[", "L")
        return access + self._emit_store_and_load(kind) if opcode in (op.GETSTATIC, op.GETFIELD) else access

    def _rewrite_constant(self, value: str | int | float, wide: bool) -> bytes:
        if isinstance(value, str):  # only its identity is observable
            value = hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()[:24]
        return bytes([op.LDC2_W if wide else op.LDC_W]) + self._pool.add_constant(value, wide)

    def _emit_dimension_checks(self, dimensions: int) -> bytes:
        stores, loads = zip(*(self._allocate_variable("I") for _ in range(dimensions)), strict=True)
        checks = (load + bytes([op.NEWARRAY, _BOOLEAN_ARRAY, op.POP]) for load in loads)
        return b"".join([*reversed(stores), *checks, *loads])

    def _emit_store_and_load(self, kind: str) -> bytes:
        return b"".join(self._allocate_variable(kind))

    def _allocate_variable(self, kind: str) -> tuple[bytes, bytes]:
        """Return the store and load instructions of a new local variable."""
        slot, self._slot_count = self._slot_count, self._slot_count + 2
        type_index = max(op.KINDS.find(kind), 0)
        return struct.pack(">BBH", op.WIDE, op.ISTORE + type_index, slot), struct.pack(
            ">BBH", op.WIDE, op.ILOAD + type_index, slot
        )


def _rewrite_switch(instruction: Instruction, raw: bytes) -> Jump:
    table = raw[4 - instruction.offset % 4 :]
    words = struct.unpack(f">{len(table) // 4}i", table)
    keys = range(words[1], words[2] + 1) if instruction.opcode == op.TABLESWITCH else words[2::2]
    return Jump(op.LOOKUPSWITCH, instruction.targets, tuple(keys))
