"""Runs each version alone, under its own class names, to report what it does on given inputs.

This also tells a real difference from one that exists only because a comparison renames the classes.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import Struct

from argv.java.primitives import PRIMITIVE_BY_BOX, PRIMITIVE_TYPES
from argv.java.program import Program
from argv.java.resources import read_template
from argv.java.syntax import get_required_child, get_text
from argv.tasks.records import Input
from argv.variants.regression.harness_text import HarnessOptions, HarnessWriter, VersionNames
from argv.variants.regression.programs import VersionCode, VersionPair
from argv.verdicts.engine import EngineSettings, Run, Trial, create_session

_HELPER_CLASS = "ArgvValues"
_PRINTABLE_TYPES = (*PRIMITIVE_TYPES, *PRIMITIVE_BY_BOX, "String", "CharSequence", "Object")
_CALL_ID, _EXCEPTION_ID, _RUNTIME_EXCEPTION_ID, _FIRST_OBSERVATION_ID = range(4)


class Difference(Struct, frozen=True):
    """A call, and what each version does on it: a value, `throws T`, or `name = value` for other state."""

    call: str
    old: str
    new: str


class Behavior(NamedTuple):
    """One run of one version. `values` are its observations by name."""

    run: Run
    call: str
    exception: str | None
    is_runtime_exception: bool
    values: dict[str, str]

    def describe_against(self, other: Behavior) -> str:
        if self.exception:
            return f"throws {self.exception}"
        values = {
            name: value
            for name, value in self.values.items()
            if other.exception or value != other.values[name]
        }
        if other.exception or list(values) == ["result"]:
            return values.get("result", "returns")
        return ", ".join(f"{name} = {value}" for name, value in values.items())


class BehaviorProbe:
    """`apply_bounds` gives a program the same bounds as the task whose inputs are run."""

    def __init__(
        self,
        pair: VersionPair,
        options: HarnessOptions,
        settings: EngineSettings,
        apply_bounds: Callable[[str], str] = str,
    ) -> None:
        self._names = [observation.name for observation in pair.harness.observations]
        sources = (apply_bounds(_render_probe_program(pair, code, options)) for code in (pair.old, pair.new))
        self._sessions = [
            create_session(
                Program.of(source).with_file(f"{_HELPER_CLASS}.java", read_template(_HELPER_CLASS)),
                settings,
                probes=True,
            )
            for source in sources
        ]

    def run_versions(self, inputs: Sequence[Sequence[Input]]) -> list[tuple[Behavior, Behavior]]:
        """Return the behavior of the old and of the new version for each of `inputs`."""
        trials = [Trial(tuple(values)) for values in inputs]
        old, new = (map(self._decode_run, session.run_many(trials).runs) for session in self._sessions)
        return list(zip(old, new, strict=True))

    def find_difference(self, inputs: Sequence[Input]) -> Difference | None:
        ((old, new),) = self.run_versions([inputs])
        is_equal = old.exception == new.exception and old.values == new.values
        if is_equal or not old.run.ending == new.run.ending == "ok":
            return None
        return Difference(new.call, old.describe_against(new), new.describe_against(old))

    def _decode_run(self, run: Run) -> Behavior:
        texts: defaultdict[int, str] = defaultdict(str)
        for note_id, code in run.decode_notes():
            texts[note_id] += chr(int(code))
        values = {name: texts[note_id] for note_id, name in enumerate(self._names, _FIRST_OBSERVATION_ID)}
        return Behavior(
            run, texts[_CALL_ID], texts[_EXCEPTION_ID] or None, texts[_RUNTIME_EXCEPTION_ID] == "true", values
        )


def _render_probe_program(pair: VersionPair, code: VersionCode, options: HarnessOptions) -> str:
    writer = HarnessWriter(pair.harness, [VersionNames("", {})], options)
    (version,) = writer.versions
    call = pair.harness.call
    arguments = (
        f"{_HELPER_CLASS}.format({writer.render_code(node, version)})"
        if type_.rstrip("[]") in _PRINTABLE_TYPES
        else f'({writer.render_code(node, version)}) == null ? "null" : "{get_text(node)}"'
        if type_
        else '"..."'
        for node, type_ in pair.harness.argument_types.items()
    )
    callee = get_text(call).removesuffix(get_text(get_required_child(call, "arguments")))
    writer.lines.append(_format_note(_CALL_ID, f'"{callee}("'))
    for index, argument in enumerate(arguments):
        writer.lines += [_format_note(_CALL_ID, '", "')] * bool(index) + [_format_note(_CALL_ID, argument)]
    writer.lines.append(_format_note(_CALL_ID, '")"'))
    handler = _format_note(_EXCEPTION_ID, "{0}.getClass().getName()") + _format_note(
        _RUNTIME_EXCEPTION_ID, '"" + ({0} instanceof RuntimeException)'
    )
    variables = writer.add_observed_call(version, pair.caught_class, handler)
    writer.lines += [
        _format_note(note_id, f"{_HELPER_CLASS}.format({variable})")
        for note_id, variable in enumerate(variables, _FIRST_OBSERVATION_ID)
    ]
    return pair.assemble_program([writer.render_main_class(), code.get_text()])


def _format_note(note_id: int, text_expression: str) -> str:
    return f"{_HELPER_CLASS}.note({note_id}, {text_expression});"
