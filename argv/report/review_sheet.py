"""The review sheet of a task: Markdown to paste into a merge request."""

import re
from collections.abc import Iterable, Iterator, Sequence

from argv.core.tables import escape_markdown
from argv.java.program import Program
from argv.report.counterexample import decode_inputs
from argv.tasks import DEFAULT_GROUP
from argv.tasks.layout import describe_history
from argv.tasks.records import (
    HISTORY_KINDS,
    PROPERTIES,
    Evidence,
    Input,
    ManualEdit,
    Property,
    TaskMetadata,
    TaskRecord,
)
from argv.verdicts.reproducer import build_reproducer

_MAX_ITEMS = 12
_MAX_CODE_LENGTH = 200


def render_review_sheet(record: TaskRecord, group: str = DEFAULT_GROUP) -> str:
    """Render the task's origin, replacements, assertion sources, bounds and evidence as Markdown."""
    metadata = record.metadata
    assertions = (
        f"line {a.line}: {format_code_span(a.text)}: {escape_markdown(a.source)}" for a in metadata.assertions
    )
    replaced = (
        f"{format_code_span(r.original)}"
        f"{f' became {format_code_span(r.replacement)}' if r.replacement else ' was left out'}"
        f" ({escape_markdown(r.why)})"
        for r in (metadata.slice.replaced if metadata.slice else ())
    )
    sections = [
        f"## {escape_markdown(record.name)}\n",
        _render_section("Origin", _describe_origin(metadata), "Not recorded."),
        _render_section("Replaced", replaced, "Nothing." if metadata.slice else "Not recorded."),
        *map(_render_edit, metadata.edits),
        _render_section("Quality", _describe_quality(metadata), "Not measured."),
        _render_section("Assertions", assertions, "None."),
        _render_section("Bounds", map(format_code_span, metadata.bounds), "None were added."),
        _render_section("Evidence", (_describe_verdict(name, record) for name in PROPERTIES), ""),
        _render_check_instructions(record, group),
        *(
            _render_reproducer(record, name, e.inputs)
            for name, e in metadata.verdicts.items()
            if e.inputs is not None
        ),
    ]
    return "\n".join(sections)


def build_fence(text: str, min_length: int) -> str:
    return "`" * max([min_length, *(len(ticks) + 1 for ticks in re.findall("`+", text))])


def format_code_span(text: str) -> str:
    """Return a Markdown code span that `text` cannot terminate."""
    line = " ".join(text.split("\n"))
    line = line if len(line) <= _MAX_CODE_LENGTH else line[:_MAX_CODE_LENGTH] + "…"
    fence = build_fence(line, 1)
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def _render_section(title: str, items: Iterable[str], empty_text: str) -> str:
    lines = [f"- {item}" for item in dict.fromkeys(items)]
    if len(lines) > _MAX_ITEMS + 1:
        lines[_MAX_ITEMS:] = [f"- and {len(lines) - _MAX_ITEMS} more, which the evidence file lists"]
    return f"**{title}**\n\n" + "\n".join(lines or [empty_text]) + "\n"


def _render_edit(edit: ManualEdit) -> str:
    if edit.diff is None:
        return "**Edited by hand**\n\nThe verdicts are for the new text; the earlier text was not stored.\n"
    fence = build_fence(edit.diff, 3)
    return f"**Edited by hand**\n\nThe verdicts are for the new text.\n\n{fence}diff\n{edit.diff}{fence}\n"


def _describe_origin(metadata: TaskMetadata) -> Iterator[str]:
    if origin := metadata.origin:
        commit = f" at commit {format_code_span(origin.commit[:12])}" if origin.commit else ""
        url_text = f" ({format_code_span(origin.url)})" if origin.url else ""
        yield f"{format_code_span(origin.path)} of {escape_markdown(origin.project)}{url_text}{commit}"
        yield f"licence: {escape_markdown(origin.license or 'unknown, so it cannot be submitted')}"
    if metadata.slice and (kept_members := metadata.slice.kept):
        overflow_text = (
            f" and {len(kept_members) - _MAX_ITEMS} more" if len(kept_members) > _MAX_ITEMS else ""
        )
        yield f"kept: {', '.join(map(format_code_span, kept_members[:_MAX_ITEMS]))}{overflow_text}"
    yield from describe_history(metadata)
    if (lineage := metadata.lineage) and lineage.kind not in HISTORY_KINDS:
        yield (
            f"derived from {escape_markdown(lineage.parent)} ({lineage.kind}): "
            f"{format_code_span(lineage.change)}"
        )


def _describe_quality(metadata: TaskMetadata) -> Iterator[str]:
    if metadata.kind:
        yield f"kind: {metadata.kind}"
    if quality := metadata.quality:
        if quality.mutation_score is not None:
            yield f"mutation score: {quality.mutation_score:.0%} of the mutants violate the property"
        if quality.failure_rate is not None:
            rate = f"{quality.failure_rate:.1%}" if quality.failure_rate else "none"
            yield f"failure rate: {rate} of the sampled runs"
        yield f"{quality.executed_fraction:.0%} of the statements execute"


def _describe_verdict(name: Property, record: TaskRecord) -> str:
    if (evidence := record.metadata.verdicts.get(name)) is None:
        return f"{name}: no verdict, so the task leaves it out"
    description = _describe_evidence(evidence, record.program)
    return f"{name} is **{str(evidence.verdict).lower()}**, by {evidence.by}: {description}"


def _describe_evidence(evidence: Evidence, program: Program) -> str:
    if evidence.by == "counterexample":
        literals = ", ".join(value.literal for value in decode_inputs(program, evidence))
        input_text = f"with the inputs {format_code_span(literals)}" if literals else "without inputs"
        failure = f" ends in {format_code_span(evidence.failure)}" if evidence.failure else " fails"
        return f"the run {input_text}{failure}"
    if evidence.by == "exhaustion":
        return f"all {evidence.runs or 0:,} paths through the nondet calls were run to their end"
    if evidence.by == "proof":
        return f"JBMC succeeds with unwinding assertions at depth {evidence.unwind}"
    return (
        f"the assertion compares a pure method with its rewrite ({escape_markdown(evidence.rewrite or '')})"
    )


def _render_reproducer(record: TaskRecord, name: Property, inputs: Sequence[Input]) -> str:
    script = build_reproducer(inputs, (f"{record.name}/{path}" for path in sorted(record.program.files)))
    fence = build_fence(script, 3)
    return (
        f"<details><summary>Reproduce the violation of {name} with only a JDK</summary>\n\n"
        "In the directory of "
        f"{format_code_span(f'{record.name}.yml')}:\n\n{fence}sh\n{script}{fence}\n\n</details>\n"
    )


def _render_check_instructions(record: TaskRecord, group: str) -> str:
    """A checkout has no evidence files, so the command is `audit`, which needs none."""
    jdks = record.metadata.tools.get("jdks")
    jdk_text = f"It was run on JDK {escape_markdown(' and '.join(jdks))}. " if isinstance(jdks, list) else ""
    command = format_code_span(f"argv audit java/{group}/{record.name}.yml")
    return f"{jdk_text}To check the verdicts, in the checkout or in argv's output directory: {command}\n"
