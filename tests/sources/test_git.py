import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from argv import api
from argv.core.errors import InputError, SetupError
from argv.corpus.checkout import CORPUS_TAG, ensure_default_corpus
from argv.sources.history import list_commits, open_repository
from argv.sources.notices import build_notice
from argv.sources.resolution import open_projects, resolve_sources
from argv.sources.settings import SourceSettings
from argv.sources.source_spec import parse_source_spec
from tests.sources.samples import (
    JAVA,
    MIT,
    build_tagged_source,
    commit_files,
    get_skip_reasons,
    read_tree,
    run_git_command,
    write_tree,
)

pytestmark = pytest.mark.usefixtures("cache", "waits")


@pytest.fixture
def publish_repository(tmp_path, monkeypatch):
    """A function that commits files to a repository on a static web server and returns its URL. The statuses
    in `failures` are sent first.
    """

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            return self.send_error(publish.failures.pop()) if publish.failures else super().do_GET()

        def log_message(self, *arguments):
            pass

    def publish(name, files):
        commit_files(tmp_path / name, files)
        run_git_command(tmp_path / name, "update-server-info")
        return f"http://127.0.0.1:{server.server_port}/{name}/.git"

    publish.failures = []
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield publish
        server.shutdown()


@pytest.mark.parametrize(
    ("source", "location", "ref", "web_url"),
    [
        ("https://me:secret@h.example/o/r.git", "https://h.example/o/r.git", None, "https://h.example/o/r"),
        ("https://secret@h.example/o/r?token=secret#v1", "https://h.example/o/r", "v1", "https://h.example/o/r"),
        ("git+https://h.example/o/r.git@v1", "https://h.example/o/r.git", "v1", "https://h.example/o/r"),
        ("ssh://git:secret@h.example:22/o/r", "ssh://git@h.example:22/o/r", None, "https://h.example/o/r"),
        ("git@h.example:o/r.git#fix/a", "git@h.example:o/r.git", "fix/a", "https://h.example/o/r"),
        ("file:///srv/r.git", "file:///srv/r.git", None, None),
    ],
)  # fmt: skip
def test_urls_are_split_from_their_credentials(source, location, ref, web_url):
    source_spec = parse_source_spec(source)
    assert (source_spec.location, source_spec.ref, source_spec.web_url, source_spec.name) == (
        location,
        ref,
        web_url,
        "r",
    )
    assert "secret" not in repr(source_spec)


@pytest.mark.parametrize(
    "source",
    ["ext::sh -c secret@x", "ftp://me:secret@h/r", "https://me:sec/ret@h/r", "https://me:sec#ret@h/r",
     "https://me:12#secret@h/r", "https://me:12?secret@h/r", "file:///r#--upload-pack=x", "me:secret@h/r"],
)  # fmt: skip
def test_the_error_for_an_invalid_url_omits_the_password(source):
    with pytest.raises(InputError) as error:
        parse_source_spec(source)
    assert source.startswith("ext") or "sec" not in str(error.value)


def test_a_repository_is_read_from_its_commit_not_its_work_tree(tmp_path):
    head = commit_files(tmp_path / "my demo", {"src/É.java": JAVA, "LICENSE": MIT, "pom.xml": ""})
    write_tree(tmp_path / "my demo", {"Uncommitted.java": JAVA})
    [project] = open_projects((tmp_path / "my demo").as_uri())
    assert (project.name, project.commit, project.url, project.license) == ("my demo", head, None, "MIT")
    assert read_tree(Path(project.root)) == {"src/É.java": JAVA.encode(), "LICENSE": MIT.encode()}


def test_a_tag_branch_or_commit_may_be_named(tmp_path):
    first = commit_files(tmp_path / "demo", {"A.java": JAVA})
    run_git_command(tmp_path / "demo", "tag", "--annotate", "--message=One", "v1")
    second = commit_files(tmp_path / "demo", {"B.java": JAVA})
    url = (tmp_path / "demo").as_uri()
    assert [open_projects(f"{url}#{ref}")[0].commit for ref in (first, "v1", "main")] == [
        first,
        first,
        second,
    ]
    for ref in ("v2", "0" * 39 + "1"):
        with pytest.raises(InputError, match="no such branch, tag or commit"):
            open_projects(f"{url}#{ref}")


def test_hooks_filters_submodules_and_links_are_ignored(tmp_path, monkeypatch):
    demo, marker_file = tmp_path / "demo", tmp_path / "ran"
    library = commit_files(demo / "library", {"Library.java": JAVA})
    (demo / "Link.java").symlink_to("A.java")
    modules = f'[submodule "library"]\npath = library\nurl = {demo / "library"}\n'
    commit_files(demo, {"A.java": JAVA, ".gitattributes": "* filter=mark\n", ".gitmodules": modules})
    assert library in run_git_command(demo, "ls-tree", "HEAD")
    for hook in ("post-checkout", "reference-transaction"):
        write_tree(tmp_path / "hooks", {hook: f"#!/bin/sh\ntouch {marker_file}\n"}).joinpath(hook).chmod(
            0o755
        )
    config = f'[core]\nhooksPath = {tmp_path / "hooks"}\n[filter "mark"]\nsmudge = touch {marker_file}\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write_tree(tmp_path, {"config": config}) / "config"))
    assert list(open_projects(demo.as_uri())[0].files) == ["A.java"]
    assert not marker_file.exists()


