import pytest
from msgspec.structs import replace

from argv import api
from argv.core.errors import InputError
from argv.core.files import write_atomically
from argv.tasks.reader import find_tasks
from argv.tasks.records import Lineage, Replacement, Slice
from argv.variants.derivation import derive_child_task
from tests.tasks.samples import MAIN, forge_true_verdict, make_record


@pytest.fixture
def checkout(tmp_path, write_task):
    root = tmp_path / "sv-benchmarks"
    write_task("Sample", MAIN, {"valid-assert": False}, root=root / "java")
    (root / "java/ReachSafety-Java.set").write_text("group/*.yml")  # the real one has no final newline
    verifier = root / "java/common/org/sosy_lab/sv_benchmarks/Verifier.java"
    verifier.write_text("// the official one\n" + verifier.read_text())
    (root / "c/loops").mkdir(parents=True)
    (root / "c/loops/Sum.yml").touch()
    return root


def read_file_tree(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_export_only_adds_and_avoids_names_in_use(checkout, write_output):
    before = read_file_tree(checkout)
    result = api.export(
        write_output(make_record(), make_record("Sum", MAIN.replace("x != 7", "7 != x"))), checkout
    )
    assert all(task.added and task.renamed for task in result.tasks)
    assert all(read_file_tree(checkout)[path].startswith(content) for path, content in before.items())
    assert (checkout / "java/ReachSafety-Java.set").read_text() == "group/*.yml\nargv-mhe/*.yml\n"
    assert [task.name for task in find_tasks(checkout / "java/argv-mhe")] == ["Sample_2", "Sum_2"]
    assert api.lint(checkout / "java/argv-mhe").findings == []


def test_a_second_export_adds_only_what_is_new(checkout, write_output):
    api.export(write_output(), checkout / "java")
    first_snapshot = read_file_tree(checkout)
    assert not api.export(write_output(), checkout).tasks[0].added
    assert read_file_tree(checkout) == first_snapshot
    api.export(write_output(make_record("Other", MAIN.replace("x != 7", "7 != x")), name="more"), checkout)
    readme = (checkout / "java/argv-mhe/README.md").read_bytes()
    assert readme.startswith(first_snapshot[checkout / "java/argv-mhe/README.md"])
    assert b"| Other | demo at aaaaaaaaaaaa | [src/Sample.java](https://example.org/demo/blob/" in readme


def test_export_uses_property_file_names_of_checkout(checkout, write_output):
    (checkout / "java/properties/valid-assert.prp").rename(checkout / "java/properties/assert_java.prp")
    api.export(write_output(), checkout)
    assert find_tasks(checkout / "java/argv-mhe")[0].expected["valid-assert"] is False


def test_one_edited_task_stops_the_whole_export(checkout, write_output):
    out, before = write_output(make_record("A"), make_record("B")), read_file_tree(checkout)
    (out / "java/argv-mhe/B/Main.java").write_text(MAIN.replace("7", "300"))
    with pytest.raises(InputError, match=r"B\.yml was edited"):
        api.export(out, checkout)
    assert read_file_tree(checkout) == before


def test_a_label_without_evidence_is_not_exported(checkout, write_task):
    task, before = write_task("Guess", MAIN, {"valid-assert": True}), read_file_tree(checkout)
    with pytest.raises(InputError, match=r"Guess\.yml has no evidence"):
        api.export(task, checkout)
    assert read_file_tree(checkout) == before


def test_invalid_checkout_gives_one_line_error(cli, write_output, tmp_path):
    [line] = cli("export", write_output(), "--into", tmp_path, status=2).stderr.splitlines()
    assert "not a checkout of sv-benchmarks" in line


def test_a_verdict_flipped_in_definition_and_evidence_is_refused(cli, checkout, write_output):
    out, before = write_output(make_record("A"), make_record("B")), read_file_tree(checkout)
    forge_true_verdict(out, "B")
    [line] = cli("export", out, "--into", checkout, status=2).stderr.splitlines()[-1:]
    assert "B.yml: valid-assert" in line and "A.yml" not in line
    assert read_file_tree(checkout) == before


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("MIT", "LicenseRef-Unknown", "licence"),
        ("byte x", "byte  x", "format"),
        ("x != 7;", "x != 7;\n    assert true;", "stub"),
    ],
)
def test_a_task_that_fails_lint_is_refused(checkout, write_output, old, new, rule):
    before = read_file_tree(checkout)
    with pytest.raises(InputError, match=rf"fail `argv lint`: \S+Main\.java\S* {rule}:"):
        api.export(write_output(make_record(text=MAIN.replace(old, new))), checkout)
    assert read_file_tree(checkout) == before


def test_findings_that_export_fixes_do_not_stop_it(checkout, write_output):
    first, second = (
        write_output(name="first"),
        write_output(make_record(text=MAIN.replace("x != 7", "7 != x")), name="second"),
    )
    (first / "java/ReachSafety-Java.set").unlink()
    (first / "java/argv-mhe/README.md").unlink()
    assert [task.added for task in api.export([first, second], checkout).tasks] == [True, True]


@pytest.mark.parametrize("directory", ["common", "argv-mhe/Sample"])
def test_replay_lint_and_export_detect_an_edited_verifier(checkout, write_output, directory):
    out, path = write_output(), "org/sosy_lab/sv_benchmarks/Verifier.java"
    source = (out / "java/common" / path).read_text().replace("(byte) RANDOM.nextInt()", "0")
    write_atomically(out / "java" / directory / path, source)
    result = api.replay(out / "java/argv-mhe/Sample.yml")
    assert (result.holds, result.edited, len(result.edited_verifier_files)) == (False, True, 1)
    assert [finding.rule for finding in api.lint(out).findings] == ["verifier"]
    with pytest.raises(InputError, match=r"Verifier\.java was edited"):
        api.export(out, checkout)


def test_the_readme_states_injected_faults_rewrites_and_replaced_code(checkout, write_output):
    record = make_record("Changed")
    code_slice = Slice((), (), (Replacement("clock.now()", "a nondet long", "missing library"),))
    faulty = derive_child_task(record, record.program, Lineage("Changed", "bug", "+ to -"))
    rewritten = derive_child_task(faulty, record.program, Lineage(faulty.name, "rewrite", "rename"))
    metadata = replace(rewritten.metadata, slice=code_slice, verdicts=record.metadata.verdicts)
    api.export(write_output(replace(record, metadata=metadata)), checkout)
    assert (
        "| Injected fault, not in the project: + to -; Mechanical rewrite: rename; "
        "Replaced code: clock.now() |"
    ) in (checkout / "java/argv-mhe/README.md").read_text()


def test_an_edited_task_retains_its_injected_fault(write_output):
    record, lineage = make_record(), Lineage("Parent", "bug", "+ to -")
    out = write_output(replace(record, metadata=replace(record.metadata, lineage=lineage)))
    (out / "java/argv-mhe/Sample/Main.java").write_text(MAIN.replace("7", "8"))
    assert find_tasks(out)[0].read_record().metadata.list_derivations() == (lineage,)
