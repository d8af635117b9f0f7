"""The engine's settings and the results of its runs."""

import struct
from typing import Literal

from msgspec import Struct

from argv.core.outcome import DEFAULT_SEED
from argv.tasks.records import NO_RUNTIME_EXCEPTION, PROPERTIES, VALID_ASSERT, Input, Property

# ok: main returned. assertion: a failed assert left main. exception: a RuntimeException left main.
# other: a checked exception or an error left main. assume: an assumption failed.
# limit: out of fuel, stack, memory or time. outside: the run used more of the JDK than the allow-list.
type Ending = Literal["ok", "assertion", "exception", "other", "assume", "limit", "outside"]

VIOLATION: dict[Property, Ending] = {VALID_ASSERT: "assertion", NO_RUNTIME_EXCEPTION: "exception"}

# The direction in which the loosely specified results of Math are changed by one ulp.
type Nudge = Literal["none", "up", "down", "mixed"]
NUDGES: tuple[Nudge, ...] = ("up", "down", "mixed")

# The requests of the warm JVM. `cover` is `exhaust` with a selection of paths for the cross-check.
type Operation = Literal["load", "run", "sample", "exhaust", "cover", "search"]


class EngineSettings(Struct, frozen=True):
    """Budgets count fuel, never seconds: a unit is a call, a loop iteration or some bytes allocated."""

    seed: int = DEFAULT_SEED
    properties: tuple[Property, ...] = PROPERTIES
    fuel: int = 1_000_000  # for one run
    search_fuel: int = 10_000_000  # for a whole search; each run also costs 100
    max_runs: int = 1_000_000  # for one exhaustion
    exhaustion_fuel: int = 400_000_000  # for one exhaustion
    jbmc: bool = False  # for proofs and for traces to replay
    brief_jbmc: bool = False  # JBMC runs only where a proof is possible, with a small budget
    foreign: bool = False  # for audits: counterexamples may leave the allow-list, and are not nudged
    sandboxed: bool = True


DEFAULT_SETTINGS = EngineSettings()


class Conditions(Struct, frozen=True):
    """How runs are made. `fuel` overrides the session's; `settings` is what `Probe.setting` returns."""

    assertions: bool = True
    nudge: Nudge = "none"
    fuel: int | None = None
    settings: tuple[int, ...] = ()
    coverage: bool = False


class Trial(Struct, frozen=True):
    """Inputs to run. Where one is missing or of another type, the run gets the allowed value nearest zero."""

    inputs: tuple[Input, ...] = ()
    settings: tuple[int, ...] | None = None  # overrides those of the conditions


class Run(Struct, frozen=True):
    """One run from fresh static state. `inputs` are those that it used."""

    ending: Ending
    inputs: tuple[Input, ...]
    fuel: int
    assertion_failed: bool = False  # even if the program caught the error
    detail: str = ""  # the class thrown, the limit exceeded or the member used
    file: str | None = None  # where in the program it was thrown
    line: int | None = None
    outside: str | None = None  # a member outside the allow-list that a foreign task used
    notes: bytes = b""  # of `Probe.note`: little-endian doubles, alternating id and value
    lines: dict[str, tuple[int, ...]] = {}  # with coverage: the lines run, by file
    edges: tuple[int, ...] = ()  # with coverage: the sides of branches taken, numbered within this program

    def decode_notes(self) -> list[tuple[int, float]]:
        return [(int(site), value) for site, value in struct.iter_unpack("<dd", self.notes)]


class CheckCounts(Struct, frozen=True):
    """For one id of `Probe.check`: the runs that reached it, the runs that failed it, and
    the first failure.
    """

    reached: int
    failed: int
    first_failure: tuple[Input, ...] | None = None


class PathResult(Struct, frozen=True):
    """What is observable of a run without instrumentation. Any AssertionError has the ending `assertion`."""

    ending: Ending
    detail: str
    input_count: int

    def __str__(self) -> str:
        return f"{self.detail or self.ending} after {self.input_count} inputs"


class CoveringPath(Struct, frozen=True):
    """A path to cross-check. Inputs are in the runner's own encoding, which preserves unpaired surrogates."""

    encoded_inputs: tuple[str, ...]
    result: PathResult


class Batch(Struct, frozen=True):
    """The aggregated results of many runs."""

    count: int
    fuel: int
    endings: dict[Ending, int]  # those that occurred
    examples: dict[Ending, tuple[Run, ...]]  # the first few runs of each, with distinct inputs
    tallies: dict[int, CheckCounts]
    runs: tuple[Run, ...]  # every run, in order, where they are kept
    assertion_failures: int  # runs in which an assert failed, caught or not
    assertions_matter: bool  # whether these inputs might run differently with assertions off
    loose_math: bool  # whether any run called a loosely specified method of Math
    space: float  # of a sample: an estimate of the runs that exhaustion would take; 1e300 or more if endless
    complete: bool  # of an exhaustion: every path ran to its end, within the limits and the allow-list
    stopped: str  # why the work ended early, or ""
    found: dict[Property, tuple[Run, ...]]  # of a search: shrunk runs that fail in both assertion modes
    doubts: dict[Property, str]  # observations that rule out `true`
    covering_paths: tuple[CoveringPath, ...] = ()  # of a complete exhaustion with `select_paths`

    def compute_rate(self, ending: Ending) -> float:
        """Return the fraction of runs with `ending` among those that satisfied their assumptions."""
        return self.endings.get(ending, 0) / max(self.count - self.endings.get("assume", 0), 1)
