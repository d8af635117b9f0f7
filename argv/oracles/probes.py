"""Instrumentation that evaluates expressions at an assertion site without affecting the run."""

from collections.abc import Callable, Iterable

from argv.java.assertion_sites import AssertionSite
from argv.java.syntax import Edit, insert_text
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS, mark_optional_code
from argv.oracles.candidate import PreStateValue

_DEFAULT_VALUES = {"boolean": "false", "String": "null"}


def build_probe_edits(site: AssertionSite, entry_call: str, statements: Iterable[str]) -> list[Edit]:
    """Run `statements` at `site` if `entry_call`, a method call on the instrumentation class, is true."""
    body = "".join(f"\n{statement}" for statement in statements)
    probe = f"if ({INSTRUMENTATION_CLASS}.{entry_call}) {{{body}\n{INSTRUMENTATION_CLASS}.leave(); }}"
    return site.build_insertion(probe, after_result=True)


def build_pre_state_edits(
    values: Iterable[PreStateValue],
    omitted_keys: set[str],
    build_handler: Callable[[PreStateValue], str] = lambda value: "",
) -> list[Edit]:
    """Declare and assign `values`. If an expression throws, the statements from `build_handler` run."""
    edits = []
    for value in dict.fromkeys(values):
        key = value.placeholder.replace("$", "_")
        text = f"\n{value.type} {value.placeholder} = {_DEFAULT_VALUES.get(value.type, '0')};\n"
        if key not in omitted_keys:
            text += mark_optional_code(
                key,
                f"if ({INSTRUMENTATION_CLASS}.enter()) {{ "
                f"try {{ {value.placeholder} = {value.expression}; }} "
                f"catch (Exception e$) {{ {build_handler(value)} }} {INSTRUMENTATION_CLASS}.leave(); }}\n",
            )
        edits.append(insert_text(value.offset, text))
    return edits
