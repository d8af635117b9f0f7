import json

from argv.java.program import Program
from argv.tasks.records import Evidence, Input, Origin, TaskMetadata, TaskRecord

TAG = "SPDX-License-Identifier"
MAIN = f"""\
// SPDX-FileCopyrightText: 2027 The argv authors
// {TAG}: MIT

import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {{
  public static void main(String[] args) {{
    byte x = Verifier.nondetByte();
    assert x != 7;
  }}
}}
"""


def make_record(name="Sample", text=MAIN, project="demo"):
    verdicts = {
        "valid-assert": Evidence(
            False, "counterexample", inputs=(Input("byte", "7"),), sites=("Main.java:8",)
        ),
        "no-runtime-exception": Evidence(True, "exhaustion", runs=256),
    }
    origin = Origin(project, "https://example.org/demo", "a" * 40, "src/Sample.java", "MIT")
    return TaskRecord(name, Program.of(text), TaskMetadata(origin=origin, verdicts=verdicts))


def forge_true_verdict(output_directory, name):
    """Flip valid-assert from false to true in both the definition and the evidence file."""
    definition = output_directory / f"java/argv-mhe/{name}.yml"
    definition.write_text(definition.read_text().replace("verdict: false", "verdict: true"))
    evidence_file = output_directory / f"evidence/{name}.json"
    evidence = json.loads(evidence_file.read_text())
    evidence["verdicts"]["valid-assert"] = {"verdict": True, "by": "exhaustion", "runs": 256}
    evidence_file.write_text(json.dumps(evidence))
