"""A content-addressed cache of chunk vectors in the user's cache directory."""

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

import numpy as np

from argv.core.cache import get_cache_directory
from argv.embeddings.models import EmbeddingModel
from argv.selection.vectors import Matrix

log = logging.getLogger(__name__)


class VectorStore:
    """One SQLite file per model revision. If the file is unusable, vectors are recomputed."""

    def __init__(self, model: EmbeddingModel) -> None:
        self._path = get_cache_directory() / "vectors" / f"{_compute_key(str(model)).hex()}.sqlite"
        self._warned = False

    def get_vectors(self, texts: Iterable[str]) -> dict[str, Matrix]:
        vectors = {}
        with self._open_database() as database:
            for text in texts:
                row = database.execute(
                    "SELECT vector FROM chunks WHERE key = ?", (_compute_key(text),)
                ).fetchone()
                if row:
                    vectors[text] = np.frombuffer(row[0], "<f4")
        return vectors

    def put_vectors(self, vectors: Mapping[str, Matrix]) -> None:
        rows = [(_compute_key(text), vector.astype("<f4").tobytes()) for text, vector in vectors.items()]
        with self._open_database() as database:
            database.executemany("INSERT OR IGNORE INTO chunks VALUES (?, ?)", rows)

    @contextmanager
    def _open_database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            database = _connect_database(str(self._path))
        except (OSError, sqlite3.Error) as error:
            self._warn_once(error)
            database = _connect_database(":memory:")
        try:
            with closing(database), database:
                yield database
        except sqlite3.Error as error:
            self._warn_once(error)

    def _warn_once(self, error: Exception) -> None:
        if not self._warned:
            log.warning("The cache of vectors cannot be used, so none is kept: %s: %s", self._path, error)
        self._warned = True


def _connect_database(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS chunks (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    return database


def _compute_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
