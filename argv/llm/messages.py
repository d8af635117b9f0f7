"""The records that pass between a caller and the model client."""

from typing import Literal

from msgspec import Struct

# The reasons for which a request has no usable reply.
PROMPT_TOO_LONG = "prompt too long"
BUDGET_EXHAUSTED = "token budget exhausted"
TRUNCATED_REPLY = "truncated reply"
MALFORMED_REPLY = "malformed reply"


class Message(Struct, frozen=True):
    role: Literal["user", "assistant"]
    content: str


class Reply(Struct, frozen=True):
    text: str
    is_truncated: bool
    prompt_tokens: int
    completion_tokens: int

    @property
    def failure_reason(self) -> str:
        """The reason to report if the caller cannot parse `text`."""
        return TRUNCATED_REPLY if self.is_truncated else MALFORMED_REPLY


class Exchange(Struct, frozen=True):
    """One request of a transcript. `outcome` is a short fixed phrase, and `detail` is free text."""

    prompt: str
    reply: str | None
    outcome: str
    detail: str = ""


class ModelUsage(Struct):
    """The token counts include cached replies, so a repeated command stops at the same request."""

    model: str
    requests: int = 0
    cached_requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    outcomes: dict[str, int] = {}  # of the requests for assertions, which have no transcript
