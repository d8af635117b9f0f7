from types import SimpleNamespace

import pytest

from argv.sources import errors as faults
from tests.sources.fake_github import FakeGitHub


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGV_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def waits(monkeypatch):
    """The duration of each sleep call in seconds. No call actually sleeps."""
    seconds = []
    monkeypatch.setattr(faults, "time", SimpleNamespace(sleep=seconds.append))
    return seconds


@pytest.fixture
def github(cache, waits, monkeypatch):
    fake = FakeGitHub()
    monkeypatch.setenv("GITHUB_API_URL", fake.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield fake
    fake.close()
