"""Chat completions over HTTP. This is the only module that imports `openai`."""

import json
import os
import re
import textwrap
from typing import Any

import msgspec
import openai
from msgspec import Struct

from argv.core.errors import SetupError
from argv.core.files import escape_surrogates
from argv.core.outcome import Skipped
from argv.llm.messages import PROMPT_TOO_LONG, Reply
from argv.llm.settings import ServerSettings

API_KEY_VARIABLE = "ARGV_LLM_API_KEY"

_MAX_RETRIES = 4
_CHARACTERS_PER_TOKEN = 3  # for a server that reports no usage
_MAX_CHARACTERS_PER_TOKEN = 32
_MIN_REDACTED_LENGTH = 8  # shorter keys are placeholders such as `none`, which occur in ordinary text
_SENT_HEADERS = ("accept", "authorization", "content-type", "user-agent")
_CONTEXT_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|too long|prompt has \d+ tokens", re.IGNORECASE
)


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class ChatTransport:
    """The `openai` package retries timeouts, rate limits and server errors, and obeys `Retry-After`."""

    def __init__(self, server: ServerSettings) -> None:
        self._server, self._key = server, os.environ.get(API_KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SetupError(f"{API_KEY_VARIABLE} must contain only printable ASCII characters")
        key = self._key or "none"  # an explicit key keeps `OPENAI_API_KEY` from being sent to this server
        self._client = openai.OpenAI(
            api_key=key,
            base_url=server.url,
            timeout=server.timeout_seconds,
            max_retries=_MAX_RETRIES,
            default_headers={"Authorization": f"Bearer {key}"},
            http_client=openai.DefaultHttpx2Client(follow_redirects=False),
        )
        # The package derives further headers from the `OPENAI_` variables, which are for another server.
        self._omitted_headers = {
            name: openai.omit for name in self._client.default_headers if name.lower() not in _SENT_HEADERS
        }

    def send_request(self, body: dict[str, Any]) -> Reply | Skipped:
        """Return the reply to `body`. Raise SetupError for a failure that would affect every request."""
        url = self._server.url
        try:
            response = self._client.chat.completions.with_raw_response.create(
                **body, extra_headers=self._omitted_headers
            )
        except openai.APITimeoutError:
            raise SetupError(
                f"{url} did not reply within {self._server.timeout_seconds:g} seconds; increase --llm-timeout"
            ) from None
        except openai.APIConnectionError as error:
            raise SetupError(f"cannot connect to {url}: {self._redact_key(str(error.__cause__))}") from None
        except openai.APIStatusError as error:
            status, text = error.status_code, self._redact_key(error.response.text)
            detail = textwrap.shorten(text, 300)
            if status == 413 or (status in (400, 422) and _CONTEXT_OVERFLOW.search(text)):
                return Skipped(PROMPT_TOO_LONG, detail)
            advice = f"; check {API_KEY_VARIABLE}" if status in (401, 403) else ""
            raise SetupError(f"{url} replied with HTTP status {status}: {detail}{advice}") from None
        return self._decode_reply(response.content, body)

    def _decode_reply(self, content: bytes, body: dict[str, Any]) -> Reply:
        try:
            completion = msgspec.convert(json.loads(content), _Completion)
            choice = completion.choices[0]
        except ValueError, IndexError, RecursionError:
            raise SetupError(f"{self._server.url} did not reply with a chat completion") from None
        text, usage = self._redact_key(choice.message.content or ""), completion.usage or _Usage()
        max_length = _MAX_CHARACTERS_PER_TOKEN * body["max_completion_tokens"]
        prompt_length = sum(len(message["content"]) for message in body["messages"])
        return Reply(
            text[:max_length],
            is_truncated=choice.finish_reason == "length" or len(text) > max_length,
            prompt_tokens=max(usage.prompt_tokens, 0) or prompt_length // _CHARACTERS_PER_TOKEN,
            completion_tokens=max(usage.completion_tokens, 0) or len(text) // _CHARACTERS_PER_TOKEN,
        )

    def _redact_key(self, text: str) -> str:
        text = escape_surrogates(text)
        return text.replace(self._key, "[redacted]") if len(self._key) >= _MIN_REDACTED_LENGTH else text
