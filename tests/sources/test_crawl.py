import errno
import json
import shutil
import signal
import subprocess
import sys

import pytest

from argv import api
from argv.cli.sources import _OPTIONS
from argv.core.errors import InputError
from argv.sources.notices import build_notice
from argv.sources.resolution import open_projects, resolve_sources
from argv.sources.settings import SourceSettings
from tests.execution.samples import downgrade_to_format_1
from tests.sources.fake_github import build_response
from tests.sources.samples import (
    JAVA,
    MIT,
    commit_files,
    get_project_names,
    read_tree,
    run_git_command,
    write_tree,
)


@pytest.fixture
def populated_github(github):
    for name in "abc":
        github.add(f"ada/{name}", {f"src/{name.upper()}.java": JAVA, "LICENSE": MIT})
    return github


def test_crawl_writes_projects_a_lock_file_and_a_funnel(populated_github, cli, cache, tmp_path):
    populated_github.faults["/search/"].append(build_response(429, retry_after=1))
    populated_github.add("ada/unlicensed", licence=None)
    arguments = ["crawl", "github:demo", "-o", tmp_path / "out", "--min-stars", 1, "--json"]
    result = cli(*arguments, env={"GITHUB_TOKEN": "s3cret"})
    lock = json.loads((tmp_path / "out/projects.lock").read_text())
    assert lock == {"format": 1, "projects": json.loads(result.stdout)["projects"]}
    assert [(p["location"], p["commit"], p["license"]) for p in lock["projects"]] == [
        (f"ada/{name}", populated_github.heads[f"ada/{name}"], "MIT") for name in "abc"
    ]
    assert (tmp_path / "out/projects/a/src/A.java").read_text() == JAVA
    assert "projects,no recognised licence,1" in (tmp_path / "out/funnel.csv").read_text()
    assert "waiting 1 s" in result.stderr
    file_contents = "".join(file.read_text() for file in tmp_path.rglob("*") if file.is_file())
    assert "s3cret" not in file_contents + result.stdout + result.stderr


def test_an_empty_crawl_exits_with_1_and_keeps_the_previous_output(populated_github, cli, tmp_path):
    api.crawl("ada/a", tmp_path / "out")
    before = read_tree(tmp_path / "out")
    assert "ada/gone: repository is gone" in cli("crawl", "ada/gone", "-o", tmp_path / "out", status=1).stderr
    assert read_tree(tmp_path / "out") == before


def test_the_command_line_has_every_setting():
    assert sorted(_OPTIONS) == sorted(SourceSettings.__struct_fields__)


def test_a_lock_file_gives_the_same_input_after_upstream_changes(populated_github, cache, tmp_path):
    commit_files(tmp_path / "repository", {"R.java": JAVA})
    directory = write_tree(tmp_path / "folder", {"F.java": JAVA})
    api.crawl(["ada/a", (tmp_path / "repository").as_uri(), directory], tmp_path / "first", license="ISC")
    populated_github.push("ada/a", {"New.java": JAVA})
    populated_github.repositories["ada/renamed"] = populated_github.repositories.pop("ada/a")
    populated_github.moved["ada/a"] = "ada/renamed"
    commit_files(tmp_path / "repository", {"New.java": JAVA})
    shutil.rmtree(cache)
    lock = json.loads((tmp_path / "first/projects.lock").read_text())
    write_tree(tmp_path, {"run.lock": json.dumps({"settings": {"k": 5}, **lock})})
    api.crawl(tmp_path / "run.lock", tmp_path / "second", min_stars=1000)
    assert read_tree(tmp_path / "second") == read_tree(tmp_path / "first")
    assert build_notice(open_projects(tmp_path / "run.lock")[2], {"F.java": JAVA}).license == "ISC"


def test_a_crawl_directory_is_a_source_without_network_or_cache(populated_github, cache, tmp_path):
    api.crawl("github:demo", tmp_path / "out")
    direct = open_projects("ada/a")[0]
    populated_github.requests.clear()
    shutil.rmtree(cache)
    moved_project = open_projects((tmp_path / "out").rename(tmp_path / "elsewhere"))[0]
    assert build_notice(moved_project, {"src/A.java": JAVA}) == build_notice(direct, {"src/A.java": JAVA})
    assert populated_github.requests == []


def test_a_lock_file_reports_changed_and_missing_projects(populated_github, cache, tmp_path, caplog):
    directory = write_tree(tmp_path / "folder", {"F.java": JAVA})
    api.crawl(["ada/a", directory], tmp_path / "out")
    shutil.rmtree(tmp_path / "out/projects")
    shutil.rmtree(cache)
    del populated_github.repositories["ada/a"]
    assert get_project_names(resolve_sources(tmp_path / "out")) == ["folder"]
    assert "repository is gone" in caplog.text
    write_tree(directory, {"F.java": JAVA + "\n"})
    with pytest.raises(InputError, match=r"the files of folder .* have changed"):
        resolve_sources(tmp_path / "out")


