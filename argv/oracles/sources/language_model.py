"""Assertions that a language model proposes.

The model is queried before a candidate's job is created, so workers need neither the server nor its key.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.java.assertion_sites import AssertionSite, build_stub_removal, find_stubs
from argv.java.declarations import get_name
from argv.java.identifiers import find_all_names
from argv.java.program import MAIN, Program
from argv.java.syntax import (
    COMMENTS,
    apply_edits,
    find_nodes,
    get_named_children,
    get_required_child,
    get_text,
    parse_leniently,
)
from argv.java.tokens import parse_unambiguous
from argv.llm.client import ModelClient
from argv.llm.prompts import format_program, render_prompt
from argv.llm.replies import remove_reasoning
from argv.mutation.analysis import find_project_methods
from argv.mutation.instrumented_program import INSTRUMENTATION_CLASS
from argv.oracles.candidate import AssertionCandidate, Authority
from argv.oracles.context import ProgramContext

_MAX_CONDITIONS, _MAX_CONDITION_LENGTH = 8, 200
_PRIORITY = 0.7
_REPLY_LINE = re.compile(
    r"[\W\d]*(?:[\w$]+\.)*([\w$]+)(?:\([^)]*\))?[`*]*\s*:\s*`?(?:assert\s+)?(.+?)[;`\s]*"
)
_FORBIDDEN_SYNTAX = ("class_body", "block", *COMMENTS)
_RESERVED_NAMES = ("Verifier", "Probe", INSTRUMENTATION_CLASS)


class ModelSource(Struct, frozen=True):
    """`conditions` pairs the name of a method with a condition to try at each of its assertion sites."""

    model: str
    conditions: tuple[tuple[str, str], ...]

    def generate_candidates(self, context: ProgramContext) -> Iterator[AssertionCandidate]:
        sites = list(filter(None, map(AssertionSite.from_stub, find_stubs(context.root))))
        for method_name, condition in self.conditions:
            if not _is_pure(condition, context):
                continue
            for site in (site for site in sites if get_name(site.method) == method_name):
                description = f"proposed by the language model {self.model}"
                yield AssertionCandidate(
                    site, _bind_result(condition, site), description, _PRIORITY, authority=Authority.MODEL
                )


def request_model_sources(client: ModelClient, program: Program) -> tuple[ModelSource, ...]:
    """Return the source for the candidate `program`, or nothing if the model proposes no expression."""
    root = parse_leniently(program.files.get(MAIN, ""))
    if root.has_error or not (stubs := find_stubs(root)):
        return ()
    names = list(dict.fromkeys(["main", *map(get_name, find_project_methods(root))]))
    source = apply_edits(program.files[MAIN], (edit for stub in stubs for edit in build_stub_removal(stub)))
    prompt = render_prompt(
        "assertions",
        program=format_program(Program.of(source)),
        count=_MAX_CONDITIONS,
        methods=", ".join(names),
    )
    if isinstance(reply := client.request_reply(prompt), Skipped):
        client.count_outcome(reply.reason)
        return ()
    lines = remove_reasoning(reply.text).split("\n")[: -1 if reply.is_truncated else None]
    matches = filter(None, (_REPLY_LINE.fullmatch(line[: 2 * _MAX_CONDITION_LENGTH]) for line in lines))
    conditions = [(m[1], m[2]) for m in matches if m[1] in names and _parse_condition(m[2])]
    client.count_outcome("proposed assertions" if conditions else reply.failure_reason)
    return (
        (ModelSource(client.model, tuple(dict.fromkeys(conditions))[:_MAX_CONDITIONS]),) if conditions else ()
    )


def _parse_condition(condition: str) -> Node | None:
    """Return the syntax of `condition` if it is exactly one expression, without statements or comments."""
    if len(condition) > _MAX_CONDITION_LENGTH or not (condition.isascii() and condition.isprintable()):
        return None
    try:
        root = parse_unambiguous(f"boolean b = {condition};")
    except InputError:
        return None
    value = get_required_child(find_nodes(root, "variable_declarator")[0], "value")
    is_valid = get_text(value) == condition and not find_nodes(root, *_FORBIDDEN_SYNTAX)
    return value if is_valid and find_all_names(value).isdisjoint(_RESERVED_NAMES) else None


def _is_pure(condition: str, context: ProgramContext) -> bool:
    expression = _parse_condition(condition)
    return expression is not None and context.classes.is_pure_expression(expression)


def _bind_result(condition: str, site: AssertionSite) -> str:
    """Replace `result` in `condition` with the value that the statement after `site` returns."""
    if site.return_statement is None:
        return condition
    value = site.result_name or get_text(get_named_children(site.return_statement)[0])
    return re.sub(r"(?<![\w$.])result\b(?!\()", lambda _: value, condition)
