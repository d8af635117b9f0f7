"""Violation witnesses: counterexamples in the formats that SV-COMP's validators read."""

from argv.tasks.evidence import EVIDENCE_DIRECTORY
from argv.tasks.records import TaskRecord
from argv.tasks.witness.graphml import render_graphml_witness
from argv.tasks.witness.locations import locate_counterexample
from argv.tasks.witness.waypoints import render_yaml_witness

# The formats require a time, but the same input must give the same bytes.
_CREATION_TIME = "1970-01-01T00:00:00Z"


def create_witness_files(record: TaskRecord, group: str) -> dict[str, str]:
    """Return the witnesses of each counterexample of `record`, by their paths within the output directory.

    The YAML format requires a target, so it is omitted if the evidence does not locate the failure.
    """
    files = {}
    for property, evidence in record.metadata.verdicts.items():
        if evidence.by != "counterexample":
            continue
        trace = locate_counterexample(record.program, property, evidence)
        stem = f"{EVIDENCE_DIRECTORY}/{record.name}.{property}"
        files[f"{stem}.graphml"] = render_graphml_witness(record, trace, _CREATION_TIME)
        if trace.target:
            files[f"{stem}.witness.yml"] = render_yaml_witness(record, group, trace, _CREATION_TIME)
    return files