def test_a_name_in_a_lock_file_cannot_escape_the_output_directory(populated_github, tmp_path):
    api.crawl("ada/a", tmp_path / "first")
    text = (tmp_path / "first/projects.lock").read_text().replace('"name": "a"', '"name": "../../a"')
    api.crawl(write_tree(tmp_path, {"edited.lock": text}) / "edited.lock", tmp_path / "second")
    assert [directory.name for directory in (tmp_path / "second/projects").iterdir()] == ["_.._a"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_interrupted_crawl_ends_with_the_same_bytes(populated_github, cache, tmp_path, stop):
    api.crawl("github:demo", tmp_path / "unbroken")
    shutil.rmtree(cache)
    populated_github.requests.clear()
    populated_github.faults[f"/archive/{populated_github.heads['ada/b']}"].append(
        lambda: process.send_signal(stop)
    )
    process = subprocess.Popen(
        [sys.executable, "-m", "argv", "crawl", "github:demo", "-o", tmp_path / "out"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.wait(120) != 0
    populated_github.push("ada/a", {"New.java": JAVA})
    populated_github.add("ada/newcomer")
    api.crawl("github:demo", tmp_path / "out")
    assert read_tree(tmp_path / "out") == read_tree(tmp_path / "unbroken")
    assert (
        len(populated_github.find_requests("ada/a/tarball"))
        == len(populated_github.find_requests("/search/"))
        == 1
    )


def test_a_crawl_resumes_after_a_full_disk(populated_github, tmp_path, monkeypatch):
    def fail_copy(source, target):
        target.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(shutil, "copyfile", fail_copy)
        api.crawl("github:demo", tmp_path / "out")
    api.crawl("github:demo", tmp_path / "out")
    api.crawl("github:demo", tmp_path / "unbroken")
    assert read_tree(tmp_path / "out") == read_tree(tmp_path / "unbroken")


def test_a_repeated_crawl_sends_no_request_and_refresh_fetches_updates(populated_github, tmp_path):
    sources, out = ["ada/a", "ada/gone", "ada/b"], tmp_path / "out"
    first = api.crawl(sources, out)
    populated_github.requests.clear()
    populated_github.push("ada/a", {"New.java": JAVA})
    assert (api.crawl(sources, out), populated_github.requests) == (first, [])
    api.crawl(["ada/a"], out, refresh=True)
    assert set(read_tree(out / "projects")) == {"a/New.java", "b/LICENSE", "b/src/B.java"}


def test_an_edited_copy_is_not_overwritten(populated_github, tmp_path):
    api.crawl(["ada/a", "ada/b"], tmp_path / "out")
    write_tree(tmp_path / "out/projects/b", {"notes.txt": "mine"})
    api.crawl("ada/a", tmp_path / "out")
    populated_github.push("ada/b", {"New.java": JAVA})
    with pytest.raises(InputError, match="projects/b was edited"):
        api.crawl("ada/b", tmp_path / "out", refresh=True)
    assert (tmp_path / "out/projects/b/notes.txt").read_text() == "mine"


@pytest.mark.parametrize("is_format_1", [False, True])
def test_separate_crawls_write_the_same_files_as_one(populated_github, tmp_path, is_format_1):
    api.crawl(["ada/a", "ada/gone"], tmp_path / "out")
    if is_format_1:
        downgrade_to_format_1(tmp_path / "out")
    for source in ("ada/b", "ada/a", tmp_path / "out"):
        api.crawl(source, tmp_path / "out")
    api.crawl(["ada/a", "ada/gone", "ada/b"], tmp_path / "expected")
    assert read_tree(tmp_path / "out") == read_tree(tmp_path / "expected")


@pytest.mark.parametrize("is_format_1", [False, True])
def test_projects_with_the_same_name_and_relative_path_both_remain(tmp_path, monkeypatch, cache, is_format_1):
    out = tmp_path / "out"
    for name in "ABB":
        monkeypatch.chdir(write_tree(tmp_path / name, {f"src/{name}.java": JAVA}))
        api.crawl("src", out)
        if is_format_1:
            downgrade_to_format_1(out)
    assert {p.name: list(p.files) for p in open_projects(out)} == {"src": ["A.java"], "src-2": ["B.java"]}


def test_two_tags_of_a_repository_are_different_inputs(tmp_path, cache):
    for tag in ("v1", "v2"):
        commit_files(tmp_path / "demo", {f"{tag}.java": JAVA})
        run_git_command(tmp_path / "demo", "tag", tag)
        api.crawl(f"{(tmp_path / 'demo').as_uri()}#{tag}", tmp_path / "out")
    assert [len(project.files) for project in open_projects(tmp_path / "out")] == [1, 2]
