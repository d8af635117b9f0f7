import errno

import pytest

from argv.core.errors import InputError
from argv.execution import output
from argv.execution.output import OutputDirectory


def publish_files(directory, files, command="run"):
    with OutputDirectory(directory, command) as output_directory:
        output_directory.publish_files(files)


def read_contents(directory):
    files = (path for path in directory.rglob("*") if path.is_file() and ".argv" not in path.parts)
    return {path.relative_to(directory).as_posix(): path.read_text() for path in files}


def test_rerun_removes_only_its_own_stale_files(tmp_path):
    publish_files(tmp_path, {"a/b/old": "1", "kept": "1"})
    (tmp_path / "notes").write_text("mine")
    publish_files(tmp_path, {"scores": "1"}, "score")
    publish_files(tmp_path, {"kept": "2"})
    assert read_contents(tmp_path) == {"kept": "2", "notes": "mine", "scores": "1"}
    assert not (tmp_path / "a").exists()


def test_unmanaged_directory_is_rejected_and_unchanged(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match=r"did not write \(thesis.tex\)"):
        publish_files(tmp_path, {"a": "1"})
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize(("name", "cause"), [("ours", "was edited"), ("later", "is not from `argv run`")])
def test_user_files_are_never_overwritten(tmp_path, name, cause):
    publish_files(tmp_path, {"ours": "1"})
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=cause):
        publish_files(tmp_path, {"later": "2"})
    assert read_contents(tmp_path) == {"ours": "1", name: "mine"}


def test_tasks_of_another_command_are_not_replaced(tmp_path):
    publish_files(tmp_path, {"java/a": "1"}, "generate")
    with pytest.raises(InputError, match="tasks of `argv generate`"):
        publish_files(tmp_path, {"java/a": "2"}, "label")


def test_concurrent_runs_cannot_share_a_directory(tmp_path):
    with OutputDirectory(tmp_path, "run") as first:
        with pytest.raises(InputError, match="another argv"):
            publish_files(tmp_path, {"a": "second"})
        first.publish_files({"a": "first"})
    assert read_contents(tmp_path) == {"a": "first"}


def test_early_failure_leaves_no_directory(tmp_path):
    with pytest.raises(InputError), OutputDirectory(tmp_path / "out", "run"):
        raise InputError("bad input")
    assert not (tmp_path / "out").exists()


def test_nothing_is_written_outside_the_directory(tmp_path):
    with pytest.raises(InputError, match="outside"):
        publish_files(tmp_path / "out", {"../escaped": "1"})
    assert read_contents(tmp_path) == {}


@pytest.mark.parametrize("write_count", range(5))
def test_rerun_completes_after_full_disk(tmp_path, monkeypatch, write_count):
    publish_files(tmp_path, {"a": "1", "b": "1", "old": "1"})
    write, remaining_writes = output.write_atomically, iter(range(write_count))

    def write_until_full(path, content):
        if next(remaining_writes, None) is None:
            (path.parent / ".0.argv-partial").write_text("half")
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    files = {"a": "2", "b": "2", "new": "2"}
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(output, "write_atomically", write_until_full)
        publish_files(tmp_path, files)
    publish_files(tmp_path, files)
    assert read_contents(tmp_path) == files


def test_text_with_a_latin_1_path_is_published_and_recognized_as_unedited(tmp_path):
    publish_files(tmp_path, {"skipped.csv": "caf\udce9"})
    publish_files(tmp_path, {"skipped.csv": "th\udce9"})
    assert read_contents(tmp_path) == {"skipped.csv": "th\\udce9"}
