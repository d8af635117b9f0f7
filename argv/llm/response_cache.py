"""Stored replies, which make a command resumable and repeatable."""

import hashlib
import json
from pathlib import Path

import msgspec

from argv.core.files import format_json, write_atomically
from argv.llm.messages import Reply


class ResponseCache:
    """One file for each request, named by the request's digest. A damaged file counts as absent."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def read_reply(self, request: object) -> Reply | None:
        try:
            return msgspec.json.decode(self._get_path(request).read_bytes(), type=Reply)
        except FileNotFoundError, ValueError:
            return None

    def write_reply(self, request: object, reply: Reply) -> None:
        write_atomically(self._get_path(request), format_json(reply))

    def _get_path(self, request: object) -> Path:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return self._directory / f"{digest}.json"
