"""Errors in fetching a repository, and retries of transient ones."""

import logging
import time
from collections.abc import Callable

from argv.core.errors import InputError
from argv.core.outcome import Failed, Skipped

log = logging.getLogger(__name__)


RETRY_DELAYS = (1, 2, 4, 8)  # seconds

REPOSITORY_NOT_FOUND = "repository is gone or private"
REPOSITORY_EMPTY = "repository is empty"
REPOSITORY_BLOCKED = "repository is blocked"
NO_SUCH_REF = "no such branch, tag or commit"
TOO_LARGE = "download is too large"
DOWNLOAD_FAILED = "download failed"


class PermanentSourceError(InputError):
    """One project is unavailable or rejected, and a retry would not change that."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.outcome = Skipped(reason, detail)


class TransientSourceError(InputError):
    """A temporary failure. The next run retries the project."""

    @property
    def outcome(self) -> Skipped:
        return Failed(DOWNLOAD_FAILED, str(self))


def retry_transient_errors[T](subject: str, attempt: Callable[[], T]) -> T:
    for delay in RETRY_DELAYS:
        try:
            return attempt()
        except TransientSourceError as error:
            log_and_sleep(delay, f"{subject}: {error}")
    return attempt()


def log_and_sleep(seconds: float, reason: str) -> None:
    log.warning("%s; waiting %.0f s", reason, seconds)
    time.sleep(seconds)
