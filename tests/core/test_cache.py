import os

import pytest

from argv.core import cache
from argv.core.cache import ensure_cached_directory, find_damaged_entries, is_cached

CONTENT = b"0123456789"


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGV_CACHE", str(tmp_path))
    return ensure_cached_directory("tools/example", write_content)


def write_content(directory):
    (directory / "file").write_bytes(CONTENT)


def overwrite_preserving_mtime(file):
    status = file.stat()
    file.write_bytes(bytes(status.st_size))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "file").write_bytes(CONTENT[:4]),
        lambda entry: (entry / "file").unlink(),
        lambda entry: overwrite_preserving_mtime(entry / "file"),
        lambda entry: entry.with_suffix(".complete").write_text('{"file": [10,'),
    ],
    ids=["truncated", "missing", "zeroed", "truncated marker"],
)
def test_damaged_entry_is_reported_and_rebuilt(entry, damage):
    damage(entry)
    assert list(find_damaged_entries("tools")) == ["tools/example"]
    assert not is_cached("tools/example")
    assert (ensure_cached_directory("tools/example", write_content) / "file").read_bytes() == CONTENT
    assert find_damaged_entries("tools") == {}


def test_large_entry_is_read_only_by_the_full_check(entry, monkeypatch):
    monkeypatch.setattr(cache, "_MAX_BYTES_ALWAYS_READ", 0)
    overwrite_preserving_mtime(entry / "file")
    assert is_cached("tools/example")
    assert find_damaged_entries("tools") == {"tools/example": "file"}


def test_new_mtime_and_added_file_are_not_damage(entry):
    os.utime(entry / "file", (0, 0))
    (entry / "added").touch()
    assert is_cached("tools/example")


def test_entry_without_checksums_stays_valid_and_gets_checksums(entry):
    entry.with_suffix(".complete").write_text("")
    assert ensure_cached_directory("tools/example", lambda directory: pytest.fail("rebuilt")) == entry
    (entry / "file").unlink()
    assert find_damaged_entries("tools") == {"tools/example": "file"}
