import pytest

from argv import api
from argv.sources.notices import build_notice
from argv.sources.resolution import open_projects
from tests.sources.samples import JAVA, MIT, commit_files, run_git_command, write_tree

URL = "https://example.org/ada/demo"


@pytest.fixture
def checkout(tmp_path):
    commit_files(tmp_path / "demo", {"LICENSE": MIT, "core/src/A.java": JAVA})
    run_git_command(tmp_path / "demo", "remote", "add", "origin", f"{URL}.git")
    return tmp_path / "demo"


@pytest.mark.parametrize(
    ("remote", "expected_url"),
    [
        ("https://ada:s3cret@example.org/ada/demo.git", URL),
        ("https://s3cret@example.org/ada/demo?token=s3cret", URL),
        ("git@example.org:ada/demo.git", URL),
        ("ssh://git:s3cret@example.org:2222/ada/demo.git", URL),
        ("https://ada:s3cret/x@example.org/ada/demo.git", None),
        ("/srv/s3cret/demo.git", None),
    ],
)
def test_a_clean_checkout_gives_its_commit_and_its_url_without_credentials(
    checkout, tmp_path, remote, expected_url
):
    run_git_command(checkout, "remote", "set-url", "origin", remote)
    [pin] = api.crawl(checkout, tmp_path / "out").projects
    assert (pin.url, pin.commit) == (expected_url, run_git_command(checkout, "rev-parse", "HEAD"))
    assert "s3cret" not in (tmp_path / "out/projects.lock").read_text()


@pytest.mark.parametrize(("source", "path"), [("core", "src/A.java"), ("core/src/A.java", "A.java")])
def test_links_from_a_subdirectory_start_at_the_repository_root(checkout, tmp_path, source, path):
    commit = run_git_command(checkout, "rev-parse", "HEAD")
    api.crawl(checkout / source, tmp_path / "out")
    commit_files(checkout, {"README": "A later commit does not change the lock."})
    [project] = open_projects(tmp_path / "out/projects.lock")
    assert f"{URL}/blob/{commit}/core/src/A.java\n" in build_notice(project, {path: JAVA}).header


@pytest.mark.parametrize(
    ("files", "is_clean"),
    [
        ({"core/src/A.java": JAVA + "\n"}, False),
        ({"core/src/New.java": JAVA}, False),
        ({"LICENSE": "Ask first."}, False),
        ({"notes.txt": "unrelated"}, True),
        ({"core/src/A.java": JAVA.replace("\n", "\r\n")}, True),
    ],
)
def test_a_changed_checkout_has_no_commit(checkout, files, is_clean):
    [project] = open_projects(write_tree(checkout, files))
    assert (project.url is not None, project.commit is not None) == (is_clean, is_clean)


def test_a_repository_without_commits_is_a_plain_directory(tmp_path):
    run_git_command(write_tree(tmp_path / "new", {"A.java": JAVA}), "init", "--quiet")
    assert open_projects(tmp_path / "new")[0].commit is None
