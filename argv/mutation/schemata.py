"""Mutant schemata: many patch candidates in one compiled program. A setting selects one for each run."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from argv.java.primitives import PRIMITIVE_TYPES
from argv.java.program import Program
from argv.java.scopes import get_declared_variables
from argv.java.syntax import Edit, get_named_children, get_required_child, get_text, insert_text
from argv.mutation.grammar import PatchCandidate
from argv.mutation.instrumented_copies import (
    CHOICE,
    FileEdit,
    apply_file_edits,
    compile_valid_items,
    format_site_marker,
    with_choice,
)
from argv.mutation.schema_builder import Alternative, build_switch
from argv.mutation.sites import MutationSite, SiteIndex
from argv.verdicts.engine import EngineSettings, Run, Session


class Schemata:
    """`patches` are the candidates that compile, by number. A run records the assertions that it reaches."""

    def __init__(
        self, layout: SiteIndex, patches: Sequence[PatchCandidate], settings: EngineSettings
    ) -> None:
        self._layout = layout
        self.patches, self._program, classes = compile_valid_items(patches, self._build_program)
        self.session = Session(classes, settings)

    def get_patch_settings(self, number: int) -> tuple[int, int]:
        return self.patches[number].site.number, number

    def is_explicit_throw(self, run: Run) -> bool:
        if run.detail in self.session.classes:  # the task's own exception may have been created elsewhere
            return True
        texts = (text for path, text in self._program.files.items() if run.file and path.endswith(run.file))
        return any("throw " in line for text in texts for line in text.split("\n")[(run.line or 1) - 1 :][:1])

    def _build_program(self, patches: dict[int, PatchCandidate]) -> Program:
        by_site = groupby(
            sorted(patches.items(), key=lambda item: item[1].site.number), lambda item: item[1].site
        )
        edits = [
            (site.file, edit)
            for site, site_patches in by_site
            for edit in _build_switch(site, list(site_patches))
        ]
        return with_choice(apply_file_edits(self._layout.program, [*edits, *self._instrument_assertions()]))

    def _instrument_assertions(self) -> Iterator[FileEdit]:
        for number, (path, assertion) in enumerate(self._layout.assertions):
            condition = get_named_children(assertion)[0]
            yield path, insert_text(condition.start_byte, f" {CHOICE}.reach({number}) && (")
            yield path, insert_text(condition.end_byte, ")")


def _build_switch(site: MutationSite, patches: list[tuple[int, PatchCandidate]]) -> list[Edit]:
    """Each alternative is the whole site, so that operators bind as they will in the real text."""
    branches = [(f"{format_site_marker(site)}{CHOICE}.isNot({site.number})", get_text(site.node))]
    branches += [
        (f"{format_site_marker(site, n)}{CHOICE}.is({n})", v.text or _build_no_op(site)) for n, v in patches
    ]
    alternatives = [Alternative(condition, _constrain_type(site, code)) for condition, code in branches]
    opening, closing = build_switch(site.node, alternatives)
    start, end = site.node.start_byte, site.node.end_byte
    if site.form == "statement":
        return [opening, insert_text(start, format_site_marker(site)), closing]
    call = f"{CHOICE}.use" if site.form == "step" else ""  # a `for` header needs a statement expression
    return [
        insert_text(start, call),
        opening,
        insert_text(start, f"{format_site_marker(site)}("),
        insert_text(end, ")"),
        closing,
    ]


def _constrain_type(site: MutationSite, text: str) -> str:
    """Type each branch separately: `?:` promotes numbers, so one too-wide branch would fail them all."""
    declarator = site.node.parent
    if declarator is None or declarator.type != "variable_declarator" or declarator.parent is None:
        return text
    type_ = next(v.type for v in get_declared_variables(declarator.parent) if v.value == site.node)
    return f"new {type_}[] {{{text}}}[0]" if type_ in PRIMITIVE_TYPES else text


def _build_no_op(site: MutationSite) -> str:
    """Return `x = x`: it keeps x definitely assigned below, and javac rejects it here if x is unassigned."""
    expression = get_named_children(site.node)[0]
    target = (
        get_text(get_required_child(expression, "left")) if expression.type == "assignment_expression" else ""
    )
    return f"{target} = {target};" if target.removeprefix("this.").isidentifier() else ""
