"""What an oracle source proposes."""

from enum import IntEnum
from typing import NamedTuple

from argv.java.assertion_sites import AssertionSite
from argv.tasks.records import NO_RUNTIME_EXCEPTION, VALID_ASSERT, AuthorStatement, Property, TaskKind


class Authority(IntEnum):
    """Who stated a property. A higher authority gives a higher score."""

    INFERRED = 0  # from runs, or from the structure of the code
    MODEL = 1  # a language model
    CONVENTION = 2  # a contract of the JDK, or the name of a method
    AUTHOR = 3  # the project's assertions, tests or Javadoc


class PreStateValue(NamedTuple):
    """A local variable that saves the value of `expression` at the byte `offset`, for use in a condition."""

    placeholder: str  # the variable's name in conditions, until insertion selects an unused one
    preferred_name: str
    type: str
    expression: str
    offset: int


class AssertionCandidate(NamedTuple):
    """A side-effect-free `condition` to assert at `site`.

    A candidate without a site inserts nothing: its property is the absence of runtime exceptions if `kind`
    is `exception`, and otherwise the assertions that the program already has.
    """

    site: AssertionSite | None
    condition: str
    description: str  # of its provenance, for the review sheet
    priority: float  # from 0 to 1: how informative a condition of this form is
    kind: TaskKind = "assertion"
    authority: Authority = Authority.INFERRED
    pre_state: tuple[PreStateValue, ...] = ()
    statement: AuthorStatement | None = None  # that `condition` instantiates

    @property
    def readable_condition(self) -> str:
        """`condition` with the preferred names of the pre-state values."""
        text = self.condition
        for value in self.pre_state:
            text = text.replace(value.placeholder, value.preferred_name)
        return text


def get_deciding_property(kind: TaskKind | None) -> Property:
    """Return the property whose verdict makes a task of `kind` safe or unsafe."""
    return NO_RUNTIME_EXCEPTION if kind == "exception" else VALID_ASSERT
