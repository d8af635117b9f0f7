"""A program's bytecode and its reachable methods."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from argv.java import opcodes as op
from argv.java.classfile import (
    ACC_ABSTRACT,
    ClassFile,
    ClassMember,
    Instruction,
    MemberReference,
    find_declarations,
    read_classes,
)
from argv.jbmc.screen import library

ENTRY = MemberReference("Main", "main", "([Ljava/lang/String;)V")
STATIC_INITIALIZER = "<clinit>"
ASSERTIONS_OFF = "$assertionsDisabled"

_ASSERTION_STATUS = MemberReference("java.lang.Class", "desiredAssertionStatus", "()Z")
_FLAG_INITIALIZER_LENGTH = 7  # ldc, invokevirtual, ifne, iconst_1, goto, iconst_0, putstatic
_GET_CLASS = MemberReference(library.OBJECT, "getClass", "()Ljava/lang/Class;")
_NULL_CHECK = MemberReference("java.util.Objects", "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;")
_DIVISIONS = {
    op.FDIV: MemberReference(library.LIBRARY, "divide", "(FF)F"),
    op.DDIV: MemberReference(library.LIBRARY, "divide", "(DD)D"),
}


class BytecodeMethod(NamedTuple):
    """In `instructions`, members are named after the library class that has them, or after our model."""

    owner: ClassFile
    member: ClassMember
    instructions: tuple[Instruction, ...]

    def find_references(self, *opcodes: int) -> Iterator[MemberReference]:
        operands = (i.operand for i in self.instructions if not opcodes or i.opcode in opcodes)
        return (operand for operand in operands if isinstance(operand, MemberReference))


class ProgramBytecode:
    def __init__(self, classes: Mapping[str, bytes]) -> None:
        self.class_bytes = classes
        self.program_classes = read_classes(code for _, code in sorted(classes.items()))
        self.classes = {**self.program_classes, library.LIBRARY: library.load_library_class()}
        self._methods: dict[MemberReference, BytecodeMethod] = {}

    @cached_property
    def initializers(self) -> list[MemberReference]:
        return [
            MemberReference(name, STATIC_INITIALIZER, "()V")
            for name, f in self.program_classes.items()
            if f.find_member(STATIC_INITIALIZER, "()V")
        ]

    @cached_property
    def reachable_methods(self) -> list[BytecodeMethod]:
        return self.find_reachable_methods([ENTRY, *self.initializers])

    def find_reachable_methods(self, roots: Iterable[MemberReference]) -> list[BytecodeMethod]:
        """Return the methods `roots` and all methods that they may call."""
        visited = dict.fromkeys(root for root in roots if self._is_declared(root))
        pending = list(visited)
        for caller in pending:
            for callee in self._load_method(caller).find_references(*op.INVOKES):
                new_targets = [target for target in self._find_call_targets(callee) if target not in visited]
                visited |= dict.fromkeys(new_targets)
                pending += new_targets
        return [self._load_method(reference) for reference in visited]

    def get_supertypes(self, name: str) -> list[str]:
        """Return the class `name` and all its supertypes, up to and including the first library types."""
        parents = self.program_classes[name].supertypes if name in self.program_classes else []
        return [name, *(ancestor for parent in parents for ancestor in self.get_supertypes(parent))]

    def _is_declared(self, member: MemberReference) -> bool:
        return member.owner in self.classes and bool(self.classes[member.owner].find_member(*member[1:]))

    def _find_call_targets(self, callee: MemberReference) -> list[MemberReference]:
        """Return all methods with the name and descriptor of `callee`; for a
        constructor, only its class's.
        """
        owners = (
            [callee.owner]
            if callee.name == "<init>" or callee.owner == library.LIBRARY
            else self.program_classes
        )
        targets = (callee._replace(owner=owner) for owner in owners) if callee.owner in self.classes else ()
        return [target for target in targets if self._is_declared(target)]

    def _load_method(self, reference: MemberReference) -> BytecodeMethod:
        if reference not in self._methods:
            owner = self.classes[reference.owner]
            member = owner.find_member(*reference[1:])
            assert member
            instructions = list(owner.decode_instructions(member))
            if owner.name != library.LIBRARY:
                instructions = list(_substitute_instructions(instructions))
            self._methods[reference] = BytecodeMethod(
                owner, member, tuple(map(self._resolve_instruction, instructions))
            )
        return self._methods[reference]

    def _resolve_instruction(self, instruction: Instruction) -> Instruction:
        member = instruction.operand
        if not isinstance(member, MemberReference) or member.owner.startswith("["):
            return instruction
        if member.owner in self.program_classes:
            member = member._replace(owner=self._find_declaring_class(member, instruction.opcode))
        if instruction.opcode in (op.GETSTATIC, op.INVOKESTATIC, op.INVOKEVIRTUAL):
            model = library.find_model(member, static=instruction.opcode != op.INVOKEVIRTUAL)
            if model:
                return instruction._replace(opcode=op.INVOKESTATIC, operand=model)
        return instruction._replace(operand=member)

    def _find_declaring_class(self, member: MemberReference, opcode: int) -> str:
        """Return `member.owner` if the program declares the member, or else the library class that does."""

        def find_inherited(name: str) -> list[ClassMember]:
            return [m for _, m in find_declarations(self.program_classes, self.get_supertypes(name), member)]

        if not find_inherited(member.owner):
            return next(
                name for name in self.get_supertypes(member.owner) if name not in self.program_classes
            )
        concrete = (name for name, file in self.program_classes.items() if not file.access & ACC_ABSTRACT)
        subclasses = [name for name in concrete if member.owner in self.get_supertypes(name)]
        if opcode == op.INVOKESPECIAL:  # a `super` call bypasses the overrides in subclasses
            subclasses.append(member.owner)
        is_implemented = all(
            any(not d.access & ACC_ABSTRACT for d in find_inherited(subclass)) for subclass in subclasses
        )
        return member.owner if is_implemented else library.OBJECT


def _initializes_assertion_flag(code: list[Instruction]) -> bool:
    """Return whether `code` is javac's `$assertionsDisabled = !Outer.class.desiredAssertionStatus()`."""
    if len(code) < _FLAG_INITIALIZER_LENGTH or code[1].operand != _ASSERTION_STATUS:
        return False
    flag = code[-1].operand
    return (
        code[-1].opcode == op.PUTSTATIC and isinstance(flag, MemberReference) and flag.name == ASSERTIONS_OFF
    )


def _substitute_instructions(instructions: list[Instruction]) -> Iterator[Instruction]:
    """javac uses reflection to ask whether assertions are on, and `getClass()` to check for null.

    Floating-point division, which JBMC rounds wrongly, becomes a call too.
    """
    following = [*instructions[1:], None]
    for index, (instruction, next_instruction) in enumerate(zip(instructions, following, strict=False)):
        if _initializes_assertion_flag(instructions[index : index + _FLAG_INITIALIZER_LENGTH]):
            yield instruction._replace(opcode=op.ICONST_1, operand=None)
        elif instruction.operand == _GET_CLASS and next_instruction and next_instruction.opcode == op.POP:
            yield instruction._replace(opcode=op.INVOKESTATIC, operand=_NULL_CHECK)
        elif instruction.opcode in _DIVISIONS:
            yield instruction._replace(opcode=op.INVOKESTATIC, operand=_DIVISIONS[instruction.opcode])
        else:
            yield instruction
