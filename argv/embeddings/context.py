"""Resolves the model and the reference corpus of a command, and embeds groups in that model's space."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from argv.core.errors import InputError, SetupError, require_at_least
from argv.core.files import format_json, read_versioned_json, write_atomically
from argv.corpus.checkout import ensure_default_corpus
from argv.embeddings.embedder import Embedder
from argv.embeddings.groups import (
    EmbeddedGroup,
    compute_item_coverage,
    compute_items_digest,
    has_stored_vectors,
    load_stored_group,
    merge_groups,
    require_comparable,
)
from argv.embeddings.items import EmbeddingItem, read_items
from argv.embeddings.models import (
    CODE_RANK,
    MINI_LM,
    EmbeddingModel,
    ModelUnavailableError,
    is_model_available,
    resolve_model,
)
from argv.embeddings.space import EmbeddingSpace, require_same_space
from argv.embeddings.text import TextPreparation
from argv.features.coverage import Coverage, merge_coverages
from argv.features.index_statistics import BUNDLED_INDEX, read_index_statistics

log = logging.getLogger(__name__)

DEFAULT_CORPUS = "SV-COMP"


class _ModelRecord(Struct):
    format: int
    model: EmbeddingModel


class EmbeddingContext:
    """`state_directory` is where the output directory records its model. `precomputed_groups` already have
    vectors.
    """

    def __init__(
        self,
        model: str | None = None,
        corpus: Sequence[str] = (),
        preparation: TextPreparation = TextPreparation(),  # noqa: B008 (frozen)
        jobs: int | None = None,
        state_directory: Path | None = None,
        precomputed_groups: Sequence[EmbeddedGroup] = (),
        needs_no_corpus: bool = False,
    ) -> None:
        require_at_least("jobs", 1 if jobs is None else jobs, 1)
        self._model_name, self._preparation, self._jobs = model, preparation, jobs
        self._model_record_path = state_directory and state_directory / "model.json"
        self._stored_groups = [load_stored_group(path) for path in corpus if has_stored_vectors(path)]
        sources = [path for path in corpus if not has_stored_vectors(path)]
        self._items = read_items(sources, unit=preparation.unit) if sources else []
        self._has_corpus = needs_no_corpus or bool(corpus)
        self._precomputed_groups = [*precomputed_groups, *self._stored_groups]
        for group in self._precomputed_groups:
            require_comparable(group, self._precomputed_groups[0])
        if model and self._precomputed_groups:
            self._require_compatible_space(self.embedder.space)

    @cached_property
    def embedder(self) -> Embedder:
        """The embedder of the named model, else of the precomputed vectors, else of the recorded model, else
        of the best available one.
        """
        if model := self._resolve_configured_model():
            if self._precomputed_groups and model.revision:
                self._require_compatible_space(
                    EmbeddingSpace(model.name, model.revision, str(self._preparation))
                )
            embedder = Embedder(model, self._preparation, self._jobs)
        else:
            embedder = self._create_default_embedder()
        self._require_compatible_space(embedder.space)
        log.info("Model: %s", embedder.space)
        if self._model_record_path:
            write_atomically(self._model_record_path, format_json(_ModelRecord(1, embedder.model)))
        return embedder

    @cached_property
    def corpus(self) -> EmbeddedGroup:
        if self._stored_groups or self._items:
            parts = [
                *self._stored_groups,
                *([self.embed_group("corpus", self._items)] if self._items else []),
            ]
            return merge_groups(parts[0].name if len(parts) == 1 else "corpus", parts)
        space = self._precomputed_groups[0].space if self._precomputed_groups else self.embedder.space
        if space.is_compatible_with(self._bundled_corpus.space):
            return self._bundled_corpus
        if space.revision == MINI_LM.revision and space.preparation == str(TextPreparation()):
            raise SetupError(
                f"the shipped index has another text preparation ({self._bundled_corpus.space.preparation}); "
                "give --corpus a checkout, or remake the index with `argv index`"
            )
        if not space.model:
            raise InputError(
                f"{self._precomputed_groups[0].name} names no model: give --corpus vectors from the same one"
            )
        return self.embed_group(
            DEFAULT_CORPUS, read_items([str(ensure_default_corpus())], unit=self._preparation.unit)
        )

    @cached_property
    def reachable_corpus_coverage(self) -> Coverage | None:
        """The features of the corpus's code that is reachable from `main`, or None for bare vectors."""
        corpus = self.corpus
        if corpus.coverage is None or corpus.reachable_coverage:
            return corpus.reachable_coverage
        stored_parts = [group.reachable_coverage for group in self._stored_groups if group.reachable_coverage]
        return merge_coverages(
            corpus.name, [*stored_parts, compute_item_coverage(corpus.name, corpus.items, reachable=True)]
        )

    def embed_group(self, name: str, items: Sequence[EmbeddingItem]) -> EmbeddedGroup:
        """Embed `items`. If they are exactly the tasks of the bundled index, reuse its vectors."""
        space = self.embedder.space
        if (
            space.is_compatible_with(self._bundled_corpus.space)
            and compute_items_digest(items) == read_index_statistics().sha256
        ):
            return replace(self._bundled_corpus, name=name, items=items)
        rows = self.embedder.embed_programs(
            [item.get_model_input(self._preparation.unit) for item in items], f"Embedding {name}"
        )
        return EmbeddedGroup(name, items, rows, space, compute_item_coverage(name, items))

    @cached_property
    def _bundled_corpus(self) -> EmbeddedGroup:
        return load_stored_group(BUNDLED_INDEX)

    def _resolve_configured_model(self) -> EmbeddingModel | None:
        if self._model_name:
            return resolve_model(self._model_name)
        if self._precomputed_groups:
            space = self._precomputed_groups[0].space
            if not space.model:
                raise InputError(
                    f"{self._precomputed_groups[0].name} names no model, so all other groups need vectors too"
                )
            return (
                resolve_model(space.model)
                if Path(space.model).is_dir()
                else EmbeddingModel(space.model, space.revision)
            )
        if self._model_record_path and self._model_record_path.exists():
            model = read_versioned_json(self._model_record_path, _ModelRecord, 1).model
            return resolve_model(model.name) if Path(model.name).is_dir() else model
        return None

    def _create_default_embedder(self) -> Embedder:
        """Use CodeRankEmbed, or MiniLM as a fallback. CodeRankEmbed is downloaded only after a corpus for it
        is available.
        """
        try:
            if not is_model_available(CODE_RANK):
                raise ModelUnavailableError("it cannot be downloaded")
            if not self._has_corpus:
                ensure_default_corpus()
            return Embedder(CODE_RANK, self._preparation, self._jobs).load_model()
        except SetupError as error:
            log.warning("Using %s in place of %s: %s", MINI_LM.name, CODE_RANK.name, error)
            return Embedder(MINI_LM, self._preparation, self._jobs)

    def _require_compatible_space(self, space: EmbeddingSpace) -> None:
        for group in self._precomputed_groups:
            require_same_space(group.name, group.space, "this command", space)
