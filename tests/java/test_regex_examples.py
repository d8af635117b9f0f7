import re

import pytest

from argv.java.regex_examples import find_example_strings, generate_matches
from argv.java.syntax import parse


@pytest.mark.parametrize(
    "pattern",
    [
        r"([A-Z]{2})-(\d{1,3})\.(\d)",
        r"^\s*(\w+)\s*=\s*([^;]*);?$",
        r"[+-]?\d++(?:km|mi)",
        r"#[0-9a-f]{6}|\S.\W",
    ],
)
def test_examples_match_the_pattern(pattern):
    matches = generate_matches(pattern)
    assert len(matches) > 1
    assert all(re.fullmatch(pattern, match) for match in matches)


def test_java_syntax_is_translated():
    assert generate_matches(r"(?<id>\p{Digit})\Q.*\E")[0] == "1.*"


@pytest.mark.parametrize(
    "pattern", ["(", "", "((a{999}){999}){999}", "a{99999999999}", pytest.param("(" * 5000, id="nested")]
)
def test_invalid_or_oversized_pattern_has_no_examples(pattern):
    assert generate_matches(pattern) == []


def test_patterns_and_separators_are_found_through_constants():
    source = r"""class A {
        static final String NUMBER = "\\d";
        boolean f(String s) {
            return s.matches("v" + NUMBER) && s.split("\\|").length > 1 && s.matches(s); } }"""
    assert find_example_strings(parse(source)) == ["v1", "1|2", "v7", "a|b", "v0", "3|0|7"]
