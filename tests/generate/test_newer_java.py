"""Candidates from Java 9 to 25 and from Lombok, run on JDK 8, return what their originals return."""

import subprocess
from pathlib import Path

import pytest
import yaml

from argv.features.finder import features_of
from argv.java.compiler import compile_program
from argv.java.program import Program
from argv.java.tokens import parse_unambiguous
from argv.java.toolchain import ATTRIBUTION_JDK, OLDEST_JDK, ensure_jdk

HERE = Path(__file__).parent
CASES = yaml.safe_load((HERE / "newer_java.yml").read_text("utf-8"))
DIFFERENTIAL_CASES = [name for name, case in CASES.items() if "body" in case]
FIRST_ARGUMENT = -4  # of the calls in Answers.java


def get_files(name):
    if "files" in CASES[name]:
        return CASES[name]["files"]
    text = f"package cases;\n\nimport module java.base;\n\npublic class {name} {{\n{CASES[name]['body']}}}\n"
    return {f"cases/{name}.java": text}


def get_entry(name):
    """Return the class and the method that the case calls."""
    return Path(next(iter(get_files(name)))).stem, CASES[name].get("call", ["run"])[0]


def run_entries(major, driver_directory, entries):
    arguments = [str(argument) for entry in entries for argument in entry]
    command = [ensure_jdk(major).java, "-Xint", "-cp", driver_directory, "Answers", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split("|") for line in lines]


def write_classes(text, directory):
    for name, code in compile_program(Program.of(text)).classes.items():
        (directory / f"{name}.class").write_bytes(code)
    return directory


@pytest.fixture(scope="module")
def project(write_project):
    files = {path: text for name in CASES for path, text in get_files(name).items()}
    return write_project({path.removesuffix(".java"): text for path, text in files.items()})


@pytest.fixture(scope="module")
def generated(project, generate_from):
    return generate_from(project)


@pytest.fixture(scope="module")
def candidate_names(generated):
    """The first candidate that calls the entry of each case."""
    return {
        name: candidate
        for name in CASES
        for candidate, text in reversed(generated.texts.items())
        if "{}.{}(".format(*get_entry(name)) in text
    }


@pytest.fixture(scope="module")
def driver_directory(tmp_path_factory):
    return write_classes((HERE / "Answers.java").read_text(), tmp_path_factory.mktemp("driver"))


@pytest.fixture(scope="module")
def candidate_outputs(generated, candidate_names, driver_directory, tmp_path_factory):
    entries = [
        (write_classes(generated.texts[candidate], tmp_path_factory.mktemp(name)), "#".join(get_entry(name)))
        for name, candidate in candidate_names.items()
    ]
    return dict(zip(candidate_names, run_entries(OLDEST_JDK, driver_directory, entries), strict=True))


@pytest.fixture(scope="module")
def original_outputs(project, driver_directory, tmp_path_factory):
    directory = tmp_path_factory.mktemp("originals")
    result = ensure_jdk(ATTRIBUTION_JDK).compile_sources(sorted(project.glob("cases/*.java")), directory)
    assert result.returncode == 0, result.stderr
    entries = [(directory, f"cases.{name}") for name in DIFFERENTIAL_CASES]
    return dict(zip(DIFFERENTIAL_CASES, run_entries(ATTRIBUTION_JDK, driver_directory, entries), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_nothing_is_replaced(generated, candidate_names, name):
    assert name in candidate_names, generated.skipped.get(get_entry(name)[0])
    reasons = set(generated.read_replacements(candidate_names[name]).values())
    assert reasons <= {"the harness calls it"}


@pytest.mark.parametrize("name", [name for name in CASES if name not in DIFFERENTIAL_CASES])
def test_candidate_returns_expected_value(candidate_outputs, name):
    assert candidate_outputs[name][CASES[name]["call"][1] - FIRST_ARGUMENT] == CASES[name]["expected"]


@pytest.mark.parametrize("name", DIFFERENTIAL_CASES)
def test_candidate_output_matches_original(candidate_outputs, original_outputs, name):
    assert candidate_outputs[name] == original_outputs[name]
    assert len(set(original_outputs[name])) > 3


@pytest.mark.parametrize("name", CASES)
def test_features_accepts_the_same_files(name):
    assert features_of(Program(get_files(name)))


@pytest.mark.parametrize("name", ["UnicodeEscapes", "LombokStatements"])
def test_escapes_do_not_make_a_candidate_ambiguous(generated, candidate_names, name):
    assert not parse_unambiguous(generated.texts[candidate_names[name]]).has_error


def test_module_import_gives_the_features_of_a_single_import():
    body = "class A { Object map = new HashMap<>(); }"
    features = features_of(Program.of(f"import module java.base; {body}"))
    assert features == features_of(Program.of(f"import java.util.HashMap; {body}"))
    assert features != features_of(Program.of(body))


def test_generated_members_are_not_entries(generated):
    assert not [name for name in generated.texts if name.endswith(("_equals", "_hashCode", "_build"))]
