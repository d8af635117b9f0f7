"""Rules that a program must satisfy for JBMC's success to be a proof. Anything not listed is rejected."""

import re
from collections.abc import Iterable, Iterator

from argv.java import opcodes as op
from argv.java.classfile import (
    ACC_ABSTRACT,
    ACC_INTERFACE,
    ACC_NATIVE,
    ACC_STATIC,
    ACC_SYNTHETIC,
    Instruction,
    MemberReference,
)
from argv.java.control_flow import IMPLICIT_EXCEPTION_TYPES, ControlFlow
from argv.java.verifier import VERIFIER
from argv.jbmc.invocation import ENTRY as ENTRY_CLASS
from argv.jbmc.screen import library
from argv.jbmc.screen.library import ASSERTION_ERROR, BOXES, EXCEPTIONS, LIBRARY, OBJECT, STRING
from argv.jbmc.screen.reachability import ASSERTIONS_OFF, ENTRY, BytecodeMethod, ProgramBytecode

MAX_METHOD_BYTES = 12_000
MAX_SLOT = 254

_REJECTED_OPCODES = {
    **dict.fromkeys((op.FREM, op.DREM), "the remainder of floating-point numbers"),
    **dict.fromkeys((op.MONITORENTER, op.MONITOREXIT), "a synchronized block"),
    **dict.fromkeys((op.JSR, op.RET, op.GOTO_W, op.JSR_W), "a far jump"),
    op.INVOKEDYNAMIC: "a lambda or a method reference",
}
# The JVM and the JDK call these implicitly; JBMC does not.
_HOOKS = ("finalize", "fillInStackTrace", "initCause")
_TEXT_HOOKS = ("toString", "hashCode", "getMessage", "getLocalizedMessage")
# javac's tables for a switch on an enum catch this error, which cannot occur in one compilation.
_CATCHABLE = (None, *EXCEPTIONS, "java.lang.NoSuchFieldError")
_ARRAY_TYPE = re.compile(rb"\[L([^;<\x00]+)[;<]")


def find_rule_violations(code: ProgramBytecode) -> Iterator[str]:
    yield from _check_classes(code)
    for method in code.reachable_methods:
        if method.owner.name != LIBRARY:
            method_name = f"{method.owner.name}.{method.member.name}"
            yield from (f"{method_name} uses {violation}" for violation in _check_method(code, method))
    yield from _check_interface_dispatch(code)
    yield from _check_initializers(code)
    yield from _check_reference_identity(code)
    yield from _check_array_stores(code)


def _check_classes(code: ProgramBytecode) -> Iterator[str]:
    main = (
        code.program_classes[ENTRY.owner].find_member(*ENTRY[1:])
        if ENTRY.owner in code.program_classes
        else None
    )
    if main is None or not main.access & ACC_STATIC:
        yield "there is no Main.main"
    if len({name.rpartition(".")[0] for name in code.program_classes}) > 1:
        yield "it has several packages"
    for name, file in code.program_classes.items():
        if name in (LIBRARY, ENTRY_CLASS):
            yield f"the name {name} is taken"
        if file.superclass not in (*code.program_classes, OBJECT, "java.lang.Enum", *EXCEPTIONS):
            yield f"{name} extends {file.superclass}"
        yield from (f"{name} defines {method.name}" for method in file.methods if method.name in _HOOKS)
        for field in file.fields:
            if ASSERTIONS_OFF in field.name and not field.access & ACC_SYNTHETIC:
                yield f"{name} defines {field.name}"


