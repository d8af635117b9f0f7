"""The GitHub client: repositories, commits, search result pages and archives."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
lazy from requests import Response

from argv.sources.downloads import create_size_error, download_cached, extract_archive
from argv.sources.errors import TransientSourceError
from argv.sources.lock import Commit
from argv.sources.response_cache import ResponseCache
from argv.sources.source_spec import REPOSITORY_PATTERN
from argv.tasks.licences import UNKNOWN, is_expression, normalize_expression
lazy from argv.sources.transport import GitHubTransport

PAGE_SIZE = 100


class _RepositoryLicense(Struct, frozen=True):
    spdx_id: str | None = None


class Repository(Struct, frozen=True):
    """The fields of GitHub's record that argv uses. `size` is in kilobytes."""

    id: int
    full_name: Annotated[str, Meta(pattern=rf"^{REPOSITORY_PATTERN}\Z")]
    html_url: str | None = None
    default_branch: str | None = None
    fork: bool = False
    disabled: bool = False
    stargazers_count: int = 0
    size: int = 0
    pushed_at: str | None = None
    license: _RepositoryLicense | None = None

    @property
    def spdx(self) -> str:
        spdx_id = self.license.spdx_id if self.license else None
        return normalize_expression(spdx_id) if spdx_id and is_expression(spdx_id) else UNKNOWN


class SearchPage(Struct, frozen=True):
    total_count: int
    items: list[Repository]
    incomplete_results: bool = False
    next_url: str | None = None


class _CommitResponse(Struct, frozen=True):
    sha: Commit


class GitHubClient:
    def __init__(self, response_cache: ResponseCache) -> None:
        self._response_cache = response_cache
        self._transport = GitHubTransport()

    def close(self) -> None:
        self._transport.close()

    def get_repository(self, full_name: str) -> Repository:
        """Return the repository `full_name`. A moved repository is returned with its new name."""
        return self._fetch_json(full_name, self._build_url(f"repos/{full_name}"), Repository)

    def resolve_commit(self, repository: Repository, ref: str | None) -> str:
        path = f"repos/{repository.full_name}/commits/{quote(ref or repository.default_branch or 'HEAD')}"
        return self._fetch_json(repository.full_name, self._build_url(path), _CommitResponse).sha

    def build_search_url(self, query: str) -> str:
        options = {"q": query, "sort": "stars", "order": "desc", "per_page": PAGE_SIZE}
        return self._build_url(f"search/repositories?{urlencode(options)}")

    def fetch_search_page(self, url: str) -> SearchPage:
        """Fetch the search page at `url`. A page that timed out on the server is requested up to two more
        times.
        """

        def read_response(response: Response) -> SearchPage:
            return replace(
                _decode_response(response, SearchPage), next_url=response.links.get("next", {}).get("url")
            )

        def send_request() -> SearchPage:
            for _ in range(3):
                if not (
                    page := self._transport.get_with_retries("github:QUERY", url, read_response)
                ).incomplete_results:
                    break
            return page

        return self._fetch_cached(url, SearchPage, send_request)

    def download_commit(self, full_name: str, repository_id: int | None, commit: str, max_bytes: int) -> Path:
        """Return the directory that holds the Java and license files of `commit`."""

        def fetch_tree(scratch: Path, tree: Path) -> None:
            def read_response(response: Response) -> None:
                _save_response(response, scratch / "archive", max_bytes)
                extract_archive(scratch / "archive", tree, max_bytes)

            self._transport.get_with_retries(
                full_name, self._build_url(f"repos/{full_name}/tarball/{commit}"), read_response
            )

        return download_cached(f"github-{repository_id}-{commit}", max_bytes, fetch_tree)

    def _build_url(self, path: str) -> str:
        return f"{self._transport.base_url}/{path}"

    def _fetch_json[T](self, subject: str, url: str, response_type: type[T]) -> T:
        return self._fetch_cached(
            url,
            response_type,
            lambda: self._transport.get_with_retries(
                subject, url, lambda r: _decode_response(r, response_type)
            ),
        )

    def _fetch_cached[T](self, url: str, response_type: type[T], send_request: Callable[[], T]) -> T:
        """Return the cached response for `url`. The key records whether a token is set, so adding a token
        repeats the request.
        """
        return self._response_cache.get_or_fetch(
            f"{url} {self._transport.has_token}", response_type, send_request
        )


def _decode_response[T](response: Response, response_type: type[T]) -> T:
    try:
        return msgspec.json.decode(response.content, type=response_type)
    except msgspec.DecodeError:
        raise TransientSourceError("the response does not match GitHub's API schema") from None


def _save_response(response: Response, file: Path, max_bytes: int) -> None:
    content_length = response.headers.get("content-length", "")
    if content_length.isdecimal() and int(content_length) > max_bytes:
        raise create_size_error(max_bytes)
    with file.open("wb") as stream:
        for chunk in response.iter_content(1 << 16):
            stream.write(chunk)
            if stream.tell() > max_bytes:
                raise create_size_error(max_bytes)
