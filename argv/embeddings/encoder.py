"""Encoders, which convert text chunks to vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from argv.embeddings.models import EmbeddingModel, has_pooling_mode, read_model_config
from argv.selection.vectors import Matrix
lazy from argv.embeddings.bert import BertEncoder
lazy from argv.embeddings.general import SentenceTransformerEncoder


class Encoder(Protocol):
    tokenizer: Any  # a `tokenizers.Tokenizer` that neither pads nor truncates
    window: int  # the most tokens of one chunk, special tokens included

    def encode(self, texts: Sequence[str], jobs: int) -> Iterator[tuple[Sequence[str], Matrix]]:
        """Yield batches of texts with their vectors. A text's vector does not depend on the other texts."""


def open_encoder(model: EmbeddingModel, directory: Path) -> Encoder:
    """Return the fast encoder for a plain BERT on a CPU, and otherwise the sentence-transformers encoder."""
    if _is_plain_bert(directory) and not _may_have_gpu():
        return BertEncoder(directory)
    return SentenceTransformerEncoder(model, directory)


def _is_plain_bert(directory: Path) -> bool:
    config, sentence_config = (
        read_model_config(directory, "config.json"),
        read_model_config(directory, "sentence_bert_config.json"),
    )
    modules = [module["type"].rpartition(".")[2] for module in read_model_config(directory, "modules.json")]
    return (
        config.get("architectures") == ["BertModel"]
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and modules in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and has_pooling_mode(read_model_config(directory, "1_Pooling/config.json"), "mean")
        and bool(sentence_config.get("max_seq_length"))
        and not sentence_config.get("do_lower_case")
        and not read_model_config(directory, "config_sentence_transformers.json").get("default_prompt_name")
        and all((directory / name).exists() for name in ("model.safetensors", "tokenizer.json"))
    )


def _may_have_gpu() -> bool:
    """Check for NVIDIA and AMD device files, which avoids importing torch."""
    return any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg"))