def test_repositories_that_are_gone_empty_or_too_large_are_skipped(tmp_path):
    run_git_command(tmp_path, "init", "--bare", "empty.git")
    commit_files(tmp_path / "large", {"A.java": JAVA, "data": random.Random(1).randbytes(2 << 20)})
    commit_files(tmp_path / "swollen", {"A.java": " " * (2 << 20)})
    sources = [(tmp_path / name).as_uri() for name in ("gone", "empty.git", "large", "swollen")]
    assert list(get_skip_reasons(resolve_sources(sources, SourceSettings(max_download_mb=1))).values()) == [
        "repository is gone or private",
        "repository is empty",
        *["download is too large"] * 2,
    ]


def test_credentials_reach_no_file_log_or_task(tmp_path, publish_repository, cache, caplog):
    url = publish_repository("demo", {"A.java": JAVA, "LICENSE": MIT}).replace("//", "//ada:hunter2@")
    publish_repository.failures.append(503)
    result = api.crawl([url, url.replace("demo", "gone")], tmp_path / "out")
    [project] = open_projects(url)
    header = build_notice(project, {"A.java": JAVA}).header
    assert f"/demo/blob/{project.commit}/A.java" in header
    file_contents = [
        f.read_text() for root in (tmp_path / "out", cache) for f in root.rglob("*") if f.is_file()
    ]
    assert "waiting 1 s" in caplog.text and len(result.skipped) == 1
    assert "hunter2" not in "".join([*file_contents, header, caplog.text, repr(result), repr(project)])


def test_remote_code_needs_a_licence_in_a_file_or_a_header(publish_repository):
    unlicensed_url, header_licensed_url = (
        publish_repository("bare", {"A.java": JAVA}),
        publish_repository("headed", {"A.java": JAVA, "B.java": build_tagged_source("MIT")}),
    )
    resolved = resolve_sources([unlicensed_url, header_licensed_url], SourceSettings(license="MIT"))
    assert get_skip_reasons(resolved) == {unlicensed_url: "no recognised licence"}
    assert build_notice(resolved.projects[0], {"A.java": JAVA}).reason == "no recognised licence"


def test_a_remote_pin_holds_until_it_is_refreshed(tmp_path, publish_repository):
    url = publish_repository("demo", {"A.java": JAVA, "LICENSE": MIT})
    first = open_projects(url, state=tmp_path / "state")
    publish_repository("demo", {"B.java": JAVA})
    assert open_projects(url, state=tmp_path / "state") == first
    assert "B.java" in open_projects(url, SourceSettings(refresh=True), tmp_path / "state")[0].files


def test_the_corpus_is_cloned_once_shallow_and_sparse_at_its_tag(tmp_path, monkeypatch):
    origin = tmp_path / "sv-benchmarks"
    commit_files(origin, {"c/big.c": "int x;"})
    commit_files(origin, {"java/Task.yml": "at the tag"})
    run_git_command(origin, "tag", CORPUS_TAG)
    run_git_command(origin, "config", "uploadpack.allowFilter", "true")
    commit_files(origin, {"java/Task.yml": "later"})
    monkeypatch.setenv("ARGV_CORPUS_URL", origin.as_uri())
    corpus = ensure_default_corpus()
    assert (corpus / "java/Task.yml").read_text() == "at the tag" and not (corpus / "c").exists()
    assert run_git_command(corpus, "rev-list", "--count", "HEAD") == "1"
    assert "?" in run_git_command(corpus, "rev-list", "--objects", "--missing=print", "HEAD")
    origin.rename(tmp_path / "away")
    assert ensure_default_corpus() == corpus


def test_an_unavailable_corpus_suggests_the_corpus_option(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGV_CORPUS_URL", str(tmp_path / "mirror"))
    with pytest.raises(SetupError, match="pass --corpus"):
        ensure_default_corpus()
    commit_files(tmp_path / "mirror", {"java/Task.yml": "untagged"})
    assert (ensure_default_corpus() / "java/Task.yml").read_text() == "untagged"


@pytest.mark.parametrize("default_format", ["sha1", "sha256"])
@pytest.mark.parametrize("repository_format", ["sha1", "sha256"])
def test_sources_and_corpus_support_each_object_format(
    tmp_path, monkeypatch, repository_format, default_format
):
    run_git_command(
        tmp_path, "init", "--initial-branch=main", f"--object-format={repository_format}", "origin"
    )
    monkeypatch.setenv("GIT_DEFAULT_HASH", repository_format)
    head = commit_files(tmp_path / "origin", {"java/A.java": JAVA})
    run_git_command(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    write_tree(tmp_path, {"config": f"[init]\ndefaultObjectFormat = {default_format}\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_DEFAULT_HASH", default_format)
    url = (tmp_path / "origin").as_uri()
    api.crawl(url, tmp_path / "out")
    for source in (url, f"{url}#{head}", tmp_path / "out/projects.lock"):
        [project] = open_projects(source)
        assert (project.commit, list(project.files)) == (head, ["java/A.java"])
    monkeypatch.setenv("ARGV_CORPUS_URL", url)
    assert (ensure_default_corpus() / "java/A.java").read_text() == JAVA


def test_the_history_of_a_remote_repository_is_downloaded(publish_repository):
    publish_repository("lib", {"A.java": JAVA, "LICENSE": MIT})
    url = publish_repository("lib", {"A.java": f"{JAVA}// edited\n"})
    (project,) = open_projects(url)
    newest, oldest = list_commits(open_repository(project, parse_source_spec(url), 3, 1 << 20), 2)
    assert (newest.id, newest.parent, oldest.parent) == (project.commit, oldest.id, None)
    assert [file.new_path for file in newest.files] == ["A.java"]
