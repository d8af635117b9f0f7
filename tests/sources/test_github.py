import random
import tarfile
import time
from pathlib import Path

import pytest

from argv.core.errors import InputError, SetupError
from argv.core.outcome import Failed
from argv.sources.notices import build_notice
from argv.sources.resolution import open_projects, resolve_sources
from argv.sources.settings import SourceSettings
from tests.sources.fake_github import build_response, build_tarball
from tests.sources.samples import (
    JAVA,
    MIT,
    build_tagged_source,
    get_project_names,
    get_skip_reasons,
    read_tree,
)


def test_a_repository_is_pinned_and_only_java_and_licences_are_kept(github):
    commit = github.add("ada/demo", {"src/A.java": JAVA, "LICENSE": MIT, "NOTICE": "", "build.gradle": ""})
    [project] = open_projects("ada/demo")
    assert (project.name, project.commit, project.license) == ("demo", commit, "MIT")
    assert sorted(read_tree(Path(project.root))) == ["LICENSE", "NOTICE", "src/A.java"]
    link = f"https://github.example/ada/demo/blob/{commit}/src/A.java"
    assert link in build_notice(project, {"src/A.java": JAVA}).header


def test_a_pinned_commit_is_downloaded_once(github):
    old = github.add("ada/demo")
    open_projects("ada/demo")
    github.push("ada/demo", {"B.java": JAVA})
    assert open_projects(f"ada/demo@{old}")[0].commit == old
    assert len(github.find_requests("/tarball/")) == 1


def test_a_moved_repository_is_followed_and_identified_by_its_id(github):
    github.add("ada/new")
    github.moved["ada/old"] = "ada/new"
    resolved = resolve_sources(["ada/old", "ada/new"])
    assert ([pin.location for pin in resolved.pins], get_skip_reasons(resolved)) == (
        ["ada/new"],
        {"ada/new": "named twice"},
    )


def test_the_token_is_sent_only_to_the_api_host(github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "s3cret\n")
    github.add("ada/demo")
    other_host_link = f'<{github.archive_url}/page-2>; rel="next"'
    page = {"total_count": 2, "items": list(github.repositories.values())}
    github.faults["/search/"].append(build_response(200, page, link=other_host_link))
    github.faults["/page-2"].append(build_response(200, page))
    open_projects("github:demo")
    assert {(host, token) for host, _, token in github.requests} == {
        ("api", "Bearer s3cret"),
        ("archives", None),
    }
    assert github.find_requests("/page-2")


@pytest.mark.parametrize(("token", "error"), [("s3cret", SetupError), ("s3cret\nmore", InputError)])
def test_an_invalid_token_aborts_the_run_and_is_not_printed(github, monkeypatch, token, error):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    github.faults["/repos/"].append(build_response(401, {"message": "Bad credentials: s3cret"}))
    with pytest.raises(error, match="GITHUB_TOKEN") as exception_info:
        open_projects("ada/demo")
    assert "s3cret" not in str(exception_info.value)


@pytest.mark.parametrize(
    ("path", "fault", "reason"),
    [
        ("bad$", build_response(404), "repository is gone or private"),
        ("bad/commits", build_response(409), "repository is empty"),
        ("bad$", build_response(451), "repository is blocked"),
        (
            "bad$",
            build_response(403, {"message": "Blocked"}, x_ratelimit_remaining=9),
            "repository is blocked",
        ),
        ("bad/tarball", build_response(404), "repository is gone or private"),
    ],
)  # fmt: skip
def test_an_unavailable_repository_is_skipped_without_retries(github, waits, caplog, path, fault, reason):
    github.add("ada/bad")
    github.add("ada/good")
    github.faults[path].append(fault)
    resolved = resolve_sources(["ada/bad", "ada/good"])
    assert (get_project_names(resolved), get_skip_reasons(resolved), waits) == (
        ["good"],
        {"ada/bad": reason},
        [],
    )
    assert f"Skipped ada/bad: {reason}" in caplog.text


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ([build_response(429, retry_after=7)], [7]),
        ([build_response(403, retry_after=7, x_ratelimit_remaining=0, x_ratelimit_reset=2**31)], [7]),
        (
            [lambda: build_response(403, x_ratelimit_remaining=0, x_ratelimit_reset=int(time.time()) + 900)],
            [901],
        ),
        ([build_response(403, {"message": "You have exceeded a secondary rate limit"})] * 3, [60, 120, 240]),
        ([build_response(429)], [60]),
    ],
)
def test_rate_limits_cause_a_logged_wait(github, waits, caplog, limits, expected):
    github.add("ada/demo")
    github.faults["/commits/"] += limits
    assert get_project_names(resolve_sources("ada/demo")) == ["demo"]
    assert waits == pytest.approx(expected, abs=2)
    assert "rate limit is reached" in caplog.text


def test_requests_wait_when_the_quota_is_exhausted(github, waits):
    github.add("ada/demo")
    headers = {"x_ratelimit_remaining": 0, "x_ratelimit_reset": int(time.time()) + 100}
    github.faults["demo$"].append(build_response(200, github.repositories["ada/demo"], **headers))
    assert get_project_names(resolve_sources("ada/demo")) == ["demo"]
    assert waits == pytest.approx([100], abs=5)


def test_a_persistent_rate_limit_aborts_the_run(github):
    github.faults["/repos/"] += [build_response(429, retry_after=1)] * 20
    with pytest.raises(SetupError, match="does not lift"):
        resolve_sources("ada/demo")


