"""GitHub's REST API and its archive host on loopback, as its documentation describes them."""

import hashlib
import io
import json
import re
import tarfile
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.sources.samples import JAVA

FIELDS = {"created": "created_at", "pushed": "pushed_at", "size": "size", "stars": "stargazers_count"}


def build_tarball(files, top="top/"):
    """`files` maps paths to texts, or to a TarInfo's attributes for a member that is no plain file."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as tar:
        for path, content in files.items():
            member = tarfile.TarInfo(top + path)
            if isinstance(content, dict):
                member.type, member.linkname = content["type"], content["linkname"]
                tar.addfile(member)
            else:
                data = content.encode() if isinstance(content, str) else content
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def build_response(status, body=None, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body or {"message": "No"}).encode()
    return status, {name.replace("_", "-"): str(value) for name, value in headers.items()}, data


class FakeGitHub:
    """`faults[pattern]` is a queue of responses or callables that precede the normal response for matching
    paths.
    """

    def __init__(self):
        self.repositories, self.heads, self.archives, self.moved = {}, {}, {}, {}
        self.faults = defaultdict(list)
        self.requests = []  # (host, path, Authorization)
        self._servers = {host: self._start_server(host) for host in ("api", "archives")}
        self.url, self.archive_url = (f"http://127.0.0.1:{s.server_port}" for s in self._servers.values())

    def close(self):
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def add(self, full_name, files=None, licence="MIT", **fields):
        self.repositories[full_name] = {
            "id": len(self.repositories) + 1,
            "full_name": full_name,
            "html_url": f"https://github.example/{full_name}",
            "default_branch": "trunk",
            "fork": False,
            "stargazers_count": 10,
            "size": 100,
            "created_at": "2015-01-01T10:00:00Z",
            "pushed_at": "2025-06-01T10:00:00Z",
            "license": licence and {"spdx_id": licence},
            **fields,
        }
        return self.push(full_name, {"src/A.java": JAVA} if files is None else files)

    def push(self, full_name, files):
        self.heads[full_name] = commit = hashlib.sha1(repr((full_name, files)).encode()).hexdigest()
        self.archives[commit] = files
        return commit

    def find_requests(self, pattern):
        return [path for _, path, _ in self.requests if re.search(pattern, path)]

    def _start_server(self, host):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                fake.requests.append((host, self.path, self.headers["Authorization"]))
                if reply := fake._handle_request(host, self.path):  # None closes the connection
                    status, headers, body = reply
                    self.send_response(status)
                    for name, value in {"content-length": str(len(body)), **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    def _handle_request(self, host, target):
        for pattern, queue in self.faults.items():
            if queue and re.search(pattern, target):
                fault = queue.pop(0)
                return fault() if callable(fault) else fault
        url = urlsplit(target)
        if host == "archives":
            files = self.archives[url.path.split("/")[-1]]
            return build_response(200, files if isinstance(files, bytes) else build_tarball(files))
        if url.path == "/search/repositories":
            return self._handle_search_request(
                {name: values[0] for name, values in parse_qs(url.query).items()}
            )
        return self._handle_repository_request(
            *re.fullmatch(r"/repos/([^/]+/[^/]+)(?:/(\w+)/(.+))?", url.path).groups()
        )

    def _handle_repository_request(self, name, part, ref):
        if name in self.moved:
            return build_response(
                301, location=f"{self.url}/repos/{self.moved[name]}" + (f"/{part}/{ref}" if part else "")
            )
        if name not in self.repositories:
            return build_response(404)
        if part is None:
            return build_response(200, self.repositories[name])
        commit = self.heads[name] if ref == "trunk" else ref
        if commit not in self.archives:
            return build_response(422 if part == "commits" else 404)
        if part == "commits":
            return build_response(200, {"sha": commit})
        return build_response(302, location=f"{self.archive_url}/archive/{commit}?token=archive-secret")

    def _handle_search_request(self, options):
        repositories = list(self.repositories.values())
        for name, value in re.findall(r"(\w+):(\S+)", options["q"]):
            if name in FIELDS:
                repositories = [
                    repository
                    for repository in repositories
                    if _matches_range(repository[FIELDS[name]], value)
                ]
        repositories.sort(key=lambda repository: -repository["stargazers_count"])
        page, size = int(options.get("page", 1)), int(options["per_page"])
        if page * size > 1000:
            return build_response(422, {"message": "Only the first 1000 search results are available"})
        next_link = f'<{self.url}/search/repositories?{urlencode(options | {"page": page + 1})}>; rel="next"'
        links = {"link": next_link} if page * size < min(len(repositories), 1000) else {}
        items = repositories[(page - 1) * size : page * size]
        return build_response(
            200, {"total_count": len(repositories), "incomplete_results": False, "items": items}, **links
        )


def _matches_range(actual, condition):
    value_type = type(actual)
    actual = actual[:10] if value_type is str else actual
    if condition.startswith(">="):
        return actual >= value_type(condition[2:])
    if condition.startswith(">"):
        return actual > value_type(condition[1:])
    low, high = condition.split("..")
    return actual >= value_type(low) and (high == "*" or actual <= value_type(high))
