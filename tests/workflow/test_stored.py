"""What version 0.1.0 wrote for `examples/structures`, frozen in `format-1/`, still opens."""

import json
import shutil
from pathlib import Path

import pytest

import argv
from argv import api
from argv.core.errors import InputError

TASK = "java/argv-mhe/Interval_distanceTo.yml"


@pytest.fixture
def stored(tmp_path, monkeypatch, examples):
    out = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "out")
    verifier = Path(argv.__file__).parent / "java/jvm/verifier"
    shutil.copytree(verifier, out / "java/common/org/sosy_lab/sv_benchmarks")
    monkeypatch.chdir(examples.parent)
    return out


def test_its_evidence_replays(stored):
    result = api.replay(stored / TASK)
    assert not result.edited
    assert [(check.expected, check.holds) for check in result.checks] == [(False, True), (True, True)]


def test_its_lock_is_a_source(stored, tmp_path):
    (pin,) = api.crawl(stored / "run.lock", tmp_path / "again").projects
    assert pin.sha256 == json.loads((stored / "run.lock").read_text())["projects"][0]["sha256"]


def test_its_lock_names_the_version_that_can_repeat_it(stored, tmp_path):
    with pytest.raises(InputError, match=r"argv: 0\.1\.0 in the lock"):
        api.run(out=tmp_path / "again", locked=stored / "run.lock")
