import pytest

from argv.java.program import Program
from argv.labeling.settings import LabelSettings, resolve_engine_settings
from argv.labeling.stage import LabelJob, label_candidate
from argv.tasks.records import TaskRecord
from argv.tasks.spdx import format_argv_header


@pytest.fixture(scope="session")
def candidate():
    """A candidate in the shape that `argv generate` gives."""

    def build_candidate(main, classes="", name="Candidate"):
        text = (
            f"{format_argv_header('// ')}\nimport org.sosy_lab.sv_benchmarks.Verifier;\n\n"
            f"public class Main {{\n  public static void main(String[] args) {{\n{main}\n  }}\n}}\n"
            f"\n{classes}\n"
        )
        return TaskRecord(name, Program.of(text))

    return build_candidate


@pytest.fixture(scope="session")
def label_source(candidate):
    settings = LabelSettings(resolve_engine_settings(jbmc=False), paths=2000)

    def label_members(main, members, classes="", **options):
        return label_candidate(
            LabelJob(candidate(main, f"class A {{\n{members}\n}}\n{classes}"), settings, **options)
        )

    return label_members
