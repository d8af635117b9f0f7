"""A copy of a candidate whose inputs, probes and mutations are selected at run time, without recompiling.

It only suggests bounds and assertions, and is never evidence for a verdict.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from argv.java.literals import quote_literal
from argv.java.nondet_calls import DEFAULT_STRING_PARTS, Domain, NondetCall, Value
from argv.java.primitives import FLOATING_POINT_TYPES
from argv.java.program import MAIN, Program
from argv.java.resources import read_template
from argv.java.syntax import Edit, apply_edits, replace_node
from argv.mutation.schema_builder import compile_schema, format_marker
from argv.verdicts.engine import Batch, Conditions, EngineSettings, Run, Session, Trial, with_probe

INSTRUMENTATION_CLASS = "ArgvLab"
RUN_FUEL = 40_000

_MAX_COMPILES = 6
_MAX_PROBE_LINES = 8


def mark_optional_code(key: str, code: str) -> str:
    """Mark `code` with `key`, so that it can be omitted if javac rejects it."""
    return format_marker(key) + code


@cache
def _load_template() -> str:
    return read_template(INSTRUMENTATION_CLASS)


class InstrumentedProgram:
    """`probes` returns the edits to apply, except those whose keys it is passed.

    String inputs are concatenations of the strings in `widest_domains`.
    """

    def __init__(
        self,
        program: Program,
        nondet_calls: Sequence[NondetCall],
        widest_domains: Iterable[Domain],
        settings: EngineSettings,
        probes: Callable[[set[str]], list[Edit]] = lambda dropped: [],
    ) -> None:
        self.nondet_calls = nondet_calls
        texts = [
            *DEFAULT_STRING_PARTS,
            *(p for domain in widest_domains for p in domain.points if isinstance(p, str)),
        ]
        self._string_indices = {text: index for index, text in enumerate(dict.fromkeys(texts))}
        cases = "".join(
            f"case {index}: return {quote_literal(text)};\n" for text, index in self._string_indices.items()
        )
        program = with_probe(
            program.with_file(f"{INSTRUMENTATION_CLASS}.java", _load_template().replace("// PARTS", cases))
        )
        input_edits = [
            replace_node(nondet_call.call, _build_input_expression(i, nondet_call))
            for i, nondet_call in enumerate(nondet_calls)
            if not nondet_call.assumption
        ]

        def build_program(omitted_keys: set[str]) -> Program:
            return program.with_file(
                MAIN, apply_edits(program.files[MAIN], [*input_edits, *probes(omitted_keys)])
            )

        schema = compile_schema(build_program, max_attempts=_MAX_COMPILES, max_marker_lines=_MAX_PROBE_LINES)
        self.session, self.dropped_keys = Session(schema.classes, settings), schema.omitted_keys

    def build_conditions(
        self, domains: Sequence[Domain], *, probe_level: int = 0, mutant: int = 0, coverage: bool = False
    ) -> Conditions:
        """`probe_level` is 0 for no probes, 1 for those that call none of the program's
        methods, 2 for all.
        """
        tables = [
            self._encode_domain(nondet_call, domain)
            for nondet_call, domain in zip(self.nondet_calls, domains, strict=True)
        ]
        offsets = [2 + len(tables)]
        for table in tables:
            offsets.append(offsets[-1] + len(table))
        settings = (mutant, probe_level, *offsets[:-1], *(number for table in tables for number in table))
        return Conditions(fuel=RUN_FUEL, settings=settings, coverage=coverage)

    def sample_runs(
        self,
        count: int,
        domains: Sequence[Domain],
        *,
        probe_level: int = 0,
        mutant: int = 0,
        keep_runs: bool = False,
        fuel: int = 0,
    ) -> Batch:
        conditions = self.build_conditions(domains, probe_level=probe_level, mutant=mutant)
        return self.session.sample_runs(
            count, conditions, keep_runs=keep_runs, total_fuel=fuel or count * RUN_FUEL // 8
        )

    def run_zero_inputs(self, domains: Sequence[Domain], *, probe_level: int = 0) -> Batch:
        """Run the program with each nondet call returning the value of its domain that is nearest zero."""
        return self.session.run_many(
            [Trial()], self.build_conditions([d.restrict_to_zero() for d in domains], probe_level=probe_level)
        )

    def _encode_domain(self, nondet_call: NondetCall, domain: Domain) -> list[int]:
        if nondet_call.type == "String":
            return [
                0,
                0,
                len(domain.points),
                domain.max_parts or 0,
                *(self._string_indices[str(p)] for p in domain.points),
            ]
        encode = _encode_double_bits if nondet_call.type in FLOATING_POINT_TYPES else int
        return [
            domain.low,
            domain.span,
            len(domain.points),
            _encode_double_bits(domain.step),
            *map(encode, domain.points),
        ]


def decode_nondet_choices(run: Run) -> list[tuple[int, int]]:
    """Return the number and the domain index of each nondet call in a `run` without probes.

    A string has one entry with index -1, then one for each part.
    """
    return [(-1 - note, int(index)) for note, index in run.decode_notes()]


def _encode_double_bits(value: Value) -> int:
    return int(struct.unpack("<q", struct.pack("<d", float(value)))[0])


def _build_input_expression(index: int, nondet_call: NondetCall) -> str:
    arguments = f"{index}, {str(nondet_call.is_havoc).lower()}"
    if nondet_call.type == "String":
        return f"{INSTRUMENTATION_CLASS}.readString({arguments})"
    if nondet_call.type == "boolean":
        return f"{INSTRUMENTATION_CLASS}.readBoolean({arguments})"
    return (
        f"(({nondet_call.type}) "
        f"{INSTRUMENTATION_CLASS}."
        f"{'readDouble' if nondet_call.type in FLOATING_POINT_TYPES else 'readLong'}({arguments}))"
    )
