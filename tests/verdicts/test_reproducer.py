import os
import subprocess

import pytest

from argv.java.literals import quote_literal
from argv.java.toolchain import ensure_jdk
from argv.tasks.records import Input
from argv.verdicts.reproducer import build_reproducer

SPECIAL_CHARACTERS = ' \b\\b\n\r\t\f"\\u0041=#é\0\ud800$(x)\nEND\n\\'
CASES = {
    "many inputs": (
        [Input("int", str(index)) for index in range(12_000)],
        "for (int i = 0; i < 12000; i++) if (nondetInt() != i) return;",
    ),
    "long string": (
        [Input("String", SPECIAL_CHARACTERS), Input("String", ""), Input("String", "€" * 70_000)],
        f"if (!nondetString().equals({quote_literal(SPECIAL_CHARACTERS)}) "
        "|| !nondetString().isEmpty()) return;"
        r'if (!nondetString().matches("\u20ac{70000}")) return;',
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_reproducer_compiles_past_the_class_file_limits(source, tmp_path, case):
    inputs, statements = CASES[case]
    main_file = tmp_path / os.fsdecode(b"caf\xe9") / "Main.java"
    main_file.parent.mkdir()
    main_file.write_text(source(f'{statements} assert false : "reproduced";'))
    env = {"PATH": f"{ensure_jdk(8).home}/bin:{os.defpath}", "TMPDIR": str(tmp_path)}
    script = build_reproducer(inputs, [str(main_file)])
    result = subprocess.run(["sh"], input=script, env=env, capture_output=True, text=True)
    assert "java.lang.AssertionError: reproduced" in result.stderr
