import pytest

from argv.execution.output import OutputDirectory
from argv.workflow.output_tree import build_task_files
from tests.tasks.samples import make_record


@pytest.fixture
def write_output(tmp_path):
    """Write task records as a command would, and return the output directory."""

    def write_records(*records, name="out"):
        with OutputDirectory(tmp_path / name, "label") as output:
            output.publish_files(build_task_files(records or [make_record()]))
        return tmp_path / name

    return write_records
