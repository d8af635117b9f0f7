"""Every model-based command against `transformers serve`. The model is too small to solve anything."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from argv import api
from argv.embeddings.models import EmbeddingModel, fetch_model
from argv.llm.client import ModelClient
from argv.llm.settings import resolve_llm_settings
from tests.llm.samples import CANDIDATE, PYTHON_PROGRAM, UNSAFE_TASK

MODEL = EmbeddingModel("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac")
MAX_TOKENS, CONTEXT_LENGTH = 3, 1000
NO_ANSWER = ("truncated reply", "malformed reply")


def wait_until_healthy(process, url, log_file):
    while process.poll() is None:
        try:
            return requests.get(f"{url}/health", timeout=60).raise_for_status()
        except requests.ConnectionError:
            time.sleep(0.2)
    pytest.fail(log_file.read_text())


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    model_directory, log_file = str(fetch_model(MODEL)[1]), tmp_path_factory.mktemp("server") / "server.log"
    with socket.create_server(("127.0.0.1", 0)) as free_socket:
        port = free_socket.getsockname()[1]
    command = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        model_directory,
        "--host",
        "127.0.0.1",
    ]
    command += [
        "--port",
        str(port),
        "--device",
        "cpu",
        "--dtype",
        "float32",
        f"--max-model-len={CONTEXT_LENGTH}",
    ]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    with (
        log_file.open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=environment) as process,
    ):
        try:
            wait_until_healthy(process, url := f"http://127.0.0.1:{port}", log_file)
            yield {"llm": model_directory, "llm_url": f"{url}/v1", "llm_max_tokens": MAX_TOKENS}
        finally:
            process.terminate()


def assert_one_request(usage):
    assert (usage.requests, usage.cached_requests) == (1, 0)
    assert 1 <= usage.completion_tokens <= MAX_TOKENS < usage.prompt_tokens


def test_context_overflow_is_an_outcome(options):
    client = ModelClient(resolve_llm_settings(**options), 1, None)
    assert client.request_reply("word " * CONTEXT_LENGTH).reason == "prompt too long"


def test_predict(options, write_task, tmp_path):
    definition = write_task("Clamp", UNSAFE_TASK)
    result = api.predict(definition, tmp_path / "out", **options, llm_budget=1, jbmc=False)
    assert_one_request(result.usage[0])
    assert (result.rows[0].count, result.rows[0].outcomes["token budget exhausted"]) == (1, 1)


@pytest.mark.parametrize("strategy", [{"prompts": "plain-ce"}, {"agent": True}], ids=["loop", "agent"])
def test_repair(options, write_task, tmp_path, strategy):
    definition = write_task("Clamp", UNSAFE_TASK)
    result = api.repair(definition, tmp_path / "out", **options, **strategy, rounds=1, jbmc=False)
    assert_one_request(result.usage)
    assert result.status == "not repaired"
    assert result.attempts[0].outcomes[0] in NO_ANSWER


def test_transpile(options, tmp_path):
    (tmp_path / "program.py").write_text(PYTHON_PROGRAM)
    result = api.transpile(tmp_path / "program.py", tmp_path / "out", **options, rounds=1)
    assert_one_request(result.usage)
    assert result.status == "not translated"
    assert result.rounds[0].outcome in NO_ANSWER


def test_label(options, write_task, tmp_path):
    result = api.label(write_task("Round", CANDIDATE), tmp_path / "out", **options, paths=50, jbmc=False)
    assert_one_request(result.usage)
    assert len(result.tasks) == 1
