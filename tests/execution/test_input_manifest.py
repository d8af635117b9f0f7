import pytest

from argv.core.errors import InputError
from argv.execution.input_manifest import CombinedResult, InputIdentity
from argv.execution.output import OutputDirectory


def publish_result(root, paths, content):
    with OutputDirectory(root / "out", "select") as output:
        identities = [InputIdentity.from_path(root / path, output) for path in paths]
        CombinedResult(output, identities, lambda: False).publish({"result": content})


@pytest.mark.parametrize(
    "paths", [["tasks/a", "b\udce9"], ["b\udce9", "c", "tasks/x/../a"], ["tasks", "b\udce9"]]
)
def test_inputs_that_include_the_earlier_ones_replace_the_result(tmp_path, paths):
    publish_result(tmp_path, ["tasks/a", "b\udce9"], "old")
    publish_result(tmp_path, paths, "new")
    assert (tmp_path / "out/result").read_text() == "new"


@pytest.mark.parametrize("paths", [["b"], ["b", "task"], ["b", "tasks/a/nested"], ["b", "other/a"]])
def test_the_error_names_the_missing_input(tmp_path, paths):
    publish_result(tmp_path, ["tasks/a", "b"], "old")
    with pytest.raises(InputError, match="tasks/a, which would be lost"):
        publish_result(tmp_path, paths, "new")
    assert (tmp_path / "out/result").read_text() == "old"
