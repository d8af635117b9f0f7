import codecs

import pytest
from msgspec import Struct

from argv.core.errors import InputError
from argv.core.files import MAX_YAML_DEPTH, decode_text, find_files, read_text, read_versioned_json, read_yaml
from argv.core.tables import format_csv_table, format_markdown_table

TEXT = "// Grüße, José – 5 €\nclass A {}\n"


class VersionedRecord(Struct):
    format: int


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_decoding_is_independent_of_encoding_and_line_ending(encoding, ending):
    assert decode_text(TEXT.replace("\n", ending).encode(encoding)) == TEXT


def test_big_endian_utf16_byte_order_mark_is_removed():
    assert decode_text(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_non_ascii_character_at_end_of_large_file_is_decoded(encoding):
    text = "int x;\n" * 60_000 + "// café\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"x" * 2000, "too large"), (bytes(range(32)) * 9, "not a text")],
)
def test_unreadable_file_error_has_path_and_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "A.java").write_bytes(content)
    with pytest.raises(InputError, match=f"A.java: {cause}"):
        read_text(tmp_path / "A.java", limit=1000)


@pytest.mark.parametrize(
    ("text", "cause"), [("a: [", "not valid YAML"), ("- " * 100_000, f"deeper than {MAX_YAML_DEPTH}")]
)
def test_invalid_yaml_is_rejected(tmp_path, text, cause):
    (tmp_path / "t.yml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_yaml(tmp_path / "t.yml")


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 2}', "newer argv"), ('{"form', "damaged"), ("[]", "damaged")]
)
def test_invalid_versioned_json_error_has_cause(tmp_path, text, cause):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_versioned_json(tmp_path / "s.json", VersionedRecord, 1)


def test_hidden_directories_and_symlink_loops_are_skipped(tmp_path):
    for name in ("b/B.java", "A.JAVA", ".git/C.java", "._A.java", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert find_files(tmp_path, ".java") == [tmp_path / "A.JAVA", tmp_path / "b/B.java"]


def test_csv_escapes_formulas_but_not_numbers():
    assert format_csv_table(["a", "b", "c"], [["=1+1", -2, None]]) == "a,b,c\n'=1+1,-2,\n"


def test_markdown_table_escapes_markup():
    row = format_markdown_table(["x"], [["<b>|[a](b)\n_c_ Hex_decode"]]).splitlines()[2]
    assert row == r"| \<b\>\|\[a\](b) \_c\_ Hex_decode |"
