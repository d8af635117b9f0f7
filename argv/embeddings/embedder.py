"""Converts programs to vectors: preprocess, split into chunks, encode the uncached chunks, and average."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from argv.core.progress import track_progress
from argv.embeddings.encoder import Encoder, open_encoder
from argv.embeddings.models import EmbeddingModel, ModelUnavailableError, fetch_model
from argv.embeddings.space import EmbeddingSpace
from argv.embeddings.store import VectorStore
from argv.embeddings.text import (
    EMPTY_TEXT_PLACEHOLDER,
    Chunk,
    TextPreparation,
    split_into_chunks,
)
from argv.java.program import Program
from argv.selection.vectors import Matrix

_SAVE_INTERVAL = 256  # in chunks; the most that an interrupted run loses


class Embedder:
    """The constructor downloads the model if necessary. The model is loaded on first use."""

    def __init__(self, model: EmbeddingModel, preparation: TextPreparation, jobs: int | None = None) -> None:
        self.model, self._directory = fetch_model(model)
        self.space = EmbeddingSpace(self.model.name, self.model.revision, str(preparation))
        self._preparation, self._jobs = preparation, jobs or len(os.sched_getaffinity(0))
        self._store = VectorStore(self.model)

    def load_model(self) -> Self:
        """Load the model eagerly, so that a loading error is raised now."""
        _ = self._encoder
        return self

    def embed_programs(self, programs: Sequence[Program], title: str = "Embedding") -> Matrix:
        """Return one unit row per program: the mean of its chunk vectors, weighted by token count.

        Rows are float16, as in the bundled index, so that a checkout and its index give the same results.
        """
        chunks = self.split_programs(programs)
        vectors = self._get_chunk_vectors(
            list(dict.fromkeys(chunk.text for program_chunks in chunks for chunk in program_chunks)), title
        )
        means = [
            np.sum([vectors[c.text] * c.token_count for c in program_chunks], axis=0, dtype=np.float64)
            for program_chunks in chunks
        ]
        return np.array([mean / np.linalg.norm(mean) for mean in means], np.float16)

    def split_programs(self, programs: Sequence[Program]) -> list[list[Chunk]]:
        """Return the chunks of each program. A program without code has one placeholder chunk."""
        texts = [self._preparation.prepare_texts(program) for program in programs]
        chunks_by_text = {
            text: self._split_text(text)
            for text in dict.fromkeys(text for program_texts in texts for text in program_texts)
        }
        return [
            [chunk for text in program_texts for chunk in chunks_by_text[text]]
            or [Chunk(EMPTY_TEXT_PLACEHOLDER, 1)]
            for program_texts in texts
        ]

    def _split_text(self, text: str) -> list[Chunk]:
        tokenizer = self._encoder.tokenizer
        starts = [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]
        return split_into_chunks(
            text, starts, self._encoder.window - tokenizer.num_special_tokens_to_add(False)
        )

    def _get_chunk_vectors(self, texts: list[str], title: str) -> dict[str, Matrix]:
        vectors = self._store.get_vectors(texts)
        if missing := [text for text in texts if text not in vectors]:
            vectors |= self._encode_and_store(missing, title)
        return vectors

    def _encode_and_store(self, texts: list[str], title: str) -> dict[str, Matrix]:
        saved: dict[str, Matrix] = {}
        unsaved: dict[str, Matrix] = {}
        with track_progress(title, len(texts)) as advance:
            for batch, rows in self._encoder.encode(texts, self._jobs):
                norms = np.linalg.norm(rows, axis=1, keepdims=True)
                if not (np.isfinite(norms) & (norms > 0)).all():
                    raise ModelUnavailableError(
                        f"the model {self.model.name} gave a vector of NaN or of zeros"
                    )
                unsaved.update(zip(batch, rows / norms, strict=True))
                if len(unsaved) >= _SAVE_INTERVAL or len(saved) + len(unsaved) == len(texts):
                    self._store.put_vectors(unsaved)
                    saved |= unsaved
                    unsaved = {}
                advance(len(batch))
        return saved

    @cached_property
    def _encoder(self) -> Encoder:
        return open_encoder(self.model, self._directory)
