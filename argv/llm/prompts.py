"""Prompts from the files in templates/, and the text of programs and inputs within them."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from string import Template

from argv.java.literals import format_literal, quote_literal
from argv.java.program import Program
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, Input, Property

PROPERTY_DESCRIPTIONS: dict[Property, str] = {
    VALID_ASSERT: "no `assert` statement fails",
    NO_RUNTIME_EXCEPTION: "no RuntimeException escapes from `main`",
}

_LICENSE_HEADER = re.compile(r"\A(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_BLANK_LINES = re.compile(r"\n{3,}")


@cache
def _load_template(name: str) -> Template:
    return Template((Path(__file__).with_name("templates") / f"{name}.txt").read_text("utf-8"))


def render_prompt(template_name: str, /, **values: object) -> str:
    return _load_template(template_name).substitute(values).strip()


def format_program(program: Program) -> str:
    """Return one code block for each file of `program` that has code, without its license header."""
    texts = (_LICENSE_HEADER.sub("", text).strip() for _, text in sorted(program.files.items()))
    return "\n".join(f"```java\n{_BLANK_LINES.sub('\n\n', text)}\n```" for text in texts if text)


def format_inputs(inputs: Iterable[Input]) -> str:
    """Return the results of a run's nondet calls as Java literals, in order."""
    return ", ".join(map(_format_input, inputs)) or "(no calls)"


def _format_input(value: Input) -> str:
    if value.type == "String":
        return quote_literal(value.value)
    return format_literal(int(value.value), "char") if value.type == "char" else value.value
