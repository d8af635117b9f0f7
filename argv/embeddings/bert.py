"""The fast path for mean-pooled BERT models such as MiniLM.

It needs no import of transformers, which takes longer than embedding a hundred tasks, and it does not
import torch either until a chunk is missing from the cache.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from tokenizers import Tokenizer
lazy from safetensors import SafetensorError

from argv.embeddings.models import ModelUnavailableError, read_model_config
from argv.selection.vectors import Matrix
lazy from argv.embeddings.bert_network import BertNetwork
lazy from argv.embeddings.cpu import encode_individually, has_bfloat16


class BertEncoder:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self.window: int = read_model_config(directory, "sentence_bert_config.json")["max_seq_length"]
        self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    def encode(self, texts: Sequence[str], jobs: int) -> Iterator[tuple[Sequence[str], Matrix]]:
        network = self._network
        return encode_individually(lambda text: network(self._tokenize_text(text)), texts, jobs)

    def _tokenize_text(self, text: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(text).ids
        return ids if len(ids) <= self.window else [*ids[: self.window - 1], ids[-1]]

    @cached_property
    def _network(self) -> BertNetwork:
        try:
            return BertNetwork(self._directory, has_bfloat16())
        except (KeyError, SafetensorError) as error:
            cause = f"its checkpoint lacks {error.args[0]}" if isinstance(error, KeyError) else error
            raise ModelUnavailableError(f"the model {self._directory} cannot be loaded: {cause}") from error
