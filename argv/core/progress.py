"""Progress of long steps. Library code reports it here; it is shown only if the caller installs a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

type Advance = Callable[[int], None]
type Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _show_no_progress(title: str, total: int | None) -> Iterator[Advance]:
    yield lambda count: None


display: ContextVar[Display] = ContextVar("display", default=_show_no_progress)


def track_progress(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Report the progress of one step.

    `with track_progress("Embedding", len(texts)) as advance: ... advance(1)`
    """
    return display.get()(title, total)
