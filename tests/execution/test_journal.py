import os
import sqlite3
from contextlib import closing

import pytest

from argv.execution.journal import Journal

PAGE_BYTES = 4096
# Short values share a page, and long ones continue on overflow pages.
OUTCOMES = {bytes([index]) * 32: str(index) * (7000 if index < 3 else 150) for index in range(60)}


def resume_journal(path):
    """Store the missing outcomes as a rerun does, and return their count."""
    missing_count = 0
    with closing(Journal(path)) as journal:
        for key, outcome in OUTCOMES.items():
            stored = journal.get_outcome(key, str)
            assert stored in (None, (outcome,))
            if stored is None:
                missing_count += 1
                journal.store_outcome(key, outcome)
    return missing_count


@pytest.fixture
def journal_path(tmp_path):
    resume_journal(tmp_path / "journal")
    return tmp_path / "journal"


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
def test_any_overwritten_page_is_recovered(journal_path, filler):
    data, missing_counts = journal_path.read_bytes(), []
    for offset in range(0, len(data), PAGE_BYTES):
        journal_path.write_bytes(data[:offset] + filler * PAGE_BYTES + data[offset + PAGE_BYTES :])
        missing_counts.append(resume_journal(journal_path))
        assert resume_journal(journal_path) == 0
    # Only the header and the root pages of the table and its index affect every row.
    assert missing_counts.count(len(OUTCOMES)) == 3
    assert list(journal_path.parent.iterdir()) == [journal_path]


def test_truncated_file_is_recovered(journal_path):
    os.truncate(journal_path, journal_path.stat().st_size // 2)
    assert resume_journal(journal_path) > 0
    assert resume_journal(journal_path) == 0


@pytest.mark.parametrize(
    "change", ["value = substr(value, 1, 20)", "value = NULL", "value = 5", "skipped = 1"]
)
def test_damaged_row_alone_is_recomputed(journal_path, change):
    with closing(sqlite3.connect(journal_path)) as database, database:
        database.execute(f"UPDATE outcomes SET {change} WHERE rowid = 5")
    assert resume_journal(journal_path) == 1


def test_path_that_is_not_utf8_has_its_own_key(tmp_path):
    paths = [os.fsdecode(name) for name in (b"caf\xe9", b"caf\xe8")]
    with closing(Journal(tmp_path / "journal")) as journal:
        first_key, second_key = (journal.compute_key(len, path) for path in paths)
        journal.store_outcome(first_key, "stored")
        journal.store_outcome(second_key, paths[1])
        assert (journal.get_outcome(first_key, str), journal.get_outcome(second_key, str)) == (
            ("stored",),
            None,
        )