def test_transient_errors_are_retried(github, waits, caplog):
    github.add("ada/demo")
    other = build_tarball({"Stray.java": JAVA, "padding": random.Random(1).randbytes(200_000)})
    github.faults["demo$"] += [None, build_response(502), build_response(200, b"<html>")]
    github.faults["/archive/"] += [
        None,
        build_response(200, other[:50], content_length=len(other)),
        build_response(200, other[:-4]),
    ]
    assert list(open_projects("ada/demo")[0].files) == ["src/A.java"]
    assert waits == [1, 2, 4] * 2
    assert "archive-secret" not in caplog.text


def test_a_persistent_error_skips_one_project_until_the_next_run(github, tmp_path):
    github.add("ada/bad")
    github.add("ada/good")
    github.faults["bad$"] += [build_response(500)] * 5
    first, second = (resolve_sources(["ada/bad", "ada/good"], state=tmp_path) for _ in range(2))
    assert isinstance(first.skipped_sources[0].why, Failed)
    assert (get_project_names(first), get_project_names(second)) == (["good"], ["bad", "good"])


def test_a_server_that_is_down_ends_the_run(github, waits):
    github.faults["/repos/"] += [build_response(503)] * 100
    with pytest.raises(SetupError, match="keeps failing"):
        resolve_sources([f"ada/r{number}" for number in range(20)])
    github.close()
    waits.clear()
    with pytest.raises(SetupError, match=r"ada/demo: .* cannot be reached"):
        resolve_sources("ada/demo")
    assert waits == []


@pytest.mark.parametrize(
    ("fields", "options", "reason"),
    [
        ({"fork": True}, {}, "repository is a fork"),
        ({"fork": True}, {"forks": True}, None),
        ({"stargazers_count": 4}, {"min_stars": 5}, "too few stars"),
        ({"stargazers_count": 5}, {"min_stars": 5}, None),
        ({"size": 101}, {"max_size": 100}, "outside the bounds on size"),
        ({"size": 9}, {"min_size": 10}, "outside the bounds on size"),
        ({}, {"pushed_since": "2025-06-02"}, "no recent activity"),
        ({}, {"pushed_since": "2025-06-01"}, None),
        ({"licence": None}, {}, "no recognised licence"),
        ({"licence": "NOASSERTION"}, {"license": "MIT"}, "no recognised licence"),
        ({"licence": "CC-BY-NC-4.0"}, {}, "licence not accepted"),
        ({"licence": None}, {"any_license": True}, None),
        ({"licence": "GPL-3.0"}, {}, None),
        ({"licence": "GPL-3.0"}, {"only_license": ["MIT,Apache-2.0"]}, "licence not accepted"),
    ],
)
def test_filters_apply_before_any_download(github, fields, options, reason):
    github.add("ada/demo", **fields)
    assert get_skip_reasons(resolve_sources("ada/demo", SourceSettings(**options))).get("ada/demo") == reason
    assert bool(github.find_requests("/tarball/")) == (reason is None)


def test_a_header_overrules_the_licence_that_github_states(github):
    github.add("ada/demo", licence="GPL-3.0")
    [project] = open_projects("ada/demo")
    assert build_notice(project, {"A.java": JAVA}).license == "GPL-3.0-only"
    assert build_notice(project, {"A.java": build_tagged_source("MIT")}).license == "MIT"
    assert build_notice(project, {"A.java": build_tagged_source("BUSL-1.1")}).reason == "licence not accepted"


def test_links_and_paths_that_escape_are_refused(github, tmp_path, caplog):
    members = {
        "top/A.java": JAVA,
        "top/../../Up.java": JAVA,
        "../Up.java": JAVA,
        f"{tmp_path}/Absolute.java": JAVA,
        f"top/{tmp_path}/Absolute.java": JAVA,
        "top/Soft.java": {"type": tarfile.SYMTYPE, "linkname": "A.java"},
        "top/Hard.java": {"type": tarfile.LNKTYPE, "linkname": "top/A.java"},
        "top/away": {"type": tarfile.SYMTYPE, "linkname": str(tmp_path)},
        "top/away/Through.java": JAVA,
        "top/A.java/Below.java": JAVA,
        f"top/{'long' * 100}.java": JAVA,
    }
    github.add("ada/demo", build_tarball(members, top=""))
    [project] = open_projects("ada/demo")
    assert list(project.files) == ["A.java", "away/Through.java"]
    assert sorted(tmp_path.rglob("*.java")) == [Path(project.root, path) for path in project.files]
    assert caplog.text.count("is refused") == 6


@pytest.mark.parametrize(
    "content", [bytes(3 << 20), random.Random(1).randbytes(2 << 20)], ids=["unpacked", "packed"]
)
def test_an_archive_past_the_limit_is_refused_and_not_fetched_again(github, content):
    github.add("ada/demo", {"A.java": JAVA, "data.bin": content})
    for _ in range(2):
        assert get_skip_reasons(resolve_sources("ada/demo", SourceSettings(max_download_mb=1))) == {
            "ada/demo": "download is too large"
        }
    assert len(github.find_requests("/tarball/")) == 1
    assert get_project_names(resolve_sources("ada/demo", SourceSettings(max_download_mb=4))) == ["demo"]


def test_a_retired_api_version_stops_the_command(github):
    github.add("ada/demo")
    github.faults["demo$"].append(build_response(410))
    with pytest.raises(SetupError, match="retired API version"):
        resolve_sources("ada/demo")
