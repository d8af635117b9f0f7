"""A scripted OpenAI-compatible server on loopback. It tests control flow, and never yields a figure."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest


class HttpResponse(NamedTuple):
    status: int
    body: str
    headers: tuple = ()


def build_completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return HttpResponse(200, json.dumps({"choices": [choice], "usage": usage}))


class ScriptedHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        self.server.request_headers.append(self.headers)
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        reply = reply(body["messages"][-1]["content"]) if callable(reply) else reply
        response = build_completion(reply) if isinstance(reply, str) else reply
        self.send_response(response.status)
        for name, value in (("Content-Type", "application/json"), *response.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body.encode())

    def log_message(self, *arguments):
        pass


class ScriptedServer(ThreadingHTTPServer):
    """Each reply is a text, an `HttpResponse` or a function of the prompt. The last reply repeats."""

    def __init__(self, replies):
        super().__init__(("127.0.0.1", 0), ScriptedHandler)
        self.replies, self.requests, self.request_headers = list(replies), [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.options = {"llm": "scripted", "llm_url": self.url}
        self.flags = ["--llm", "scripted", "--llm-url", self.url]

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


@pytest.fixture
def start_server():
    servers = []

    def start(*replies):
        servers.append(server := ScriptedServer(replies))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
