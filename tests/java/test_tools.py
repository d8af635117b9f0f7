import pytest

from argv.core.errors import SetupError
from argv.java.compiler import compile_program
from argv.java.formatter import FormatError, find_first_misformatted_line, format_java
from argv.java.program import Program
from argv.java.service import JavaError, JavaService, JvmTimeout
from argv.java.syntax import Edit, JavaSyntaxError, apply_edits, parse
from argv.java.toolchain import ensure_jdk, find_jdk
from argv.java.validator import find_validator_problems


def wrap_in_main_class(body):
    return f"import org.sosy_lab.sv_benchmarks.Verifier;\nclass Main {{ void f(Object a) {{\n{body}\n}} }}"


@pytest.mark.parametrize("major", [8, 21])
def test_tasks_compile_against_verifier_and_java_8_alone(major):
    assert list(
        compile_program(Program.of(wrap_in_main_class("int x = Verifier.nondetInt();")), major).classes
    ) == ["Main"]
    newer = compile_program(Program.of(wrap_in_main_class('"".isBlank();')), major)
    assert newer.classes == {}
    assert [(error.path, error.line) for error in newer.errors] == [("Main.java", 3)]


def test_warnings_are_reported_separately_from_errors():
    compiled = compile_program(Program.of(wrap_in_main_class("int _ = 1;")))
    assert compiled.classes
    assert [warning.line for warning in compiled.warnings] == [3]


def test_service_recovers_from_exception_and_timeout():
    service = JavaService("compiler", "argv.compiler.Compiler", ensure_jdk(8), sandboxed=True)
    with pytest.raises(JvmTimeout):
        service.send_request("-g", timeout=0)
    with pytest.raises(JavaError, match="invalid flag"):
        service.send_request("-nonsense", "A.java", "class A {}")
    assert service.send_request("-g", "A.java", "class A {}")[:2] == [b"1", b"A"]
    service.close()


def test_configured_jdk_of_wrong_version_is_rejected(monkeypatch):
    monkeypatch.setenv("ARGV_JDK8", str(ensure_jdk(21).home))
    with pytest.raises(SetupError, match="not the home directory of a JDK 8"):
        find_jdk(8)


def test_formatted_text_is_stable_across_formatter_versions():
    text = format_java("import java.util.List; /** @author Ada */ class A { int  x ; }")
    assert text == "/* @author Ada */\nclass A {\n  int x;\n}\n"
    assert find_first_misformatted_line(text) is None


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("/** @author Ada */\nclass A {}\n", None),
        ("/**\n * @author Ada\n */\nclass A {}\n", 1),
        ("class A {\n  int  x;\n}\n", 2),
        ("class A {}\n\n\n", 3),
    ],
)
def test_format_check_matches_competition_formatter(text, line):
    assert find_first_misformatted_line(text) == line


def test_formatter_raises_on_syntax_error():
    with pytest.raises(FormatError, match="refuses"):
        format_java("class {")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("((String) a).charAt(Verifier.nondetInt());", "misses"),
        ("double d = Verifier.nondetInt() + Verifier.nondetDouble();", "more than one type"),
        ("java.util.function.IntFunction<int[]> g = int[]::new;", "cannot parse"),
    ],
)
def test_witness_validator_problems_are_detected(body, cause):
    [(line, message)] = find_validator_problems(wrap_in_main_class(body))
    assert line == 3
    assert cause in message


def test_two_calls_of_one_type_may_share_a_line():
    assert (
        find_validator_problems(wrap_in_main_class("int x = Verifier.nondetInt() + Verifier\n.nondetInt();"))
        == []
    )


def test_syntax_error_reports_line_number():
    with pytest.raises(JavaSyntaxError, match="line 3"):
        parse(wrap_in_main_class("int x = ;"))


def test_edits_count_bytes_and_must_not_overlap():
    assert apply_edits("é = 1", [Edit(5, 6, "2"), Edit(0, 0, "a"), Edit(0, 0, "b")]) == "abé = 2"
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("abc", [Edit(0, 2, ""), Edit(1, 3, "")])
