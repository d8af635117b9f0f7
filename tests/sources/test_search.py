from contextlib import closing
from urllib.parse import unquote_plus

import pytest

from argv.core.errors import InputError
from argv.sources.github import GitHubClient
from argv.sources.resolution import resolve_sources
from argv.sources.response_cache import ResponseCache
from argv.sources.search import search_repositories
from argv.sources.settings import SourceSettings
from tests.sources.fake_github import build_response
from tests.sources.samples import get_project_names

TIMED_OUT = build_response(200, {"total_count": 1, "incomplete_results": True, "items": []})


def search_repository_ids(query, **options):
    with closing(GitHubClient(ResponseCache(None))) as client:
        return [repository.id for repository in search_repositories(client, query, SourceSettings(**options))]


@pytest.mark.parametrize(
    "fields",
    [
        lambda n: {"created_at": f"{2010 + n % 15}-03-{1 + n % 28:02}T10:00:00Z"},
        lambda n: {"size": n % 50},
        lambda n: {"stargazers_count": n % 7},
    ],
    ids=["by date", "by size", "by stars"],
)
def test_a_search_returns_more_than_1000_results(github, fields):
    for number in range(2100):
        github.add(f"ada/r{number}", **fields(number))
    assert sorted(search_repository_ids("anything")) == list(range(1, 2101))


def test_splitting_keeps_the_users_own_range(github):
    for number in range(2400):
        github.add(f"ada/r{number}", created_at=f"{2010 + number % 4}-12-31T10:00:00Z")
    assert sorted(search_repository_ids("created:>2010-12-31")) == [
        number + 1 for number in range(2400) if number % 4
    ]


def test_an_unsplittable_query_logs_a_warning(github, caplog):
    for number in range(1001):
        github.add(f"ada/r{number}")
    assert len(search_repository_ids("created:2015-01-01..2015-01-01 size:100..100 stars:10..10")) == 1000
    assert "only a part of the 1001 results" in caplog.text


@pytest.mark.parametrize("timeouts", [1, 3])
def test_a_search_that_times_out_is_repeated_then_split(github, timeouts):
    github.add("ada/demo")
    github.faults["/search/"] += [TIMED_OUT] * timeouts
    assert search_repository_ids("anything") == [1]


def test_a_search_that_always_times_out_ends(github, caplog):
    github.faults["/search/"] += [TIMED_OUT] * 100
    assert search_repository_ids("anything") == []
    assert github.faults["/search/"] and "only a part" in caplog.text


def test_filters_are_added_to_the_query_and_max_projects_ends_the_search(github):
    for number in range(300):
        github.add(f"ada/r{number}", stargazers_count=number, licence=None if number == 298 else "MIT")
    settings = SourceSettings(max_projects=2, min_stars=5, max_size=900, pushed_since="2024-01-01")
    assert get_project_names(resolve_sources("github:topic:maths", settings)) == ["r299", "r297"]
    [request] = github.find_requests("/search/")
    assert "q=topic:maths language:Java stars:>=5 size:0..900 pushed:>=2024-01-01&" in unquote_plus(request)


def test_an_invalid_query_raises_input_error(github):
    github.faults["/search/"].append(build_response(422))
    with pytest.raises(InputError, match="refuses the query 'is:odd"):
        resolve_sources("github:is:odd")
