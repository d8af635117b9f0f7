"""The model client against a scripted server."""

import subprocess
import sys

import pytest

from argv.core.errors import InputError, SetupError
from argv.llm.client import MAX_PROMPT_CHARACTERS, ModelClient
from argv.llm.replies import extract_choice, extract_java_blocks, extract_json_object
from argv.llm.settings import resolve_llm_settings
from tests.llm.fixtures import HttpResponse, build_completion

KEY = "test-key-0123456789"


def create_client(server, state_directory=None, **options):
    return ModelClient(resolve_llm_settings(**server.options, **options), 1, state_directory)


def test_cached_replies_count_against_the_budget_without_a_request(start_server, tmp_path):
    server = start_server("first", "second", "third")
    for expected_cached_count in (0, 2):
        client = create_client(server, tmp_path, llm_budget=200)
        first, second, third = map(client.request_reply, "abc")
        assert (first.text, second.text, third.reason) == ("first", "second", "token budget exhausted")
        assert (client.usage.prompt_tokens, client.usage.cached_requests) == (200, expected_cached_count)
    assert server.prompts == ["a", "b"]
    for file in (tmp_path / "llm").iterdir():
        file.write_text("{")
    assert create_client(server, tmp_path).request_reply("a").text == "third"


def test_rate_limit_is_retried(start_server):
    server = start_server(HttpResponse(429, "{}", (("Retry-After", "0.01"),)), "done")
    assert create_client(server).request_reply("a").text == "done"
    assert len(server.requests) == 2


def test_oversized_prompt_and_truncated_reply_are_outcomes(start_server):
    overflow = HttpResponse(400, '{"error": {"message": "This model\'s maximum context length is 8192"}}')
    client = create_client(start_server(overflow, build_completion("cut \ud800", "length")))
    assert client.request_reply("a").reason == "prompt too long"
    assert client.request_reply("a" * (MAX_PROMPT_CHARACTERS + 1)).reason == "prompt too long"
    reply = client.request_reply("a")
    assert (reply.text, reply.failure_reason) == ("cut \\ud800", "truncated reply")


def test_only_our_key_is_sent_and_it_is_never_stored_or_shown(start_server, tmp_path, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "unrelated")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: unrelated\nAuthorization: unrelated")
    monkeypatch.setenv("ARGV_LLM_API_KEY", KEY)
    server = start_server(f"your key is {KEY}", HttpResponse(401, f'{{"error": "wrong key {KEY}"}}'))
    client = create_client(server, tmp_path)
    client.request_reply("a")
    with pytest.raises(SetupError, match=r"status 401.*check ARGV_LLM_API_KEY") as error:
        client.request_reply("b")
    assert server.request_headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "unrelated" not in str(server.request_headers[0])
    assert KEY not in str(error.value) + "".join(file.read_text() for file in tmp_path.rglob("*.json"))


def test_redirect_and_foreign_reply_are_errors(start_server):
    target = start_server("moved")
    server = start_server(HttpResponse(307, "", (("Location", target.url),)), HttpResponse(200, "<html>"))
    with pytest.raises(SetupError, match="status 307"):
        create_client(server).request_reply("a")
    with pytest.raises(SetupError, match="did not reply with a chat completion"):
        create_client(server).request_reply("a")
    assert target.requests == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"llm": "m"}, "--llm needs --llm-url"),
        ({"llm": None, "llm_budget": 5}, "--llm-budget needs --llm"),
        ({"llm": "m", "llm_url": "localhost:8000"}, "http or https"),
        ({"llm": "m", "llm_url": "http://user:secret@localhost/v1"}, "no credentials"),
        ({"llm": "m", "llm_url": "http://localhost/v1", "llm_max_tokens": 0}, "--llm-max-tokens must"),
        ({"llm": "m", "llm_url": "http://localhost/v1", "sandbox": False}, "only in the sandbox"),
    ],
)
def test_invalid_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        resolve_llm_settings(**options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**UNSAFE**", "UNSAFE"),
        ("safe.", "SAFE"),
        ("<think>UNSAFE?</think> SAFE", "SAFE"),
        ("It looks SAFE at first. The answer is: unsafe", "UNSAFE"),
        ("SAFE or UNSAFE", None),
        ("It may be safe to say", None),
    ],
)
def test_choice_is_extracted_only_if_unambiguous(text, expected):
    assert extract_choice(text, ("SAFE", "UNSAFE")) == expected


def test_code_and_json_are_extracted_from_prose():
    assert extract_java_blocks("```python\nx\n```\nThen\n```java\ny\n```\n```java\nz") == ["y\n", "z"]
    assert extract_json_object('So {not json}, but {"tool": "a"}.') == {"tool": "a"}


def test_no_command_imports_openai_before_a_request():
    script = "import sys; from argv.api import *; from argv.cli.main import build_app; build_app([]); "
    subprocess.run([sys.executable, "-c", script + "assert 'openai' not in sys.modules"], check=True)
