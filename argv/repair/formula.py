"""JBMC's formula for the runs of one failing input that pass when some sites may compute anything."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argv.java.compiler import compile_program
from argv.java.declarations import get_name, is_in_main_method
from argv.java.literals import format_literal
from argv.java.primitives import FLOATING_POINT_TYPES, PRIMITIVE_TYPES
from argv.java.program import Program
from argv.java.syntax import (
    Edit,
    find_nodes,
    get_named_children,
    get_required_child,
    insert_text,
    replace_node,
)
from argv.java.verifier import VERIFIER, find_nondet_invocations
from argv.jbmc.installation import Jbmc
from argv.jbmc.invocation import JbmcAbortedError, JbmcLimits, run_jbmc
from argv.jbmc.screen import prepare_classes_for_proof
from argv.mutation.instrumented_copies import CHOICE, CHOICE_PATH, FileEdit, apply_file_edits
from argv.mutation.sites import SiteIndex
from argv.repair.choice_points import ChoicePoint, wrap_choice_points
from argv.tasks.records import VALID_ASSERT, Input

MAX_CLAUSES = 300_000

_LIMITS = JbmcLimits(conflicts=None, seconds=20)
# The selectors are initialized on the first use of `Choice`, which must not depend on the path taken.
_ENTRY = f"""public static void main(String[] args) throws Throwable {{
  {CHOICE}.runs(0);
  task$(args);
  assert false;
}}"""
_SELECTOR = re.compile(rf"^c java::{re.escape(CHOICE)}\.free(\d+)#(\d+) (-?\d+)", re.MULTILINE)


class Formula(NamedTuple):
    """`selectors` maps a site's number to the literal that relaxes the site."""

    variable_count: int
    clauses: list[list[int]]
    selectors: dict[int, int]


def build_relaxed_program(layout: SiteIndex, points: dict[int, ChoicePoint]) -> Program:
    """Return the task with relaxed `points`, fixed inputs and assumed assertions. It fails if `main`
    returns.
    """
    edits = wrap_choice_points(points, lambda _, point: f"{CHOICE}.free{point.site.number}")
    return apply_file_edits(layout.program, [*edits, *_generate_harness_edits(layout)])


def _generate_harness_edits(layout: SiteIndex) -> Iterator[FileEdit]:
    for path, assertion in layout.assertions:
        condition = get_named_children(assertion)[0]
        yield path, Edit(assertion.start_byte, condition.start_byte, f"{VERIFIER}.assume(")
        yield path, Edit(condition.end_byte, assertion.end_byte, ");")
    for path, root in layout.roots.items():
        for call, type_ in find_nondet_invocations(root):
            yield path, replace_node(call, f"{CHOICE}.next_{type_}()")
        for main in find_nodes(root, "method_declaration"):
            if get_name(main) == "main" and is_in_main_method(get_required_child(main, "name")):
                yield path, replace_node(get_required_child(main, "name"), "task$")
                yield path, insert_text(main.end_byte, _ENTRY)


def build_formula(
    relaxed_program: Program,
    sites: Sequence[int],
    inputs: Sequence[Input],
    unwind: int,
    jbmc: Jbmc,
    sandboxed: bool,
) -> Formula | None:
    """Return the formula, or None if JBMC cannot produce one within the limits."""
    compiled = compile_program(relaxed_program.with_file(CHOICE_PATH, _build_choice_class(sites, inputs)))
    if compiled.errors:
        return None
    options = ["--dimacs", "--unwind", str(unwind), "--no-unwinding-assertions", "--slice-formula"]
    classes = prepare_classes_for_proof(compiled.classes)
    try:
        output = run_jbmc(jbmc, classes, VALID_ASSERT, options, limits=_LIMITS, sandboxed=sandboxed)
    except JbmcAbortedError:
        return None
    return _parse_dimacs(output)


def _build_choice_class(sites: Sequence[int], inputs: Sequence[Input]) -> str:
    """Generate `Choice`. A run on another path may read more inputs; they are zero, as in the engine."""
    lines = [f"public static final int free{site} = Verifier.nondetInt();" for site in sites]
    for type_ in PRIMITIVE_TYPES:
        cases = "".join(
            f"case {n}: return {_format_input_literal(i)}; " for n, i in enumerate(inputs) if i.type == type_
        )
        zero, nondet = "false" if type_ == "boolean" else "0", f"Verifier.nondet{type_.capitalize()}()"
        lines += [
            f"public static {type_} next_{type_}() {{ switch (taken++) {{ {cases}}} return {zero}; }}",
            f"public static {type_} of(int free, {type_} v) {{ return (free & 1) == 1 ? {nondet} : v; }}",
        ]
    lines += [
        "public static <T> T of(int free, T value) { return value; }",
        "public static boolean runs(int free) { return of(free, true); }",
        "private static int taken;",
    ]
    return f"package argvprobe; import {VERIFIER}; public final class Choice {{\n" + "\n".join(lines) + "}"


def _format_input_literal(input_value: Input) -> str:
    if input_value.type == "boolean":
        return input_value.value
    return format_literal(
        float(input_value.value) if input_value.type in FLOATING_POINT_TYPES else int(input_value.value),
        input_value.type,
    )


def _parse_dimacs(output: str) -> Formula | None:
    header = re.search(r"^p cnf (\d+) (\d+)$", output, re.MULTILINE)
    if header is None or int(header[2]) > MAX_CLAUSES:
        return None
    lines = output[header.end() + 1 :].split("\n", int(header[2]))
    clauses = [list(map(int, line.split()[:-1])) for line in lines[: int(header[2])]]
    versions = sorted(
        (int(version), int(site), int(bit)) for site, version, bit in _SELECTOR.findall(lines[-1])
    )
    return Formula(int(header[1]), clauses, {site: bit for _, site, bit in versions})
