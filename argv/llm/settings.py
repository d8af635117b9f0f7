"""Which model to query, at which server, and within which limits."""

from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from argv.core.errors import InputError, require_at_least


class ModelSettings(Struct, frozen=True):
    """The settings that determine the replies. They exclude the server, so a lock file can store them."""

    model: str
    max_tokens: int = 2048  # of one reply
    budget: int = 1_000_000  # of all prompts and replies of one command
    temperature: float = 0.0

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("--llm must name a model")
        require_at_least("--llm-max-tokens", self.max_tokens, 1)
        require_at_least("--llm-budget", self.budget, 1)
        require_at_least("--llm-temperature", self.temperature, 0)


class ServerSettings(Struct, frozen=True):
    url: str
    timeout_seconds: float

    def __post_init__(self) -> None:
        require_at_least("--llm-timeout", self.timeout_seconds, 0.001)
        try:
            parts = urlsplit(self.url)
            is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError("--llm-url must be an http or https URL, such as http://localhost:8000/v1")
        if "@" in parts.netloc or parts.query:
            raise InputError("--llm-url must have no credentials or query; put the key in ARGV_LLM_API_KEY")


class LlmSettings(Struct, frozen=True):
    model: ModelSettings
    server: ServerSettings


_DEFAULT_TIMEOUT_SECONDS, _MAX_TIMEOUT_SECONDS = 600, 86_400
_MODEL_OPTIONS = ("llm_max_tokens", "llm_budget", "llm_temperature")


def resolve_llm_settings(
    llm: str | None, llm_url: str | None = None, *, sandbox: bool = True, **options: Any
) -> LlmSettings | None:
    """Return None if `llm` is None. `options` are the other `llm_` arguments; None selects the default."""
    if unknown_names := options.keys() - {*_MODEL_OPTIONS, "llm_timeout"}:
        raise InputError(f"unknown option: {min(unknown_names)}")
    values = {name: value for name, value in {"llm_url": llm_url, **options}.items() if value is not None}
    if llm is None:
        if values:
            raise InputError(f"--{next(iter(values)).replace('_', '-')} needs --llm MODEL")
        return None
    if llm_url is None:
        raise InputError("--llm needs --llm-url, the base URL of an OpenAI-compatible server")
    if not sandbox:
        raise InputError("--llm excludes --no-sandbox: a model's code runs only in the sandbox")
    model_values = {name.removeprefix("llm_"): values[name] for name in _MODEL_OPTIONS if name in values}
    timeout_seconds = min(values.get("llm_timeout", _DEFAULT_TIMEOUT_SECONDS), _MAX_TIMEOUT_SECONDS)
    return LlmSettings(
        ModelSettings(llm, **model_values), ServerSettings(llm_url.rstrip("/"), timeout_seconds)
    )


def require_llm_settings(llm: str, llm_url: str, **options: Any) -> LlmSettings:
    if (settings := resolve_llm_settings(llm, llm_url, **options)) is None:
        raise InputError("--llm must name a model")
    return settings
