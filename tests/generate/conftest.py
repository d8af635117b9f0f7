import csv
import json
from pathlib import Path

import pytest

from argv import api
from argv.java.program import Program
from argv.verdicts.runs import Conditions
from argv.verdicts.session import create_session


class GeneratedOutput:
    """The output directory of `argv generate`."""

    def __init__(self, out):
        self.out = out
        self.texts = {file.parent.name: file.read_text() for file in sorted(out.glob("java/*/*/Main.java"))}
        with (out / "skipped.csv").open(encoding="utf-8-sig", newline="") as table:
            self.skipped = {Path(row["item"]).stem: row["reason"] for row in csv.DictReader(table)}

    def get_code(self, name):
        """Return the source of the candidate `name` without its header."""
        return self.texts[name].partition("*/\n")[2]

    def read_evidence(self, name):
        return json.loads((self.out / "evidence" / f"{name}.json").read_text())

    def read_replacements(self, name):
        return {row["original"]: row["why"] for row in self.read_evidence(name)["slice"]["replaced"]}

    def sample_runs(self, name, **conditions):
        session = create_session(Program.of(self.texts[name]))
        return session.sample_runs(200, Conditions(**conditions), uniform=False, keep_runs=True).runs

    def sample_outcomes(self, name):
        """Return the outcomes of random runs: `ok`, or the simple name of the thrown exception."""
        completed_runs = (run for run in self.sample_runs(name) if run.ending != "assume")
        return {run.detail.rpartition(".")[2] or run.ending for run in completed_runs}

    def sample_covered_lines(self, name):
        """Return the text of the lines that random runs cover."""
        lines = self.texts[name].split("\n")
        numbers = {
            number for run in self.sample_runs(name, coverage=True) for number in run.lines["Main.java"]
        }
        return "\n".join(lines[number - 1] for number in sorted(numbers))


@pytest.fixture(scope="session")
def write_project(tmp_path_factory):
    """Write Java files, each given as text or bytes by its path less the suffix."""

    def write_files(files, name="project"):
        root = tmp_path_factory.mktemp("sources") / name
        for path, content in files.items():
            file = root / f"{path}.java"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write_files


@pytest.fixture(scope="session")
def generate_from(tmp_path_factory):
    def run(sources, **options):
        out = tmp_path_factory.mktemp("out")
        api.generate(sources, out, **{"jobs": 1, **options})
        return GeneratedOutput(out)

    return run


@pytest.fixture(scope="session")
def generate(write_project, generate_from):
    return lambda files, **options: generate_from(write_project(files), **options)
