"""A cache of server responses, so that a resumed or repeated crawl gets the same results as the first one."""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

import msgspec
from msgspec import Struct

from argv.core.files import write_atomically
from argv.core.outcome import Skipped
from argv.sources.errors import PermanentSourceError


class _CachedResponse[T](Struct):
    value: T | None = None
    refusal: Skipped | None = None


class ResponseCache:
    """If `directory` is None, nothing is cached."""

    def __init__(self, directory: Path | None) -> None:
        self._directory = directory

    def clear(self) -> None:
        if self._directory:
            shutil.rmtree(self._directory, ignore_errors=True)

    def get_or_fetch[T](
        self, key: str, value_type: type[T], fetch: Callable[[], T], cache_errors: bool = True
    ) -> T:
        """Return the cached result for `key`, or call `fetch`. If `cache_errors` is true, a
        PermanentSourceError is cached too.
        """
        if self._directory is None:
            return fetch()
        file = self._directory / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        response: _CachedResponse[T] | None = None
        with suppress(FileNotFoundError, msgspec.DecodeError):
            response = msgspec.json.decode(file.read_bytes(), type=_CachedResponse[value_type])  # type: ignore[valid-type]
        if response is None:
            try:
                response = _CachedResponse(fetch())
            except PermanentSourceError as error:
                if not cache_errors:
                    raise
                response = _CachedResponse(refusal=error.outcome)
            write_atomically(file, msgspec.json.encode(response))
        if response.refusal:
            raise PermanentSourceError(response.refusal.reason, response.refusal.detail)
        return cast(T, response.value)
