"""Whether every call in a program, `Main.main` aside, depends on its arguments alone.

That holds if no static state changes once its class is initialised, only `main` sees `Verifier`, no error can
be caught, and the JDK is used only where equal arguments give equal results. What is not shown is refused.
All of it is decided on bytecode.
"""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from itertools import pairwise
from typing import NamedTuple

from argv.java import opcodes as op
from argv.java.allowlist import is_allowed
from argv.java.classfile import (
    ACC_FINAL,
    ACC_NATIVE,
    ACC_STATIC,
    ACC_SYNTHETIC,
    ClassFile,
    ClassMember,
    ExceptionHandler,
    Instruction,
    MemberReference,
    resolve_library_references,
)
from argv.java.control_flow import IMPLICIT_EXCEPTION_TYPES, ControlFlow, Producers
from argv.java.primitives import PRIMITIVE_BY_QUALIFIED_BOX
from argv.java.verifier import VERIFIER

_MAIN = MemberReference("Main", "main", "([Ljava/lang/String;)V")


def _qualify_names(package: str, names: str) -> tuple[str, ...]:
    return tuple(f"{package}.{name}" for name in names.split())


_VALUE_CLASSES = (
    "java.lang.String",
    *PRIMITIVE_BY_QUALIFIED_BOX,
    *_qualify_names("java.math", "BigInteger BigDecimal RoundingMode MathContext"),
)
_TEXT_CLASSES = _qualify_names("java.lang", "StringBuilder StringBuffer CharSequence")
# None of these is ordered by hash. `toString` and `hashCode` would call those of the elements.
_CONTAINERS = _qualify_names(
    "java.util",
    "Collection List ArrayList LinkedList Stack Queue Deque ArrayDeque Iterator ListIterator BitSet "
    "Set TreeSet Map Map$Entry TreeMap",
)
_INTERFACES = (
    *_qualify_names("java.lang", "Comparable Cloneable Iterable"),
    *("java.io.Serializable", "java.util.Comparator", "java.util.Iterator"),
)
_ALLOWED_MEMBER_PATTERNS = {
    "java.lang.Object": "<init> equals clone getClass",
    "java.lang.Enum": "<init> equals name ordinal compareTo valueOf",
    "java.lang.Class": "desiredAssertionStatus",
    "java.lang.Comparable": "compareTo",
    "java.lang.Iterable": "iterator",
    "java.lang.Number": "*Value",
    "java.lang.System": "arraycopy",
    "java.lang.StrictMath": "*",
    # The others are loosely specified, so two calls need not agree.
    "java.lang.Math": "abs min max floor* ceil round rint sqrt signum *Exact to* ulp next* scalb getExponent",
    "java.util.Comparator": "compare",
    "java.util.Objects": "equals requireNonNull isNull nonNull",
    "java.util.Arrays": "equals fill sort binarySearch copyOf* asList",
}


def find_impurity(classes: Mapping[str, ClassFile]) -> str | None:
    """The first reason to doubt it, or None."""
    checks = (
        _check_classes(classes),
        _check_bytecode(classes),
        _check_handlers(classes),
        _check_static_state(classes),
    )
    return next((reason for check in checks for reason in check), None)


def is_deterministic(member: MemberReference) -> bool:
    """Return whether this JDK member gives equal results for equal arguments, ignoring identity."""
    owner, name, descriptor = member
    if not is_allowed(*member) or "Raw" in name:
        return False
    if _is_exception(owner):
        return name == "<init>"
    takes_objects = "Ljava/lang/Object;" in descriptor.partition(")")[0]
    if owner in _VALUE_CLASSES or owner in _TEXT_CLASSES:
        return name in ("equals", "compareTo") or not takes_objects
    if owner == "java.util.Arrays" and name in ("toString", "hashCode"):
        return not takes_objects
    if owner in _CONTAINERS:
        return name not in ("toString", "hashCode")
    return any(fnmatchcase(name, pattern) for pattern in _ALLOWED_MEMBER_PATTERNS.get(owner, "").split())


def _is_exception(name: str) -> bool:
    return re.fullmatch(r"java\.\w+\.\w*Exception", name) is not None


