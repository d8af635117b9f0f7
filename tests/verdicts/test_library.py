import pytest

from argv.java.allowlist import is_allowed, makes_system_call
from argv.java.classfile import MemberReference, read_classes, resolve_library_references
from argv.java.compiler import compile_program
from argv.java.program import Program


@pytest.mark.parametrize(
    ("member", "allowed"),
    [
        (("java.util.Map$Entry", "getKey"), True),
        (("java.util.List", "parallelStream"), False),
        (("java.lang.String", "<init>", "([C)V"), True),
        (("java.lang.String", "<init>", "([B)V"), False),
        (("java.lang.String", "getBytes"), True),
        (("java.lang.String", "getBytes", "()[B"), False),
        (("java.lang.Integer", "getInteger"), False),
        (("java.io.IOException", "getMessage"), True),
        (("java.util.regex.PatternSyntaxException", "getStackTrace"), False),
        (("java.time.LocalDate", "plusDays"), True),
        (("java.time.LocalDate", "now"), False),
        (("java.util.IdentityHashMap", "get"), False),
    ],
)
def test_allow_list_matches_class_member_and_overload(member, allowed):
    assert is_allowed(*member) == allowed


def test_disallowed_member_is_not_always_a_system_call():
    assert makes_system_call("java.io.FileReader", "<init>")
    assert makes_system_call("java.util.Date", "<init>", "()V")
    assert not makes_system_call("java.util.Date", "<init>", "(J)V")
    assert not makes_system_call("java.io.PrintStream", "println")
    assert not makes_system_call("java.io.FileNotFoundException", "<init>")


def compile_class_files(text):
    return read_classes(compile_program(Program.of(text)).classes.values())


def test_library_member_resolves_through_subclasses_and_interfaces():
    references = resolve_library_references(
        compile_class_files("""public class Main extends java.util.Random implements Dice {
            static void f(Main m, Dice d, Half h, int[] a) { m.nextLong(); d.nextInt(); h.own(); a.clone(); }
            public void own() { } }
            interface Dice { int nextInt(); void own(); } abstract class Half implements Dice { }""")
    )
    member_names = {
        f"{ref.owner}.{ref.name}" for refs in references.values() for ref in refs if ref.name != "<init>"
    }
    assert member_names == {"java.util.Random.nextLong", "java.util.Random.nextInt", "java.lang.Object.clone"}


def test_instructions_have_operands_jumps_and_handlers():
    main = compile_class_files("""public class Main { static Object f(int x) {
        try { switch (x) { case 1: case 2: case 3: return "\\0\\ud83d\\ude00"; case 4: x += 999; }
              switch (x) { case -70000: return 5e300; } } catch (Error e) { } return -300; } }""")["Main"]
    method = main.find_member("f", "(I)Ljava/lang/Object;")
    code = list(main.decode_instructions(method))
    box = MemberReference("java.lang.Double", "valueOf", "(D)Ljava/lang/Double;")
    assert {"\0😀", 5e300, -300, box} <= {instruction.operand for instruction in code}
    assert [len(instruction.targets) for instruction in code if len(instruction.targets) > 1] == [5, 2]
    assert {target for step in code for target in step.targets} <= {step.offset for step in code}
    assert {handler.catch_type for handler in method.handlers} == {"java.lang.Error"}
