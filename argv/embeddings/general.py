"""Any sentence-transformers model, on a GPU if there is one, and never with remote code."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, Transformer
from tokenizers import Tokenizer
from transformers.utils import logging as transformers_logging

from argv.embeddings.cpu import encode_individually, has_bfloat16
from argv.embeddings.models import (
    EmbeddingModel,
    ModelAssemblyConfig,
    ModelUnavailableError,
    find_assembly_config,
    read_model_config,
)
from argv.selection.vectors import Matrix

BATCH_TOKENS = 16_384
_MAX_WINDOW = 8192
_LENGTH_STEP = 32

# CodeRankEmbed's configuration uses GPT-2's names, which the native nomic_bert class does not read.
_NOMIC_BERT_NAMES = {
    "n_embd": "hidden_size",
    "n_layer": "num_hidden_layers",
    "n_head": "num_attention_heads",
    "n_inner": "intermediate_size",
    "layer_norm_epsilon": "layer_norm_eps",
}


class SentenceTransformerEncoder:
    def __init__(self, model: EmbeddingModel, directory: Path) -> None:
        transformers_logging.disable_progress_bar()
        try:
            assembly_config = find_assembly_config(model, directory)
            self._model = (
                _assemble_model(directory, assembly_config) if assembly_config else _load_model(directory)
            )
            _require_loaded_weights(self._model)
            self.tokenizer = Tokenizer.from_str(self._model.tokenizer.backend_tokenizer.to_str())
        except Exception as error:  # the loaders raise undocumented exceptions for invalid model files
            cause = " ".join(str(error).split())[:300]
            raise ModelUnavailableError(f"the model {model.name} cannot be loaded: {cause}") from error
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.window: int = min(self._model.max_seq_length or _MAX_WINDOW, _MAX_WINDOW)
        self._model.eval()
        self._on_cpu = self._model.device.type == "cpu"
        if self._on_cpu and has_bfloat16():
            for weights in self._model.parameters():  # not buffers: rotary positions need their precision
                weights.data = weights.data.bfloat16()

    def encode(self, texts: Sequence[str], jobs: int) -> Iterator[tuple[Sequence[str], Matrix]]:
        if self._on_cpu:
            self._run_model(["x"])  # the tokenizer is configured on first use; avoid a race between threads
            return encode_individually(lambda text: self._run_model([text]), texts, jobs)
        return self.encode_batches(texts)

    def encode_batches(self, texts: Sequence[str]) -> Iterator[tuple[Sequence[str], Matrix]]:
        """Encode batches of `BATCH_TOKENS` tokens. The batch shape depends only on the text's length, so a
        partial batch is padded.
        """
        lengths = {text: self._compute_padded_length(text) for text in texts}
        for length, group in groupby(sorted(texts, key=lengths.__getitem__), lengths.__getitem__):
            same_length_texts, batch_size = list(group), max(1, BATCH_TOKENS // length)
            padding = {"text": {"padding": "max_length", "max_length": length}}
            for start in range(0, len(same_length_texts), batch_size):
                batch = same_length_texts[start : start + batch_size]
                padded_batch = batch + batch[:1] * (batch_size - len(batch))
                yield batch, self._run_model(padded_batch, processing_kwargs=padding)[: len(batch)]

    def _compute_padded_length(self, text: str) -> int:
        token_count = len(self.tokenizer.encode(text))
        return min(token_count + -token_count % _LENGTH_STEP, self.window)

    def _run_model(self, texts: list[str], **options: Any) -> Matrix:
        vectors = self._model.encode(texts, batch_size=len(texts), show_progress_bar=False, **options)
        return np.asarray(vectors, np.float32)


def _load_model(directory: Path) -> Any:
    return SentenceTransformer(str(directory), trust_remote_code=False, local_files_only=True)


def _require_loaded_weights(model: Any) -> None:
    """Refuse parameters that transformers initialized randomly because the checkpoint lacks them.

    Its loader marks each parameter that it read. BERT's pooler is optional, and no embedding uses it.
    """
    networks = (module.auto_model for module in model.modules() if isinstance(module, Transformer))
    missing_names = [
        name
        for network in networks
        for name, parameter in network.named_parameters()
        if not getattr(parameter, "_is_hf_initialized", False) and not name.startswith("pooler.")
    ]
    if missing_names:
        raise ValueError(f"its checkpoint lacks {len(missing_names):,} weights, such as {missing_names[0]}")


def _assemble_model(directory: Path, assembly_config: ModelAssemblyConfig) -> Any:
    config = read_model_config(directory, "config.json")
    native_config = {new: config[old] for old, new in _NOMIC_BERT_NAMES.items() if config.get(old)}
    if "n_embd" in config:
        native_config["head_dim"] = config["n_embd"] // config["n_head"]
        native_config["rope_parameters"] = {
            "rope_type": "default",
            "rope_theta": config.get("rotary_emb_base", 1000),
        }
    safe_options = {"trust_remote_code": False, "local_files_only": True}
    is_large_model = assembly_config.pooling == "lasttoken"  # the 7B model takes 28 GB in float32
    transformer = Transformer(
        str(directory),
        max_seq_length=assembly_config.window,
        model_kwargs={**safe_options, "dtype": torch.bfloat16 if is_large_model else torch.float32},
        processor_kwargs=dict(safe_options),
        config_kwargs={**safe_options, **native_config},
    )
    pooling = Pooling(transformer.get_embedding_dimension(), pooling_mode=assembly_config.pooling)
    return SentenceTransformer(modules=[transformer, pooling, Normalize()])
