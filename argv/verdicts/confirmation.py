"""Confirm counterexamples by replaying them in fresh JVMs on the uninstrumented classes."""

from collections.abc import Generator, Sequence
from contextlib import closing

import msgspec
from msgspec import Struct

from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK
from argv.tasks.records import NO_RUNTIME_EXCEPTION, Evidence, Input, Property
from argv.verdicts.jvm import create_runner_service, encode_classes, encode_inputs, send_request
from argv.verdicts.runs import VIOLATION, Ending
from argv.verdicts.session import Session

# A failure that may depend on more than its inputs must recur, also in JVMs with other defaults.
_REPLAY_COUNT = 5
_ALTERNATIVE_OPTIONS = (
    *("-Duser.language=tr", "-Duser.country=TR", "-Dfile.encoding=ISO-8859-1"),
    *("-Duser.timezone=Asia/Kathmandu", "-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"),
)


class Replay(Struct, frozen=True):
    """How a replay ended. `frames` are those of the program, innermost first; `sites` read the inputs."""

    ending: Ending
    detail: str
    message: str
    frames: tuple[str, ...]
    sites: tuple[str, ...]
    callers: tuple[tuple[str, ...], ...]

    def to_evidence(self, inputs: Sequence[Input]) -> Evidence:
        callers = self.callers if any(self.callers) else None
        return Evidence(False, "counterexample", tuple(inputs), self.sites, str(self), callers=callers)

    @property
    def exception_text(self) -> str:
        return self.detail + (f": {' '.join(self.message.split())}" if self.message else "")

    def __str__(self) -> str:
        if self.ending in ("ok", "assume"):
            return "main returns" if self.ending == "ok" else "an assumption fails"
        return self.exception_text + (f" at {self.frames[0]}" if self.frames else "")


def confirm_counterexample(
    session: Session, property_name: Property, inputs: Sequence[Input], *, repeat: bool = False
) -> Replay | str:
    """Return the failing run if `inputs` violate the property, or else the reason why they do not.

    The violation must occur on both JDKs and, for no-runtime-exception, with assertions on and off.
    """
    replays = []
    for major in (OLDEST_JDK, CURRENT_JDK):
        for options in ((), _ALTERNATIVE_OPTIONS) if repeat else ((),):
            with closing(
                _generate_replays(
                    session.with_jdk(major), property_name, inputs, options, _REPLAY_COUNT if repeat else 1
                )
            ) as results:
                for assertions, replay in results:
                    if replay.ending != VIOLATION[property_name]:
                        mode = ("on" if assertions else "off") + (" and other defaults" if options else "")
                        return f"on JDK {major} with assertions {mode}: {replay}"
                    replays += [replay] if assertions and not options else []
    return replays[-1]


def _generate_replays(
    session: Session,
    property_name: Property,
    inputs: Sequence[Input],
    options: Sequence[str],
    repeat_count: int,
) -> Generator[tuple[bool, Replay]]:
    service = create_runner_service(
        "argv.runner.CounterexampleReplay",
        session.major,
        session.settings.sandboxed,
        warm=False,
        extra_options=options,
    )
    with closing(service):
        for assertions in (
            (True, False) if property_name == NO_RUNTIME_EXCEPTION else (True,)
        ) * repeat_count:
            fields = [assertions, *encode_inputs(inputs), *encode_classes(session.classes)]
            yield assertions, msgspec.json.decode(send_request(service, fields)[0], type=Replay)
