from argv.java.program import Program
from argv.report.review_sheet import render_review_sheet
from argv.tasks.records import (
    Assertion,
    Evidence,
    Input,
    Origin,
    Replacement,
    Slice,
    TaskMetadata,
    TaskRecord,
)


def test_the_review_sheet_contains_all_sections():
    inputs = (Input("int", "-3"), Input("char", "10"), Input("String", 'a"b'))
    metadata = TaskMetadata(
        origin=Origin("codec", "https://example.org/codec", "0123456789abcdef", "src/Hex.java", "MIT"),
        slice=Slice(("src/Hex.java",), ("Hex.decode(char[])",), (Replacement("Log.level()", "0", "cut"),)),
        assertions=(Assertion(12, "result >= 0", "inferred from runs (range)"),),
        bounds=("x >= -5 && x <= 5",),
        verdicts={"valid-assert": Evidence(False, "counterexample", inputs, "AssertionError at line 12")},
    )
    text = render_review_sheet(TaskRecord("Hex_decode", Program.of(""), metadata))
    assert "`src/Hex.java` of codec (`https://example.org/codec`) at commit `0123456789ab`" in text
    assert "`Log.level()` became `0`" in text
    assert "line 12: `result >= 0`: inferred from runs (range)" in text
    assert "`x >= -5 && x <= 5`" in text
    assert """**false**, by counterexample: the run with the inputs `-3, '\\n', "a\\"b"`""" in text
    assert "no-runtime-exception: no verdict" in text
    assert "`argv audit java/argv-mhe/Hex_decode.yml`" in text


def test_untrusted_text_is_escaped():
    metadata = TaskMetadata(
        origin=Origin("<img src=x>", None, None, "A.java", None),
        assertions=(Assertion(1, 's.equals("``\n# title")', "[link](x)"),),
    )
    text = render_review_sheet(TaskRecord("A", Program.of(""), metadata))
    assert "\\<img src=x\\>" in text
    assert '``` s.equals("`` # title") ```: \\[link\\](x)' in text


def test_a_long_list_is_truncated():
    replaced = tuple(Replacement(f"f{n}()", "", "cut") for n in range(100))
    text = render_review_sheet(TaskRecord("A", Program.of(""), TaskMetadata(slice=Slice((), (), replaced))))
    assert "and 88 more" in text
    assert len(text.splitlines()) < 50
