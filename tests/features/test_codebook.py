import re
from pathlib import Path

import pytest
import yaml

from argv.core.errors import InputError
from argv.features.codebook import NAMES, STANDARD_NAMES, render_codebook_page, resolve_names
from argv.features.finder import features_of
from argv.java.program import Program

CASES = yaml.safe_load(Path(__file__).with_name("cases.yml").read_text())
TOP_LEVEL = re.compile(r"(abstract |non-sealed |sealed |@Note\S.*)?(import|class|@?interface|enum|record) ")


def build_program(text):
    unit = text if TOP_LEVEL.match(text) else f"class A {{ {text}\n}}"
    return Program.of(f"import java.util.*; import java.util.function.*; {unit}")


def list_cases(kind):
    return [(feature, text) for feature, texts in CASES.items() for text in texts[kind]]


@pytest.mark.parametrize(("feature", "text"), list_cases("has"))
def test_a_feature_is_found(feature, text):
    assert feature in features_of(build_program(text))


@pytest.mark.parametrize(("feature", "text"), list_cases("lacks"))
def test_a_feature_is_not_found_in_a_negative_case(feature, text):
    assert feature not in features_of(build_program(text))


def test_every_feature_has_cases_of_both_kinds():
    assert tuple(name for name, texts in CASES.items() if texts["has"] and texts["lacks"]) == NAMES
    assert len(STANDARD_NAMES) == 36


def test_the_documented_codebook_is_current():
    assert (Path(__file__).parents[2] / "docs/codebook.md").read_text() == render_codebook_page()


def test_names_are_read_in_any_spelling():
    assert resolve_names(["Lambdas, gui;", "nested-loops,network_and_file_io", "lambdas"]) == (
        "lambdas",
        "GUI",
        "nested loops",
        "Network and File I/O",
    )


@pytest.mark.parametrize(
    ("typo", "meant"), [("lamdas", "lambdas"), ("enum", "enumerations"), ("map", "maps")]
)
def test_an_unknown_name_suggests_the_closest_match(typo, meant):
    with pytest.raises(InputError, match=f"unknown feature '{typo}'; did you mean '{meant}'"):
        resolve_names(typo)
