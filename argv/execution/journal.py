"""Outcomes of stages, kept so that a command resumes where it stopped."""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

import argv
from argv.core.errors import SetupError
from argv.core.outcome import Skipped
from argv.java.toolchain import REQUIRED_JDKS, ensure_jdk

log = logging.getLogger(__name__)

_CHECKSUM_BYTES = 8
_CORRUPTION_CODES = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
)
_SELECT = "SELECT CAST(skipped AS INTEGER), CAST(value AS BLOB) FROM outcomes WHERE key = ?"
_INSERT = "INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?)"


@cache
def compute_code_digest() -> str:
    """Return the digest of argv's own files. Outcomes from a different digest are never reused."""
    root, digest = Path(argv.__file__).parent, hashlib.sha256()
    for file in sorted(root.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()


class Journal:
    """Each outcome stands under the digest of its stage, its item, the JDKs and argv's code.

    Outcomes can be recomputed, so damage costs only the rows that it affects. A row with a wrong checksum
    counts as absent. A corrupt database is replaced, and its readable rows are copied as they are requested.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._corrupt_path = path.with_name(f"{path.name}.corrupt")
        self._database: sqlite3.Connection | None = None
        self._corrupt_database: sqlite3.Connection | None = None
        self._requested_keys: set[bytes] = set()

    def _execute(self, statement: str, *parameters: object) -> Any:
        """Return the statement's first row, or None."""
        try:
            try:
                return self._connect().execute(statement, parameters).fetchone()
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # its message may quote corrupt text
                if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _CORRUPTION_CODES:
                    raise
            self._replace_database()
            return self._connect().execute(statement, parameters).fetchone()
        except sqlite3.DatabaseError as error:
            raise self._create_write_error(error) from error

    def _connect(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect(self._path, isolation_level=None)
            # Exclusive locking needs no shared memory, which a cluster's file system may lack.
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, skipped INTEGER, value BLOB)"
            )
        return self._database

    def _replace_database(self) -> None:
        log.warning("The journal %s is damaged; the outcomes that it lost are recomputed", self._path)
        self.close()
        self._path.replace(self._corrupt_path)
        Path(f"{self._path}-wal").unlink(missing_ok=True)
        uri = f"{self._corrupt_path.absolute().as_uri()}?immutable=1"
        self._corrupt_database = sqlite3.connect(uri, uri=True)
        for key in self._requested_keys:
            self._recover_row(key)

    def _create_write_error(self, error: Exception) -> SetupError:
        return SetupError(
            f"cannot write {self._path} ({error}); free disk space, then run the same command again"
        )

    @cached_property
    def _tool_versions(self) -> list[str]:
        formatter = os.environ.get("ARGV_FORMATTER_JAR", "")
        return [
            compute_code_digest(),
            *(ensure_jdk(major).version for major in REQUIRED_JDKS),
            formatter,
        ]

    def compute_key(self, stage: Callable[..., object], item: object) -> bytes:
        parts = [self._tool_versions, stage.__module__, stage.__qualname__, item]
        try:
            data = msgspec.msgpack.encode(parts, enc_hook=os.fspath, order="deterministic")
        except UnicodeEncodeError:  # a path that is not UTF-8
            data = ascii(msgspec.to_builtins(parts, enc_hook=os.fspath, order="deterministic")).encode()
        return hashlib.sha256(data).digest()

    def get_outcome(self, key: bytes, result_type: Any) -> tuple[Any] | None:
        """Return the outcome for `key` in a 1-tuple, or None if there is none."""
        self._requested_keys.add(key)
        row = self._execute(_SELECT, key) or self._recover_row(key)
        if row is None:
            return None
        is_skipped, value = bool(row[0]), row[1] or b""
        checksum, data = value[:_CHECKSUM_BYTES], value[_CHECKSUM_BYTES:]
        if checksum != _compute_checksum(key, is_skipped, data):
            return None
        return (msgspec.msgpack.decode(data, type=Skipped if is_skipped else result_type),)

    def _recover_row(self, key: bytes) -> Any:
        row = None
        if self._corrupt_database:
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                row = self._corrupt_database.execute(_SELECT, (key,)).fetchone()
        if row:
            self._execute(_INSERT, key, *row)
        return row

    def store_outcome(self, key: bytes, outcome: object) -> None:
        try:
            data = msgspec.msgpack.encode(outcome)
        except UnicodeEncodeError:  # it quotes a path that is not UTF-8, so the next run recomputes it
            return
        is_skipped = isinstance(outcome, Skipped)
        self._execute(_INSERT, key, is_skipped, _compute_checksum(key, is_skipped, data) + data)

    def close(self) -> None:
        for database in filter(None, (self._database, self._corrupt_database)):
            database.close()
        self._database = self._corrupt_database = None
        self._corrupt_path.unlink(missing_ok=True)


def _compute_checksum(key: bytes, is_skipped: bool, data: bytes) -> bytes:
    return hashlib.blake2b(key + bytes([is_skipped]) + data, digest_size=_CHECKSUM_BYTES).digest()
