"""Sequential requests to GitHub's API: authentication, rate limits and status codes."""

import os
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import NewConnectionError, ProxyError

from argv import __version__
from argv.core.errors import InputError, SetupError
from argv.sources import errors as faults
from argv.sources.errors import PermanentSourceError, TransientSourceError, retry_transient_errors

API_URL = "https://api.github.com"
API_VERSION = "2022-11-28"
TIMEOUTS = (15, 60)  # seconds to connect, and between bytes
MAX_RATE_LIMIT_WAITS = 8  # for one request
MAX_WAIT_SECONDS = 3700  # limits are reset every hour
MAX_CONSECUTIVE_FAILURES = 5

_SKIP_REASONS_BY_STATUS = {
    403: faults.REPOSITORY_BLOCKED,
    404: faults.REPOSITORY_NOT_FOUND,
    409: faults.REPOSITORY_EMPTY,
    422: faults.NO_SUCH_REF,
    451: faults.REPOSITORY_BLOCKED,
}


class GitHubTransport:
    def __init__(self) -> None:
        self.base_url = (os.environ.get("GITHUB_API_URL") or API_URL).strip().rstrip("/")
        self._token = os.environ.get("GITHUB_TOKEN", "").strip()
        if not re.fullmatch(r"https?://[^\s@?#/]+(/\S*)?", self.base_url):
            raise InputError("GITHUB_API_URL must be an http or https address, without credentials")
        if not re.fullmatch(r"[!-~]*", self._token):
            raise InputError("GITHUB_TOKEN contains invalid characters")
        self._session = requests.Session()
        self._session.headers["Accept"] = "application/vnd.github+json"
        self._session.headers["User-Agent"] = f"argv/{__version__}"
        self._session.headers["X-GitHub-Api-Version"] = API_VERSION
        self._resume_times: dict[bool, float] = {}  # monotonic times, keyed by whether it is a search
        self._has_response = False
        self._failure_count = 0

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def close(self) -> None:
        self._session.close()

    def get_with_retries[T](
        self, subject: str, url: str, read_response: Callable[[requests.Response], T]
    ) -> T:
        """Pass a successful response to `read_response`. Retry if the transfer fails or `read_response`
        raises TransientSourceError.
        """
        try:
            result = retry_transient_errors(
                subject, lambda: self._attempt_request(subject, url, read_response)
            )
        except TransientSourceError as error:
            self._failure_count += 1
            if self._failure_count == MAX_CONSECUTIVE_FAILURES:
                raise SetupError(
                    f"{self.base_url} keeps failing ({error}); run the command again to resume"
                ) from None
            raise
        self._failure_count = 0
        return result

    def _attempt_request[T](
        self, subject: str, url: str, read_response: Callable[[requests.Response], T]
    ) -> T:
        try:
            with self._get_with_rate_limit(url) as response:
                self._check_status(response)
                return read_response(response)
        except requests.RequestException as error:
            # The error message is omitted: an archive URL can contain a token.
            if not self._has_response and _is_unreachable(error):
                raise SetupError(
                    f"{subject}: not a local path, and GitHub cannot be reached at {self.base_url}"
                ) from None
            raise TransientSourceError(f"the connection failed ({type(error).__name__})") from None

    def _get_with_rate_limit(self, url: str) -> requests.Response:
        is_search = "/search/" in urlsplit(url).path
        for wait_count in range(MAX_RATE_LIMIT_WAITS):
            if (seconds := self._resume_times.pop(is_search, 0) - time.monotonic()) > 0:
                hint = "" if self._token else " (GITHUB_TOKEN would raise it)"
                faults.log_and_sleep(seconds, f"GitHub's rate limit is reached{hint}")
            response = self._session.get(url, auth=self._authorize_request, timeout=TIMEOUTS, stream=True)
            self._has_response = True
            is_limited = _is_rate_limited(response)
            delay_seconds = _parse_retry_delay((response.history or [response])[0]) or _parse_retry_delay(
                response
            )
            if delay_seconds or is_limited:
                self._resume_times[is_search] = time.monotonic() + min(
                    delay_seconds or 60 * 2**wait_count, MAX_WAIT_SECONDS
                )
            if not is_limited:
                return response
            response.close()
        raise SetupError("GitHub's rate limit does not lift; run the command again later to resume")

    def _authorize_request(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add the token to requests for the API host. On a redirect to another host or port, requests drops
        the header.
        """
        if self._token and self._is_api_url(request.url or ""):
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _is_api_url(self, url: str) -> bool:
        return not self._session.should_strip_auth(self.base_url, url)  # type: ignore[no-untyped-call]

    def _check_status(self, response: requests.Response) -> None:
        status = response.status_code
        if status == 200:
            return
        if status == 401 and self._is_api_url(response.url):
            hint = "renew or unset GITHUB_TOKEN" if self._token else "set GITHUB_TOKEN"
            raise SetupError(f"{self.base_url} refuses the credentials; {hint}")
        if status == 410 and self._is_api_url(response.url):
            raise SetupError(
                f"{self.base_url} has retired API version {API_VERSION} (HTTP 410); "
                "upgrade argv, or name the repositories by their git URLs"
            )
        if status >= 500 or status == 408:
            raise TransientSourceError(f"HTTP {status}")
        raise PermanentSourceError(
            _SKIP_REASONS_BY_STATUS.get(status, faults.DOWNLOAD_FAILED), f"HTTP {status}"
        )


def _is_unreachable(error: requests.RequestException) -> bool:
    cause = getattr(error.args[0], "reason", None) if error.args else None
    is_permanent = isinstance(error, requests.ConnectTimeout | requests.exceptions.SSLError)
    return is_permanent or isinstance(cause, NewConnectionError | ProxyError)


def _is_rate_limited(response: requests.Response) -> bool:
    """Return whether `response` reports a rate limit. Status 403 is also used for blocked repositories."""
    if response.status_code != 403:
        return response.status_code == 429
    if "retry-after" in response.headers or response.headers.get("x-ratelimit-remaining") == "0":
        return True
    return bool(re.search(rb"(?i)rate limit|abuse detection", next(response.iter_content(4096), b"")))


def _parse_retry_delay(response: requests.Response) -> float | None:
    """Return the seconds to wait, computed from the server's clock, which may differ from the local one."""
    headers = response.headers
    now = _parse_http_date(headers.get("date", "")) or time.time()
    if retry_after := headers.get("retry-after", "").strip():
        return max(
            float(retry_after)
            if retry_after.isdecimal()
            else (_parse_http_date(retry_after) or now + 60) - now,
            1,
        )
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - now, 0) + 1
    return None


def _parse_http_date(http_date: str) -> float | None:
    try:
        return parsedate_to_datetime(http_date).timestamp()
    except ValueError:
        return None
