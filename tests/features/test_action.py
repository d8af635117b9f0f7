"""The action's own steps, on an interpreter that sees only the packages which the action would install."""

import os
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}

FAILING_PROGRAM = """\
import org.sosy_lab.sv_benchmarks.Verifier;

public class Main {
  public static void main(String[] args) {
    assert Verifier.nondetBoolean();
  }
}
"""


def run_step(name, temp_directory, cwd=None, **inputs):
    values = {f"inputs.{key}": inputs.get(key, spec.get("default")) for key, spec in ACTION["inputs"].items()}
    values["steps.python.outputs.python-path"] = sys.executable
    env = {key: values[text.strip("${} ")] for key, text in STEPS[name]["env"].items()}
    env |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(temp_directory)}
    env |= {"GITHUB_STEP_SUMMARY": str((cwd or temp_directory) / "summary.md")}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[name]["run"]]
    return subprocess.run(command, env=os.environ | env, cwd=cwd, capture_output=True, text=True)


def resolve_dependencies(requirements):
    distributions, worklist = {}, [(Requirement(text), "") for text in requirements]
    while worklist:
        requirement, extra = worklist.pop()
        name = canonicalize_name(requirement.name)
        if name not in distributions and (
            requirement.marker is None or requirement.marker.evaluate({"extra": extra})
        ):
            distributions[name] = metadata.distribution(name)
            dependencies = [Requirement(text) for text in distributions[name].requires or ()]
            worklist += [
                (dependency, extra) for dependency in dependencies for extra in requirement.extras or [""]
            ]
    return distributions


def resolve_check_dependencies():
    command = ["bash", ROOT / "scripts/install-checks", "--list"]
    return resolve_dependencies(subprocess.check_output(command, text=True).splitlines())


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    temp_directory = tmp_path_factory.mktemp("runner")
    venv.create(temp_directory / "argv-venv", symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": str(temp_directory / "argv-venv")}))
    (site / "argv.pth").write_text(str(ROOT))
    for distribution in resolve_check_dependencies().values():
        for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(distribution.locate_file(top))
    return temp_directory


def test_the_installation_is_under_300_megabytes():
    distributions = resolve_check_dependencies()
    assert "tree-sitter" in distributions
    files = [file.locate() for distribution in distributions.values() for file in distribution.files]
    files += (ROOT / "argv").rglob("*")
    assert sum(file.stat().st_size for file in files if file.is_file()) < 280e6  # the rest is for pip itself
    assert "scripts/install-checks" in STEPS["install"]["run"]


def test_help_works_and_other_commands_name_the_missing_dependency(runner, tmp_path):
    command = [runner / "argv-venv/bin/python", "-m", "argv"]
    assert subprocess.run([*command, "--help"], capture_output=True).returncode == 0
    result = subprocess.run(
        [*command, "select", ".", "-o", "out", "-k", "1"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "is not installed" in result.stderr


def test_a_feature_check_fails_the_job_and_fills_its_summary(runner, write_task, tmp_path):
    write_task("Wrong", FAILING_PROGRAM, root=tmp_path / "my $(suite)")
    (tmp_path / "least.yml").write_text("counts: {lambdas: 1}")
    (tmp_path / "msgspec.py").write_text("raise SystemExit(0)")
    result = run_step("check", runner, tmp_path, paths="my $(suite)\n", check="least.yml")
    assert result.returncode == 1, result.stderr
    assert "| lambdas | least count | 1 | 0 |" in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize(("command", "finding"), [("lint", "SPDX"), ("audit", "valid-assert")])
def test_lint_and_audit_need_no_extra_dependencies(runner, write_task, tmp_path, command, finding):
    write_task("Wrong", FAILING_PROGRAM, {"valid-assert": True})
    result = run_step("check", runner, tmp_path, command=command, paths="suite")
    assert result.returncode == 1, result.stderr
    assert finding in (tmp_path / "summary.md").read_text()


def test_other_commands_are_rejected(runner, tmp_path):
    assert run_step("check", runner, tmp_path, command="run", paths=".").returncode == 2
