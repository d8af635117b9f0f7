"""The translation loop: request a translation, test it against the original, and feed errors back."""

from typing import NamedTuple

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.java.program import Program
from argv.labeling.finalization import format_changed_files
from argv.labeling.settings import LabelSettings
from argv.llm.client import ModelClient
from argv.llm.messages import TRUNCATED_REPLY, Exchange, Message, Reply
from argv.llm.prompts import render_prompt
from argv.llm.replies import extract_java_blocks
from argv.tasks.licences import UNKNOWN
from argv.tasks.spdx import find_declared_licenses
from argv.transpile.differential import DifferentialResult, compare_translation
from argv.transpile.domains import JAVA_TYPES
from argv.transpile.python_program import PythonProgram, get_parameter_annotations
from argv.transpile.python_runner import Call, run_python_calls
from argv.transpile.translation import Translation

ACCEPTED, INVALID, DIFFERS = "accepted", "invalid translation", "differs from the original"

_IMPORT_ERRORS = ("ModuleNotFoundError", "ImportError")


class AcceptedTranslation(NamedTuple):
    """`untested_functions` have parameters without a domain, so they ran only when others called them."""

    program: Program
    test_result: DifferentialResult
    untested_functions: list[str]


def select_entry_function(program: PythonProgram, name: str | None) -> str | None:
    """Return the function that the task's harness calls, or None if the task runs the module."""
    if name is None and program.module_statements:
        return None
    name = name or list(program.functions)[-1]
    if name not in program.functions:
        raise InputError(f"--function must be one of {', '.join(program.functions)}, not '{name}'")
    annotations = get_parameter_annotations(program.functions[name])
    if annotations is None or not all(annotation in JAVA_TYPES for annotation in annotations):
        raise InputError(
            f"each parameter of {name} must be positional and annotated with one of {', '.join(JAVA_TYPES)}"
        )
    return name


def require_runnable(program: PythonProgram, entry_function: str | None) -> None:
    """Reject a program for which no translation could be tested, before any request is sent."""
    (result,) = run_python_calls(program, [Call(None)])
    if result.detail in _IMPORT_ERRORS:
        raise InputError("the Python program may import only the standard library")
    if result.ending == "limit" and entry_function is None:
        raise InputError("the Python program's top-level statements exceed the step limit; try --function")


def get_declared_license(program: PythonProgram) -> str | None:
    return next(iter(find_declared_licenses(program.source)), None)


def translate_program(
    program: PythonProgram,
    entry_function: str | None,
    client: ModelClient,
    settings: LabelSettings,
    max_rounds: int,
) -> tuple[AcceptedTranslation | None, list[Exchange]]:
    """Return the first translation that passes, if any, and the transcript."""
    prompt = render_prompt("transpile", program=program.source.strip())
    history: list[Message] = []
    transcript: list[Exchange] = []
    for _ in range(max_rounds):
        if isinstance(reply := client.request_reply(prompt, history), Skipped):
            transcript.append(Exchange(prompt, None, reply.reason, reply.detail))
            break
        outcome = _check_reply(reply, program, entry_function, settings)
        if isinstance(outcome, AcceptedTranslation):
            return outcome, [*transcript, Exchange(prompt, reply.text, ACCEPTED)]
        transcript.append(Exchange(prompt, reply.text, outcome.reason, outcome.detail))
        history += Message("user", prompt), Message("assistant", reply.text)
        prompt = render_prompt("transpile_feedback", reason=outcome.detail)
    return None, transcript


def _check_reply(
    reply: Reply, program: PythonProgram, entry_function: str | None, settings: LabelSettings
) -> AcceptedTranslation | Skipped:
    blocks = [block for block in extract_java_blocks(reply.text) if "class " in block]
    if not blocks:
        return Skipped(reply.failure_reason, "the reply has no Java class")
    try:
        translation = Translation(blocks[-1], program)
        if entry_function and entry_function not in translation.functions:
            raise InputError(f"{entry_function} cannot be called on a small enough set of inputs")
        header = f"// SPDX-License-Identifier: {get_declared_license(program) or UNKNOWN}\n\n"
        source = header + translation.build_task_source(entry_function)
        if isinstance(
            task_program := format_changed_files(Program.of(source), Program({}), settings), Skipped
        ):
            raise InputError(task_program.detail)
        result = compare_translation(translation, program, settings.engine)
    except InputError as error:
        return Skipped(TRUNCATED_REPLY if reply.is_truncated else INVALID, str(error))
    if result.difference or not result.compared_count:
        return Skipped(DIFFERS, result.difference or "no call could be compared")
    return AcceptedTranslation(
        task_program, result, [n for n in program.functions if n not in translation.functions]
    )
