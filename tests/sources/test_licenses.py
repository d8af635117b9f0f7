import pytest
from hypothesis import given
from hypothesis import strategies as st

from argv.core.errors import InputError
from argv.tasks.licences import (
    ACCEPTABLE,
    UNKNOWN,
    combine_licenses,
    is_acceptable,
    list_license_ids,
    normalize_expression,
    read_license_text,
)


@pytest.mark.parametrize(
    ("given_as", "expected"),
    [
        ("mit", "MIT"),
        ("GPL-2.0", "GPL-2.0-only"),
        ("LGPL-2.1+", "LGPL-2.1-or-later"),
        ("NOASSERTION", UNKNOWN),
        ("(MIT or Apache-2.0)", "Apache-2.0 OR MIT"),
        ("ISC AND (MIT OR Zlib)", "(ISC AND MIT) OR (ISC AND Zlib)"),
        ("GPL-2.0 WITH Classpath-exception-2.0", "GPL-2.0-only WITH Classpath-exception-2.0"),
        ("Apache-2.0 WITH LLVM-exception", "Apache-2.0"),
        ("Apache-2.0 WITH Commons-Clause", UNKNOWN),
    ],
)
def test_expressions_are_normalized(given_as, expected):
    assert normalize_expression(given_as) == expected


@pytest.mark.parametrize("text", ["", "MIT OR", "(MIT", "()", "Apache 2", "*/", "MIT OR " * 100 + "MIT"])
def test_an_invalid_spdx_expression_is_rejected(text):
    assert not is_acceptable(text)
    with pytest.raises(InputError, match="not an SPDX"):
        normalize_expression(text)


def test_one_acceptable_choice_is_enough():
    assert is_acceptable("CC-BY-NC-4.0 OR MIT")
    assert not any(map(is_acceptable, ["CC-BY-NC-4.0 AND MIT", "JSON", UNKNOWN, None]))


def test_every_acceptable_licence_has_its_text():
    assert all(
        len(read_license_text(name)) > 80 and "cannot be submitted" not in read_license_text(name)
        for name in ACCEPTABLE
    )
    assert "Version 2, June 1991" in read_license_text("GPL-2.0-or-later")
    assert "cannot be submitted" in read_license_text("../../secret")


def test_an_exception_needs_a_text_too():
    ids = list_license_ids("GPL-2.0-only WITH Classpath-exception-2.0 OR MIT")
    assert ids == ["Classpath-exception-2.0", "GPL-2.0-only", "MIT"]
    assert "special exception" in read_license_text(ids[0])


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["MIT", "MIT"], "MIT"),
        (["MIT", "GPL-2.0-only"], "GPL-2.0-only AND MIT"),
        (["Apache-2.0", "GPL-2.0-only"], None),
        (["Apache-2.0", "GPL-2.0-or-later"], "Apache-2.0 AND GPL-2.0-or-later"),
        (["GPL-2.0-only", "GPL-3.0-only"], None),
        (["EPL-1.0", "GPL-3.0-or-later"], None),
        (["BSD-4-Clause", "GPL-2.0-or-later"], None),
        (["GPL-2.0-only OR GPL-3.0-only", "GPL-2.0-only"], "GPL-2.0-only"),
        (["EPL-2.0 OR LGPL-2.1-or-later", "GPL-3.0-only"], "GPL-3.0-only AND LGPL-2.1-or-later"),
        (["GPL-2.0-or-later", "Apache-2.0", "GPL-2.0-only"], None),
    ],
)
def test_only_compatible_licences_share_a_file(parts, expected):
    assert combine_licenses(parts) == expected


@given(st.lists(st.sampled_from(ACCEPTABLE), min_size=1, max_size=4))
def test_combination_is_order_independent_and_keeps_every_license(parts):
    result = combine_licenses(parts)
    assert result == combine_licenses(reversed(parts))
    assert result is None or list_license_ids(result) == sorted(set(parts))
