import os

import pytest

from argv.core.errors import InputError
from argv.sources.resolution import open_projects, resolve_sources
from argv.sources.settings import SourceSettings
from tests.sources.samples import JAVA, MIT, get_project_names, get_skip_reasons, write_tree


def test_a_directory_gives_its_java_files_in_order(tmp_path):
    others = {"README.md": "", ".git/X.java": JAVA, "out/.argv/lock": "", "out/java/Main.java": JAVA}
    directory = write_tree(
        tmp_path / "mon projet é", {"b/B.java": JAVA, "A.java": JAVA, "LICENSE": MIT, **others}
    )
    (directory / "Link.java").symlink_to(directory / "A.java")
    (directory / "loop").symlink_to(directory)
    os.mkfifo(directory / "Pipe.java")
    [project] = open_projects(directory)
    assert (project.name, list(project.files), project.license) == (
        "mon projet é",
        ["A.java", "b/B.java"],
        "MIT",
    )
    assert (project.url, project.commit) == (None, None)


def test_the_digest_depends_on_contents_and_not_on_the_root_path(tmp_path):
    trees = {"a": JAVA, "b": JAVA, "c": JAVA + " "}
    a, b, c = open_projects([write_tree(tmp_path / name, {"A.java": text}) for name, text in trees.items()])
    assert a.compute_digest() == b.compute_digest() != c.compute_digest()


def test_a_single_file_has_the_licence_of_its_work_tree(tmp_path):
    write_tree(
        tmp_path, {"repo/.git/HEAD": "", "repo/LICENSE": MIT, "repo/a/A.java": JAVA, "repo/a/B.java": JAVA}
    )
    [project] = open_projects(tmp_path / "repo/a/A.java")
    assert (project.name, list(project.files), project.license) == ("A", ["A.java"], "MIT")


def test_projects_are_deduplicated_and_get_unique_names(tmp_path):
    first, second = (write_tree(tmp_path / parent / "src", {"A.java": JAVA}) for parent in "xy")
    resolved = resolve_sources([first, second, f"{first}/."])
    assert get_project_names(resolved) == ["src", "src-2"]
    assert get_skip_reasons(resolved) == {f"{first}/.": "named twice"}


@pytest.mark.parametrize("source", ["missing", "there/missing", "missing/A.java", "a/b/c", "/missing", ""])
def test_a_missing_path_is_reported_and_not_parsed_as_a_repository(tmp_path, monkeypatch, source):
    monkeypatch.chdir(write_tree(tmp_path, {"there/A.java": JAVA}))
    with pytest.raises(InputError, match=f"{source}.*no such file or directory"):
        open_projects(["there", source])


def test_a_path_that_is_not_utf_8_is_refused(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        open_projects(write_tree(tmp_path / os.fsdecode(b"caf\xe9"), {"A.java": JAVA}))


def test_an_empty_project_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no Java files"):
        open_projects(write_tree(tmp_path, {"README.md": ""}))


def test_lines_are_counted_where_no_list_states_them(tmp_path):
    directories = [write_tree(tmp_path / f"p{n}", {"A.java": (JAVA + "\n") * n}) for n in (1, 2, 3)]
    assert get_project_names(resolve_sources(directories, SourceSettings(min_loc=10, max_loc=10))) == ["p2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_projects": 0}, "--max-projects must be at least 1"),
        ({"min_loc": 10, "max_loc": 5}, "--max-loc must be at least 10"),
        ({"pushed_since": "01/02/2024"}, "a date like"),
        ({"license": "Apache2"}, "did you mean Apache-2.0"),
        ({"only_license": ["MIT"], "any_license": True}, "exclude each other"),
        ({"stars": 1}, "unknown option 'stars'"),
    ],
)
def test_invalid_options_are_reported(options, message):
    with pytest.raises(InputError, match=message):
        SourceSettings.from_options(**options)
