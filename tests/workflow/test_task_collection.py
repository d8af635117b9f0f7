import errno
import shutil

import pytest
from msgspec.structs import replace

from argv import api
from argv.core.errors import InputError
from argv.core.outcome import Skipped
from argv.execution import output as output_module
from argv.execution.input_manifest import InputIdentity, StageRecord
from argv.execution.output import OutputDirectory
from argv.tasks.reader import find_tasks
from argv.tasks.records import Lineage
from argv.workflow.task_collection import InputResult, TaskCollection
from tests.execution.samples import downgrade_to_format_1
from tests.sources.samples import read_tree, write_tree
from tests.tasks.samples import MAIN, make_record

OTHER_MAIN = MAIN.replace("x != 7", "7 != x")


def publish(out, tasks_by_input, group="argv-mhe", **result_fields):
    """Publish the tasks of each input, which is a path beside `out`, and return the tasks' names."""
    with OutputDirectory(out, "label", incremental=True) as output:
        results = []
        for name, tasks in tasks_by_input.items():
            outcomes = [*((task.name, task) for task in tasks), (f"{name}/skipped", Skipped("reason"))]
            stages = [StageRecord.from_outcomes("tasks", outcomes)]
            results.append(
                InputResult(
                    InputIdentity.from_path(out.parent / name, output), tasks, stages, **result_fields
                )
            )
        collection = TaskCollection(output, [result.identity for result in results], group)
        return [task.name for task in collection.publish(results)]


def read_sources(out):
    tasks = find_tasks(out / "java/ReachSafety-Java.set")
    return {task.name: task.read_program().files["Main.java"] for task in tasks}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "project/out"


@pytest.mark.parametrize("is_format_1", [False, True])
def test_separate_invocations_write_the_same_files_as_one(out, tmp_path, is_format_1):
    first, second = {"a": [make_record("A")]}, {"b": [make_record("B", MAIN.replace("MIT", "ISC"))]}
    publish(out, first)
    if is_format_1:
        downgrade_to_format_1(out)
    publish(out, second)
    publish(tmp_path / "expected", first | second)
    assert read_tree(out) == read_tree(tmp_path / "expected")
    assert {"java/LICENSES/MIT.txt", "java/LICENSES/ISC.txt"} <= read_tree(out).keys()


def test_an_input_replaces_only_its_own_tasks(out, tmp_path):
    publish(out, {"a": [make_record("Old", MAIN.replace("MIT", "ISC"))], "b": [make_record("B")]})
    publish(out, {"a": [make_record("New")]})
    publish(tmp_path / "expected", {"b": [make_record("B")], "a": [make_record("New")]})
    assert read_tree(out) == read_tree(tmp_path / "expected")


@pytest.mark.parametrize("group", ["argv-mhe", "other"])
def test_a_name_collision_renames_the_later_task(out, group):
    child = make_record("Child")
    child = replace(child, metadata=replace(child.metadata, lineage=Lineage("a", "rewrite", "rename")))
    publish(out, {"first": [make_record("A")]})
    for _ in range(2):
        assert publish(out, {"second": [make_record("a", OTHER_MAIN), child]}, group) == ["a_2", "Child"]
    assert read_sources(out) == {"A": MAIN, "a_2": OTHER_MAIN, "Child": MAIN}
    assert find_tasks(out / f"java/{group}/Child.yml")[0].read_record().metadata.lineage.parent == "a_2"
    assert "| A | demo" in (out / "java/argv-mhe/README.md").read_text()


def test_a_task_that_two_inputs_produce_remains_until_both_replace_it(out):
    assert [publish(out, {name: [make_record("A")]}) for name in "ab"] == [["A"], ["A"]]
    publish(out, {"a": [make_record("B")]})
    assert read_sources(out).keys() == {"A", "B"}
    publish(out, {"b": []})
    assert read_sources(out).keys() == {"B"}


def test_a_format_1_task_is_replaced_only_by_the_same_text(out):
    publish(out, {"a": [make_record("A")], "b": [make_record("B")]})
    downgrade_to_format_1(out)
    assert publish(out, {"a": [make_record("A")], "b": [make_record("B", OTHER_MAIN)]}) == ["A", "B_2"]
    assert read_sources(out) == {"A": MAIN, "B": MAIN, "B_2": OTHER_MAIN}


