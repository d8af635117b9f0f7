"""Task records: origin, derivation, and the evidence for each verdict."""

import re
from typing import Literal

from msgspec import Struct

from argv.java.program import Program

type Property = Literal["valid-assert", "no-runtime-exception"]
VALID_ASSERT: Property = "valid-assert"
NO_RUNTIME_EXCEPTION: Property = "no-runtime-exception"
PROPERTIES: tuple[Property, ...] = (VALID_ASSERT, NO_RUNTIME_EXCEPTION)
HISTORY_KINDS = ("fix", "change")  # of a `Lineage`
RECEIVER_SLOT, RESULT_SLOT = "$this", "$result"  # in the condition of an `AuthorStatement`

type EvidenceKind = Literal["counterexample", "exhaustion", "proof", "construction"]
type TaskKind = Literal["assertion", "exception", "reachability", "regression", "equivalence"]
type InputType = Literal["boolean", "byte", "char", "short", "int", "long", "float", "double", "String"]


class Input(Struct, frozen=True):
    """The result of one `Verifier.nondet*` call, in a form that Java can parse.

    A char is its numeric code.
    """

    type: InputType
    value: str


class Evidence(Struct, frozen=True, omit_defaults=True):
    """A verdict and its justification."""

    verdict: bool
    by: EvidenceKind
    inputs: tuple[Input, ...] | None = None  # counterexample
    sites: tuple[str, ...] | None = None  # counterexample: where each input is read, as `Main.java:12`
    failure: str | None = None  # counterexample: what was thrown, and where
    runs: int | None = None  # exhaustion
    unwind: int | None = None  # proof
    rewrite: str | None = None  # construction
    callers: tuple[tuple[str, ...], ...] | None = None  # counterexample: up to two frames above each site

    def __post_init__(self) -> None:
        if self.verdict == (self.by == "counterexample"):
            raise ValueError(f"{self.by} cannot show the verdict {str(self.verdict).lower()}")
        if self.by == "counterexample" and self.inputs is None:
            raise ValueError("a counterexample needs its inputs")


class LicenseOverride(Struct, frozen=True):
    """The user replaced the `recognized` license of the file `path` with `license`."""

    path: str
    recognized: str
    license: str


class Origin(Struct, frozen=True, omit_defaults=True):
    """The file that a task was made from. `path` is relative to the project; `license` is SPDX, if known."""

    project: str
    url: str | None
    commit: str | None
    path: str
    license: str | None
    subdirectory: str = ""  # of the project within the repository at `url`
    license_overrides: tuple[LicenseOverride, ...] = ()


class Replacement(Struct, frozen=True):
    """Original code that the task replaces or omits."""

    original: str
    replacement: str
    why: str


class Slice(Struct, frozen=True):
    """The files and members that a candidate retains from its project, and the replaced code."""

    files: tuple[str, ...]
    kept: tuple[str, ...]  # members, such as `Hex.decode(char[])`
    replaced: tuple[Replacement, ...]


class Assertion(Struct, frozen=True):
    """An assertion of a labeled task. `source` is a human-readable description of its provenance."""

    line: int
    text: str
    source: str


def format_argument_slot(index: int) -> str:
    return f"${index}"


class AuthorStatement(Struct, frozen=True, omit_defaults=True):
    """A Java `condition` that a test or a Javadoc comment states for a call of `method` that returns.

    In it, `$0`, `$1` and so on are the arguments, `$this` is the receiver and `$result` is the result.
    """

    method: str  # such as `Hex.decode(char[])`
    condition: str
    source: Literal["test", "javadoc"]
    path: str
    quote: str
    line: int | None = None
    is_conjecture: bool = False  # the test may hold only for its own values, so a violation shows no bug

    @property
    def mentions_null(self) -> bool:
        return re.search(r"\bnull\b", self.condition) is not None

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    def describe(self) -> str:
        origin = "generalized from the test at" if self.source == "test" else "stated by the Javadoc in"
        return f"{origin} {self.location}: {self.quote}"


class InputExamples(Struct, frozen=True):
    """Literals that the project's tests pass for `parameter`, or for any string parameter if that is ""."""

    parameter: str
    values: tuple[str | int | float, ...]


class Lineage(Struct, frozen=True, omit_defaults=True):
    """How a task was derived from another.

    For the kinds "fix" and "change", `parent` names the earlier version of the code, and `commit` the later.
    """

    parent: str
    kind: Literal["rewrite", "bug", "construction", "repair", "fix", "change"]
    change: str
    file: str | None = None
    line: int | None = None
    commit: str | None = None


class ManualEdit(Struct, frozen=True):
    """A person's change to a finished task: the digests of its sources before and after, and the diff."""

    original_sha256: str
    edited_sha256: str
    diff: str | None  # None if the original text was not stored


class TaskQuality(Struct, frozen=True, omit_defaults=True):
    """Measurements of a task's final text. They rank tasks, and no verdict depends on them."""

    score: float  # the combined score, from 0 to 1
    executed_fraction: float  # of the statements
    executed_lines: tuple[int, ...] = ()  # of Main.java
    mutation_score: float | None = None  # safe tasks: the fraction of mutants that violate the property
    failure_rate: float | None = None  # unsafe tasks: the fraction of random runs that violate it
    has_unbounded_input: bool = False  # a full-range number or an unbounded string
    is_null_check: bool = False  # the property rests on null checks alone
    has_author_property: bool = False  # a test, the Javadoc or an assertion of the project states it


class TaskMetadata(Struct, frozen=True, omit_defaults=True):
    """The task metadata that an evidence file stores. A candidate has no verdicts."""

    origin: Origin | None = None
    slice: Slice | None = None
    lineage: Lineage | None = None
    kind: TaskKind | None = None
    quality: TaskQuality | None = None
    assertions: tuple[Assertion, ...] = ()
    bounds: tuple[str, ...] = ()  # the assumptions on inputs, as Java conditions
    tools: dict[str, str | list[str] | None] = {}  # versions; None for an optional tool that was off
    verdicts: dict[Property, Evidence] = {}
    ancestry: tuple[Lineage, ...] = ()  # the derivations before `lineage`, oldest first
    edits: tuple[ManualEdit, ...] = ()  # oldest first
    statements: tuple[AuthorStatement, ...] = ()  # only in a candidate
    examples: tuple[InputExamples, ...] = ()  # only in a candidate

    def list_derivations(self) -> tuple[Lineage, ...]:
        return (*self.ancestry, self.lineage) if self.lineage else self.ancestry


class TaskRecord(Struct, frozen=True):
    """An in-memory candidate or labeled task, passed between stages."""

    name: str
    program: Program
    metadata: TaskMetadata = TaskMetadata()
