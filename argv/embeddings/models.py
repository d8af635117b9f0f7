"""Embedding models by name: the presets, and the resolution of a name to local files."""

import hashlib
import json
import logging
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
lazy from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_url,
    snapshot_download,
    try_to_load_from_cache,
)

from argv.core.errors import SetupError
from argv.core.files import read_text

log = logging.getLogger(__name__)

_WEIGHT_PATTERNS = ("*.safetensors", "pytorch_model*.bin")
_CONFIG_PATTERNS = ("*.json", "*.txt", "*.model")
_OTHER_RUNTIMES = ("onnx/*", "openvino/*")
_DIGEST_PATTERNS = ("*.json", "*.safetensors", "[0-9]_*/*")
_PROBE_TIMEOUT_SECONDS = 5
_MAX_TIMEOUT_SECONDS = 86_400  # mirror users set the hub timeout to decades, which overflows in `poll`


class ModelUnavailableError(SetupError):
    pass


class EmbeddingModel(Struct, frozen=True, omit_defaults=True):
    """A model name on the Hugging Face hub, or a directory, whose revision is a digest of its files."""

    name: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}" if self.revision else self.name


class ModelAssemblyConfig(Struct, frozen=True):
    """How to assemble a model whose own configuration needs remote code or has too wide a window."""

    pooling: Literal["cls", "lasttoken"]
    window: int


CODE_RANK = EmbeddingModel("nomic-ai/CodeRankEmbed", "3c4b60807d71f79b43f3c4363786d9493691f8b1")
NOMIC_CODE = EmbeddingModel("nomic-ai/nomic-embed-code", "11114029805cee545ef111d5144b623787462a52")
MINI_LM = EmbeddingModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")

_MINI_LM_DIGEST = "360311577f504bf3362ee466938680c9cb28d746"
_PRESETS = {
    alias.lower(): model
    for model in (CODE_RANK, NOMIC_CODE, MINI_LM)
    for alias in (model.name, model.name.partition("/")[2])
} | {"minilm": MINI_LM}


def resolve_model(name: str) -> EmbeddingModel:
    """Resolve a directory, a preset, or `NAME[@REVISION]` on the hub, without downloading."""
    if Path(name).is_dir():
        return EmbeddingModel(name, _compute_revision(Path(name)))
    base_name, _, revision = name.partition("@")
    preset = _PRESETS.get(base_name.lower(), EmbeddingModel(base_name))
    return EmbeddingModel(preset.name, revision or preset.revision)


def is_model_available(model: EmbeddingModel) -> bool:
    """Return whether `model` is cached or available on the hub. Send at most one request and download
    nothing.
    """
    if _find_cached_model(model):
        return True
    try:
        url = hf_hub_url(model.name, "config.json", revision=model.revision)
        get_hf_file_metadata(url, timeout=_PROBE_TIMEOUT_SECONDS)
    except Exception as error:  # the hub client propagates the exceptions of its HTTP library
        log.debug("%s: %s", model.name, error)
        return False
    return True


def fetch_model(model: EmbeddingModel) -> tuple[EmbeddingModel, Path]:
    """Return `model` with its exact revision, and its directory. Python files are never downloaded."""
    if Path(model.name).is_dir():
        return model, Path(model.name)
    directory = _find_cached_model(model) or _download_model(model)
    return EmbeddingModel(model.name, directory.name), directory


def read_model_config(directory: Path, name: str) -> Any:
    """Read the JSON file `name` in `directory`, or return an empty dict if it is missing."""
    try:
        return json.loads(read_text(directory / name)) if (directory / name).exists() else {}
    except ValueError as error:
        raise ModelUnavailableError(f"{directory / name}: not valid JSON: {error}") from error


def find_assembly_config(model: EmbeddingModel, directory: Path) -> ModelAssemblyConfig | None:
    """Select by architecture and pooling mode, so that a Nomic model in a directory loads like its preset."""
    architecture = read_model_config(directory, "config.json").get("model_type")
    pooling = read_model_config(directory, "1_Pooling/config.json")
    if model.name == CODE_RANK.name or (architecture == "nomic_bert" and has_pooling_mode(pooling, "cls")):
        return ModelAssemblyConfig("cls", 2048)
    if model.name == NOMIC_CODE.name or (architecture == "qwen2" and has_pooling_mode(pooling, "lasttoken")):
        return ModelAssemblyConfig("lasttoken", 8192)
    return None


def has_pooling_mode(pooling: dict[str, Any], mode: str) -> bool:
    """Return whether `pooling`, in the old or the new format, enables only `mode`."""
    flags = [
        key.split("_")[2:]
        for key, is_enabled in pooling.items()
        if key.startswith("pooling_mode_") and is_enabled
    ]
    enabled_modes = [name_parts[0] for name_parts in flags if len(name_parts) <= 2]
    return pooling.get("pooling_mode") == mode or (enabled_modes == [mode] and len(flags) == 1)


def _find_cached_model(model: EmbeddingModel) -> Path | None:
    try:
        config = try_to_load_from_cache(model.name, "config.json", revision=model.revision)
    except ValueError:
        return None
    return (
        Path(config).parent
        if isinstance(config, str) and _is_complete_snapshot(Path(config).parent)
        else None
    )


def _is_complete_snapshot(directory: Path) -> bool:
    shards = read_model_config(directory, "model.safetensors.index.json").get("weight_map", {}).values()
    parts = [
        module["path"]
        for module in read_model_config(directory, "modules.json")
        if "Pooling" in module["type"]
    ]
    return all((directory / name).exists() for name in (*shards, *parts, "tokenizer.json")) and any(
        any(directory.glob(pattern)) for pattern in _WEIGHT_PATTERNS
    )


def _download_model(model: EmbeddingModel) -> Path:
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _MAX_TIMEOUT_SECONDS)
    try:
        for weights in _WEIGHT_PATTERNS:
            patterns = {
                "allow_patterns": [*_CONFIG_PATTERNS, weights],
                "ignore_patterns": list(_OTHER_RUNTIMES),
            }
            directory = Path(snapshot_download(model.name, revision=model.revision, **patterns))
            if any(directory.rglob(weights)):
                return directory
        cause = "it has no weights"
    except Exception as error:  # as above
        cause = str(error).strip().partition("\n")[0].partition(". ")[0] or type(error).__name__
    raise ModelUnavailableError(
        f"the model {model.name} is not a directory and cannot be downloaded ({cause}); "
        "give --model another name, or a directory"
    )


def _compute_revision(directory: Path) -> str | None:
    """Return a digest of the files that determine the vectors. A copy of MiniLM gets MiniLM's revision, and
    so uses its index.
    """
    digest = hashlib.sha256()
    patterns = _DIGEST_PATTERNS if any(directory.glob("*.safetensors")) else (*_DIGEST_PATTERNS, "*.bin")
    files = {file for pattern in patterns for file in directory.glob(pattern) if file.is_file()}
    for file in sorted(files - {directory / "data_config.json"}):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    revision = digest.hexdigest()[:40]
    return MINI_LM.revision if revision == _MINI_LM_DIGEST else revision