def test_a_failure_retains_the_earlier_tasks_of_its_input(out):
    publish(out, {"a": [make_record("A")]})
    publish(out, {"a": []}, is_failure=True)
    assert read_sources(out) == {"A": MAIN}
    assert publish(out, {"a": [make_record("A", OTHER_MAIN)]}) == ["A"]


def test_an_edited_task_stops_only_its_own_input(out):
    publish(out, {"a": [make_record("A")]})
    write_tree(out, {"java/argv-mhe/A/Main.java": OTHER_MAIN, "evidence/A.json": "damaged"})
    assert publish(out, {"b": [make_record("A", OTHER_MAIN)]}) == ["A_2"]
    with pytest.raises(InputError, match="was edited"):
        publish(out, {"a": [make_record("A")]})
    assert read_sources(out) == {"A": OTHER_MAIN, "A_2": OTHER_MAIN}


def test_a_deleted_task_leaves_the_readme(out):
    publish(out, {"a": [make_record("A")]})
    shutil.rmtree(out / "java")
    publish(out, {"b": [make_record("B")]})
    assert "| A |" not in (out / "java/argv-mhe/README.md").read_text()


def test_an_input_is_recognized_after_a_move_with_its_output(out, tmp_path):
    publish(out, {"a": [make_record("A")]})
    moved_out = out.parent.rename(tmp_path / "moved") / "out"
    assert publish(moved_out, {"a": [make_record("A", OTHER_MAIN)]}) == ["A"]


def test_extra_files_of_different_inputs_get_different_names(out):
    for name in "aba":
        publish(out, {name: [make_record(name)]}, extra_files={"repair.diff": name})
    assert {file.name: file.read_text() for file in out.glob("*.diff")} == {
        "repair.diff": "a",
        "repair_2.diff": "b",
    }


@pytest.mark.parametrize("write_limit", [0, 1, 4, 7])
def test_a_repeat_after_a_full_disk_gives_the_same_files(out, tmp_path, monkeypatch, write_limit):
    for directory in (out, tmp_path / "expected"):
        publish(directory, {"a": [make_record("A")], "b": [make_record("Old")]})
    write_file, written_paths = output_module.write_atomically, []

    def write_until_full(path, content):
        if len(written_paths) == write_limit:
            raise OSError(errno.ENOSPC, "No space left on device")
        written_paths.append(path)
        write_file(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(output_module, "write_atomically", write_until_full)
        publish(out, {"b": [make_record("New")]})
    for directory in (out, tmp_path / "expected"):
        publish(directory, {"b": [make_record("New")]})
    assert read_tree(out) == read_tree(tmp_path / "expected")


@pytest.mark.parametrize(
    ("command", "options"),
    [("label", {"jobs": 1}), ("mutate", {"jobs": 1, "rewrites": "rename"}), ("repair", {})],
)
def test_commands_retain_the_tasks_of_another_definition(write_task, out, tmp_path, command, options):
    method = "static int clamp(int x) { if (x > LIMIT + 1) { return LIMIT; } return x; }"
    main = MAIN.replace("x != 7;\n  }", f"clamp(x) <= LIMIT;\n  }}\n  {method}")
    first, second = (write_task("A", main.replace("LIMIT", limit), root=tmp_path / limit) for limit in "57")
    run_command = getattr(api, command)
    first_tasks = run_command(first, out, jbmc=False, **options).tasks
    before = {path: data for path, data in read_tree(out).items() if not path.endswith((".csv", "README.md"))}
    second_tasks = run_command(second, out, jbmc=False, **options).tasks
    assert first_tasks and second_tasks and before.items() <= read_tree(out).items()
    assert {task.path for task in find_tasks(out)} == {
        str(out / task.task) for task in first_tasks + second_tasks
    }
    assert len(find_tasks(out)) == len(first_tasks + second_tasks)


def test_generate_retains_the_candidates_of_another_project(out, tmp_path):
    body = "int s = 0; {} {{ s += x % 3; x--; }} if (s > 4) {{ s--; }} return s;"
    source = "class A {{ static int f(int x) {{ " + body + " }} }}"
    first = write_tree(tmp_path / "first/src", {"A.java": source.format("while (x > 0)")})
    second = write_tree(tmp_path / "second/src", {"A.java": source.format("for (int i = 0; i < x; i++)")})
    names = [api.generate(project, out, jobs=1).candidates[0].name for project in (first, second, first)]
    assert names == [names[0], f"{names[0]}_2", names[0]] and read_sources(out).keys() == set(names)
    assert "projects,reached,2" in (out / "funnel.csv").read_text()
