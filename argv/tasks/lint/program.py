"""Rules for a task's compiled program."""

from collections.abc import Iterator, Mapping

from argv.core.errors import InputError
from argv.java.allowlist import makes_system_call
from argv.java.classfile import ClassFile, MemberReference, read_classes, resolve_library_references
from argv.java.compiler import compile_program
from argv.java.verifier import PACKAGE
from argv.tasks.lint.rules import LintProblem
from argv.tasks.reader import Task

_PUBLIC_STATIC = 0x0009
_MAX_REPORTED_ERRORS = 3
_OTHER_NONDETERMINISM = (
    *("java.util.Random.<init>()V", "java.util.SplittableRandom.<init>()V", "java.lang.Math.random("),
    *("java.lang.StrictMath.random(", "java.util.concurrent.ThreadLocalRandom."),
    *("java.util.Collections.shuffle(Ljava/util/List;)", "java.lang.System.identityHashCode("),
)


def check_program(task: Task) -> list[LintProblem]:
    try:
        compiled = compile_program(task.read_program())
    except InputError as error:
        return [LintProblem("compile", str(error))]
    problems = [
        LintProblem(
            "compile", f"javac 8 -Werror: {' '.join(d.message.split())}", d.path or None, max(d.line, 1)
        )
        for d in (compiled.errors or compiled.warnings)[:_MAX_REPORTED_ERRORS]
    ]
    if compiled.errors:
        return problems
    classes = read_classes(compiled.classes.values())
    return [*problems, *_check_entry_point(classes), *dict.fromkeys(_check_library_references(classes))]


def _check_entry_point(classes: Mapping[str, ClassFile]) -> Iterator[LintProblem]:
    main = classes["Main"].find_member("main", "([Ljava/lang/String;)V") if "Main" in classes else None
    if main is None or main.access & _PUBLIC_STATIC != _PUBLIC_STATIC:
        yield LintProblem(
            "entry", "no `public static void main(String[])` in a class Main of the default package"
        )


def _check_library_references(classes: Mapping[str, ClassFile]) -> Iterator[LintProblem]:
    for targets in resolve_library_references(classes).values():
        yield from filter(None, map(_check_library_reference, targets))


def _check_library_reference(member: MemberReference) -> LintProblem | None:
    name = f"new {member.owner}" if member.name == "<init>" else f"{member.owner}.{member.name}"
    if not member.owner.startswith(("java.", "javax.", f"{PACKAGE}.")):
        return LintProblem("library", f"{member.owner} is outside java.* and javax.*")
    if makes_system_call(*member):
        return LintProblem("system-call", f"{name} makes a system call")
    if f"{member.owner}.{member.name}{member.descriptor}".startswith(_OTHER_NONDETERMINISM):
        return LintProblem("nondeterminism", f"{name} is nondeterministic, which only Verifier may be")
    return None
