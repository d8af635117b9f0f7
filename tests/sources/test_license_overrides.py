import json

import pytest

from argv import api
from argv.core.errors import InputError
from argv.sources.notices import build_notice
from argv.sources.resolution import open_projects
from argv.sources.settings import SourceSettings
from argv.tasks.records import LicenseOverride
from tests.sources.samples import JAVA, MIT, build_tagged_source, write_tree

FILES = {
    "LICENSE": MIT,
    "src/A.java": build_tagged_source("LGPL-3.0-only"),
    "src/B.java": f"// Copyright 2004 A. Teacher. Do not redistribute.\n{JAVA}",
}


@pytest.fixture
def directory(tmp_path):
    return write_tree(tmp_path / "demo", FILES)


def build_file_notice(source, path, *overrides):
    [project] = open_projects(source, SourceSettings(override_license=overrides))
    return build_notice(project, {path: FILES[path]})


def test_an_override_is_recorded_in_the_header_the_origin_and_the_lock(directory, tmp_path, cli):
    cli("crawl", directory, "-o", tmp_path / "out", "--override-license", "A.java=mit")
    [pin] = json.loads((tmp_path / "out/projects.lock").read_text())["projects"]
    assert pin["license_overrides"] == {"src/A.java": "MIT"}
    notice = build_file_notice(tmp_path / "out/projects.lock", "src/A.java")
    assert (notice.license, notice.origin.license) == ("MIT", "MIT")
    assert notice.origin.license_overrides == (LicenseOverride("src/A.java", "LGPL-3.0-only", "MIT"),)
    assert "--override-license:\n *   src/A.java: MIT (recognized: LGPL-3.0-only)\n" in notice.header


def test_an_override_reaches_the_evidence_of_a_candidate(tmp_path):
    source = (
        "// Copyright 2020 Ada\n// SPDX-License-Identifier: LGPL-3.0-only\n"
        "public class A { public static int sum(int n) { int s = 0;"
        " for (int i = 0; i < n; i++) { if (i % 3 == 0) { s += i; } } return s; } }\n"
    )
    api.generate(
        write_tree(tmp_path / "demo", {"A.java": source}), tmp_path / "out", override_license="demo=MIT"
    )
    [evidence_file] = (tmp_path / "out/evidence").glob("*.json")
    assert json.loads(evidence_file.read_text())["origin"]["license_overrides"] == [
        {"path": "A.java", "recognized": "LGPL-3.0-only", "license": "MIT"}
    ]


def test_a_later_pattern_takes_precedence(directory):
    assert build_file_notice(directory, "src/A.java", "demo=MIT", "src/*.java=ISC").license == "ISC"


def test_a_restriction_is_overridden_only_by_the_name_of_its_file(directory, caplog):
    assert build_file_notice(directory, "src/B.java", "demo=MIT").reason == "licence not accepted"
    assert "demo/src/B.java restricts its use" in caplog.text
    assert build_file_notice(directory, "src/B.java", "src/B.java=MIT").license == "MIT"


@pytest.mark.parametrize(
    ("override", "message"),
    [("MIT", "GLOB=SPDX"), ("demo=MTI", "not a licence"), ("Missing.java=MIT", "matches no Java file")],
)
def test_an_invalid_override_is_rejected(directory, override, message):
    with pytest.raises(InputError, match=message):
        build_file_notice(directory, "src/A.java", override)