def _check_classes(classes: Mapping[str, ClassFile]) -> Iterator[str]:
    for name, file in classes.items():
        for parent in file.supertypes:
            is_known = parent in classes or parent in ("java.lang.Object", "java.lang.Enum", *_INTERFACES)
            if not (is_known or _is_exception(parent)):
                yield f"{name} inherits from {parent}"
        if any(method.name == "finalize" or method.access & ACC_NATIVE for method in file.methods):
            yield f"{name} has a finalizer or a native method"
        if file.superclass == "java.lang.Enum" and not _is_immutable(f"L{name};", classes):
            yield f"the constants of {name} may change"


def _check_bytecode(classes: Mapping[str, ClassFile]) -> Iterator[str]:
    library, assertion_errors = resolve_library_references(classes), 0
    for owner, file in classes.items():
        for method, instruction in (
            (m, instruction) for m in file.methods for instruction in file.decode_instructions(m)
        ):
            opcode, operand = instruction.opcode, instruction.operand
            if opcode == op.INVOKEDYNAMIC:
                yield f"{owner}.{method.name} has a lambda"
            if not isinstance(operand, MemberReference):
                continue
            if operand.owner == "java.lang.AssertionError" and operand.name == "<init>":
                assertion_errors += 1
            elif operand[1:] == _MAIN[1:] or (
                opcode == op.PUTSTATIC and not _is_field_initialization(file, method, operand)
            ):
                yield (
                    f"{owner}.{method.name} {'writes' if opcode == op.PUTSTATIC else 'calls'} {operand.name}"
                )
            elif (
                operand.owner == VERIFIER and (owner, *method[:2]) == _MAIN and operand.name != "nondetObject"
            ):
                continue
            elif not all(map(is_deterministic, library.get(operand, ()))):
                yield f"{owner}.{method.name} uses {operand.owner}.{operand.name}"
    if assertion_errors > 1:
        yield "more than one place can throw an AssertionError"


def _is_field_initialization(file: ClassFile, method: ClassMember, target: MemberReference) -> bool:
    return (
        method.name == "<clinit>" and target.owner == file.name and file.find_member(*target[1:]) is not None
    )


def _check_handlers(classes: Mapping[str, ClassFile]) -> Iterator[str]:
    """Running out of stack or memory is not repeatable, so no such error may be survived."""
    for owner, file in classes.items():
        for method in (method for method in file.methods if method.handlers):
            flow = ControlFlow(method, list(file.decode_instructions(method)))
            for handler in method.handlers:
                if handler.catch_type is None:
                    is_safe = flow.only_rethrows(handler)
                else:  # javac's tables for a switch on an enum catch NoSuchFieldError, which cannot occur
                    is_known = handler.catch_type in (*classes, "java.lang.NoSuchFieldError")
                    is_safe = is_known or handler.catch_type.endswith("Exception")
                if not is_safe:
                    yield f"{owner}.{method.name} may catch an error"
                if handler.catch_type in IMPLICIT_EXCEPTION_TYPES and _keeps_exception(
                    file, method, flow, handler
                ):
                    yield f"{owner}.{method.name} keeps an exception that the JIT compiler may share"


def _keeps_exception(
    file: ClassFile, method: ClassMember, flow: ControlFlow, handler: ExceptionHandler
) -> bool:
    """Return whether `handler` does more with its parameter than throw it or make it a cause."""
    slot = flow.instructions[handler.target].operand
    scope_ends = [
        v.end for v in file.read_local_variables(method) if v.slot == slot and v.end > handler.target
    ]
    for load, use in pairwise(flow.instructions.values()):
        if load[:2] == (op.ALOAD, slot) and handler.target < load.offset < min(scope_ends, default=0):
            is_cause = isinstance(use.operand, MemberReference) and _is_exception(use.operand.owner)
            if not (is_cause or use.opcode == op.ATHROW):
                return True
    return False


