"""Control flow and data flow in the bytecode of one method, as javac writes it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from argv.java import opcodes as op
from argv.java.classfile import ClassMember, ExceptionHandler, Instruction, MemberReference

# The offsets of the instructions that may have produced one word of the operand stack.
type Producers = frozenset[int]

# What a parameter or a caught exception has in place of a producer's offset.
EXTERNAL = frozenset([-1])

# The catch types that match an exception of the JVM itself. Compiled code may throw a shared instance of it.
IMPLICIT_EXCEPTION_TYPES = tuple(
    f"java.lang.{name}Exception"
    for name in (
        *("", "Runtime", "Arithmetic", "ArrayIndexOutOfBounds", "IndexOutOfBounds"),
        *("ArrayStore", "ClassCast", "NullPointer"),
    )
)

_TYPE_DESCRIPTOR = re.compile(r"\[*(?:L[^;]+;|\w)")
# Two digits for each opcode: the words that it pops and pushes. `--` marks those that depend on the operand.
_STACK_EFFECTS = " ".join(
    [
        "00 01 01 01 01 01 01 01 01 02 02 01 01 01 02 02 01 01 01 01 02",  # constants
        "01 02 01 02 01" + " --" * 20,  # loads
        "21 22 21 22 21 21 21 21",  # array loads
        "10 20 10 20 10" + " --" * 20,  # stores
        "30 40 30 40 30 30 30 30",  # array stores
        "10 20" + " --" * 7,  # pop to swap
        "21 42 " * 10 + "11 22 11 22" + " 21 32" * 3 + " 21 42" * 3 + " 00",  # arithmetic
        "12 11 12 21 21 22 11 12 12 21 22 21 11 11 11",  # conversions
        "41 21 21 41 41" + " 10" * 6 + " 20" * 8,  # comparisons
        "00 -- -- 10 10 10 20 10 20 10 00",  # goto to return
        "-- " * 9 + "01 11 11 11 10 11 11 10 10 -- -- 10 10 00",  # getstatic to goto_w
    ]
).split()
# The words that an instruction pushes, as indices into those that it pops.
_PERMUTATIONS = {
    op.DUP: (0, 0),
    op.DUP_X1: (1, 0, 1),
    op.DUP_X2: (2, 0, 1, 2),
    op.DUP2: (0, 1, 0, 1),
    op.DUP2_X1: (1, 2, 0, 1, 2),
    op.DUP2_X2: (2, 3, 0, 1, 2, 3),
    op.SWAP: (1, 0),
    op.CHECKCAST: (0,),
}
_NO_FALL_THROUGH = (op.GOTO, op.GOTO_W, op.TABLESWITCH, op.LOOKUPSWITCH, op.ATHROW, *op.RETURNS)
# Constants, variables, arithmetic and jumps. javac releases only monitors that it holds.
_NEVER_THROWING = {
    *range(op.IALOAD),
    *range(op.ISTORE, op.IASTORE),
    *range(op.POP, op.JSR),
    *(op.TABLESWITCH, op.LOOKUPSWITCH, op.IFNULL, op.IFNONNULL, op.GETSTATIC, op.PUTSTATIC, op.MONITOREXIT),
} - {op.IDIV, op.LDIV, op.IREM, op.LREM}


class _Frame(NamedTuple):
    """`variables` has the slots to which the method has stored a reference."""

    stack: tuple[Producers, ...]
    variables: dict[int, Producers]

    def merge(self, other: _Frame) -> _Frame:
        slots = self.variables.keys() | other.variables.keys()
        return _Frame(
            tuple(left | right for left, right in zip(self.stack, other.stack, strict=True)),
            {s: self.variables.get(s, EXTERNAL) | other.variables.get(s, EXTERNAL) for s in slots},
        )


def normalize_variable_access(method: ClassMember, instruction: Instruction) -> Instruction:
    """Turn the short and wide forms of a load, a store or `iinc` into the form whose operand is the slot."""
    opcode, offset = instruction.opcode, instruction.offset
    if opcode == op.WIDE:
        slot = int.from_bytes(method.code[offset + 2 : offset + 4])
        return instruction._replace(opcode=method.code[offset + 1], operand=slot)
    for first_opcode in (op.ILOAD, op.ISTORE):
        kind_index, slot = divmod(opcode - first_opcode - len(op.KINDS), 4)
        if 0 <= kind_index < len(op.KINDS):
            return instruction._replace(opcode=first_opcode + kind_index, operand=slot)
    return instruction


def parse_parameter_types(descriptor: str) -> list[str]:
    return _TYPE_DESCRIPTOR.findall(descriptor[1 : descriptor.index(")")])


class ControlFlow:
    """`instructions` maps offsets to the instructions of `method`, with variable accesses normalized."""

    def __init__(self, method: ClassMember, instructions: Sequence[Instruction]) -> None:
        self._method = method
        self.instructions = {i.offset: normalize_variable_access(method, i) for i in instructions}
        self._next_offsets = dict(pairwise(self.instructions))

    def only_rethrows(self, handler: ExceptionHandler) -> bool:
        """Whether `handler` can do nothing but compute, assign variables and throw what it caught.

        Such a handler cannot fail an assertion, throw another exception or let the program continue.
        """
        entry = self.instructions[handler.target]
        if entry.opcode != op.ASTORE:
            return False
        offsets = [self._next_offsets[entry.offset]]
        for offset in offsets:
            instruction = self.instructions[offset]
            if instruction.opcode not in _NEVER_THROWING or instruction[:2] == entry[:2]:
                return False
            successors = self._get_successors(instruction)
            loads_exception = instruction[:2] == (op.ALOAD, entry.operand)
            if not (loads_exception and self.instructions[successors[0]].opcode == op.ATHROW):
                offsets += [successor for successor in successors if successor not in offsets]
        return True

    def trace_operands(self) -> dict[int, tuple[Producers, ...]]:
        """Map the offset of each instruction to the producers of the words that it pops, deepest first.

        References are followed through variables, stack operations and casts, which therefore have no entry.
        The method must have no `invokedynamic`.
        """
        frames, pending = {0: _Frame((), {})}, [0]
        operands: dict[int, tuple[Producers, ...]] = {}
        while pending:
            instruction = self.instructions[pending.pop()]
            frame = frames[instruction.offset]
            for offset, incoming in self._get_edges(instruction, frame, operands):
                merged = frames[offset].merge(incoming) if offset in frames else incoming
                if merged != frames.get(offset):
                    frames[offset] = merged
                    pending.append(offset)
        return operands

    def _get_edges(
        self, instruction: Instruction, frame: _Frame, operands: dict[int, tuple[Producers, ...]]
    ) -> Iterator[tuple[int, _Frame]]:
        result = self._execute(instruction, frame, operands)
        yield from ((successor, result) for successor in self._get_successors(instruction))
        for handler in self._method.handlers:
            if handler.start <= instruction.offset < handler.end:
                yield handler.target, _Frame((EXTERNAL,), frame.variables)

    def _execute(
        self, instruction: Instruction, frame: _Frame, operands: dict[int, tuple[Producers, ...]]
    ) -> _Frame:
        (opcode, slot, offset, _), (stack, variables) = instruction, frame
        if opcode == op.ALOAD and isinstance(slot, int):
            return _Frame((*stack, variables.get(slot, EXTERNAL)), variables)
        if opcode == op.ASTORE and isinstance(slot, int):
            return _Frame(stack[:-1], variables | {slot: stack[-1]})
        if permutation := _PERMUTATIONS.get(opcode):
            base = len(stack) - max(permutation) - 1
            return _Frame((*stack[:base], *(stack[base + index] for index in permutation)), variables)
        pop_count, push_count = self._get_stack_effect(instruction)
        base = len(stack) - pop_count
        operands[offset] = stack[base:]
        return _Frame((*stack[:base], *[frozenset([offset])] * push_count), variables)

    def _get_stack_effect(self, instruction: Instruction) -> tuple[int, int]:
        opcode, member = instruction.opcode, instruction.operand
        if opcode == op.MULTIANEWARRAY:
            return self._method.code[instruction.offset + 3], 1
        if not isinstance(member, MemberReference):
            return int(_STACK_EFFECTS[opcode][0]), int(_STACK_EFFECTS[opcode][1])
        receiver_size = int(opcode not in (op.GETSTATIC, op.PUTSTATIC, op.INVOKESTATIC))
        value_size = _count_words(member.descriptor.rpartition(")")[2])
        if opcode in (op.PUTSTATIC, op.PUTFIELD):
            return receiver_size + value_size, 0
        parameter_types = parse_parameter_types(member.descriptor) if opcode in op.INVOKES else []
        return receiver_size + sum(map(_count_words, parameter_types)), value_size

    def _get_successors(self, instruction: Instruction) -> tuple[int, ...]:
        if instruction.opcode in _NO_FALL_THROUGH:
            return instruction.targets
        return (self._next_offsets[instruction.offset], *instruction.targets)


def _count_words(type_descriptor: str) -> int:
    return {"V": 0, "J": 2, "D": 2}.get(type_descriptor, 1)
