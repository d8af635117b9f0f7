"""All the results of a GitHub search. One query gives 1,000 at most, so a larger one is split into ranges."""

import logging
import re
from collections.abc import Iterator
from datetime import date
from math import isqrt

from msgspec import Struct

from argv.core.errors import InputError, SetupError
from argv.sources.errors import PermanentSourceError, TransientSourceError
from argv.sources.github import GitHubClient, Repository, SearchPage
from argv.sources.settings import SourceSettings

log = logging.getLogger(__name__)

MAX_RESULTS = 1000
_MAX_SPLITS_FOR_TIMEOUTS = 3

# The qualifiers to split by, in order. Fixed bounds make a resumed search send the same queries.
_FULL_RANGES = {
    "created": (date(2000, 1, 1).toordinal(), date(2099, 12, 31).toordinal()),
    "size": (0, 10**9),
    "stars": (0, 10**8),
}


class SearchQuery(Struct, frozen=True):
    text: str

    def bisect_range(self) -> list[SearchQuery]:
        """Return two queries that partition the results of this one, or an empty list if
        it cannot be split.
        """
        for name in _FULL_RANGES:
            low, high = self._parse_range(name)
            if low < high:
                # Most repositories are small and have few stars.
                middle = (low + high) // 2 if name == "created" else isqrt((low + 1) * (high + 1)) - 1
                return [self._with_range(name, low, middle), self._with_range(name, middle + 1, high)]
        return []

    def _parse_range(self, name: str) -> tuple[int, int]:
        """Return the bounds that the query sets for the qualifier `name`. An unparsable qualifier gives (0,
        0) and is never split.
        """
        low, high = _FULL_RANGES[name]
        try:
            for value in _compile_qualifier_pattern(name).findall(self.text):
                first, last = _parse_bounds(name, value)
                low, high = max(low, first), min(high, last)
        except ValueError:
            return 0, 0
        return low, high

    def _with_range(self, name: str, low: int, high: int) -> SearchQuery:
        first, last = (date.fromordinal(bound) if name == "created" else bound for bound in (low, high))
        return SearchQuery(
            " ".join(
                [*_compile_qualifier_pattern(name).sub("", self.text).split(), f"{name}:{first}..{last}"]
            )
        )


def search_repositories(github: GitHubClient, text: str, settings: SourceSettings) -> Iterator[Repository]:
    """Yield each repository once, the 1,000 with the most stars first. Pages are fetched lazily."""
    query, seen_ids = SearchQuery(_add_filter_qualifiers(text, settings)), set()
    try:
        for repository in _iter_results(github, query, _MAX_SPLITS_FOR_TIMEOUTS, is_root_query=True):
            if repository.id not in seen_ids:
                seen_ids.add(repository.id)
                yield repository
    except PermanentSourceError as refusal:
        raise InputError(f"GitHub refuses the query {query.text!r} ({refusal.outcome.detail})") from refusal
    except TransientSourceError as error:
        raise SetupError(f"GitHub's search failed: {error}; run the command again to resume") from error


def _iter_results(
    github: GitHubClient, query: SearchQuery, remaining_splits: int, is_root_query: bool = False
) -> Iterator[Repository]:
    page = github.fetch_search_page(github.build_search_url(query.text))
    total, subqueries = page.total_count, query.bisect_range()
    timed_out = page.incomplete_results
    if is_root_query or total <= MAX_RESULTS or not subqueries:
        for result_page in _iter_pages(github, page):
            timed_out |= result_page.incomplete_results
            yield from result_page.items
    if total <= MAX_RESULTS and not timed_out:
        return
    remaining_splits -= total <= MAX_RESULTS
    if not subqueries or remaining_splits < 0:
        log.warning("GitHub gives only a part of the %d results for %r", total, query.text)
        return
    for subquery in subqueries:
        yield from _iter_results(github, subquery, remaining_splits)


def _iter_pages(github: GitHubClient, page: SearchPage) -> Iterator[SearchPage]:
    yield page
    count = len(page.items)
    while page.next_url and page.items and count < MAX_RESULTS:
        page = github.fetch_search_page(page.next_url)
        count += len(page.items)
        yield page


def _add_filter_qualifiers(text: str, settings: SourceSettings) -> str:
    """Add the filters of `settings` that the server supports, unless `text` already has the qualifier."""
    sizes = f"{settings.min_size}..{'*' if settings.max_size is None else settings.max_size}"
    filters = {
        "language": "Java",
        "stars": settings.min_stars and f">={settings.min_stars}",
        "size": sizes != "0..*" and sizes,
        "pushed": settings.pushed_since and f">={settings.parse_pushed_since()}",
        "fork": settings.forks and "true",
    }
    qualifiers = [
        f"{name}:{value}"
        for name, value in filters.items()
        if value and not _compile_qualifier_pattern(name).search(text)
    ]
    return " ".join([text, *qualifiers])


def _compile_qualifier_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S){name}:(\S+)", re.IGNORECASE)


def _parse_bounds(name: str, value: str) -> tuple[int, int]:
    def parse_value(text: str) -> int:
        return date.fromisoformat(text).toordinal() if name == "created" else int(text)

    low, high = _FULL_RANGES[name]
    if value.startswith((">", "<")):
        bound, strict = parse_value(value.lstrip("<>=")), value[1] != "="
        return (bound + strict, high) if value[0] == ">" else (low, bound - strict)
    first, _, last = value.partition("..")
    return low if first == "*" else parse_value(first), high if last == "*" else parse_value(last or first)
