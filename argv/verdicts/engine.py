"""Verdicts with evidence. This module is the engine's public interface: import its names from here."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from argv.java.program import Program
from argv.tasks.records import Evidence, Input, Property
from argv.verdicts.jvm import RunnerCrashError
from argv.verdicts.resolver import VerdictResolver
from argv.verdicts.runs import (
    DEFAULT_SETTINGS,
    Batch,
    CheckCounts,
    Conditions,
    Ending,
    EngineSettings,
    Run,
    Trial,
)
from argv.verdicts.session import PROBE, Session, create_session, with_probe

__all__ = [
    "PROBE",
    "Batch",
    "CheckCounts",
    "Conditions",
    "Decision",
    "Ending",
    "EngineSettings",
    "Run",
    "Session",
    "Trial",
    "create_session",
    "resolve_verdicts",
    "with_probe",
]  # fmt: skip


class Decision(Struct, frozen=True):
    """Each requested property is in `verdicts`, or in `undecided` with the reason why it has no verdict."""

    verdicts: dict[Property, Evidence]
    undecided: dict[Property, str]


def resolve_verdicts(
    program: Program, settings: EngineSettings = DEFAULT_SETTINGS, hints: Iterable[Sequence[Input]] = ()
) -> Decision:
    """Decide the properties of `settings`, trying `hints` early as counterexamples.

    Raises InputError if the program does not compile or has no `Main.main`.
    """
    session, hints = create_session(program, settings), list(hints)
    for _ in range(2):  # a JVM crash is attributed to the program only if it repeats in a new JVM
        resolver = VerdictResolver(program, session, hints)
        try:
            resolver.resolve_properties()
            break
        except RunnerCrashError as error:
            resolver.objections = dict.fromkeys(settings.properties, str(error))
    verdicts = {name: resolver.verdicts[name] for name in settings.properties if name in resolver.verdicts}
    reasons = {
        name: resolver.objections.get(name)
        or "; ".join(["no failure found", *resolver.undecided_reasons[name]])
        for name in settings.properties
        if name not in verdicts
    }
    return Decision(verdicts, reasons)
