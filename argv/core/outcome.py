"""The outcome of a stage for one item: a result, a skip with a reason, or a failure."""

from msgspec import Struct

DEFAULT_SEED = 2026
FAILURE_KEY = "is_failure"  # the attribute that marks the log record of a `Failed` outcome


class Skipped(Struct, frozen=True):
    """The item produced no result. Funnels count by `reason`, a short fixed phrase; `detail` is free text."""

    reason: str
    detail: str = ""

    def summarize_detail(self) -> str:
        """Return `detail` on one line."""
        return " ".join(self.detail.split())


class Failed(Skipped, frozen=True):
    """The stage raised or its worker died; `detail` holds the traceback. The next run retries the item."""

    def summarize_detail(self) -> str:
        return self.detail.strip().rpartition("\n")[2].strip()


type Outcome[T] = T | Skipped
