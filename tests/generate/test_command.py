"""End-to-end tests of `argv generate`: unusual files, invalid input, `--explain` and repeated runs."""

import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.java.formatter import format_java

PRICE = """// © Zoë Müller, café
class Prix {
  /** Arrondi à l'unité supérieure, déjà en €. */
  static String étiquette(int coût) {
    if (coût > 9) return "très cher €";
    return "bon marché";
  }
}
"""
SIGN = "class Sign { static int of(int n) { return n < Zero.VALUE ? -1 : 1; } }"
ZERO = "class Zero { static final int VALUE = 0; }"


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-8", "\r"), ("cp1252", "\r\n"), ("utf-16", "\r\n")],
)
def test_candidate_is_independent_of_encoding_and_line_ending(generate, encoding, newline):
    plain = generate({"Prix": PRICE})
    saved = generate({"Prix": PRICE.replace("\n", newline).encode(encoding)})
    assert saved.texts == plain.texts
    assert '"tr\\u00e8s cher \\u20ac"' in saved.get_code("Prix_etiquette")


def test_names_with_accents_stay_distinct_and_pass_the_formatter(generate):
    method = "static int of(int größe, int grosse, int 高) { return größe < grosse ? 高 : 1; }"
    generated = generate({"Size": f"class Size {{ {method} }}"})
    assert "return grosse_ < grosse ? u9ad8 : 1;" in format_java(generated.get_code("Size_of"))
    assert generated.sample_outcomes("Size_of") == {"ok"}


@pytest.mark.parametrize("folder", ["mes données", "end */ class X {"])
def test_special_characters_in_paths_are_escaped(write_project, generate_from, folder):
    generated = generate_from(write_project({f"{folder}/Prix": PRICE}, name=folder))
    assert generated.read_evidence("Prix_etiquette")["origin"]["path"] == f"{folder}/Prix.java"
    assert generated.sample_outcomes("Prix_etiquette") == {"ok"}


def test_invalid_file_is_skipped_with_reason_without_aborting(generate):
    generated = generate(
        {
            "Prix": PRICE,
            "Torn": "class Torn { int f(int n) { if (n > ",
            "Binary": bytes(range(256)) * 4,
            "Empty": "",
            "Huge": "class Huge {}" + " " * (3 << 20),
            "Deep": "class Deep { int f(int n) { return n > 0 ? 0 : " + "n + " * 3000 + "1; } }",
            "Twice": "class Twice { int f(int n) { int n = 1; return n > 0 ? undeclared : 0; } }",
        }
    )
    assert list(generated.texts) == ["Prix_etiquette"]
    assert generated.skipped == {
        "Torn": "syntax error",
        "Binary": "unreadable",
        "Empty": "declares no class",
        "Huge": "unreadable",
        "Deep": "file too complex",
        "Twice": "its method had to be cut",
    }


def test_invalid_arguments_report_their_cause(write_project, tmp_path):
    project = write_project({"a/Sign": SIGN, "b/Sign": SIGN})
    with pytest.raises(InputError, match="name an output directory"):
        api.generate(project)
    with pytest.raises(InputError, match="absent"):
        api.generate(tmp_path / "absent", tmp_path / "out")
    with pytest.raises(InputError, match=r"Other\.java: not one of the Java files"):
        api.generate(project, explain="Other.java", jobs=1)
    with pytest.raises(InputError, match="2 files have this suffix"):
        api.generate(project, explain="Sign.java", jobs=1)


def test_second_run_detects_changed_dependency(write_project, tmp_path):
    project, main_path = (
        write_project({"Sign": SIGN, "Zero": ZERO}),
        tmp_path / "out/java/argv-mhe/Sign_of/Main.java",
    )
    api.generate(project, tmp_path / "out", jobs=1)
    assert "VALUE = 0" in main_path.read_text()
    (project / "Zero.java").write_text(ZERO.replace("0", "100"))
    api.generate(project, tmp_path / "out", jobs=1)
    assert "VALUE = 100" in main_path.read_text()


def test_the_command_writes_the_same_bytes_with_two_jobs(cli, examples, generate_from, tmp_path):
    result = cli("generate", examples / "shop", "-o", tmp_path, "--jobs", 2, "--json")
    sequential_texts = generate_from(examples / "shop").texts
    assert (
        sorted(candidate["name"] for candidate in json.loads(result.stdout)["candidates"])
        == sorted(sequential_texts)
        != []
    )
    assert {
        name: (tmp_path / "java/argv-mhe" / name / "Main.java").read_text() for name in sequential_texts
    } == sequential_texts


def test_command_exits_with_1_without_candidates(cli, write_project, tmp_path):
    result = cli("generate", write_project({"Zero": ZERO}), "-o", tmp_path / "out", "--jobs", 1, status=1)
    assert "skipped.csv says why" in " ".join(result.stderr.split())


def test_explain_reports_skip_reason(cli, write_project):
    project = write_project({"Sign": SIGN, "Zero": ZERO})
    output = cli("generate", project, "--explain", "Sign.java", "--min-conditions", 2, "--jobs", 1).stdout
    assert "gives no candidate: too few conditions (1 in the file; 2 needed)" in " ".join(output.split())


def test_explain_lists_what_is_kept_and_replaced(cli, write_project):
    project = write_project({"Sign": SIGN.replace("-1", 'Acme.of("[bold]")'), "Zero": ZERO})
    output = cli("generate", project, "--explain", project / "Sign.java", "--jobs", 1).stdout
    for fragment in ("gives Sign_of", "Zero.VALUE", 'Acme.of("[bold]")', "a nondet int", "missing library"):
        assert fragment in output
