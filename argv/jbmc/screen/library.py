"""The part of the JDK that a proof may use, and how each member of it is given to JBMC."""

import re
from functools import cache

from argv.java.classfile import ClassFile, MemberReference, read_classes
from argv.java.compiler import compile_program
from argv.java.primitives import PRIMITIVE_BY_QUALIFIED_BOX, PRIMITIVE_TYPE_TABLE
from argv.java.program import Program
from argv.java.resources import read_template
from argv.java.verifier import NONDET_TYPES, VERIFIER

LIBRARY = "ArgvLibrary"
OBJECT, STRING, ASSERTION_ERROR = "java.lang.Object", "java.lang.String", "java.lang.AssertionError"

BOXES = tuple(PRIMITIVE_BY_QUALIFIED_BOX)

# JBMC knows no superclass of a class that it has no model of, so these get empty ones.
_ADDED_EXCEPTIONS = {
    "java.io.IOException": "Exception",
    "java.io.EOFException": "java.io.IOException",
    "java.text.ParseException": "Exception",
    "java.util.ConcurrentModificationException": "RuntimeException",
    "java.util.EmptyStackException": "RuntimeException",
    "java.util.NoSuchElementException": "RuntimeException",
}
_MODELED_EXCEPTIONS = (
    *("", "Runtime", "Arithmetic", "ArrayIndexOutOfBounds", "ClassCast", "IllegalArgument", "IllegalState"),
    *("IndexOutOfBounds", "NegativeArraySize", "NullPointer", "NumberFormat", "StringIndexOutOfBounds"),
    "UnsupportedOperation",
)
EXCEPTIONS = (*(f"java.lang.{name}Exception" for name in _MODELED_EXCEPTIONS), *_ADDED_EXCEPTIONS)

_MODELED_OWNERS = (
    *BOXES,
    *("java.lang.Math", "java.lang.StringBuilder", "java.lang.System"),
    *("java.io.PrintStream", "java.util.Arrays", "java.util.Objects"),
)
_NO_OP_CONSTRUCTORS = {(OBJECT, "()V"), (STRING, "()V"), ("java.lang.StringBuilder", "()V")}
# A stub, used only for compilation.
CPROVER_STUB = f"""package org.cprover; public class CProver {{
  {" ".join(f"public static native {type_name} {name}();" for name, type_name in NONDET_TYPES.items())}
  public static native <T> T nondetWithoutNull(T example);
  public static native void assume(boolean condition); }}"""
_METHOD_TEMPLATE = re.compile(r"^  // ([\w ]+)\n(  static .*?^  }\n)", re.MULTILINE | re.DOTALL)


def build_library_source() -> str:
    def expand_template(match: re.Match[str]) -> str:
        boxes = {name: "Integer" if name == "int" else name.capitalize() for name in match[1].split()}
        return "".join(match[2].replace("_T_", name).replace("_B_", box) for name, box in boxes.items())

    return _METHOD_TEMPLATE.sub(expand_template, read_template(LIBRARY))


@cache
def _compile_library() -> dict[str, bytes]:
    files = {f"{LIBRARY}.java": build_library_source(), "org/cprover/CProver.java": CPROVER_STUB}
    for name, parent in _ADDED_EXCEPTIONS.items():
        package, _, simple_name = name.rpartition(".")
        files[f"{name.replace('.', '/')}.java"] = (
            f"package {package}; public class {simple_name} extends {parent} {{}}"
        )
    compiled = compile_program(Program(files))
    assert not compiled.errors, compiled.errors
    return compiled.classes


@cache
def load_library_class() -> ClassFile:
    return read_classes([_compile_library()[LIBRARY]])[LIBRARY]


def get_added_exceptions() -> dict[str, bytes]:
    return {name: _compile_library()[name] for name in _ADDED_EXCEPTIONS}


def find_model(member: MemberReference, *, static: bool) -> MemberReference | None:
    """Return the method of our library that models the JDK method or static field `member`."""
    if member.owner not in _MODELED_OWNERS:
        return None
    descriptor = member.descriptor if member.descriptor.startswith("(") else f"(){member.descriptor}"
    if not static:
        descriptor = f"(L{member.owner.replace('.', '/')};{descriptor[1:]}"
    name = f"{member.owner.rpartition('.')[2]}_{member.name}"
    return (
        MemberReference(LIBRARY, name, descriptor)
        if load_library_class().find_member(name, descriptor)
        else None
    )


def has_no_visible_effect(member: MemberReference) -> bool:
    """Return whether `member` is a constructor that stores only what a proof cannot read,
    such as a message.
    """
    if member.name != "<init>":
        return False
    return (
        member.owner in (*EXCEPTIONS, ASSERTION_ERROR)
        or (member.owner, member.descriptor) in _NO_OP_CONSTRUCTORS
    )


def has_exact_jbmc_model(member: MemberReference) -> bool:
    """Return whether `member` is one of the few whose model in JBMC is exact."""
    if member.owner == VERIFIER:
        return member.name in (*NONDET_TYPES, "assume")
    if member.owner.startswith("["):
        return member.name == "clone"
    if member.owner == "java.lang.Enum":
        return member.name in ("<init>", "ordinal")
    if member.owner not in BOXES:
        return False
    code = next(row.descriptor for row in PRIMITIVE_TYPE_TABLE if member.owner == f"java.lang.{row.box_name}")
    is_boxing = member.name == "valueOf" and member.descriptor.startswith(f"({code})")
    return is_boxing or (member.name.endswith("Value") and member.descriptor == f"(){code}")
