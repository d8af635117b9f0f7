import pytest

from argv.core.files import write_atomically
from argv.java.verifier import PACKAGE_PATH, read_verifier_sources
from argv.tasks.verifier_files import is_edited_verifier_file

# From argv's Verifier to the code of sv-benchmarks' own.
SV_BENCHMARKS_EDITS = {
    "private static final Random RANDOM = new Random();": "",
    "(byte) RANDOM.nextInt()": "(byte) (RANDOM.nextInt())",
    "return (char) RANDOM.nextInt()": "return (char) (RANDOM.nextInt())",
    "(short) RANDOM.nextInt()": "(short) (RANDOM.nextInt())",
    "Float.intBitsToFloat(RANDOM.nextInt())": "RANDOM.nextFloat()",
    "Double.longBitsToDouble(RANDOM.nextLong())": "RANDOM.nextDouble()",
    "StringBuilder text = new StringBuilder();": "Random random = RANDOM; int size = random.nextInt();",
    "while (RANDOM.nextInt(8) != 0) {": "assume(size >= 0);",
    "text.append((char) RANDOM.nextInt());\n    }": "byte[] bytes = new byte[size]; random.nextBytes(bytes);",
    "text.toString()": "new String(bytes)",
    "RANDOM": "new Random()",
}


@pytest.mark.parametrize(
    ("name", "edits", "is_edited"),
    [
        ("Verifier", {}, False),
        ("Verifier", {"\n": "\r\n", "The inputs": "Inputs"}, False),
        ("Verifier", SV_BENCHMARKS_EDITS, False),
        ("Verifier", {"if (!condition)": "if (condition)"}, True),
        ("Verifier", {"if (!condition)": "// \\u000a condition = true;\n if (!condition)"}, True),
        ("Verifier", {"public final class": "public final class {"}, True),
        ("ObjectFactory", {}, False),
        ("ObjectFactory", {"T createObject();": "default T createObject() { return null; }"}, True),
    ],
)
def test_only_a_change_of_code_counts_as_an_edit(tmp_path, name, edits, is_edited):
    path = f"{PACKAGE_PATH}/{name}.java"
    source = read_verifier_sources()[path]
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    write_atomically(tmp_path / path, source)
    assert is_edited_verifier_file(tmp_path / path) == is_edited