def _is_immutable(descriptor: str, classes: Mapping[str, ClassFile], assumed: tuple[str, ...] = ()) -> bool:
    name = descriptor[1:-1].replace("/", ".")
    if len(descriptor) == 1 or (descriptor[0] == "L" and (name in _VALUE_CLASSES or name in assumed)):
        return True
    if descriptor[0] != "L" or name not in classes:
        return False
    hierarchy = [name]
    for class_name in hierarchy:
        subclasses = [other for other, file in classes.items() if class_name in file.supertypes]
        hierarchy += [
            c
            for c in (classes[class_name].superclass or "", *subclasses)
            if c in classes and c not in hierarchy
        ]
    if any(_is_exception(classes[related_class].superclass or "") for related_class in hierarchy):
        return False
    instance_fields = (
        f for related_class in hierarchy for f in classes[related_class].fields if not f.access & ACC_STATIC
    )
    return all(
        f.access & ACC_FINAL and _is_immutable(f.descriptor, classes, (*assumed, *hierarchy))
        for f in instance_fields
    )


class _StaticArray(NamedTuple):
    """The array in `field`, or one of its rows, as the instruction at `offset` pushes it."""

    offset: int
    field: MemberReference
    dimension_count: int


def _check_static_state(classes: Mapping[str, ClassFile]) -> Iterator[str]:
    """A static field that holds something mutable must be an array that only its class initializer writes."""
    accessors = _find_accessors(classes)
    for owner, file in classes.items():
        for method in (
            m for m in file.methods if MemberReference(owner, m.name, m.descriptor) not in accessors
        ):
            exposed_fields, arrays = [], []
            for opcode, operand, offset, _ in file.decode_instructions(method):
                if isinstance(operand, MemberReference) and (opcode == op.GETSTATIC or operand in accessors):
                    field = accessors.get(operand, operand)
                    if field.owner in classes and not _is_immutable(field.descriptor.lstrip("["), classes):
                        exposed_fields.append(field)
                    elif dimension_count := field.descriptor.count("["):
                        arrays.append(_StaticArray(offset, field, dimension_count))
            exposed_fields += _find_exposed_arrays(file, method, arrays) if arrays else ()
            for field in exposed_fields:
                yield f"{owner}.{method.name} may change or share {field.owner}.{field.name}"


def _find_accessors(classes: Mapping[str, ClassFile]) -> dict[MemberReference, MemberReference]:
    """Map each synthetic method by which a nested class reads a private static field to that field."""
    accessors = {}
    for owner, file in classes.items():
        for method in (m for m in file.methods if m.access & ACC_SYNTHETIC and m.access & ACC_STATIC):
            match [instruction[:2] for instruction in file.decode_instructions(method)]:
                case [(op.GETSTATIC, MemberReference() as field), (op.ARETURN, _)]:
                    accessors[MemberReference(owner, method.name, method.descriptor)] = field
    return accessors


def _find_exposed_arrays(
    file: ClassFile, method: ClassMember, arrays: list[_StaticArray]
) -> Iterator[MemberReference]:
    """Yield the fields of the `arrays` that `method` may modify or pass on."""
    flow = ControlFlow(method, list(file.decode_instructions(method)))
    uses = _index_uses(flow.trace_operands())
    pending = list(arrays)
    for producer, field, dimension_count in pending:
        for offset, operand_index in uses.get(producer, ()):
            use = flow.instructions[offset]
            if use.opcode == op.AALOAD:
                row = _StaticArray(offset, field, dimension_count - 1)
                if row.dimension_count and row not in pending:
                    pending.append(row)
            elif use.opcode in op.ARRAY_STORES:
                if operand_index != 0 or not _is_field_initialization(file, method, field):
                    yield field
            elif not _is_read_only(use, dimension_count):
                yield field


def _index_uses(operands: Mapping[int, tuple[Producers, ...]]) -> dict[int, list[tuple[int, int]]]:
    """Map each producer to the offset and the operand index of each instruction that pops its value."""
    uses: dict[int, list[tuple[int, int]]] = {}
    for offset, words in operands.items():
        for operand_index, producers in enumerate(words):
            for producer in producers:
                uses.setdefault(producer, []).append((offset, operand_index))
    return uses


def _is_read_only(use: Instruction, dimension_count: int) -> bool:
    if isinstance(use.operand, MemberReference):  # the clone of an array of arrays shares its rows
        return use.operand.owner.startswith("[") and use.operand.name == "clone" and dimension_count == 1
    return use.opcode in (*op.ARRAY_LOADS, op.ARRAYLENGTH, op.IFNULL, op.IFNONNULL, op.POP)
