"""The one model client: limits, usage and the response cache."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from argv.core.outcome import Skipped
from argv.llm.messages import BUDGET_EXHAUSTED, PROMPT_TOO_LONG, Message, ModelUsage, Reply
from argv.llm.response_cache import ResponseCache
from argv.llm.settings import LlmSettings
lazy from argv.llm.transport import ChatTransport

log = logging.getLogger(__name__)

MAX_PROMPT_CHARACTERS = 100_000


class ModelClient:
    """Sends one request at a time, so the budget always ends at the same request.

    Replies are cached below `state_directory`, unless that is None.
    """

    def __init__(self, settings: LlmSettings, seed: int, state_directory: Path | None) -> None:
        self.model, self.usage = settings.model.model, ModelUsage(settings.model.model)
        self._settings, self._seed = settings, seed
        self._cache = ResponseCache(state_directory / "llm") if state_directory else None
        self._has_reported_budget = False

    @cached_property
    def _transport(self) -> ChatTransport:
        return ChatTransport(self._settings.server)

    def request_reply(self, prompt: str, history: Sequence[Message] = ()) -> Reply | Skipped:
        """Return the reply to `prompt`, which follows the messages of `history`."""
        model, usage, messages = self._settings.model, self.usage, [*history, Message("user", prompt)]
        if (length := sum(len(message.content) for message in messages)) > MAX_PROMPT_CHARACTERS:
            return Skipped(PROMPT_TOO_LONG, f"{length:,} characters; the limit is {MAX_PROMPT_CHARACTERS:,}")
        if usage.prompt_tokens + usage.completion_tokens >= model.budget:
            if not self._has_reported_budget:
                log.warning("%s has used its --llm-budget of %d tokens", self.model, model.budget)
            self._has_reported_budget = True
            return Skipped(BUDGET_EXHAUSTED, f"--llm-budget is {model.budget}")
        reply = self._fetch_reply(messages)
        if isinstance(reply, Reply):
            usage.requests += 1
            usage.prompt_tokens += reply.prompt_tokens
            usage.completion_tokens += reply.completion_tokens
        return reply

    def count_outcome(self, outcome: str) -> None:
        self.usage.outcomes[outcome] = self.usage.outcomes.get(outcome, 0) + 1

    def _fetch_reply(self, messages: list[Message]) -> Reply | Skipped:
        body = {
            "model": self.model,
            "messages": msgspec.to_builtins(messages),
            "max_completion_tokens": self._settings.model.max_tokens,
            "temperature": float(self._settings.model.temperature),
            "seed": self._seed % (1 << 31),
        }
        cache_key = [self._settings.server.url, body]
        if self._cache and (cached_reply := self._cache.read_reply(cache_key)):
            self.usage.cached_requests += 1
            return cached_reply
        reply = self._transport.send_request(body)
        if self._cache and isinstance(reply, Reply):
            self._cache.write_reply(cache_key, reply)
        return reply
