"""If nothing is replaced, a candidate on JDK 8 returns the same results as its original on the
current JDK.
"""

import subprocess
from pathlib import Path

import pytest
import yaml

from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.toolchain import CURRENT_JDK, OLDEST_JDK, ensure_jdk
from tests.generate.random_programs import generate_case

HERE = Path(__file__).parent
CASES = yaml.safe_load((HERE / "fidelity.yml").read_text("utf-8"))
CASES |= {f"Random{seed}": generate_case(seed) for seed in range(12)}
IMPORTS = "package cases;\n\nimport java.util.*;\nimport java.util.function.*;\n\n"


def get_case(name):
    case = CASES[name]
    return {"files": {}, "reasons": [], "omits": [], **({"body": case} if isinstance(case, str) else case)}


def run_driver(major, directory, classes):
    arguments = [str(argument) for pair in classes for argument in pair]
    command = [ensure_jdk(major).java, "-Xint", "-cp", directory, "Answers", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def write_classes(text, directory):
    directory.mkdir()
    for name, code in compile_program(Program.of(text)).classes.items():
        (directory / f"{name}.class").write_bytes(code)
    return directory


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("cases")
    for name in CASES:
        case = get_case(name)
        files = {f"{name}.java": f"{IMPORTS}public class {name} {{\n{case['body']}}}\n", **case["files"]}
        for path, text in files.items():
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_text(text, "utf-8")
    return root


@pytest.fixture(scope="module")
def generated(project, generate_from):
    return generate_from(project, min_conditions=0, min_kept_conditions=0, per_file=1, keep_clones=True)


@pytest.fixture(scope="module")
def output_pairs(project, generated, tmp_path_factory):
    """The outputs of the original and of the candidate, by case."""
    scratch = tmp_path_factory.mktemp("classes")
    result = ensure_jdk(CURRENT_JDK).compile_sources(sorted(project.rglob("*.java")), scratch)
    assert result.returncode == 0, result.stderr
    driver = write_classes((HERE / "Answers.java").read_text(), scratch / "driver")
    names = [name for name in CASES if f"{name}_run" in generated.texts]
    directories = [write_classes(generated.texts[f"{name}_run"], scratch / name) for name in names]
    originals = run_driver(CURRENT_JDK, driver, [(scratch, f"cases.{name}") for name in names])
    candidates = run_driver(OLDEST_JDK, driver, zip(directories, names, strict=True))
    return dict(zip(names, zip(originals, candidates, strict=True), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_only_the_expected_code_is_replaced(generated, name):
    assert set(generated.read_replacements(f"{name}_run").values()) == set(get_case(name)["reasons"])


@pytest.mark.parametrize("name", [name for name in CASES if get_case(name)["omits"]])
def test_code_without_an_observable_effect_is_omitted(generated, name):
    assert [text for text in get_case(name)["omits"] if text in generated.get_code(f"{name}_run")] == []


@pytest.mark.parametrize("name", CASES)
def test_candidate_output_matches_original(output_pairs, name):
    original, candidate = (line.split("|") for line in output_pairs[name])
    assert candidate == original
    assert len(set(original)) > 3
