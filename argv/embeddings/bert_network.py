"""BERT's forward pass for one text, with weights packed for the CPU's bfloat16 units if it has them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch.nn import functional

from argv.embeddings.models import read_model_config
from argv.selection.vectors import Matrix

type TensorFunction = Callable[[Any], Any]

_ROW_ALIGNMENT = 8  # oneDNN compiles a kernel for each shape, so lengths are rounded up


class _EncoderLayer(NamedTuple):
    query_key_value: TensorFunction
    attention_output: TensorFunction
    attention_norm: TensorFunction
    intermediate: TensorFunction
    output: TensorFunction
    output_norm: TensorFunction


class BertNetwork:
    def __init__(self, directory: Path, bfloat16: bool) -> None:
        config = read_model_config(directory, "config.json")
        self._weights = {
            name.replace(".gamma", ".weight").replace(".beta", ".bias"): tensor.float()
            for name, tensor in load_file(directory / "model.safetensors").items()
        }
        self._bfloat16 = bfloat16
        self._head_count, self._epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self._word_embeddings = self._weights["embeddings.word_embeddings.weight"]
        self._position_embeddings = (
            self._weights["embeddings.position_embeddings.weight"]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        self._embedding_norm = self._build_layer_norm("embeddings.LayerNorm")
        self._layers = [self._build_layer(f"encoder.layer.{i}") for i in range(config["num_hidden_layers"])]

    def __call__(self, token_ids: list[int]) -> Matrix:
        """Return the mean of the tokens' final hidden states, as one row."""
        with torch.inference_mode():
            token_count = len(token_ids)
            states = self._embedding_norm(
                self._word_embeddings[torch.tensor(token_ids)] + self._position_embeddings[:token_count]
            )
            states = functional.pad(states, (0, 0, 0, -token_count % _ROW_ALIGNMENT))
            for layer in self._layers:
                attended = self._compute_attention(layer.query_key_value(states), token_count)
                states = layer.attention_norm(states.add_(layer.attention_output(attended)))
                states = layer.output_norm(
                    states.add_(layer.output(functional.gelu(layer.intermediate(states))))
                )
            vector: Matrix = states[:token_count].mean(0, keepdim=True).numpy()
            return vector

    def _compute_attention(self, projected: Any, token_count: int) -> Any:
        """Attend only to the first `token_count` rows, so that padding does not affect the result."""
        query, key, value = (
            projected.float().view(1, len(projected), 3, self._head_count, -1).permute(2, 0, 3, 1, 4)
        )
        attended = functional.scaled_dot_product_attention(
            query, key[:, :, :token_count], value[:, :, :token_count]
        )
        return attended.transpose(1, 2).reshape(len(projected), -1)

    def _build_layer(self, name: str) -> _EncoderLayer:
        return _EncoderLayer(
            self._build_linear(*(f"{name}.attention.self.{part}" for part in ("query", "key", "value"))),
            self._build_linear(f"{name}.attention.output.dense"),
            self._build_layer_norm(f"{name}.attention.output.LayerNorm"),
            self._build_linear(f"{name}.intermediate.dense"),
            self._build_linear(f"{name}.output.dense"),
            self._build_layer_norm(f"{name}.output.LayerNorm"),
        )

    def _build_linear(self, *names: str) -> TensorFunction:
        weight = torch.cat([self._weights.pop(f"{name}.weight") for name in names])
        bias = torch.cat([self._weights.pop(f"{name}.bias") for name in names])
        if not self._bfloat16:
            return lambda rows: functional.linear(rows, weight, bias)
        packed, bias = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16(), 256), bias.bfloat16()
        return lambda rows: torch.ops.mkldnn._linear_pointwise(rows.bfloat16(), packed, bias, "none", [], "")

    def _build_layer_norm(self, name: str) -> TensorFunction:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return lambda rows: functional.layer_norm(rows, weight.shape, weight, bias, self._epsilon)