def _check_method(code: ProgramBytecode, method: BytecodeMethod) -> Iterator[str]:
    member = method.member
    if member.access & ACC_NATIVE:
        yield "native code"
    if method.owner.access & ACC_INTERFACE and not member.access & (ACC_ABSTRACT | ACC_STATIC):
        yield "a default method"
    if len(member.code) > MAX_METHOD_BYTES:
        yield "too much code"
    yield from (
        f"a catch of {h.catch_type}"
        for h in member.handlers
        if h.catch_type not in (*_CATCHABLE, *code.program_classes)
    )
    for previous_instruction, instruction, next_instruction in zip(
        (None, *method.instructions), method.instructions, (*method.instructions[1:], None), strict=False
    ):
        if (
            instruction.opcode == op.WIDE
            and int.from_bytes(member.code[instruction.offset + 2 :][:2]) > MAX_SLOT
        ):
            yield "too many variables"
        if violation := _check_instruction(code, previous_instruction, instruction, next_instruction):
            yield violation
    yield from _check_finally_blocks(method)


def _check_finally_blocks(method: BytecodeMethod) -> Iterator[str]:
    """JBMC never throws OutOfMemoryError or StackOverflowError, so nothing may depend on them."""
    handlers = [handler for handler in method.member.handlers if handler.catch_type is None]
    if handlers and not all(map(ControlFlow(method.member, method.instructions).only_rethrows, handlers)):
        yield "a finally block that can observe an OutOfMemoryError or a StackOverflowError"


def _check_instruction(
    code: ProgramBytecode,
    previous_instruction: Instruction | None,
    instruction: Instruction,
    next_instruction: Instruction | None,
) -> str | None:
    opcode, operand = instruction.opcode, instruction.operand
    if isinstance(operand, MemberReference):
        return _check_reference(code, previous_instruction, operand, next_instruction)
    if not isinstance(operand, str):
        return _REJECTED_OPCODES.get(opcode)
    if opcode in op.CONSTANTS:  # a class literal reads like a string
        return (
            "a class literal"
            if operand in code.program_classes or re.match(r"\[+(L.*;|[A-Z])$|\w+(\.[\w$]+){2,}$", operand)
            else None
        )
    if opcode in (op.CHECKCAST, op.INSTANCEOF):
        is_clone_cast = (
            opcode == op.CHECKCAST
            and previous_instruction
            and previous_instruction.operand
            == MemberReference(operand, "clone", f"()L{OBJECT};".replace(".", "/"))
        )
        is_known_type = operand in (*code.program_classes, OBJECT, STRING, *BOXES, *EXCEPTIONS)
        return None if is_known_type or is_clone_cast else f"a test for the type {operand}"
    return None


def _check_reference(
    code: ProgramBytecode,
    previous_instruction: Instruction | None,
    member: MemberReference,
    next_instruction: Instruction | None,
) -> str | None:
    if (
        member.name == "desiredAssertionStatus"
        and previous_instruction
        and previous_instruction.opcode == op.ICONST_1
    ):
        return None
    if member.owner == ASSERTION_ERROR and not (next_instruction and next_instruction.opcode == op.ATHROW):
        return "an AssertionError that it does not throw at once"
    if _is_object_to_string_call(member) and any(
        m.name in _TEXT_HOOKS for f in code.program_classes.values() for m in f.methods
    ):
        return "the text of an object, which may run code of its own"
    if (
        member.owner in code.classes
        or library.has_no_visible_effect(member)
        or library.has_exact_jbmc_model(member)
    ):
        return None
    return f"{member.owner}.{member.name}"


def _is_object_to_string_call(member: MemberReference) -> bool:
    converts_to_string = member.name.startswith(
        ("StringBuilder_", "PrintStream_")
    ) or library.has_no_visible_effect(member)
    return converts_to_string and bool(re.search("Ljava/lang/(Object|Throwable);", member.descriptor))


def _check_interface_dispatch(code: ProgramBytecode) -> Iterator[str]:
    """Reject a class that implements a method of one of its interfaces by inheritance.

    JBMC follows the hierarchy down from the interface, so it misses the method of the superclass.
    """
    classes = code.program_classes
    callees = {
        callee[1:] for method in code.reachable_methods for callee in method.find_references(*op.INVOKES)
    }

    def find_called_methods(class_names: Iterable[str]) -> set[tuple[str, str]]:
        return callees & {
            method[:2] for name in class_names if name in classes for method in classes[name].methods
        }

    for name, file in classes.items():
        interfaces = (
            s for parent in file.supertypes if parent != file.superclass for s in code.get_supertypes(parent)
        )
        inherited = find_called_methods(code.get_supertypes(file.superclass or OBJECT)) - find_called_methods(
            [name]
        )
        for method_name, _ in sorted(inherited & find_called_methods(interfaces)):
            yield f"{name} inherits {method_name}, a method of its interface, from a superclass"


def _check_initializers(code: ProgramBytecode) -> Iterator[str]:
    """Require that initializer order is irrelevant: JBMC's order differs from the JVM's."""
    for initializer in code.initializers:
        is_switch_table = code.program_classes[initializer.owner].access & ACC_SYNTHETIC
        for method in code.find_reachable_methods([initializer]):
            if any(callee.owner == VERIFIER for callee in method.find_references(*op.INVOKES)):
                yield f"the static initialiser of {initializer.owner} calls Verifier"
            for field in method.find_references(op.GETSTATIC, op.PUTSTATIC):
                is_own = field.owner == initializer.owner and code.program_classes[field.owner].find_member(
                    *field[1:]
                )
                # The flag of a class is still unset while its supertypes are initialized.
                is_stable_flag = field.name == ASSERTIONS_OFF and not any(
                    other.owner in code.get_supertypes(field.owner)[1:] for other in code.initializers
                )
                if not (is_own or is_switch_table or is_stable_flag):
                    yield f"the static initialiser of {initializer.owner} uses {field.owner}.{field.name}"


def _check_reference_identity(code: ProgramBytecode) -> Iterator[str]:
    """Reject reference comparisons with boxes and streams that the JVM shares but the models allocate."""
    program_methods = [method for method in code.reachable_methods if method.owner.name != LIBRARY]
    compares_references = any(
        i.opcode in (op.IF_ACMPEQ, op.IF_ACMPNE) for method in program_methods for i in method.instructions
    )
    callees = (member for method in program_methods for member in method.find_references(*op.INVOKES))
    shared_object_factories = (
        m
        for m in callees
        if m.owner in BOXES or m.name.startswith(("System_out", "System_err")) or m.name == "nondetString"
    )
    if compares_references and (factory := next(shared_object_factories, None)):
        yield f"it compares references, and the identity of what {factory.name} gives is not modelled"
    handlers = (handler for method in program_methods for handler in method.member.handlers)
    if compares_references and any(handler.catch_type in IMPLICIT_EXCEPTION_TYPES for handler in handlers):
        yield "it compares references, and catches exceptions that the JIT compiler may share"


def _check_array_stores(code: ProgramBytecode) -> Iterator[str]:
    """Reject covariant uses of arrays, because JBMC never throws ArrayStoreException."""
    instructions = [instruction for method in code.reachable_methods for instruction in method.instructions]
    if not any(instruction.opcode == op.AASTORE for instruction in instructions):
        return
    declared_element_types = {
        name.decode(errors="replace").replace("/", ".")
        for data in code.class_bytes.values()
        for name in _ARRAY_TYPE.findall(data)
    }
    allocated_types = {str(i.operand) for i in instructions if i.opcode in (op.ANEWARRAY, op.MULTIANEWARRAY)}
    for element in sorted(allocated_types):
        base = element.lstrip("[").removeprefix("L").removesuffix(";") if element.startswith("[") else element
        supertypes = (
            name
            for name in sorted(declared_element_types)
            if name in code.get_supertypes(base) or name not in (*code.program_classes, STRING, *BOXES)
        )
        if supertype := next((name for name in supertypes if name != element), None):
            yield f"it stores into arrays, and one of {base} may be seen as one of {supertype}"
